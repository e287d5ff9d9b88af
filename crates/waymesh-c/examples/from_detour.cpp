// A game that has left Detour: a player and three guards cross the courtyard, and a door shuts in front of them.
// Comments name the Detour calls that each part replaces. docs/detour-calls.md has the whole table.
//
//     waymesh bake assets/courtyard.obj --output court && waymesh export court --output court.mset
//     from_detour court.mset

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <iterator>

#include "waymesh.hpp"

using waymesh::check, waymesh::get, waymesh::list;

constexpr uint16_t WALK = 0x1, SHUT = 0x10; // The game's own polygon flags.
constexpr float FRAME_SECONDS = 1.0f / 30, SPEED = 3.5f;
constexpr int SHUT_FRAME = 60, LAST_FRAME = 3000;
constexpr WmVec3 START{-8, 0, 16}, GOAL{23, 10, -15};
constexpr WmVec3 DOOR_MIN{-9.5f, 1.5f, -6}, DOOR_MAX{-7.5f, 2.5f, -5}; // On the nearer way up to the gallery.
constexpr WmVec3 BARRACKS[] = {{-10, 0, 16}, {-8, 0, 16}, {-6, 0, 16}};
constexpr WmVec3 POSTS[] = {{-8, 4, -12}, {-5, 4, -12}, {-2, 4, -12}};

static void expect(bool holds, const char *failure) {
    if (!holds) throw std::runtime_error(failure);
}

static float distance(WmVec3 a, WmVec3 b) { return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z); }

static WmVec3 step_towards(WmVec3 from, WmVec3 to) {
    float share = SPEED * FRAME_SECONDS / std::max(distance(from, to), SPEED * FRAME_SECONDS);
    return {from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share, from.z + (to.z - from.z) * share};
}

struct Level {
    waymesh::NavMesh navmesh;
    waymesh::Query query{wm_query_new}; // dtNavMeshQuery and dtQueryFilter in one.
    std::vector<WmPolygon> door;

    explicit Level(const char *file_name) {
        std::ifstream file(file_name, std::ios::binary);
        expect(file.is_open(), "cannot open the tile set");
        std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
        // dtNavMesh::init, and addTile for each tile.
        navmesh = waymesh::NavMesh(wm_navmesh_from_detour, bytes.data(), bytes.size(), WM_Y_UP);
        for (size_t i = 0; const char *warning = wm_navmesh_warning(navmesh, i); i++) std::puts(warning);
        check(wm_query_set_flags(query, navmesh, WALK, SHUT)); // setIncludeFlags, setExcludeFlags
        check(wm_navmesh_set_filter(navmesh, query));          // The search tables are then for this filter.
        // queryPolygons, by corners and not half extents. Keep them: once they are shut, the filter hides them.
        door = list<WmPolygon>(wm_query_polygons_in_box, query, navmesh, DOOR_MIN, DOOR_MAX);
        expect(!door.empty(), "the door has no polygons");
    }

    void set_door(uint16_t flags) {
        for (WmPolygon polygon : door) check(wm_polygon_set_flags(navmesh, polygon, flags)); // setPolyFlags
    }
};

// Searches a slice at a time, and gives the path to the corridor. The points need no findNearestPoly.
static void plan(Level &level, WmCorridor *corridor, WmVec3 from) {
    waymesh::Search search(wm_search_new);
    check(wm_search_begin(search, level.query, level.navmesh, from, GOAL)); // initSlicedFindPath
    int slices = 1;
    while (!get<bool>(wm_search_advance, search, 4)) slices++; // updateSlicedFindPath: a game makes one call a frame.
    auto path = get<WmPathInfo>(wm_search_finish, search, level.query); // finalizeSlicedFindPath
    expect(path.is_complete, "the player's path is partial");           // DT_PARTIAL_RESULT
    check(wm_corridor_set_path(corridor, level.query));                 // reset, setCorridor
    std::printf("path: %.2f long, found in %d slices\n", path.length, slices);
}

