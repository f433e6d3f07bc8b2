halation_folder(
  core
  SOURCES confinement.cpp digest.cpp errors.cpp image_codec.cpp os_posix.cpp path.cpp snapshot.cpp text.cpp
          text_file.cpp unicode.cpp workers.cpp
          spirv/describe.cpp spirv/enums.cpp spirv/module.cpp spirv/types.cpp
  LIBRARIES PNG::PNG JPEG::JPEG Threads::Threads PkgConfig::halation_utf8proc)

# These are used as headers alone.

find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
target_link_libraries(halation_core PUBLIC SPIRV-Headers::SPIRV-Headers)
target_include_directories(halation_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR} ${STB_INCLUDE_DIR})
