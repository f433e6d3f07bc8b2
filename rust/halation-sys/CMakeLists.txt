# Builds the static library for build.rs, and writes all that a program must link to the file link-line.
cmake_minimum_required(VERSION 3.22)
project(halation-sys C CXX)

foreach(part CLI DROP_IN SHARED TESTS)
  set(HALATION_${part} OFF CACHE BOOL "")
endforeach()
add_subdirectory(../.. halation EXCLUDE_FROM_ALL)

list(TRANSFORM CMAKE_CXX_IMPLICIT_LINK_LIBRARIES PREPEND -l OUTPUT_VARIABLE runtime)
list(FILTER runtime INCLUDE REGEX "c\\+\\+")
set(CMAKE_CXX_LINK_EXECUTABLE [[sh -c "echo <LINK_LIBRARIES> > link-line"]])
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_executable(link-line ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(link-line PRIVATE halation::static ${runtime})
