# A project of its own. It packs the example preset while it builds, and embeds the pack.
cmake_minimum_required(VERSION 3.22)
project(embedded LANGUAGES C)

find_package(halation 1.1 REQUIRED)

add_executable(embedded embedded.c)
target_link_libraries(embedded PRIVATE halation::halation)
halation_add_pack(crt_pack PRESETS ../crt/crt.slangp TARGETS glsl:300es spirv EMBED embedded)
