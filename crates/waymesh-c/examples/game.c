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
    EXPECT(wm_world_warning(world, 0) == NULL); /* Every saved change still applies. */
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
    ladder.flags = 4;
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

    TRY(wm_query_set_flags(query, navmesh, 0xffff, 4));
    EXPECT(!path_to(query, navmesh, UPSTAIRS).is_complete);
    TRY(wm_query_set_flags(query, navmesh, 1, 0));
    EXPECT(!path_to(query, navmesh, UPSTAIRS).is_complete && path_to(query, navmesh, EAST).is_complete);
    TRY(wm_query_reset_filter(query));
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
        // A step that is refused has no events.
        EXPECT(wm_crowd_step(crowd, &navmesh, 1, -1) == WM_INVALID_ARGUMENT);
        TRY(wm_crowd_events(crowd, NULL, sizeof *events, 0, &count));
    }
    TRY(wm_agent_info(crowd, agent, &info, sizeof info));
    EXPECT(arrivals == 1 && ladders == 1 && info.state == WM_AGENT_ARRIVED && info.position.z == 5);
    TRY(wm_crowd_remove(crowd, agent));
    EXPECT(wm_agent_stop(crowd, agent) == WM_STALE_ID);
    wm_crowd_free(crowd);
}

static WmAgentInfo after(int seconds, WmCrowd *crowd, const WmNavMesh *navmesh, WmAgentId agent) {
    WmAgentInfo info;
    for (int frame = 0; frame < 20 * seconds; frame++) TRY(wm_crowd_step(crowd, &navmesh, 1, 0.05f));
    TRY(wm_agent_info(crowd, agent, &info, sizeof info));
    return info;
}

static void command_a_squad(WmQuery *query, const WmNavMesh *navmesh) {
    WmCrowd *crowd;
    WmAgentSettings settings;
    WmAgentId squad[3];
    TRY(wm_crowd_new(&navmesh, 1, &crowd));
    TRY(wm_agent_settings_init(&settings, sizeof settings, navmesh));
    for (int i = 0; i < 3; i++) TRY(wm_crowd_add(crowd, (WmVec3){2, 4.5f - 1.5f * i, 0}, &settings, &squad[i]));

    // They face along x with z up, so their right is towards -y.
    const WmSlot wedge[3] = {{-1.5f, -1}, {0, 0}, {1.5f, -1}};
    WmFormation formation;
    TRY(wm_formation_init(&formation, sizeof formation, WM_FORMATION_SLOTS));
    formation.slots = wedge, formation.slot_count = 2, formation.facing = (WmVec3){1, 0, 0};
    EXPECT(wm_crowd_send(crowd, squad, 3, (WmVec3){7, 3, 0}, &formation) == WM_INVALID_ARGUMENT);
    formation.slot_count = 3;
    TRY(wm_crowd_send(crowd, squad, 3, (WmVec3){7, 3, 0}, &formation));
    WmAgentInfo info = after(10, crowd, navmesh, squad[2]);
    EXPECT(fabsf(info.position.x - 6) < 0.3f && fabsf(info.position.y - 1.5f) < 0.3f && info.facing.x > 0.99f);

    // The door is locked against one of them, and another is slow.
    uint64_t hashes[2];
    TRY(wm_crowd_hash(crowd, &hashes[0]));
    TRY(wm_query_lock_gate(query, navmesh, "door"));
    TRY(wm_crowd_set_filter(crowd, 1, query, navmesh));
    TRY(wm_query_reset_filter(query));
    TRY(wm_agent_set_filter(crowd, squad[0], 1));
    TRY(wm_agent_set_area_speed(crowd, squad[1], WM_AREA_WALK, 0.5f));
    TRY(wm_agent_set_moves_sideways(crowd, squad[1], false));
    TRY(wm_crowd_send(crowd, squad, 3, (WmVec3){15, 3, 0}, NULL));
    info = after(2, crowd, navmesh, squad[1]);
    EXPECT(hypotf(info.velocity.x, info.velocity.y) < 0.51f * settings.max_speed);
    EXPECT(after(10, crowd, navmesh, squad[0]).state == WM_AGENT_NO_PATH);
    TRY(wm_crowd_hash(crowd, &hashes[1]));
    EXPECT(hashes[0] != hashes[1]);

    TRY(wm_agent_set_filter(crowd, squad[0], WM_NO_FILTER));
    TRY(wm_agent_surround(crowd, squad[0], squad[1], 0));
    EXPECT(after(10, crowd, navmesh, squad[0]).position.x > 12);
    TRY(wm_agent_flee(crowd, squad[0], (WmVec3){18, 3, 0}, 12));
    EXPECT(after(10, crowd, navmesh, squad[0]).position.x < 7);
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
    TRY(wm_query_set_size(query, 0.01f, 0));
    EXPECT(wm_query_path(query, navmesh, WEST, EAST, &path, sizeof path) == WM_INVALID_ARGUMENT);
    EXPECT(strstr(wm_last_error(), "radius") != NULL);
    TRY(wm_query_set_size(query, 0, 0));
    WmVolume blank = {0};
    EXPECT(wm_world_add_volume(world, &blank, NULL) == WM_INVALID_ARGUMENT);

    // As from a header whose struct ends sooner, and from one whose struct ends later.
    path.length = -1;
    TRY(wm_query_path(query, navmesh, WEST, EAST, &path, offsetof(WmPathInfo, length)));
    EXPECT(path.corner_count == 2 && path.length == -1);
    EXPECT(wm_query_path(query, navmesh, WEST, EAST, &path, sizeof path + 8) == WM_INVALID_ARGUMENT);
}

