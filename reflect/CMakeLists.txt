halation_folder(
  reflect
  SOURCES builtins.cpp meanings.cpp
  COMPILER_SOURCES
    bake.cpp blocks.cpp front_end.cpp link.cpp reflection.cpp varying_layout.cpp varyings.cpp
    glsl/bulk.cpp glsl/compiler.cpp glsl/integers.cpp glsl/lexer.cpp glsl/macros.cpp glsl/nesting.cpp
    glsl/preprocessor.cpp glsl/slimmer.cpp glsl/token_source.cpp glsl/tokens.cpp
    glsl/unmeasured_arrays.cpp glsl/value_sizes.cpp
    spirv/builder.cpp spirv/complexity.cpp spirv/dead_code.cpp spirv/editor.cpp spirv/idle_extensions.cpp
  USES presets
  LIBRARIES ${HALATION_GLSLANG})
halation_calls_glslang(glsl/compiler.cpp)
