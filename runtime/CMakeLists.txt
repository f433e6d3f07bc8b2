set(converter converter_absent.cpp)
if(HALATION_COMPILER)
  set(converter converter.cpp)
endif()

halation_folder(
  runtime
  SOURCES baking/bake_job.cpp baking/baker.cpp baking/constants.cpp baking/fixed_sizes.cpp
          plan/color_conversion.cpp plan/formats.cpp plan/graph.cpp plan/input_copies.cpp plan/layout.cpp
          plan/lowering.cpp plan/needless_passes.cpp plan/planner.cpp plan/redraw_filter.cpp
          plan/sampled_textures.cpp plan/shared_images.cpp plan/uniforms.cpp
          player/host_values.cpp player/load_job.cpp player/plain_picture.cpp player/saving.cpp
          player/selection.cpp player/screen.cpp
          chain_state.cpp ${converter} shared/driver_cache.cpp
  API_SOURCES chain.cpp direct3d_targets.cpp plan/color_space.cpp plan/viewport.cpp player/listing.cpp
              player/player.cpp
  USES loader)

# The graphics APIs are used as headers alone: the host hands over the functions.
if(HALATION_VULKAN)
  halation_folder(
    vulkan
    SOURCES vulkan/backend.cpp vulkan/device.cpp vulkan/images.cpp vulkan/pipeline_set.cpp
            vulkan/pipelines.cpp vulkan/requirements.cpp vulkan/transfers.cpp
    USES runtime
    DEPENDENCIES Vulkan-Headers)
else()
  halation_folder(vulkan SOURCES vulkan/absent.cpp USES runtime)
endif()

if(HALATION_OPENGL)
  halation_folder(
    gl
    SOURCES gl/api.cpp gl/backend.cpp gl/borders.cpp gl/input_check.cpp gl/painter.cpp gl/program.cpp
            gl/program_set.cpp gl/state_guard.cpp
    API_SOURCES gl/targets.cpp
    USES runtime
    DEPENDENCIES OpenGL)
else()
  halation_folder(gl API_SOURCES gl/absent.cpp USES runtime)
endif()

if(HALATION_D3D11 OR HALATION_D3D12)
  halation_folder(direct3d SOURCES shared/direct3d/api.cpp shared/direct3d/programs.cpp USES runtime)
endif()

if(HALATION_D3D11)
  halation_folder(
    d3d11
    SOURCES d3d11/backend.cpp d3d11/device.cpp d3d11/host_views.cpp d3d11/state_guard.cpp d3d11/timers.cpp
    USES runtime)
else()
  halation_folder(d3d11 SOURCES d3d11/absent.cpp USES runtime)
endif()

if(HALATION_D3D12)
  halation_folder(
    d3d12
    SOURCES d3d12/backend.cpp d3d12/device.cpp d3d12/host_images.cpp d3d12/timers.cpp d3d12/view_formats.cpp
    USES runtime)
else()
  halation_folder(d3d12 SOURCES d3d12/absent.cpp USES runtime)
endif()
