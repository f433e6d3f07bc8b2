set(grammar ${CMAKE_CURRENT_BINARY_DIR}/grammar.inc)
add_custom_command(
  OUTPUT ${grammar}
  COMMAND ${CMAKE_COMMAND} -Doutput=${grammar}
          "-Dincludes=$<TARGET_PROPERTY:halation_dependency::SPIRV-Headers,INTERFACE_INCLUDE_DIRECTORIES>"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/grammar.cmake
  DEPENDS grammar.cmake
  VERBATIM)

set(validator validator_absent.cpp)
if(HALATION_SPIRV_TOOLS)
  set(validator validator.cpp)
endif()

halation_folder(
  spirv
  SOURCES describe.cpp reader.cpp
  API_SOURCES enums.cpp module.cpp types.cpp
  COMPILER_SOURCES arithmetic.cpp branches.cpp builder.cpp calculator.cpp code_index.cpp complexity.cpp dead_code.cpp
                   editor.cpp estimate.cpp evaluator.cpp flow_graph.cpp hazards.cpp indices.cpp interpreter.cpp known_values.cpp
                   liveness.cpp parser.cpp prune.cpp run_time_values.cpp specialization.cpp textures.cpp
                   unneeded_extensions.cpp zero_variables.cpp ${validator} ${grammar}
  USES core
  DEPENDENCIES SPIRV-Tools)
target_include_directories(halation_spirv INTERFACE ${CMAKE_CURRENT_BINARY_DIR})
halation_link_dependencies(halation_spirv_headers INTERFACE SPIRV-Headers)
