# Declares a target halation_source_NAME for each dependency that the folder HALATION_SOURCES holds.
# Only those that cmake/dependencies.cmake goes on to choose are built.
#
# The dependencies' own CMake files are not used, because their targets' names would collide with
# those that a host adds later. These recipes suit the versions that scripts/fetch-sources gives.

set(CMAKE_CXX_STANDARD 17)
if(MSVC)
  add_compile_options(/W0)
else()
  add_compile_options(-w)
endif()
# The dependencies' private names clash, so a unity build does not apply to them.
set(CMAKE_UNITY_BUILD OFF)
# A build for tests is not shipped, and spends longer compiling these libraries than running them.
# At -O0, MinGW's archiver and linker would take minutes over the inline functions' sections.
# A test's own nested build sets the second variable.
if((HALATION_TESTS OR HALATION_INSIDE_TEST) AND NOT MSVC)
  add_compile_options(-O1)
endif()

# source_library(NAME [SOURCES glob...] [EXCLUDE regex] [INCLUDE folder...])
# Relative paths start at the dependency's folder.
function(source_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCLUDE" "SOURCES;INCLUDE")
  set(root "${HALATION_SOURCES}/${name}")
  if(arg_SOURCES)
    list(TRANSFORM arg_SOURCES PREPEND "${root}/")
    file(GLOB files ${arg_SOURCES})
    if(arg_EXCLUDE)
      list(FILTER files EXCLUDE REGEX "/(${arg_EXCLUDE})\\.c(pp)?$")
    endif()
    add_library(halation_source_${name} STATIC EXCLUDE_FROM_ALL ${files})
    set(scope PUBLIC)
  else()
    add_library(halation_source_${name} INTERFACE)
    set(scope INTERFACE)
  endif()
  foreach(folder IN LISTS arg_INCLUDE)
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${root}" NORMALIZE)
    if(IS_DIRECTORY "${folder}")
      target_include_directories(halation_source_${name} SYSTEM ${scope} "${folder}")
    endif()
  endforeach()
endfunction()

function(declare_fmt)
  source_library(fmt SOURCES src/format.cc INCLUDE include)
  # Halation formats nothing by locale, and a page should not download the code for that.
  if(EMSCRIPTEN)
    target_compile_definitions(halation_source_fmt PRIVATE "FMT_STATIC_THOUSANDS_SEPARATOR=','")
  endif()
endfunction()

function(declare_zstd)
  source_library(zstd SOURCES lib/common/*.c lib/compress/*.c lib/decompress/*.c INCLUDE lib)
  target_compile_definitions(halation_source_zstd PRIVATE ZSTD_DISABLE_ASM ZSTD_TRACE=0 XXH_NAMESPACE=ZSTD_)
  # zstd would export its functions from whichever shared library it is linked into.
  target_compile_definitions(halation_source_zstd PRIVATE ZSTDLIB_VISIBLE= ZSTDERRORLIB_VISIBLE=)
  # These are zstd's own switches for a small library, which a page must download.
  if(EMSCRIPTEN)
    target_compile_definitions(halation_source_zstd PRIVATE HUF_FORCE_DECOMPRESS_X1 ZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT
                                                            ZSTD_NO_INLINE)
  endif()
endfunction()

function(declare_utf8proc)
  source_library(utf8proc SOURCES utf8proc.c INCLUDE .)
  target_compile_definitions(halation_source_utf8proc PUBLIC UTF8PROC_STATIC)
endfunction()

function(declare_zlib)
  source_library(zlib SOURCES *.c EXCLUDE "gz[a-z]+" INCLUDE .)
  # A recent clang's macros make zlib and libpng take macOS for the classic Mac OS.
  if(APPLE)
    target_compile_definitions(halation_source_zlib PRIVATE fdopen=fdopen)
  endif()
endfunction()

function(declare_libpng)
  configure_file("${HALATION_SOURCES}/libpng/scripts/pnglibconf.h.prebuilt" libpng/pnglibconf.h COPYONLY)
  source_library(libpng SOURCES png*.c EXCLUDE pngtest INCLUDE . "${CMAKE_CURRENT_BINARY_DIR}/libpng")
  target_compile_definitions(halation_source_libpng PRIVATE PNG_ARM_NEON_OPT=0)
  if(APPLE)
    target_compile_options(halation_source_libpng PRIVATE -include math.h)
  endif()
  halation_declare_dependencies(zlib)
  target_link_libraries(halation_source_libpng PRIVATE halation_dependency::zlib)
endfunction()

function(declare_libjpeg-turbo)
  set(JPEG_LIB_VERSION 62)
  set(VERSION 2.1)
  set(LIBJPEG_TURBO_VERSION_NUMBER 2001000)
  set(BITS_IN_JSAMPLE 8)
  set(SIZE_T ${CMAKE_SIZEOF_VOID_P})
  set(INLINE inline)
  set(D_ARITH_CODING_SUPPORTED ON)
  set(MEM_SRCDST_SUPPORTED ON)
  foreach(header jconfig.h jconfigint.h jversion.h)
    configure_file("${HALATION_SOURCES}/libjpeg-turbo/${header}.in" libjpeg-turbo/${header})
  endforeach()
  # Those left out are programs, or are included by other files.
  source_library(
    libjpeg-turbo SOURCES j*.c INCLUDE . "${CMAKE_CURRENT_BINARY_DIR}/libjpeg-turbo"
    EXCLUDE "jpegtran|jcstest|jcarith|jstdhuff|j[a-z]+(ext|565|-tj)")
endfunction()

function(declare_glslang)
  include("${HALATION_SOURCES}/glslang/parse_version.cmake")
  parse_version("${HALATION_SOURCES}/glslang/CHANGES.md" GLSLANG)
  set(major ${GLSLANG_VERSION_MAJOR})
  set(minor ${GLSLANG_VERSION_MINOR})
  set(patch ${GLSLANG_VERSION_PATCH})
  configure_file("${HALATION_SOURCES}/glslang/build_info.h.tmpl" glslang/glslang/build_info.h @ONLY)
  set(system Unix)
  if(WIN32)
    set(system Windows)
  endif()
  source_library(
    glslang
    SOURCES glslang/MachineIndependent/*.cpp glslang/MachineIndependent/preprocessor/*.cpp
            glslang/GenericCodeGen/*.cpp glslang/OSDependent/${system}/ossource.cpp OGLCompilersDLL/*.cpp
            SPIRV/*.cpp StandAlone/ResourceLimits.cpp glslang/ResourceLimits/ResourceLimits.cpp
    EXCLUDE "SPVRemapper|disassemble|doc|SpvTools"
    INCLUDE . "${CMAKE_CURRENT_BINARY_DIR}/glslang")
  target_compile_definitions(halation_source_glslang PRIVATE ENABLE_OPT=0 ENABLE_SPIRV)
  # The tests use glslang's HLSL front end as a judge.
  if(HALATION_TESTS)
    file(GLOB hlsl "${HALATION_SOURCES}/glslang/glslang/HLSL/*.cpp")
    target_sources(halation_source_glslang PRIVATE ${hlsl})
    target_compile_definitions(halation_source_glslang PRIVATE ENABLE_HLSL)
  endif()
endfunction()

function(declare_SPIRV-Cross)
  set(languages spirv_glsl.cpp)
  if(HALATION_HLSL)
    list(APPEND languages spirv_hlsl.cpp)
  endif()
  if(HALATION_MSL)
    list(APPEND languages spirv_msl.cpp)
  endif()
  source_library(SPIRV-Cross INCLUDE .
                 SOURCES spirv_cfg.cpp spirv_cross.cpp spirv_cross_parsed_ir.cpp spirv_parser.cpp ${languages})
endfunction()

# SPIRV-Tools generates its tables with Python, so this one does use its own CMake files. They are
# added only if nothing else provides it, since their targets take the usual names.
function(declare_SPIRV-Tools)
  halation_find_installed(SPIRV-Tools installed)
  if(installed)
    return()
  endif()
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(BUILD_SHARED_LIBS OFF)
  set(SPIRV_WERROR OFF)
  set(SPIRV_SKIP_EXECUTABLES ON)
  set(SKIP_SPIRV_TOOLS_INSTALL ON)
  if(NOT SPIRV-Headers_SOURCE_DIR)
    set(SPIRV-Headers_SOURCE_DIR "${HALATION_SOURCES}/SPIRV-Headers")
  endif()
  add_subdirectory("${HALATION_SOURCES}/SPIRV-Tools" SPIRV-Tools EXCLUDE_FROM_ALL)
  # Its files spend most of their compile time on their headers.
  if(HALATION_TESTS AND NOT MSVC)
    set(folder "${HALATION_SOURCES}/SPIRV-Tools/source")
    halation_unite("${folder}" ALONE "^(diff|fuzz|link|lint|opt|reduce|wasm)/")
    # This file's generated tables have the same names as opcode.cpp's.
    set_source_files_properties("${folder}/operand.cpp" DIRECTORY "${folder}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    set_target_properties(SPIRV-Tools-static PROPERTIES UNITY_BUILD ON)
  endif()
  add_library(halation_source_SPIRV-Tools INTERFACE)
  target_link_libraries(halation_source_SPIRV-Tools INTERFACE SPIRV-Tools-static)
endfunction()

foreach(name IN LISTS HALATION_DEPENDENCIES ITEMS zlib)
  if(NOT IS_DIRECTORY "${HALATION_SOURCES}/${name}")
    continue()
  elseif(COMMAND declare_${name})
    cmake_language(CALL declare_${name})
  else()
    # The rest are headers alone, which lie in one of these folders.
    source_library(${name} INCLUDE . include include/stb single_include)
  endif()
endforeach()
