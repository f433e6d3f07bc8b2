set(compiler programs/compiler_absent.cpp)
if(HALATION_COMPILER)
  set(compiler programs/compiler.cpp programs/converter.cpp programs/copy_program.cpp)
endif()

halation_folder(
  loader
  SOURCES cache_entries.cpp combine.cpp context_state.cpp pass_format.cpp stored_program.cpp
          batch/batch.cpp batch/check.cpp batch/commands.cpp batch/open_each.cpp batch/redactor.cpp batch/search.cpp
          batch/value_files.cpp
          lints/chain_lints.cpp lints/shader_lints.cpp
          menu/labels.cpp
          open/manifest.cpp open/opener.cpp open/pack_settings.cpp open/shader_set.cpp open/source_origin.cpp
          pack/format_v1.cpp pack/reader.cpp pack/sections.cpp pack/writer.cpp
          pack/migration/derived_variants.cpp pack/migration/glsl_borders.cpp pack/migration/inferred_reflection.cpp
          programs/assembly.cpp programs/baking.cpp programs/border_emulation.cpp programs/bytecode.cpp
          programs/compile.cpp programs/copy_shader.cpp programs/generated.cpp programs/pass_samplers.cpp programs/program_store.cpp
          programs/rebake.cpp programs/variants.cpp ${compiler}
          saving/destination.cpp saving/merge.cpp saving/revision.cpp saving/save.cpp saving/stored_preset.cpp
  API_SOURCES context.cpp dependencies.cpp menu/menu.cpp parameters.cpp textures.cpp
  USES targets cache)
if(NOT HALATION_COMPILER)
  target_compile_definitions(halation_loader_headers INTERFACE HALATION_NO_COMPILER)
endif()
set_source_files_properties(context.cpp PROPERTIES COMPILE_DEFINITIONS HALATION_VERSION="${PROJECT_VERSION}")
