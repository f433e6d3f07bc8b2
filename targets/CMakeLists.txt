halation_folder(
  targets
  SOURCES languages.cpp target_program.cpp
  COMPILER_SOURCES cross.cpp features.cpp glsl.cpp hlsl.cpp msl.cpp packing_functions.cpp
    rewrites/aggregates.cpp rewrites/arithmetic.cpp rewrites/arrays.cpp rewrites/bools.cpp
    rewrites/components.cpp rewrites/constructs.cpp rewrites/control_flow.cpp rewrites/gathers.cpp rewrites/indices.cpp
    rewrites/integer_textures.cpp rewrites/interpolation.cpp rewrites/loops.cpp rewrites/names.cpp rewrites/outputs.cpp rewrites/switches.cpp
    rewrites/push_constants.cpp
  USES reflect
  LIBRARIES ${HALATION_SPIRV_CROSS})
