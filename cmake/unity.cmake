# With CMAKE_UNITY_BUILD, a folder's files are compiled in groups, which share the cost of their
# headers. Two files may each have a private function of one name, so such files get separate groups.

# Sets `result` to the names that a file declares outside its classes and functions. clang-format
# starts exactly those declarations in the first column.
function(halation_top_level_names text result)
  string(REGEX MATCHALL "\n[A-Za-z][^]\n(={;[]*" heads "${text}")
  list(FILTER heads EXCLUDE REGEX "namespace|static_assert|TEST_CASE")
  list(TRANSFORM heads REPLACE "( final| : ).*| +$" "")
  list(FILTER heads INCLUDE REGEX "[\n *&][A-Za-z][A-Za-z0-9_]*$")
  list(TRANSFORM heads REPLACE ".*[\n *&]" "")
  set(${result} ${heads} PARENT_SCOPE)
endfunction()

# halation_unite(DIRECTORY [ALONE regex]) groups the sources of the targets in a CMake directory and
# below it. The groups depend on the files alone, so every option and system compiles the same ones
# together. A file whose path matches `regex` is compiled alone, and so is one that starts by
# defining a macro, which would configure the other files' headers too.
function(halation_unite directory)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "ALONE" "")
  set(largest_group 24)
  get_directory_property(subdirectories DIRECTORY "${directory}" SUBDIRECTORIES)
  file(GLOB_RECURSE files RELATIVE "${directory}" "${directory}/*.cpp")
  list(FILTER files EXCLUDE REGEX "${arg_ALONE}")
  foreach(file IN LISTS files)
    file(READ "${directory}/${file}" text)
    if(text MATCHES "\n#define .*\n#include ")
      continue()
    endif()
    halation_top_level_names("${text}" names)
    set(group 0)
    while(TRUE)
      set(free_names ${names})
      list(REMOVE_ITEM free_names ${names_in_${group}})
      list(LENGTH files_in_${group} size)
      if("${free_names}" STREQUAL "${names}" AND size LESS largest_group)
        break()
      endif()
      math(EXPR group "${group} + 1")
    endwhile()
    list(APPEND names_in_${group} ${names})
    list(APPEND files_in_${group} ${file})
    set_source_files_properties("${directory}/${file}" DIRECTORY "${directory}" ${subdirectories}
                                PROPERTIES UNITY_GROUP group${group})
  endforeach()

  # Both warnings would mistake one file for the header of the next.
  set(pragmas [[
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wshadow"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wsubobject-linkage"
#endif
#endif]])
  foreach(each IN LISTS directory subdirectories)
    get_directory_property(targets DIRECTORY "${each}" BUILDSYSTEM_TARGETS)
    set_property(TARGET ${targets} PROPERTY UNITY_BUILD_MODE GROUP)
    set_property(TARGET ${targets} PROPERTY UNITY_BUILD_CODE_BEFORE_INCLUDE "${pragmas}")
  endforeach()
endfunction()
