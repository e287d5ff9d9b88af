// Loads a baked folder from memory, as an engine with its own file system would, and prints a path.
// It needs only the library's queries.

#include <fstream>
#include <iostream>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "waymesh.h"

namespace {

void check(WmStatus status) {
    if (status != WM_OK) throw std::runtime_error(wm_last_error());
}

std::string read(const std::string &file) {
    std::ifstream stream(file, std::ios::binary);
    if (!stream) throw std::runtime_error("cannot read " + file);
    return {std::istreambuf_iterator<char>(stream), {}};
}

template <typename T> using Handle = std::unique_ptr<T, void (*)(T *)>;

Handle<WmNavMesh> load(const std::string &folder) {
    const std::string index = read(folder + "/index.bin");
    WmNavMesh *made = nullptr;
    check(wm_navmesh_new(index.data(), index.size(), nullptr, WM_Z_UP, &made));
    Handle<WmNavMesh> navmesh(made, wm_navmesh_free);
    for (size_t tile = 0; tile < wm_navmesh_tile_count(made); tile++) {
        WmTileInfo info;
        check(wm_navmesh_tile_info(made, tile, &info, sizeof info));
        const std::string bytes = read(folder + "/" + info.file_name);
        check(wm_navmesh_add_tile(made, tile, bytes.data(), bytes.size()));
    }
    check(wm_navmesh_survey(made));
    return navmesh;
}

std::vector<WmVec3> find_path(const WmNavMesh *navmesh, WmVec3 start, WmVec3 goal) {
    WmQuery *made = nullptr;
    check(wm_query_new(&made));
    const Handle<WmQuery> query(made, wm_query_free);
    WmPathInfo path;
    check(wm_query_path(made, navmesh, start, goal, &path, sizeof path));
    if (!path.is_complete) throw std::runtime_error("the goal cannot be reached");
    std::vector<WmVec3> corners(path.corner_count);
    size_t count = 0;
    check(wm_query_path_corners(made, corners.data(), corners.size(), &count));
    return corners;
}

} // namespace

int main(int count, char **arguments) try {
    if (count != 2) throw std::runtime_error("give the folder that the game example baked");
    for (const WmVec3 &corner : find_path(load(arguments[1]).get(), {2, 3, 0}, {38, 3, 0})) {
        std::cout << corner.x << ' ' << corner.y << ' ' << corner.z << '\n';
    }
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
