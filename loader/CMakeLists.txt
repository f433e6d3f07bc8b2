halation_folder(
  loader
  SOURCES batch.cpp context.cpp dependencies.cpp editing.cpp pack.cpp textures.cpp
          open/manifest.cpp open/opener.cpp open/shader_set.cpp
          programs/assembly.cpp programs/program_store.cpp
  COMPILER_SOURCES programs/compiler.cpp
  USES targets cache)
set_source_files_properties(context.cpp PROPERTIES COMPILE_DEFINITIONS HALATION_VERSION="${PROJECT_VERSION}")

set(patterns core spirv presets glsl reflect targets cache loader runtime)
list(TRANSFORM patterns REPLACE .+ ${PROJECT_SOURCE_DIR}/\\0/*.?pp)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
set(script ${PROJECT_SOURCE_DIR}/cmake/source_revision.cmake)
add_custom_command(
  OUTPUT source_revision.cpp
  COMMAND ${CMAKE_COMMAND} -DOUT=source_revision.cpp "-DSOURCES=${sources}" -P ${script}
  DEPENDS ${sources} ${script}
  VERBATIM)
target_sources(halation_loader PRIVATE source_revision.cpp)

if(NOT HALATION_COMPILER)
  target_sources(halation_loader PRIVATE programs/compiler_absent.cpp)
  return()
endif()

# SPIRV-Cross has no version that follows its fixes, so the compilers are known by their bytes.
set(versions "glslang ${glslang_VERSION}")
foreach(library glslang::glslang glslang::MachineIndependent glslang::SPIRV SPIRV-Tools-opt ${HALATION_SPIRV_CROSS})
  # Later versions of glslang have no library for the parser alone.
  if(NOT TARGET ${library})
    continue()
  endif()
  get_target_property(file ${library} LOCATION)
  file(SHA1 ${file} hash)
  string(SUBSTRING ${hash} 0 8 hash)
  string(APPEND versions " ${hash}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()
set_source_files_properties(programs/compiler.cpp PROPERTIES COMPILE_DEFINITIONS HALATION_COMPILER_VERSIONS="${versions}")
