cmake_minimum_required(VERSION 3.20)
project(waymesh_examples LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)

# An installed copy, or else this checkout.
find_package(waymesh QUIET)
if(NOT waymesh_FOUND)
    add_subdirectory(.. waymesh)
endif()

add_executable(path path.cpp)
target_link_libraries(path PRIVATE waymesh::waymesh)

if(NOT WAYMESH_QUERIES_ONLY)
    add_executable(from_detour from_detour.cpp)
    target_link_libraries(from_detour PRIVATE waymesh::waymesh)
endif()
