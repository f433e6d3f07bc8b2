# What is installed, and the packages that cpack makes of it.

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/halation)

if(HALATION_SHARED)
  install(TARGETS halation EXPORT halation-shared INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT halation-shared NAMESPACE halation:: DESTINATION ${package_folder})
endif()
install(TARGETS halation_static EXPORT halation-static INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT halation-static NAMESPACE halation:: DESTINATION ${package_folder})
foreach(folder IN LISTS include_folders)
  install(DIRECTORY ${folder}/ TYPE INCLUDE)
endforeach()

get_property(built GLOBAL PROPERTY HALATION_BUILT_DEPENDENCIES)
set(outside_dependencies ${HALATION_LINKED_DEPENDENCIES})
if("libpng" IN_LIST built)
  list(APPEND outside_dependencies zlib)
endif()
list(REMOVE_ITEM outside_dependencies "" ${built})
configure_file(cmake/halation-config.cmake.in halation-config.cmake @ONLY)
write_basic_package_version_file(halation-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/halation-config.cmake ${PROJECT_BINARY_DIR}/halation-config-version.cmake
              cmake/add_pack.cmake cmake/dependencies.cmake cmake/embed_pack.cmake cmake/embedded_pack.h.in
        DESTINATION ${package_folder})

# Relative to the file itself, so that the tarball works wherever it is unpacked.
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/halation.pc.in halation.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/halation.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs PATTERN halation.1 EXCLUDE)

install(DIRECTORY examples TYPE DOC)

# The licences of what was built into our files must travel with them.
list(REMOVE_ITEM built Catch2)
foreach(name IN LISTS built)
  file(GLOB licences LIST_DIRECTORIES false "${HALATION_SOURCES}/${name}/LICENSE*" "${HALATION_SOURCES}/${name}/debian/copyright")
  install(FILES ${licences} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences/${name})
endforeach()

if(HALATION_CLI)
  install(TARGETS halation_command EXPORT halation-command)
  install(EXPORT halation-command NAMESPACE halation:: DESTINATION ${package_folder})
  install(FILES docs/halation.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
if(HALATION_DROP_IN)
  # Off the library path, so that it takes the real one's place only when asked to.
  set(folder ${CMAKE_INSTALL_LIBDIR}/halation)
  install(TARGETS halation_librashader_static EXPORT halation-static DESTINATION ${folder})
  if(HALATION_SHARED)
    install(TARGETS halation_librashader DESTINATION ${folder})
  endif()
endif()

# A build that needs other packages becomes a .deb, which can name them.
if(WIN32)
  set(CPACK_GENERATOR ZIP)
elseif(outside_dependencies AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(CPACK_GENERATOR DEB)
else()
  set(CPACK_GENERATOR TGZ)
endif()
set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The Halation authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, mesa-vulkan-drivers")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/triggers)
file(WRITE ${PROJECT_BINARY_DIR}/triggers "activate-noawait ldconfig\n")
include(CPack)
