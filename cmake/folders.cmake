# Compiler settings for Halation's own code, and the functions that its folders call.

if(MSVC)
  # The standard preprocessor passes __VA_ARGS__ on as other compilers do. Warning 4251 is about
  # the standard library's types in an exported class.
  add_compile_options(/W3 /permissive- /Zc:preprocessor /Zc:__cplusplus /wd4251)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
else()
  # Structs are filled by name, and what is left out is zero. ARM would fuse a multiplication and an
  # addition, and so round a pass's size differently.
  add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # g++ 12 raises this inside std::string's own operators (GCC bug 105329).
  add_compile_options(-Wno-restrict)
endif()
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang" AND NOT MSVC)
  # MSVC takes none of GNU's extensions.
  add_compile_options(-Wgnu -Wvla)
endif()
if(HALATION_WERROR)
  add_compile_options($<IF:$<BOOL:${MSVC}>,/WX,-Werror>)
endif()
if(HALATION_SANITIZE)
  add_compile_options(-fsanitize=${HALATION_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${HALATION_SANITIZE})
endif()

# From fmt 12.2 on, <fmt/core.h> has `format` only with this. Before 11 it is the lighter header.
add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)
if(WIN32)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN)
elseif(CMAKE_SIZEOF_VOID_P EQUAL 4)
  # Without this, `stat` and `readdir` fail on a disk with large inode numbers.
  add_compile_definitions(_FILE_OFFSET_BITS=64)
endif()

# halation_link_dependencies(TARGET PUBLIC|PRIVATE|INTERFACE name...) skips those that are left out.
function(halation_link_dependencies target scope)
  foreach(name IN LISTS ARGN)
    if(name IN_LIST HALATION_DEPENDENCIES)
      target_link_libraries(${target} ${scope} halation_dependency::${name})
    endif()
  endforeach()
endfunction()

# halation_objects(NAME SOURCES file... API_SOURCES file...) makes object libraries that link NAME,
# and sets `static_objects` and `shared_objects` to what each kind of library takes from them.
#
# API_SOURCES define exported functions. On Windows the export mark lies in the object file, and
# would make a program that links the static library export them too, so they are compiled twice.
function(halation_objects name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;API_SOURCES")
  set(common ${arg_SOURCES})
  set(static "")
  set(shared "")
  if(WIN32)
    set(static ${arg_API_SOURCES})
  else()
    list(APPEND common ${arg_API_SOURCES})
  endif()
  if(HALATION_SHARED)
    set(shared ${static})
  endif()
  foreach(kind common static shared)
    set(${kind}_part "")
    if(${kind})
      add_library(${name}_${kind} OBJECT ${${kind}})
      target_link_libraries(${name}_${kind} PRIVATE ${name})
      set(${kind}_part $<TARGET_OBJECTS:${name}_${kind}>)
    endif()
  endforeach()
  if(shared)
    target_compile_definitions(${name}_shared PRIVATE HALATION_EXPORTS)
  endif()
  set(static_objects ${common_part} ${static_part} PARENT_SCOPE)
  set(shared_objects ${common_part} ${shared_part} PARENT_SCOPE)
endfunction()

# halation_folder(NAME SOURCES file... [API_SOURCES file...] [COMPILER_SOURCES file...]
#                 [USES folder...] [DEPENDENCIES name...])
# Declares a folder of libhalation. The target halation_NAME is what its files compile with.
function(halation_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;API_SOURCES;COMPILER_SOURCES;USES;DEPENDENCIES")
  if(HALATION_COMPILER)
    list(APPEND arg_SOURCES ${arg_COMPILER_SOURCES})
  endif()
  list(TRANSFORM arg_USES REPLACE ".+" "halation_\\0_headers")
  add_library(halation_${name}_headers INTERFACE)
  target_include_directories(halation_${name}_headers INTERFACE ${PROJECT_SOURCE_DIR})
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/include)
    target_include_directories(halation_${name}_headers INTERFACE include)
    set_property(GLOBAL APPEND PROPERTY HALATION_INCLUDE_FOLDERS ${CMAKE_CURRENT_SOURCE_DIR}/include)
  endif()
  target_link_libraries(halation_${name}_headers INTERFACE ${arg_USES} halation_dependency::fmt)

  add_library(halation_${name} INTERFACE)
  target_link_libraries(halation_${name} INTERFACE halation_${name}_headers)
  halation_link_dependencies(halation_${name} INTERFACE ${arg_DEPENDENCIES})
  halation_objects(halation_${name} SOURCES ${arg_SOURCES} API_SOURCES ${arg_API_SOURCES})
  set_property(GLOBAL APPEND PROPERTY HALATION_STATIC_OBJECTS ${static_objects})
  set_property(GLOBAL APPEND PROPERTY HALATION_SHARED_OBJECTS ${shared_objects})
endfunction()

# Like add_library, for a library of objects alone, of which Xcode would make no file.
function(halation_add_library name kind)
  add_library(${name} ${kind} ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX lib LINKER_LANGUAGE CXX)
  if(XCODE)
    file(CONFIGURE OUTPUT empty.cpp CONTENT "")
    target_sources(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
  endif()
endfunction()

# halation_export_only(LIBRARY FILE) makes a shared library export only what FILE.map lists, or
# FILE.exp on macOS. A host may have a glslang of its own. Windows exports only what is marked.
function(halation_export_only library file)
  if(HALATION_ELF)
    target_link_options(${library} PRIVATE "LINKER:--version-script=${file}.map")
    set_target_properties(${library} PROPERTIES LINK_DEPENDS "${file}.map")
  elseif(APPLE)
    target_link_options(${library} PRIVATE "LINKER:-exported_symbols_list,${file}.exp")
  endif()
endfunction()

# A warm load takes about as long as finding and relocating the C++ library does.
function(halation_start_quickly program)
  if(HALATION_SANITIZE OR NOT PROJECT_IS_TOP_LEVEL OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
  endif()
  # On 32-bit ARM, Mesa's generated code crashes unless the program links these libraries shared.
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^arm" AND CMAKE_SIZEOF_VOID_P EQUAL 4)
    return()
  endif()
  target_link_options(${program} PRIVATE -static-libstdc++ -static-libgcc)
  if(TARGET fmt::fmt)
    get_target_property(kind fmt::fmt TYPE)
    if(kind STREQUAL "SHARED_LIBRARY")
      target_sources(${program} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/fmt_inside.cpp)
      target_link_libraries(${program} PRIVATE fmt::fmt)
    endif()
  endif()
endfunction()

# glslang is built without the type information that one of the sanitizers asks for.
function(halation_calls_glslang source)
  if(HALATION_SANITIZE)
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
  endif()
endfunction()
