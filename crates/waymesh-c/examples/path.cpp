// Loads a baked folder from memory, as an engine with its own file system would, and prints a path.
// It needs only the library's queries.

#include <fstream>
#include <iostream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <vector>

#include "waymesh.hpp"

namespace {

std::string read(const std::string &file) {
    std::ifstream stream(file, std::ios::binary);
    if (!stream) throw std::runtime_error("cannot read " + file);
    return {std::istreambuf_iterator<char>(stream), {}};
}

waymesh::NavMesh load(const std::string &folder) {
    const std::string index = read(folder + "/index.bin");
    waymesh::NavMesh navmesh(wm_navmesh_new, index.data(), index.size(), nullptr, WM_Z_UP);
    for (size_t tile = 0; tile < wm_navmesh_tile_count(navmesh); tile++) {
        const auto info = waymesh::get<WmTileInfo>(wm_navmesh_tile_info, navmesh, tile);
        const std::string bytes = read(folder + "/" + info.file_name);
        waymesh::check(wm_navmesh_add_tile(navmesh, tile, bytes.data(), bytes.size()));
    }
    waymesh::check(wm_navmesh_survey(navmesh));
    return navmesh;
}

std::vector<WmVec3> find_path(const WmNavMesh *navmesh, WmVec3 start, WmVec3 goal) {
    waymesh::Query query(wm_query_new);
    const auto path = waymesh::get<WmPathInfo>(wm_query_path, query, navmesh, start, goal);
    if (!path.is_complete) throw std::runtime_error("the goal cannot be reached");
    return waymesh::list<WmVec3>(wm_query_path_corners, query);
}

} // namespace

int main(int count, char **arguments) try {
    if (count != 2) throw std::runtime_error("give the folder that the game example baked");
    for (const WmVec3 &corner : find_path(load(arguments[1]), {2, 3, 0}, {38, 3, 0})) {
        std::cout << corner.x << ' ' << corner.y << ' ' << corner.z << '\n';
    }
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
