halation_folder(
  targets
  SOURCES target.cpp
  COMPILER_SOURCES cross.cpp features.cpp glsl.cpp hlsl.cpp msl.cpp
    rewrites/aggregates.cpp rewrites/arrays.cpp rewrites/components.cpp rewrites/gathers.cpp
    rewrites/hyperbolics.cpp rewrites/indices.cpp rewrites/interpolation.cpp rewrites/loops.cpp
    rewrites/names.cpp rewrites/push_constants.cpp
  USES reflect
  LIBRARIES ${HALATION_SPIRV_CROSS})
