# What is installed, and the .deb and the tarball.

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/halation)

install(TARGETS halation EXPORT halation-shared INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS halation_static EXPORT halation-static INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT halation-shared NAMESPACE halation:: DESTINATION ${package_folder})
install(EXPORT halation-static NAMESPACE halation:: DESTINATION ${package_folder})
foreach(folder IN LISTS include_folders)
  install(DIRECTORY ${folder}/ TYPE INCLUDE)
endforeach()

configure_file(cmake/halation-config.cmake.in halation-config.cmake @ONLY)
write_basic_package_version_file(halation-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/halation-config.cmake ${PROJECT_BINARY_DIR}/halation-config-version.cmake
              cmake/add_pack.cmake cmake/dependencies.cmake cmake/embed_pack.cmake cmake/embedded_pack.h.in
        DESTINATION ${package_folder})

# Relative to the file itself, so that the tarball works wherever it is unpacked.
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/halation.pc.in halation.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/halation.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs PATTERN halation.1 EXCLUDE)

install(DIRECTORY examples TYPE DOC)

if(HALATION_TOOLS)
  install(TARGETS halation_command EXPORT halation-command)
  install(EXPORT halation-command NAMESPACE halation:: DESTINATION ${package_folder})
  install(FILES docs/halation.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  # Off the library path, so that it takes the real one's place only when asked to.
  install(TARGETS halation_librashader LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/halation)
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The Halation authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, mesa-vulkan-drivers")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/triggers)
file(WRITE ${PROJECT_BINARY_DIR}/triggers "activate-noawait ldconfig\n")
include(CPack)