static void find_nothing_after_a_failure(WmQuery *query, const WmNavMesh *navmesh) {
    const WmVec3 nowhere = {0, 99, 0};
    for (int mistake = 0; mistake < 4; mistake++) {
        WmPathInfo path = path_to(query, navmesh, UPSTAIRS);
        EXPECT(path.corner_count > 0 && path.crossing_count > 0);
        EXPECT(WM_OK != (mistake == 0   ? wm_query_path(query, navmesh, WEST, nowhere, &path, sizeof path)
                         : mistake == 1 ? wm_query_path(query, NULL, WEST, EAST, &path, sizeof path)
                                        : wm_query_path_to_nearest(query, navmesh, WEST, &nowhere, mistake - 2,
                                                                   &path, sizeof path)));
        EXPECT(path.corner_count == 0 && !path.is_complete);

        // With no room, a list that is not empty fails.
        size_t count;
        TRY(wm_query_path_corners(query, NULL, 0, &count));
        TRY(wm_query_path_on_ground(query, navmesh, NULL, 0, &count));
        TRY(wm_query_path_crossings(query, NULL, sizeof(WmCrossing), 0, &count));
    }
}

static void mix_up_ids(WmWorld *world, const WmNavMesh *navmesh) {
    WmLink link;
    WmId added, door;
    TRY(wm_link_init(&link, sizeof link));
    link.start = WEST;
    link.end = EAST;
    TRY(wm_world_add_link(world, &link, &added));
    TRY(wm_world_find(world, WM_KIND_GATE, "door", &door));
    EXPECT(wm_world_set_pose(world, added, wm_pose_at(WEST)) == WM_INVALID_ARGUMENT);
    EXPECT(wm_world_set_link(world, door, &link) == WM_INVALID_ARGUMENT);
    EXPECT(wm_world_set_gate_open(world, added, true) == WM_INVALID_ARGUMENT);
    EXPECT(strstr(wm_last_error(), "a link, but a gate is needed") != NULL);

    WmCrowd *crowd;
    WmAgentSettings settings;
    WmAgentId agent;
    TRY(wm_crowd_new(&navmesh, 1, &crowd));
    TRY(wm_agent_settings_init(&settings, sizeof settings, navmesh));
    TRY(wm_crowd_add(crowd, WEST, &settings, &agent));
    EXPECT(wm_world_remove(world, agent) == WM_INVALID_ARGUMENT);
    EXPECT(wm_crowd_remove(crowd, added) == WM_INVALID_ARGUMENT);
    EXPECT(wm_agent_stop(crowd, door) == WM_INVALID_ARGUMENT);
    EXPECT(wm_agent_follow(crowd, agent, door) == WM_INVALID_ARGUMENT);
    wm_crowd_free(crowd);

    TRY(wm_world_remove(world, added));
    EXPECT(wm_world_set_gate_open(world, added, true) == WM_STALE_ID);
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
    TRY(wm_query_set_size(query, 2.5f, 0));
    EXPECT(fabsf(path_to(query, navmesh, EAST).length - 35) < 0.2f);
    TRY(wm_query_set_size(query, 0, 0));

    block_the_way(world, query, navmesh);
    shut_the_door_and_restore(world, query, navmesh);
    add_a_ladder_and_a_raft(world, query, navmesh);
    walk_upstairs(navmesh);
    command_a_squad(query, navmesh);
    make_mistakes(world, query, navmesh);
    find_nothing_after_a_failure(query, navmesh);
    mix_up_ids(world, navmesh);
    wm_query_free(query);
    wm_world_free(world);
    printf("Waymesh %s: the agent is upstairs\n", wm_version());
    return 0;
}
