halation_folder(
  runtime
  SOURCES chain.cpp
          plan/color_space.cpp plan/formats.cpp plan/graph.cpp plan/layout.cpp plan/planner.cpp
          plan/sampled_textures.cpp plan/uniforms.cpp shared/driver_cache.cpp
          gl/api.cpp gl/backend.cpp gl/program.cpp gl/state_guard.cpp gl/targets.cpp
          vulkan/backend.cpp vulkan/device.cpp vulkan/images.cpp vulkan/pipelines.cpp
          vulkan/requirements.cpp vulkan/transfers.cpp
  USES loader)

# Headers alone: the host hands over the functions.
find_path(VULKAN_INCLUDE_DIR vulkan/vulkan_core.h REQUIRED)
find_path(GL_INCLUDE_DIR GL/glcorearb.h REQUIRED)
target_include_directories(halation_runtime SYSTEM PUBLIC ${VULKAN_INCLUDE_DIR} ${GL_INCLUDE_DIR})
