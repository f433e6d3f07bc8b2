# The windowless devices, which the command, the tests and the benchmarks draw with. They load their
# API at run time.

if(WIN32)
  set(sources ../core/os/windows/find_function.cpp)
  set(gl_context gl/wgl.cpp)
else()
  set(sources ../core/os/posix/find_function.cpp)
  set(gl_context gl/egl.cpp)
endif()
if(HALATION_OPENGL)
  list(APPEND sources ${gl_context})
endif()
if(HALATION_VULKAN)
  list(APPEND sources vulkan/portability.cpp)
endif()

add_library(halation_headless STATIC EXCLUDE_FROM_ALL device/headless.cpp ${sources} ${headless_sources})
target_link_libraries(halation_headless PUBLIC halation_internal PRIVATE ${CMAKE_DL_LIBS})
halation_link_dependencies(halation_headless PUBLIC OpenGL Vulkan-Headers)
set_source_files_properties(device/headless.cpp PROPERTIES COMPILE_DEFINITIONS "${backend_switches}")
