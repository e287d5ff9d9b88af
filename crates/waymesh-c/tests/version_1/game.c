// Bakes a Z-up yard from triangles, changes it, and walks an agent over it. It checks every answer,
// and leaves the bake in the folder that its argument names.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "waymesh.h"

#define EXPECT(holds) ((holds) ? (void)0 : fail(__LINE__, #holds))
#define TRY(call) EXPECT((call) == WM_OK)

static void fail(int line, const char *what) {
    fprintf(stderr, "game.c:%d: %s\nThe last error: %s\n", line, what, wm_last_error());
    exit(1);
}

// The yard is 40 by 6. Two platforms of 6 by 6 stand at its east end, one above the other.
static const WmVec3 WEST = {2, 3, 0}, EAST = {38, 3, 0}, UPSTAIRS = {38, 3, 5};

static void add_floor(WmScene *scene, const char *prefab, float west, float east, float z) {
    const WmVec3 vertices[] = {{west, 0, z}, {east, 0, z}, {east, 6, z}, {west, 6, z}};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    WmMesh mesh;
    TRY(wm_mesh_init(&mesh, sizeof mesh));
    mesh.vertices = vertices;
    mesh.vertex_count = 4;
    mesh.indices = indices;
    mesh.triangle_count = 2;
    mesh.name = prefab;
    mesh.dynamic = prefab != NULL;
    TRY(wm_scene_add_mesh(scene, &mesh));
}

static WmScene *make_scene(void) {
    WmScene *scene;
    WmAgentType person;
    TRY(wm_scene_new(WM_Z_UP, &scene));
    TRY(wm_agent_type_init(&person, sizeof person, 0.4f, 1.8f));
    TRY(wm_scene_define_agent_type(scene, "person", &person));
    add_floor(scene, NULL, 0, 40, 0);
    add_floor(scene, NULL, 34, 40, 5);
    add_floor(scene, "raft", 0, 6, 0);

    WmGate door;
    TRY(wm_gate_init(&door, sizeof door));
    door.name = "door";
    door.shape.extents = (WmVec3){0.5f, 8, 3};
    door.pose = wm_pose_at((WmVec3){10, 3, 1});
    TRY(wm_scene_add_gate(scene, &door));
    return scene;
}

static WmPathInfo path_to(WmQuery *query, const WmNavMesh *navmesh, WmVec3 goal) {
    WmPathInfo path;
    TRY(wm_query_path(query, navmesh, WEST, goal, &path, sizeof path));
    return path;
}

static void block_the_way(WmWorld *world, WmQuery *query, const WmNavMesh *navmesh) {
    // A beam along x, turned a quarter about z, lies right across the yard.
    WmObstacle beam;
    WmId id;
    TRY(wm_obstacle_init(&beam, sizeof beam));
    beam.shape.extents = (WmVec3){8, 1, 2};
    beam.pose = wm_pose_at((WmVec3){20, 3, 1});
    TRY(wm_world_add_obstacle(world, &beam, &id));
    TRY(wm_world_finish(world));
    EXPECT(path_to(query, navmesh, EAST).is_complete && path_to(query, navmesh, EAST).corner_count > 2);

    beam.pose.rotation = (WmQuat){0, 0, sqrtf(0.5f), sqrtf(0.5f)};
    TRY(wm_world_set_pose(world, id, beam.pose));
    TRY(wm_world_finish(world));
    EXPECT(!path_to(query, navmesh, EAST).is_complete);
    WmHit hit;
    TRY(wm_query_raycast(query, navmesh, WEST, EAST, &hit, sizeof hit));
    EXPECT(!hit.is_clear && fabsf(hit.position.x - 19.1f) < 0.3f && hit.normal.x < -0.9f);

    TRY(wm_world_remove(world, id));
    EXPECT(wm_world_remove(world, id) == WM_STALE_ID);
    TRY(wm_world_finish(world));
}

static void shut_the_door_and_restore(WmWorld *world, WmQuery *query, const WmNavMesh *navmesh) {
    size_t length;
    EXPECT(wm_world_save(world, NULL, 0, &length) == WM_BUFFER_TOO_SMALL);
    void *saved = malloc(length);
    TRY(wm_world_save(world, saved, length, &length));

    WmId door;
    TRY(wm_world_find(world, WM_KIND_GATE, "door", &door));
    TRY(wm_world_set_gate_open(world, door, false));
    EXPECT(!path_to(query, navmesh, EAST).is_complete);

    EXPECT(wm_world_restore(world, saved, length - 1) == WM_BAD_DATA);
    TRY(wm_world_restore(world, saved, length));
    TRY(wm_world_finish(world));
    EXPECT(path_to(query, navmesh, EAST).is_complete);
    free(saved);
}

