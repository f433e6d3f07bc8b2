# librashader.so, with all of Halation inside, so that one file is all that an emulator needs.
add_library(halation_librashader SHARED chains.cpp errors.cpp presets.cpp wildcards.cpp)
target_link_libraries(halation_librashader PRIVATE halation::static)
target_link_options(halation_librashader PRIVATE -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(halation_librashader PROPERTIES OUTPUT_NAME rashader SOVERSION 2)
