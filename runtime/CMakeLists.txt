set(optimizer baking/optimizing_absent.cpp)
if(HALATION_COMPILER)
  set(optimizer costs.cpp cut.cpp domain.cpp emitter.cpp executor.cpp folding.cpp formula.cpp fusion.cpp layouts.cpp
                min_cut.cpp optimizer.cpp packing.cpp pass_trace.cpp profiles.cpp rates.cpp schedule.cpp tables.cpp
                taps.cpp tracer.cpp vector_math.cpp)
  list(TRANSFORM optimizer PREPEND optimizer/)
  list(APPEND optimizer baking/optimizing.cpp)
endif()

halation_folder(
  runtime
  SOURCES baking/bake_job.cpp baking/bake_order.cpp baking/baker.cpp baking/constants.cpp baking/fixed_sizes.cpp
          baking/shipping.cpp baking/size_memory.cpp baking/stored_draws.cpp
          device/build_job.cpp device/captures.cpp device/device.cpp device/driver_cache.cpp device/driver_habits.cpp
          device/frame_timers.cpp device/host_images.cpp device/image_table.cpp device/pipeline_builder.cpp device/pipeline_set.cpp
          device/warm_up.cpp
          frame/frame_images.cpp frame/planner.cpp frame/recorder.cpp frame/redraw_filter.cpp frame/uniforms.cpp
          graph/color_conversion.cpp graph/formats.cpp graph/input_copies.cpp graph/inspection.cpp graph/labels.cpp graph/layout.cpp
          graph/lowering.cpp graph/optimized_draws.cpp graph/pass_graph.cpp graph/pass_images.cpp graph/render_graph.cpp
          graph/shared_images.cpp graph/skipping.cpp graph/transforms.cpp
          player/edit_watcher.cpp player/host_values.cpp player/load_job.cpp player/load_tracker.cpp
          player/plain_picture.cpp player/preset_source.cpp player/saving.cpp player/selection.cpp player/screen.cpp
          player/screenshots.cpp
          chain_state.cpp parameter_store.cpp ${optimizer}
  API_SOURCES chain.cpp frame/viewport.cpp graph/color_space.cpp player/listing.cpp player/player.cpp
  USES loader)

# halation_backend(FOLDER OPTION SOURCES file... [DEPENDENCIES name...]) builds a folder's backend.cpp and
# SOURCES if OPTION is on, and else its absent.cpp. An API is used as headers alone: the host hands over
# the functions.
macro(halation_backend folder option)
  cmake_parse_arguments(arg "" "" "SOURCES;DEPENDENCIES" ${ARGN})
  if(${option})
    list(APPEND arg_SOURCES backend.cpp)
    list(APPEND headless_sources ${folder}/headless.cpp)
  else()
    set(arg_SOURCES absent.cpp)
  endif()
  list(APPEND backend_switches ${option}=$<BOOL:${${option}}>)
  list(TRANSFORM arg_SOURCES PREPEND ${folder}/)
  halation_folder(${folder} SOURCES ${arg_SOURCES} API_SOURCES ${folder}/overloads.cpp USES runtime
                  DEPENDENCIES ${arg_DEPENDENCIES})
endmacro()

halation_backend(vulkan HALATION_VULKAN SOURCES device.cpp pipelines.cpp requirements.cpp timers.cpp transfers.cpp
                 DEPENDENCIES Vulkan-Headers)
halation_backend(gl HALATION_OPENGL
                 SOURCES api.cpp input_check.cpp painter.cpp program.cpp state_guard.cpp timers.cpp warm_up.cpp
                 DEPENDENCIES OpenGL)
halation_backend(d3d11 HALATION_D3D11 SOURCES device.cpp host_views.cpp state_guard.cpp timers.cpp)
halation_backend(d3d12 HALATION_D3D12 SOURCES device.cpp host_images.cpp timers.cpp view_formats.cpp)
halation_backend(metal HALATION_METAL SOURCES api.cpp device.cpp)
if(HALATION_D3D11 OR HALATION_D3D12)
  halation_folder(direct3d SOURCES direct3d/api.cpp USES runtime)
endif()

include(offscreen/offscreen.cmake)
