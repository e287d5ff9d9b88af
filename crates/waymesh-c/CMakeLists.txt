# Builds the static library with cargo, as the target waymesh::waymesh.
cmake_minimum_required(VERSION 3.20)
project(waymesh LANGUAGES C)

option(WAYMESH_QUERIES_ONLY "Leave out baking, worlds and crowds" OFF)
set(WAYMESH_PROFILE release CACHE STRING "Cargo's profile")
set(WAYMESH_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
find_program(WAYMESH_CARGO cargo REQUIRED)
find_package(Threads REQUIRED)

string(REGEX REPLACE "^dev$" debug profile_folder "${WAYMESH_PROFILE}")
set(library
    "${WAYMESH_TARGET_DIR}/${profile_folder}/${CMAKE_STATIC_LIBRARY_PREFIX}waymesh_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
add_custom_target(waymesh_cargo
    COMMAND "${WAYMESH_CARGO}" build --locked --package waymesh-c --profile "${WAYMESH_PROFILE}"
        --target-dir "${WAYMESH_TARGET_DIR}" $<$<BOOL:${WAYMESH_QUERIES_ONLY}>:--no-default-features>
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    BYPRODUCTS "${library}"
    USES_TERMINAL)

add_library(waymesh INTERFACE)
add_library(waymesh::waymesh ALIAS waymesh)
add_dependencies(waymesh waymesh_cargo)
target_include_directories(waymesh INTERFACE include)
target_link_libraries(waymesh INTERFACE "${library}" Threads::Threads ${CMAKE_DL_LIBS}
    "$<IF:$<PLATFORM_ID:Windows>,ws2_32;userenv;ntdll;dbghelp,m>")
