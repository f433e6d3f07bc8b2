cmake_minimum_required(VERSION 3.22)

file(STRINGS capi/include/halation.h version REGEX "^#define HALATION_VERSION_")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version "." version)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS capi/include/halation.h)
project(
  halation
  VERSION ${version}
  DESCRIPTION "Loads, compiles and runs RetroArch slang shader presets"
  LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/options.cmake)
include(cmake/settings.cmake)
include(cmake/unity.cmake)

include(cmake/dependencies.cmake)
halation_declare_dependencies(${HALATION_DEPENDENCIES})
if(HALATION_SOURCES)
  add_subdirectory(cmake/sources)
endif()
if(PROJECT_IS_TOP_LEVEL)
  halation_resolve_dependencies(${HALATION_DEPENDENCIES})
else()
  # The host may add its own glslang after us, so the choice waits for the end of its CMake files.
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]]
                                           CALL halation_resolve_as_in [[${PROJECT_SOURCE_DIR}]])")
endif()

include(cmake/folders.cmake)
# Each folder uses only those before it.
foreach(folder core spirv presets glsl reflect targets cache loader runtime capi)
  add_subdirectory(${folder})
endforeach()
include(cmake/library.cmake)
include(cmake/add_pack.cmake)

if(HALATION_CLI)
  add_subdirectory(cli)
endif()
if(HALATION_DROP_IN)
  add_subdirectory(capi/librashader)
endif()
if(EMSCRIPTEN AND PROJECT_IS_TOP_LEVEL)
  add_subdirectory(web)
endif()

if(HALATION_TESTS)
  enable_testing()
  add_subdirectory(tests)
  if(NOT HALATION_SANITIZE AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(bench)
    add_subdirectory(examples)
  elseif(WIN32)
    add_subdirectory(examples/d3d11)
  endif()
endif()

if(CMAKE_UNITY_BUILD OR HALATION_UNITY_TESTS)
  get_directory_property(folders SUBDIRECTORIES)
  list(REMOVE_ITEM folders ${PROJECT_SOURCE_DIR}/cmake/sources)
  foreach(folder IN LISTS folders)
    # A system's headers bring macros with common names, and the files that stand in for a part are
    # compiled too rarely for a clash to be noticed.
    halation_unite(${folder} ALONE "windows|posix|wgl|egl|direct3d|d3d1./headless|absent|inline_thread")
  endforeach()
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()
