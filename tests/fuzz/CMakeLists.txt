add_library(halation_subjects STATIC memory_files.cpp subjects.cpp)
target_link_libraries(halation_subjects PUBLIC halation_internal)

# Other builds only compile it.
if(HALATION_SANITIZE MATCHES fuzzer)
  add_executable(halation_fuzzer fuzzer.cpp)
  target_link_options(halation_fuzzer PRIVATE -fsanitize=fuzzer)
else()
  add_library(halation_fuzzer OBJECT fuzzer.cpp)
endif()
target_link_libraries(halation_fuzzer PRIVATE halation_subjects)