static void add_a_ladder_and_a_raft(WmWorld *world, WmQuery *query, const WmNavMesh *navmesh) {
    WmLink ladder;
    TRY(wm_link_init(&ladder, sizeof ladder));
    ladder.start = (WmVec3){33, 3, 0};
    ladder.end = (WmVec3){35, 3, 5};
    ladder.user_id = 7;
    TRY(wm_world_add_link(world, &ladder, NULL));
    WmPlacement raft;
    TRY(wm_placement_init(&raft, sizeof raft));
    raft.prefab = "raft";
    raft.pose = wm_pose_at((WmVec3){20, 6, 0});
    TRY(wm_world_add_placement(world, &raft, NULL));
    TRY(wm_world_finish(world));

    WmCrossing crossing;
    size_t count;
    EXPECT(path_to(query, navmesh, (WmVec3){23, 10, 0}).is_complete);
    EXPECT(path_to(query, navmesh, UPSTAIRS).is_complete);
    TRY(wm_query_path_crossings(query, &crossing, sizeof crossing, 1, &count));
    EXPECT(count == 1 && crossing.kind == WM_CROSSING_LINK && crossing.user_id == 7 && crossing.end.z == 5);
}

static void walk_upstairs(const WmNavMesh *navmesh) {
    WmCrowd *crowd;
    WmAgentSettings settings;
    WmAgentId agent;
    TRY(wm_crowd_new(&navmesh, 1, &crowd));
    TRY(wm_agent_settings_init(&settings, sizeof settings, navmesh));
    TRY(wm_crowd_add(crowd, WEST, &settings, &agent));
    TRY(wm_agent_set_destination(crowd, agent, UPSTAIRS));

    WmAgentInfo info;
    TRY(wm_crowd_set_planning_budget(crowd, 0));
    TRY(wm_crowd_step(crowd, &navmesh, 1, 0.1f));
    TRY(wm_agent_info(crowd, agent, &info, sizeof info));
    EXPECT(info.state == WM_AGENT_PLANNING);
    TRY(wm_crowd_set_planning_budget(crowd, 1000));

    int arrivals = 0, ladders = 0;
    for (int frame = 0; frame < 600; frame++) {
        WmEvent events[8];
        size_t count;
        TRY(wm_crowd_step(crowd, &navmesh, 1, 1.0f / 30));
        TRY(wm_crowd_events(crowd, events, sizeof *events, 8, &count));
        for (size_t i = 0; i < count; i++) {
            arrivals += events[i].kind == WM_EVENT_ARRIVED && events[i].agent == agent;
            ladders += events[i].kind == WM_EVENT_LINK_LEFT && events[i].user_id == 7;
        }
    }
    TRY(wm_agent_info(crowd, agent, &info, sizeof info));
    EXPECT(arrivals == 1 && ladders == 1 && info.state == WM_AGENT_ARRIVED && info.position.z == 5);
    TRY(wm_crowd_remove(crowd, agent));
    EXPECT(wm_agent_stop(crowd, agent) == WM_STALE_ID);
    wm_crowd_free(crowd);
}

static void make_mistakes(WmWorld *world, WmQuery *query, const WmNavMesh *navmesh) {
    WmPathInfo path;
    EXPECT(wm_query_path(query, NULL, WEST, EAST, &path, sizeof path) == WM_INVALID_ARGUMENT);
    EXPECT(strstr(wm_last_error(), "navmesh") != NULL);
    EXPECT(wm_query_path(query, navmesh, WEST, (WmVec3){0, 99, 0}, &path, sizeof path) == WM_OFF_MESH);
    EXPECT(strstr(wm_last_error(), "0, 99, 0") != NULL);
    EXPECT(wm_query_path(query, navmesh, WEST, (WmVec3){NAN, 0, 0}, &path, sizeof path) != WM_OK);
    EXPECT(wm_query_set_quality(query, 9) == WM_INVALID_ARGUMENT);
    WmVolume blank = {0};
    EXPECT(wm_world_add_volume(world, &blank, NULL) == WM_INVALID_ARGUMENT);

    // As from a header whose struct ends sooner, and from one whose struct ends later.
    path.length = -1;
    TRY(wm_query_path(query, navmesh, WEST, EAST, &path, offsetof(WmPathInfo, length)));
    EXPECT(path.corner_count == 2 && path.length == -1);
    EXPECT(wm_query_path(query, navmesh, WEST, EAST, &path, sizeof path + 8) == WM_INVALID_ARGUMENT);
}

int main(int count, char **arguments) {
    EXPECT(count == 2);
    WmScene *scene = make_scene();
    WmWorld *world;
    TRY(wm_scene_bake(scene, arguments[1], 2));
    EXPECT(wm_scene_warning(scene, 0) == NULL);
    TRY(wm_world_new(scene, &world));
    wm_scene_free(scene);

    const WmNavMesh *navmesh;
    WmQuery *query;
    TRY(wm_world_set_mode(world, WM_MODE_BACKGROUND, 1));
    TRY(wm_world_finish(world));
    TRY(wm_world_navmesh(world, "person", &navmesh));
    TRY(wm_query_new(&query));
    EXPECT(fabsf(path_to(query, navmesh, EAST).length - 36) < 1e-3f);

    block_the_way(world, query, navmesh);
    shut_the_door_and_restore(world, query, navmesh);
    add_a_ladder_and_a_raft(world, query, navmesh);
    walk_upstairs(navmesh);
    make_mistakes(world, query, navmesh);
    wm_query_free(query);
    wm_world_free(world);
    printf("Waymesh %s: the agent is upstairs\n", wm_version());
    return 0;
}
