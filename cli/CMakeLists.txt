find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_path(EGL_INCLUDE_DIR EGL/egl.h REQUIRED)

add_library(halation_headless STATIC headless/egl.cpp headless/gpu.cpp headless/vulkan.cpp)
target_link_libraries(halation_headless PUBLIC halation_internal)
target_include_directories(halation_headless SYSTEM PUBLIC ${VULKAN_INCLUDE_DIR} ${GL_INCLUDE_DIR} ${EGL_INCLUDE_DIR})

add_executable(
  halation_command
  main.cpp arguments.cpp common.cpp json/chain_view.cpp json/json.cpp reporter.cpp
  cache.cpp check.cpp compile.cpp inspect.cpp pack.cpp precompile.cpp render.cpp save.cpp)
target_link_libraries(halation_command PRIVATE halation_headless CLI11::CLI11 nlohmann_json::nlohmann_json)
set_target_properties(halation_command PROPERTIES OUTPUT_NAME halation)
halation_start_quickly(halation_command)
