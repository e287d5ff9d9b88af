cmake_minimum_required(VERSION 3.20)
project(waymesh_example LANGUAGES C CXX)

add_subdirectory(.. waymesh)

add_executable(path path.cpp)
target_compile_features(path PRIVATE cxx_std_17)
target_link_libraries(path PRIVATE waymesh::waymesh)
