halation_folder(
  glsl
  COMPILER_SOURCES
    all_errors.cpp front_end.cpp glslang.cpp integers.cpp lexer.cpp macros.cpp nesting.cpp preprocessor.cpp
    size_limits.cpp slimmer.cpp token_source.cpp tokens.cpp unmeasured_arrays.cpp value_sizes.cpp
  USES presets spirv
  DEPENDENCIES glslang)

halation_calls_glslang(glslang.cpp)
