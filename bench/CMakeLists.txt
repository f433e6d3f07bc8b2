add_executable(bench_load load.c)
target_link_libraries(bench_load PRIVATE halation::static)
set_target_properties(bench_load PROPERTIES LINKER_LANGUAGE CXX)
halation_start_quickly(bench_load)
# Relocating glslang is a cost of starting this process, and none of loading a preset.
target_link_options(bench_load PRIVATE -no-pie)

# Like the peer, it carries its libraries inside it, where the system has their archives.
foreach(name png z jpeg zstd utf8proc)
  find_library(HALATION_ARCHIVE_${name} lib${name}.a)
  if(HALATION_ARCHIVE_${name})
    list(APPEND archives ${HALATION_ARCHIVE_${name}})
  endif()
endforeach()
target_link_libraries(bench_load PRIVATE ${archives})

add_library(bench_common STATIC library_chain.cpp main.cpp)
target_link_libraries(bench_common PUBLIC halation_headless)
foreach(name frames optimizer pacing pixels stalls steady_frame)
  add_executable(bench_${name} ${name}.cpp)
  target_link_libraries(bench_${name} PRIVATE bench_common)
endforeach()

# gpu_compilers.py builds the program against another Mesa. This target has the file checked.
add_library(bench_gpu_compiler OBJECT gpu_compiler.c)
target_link_libraries(bench_gpu_compiler PRIVATE halation_headless)
