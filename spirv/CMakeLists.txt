halation_folder(
  spirv
  SOURCES describe.cpp enums.cpp module.cpp reader.cpp types.cpp
  COMPILER_SOURCES builder.cpp complexity.cpp dead_code.cpp editor.cpp unneeded_extensions.cpp
  USES core
  LIBRARIES ${HALATION_GLSLANG})
target_link_libraries(halation_spirv PUBLIC SPIRV-Headers::SPIRV-Headers)
