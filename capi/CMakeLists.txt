halation_folder(
  capi
  SOURCES drawing_structs.cpp plan_view.cpp
  API_SOURCES boundary.cpp chain.cpp compiled.cpp context.cpp direct3d.cpp gl.cpp menu.cpp metal.cpp offscreen.cpp player.cpp
              preset.cpp vulkan.cpp
  USES runtime)
