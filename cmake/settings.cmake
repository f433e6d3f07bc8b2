# Compiler settings that hold for Halation and for the dependencies that are built with it.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_STANDARD 99)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  set(HALATION_ELF ON)
endif()

if(MSVC)
  add_compile_options(/utf-8 /bigobj /Gy $<$<COMPILE_LANGUAGE:CXX>:/EHsc>)
else()
  add_compile_options(-ffunction-sections -fdata-sections)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "^arm")
  # This silences a note about an ABI that changed in GCC 7.
  add_compile_options(-Wno-psabi)
endif()

if(EMSCRIPTEN)
  # Emscripten's default cannot catch an exception, and a module is never loaded at another address.
  add_compile_options(-fwasm-exceptions)
  add_link_options(-fwasm-exceptions)
  set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
elseif(APPLE)
  add_link_options(LINKER:-dead_strip)
elseif(MINGW)
  # With -static, no DLL of the compiler's has to ship beside ours.
  add_link_options(LINKER:--gc-sections -static)
elseif(HALATION_ELF)
  add_link_options(LINKER:--gc-sections LINKER:--as-needed)
endif()
if(MINGW)
  add_compile_options(-Wa,-mbig-obj)
endif()
