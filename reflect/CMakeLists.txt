halation_folder(
  reflect
  SOURCES builtins.cpp interface.cpp name_resolver.cpp
  COMPILER_SOURCES bake.cpp blocks.cpp link.cpp reflection.cpp variant.cpp varying_layout.cpp varyings.cpp
  USES glsl
  LIBRARIES ${HALATION_GLSLANG})
