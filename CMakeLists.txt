cmake_minimum_required(VERSION 3.22)
project(
  halation
  VERSION 1.1.0
  DESCRIPTION "Loads, compiles and runs RetroArch slang shader presets"
  LANGUAGES C CXX)

option(HALATION_COMPILER "Compile shaders; when off, the library loads only packs" ON)
option(HALATION_TOOLS "Build the halation command and the librashader drop-in" ${PROJECT_IS_TOP_LEVEL})
option(HALATION_TESTS "Build the tests, examples and benchmarks" OFF)
option(HALATION_WERROR "Treat warnings as errors" OFF)
set(HALATION_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/settings.cmake)
include(cmake/dependencies.cmake)
find_package(SPIRV-Headers CONFIG REQUIRED)

# Each folder uses only those before it.
foreach(folder core spirv presets glsl reflect targets cache loader runtime capi)
  add_subdirectory(${folder})
endforeach()
include(cmake/library.cmake)
include(cmake/add_pack.cmake)

if(HALATION_TOOLS)
  add_subdirectory(cli)
  add_subdirectory(capi/librashader)
endif()

if(HALATION_TESTS)
  if(NOT HALATION_TOOLS OR NOT HALATION_COMPILER)
    message(FATAL_ERROR "HALATION_TESTS needs HALATION_TOOLS and HALATION_COMPILER")
  endif()
  enable_testing()
  add_subdirectory(tests)
  if(NOT HALATION_SANITIZE)
    add_subdirectory(bench)
    add_subdirectory(examples)
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()
