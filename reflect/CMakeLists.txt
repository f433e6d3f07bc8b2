halation_folder(
  reflect
  SOURCES builtins.cpp meanings.cpp
  COMPILER_SOURCES
    bake.cpp blocks.cpp front_end.cpp link.cpp reflection.cpp varyings.cpp
    glsl/bulk.cpp glsl/compiler.cpp glsl/integers.cpp glsl/macros.cpp glsl/nesting.cpp
    glsl/preprocessor.cpp glsl/slimmer.cpp glsl/tokens.cpp glsl/value_sizes.cpp
    spirv/complexity.cpp spirv/dead_code.cpp spirv/editor.cpp
  USES presets
  LIBRARIES ${HALATION_GLSLANG})
halation_calls_glslang(glsl/compiler.cpp)
