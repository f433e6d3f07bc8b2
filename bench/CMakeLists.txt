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

add_library(bench_library_chain STATIC library_chain.cpp)
target_link_libraries(bench_library_chain PUBLIC halation_headless)

add_executable(bench_frames frames.cpp)
target_link_libraries(bench_frames PRIVATE bench_library_chain)

add_executable(bench_pacing pacing.cpp)
target_link_libraries(bench_pacing PRIVATE bench_library_chain)

add_executable(bench_steady_frame steady_frame.cpp)
target_link_libraries(bench_steady_frame PRIVATE halation_headless)

# gpu_compilers.py builds the program against another Mesa. This target has the file checked.
add_library(bench_gpu_compiler OBJECT gpu_compiler.c)
target_link_libraries(bench_gpu_compiler PRIVATE halation_headless)

add_executable(bench_stalls stalls.cpp)
target_link_libraries(bench_stalls PRIVATE halation_headless)
