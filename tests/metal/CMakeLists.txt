# The suites of the Metal backend. Except on Apple's systems, they run on an imitation of Metal.
set(api HALATION_TEST_BACKEND=metal)
if(HALATION_IMITATES_METAL)
  set(drawing draw.cpp quad.cpp sampling.cpp texels.cpp)
  set(objects commands.cpp encoders.cpp pipelines.cpp resources.cpp runtime.cpp shader.cpp)
  list(TRANSFORM drawing PREPEND imitation/)
  list(TRANSFORM objects PREPEND imitation/)
  add_library(metal_imitation SHARED ${drawing} ${objects})
  set_source_files_properties(${drawing} PROPERTIES COMPILE_OPTIONS -O2)
  target_link_libraries(metal_imitation PRIVATE ${CMAKE_DL_LIBS})
  target_compile_definitions(metal_imitation PRIVATE IMITATION_LIBRARY="${CMAKE_CURRENT_SOURCE_DIR}/library"
                                                     IMITATION_CACHE="${CMAKE_CURRENT_BINARY_DIR}/shaders")
  # Only these suites may find it, or `render` would take it for a real device.
  set_target_properties(metal_imitation PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} UNITY_BUILD OFF)
  list(APPEND api LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR})

  # Linux's drop-in has no functions for Metal, so the tests get a copy of it that has.
  add_library(metal_drop_in SHARED ${PROJECT_SOURCE_DIR}/capi/librashader/metal.cpp $<TARGET_OBJECTS:halation_drop_in_common>)
  target_link_libraries(metal_drop_in PRIVATE halation_drop_in halation_internal)
  halation_export_only(metal_drop_in ${PROJECT_SOURCE_DIR}/capi/librashader/exports)
  set_target_properties(metal_drop_in PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} OUTPUT_NAME rashader)
  add_dependencies(halation_tests metal_imitation metal_drop_in)
  halation_suite(metal-rules [metal] ${api})

  add_test(NAME metal-table COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_table.py ${PROJECT_SOURCE_DIR})
  set_tests_properties(metal-table PROPERTIES SKIP_RETURN_CODE 77)
endif()

halation_suite(metal [backends]~[pixels]~Random* ${api})
halation_suite(metal-programs [chosen-programs] ${api})
halation_suite(metal-pixels [pixels] ${api})
halation_suite(metal-optimized [pixels] ${api} HALATION_TEST_AUTO_BAKE=optimized)
set_tests_properties(metal-pixels metal-optimized PROPERTIES COST 100)
