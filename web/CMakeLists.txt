# A WebAssembly module is the C ABI and nothing else. It exports the functions that its TypeScript
# declaration names, and the linker drops the rest.

if(HALATION_COMPILER)
  set(module compiler)
  # The cache is a folder that IndexedDB keeps.
  set(options -sENVIRONMENT=worker -sSTACK_SIZE=8MB -lidbfs.js)
  set(helpers FS wasmTable)
else()
  set(module player)
  set(options -sENVIRONMENT=web,worker -sSTACK_SIZE=1MB -sFILESYSTEM=0)
  set(helpers "")
endif()
list(APPEND helpers addFunction HEAPU8 stringToNewUTF8 UTF8ToString)

set(declarations src/wasm/module.d.ts src/wasm/${module}.d.ts)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${declarations})
set(functions "")
foreach(declaration IN LISTS declarations)
  file(READ ${declaration} text)
  string(REGEX MATCHALL " _[a-z_]+\\(" names "${text}")
  list(TRANSFORM names REPLACE "[ (]" "")
  list(APPEND functions ${names})
endforeach()
list(JOIN functions , functions)
list(JOIN helpers , helpers)

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_executable(halation_module ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(halation_module PRIVATE halation_static)
target_link_options(
  halation_module PRIVATE
  --no-entry -sMODULARIZE -sEXPORT_ES6 -sDYNAMIC_EXECUTION=0 -sALLOW_MEMORY_GROWTH -sALLOW_TABLE_GROWTH
  -sINCOMING_MODULE_JS_API=[] -sEXPORTED_FUNCTIONS=${functions} -sEXPORTED_RUNTIME_METHODS=${helpers} ${options})
set_target_properties(halation_module PROPERTIES OUTPUT_NAME ${module})

if(HALATION_COMPILER AND IS_DIRECTORY "${HALATION_SOURCES}/Catch2")
  add_subdirectory(${PROJECT_SOURCE_DIR}/tests/web pixel-suite EXCLUDE_FROM_ALL)
endif()
