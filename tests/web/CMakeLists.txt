# The pixel suite as a WebAssembly module, which web/tests/pixels.test.js runs on the library's binding to WebGL 2.

set(sources
    runtime/gl/headless.cpp runtime/device/headless.cpp
    tests/runtime/border_test.cpp tests/runtime/input_test.cpp tests/runtime/pixel_test.cpp
    tests/support/array_input.cpp tests/support/catch2_main.cpp tests/support/sandbox.cpp
    tests/support/small_devices.cpp tests/support/stage.cpp)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/)
add_executable(halation_pixel_suite gl_context.cpp ${sources})
target_link_libraries(halation_pixel_suite PRIVATE halation_internal halation_dependency::OpenGL)
target_include_directories(
  halation_pixel_suite SYSTEM PRIVATE ${HALATION_SOURCES}/Catch2/include ${HALATION_SOURCES}/Vulkan-Headers/include)
target_compile_definitions(
  halation_pixel_suite PRIVATE CATCH_CONFIG_NO_POSIX_SIGNALS HALATION_OPENGL=1 HALATION_VULKAN=0 HALATION_D3D11=0 HALATION_D3D12=0 HALATION_METAL=0)
target_compile_options(halation_pixel_suite PRIVATE -O0)
# The support files also name the functions of other hosts, which are left out, and would abort if called.
target_link_options(
  halation_pixel_suite PRIVATE
  -O0 -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0 -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sINVOKE_RUN=0
  -sSTACK_SIZE=8MB -sALLOW_MEMORY_GROWTH -sALLOW_TABLE_GROWTH -sEXPORTED_FUNCTIONS=_main,_calloc,_free,_use_web_gl
  -sEXPORTED_RUNTIME_METHODS=addFunction,callMain,HEAPU8,stringToNewUTF8,UTF8ToString)
