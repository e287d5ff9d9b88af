// Checks the calls that the examples leave out, on levels whose answers follow from their geometry.

#include <algorithm>
#include <cmath>
#include <iostream>

#include "waymesh.hpp"

#define EXPECT(...) ((__VA_ARGS__) ? void() : throw std::runtime_error("line " + std::to_string(__LINE__) + ": " #__VA_ARGS__))

using namespace waymesh;

namespace {

// A 2D yard of 40 by 20, with a wall from its south side to 3 short of its north side.
constexpr WmVec3 WEST{5, 5, 0}, EAST{35, 5, 0};

bool near(float a, float b) { return std::abs(a - b) < 0.3f; }
bool near(WmVec3 a, WmVec3 b) { return near(a.x, b.x) && near(a.y, b.y) && near(a.z, b.z); }
bool has(const std::vector<WmPolygon> &all, WmPolygon one) { return std::count(all.begin(), all.end(), one) == 1; }

NavMesh bake_yard() {
    const WmVec3 yard[] = {{0, 0, 0}, {40, 0, 0}, {40, 20, 0}, {0, 20, 0}};
    const WmVec3 wall[] = {{19, 0, 0}, {21, 0, 0}, {21, 17, 0}, {19, 17, 0}};
    const WmOutline outline{yard, 4}, hole{wall, 4};
    Scene scene(wm_scene_new, WM_2D);
    check(wm_scene_add_outlines(scene, &outline, 1, &hole, 1, WM_AREA_WALK));
    return NavMesh(wm_scene_bake_navmesh, scene, nullptr, 1u);
}

WmPolygon polygon_at(const NavMesh &navmesh, WmVec3 point) {
    return get<WmPolygon>(wm_query_nearest_polygon, Query(wm_query_new), navmesh, point, nullptr);
}

WmPathInfo across(const Query &query, const NavMesh &navmesh) {
    return get<WmPathInfo>(wm_query_path, query, navmesh, WEST, EAST);
}

void polygons_cover_the_yard(const NavMesh &navmesh) {
    float size = 0;
    for (const WmTileCoord &tile : list<WmTileCoord>(wm_navmesh_tiles, navmesh, WM_DEFAULT_LAYER)) {
        for (WmPolygon polygon : list<WmPolygon>(wm_navmesh_polygons, navmesh, &tile)) {
            const auto info = get<WmPolygonInfo>(wm_polygon_info, navmesh, polygon);
            const auto under = get<WmTileCoord>(wm_navmesh_tile_at, navmesh, info.center);
            EXPECT(under.x == tile.x && under.z == tile.z);
            const size_t corners = list<WmVec3>(wm_polygon_corners, navmesh, polygon).size();
            EXPECT(corners >= 3 && list<WmVec3>(wm_polygon_triangles, navmesh, polygon).size() % 3 == 0);
            for (const WmNeighbour &next : list<WmNeighbour>(wm_polygon_neighbours, navmesh, polygon)) {
                EXPECT(near(get<WmVec3>(wm_polygon_nearest_point, navmesh, next.polygon, next.start), next.start));
            }
            size += info.plan_size;
        }
    }
    EXPECT(std::abs(size - (39 * 19 - 3 * 17)) < 5);
    WmPolygonInfo info;
    EXPECT(wm_polygon_info(navmesh, WmPolygon{}, &info, sizeof info) == WM_STALE_ID);
}

void local_queries_stop_at_the_wall(const NavMesh &navmesh) {
    Query query(wm_query_new);
    const WmVec3 west{17, 5, 0}, east{23, 5, 0}, wedge[] = {{16, 4, 0}, {24, 4, 0}, {24, 6, 0}, {16, 6, 0}};
    const WmPolygon here = polygon_at(navmesh, west), there = polygon_at(navmesh, east);
    const auto is_this_side = [&](const std::vector<WmPolygon> &all) { return has(all, here) && !has(all, there); };
    EXPECT(has(list<WmPolygon>(wm_query_polygons_in_box, query, navmesh, west, east), there));
    EXPECT(is_this_side(list<WmPolygon>(wm_query_polygons_in_circle, query, navmesh, west, 7.f)));
    EXPECT(is_this_side(list<WmPolygon>(wm_query_polygons_in_shape, query, navmesh, west, wedge, size_t{4})));
    EXPECT(near(get<WmHit>(wm_query_raycast, query, navmesh, west, east).position, {18.5f, 5, 0}));
    EXPECT(is_this_side(list<WmPolygon>(wm_query_crossed, query)));
    EXPECT(list<WmReached>(wm_query_reachable_within, query, navmesh, west, 5.f).at(0).polygon == here);
    const WmWall wall = list<WmWall>(wm_query_walls_near, query, navmesh, west, 2.f).at(0);
    EXPECT(near(wall.normal, {-1, 0, 0}) && !list<WmWall>(wm_query_walls_of, query, navmesh, wall.polygon).empty());
}

void filters_close_and_price_the_gap(const NavMesh &shared) {
    NavMesh navmesh(wm_navmesh_clone, shared);
    Query query(wm_query_new);
    WmPolygon gap = polygon_at(navmesh, {20, 18, 0});
    const WmPathInfo plain = across(query, navmesh);
    EXPECT(has(list<WmPolygon>(wm_query_path_polygons, query), gap));

    const WmRule is_other = [](void *user, const WmPolygonInfo *it) { return it->polygon != *static_cast<WmPolygon *>(user); };
    check(wm_query_set_rule(query, navmesh, is_other, &gap));
    EXPECT(!across(query, navmesh).is_complete && !get<bool>(wm_query_can_use, query, navmesh, gap));
    check(wm_query_reset_filter(query));
    check(wm_query_set_surcharge(query, navmesh, [](void *, const WmPolygonInfo *) { return 2.f; }, nullptr));
    EXPECT(near(across(query, navmesh).cost, 2 * plain.cost));

    check(wm_polygon_set_area(navmesh, gap, WM_AREA_JUMP));
    EXPECT(across(query, navmesh).is_complete);
    EXPECT(list<WmAreaChange>(wm_query_path_area_changes, query).back().area == WM_AREA_WALK);
    check(wm_polygon_set_enabled(navmesh, gap, false));
    EXPECT(!across(query, navmesh).is_complete && across(query, shared).is_complete);
}

void a_corridor_takes_a_link(const NavMesh &shared) {
    NavMesh navmesh(wm_navmesh_clone, shared);
    Query query(wm_query_new);
    auto link = get<WmLink>(wm_link_init);
    link.start = {18, 5, 0}, link.end = {22, 5, 0}, link.user_id = 7;
    const auto id = get<WmLinkId>(wm_navmesh_add_link, navmesh, &link);
    EXPECT(list<WmLinkId>(wm_navmesh_links, navmesh) == std::vector{id});
    EXPECT(get<WmLink>(wm_navmesh_link, navmesh, id).user_id == 7);
    EXPECT(near(list<WmVec3>(wm_navmesh_link_attachments, navmesh, id).at(1), link.end));

    Corridor corridor(wm_corridor_new, query, navmesh, WEST);
    check(wm_corridor_plan(corridor, query, navmesh, EAST));
    EXPECT(list<WmCrossing>(wm_corridor_crossings, corridor).at(0).user_id == 7);
    EXPECT(near(get<WmVec3>(wm_corridor_move_to, corridor, query, navmesh, link.start), link.start));
    EXPECT(near(get<WmVec3>(wm_corridor_cross, corridor, query, navmesh), link.end));
    EXPECT(near(get<WmVec3>(wm_corridor_move_goal, corridor, query, navmesh, WmVec3{35, 6, 0}), {35, 6, 0}));

    check(wm_corridor_reset(corridor, query, navmesh, WEST));
    check(wm_corridor_plan(corridor, query, navmesh, EAST));
    check(wm_navmesh_remove_link(navmesh, id));
    EXPECT(wm_navmesh_set_link(navmesh, id, &link) == WM_STALE_ID);
    EXPECT(!get<bool>(wm_corridor_is_valid, corridor, query, navmesh, SIZE_MAX));
    EXPECT(get<bool>(wm_corridor_repair, corridor, query, navmesh));
    const auto info = get<WmCorridorInfo>(wm_corridor_info, corridor);
    EXPECT(info.is_complete && info.crossing_count == 0);
    EXPECT(has(list<WmPolygon>(wm_corridor_polygons, corridor), polygon_at(navmesh, {20, 18, 0})));
}

void a_search_gives_the_path(const NavMesh &navmesh) {
    Query query(wm_query_new);
    Search search(wm_search_new);
    bool is_done = false;
    EXPECT(wm_search_advance(search, 1, &is_done) == WM_INVALID_ARGUMENT);
    check(wm_search_begin(search, query, navmesh, WEST, EAST));
    while (!get<bool>(wm_search_advance, search, size_t{1})) {}
    const float length = get<WmPathInfo>(wm_search_finish, search, query).length;
    EXPECT(length == across(query, navmesh).length && std::abs(length - 2 * std::hypot(13.5f, 12.5f) - 3) < 0.6f);
}

void a_terrain_has_its_heights_and_its_hole() {
    const uint16_t samples[] = {0, 0, 0, 65535, 65535, 65535};
    const uint8_t squares[] = {WM_AREA_WALK, WM_HOLE};
    auto terrain = get<WmTerrain>(wm_terrain_init);
    terrain.samples = samples, terrain.column_count = 3, terrain.row_count = 2, terrain.square_areas = squares;
    terrain.extents = {40, 20, 5};
    Scene scene(wm_scene_new, WM_Z_UP);
    check(wm_scene_add_terrain(scene, &terrain));
    NavMesh navmesh(wm_scene_bake_navmesh, scene, nullptr, 1u);
    Query query(wm_query_new);
    EXPECT(near(get<float>(wm_query_height_at, query, navmesh, WmVec3{10, 8, 1}), 2));
    float height = 0;
    EXPECT(wm_query_height_at(query, navmesh, {30, 8, 2}, &height) == WM_OFF_MESH);
}

} // namespace

int main() try {
    const NavMesh yard = bake_yard();
    polygons_cover_the_yard(yard);
    local_queries_stop_at_the_wall(yard);
    filters_close_and_price_the_gap(yard);
    a_corridor_takes_a_link(yard);
    a_search_gives_the_path(yard);
    a_terrain_has_its_heights_and_its_hole();
} catch (const std::exception &error) {
    std::cerr << "calls.cpp: " << error.what() << '\n';
    return 1;
}
