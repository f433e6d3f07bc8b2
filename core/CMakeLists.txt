halation_folder(
  core
  SOURCES digest.cpp errors.cpp text.cpp unicode.cpp
          files/confinement.cpp files/path.cpp files/snapshot.cpp files/text_file.cpp
          images/codec.cpp os/folders.cpp os/posix.cpp tasks/background_task.cpp tasks/workers.cpp
  LIBRARIES PNG::PNG JPEG::JPEG Threads::Threads PkgConfig::halation_utf8proc)

# These are used as headers alone.
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
target_include_directories(halation_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR} ${FAST_FLOAT_INCLUDE_DIR} ${STB_INCLUDE_DIR})
