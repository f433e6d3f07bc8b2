# libhalation, shared and static, from the folders' objects.

get_property(folders GLOBAL PROPERTY HALATION_FOLDERS)
get_property(include_folders GLOBAL PROPERTY HALATION_INCLUDE_FOLDERS)
add_library(halation SHARED)
add_library(halation_static STATIC)
add_library(halation::halation ALIAS halation)
add_library(halation::static ALIAS halation_static)

foreach(library halation halation_static)
  foreach(folder IN LISTS folders)
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:halation_${folder}>)
  endforeach()
  target_include_directories(${library} INTERFACE "$<BUILD_INTERFACE:${include_folders}>")
  target_link_libraries(${library} PRIVATE ${HALATION_LIBRARIES})
  target_compile_features(${library} INTERFACE cxx_std_20)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME halation LINKER_LANGUAGE CXX)
endforeach()

set_target_properties(halation_static PROPERTIES EXPORT_NAME static)
set_target_properties(
  halation PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                      LINK_DEPENDS ${PROJECT_BINARY_DIR}/exports.map)
# A host may have a glslang of its own, so nothing but our names is exported.
configure_file(cmake/exports.map.in exports.map @ONLY)
target_link_options(halation PRIVATE -Wl,--version-script=${PROJECT_BINARY_DIR}/exports.map)

# For the command and the tests, which also use the folders' inner headers.
add_library(halation_internal INTERFACE)
target_link_libraries(halation_internal INTERFACE halation_static fmt::fmt SPIRV-Headers::SPIRV-Headers)
target_include_directories(halation_internal INTERFACE ${PROJECT_SOURCE_DIR})
