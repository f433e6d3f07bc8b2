halation_folder(
  loader
  SOURCES cache_entries.cpp context.cpp context_state.cpp dependencies.cpp editing.cpp parameters.cpp
          stored_program.cpp textures.cpp
          batch/batch.cpp batch/commands.cpp batch/search.cpp
          open/manifest.cpp open/opener.cpp open/shader_set.cpp open/source_origin.cpp
          pack/format_v1.cpp pack/reader.cpp pack/writer.cpp
          programs/assembly.cpp programs/baking.cpp programs/compile.cpp programs/copy_shader.cpp
          programs/program_store.cpp programs/variants.cpp
  COMPILER_SOURCES programs/compiler.cpp
  USES targets cache
  LIBRARIES ${HALATION_GLSLANG})
set_source_files_properties(context.cpp PROPERTIES COMPILE_DEFINITIONS HALATION_VERSION="${PROJECT_VERSION}")

if(NOT HALATION_COMPILER)
  target_sources(halation_loader PRIVATE programs/compiler_absent.cpp)
endif()
