# Builds the static library with cargo, as the target waymesh::waymesh, and installs it for find_package and pkg-config.
cmake_minimum_required(VERSION 3.20)
project(waymesh VERSION 0.1.0 LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

option(WAYMESH_QUERIES_ONLY "Leave out baking, worlds and crowds" OFF)
option(WAYMESH_IMPORT "Add wm_scene_read, with the readers of every level format" OFF)
set(WAYMESH_PROFILE release CACHE STRING "Cargo's profile")
set(WAYMESH_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
set(WAYMESH_LIBRARY "" CACHE FILEPATH "A static library that is already built, to use in place of cargo's")
find_package(Threads REQUIRED)

set(library_name "${CMAKE_STATIC_LIBRARY_PREFIX}waymesh_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
if(WIN32)
    set(system_libraries ws2_32 userenv ntdll dbghelp)
else()
    set(system_libraries m ${CMAKE_DL_LIBS})
endif()

add_library(waymesh INTERFACE)
add_library(waymesh::waymesh ALIAS waymesh)
if(WAYMESH_LIBRARY)
    set(library "${WAYMESH_LIBRARY}")
else()
    find_program(WAYMESH_CARGO cargo REQUIRED)
    string(REGEX REPLACE "^dev$" debug profile_folder "${WAYMESH_PROFILE}")
    set(library "${WAYMESH_TARGET_DIR}/${profile_folder}/${library_name}")
    add_custom_target(waymesh_cargo ALL
        COMMAND "${WAYMESH_CARGO}" build --locked --package waymesh-c --profile "${WAYMESH_PROFILE}"
            --target-dir "${WAYMESH_TARGET_DIR}" $<$<BOOL:${WAYMESH_QUERIES_ONLY}>:--no-default-features>
            $<$<BOOL:${WAYMESH_IMPORT}>:--features=import>
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        BYPRODUCTS "${library}"
        COMMAND_EXPAND_LISTS
        USES_TERMINAL)
    add_dependencies(waymesh waymesh_cargo)
endif()
target_include_directories(waymesh INTERFACE include)
target_link_libraries(waymesh INTERFACE "${library}" Threads::Threads ${system_libraries})

# A game that adds this folder to its own build does not install it.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    set(config_folder "${CMAKE_INSTALL_LIBDIR}/cmake/waymesh")
    configure_package_config_file(cmake/waymesh-config.cmake.in waymesh-config.cmake
        INSTALL_DESTINATION "${config_folder}" PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
    write_basic_package_version_file(waymesh-config-version.cmake COMPATIBILITY AnyNewerVersion)

    # Both find the rest from where they are, so an installed copy can be moved.
    file(RELATIVE_PATH include_from_pc "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
    list(TRANSFORM system_libraries PREPEND -l OUTPUT_VARIABLE link_flags)
    list(JOIN link_flags " " link_flags)
    configure_file(cmake/waymesh.pc.in waymesh.pc @ONLY)

    install(FILES "${library}" TYPE LIB RENAME "${library_name}")
    install(FILES include/waymesh.h include/waymesh.hpp TYPE INCLUDE)
    install(FILES "${PROJECT_BINARY_DIR}/waymesh-config.cmake" "${PROJECT_BINARY_DIR}/waymesh-config-version.cmake"
        DESTINATION "${config_folder}")
    install(FILES "${PROJECT_BINARY_DIR}/waymesh.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endif()
