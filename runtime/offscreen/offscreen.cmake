# The windowless devices, which offscreen players, the command, the tests and the benchmarks draw with. They load
# their API at run time.
if(NOT HALATION_OFFSCREEN)
  halation_folder(offscreen API_SOURCES offscreen/absent.cpp USES runtime)
  return()
endif()

if(WIN32)
  set(gl_context gl/wgl.cpp)
else()
  set(gl_context gl/egl.cpp)
endif()
if(HALATION_OPENGL)
  list(APPEND headless_sources ${gl_context})
endif()
if(HALATION_VULKAN)
  list(APPEND headless_sources vulkan/portability.cpp)
endif()
halation_folder(
  offscreen
  SOURCES device/headless.cpp offscreen/device_thread.cpp offscreen/offscreen.cpp offscreen/pixel_formats.cpp
          ${headless_sources}
  API_SOURCES offscreen/overloads.cpp
  USES runtime
  DEPENDENCIES OpenGL Vulkan-Headers)
set_source_files_properties(device/headless.cpp PROPERTIES COMPILE_DEFINITIONS "${backend_switches}"
                                                           SKIP_UNITY_BUILD_INCLUSION ON)

# A program that draws with these devices itself also needs the APIs' headers.
add_library(halation_headless INTERFACE)
target_link_libraries(halation_headless INTERFACE halation_internal)
halation_link_dependencies(halation_headless INTERFACE OpenGL Vulkan-Headers)
