find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_path(EGL_INCLUDE_DIR EGL/egl.h REQUIRED)

add_library(halation_headless STATIC headless/egl.cpp headless/gpu.cpp headless/vulkan.cpp)
target_link_libraries(halation_headless PUBLIC halation_internal)
target_include_directories(halation_headless SYSTEM PUBLIC ${VULKAN_INCLUDE_DIR} ${GL_INCLUDE_DIR} ${EGL_INCLUDE_DIR})

add_library(halation_json STATIC json/chain_view.cpp json/json.cpp)
target_link_libraries(halation_json PUBLIC halation_internal PRIVATE nlohmann_json::nlohmann_json)

add_executable(
  halation_command
  main.cpp arguments.cpp batch_arguments.cpp common.cpp depfile.cpp recording_files.cpp reporter.cpp
  cache.cpp check.cpp compile.cpp inspect.cpp pack.cpp precompile.cpp render.cpp save.cpp)
add_executable(halation::command ALIAS halation_command)
target_link_libraries(halation_command PRIVATE halation_headless halation_json CLI11::CLI11)
set_target_properties(halation_command PROPERTIES OUTPUT_NAME halation EXPORT_NAME command)
halation_start_quickly(halation_command)