// How far the player walks, if the door gets these flags on the way.
static float walk_player(Level &level, uint16_t door_flags) {
    level.set_door(WALK);
    waymesh::Corridor corridor(wm_corridor_new, level.query, level.navmesh, START); // dtPathCorridor::init
    plan(level, corridor, START);
    WmVec3 position = get<WmCorridorInfo>(wm_corridor_info, corridor).position; // getPos
    float walked = 0;
    for (int frame = 0; distance(position, GOAL) > 0.1f; frame++) {
        expect(frame < LAST_FRAME, "the player did not arrive");
        if (frame == SHUT_FRAME) level.set_door(door_flags);
        // isValid. Without this the corridor would repair itself, but with a whole search in one frame.
        if (!get<bool>(wm_corridor_is_valid, corridor, level.query, level.navmesh, SIZE_MAX)) {
            plan(level, corridor, position);
        }
        WmVec3 corner;
        auto count = get<size_t>(wm_corridor_corners, corridor, level.query, level.navmesh, &corner, 1); // findCorners
        expect(count == 1, "the corridor has no corner ahead");
        WmVec3 step = step_towards(position, corner);
        WmVec3 next = get<WmVec3>(wm_corridor_move_to, corridor, level.query, level.navmesh, step); // movePosition
        walked += distance(position, next);
        position = next;
    }
    return walked;
}

static WmAgentId add_guard(const Level &level, WmCrowd *crowd, WmVec3 position, WmVec3 post) {
    WmAgentSettings settings; // dtCrowdAgentParams
    check(wm_agent_settings_init(&settings, sizeof settings, level.navmesh));
    settings.max_speed = SPEED;
    auto guard = get<WmAgentId>(wm_crowd_add, crowd, position, &settings); // addAgent
    check(wm_agent_set_filter(crowd, guard, 0));         // queryFilterType, whose default here is none and not 0.
    check(wm_agent_set_destination(crowd, guard, post)); // requestMoveTarget
    return guard;
}

// How many seconds the guards take to reach their posts, likewise.
static float post_guards(Level &level, uint16_t door_flags) {
    level.set_door(WALK);
    const WmNavMesh *navmeshes[] = {level.navmesh};                   // One for each agent type.
    waymesh::Crowd crowd(wm_crowd_new, navmeshes, 1);                 // dtCrowd::init
    check(wm_crowd_set_filter(crowd, 0, level.query, level.navmesh)); // getEditableFilter(0)
    WmAgentId guards[std::size(POSTS)];
    for (size_t i = 0; i < std::size(guards); i++) guards[i] = add_guard(level, crowd, BARRACKS[i], POSTS[i]);
    auto has_arrived = [](const WmAgentInfo &guard) { return guard.state == WM_AGENT_ARRIVED; };
    int frame = 0;
    for (bool is_done = false; !is_done; frame++) {
        expect(frame < LAST_FRAME, "the guards did not arrive");
        if (frame == SHUT_FRAME) level.set_door(door_flags);
        check(wm_crowd_step(crowd, navmeshes, 1, FRAME_SECONDS)); // update
        auto agents = list<WmAgentInfo>(wm_crowd_agents, crowd);  // getActiveAgents
        is_done = std::all_of(agents.begin(), agents.end(), has_arrived);
    }
    for (size_t i = 0; i < std::size(guards); i++) {
        auto guard = get<WmAgentInfo>(wm_agent_info, crowd, guards[i]); // getAgent
        expect(distance(guard.position, POSTS[i]) < 0.3f, "a guard is not at its post");
    }
    return frame * FRAME_SECONDS;
}

int main(int argc, char **argv) try {
    expect(argc == 2, "usage: from_detour TILE_SET");
    Level level(argv[1]);
    float direct = walk_player(level, WALK), round = walk_player(level, WALK | SHUT);
    std::printf("player: walked %.1f with the door open, %.1f with it shut\n", direct, round);
    expect(round > direct + 10, "the door did not send the player round");
    float quick = post_guards(level, WALK), slow = post_guards(level, WALK | SHUT);
    std::printf("guards: took %.1f s with the door open, %.1f s with it shut\n", quick, slow);
    expect(slow > quick + 5, "the door did not send the guards round");
    return 0;
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
