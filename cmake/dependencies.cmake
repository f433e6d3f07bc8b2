# Finds what libhalation links. The installed package includes this too, for the static library.

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(halation_zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(halation_utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
set(HALATION_LIBRARIES Threads::Threads fmt::fmt PNG::PNG JPEG::JPEG PkgConfig::halation_zstd
                       PkgConfig::halation_utf8proc ${CMAKE_DL_LIBS})

if(HALATION_COMPILER)
  # Debian 12's glslang package names these three without looking for them.
  foreach(package SPIRV-Tools SPIRV-Tools-opt SPIRV-Tools-link glslang)
    find_package(${package} CONFIG REQUIRED)
  endforeach()
  foreach(part core glsl hlsl msl)
    find_package(spirv_cross_${part} CONFIG REQUIRED)
  endforeach()
  set(HALATION_GLSLANG glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits SPIRV-Tools-opt)
  set(HALATION_SPIRV_CROSS spirv-cross-msl spirv-cross-hlsl spirv-cross-glsl spirv-cross-core)
  list(APPEND HALATION_LIBRARIES ${HALATION_GLSLANG} ${HALATION_SPIRV_CROSS})
endif()
