set(emitters "")
foreach(language glsl hlsl msl wgsl)
  string(TOUPPER ${language} name)
  set(is_left_out false)
  if(HALATION_${name})
    list(APPEND emitters ${language}.cpp)
  elseif(HALATION_COMPILER)
    set(is_left_out true)
  endif()
  set_property(SOURCE cross.cpp languages.cpp APPEND PROPERTY COMPILE_DEFINITIONS HALATION_WITHOUT_${name}=${is_left_out})
endforeach()

if(HALATION_WGSL)
  list(APPEND emitters wgsl/entry_point.cpp wgsl/expressions.cpp wgsl/functions.cpp wgsl/spellings.cpp
       wgsl/statements.cpp wgsl/symbols.cpp wgsl/textures.cpp)
endif()

set(bytecode bytecode/absent.cpp)
if(WIN32)
  set(bytecode bytecode/windows/bytecode.cpp bytecode/windows/dxc.cpp bytecode/windows/fxc.cpp)
endif()

halation_folder(
  targets
  SOURCES samplers.cpp target_program.cpp ${bytecode}
  API_SOURCES languages.cpp
  COMPILER_SOURCES cross.cpp features.cpp packing_functions.cpp ${emitters}
    rewrites/aggregates.cpp rewrites/arithmetic.cpp rewrites/arrays.cpp rewrites/bools.cpp rewrites/borders.cpp
    rewrites/components.cpp rewrites/constructs.cpp rewrites/control_flow.cpp rewrites/gathers.cpp
    rewrites/integer_textures.cpp rewrites/interpolation.cpp rewrites/loops.cpp
    rewrites/names.cpp rewrites/outputs.cpp rewrites/push_constants.cpp rewrites/repeated_calls.cpp
    rewrites/switches.cpp rewrites/texture_arguments.cpp
  USES reflect
  DEPENDENCIES SPIRV-Cross)
