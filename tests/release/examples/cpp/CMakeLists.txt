# A project of its own. It takes an installed Halation, or fetches one from HALATION_GIT.
cmake_minimum_required(VERSION 3.22)
project(compile LANGUAGES C CXX)

add_executable(compile compile.cpp)

if(HALATION_GIT)
  include(FetchContent)
  FetchContent_Declare(halation GIT_REPOSITORY ${HALATION_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(halation)
  target_link_libraries(compile PRIVATE halation::halation)
elseif(STATIC)
  find_package(halation 1 REQUIRED COMPONENTS static)
  target_link_libraries(compile PRIVATE halation::static)
else()
  find_package(halation 1 REQUIRED)
  target_link_libraries(compile PRIVATE halation::halation)
endif()
