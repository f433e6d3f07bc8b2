# The drop-in, with all of Halation inside, so that one file is all that an emulator needs.
add_library(halation_drop_in INTERFACE)
target_link_libraries(halation_drop_in INTERFACE halation_capi_headers)
set(direct3d "")
if(WIN32)
  set(direct3d windows/direct3d.cpp)
endif()
halation_objects(halation_drop_in SOURCES drawing.cpp API_SOURCES chains.cpp errors.cpp presets.cpp wildcards.cpp ${direct3d})

halation_library(halation_librashader_static STATIC ${static_objects} ${library_objects})
add_library(halation::librashader_static ALIAS halation_librashader_static)
set_target_properties(halation_librashader_static PROPERTIES OUTPUT_NAME rashader EXPORT_NAME librashader_static)

if(HALATION_SHARED)
  halation_add_library(halation_librashader SHARED ${shared_objects})
  add_library(halation::librashader ALIAS halation_librashader)
  target_link_libraries(halation_librashader PRIVATE halation::static)
  halation_export_only(halation_librashader ${CMAKE_CURRENT_SOURCE_DIR}/exports)
  set_target_properties(halation_librashader PROPERTIES OUTPUT_NAME rashader SOVERSION 2)
  if(MSVC)
    # These are the real one's names, and keep the import library apart from the static one.
    set_target_properties(halation_librashader PROPERTIES IMPORT_PREFIX lib IMPORT_SUFFIX .dll.lib)
  endif()
endif()
