add_executable(example_d3d11 main.cpp)
target_link_libraries(example_d3d11 PRIVATE halation::halation d3d11)
