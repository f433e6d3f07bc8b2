halation_folder(
  capi
  SOURCES drawing_structs.cpp plan_view.cpp
  API_SOURCES boundary.cpp chain.cpp compiled.cpp context.cpp menu.cpp player.cpp preset.cpp
  USES runtime)
