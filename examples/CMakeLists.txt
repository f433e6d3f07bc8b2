add_executable(example_c c/compile.c)
add_executable(example_cpp cpp/compile.cpp)
add_executable(example_spirv spirv/variables.cpp)
add_executable(example_embedded embedded/embedded.c)
foreach(example c cpp spirv embedded)
  target_link_libraries(example_${example} PRIVATE halation::halation)
endforeach()
halation_add_pack(crt_pack PRESETS crt/crt.slangp TARGETS spirv EMBED example_embedded)

find_package(SDL2 CONFIG REQUIRED)
find_path(LIBRETRO_INCLUDE_DIR libretro.h PATH_SUFFIXES libretro-common REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ImGui REQUIRED IMPORTED_TARGET imgui)
add_executable(halation-frontend frontend/main.cpp frontend/game.c frontend/menu.cpp frontend/parameters.cpp
                                 frontend/preset_list.cpp)
target_include_directories(halation-frontend SYSTEM PRIVATE ${LIBRETRO_INCLUDE_DIR})
target_link_libraries(halation-frontend PRIVATE halation::halation PkgConfig::ImGui SDL2::SDL2
                                                halation_dependency::OpenGL)

add_executable(halation-sdl-renderer sdl_renderer/main.c frontend/game.c)
target_include_directories(halation-sdl-renderer SYSTEM PRIVATE ${LIBRETRO_INCLUDE_DIR})
target_link_libraries(halation-sdl-renderer PRIVATE halation::halation SDL2::SDL2)
