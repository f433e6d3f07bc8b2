# A host that keeps a glslang of its own in its tree, as Flycast does, and uses it beside Halation.
cmake_minimum_required(VERSION 3.22)
project(host LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)

set(ENABLE_GLSLANG_BINARIES OFF CACHE BOOL "")
set(ENABLE_HLSL OFF CACHE BOOL "")
set(ENABLE_OPT OFF CACHE BOOL "")
set(BUILD_EXTERNAL OFF CACHE BOOL "")
set(SKIP_GLSLANG_INSTALL ON CACHE BOOL "")

# The host's glslang compiles only a few shaders, so it is not worth optimising.
set(glslang_FLAGS -O0)
set(halation_FLAGS "${CMAKE_CXX_FLAGS_RELEASE}")

foreach(project IN LISTS ORDER)
  set(CMAKE_CXX_FLAGS_RELEASE "${${project}_FLAGS}")
  add_subdirectory(${${project}_FOLDER} ${project} EXCLUDE_FROM_ALL)
endforeach()

add_executable(host host.cpp)
target_link_libraries(host PRIVATE glslang halation::static)
