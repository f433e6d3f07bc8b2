halation_folder(
  reflect
  SOURCES builtins.cpp interface.cpp name_resolver.cpp
  COMPILER_SOURCES bake.cpp blocks.cpp link.cpp opaque_output.cpp plain_copy.cpp reflection.cpp texture_uses.cpp
                   validation.cpp variant.cpp varying_layout.cpp varyings.cpp
                   lints/accesses.cpp lints/code_lints.cpp lints/lined_stage.cpp lints/unset_variables.cpp
  USES glsl)
