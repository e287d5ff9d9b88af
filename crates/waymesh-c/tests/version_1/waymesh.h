// Waymesh for C and C++. Generated from the crate waymesh-c: do not edit. The guide is docs/c.md.
//
// - A function that can fail returns a WmStatus, and wm_last_error() then says why.
// - A pointer may be NULL only where that is said. Text is UTF-8, and ends with a 0.
// - What a wm_*_new, _load or _clone made is freed by its wm_*_free, which also takes NULL.
// - Lists go into your own buffers. `count` always gets the whole length; if that is over `capacity`,
//   the buffer gets the first items and the status is WM_BUFFER_TOO_SMALL. With no capacity, the
//   buffer may be NULL.
// - Structs may gain fields. Pass `sizeof` wherever a `size` is asked for, and start each struct
//   that has a `size` field with its wm_*_init.
// - Any number of threads may share a handle while all pass it as const.

#ifndef WAYMESH_H
#define WAYMESH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a call ended. Later versions may add codes.
typedef enum WmStatus {
  WM_OK = 0,
  // A null pointer, a value out of range, or an unknown name.
  WM_INVALID_ARGUMENT = 1,
  // The buffer has the first items of a longer list.
  WM_BUFFER_TOO_SMALL = 2,
  // A point has no ground near.
  WM_OFF_MESH = 3,
  // What an id stood for has been removed.
  WM_STALE_ID = 4,
  // Bytes are damaged, of another version, or not what they should be.
  WM_BAD_DATA = 5,
  // A file cannot be read or written, or a thread cannot be started.
  WM_SYSTEM_ERROR = 6,
  // Nothing is walkable, or the level is too large for its settings.
  WM_BAKE_FAILED = 7,
  // A fault in Waymesh. Free the handles that the call was given.
  WM_INTERNAL_ERROR = 8,
} WmStatus;

typedef enum WmCrossingKind {
  WM_CROSSING_LINK = 0,
  // A step onto or off a moving surface, where it is now.
  WM_CROSSING_DOCK = 1,
  // Onto a moving surface at one of its stops. The walker may have to wait for it.
  WM_CROSSING_BOARD = 2,
  // Off a moving surface at one of its stops.
  WM_CROSSING_LEAVE = 3,
} WmCrossingKind;

// What an agent is doing, or why it is not moving. Later versions may add states.
typedef enum WmAgentState {
  WM_AGENT_IDLE = 0,
  WM_AGENT_PLANNING = 1,
  WM_AGENT_MOVING = 2,
  // Other agents are holding it up.
  WM_AGENT_BLOCKED = 3,
  // It has got no nearer for longer than its patience. It goes on trying.
  WM_AGENT_STUCK = 4,
  WM_AGENT_STOPPED = 5,
  WM_AGENT_ARRIVED = 6,
  // It is as near as it can get. It tries again when the navmesh changes.
  WM_AGENT_NO_PATH = 7,
  WM_AGENT_WAITING_FOR_SURFACE = 8,
  WM_AGENT_RIDING = 9,
  WM_AGENT_CROSSING = 10,
  // It is on a link that the game must take it over.
  WM_AGENT_HANDED_OVER = 11,
  // The ground has gone from under it.
  WM_AGENT_OFF_MESH = 12,
} WmAgentState;

// Later versions may add kinds.
typedef enum WmEventKind {
  WM_EVENT_ARRIVED = 0,
  WM_EVENT_NO_PATH = 1,
  WM_EVENT_STUCK = 2,
  // The agent that it followed has been removed.
  WM_EVENT_TARGET_LOST = 3,
  WM_EVENT_LINK_ENTERED = 4,
  WM_EVENT_LINK_LEFT = 5,
  WM_EVENT_AREA_ENTERED = 6,
  WM_EVENT_AREA_LEFT = 7,
} WmEventKind;

// Agents that follow paths and avoid each other.
typedef struct WmCrowd WmCrowd;

// The ground of one agent type.
typedef struct WmNavMesh WmNavMesh;

// Settings and working memory for questions to any navmesh, and the last path found. Each thread
// needs its own. Once warm, it allocates nothing.
typedef struct WmQuery WmQuery;

// A level in memory: agent types, areas, meshes and other components.
typedef struct WmScene WmScene;

// A level that changes while a game runs, with a navmesh for each agent type.
typedef struct WmWorld WmWorld;

// Which of the game's axes points up. Y-up (x, y, z) is Z-up (x, -z, y).
typedef uint32_t WmUpAxis;

// A kind of ground, from 0 to 63.
typedef uint32_t WmArea;

// A navmesh that only links join to others, from 0 to 255.
typedef int32_t WmLayer;

// A point or a direction, in the axes that its handle was made with.
typedef struct WmVec3 {
  float x;
  float y;
  float z;
} WmVec3;

typedef uint32_t WmQuality;

// Where a ray stopped, or where the nearest wall is.
typedef struct WmHit {
  struct WmVec3 position;
  // Level, and out of the wall. It is zero if there is no wall.
  struct WmVec3 normal;
  // For a ray, whether it reached its target, on the target's own storey. For a wall, whether there is none.
  bool is_clear;
} WmHit;

typedef struct WmPathInfo {
  size_t corner_count;
  size_t crossing_count;
  // Which of the goals it leads to, counted from 0.
  size_t goal;
  // In space, from corner to corner.
  float length;
  // What searches minimise: length in plan view times each area's cost, plus links.
  float cost;
  // If false, the goal cannot be reached, and the path ends as near it as can be.
  bool is_complete;
} WmPathInfo;

// A part of a path that is not walked on the ground.
typedef struct WmCrossing {
  // A link's own, or 0.
  uint64_t user_id;
  // The path's corner at which it starts.
  size_t corner;
  enum WmCrossingKind kind;
  WmArea area;
  struct WmVec3 start;
  struct WmVec3 end;
} WmCrossing;

// A tile that a navmesh's index lists.
typedef struct WmTileInfo {
  // The name of its file in the baked folder. It lasts as long as the navmesh.
  const char *file_name;
  uint64_t file_length;
  // The middle of its square, at height 0.
  struct WmVec3 center;
  // Whether it is part of a moving surface. Its centre is then in that surface's own space.
  bool is_movable;
} WmTileInfo;

// When tiles are built.
typedef uint32_t WmMode;

typedef uint32_t WmPartition;

// What a navmesh is baked for, in the level's units. docs/settings.md has each field's range.
typedef struct WmAgentType {
  size_t size;
  float radius;
  float height;
  float max_climb;
  // In degrees.
  float max_slope;
  float cell_size;
  float cell_height;
  // In cells.
  uint32_t tile_size;
  WmPartition partition;
  float max_gap;
  float min_island_area;
  bool fill_solids;
} WmAgentType;

// A rotation, of length 1.
typedef struct WmQuat {
  float x;
  float y;
  float z;
  float w;
} WmQuat;

// A rotation, and then a move.
typedef struct WmPose {
  struct WmVec3 position;
  struct WmQuat rotation;
} WmPose;

// Triangles to walk on or round. A triangle faces along (b - a) × (c - a), and floors face up.
typedef struct WmMesh {
  size_t size;
  // May be NULL.
  const char *name;
  const struct WmVec3 *vertices;
  size_t vertex_count;
  // Three for each triangle.
  const uint32_t *indices;
  size_t triangle_count;
  // One for each triangle, or NULL to give them all `area`.
  const uint8_t *triangle_areas;
  WmArea area;
  WmLayer layer;
  // In a scene, whether it is baked apart, as the prefab of its name.
  bool dynamic;
  // Whether a world that is loaded from the baked folder can remove it.
  bool removable;
} WmMesh;

typedef uint32_t WmShapeKind;

// A convex solid, centred on its own origin unless its points say otherwise.
typedef struct WmShape {
  WmShapeKind kind;
  // The whole length along each axis.
  struct WmVec3 extents;
  float radius;
  float height;
  const struct WmVec3 *points;
  size_t point_count;
} WmShape;

// A solid that agents keep their radius from, and never stand on.
typedef struct WmObstacle {
  size_t size;
  // May be NULL.
  const char *name;
  struct WmShape shape;
  struct WmPose pose;
  WmLayer layer;
} WmObstacle;

// A space that gives an area to the ground in it. WM_AREA_UNWALK removes the ground.
typedef struct WmVolume {
  size_t size;
  // May be NULL.
  const char *name;
  struct WmShape shape;
  struct WmPose pose;
  WmLayer layer;
  WmArea area;
} WmVolume;

// A door: a named space that opens and shuts with no rebuild.
typedef struct WmGate {
  size_t size;
  const char *name;
  struct WmShape shape;
  struct WmPose pose;
  WmLayer layer;
  bool open;
} WmGate;

// A jump, ladder or teleporter.
typedef struct WmLink {
  size_t size;
  // The game's own number for it, which paths and events report.
  uint64_t user_id;
  struct WmVec3 start;
  struct WmVec3 end;
  float width;
  // Stands in for its length when a path is priced, if `has_cost`.
  float cost;
  WmArea area;
  WmLayer start_layer;
  WmLayer end_layer;
  bool has_cost;
  bool bidirectional;
} WmLink;

// A moving surface: a prefab's navmesh, put somewhere.
typedef struct WmPlacement {
  size_t size;
  // NULL to name it after its prefab.
  const char *name;
  const char *prefab;
  // The poses at which it halts. Paths plan through it between them, even while it is away.
  const struct WmPose *stops;
  size_t stop_count;
  // NULL, or a space that it carries with it, in which the ground beneath gets `footprint_area`.
  const struct WmShape *footprint;
  // In the prefab's space.
  struct WmPose footprint_pose;
  WmArea footprint_area;
  struct WmPose pose;
  // The layer that it docks to.
  WmLayer layer;
  // That of all its ground, if `has_area`.
  WmArea area;
  bool has_area;
} WmPlacement;

// A component of a world. No id is given twice, and each means the same after a restore.
typedef uint64_t WmId;

// A kind of component that has a name.
typedef uint32_t WmKind;

// How much care an agent takes to pass others smoothly. Every level but none rules out overlaps.
typedef uint32_t WmAvoidance;

// An upright cylinder, and how it walks, in the level's units and seconds. docs/agents.md has more.
typedef struct WmAgentSettings {
  size_t size;
  // Which of the crowd's navmeshes it walks on, counted from 0.
  size_t agent_type;
  // The areas that it may use, with bit `1 << area` set for each.
  uint64_t area_mask;
  float radius;
  float height;
  // How far above the ground its position is given and taken.
  float base_offset;
  float max_speed;
  float max_acceleration;
  // In degrees a second.
  float turn_rate;
  float stopping_distance;
  // How long it gets no nearer before it says that it is stuck.
  float patience;
  WmAvoidance avoidance;
  WmQuality path_quality;
  // The smaller number has the right of way.
  uint8_t priority;
  // If false, others go round it.
  bool makes_way;
  // If false, the game moves it, and says where to with `wm_agent_set_position`.
  bool auto_move;
  // If false, it waits at each link for `wm_agent_finish_crossing`.
  bool auto_cross;
} WmAgentSettings;

// An agent of a crowd. It is never 0.
typedef uint64_t WmAgentId;

typedef struct WmAgentInfo {
  WmAgentId id;
  enum WmAgentState state;
  WmArea area;
  struct WmVec3 position;
  // Over its ground, and level.
  struct WmVec3 velocity;
  // How it means to move, with avoidance allowed for.
  struct WmVec3 desired_velocity;
  // Level, and of length 1.
  struct WmVec3 facing;
  // The far end of the link that it is on, or else its position.
  struct WmVec3 crossing_end;
} WmAgentInfo;

// Something that happened to an agent in a step.
typedef struct WmEvent {
  WmAgentId agent;
  // The link's own, for a link.
  uint64_t user_id;
  enum WmEventKind kind;
  // The one entered or left, for an area.
  WmArea area;
} WmEvent;

#define WM_Y_UP 0

#define WM_Z_UP 1

#define WM_AREA_WALK 0

#define WM_AREA_JUMP 1

#define WM_AREA_UNWALK 63

#define WM_DEFAULT_LAYER 0

#define WM_ANY_LAYER -1

// Nearly the shortest path, and very quick. The default.
#define WM_QUALITY_FAST 0

#define WM_QUALITY_SHORTEST 1

// Each update builds all that is pending. The default.
#define WM_MODE_AT_ONCE 0

#define WM_MODE_TILE_PER_FRAME 1

// Each update builds for `amount` microseconds, and can run over by about a tile.
#define WM_MODE_BUDGET 2

// `amount` threads build, and each update picks up what is ready.
#define WM_MODE_BACKGROUND 3

#define WM_PARTITION_WATERSHED 0

#define WM_PARTITION_MONOTONE 1

#define WM_PARTITION_LAYERS 2

// Has `extents`.
#define WM_SHAPE_BOX 0

// Upright. Has `radius` and `height`.
#define WM_SHAPE_CYLINDER 1

// Upright. Has `radius`, and `height` from tip to tip.
#define WM_SHAPE_CAPSULE 2

// The convex hull of `points`.
#define WM_SHAPE_HULL 3

// The convex outline of `points`, whose own heights are ignored, swept upright to `height`.
#define WM_SHAPE_PRISM 4

#define WM_KIND_MESH 0

#define WM_KIND_OBSTACLE 1

#define WM_KIND_VOLUME 2

#define WM_KIND_GATE 3

#define WM_KIND_PLACEMENT 4

#define WM_AVOIDANCE_NONE 0

#define WM_AVOIDANCE_LOW 1

#define WM_AVOIDANCE_MEDIUM 2

#define WM_AVOIDANCE_HIGH 3

#define WM_AVOIDANCE_HIGHEST 4

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's last failed call failed. It is never NULL, and lasts until the next one fails.
const char *wm_last_error(void);

// The library's version, such as "0.1.0".
const char *wm_version(void);

// Loads a baked folder. `agent_type` may be NULL, for the first.
enum WmStatus wm_navmesh_load(const char *folder,
                              const char *agent_type,
                              WmUpAxis up,
                              struct WmNavMesh **navmesh);

// A snapshot, for another thread. It shares the tiles, and later changes to one leave the other alone.
enum WmStatus wm_navmesh_clone(const struct WmNavMesh *navmesh, struct WmNavMesh **clone);

void wm_navmesh_free(struct WmNavMesh *navmesh);

enum WmStatus wm_navmesh_find_area(const struct WmNavMesh *navmesh, const char *name, WmArea *area);

enum WmStatus wm_navmesh_find_layer(const struct WmNavMesh *navmesh, const char *name, WmLayer *layer);

// Opens or shuts a gate. A world has `wm_world_set_gate_open` instead.
enum WmStatus wm_navmesh_set_gate_open(struct WmNavMesh *navmesh, const char *name, bool open);

// The walkable surface, to draw: three corners for each triangle.
enum WmStatus wm_navmesh_triangles(const struct WmNavMesh *navmesh,
                                   struct WmVec3 *corners,
                                   size_t capacity,
                                   size_t *count);

enum WmStatus wm_query_new(struct WmQuery **query);

void wm_query_free(struct WmQuery *query);

enum WmStatus wm_query_set_quality(struct WmQuery *query, WmQuality quality);

// How far points snap to the ground. The default is four agent radii across, and one height up or down.
enum WmStatus wm_query_set_extents(struct WmQuery *query, float across, float up);

// The layer to which points snap. The default is WM_ANY_LAYER.
enum WmStatus wm_query_set_layer(struct WmQuery *query, WmLayer layer);

// Other areas keep their costs, which at first are those of `navmesh`.
enum WmStatus wm_query_set_area_cost(struct WmQuery *query,
                                     const struct WmNavMesh *navmesh,
                                     WmArea area,
                                     float cost);

// Admits the areas whose bit `1 << area` is set, but never WM_AREA_UNWALK.
enum WmStatus wm_query_set_area_mask(struct WmQuery *query, const struct WmNavMesh *navmesh, uint64_t mask);

// Shuts a gate for this query alone.
enum WmStatus wm_query_lock_gate(struct WmQuery *query, const struct WmNavMesh *navmesh, const char *name);

// Forgets the query's costs, mask and locks.
enum WmStatus wm_query_reset_filter(struct WmQuery *query);

// The nearest point on the ground, within the query's extents.
enum WmStatus wm_query_nearest(struct WmQuery *query,
                               const struct WmNavMesh *navmesh,
                               struct WmVec3 point,
                               struct WmVec3 *nearest);

// The height of the ground straight above or below.
enum WmStatus wm_query_height_at(struct WmQuery *query,
                                 const struct WmNavMesh *navmesh,
                                 struct WmVec3 point,
                                 float *height);

// How far a straight walk gets.
enum WmStatus wm_query_raycast(struct WmQuery *query,
                               const struct WmNavMesh *navmesh,
                               struct WmVec3 start,
                               struct WmVec3 target,
                               struct WmHit *hit,
                               size_t size);

// The nearest wall on the same storey, within `radius`.
enum WmStatus wm_query_nearest_wall(struct WmQuery *query,
                                    const struct WmNavMesh *navmesh,
                                    struct WmVec3 center,
                                    float radius,
                                    struct WmHit *hit,
                                    size_t size);

// A short move that slides along walls.
enum WmStatus wm_query_move_along(struct WmQuery *query,
                                  const struct WmNavMesh *navmesh,
                                  struct WmVec3 start,
                                  struct WmVec3 target,
                                  struct WmVec3 *end);

// An evenly spread point anywhere on the ground, the same for the same seed.
enum WmStatus wm_query_random_point(struct WmQuery *query,
                                    const struct WmNavMesh *navmesh,
                                    uint64_t seed,
                                    struct WmVec3 *point);

// The same, among the points that can be reached without leaving a circle.
enum WmStatus wm_query_random_point_near(struct WmQuery *query,
                                         const struct WmNavMesh *navmesh,
                                         struct WmVec3 center,
                                         float radius,
                                         uint64_t seed,
                                         struct WmVec3 *point);

// Finds a path, of any length. The query keeps it until the next.
enum WmStatus wm_query_path(struct WmQuery *query,
                            const struct WmNavMesh *navmesh,
                            struct WmVec3 start,
                            struct WmVec3 goal,
                            struct WmPathInfo *info,
                            size_t size);

// Finds a path to the cheapest of many goals, in one search.
enum WmStatus wm_query_path_to_nearest(struct WmQuery *query,
                                       const struct WmNavMesh *navmesh,
                                       struct WmVec3 start,
                                       const struct WmVec3 *goals,
                                       size_t goal_count,
                                       struct WmPathInfo *info,
                                       size_t size);

// The last path's start, turns and end.
enum WmStatus wm_query_path_corners(const struct WmQuery *query,
                                    struct WmVec3 *corners,
                                    size_t capacity,
                                    size_t *count);

// The last path, with a point at every fold and step of the ground.
enum WmStatus wm_query_path_on_ground(struct WmQuery *query,
                                      const struct WmNavMesh *navmesh,
                                      struct WmVec3 *points,
                                      size_t capacity,
                                      size_t *count);

// Where the last path takes a link or a moving surface. `size` is that of one crossing.
enum WmStatus wm_query_path_crossings(const struct WmQuery *query,
                                      struct WmCrossing *crossings,
                                      size_t size,
                                      size_t capacity,
                                      size_t *count);

// A navmesh with no tiles yet, from the bytes of a baked folder's index.bin. `agent_type` may be
// NULL, for the first. Add tiles, and then call `wm_navmesh_survey`.
enum WmStatus wm_navmesh_new(const void *index,
                             size_t length,
                             const char *agent_type,
                             WmUpAxis up,
                             struct WmNavMesh **navmesh);

// How many tiles the index lists. It is 0 unless the navmesh came from `wm_navmesh_new`.
size_t wm_navmesh_tile_count(const struct WmNavMesh *navmesh);

enum WmStatus wm_navmesh_tile_info(const struct WmNavMesh *navmesh,
                                   size_t tile,
                                   struct WmTileInfo *info,
                                   size_t size);

// Checks the bytes of a tile's file, and adds the tile. The bytes are not kept.
enum WmStatus wm_navmesh_add_tile(struct WmNavMesh *navmesh, size_t tile, const void *bytes, size_t length);

// Unloads a tile, if it is loaded.
enum WmStatus wm_navmesh_remove_tile(struct WmNavMesh *navmesh, size_t tile);

// Measures the tables that speed up long paths. Call it after adding many tiles.
enum WmStatus wm_navmesh_survey(struct WmNavMesh *navmesh);

// A world that bakes its tiles as it is updated. The scene may then be freed.
enum WmStatus wm_world_new(const struct WmScene *scene, struct WmWorld **world);

// A world that reads its tiles from a baked folder as it is updated.
enum WmStatus wm_world_load(const char *folder, WmUpAxis up, struct WmWorld **world);

void wm_world_free(struct WmWorld *world);

enum WmStatus wm_world_set_mode(struct WmWorld *world, WmMode mode, uint32_t amount);

// Call this once a frame. If a tile cannot be read or baked, it says so, and all else takes effect.
enum WmStatus wm_world_update(struct WmWorld *world);

// An update that waits for all that is pending.
enum WmStatus wm_world_finish(struct WmWorld *world);

// Whether every change has taken effect.
bool wm_world_is_settled(const struct WmWorld *world);

// Lends the navmesh of an agent type, or with NULL the first. It lasts as long as the world, and
// each update changes it: give other threads a `wm_navmesh_clone`. Do not free it.
enum WmStatus wm_world_navmesh(const struct WmWorld *world,
                               const char *agent_type,
                               const struct WmNavMesh **navmesh);

// One of the things that a bake would warn of, counted from 0, or NULL past the last. It lasts
// until the next update.
const char *wm_world_warning(const struct WmWorld *world, size_t warning);

// Keeps only the tiles within `radius` of these points loaded. Call it before each update.
enum WmStatus wm_world_stream_around(struct WmWorld *world,
                                     const struct WmVec3 *points,
                                     size_t point_count,
                                     float radius);

// Takes in a newer bake of the folder that the world was loaded from, if there is one.
enum WmStatus wm_world_reload(struct WmWorld *world);

// How the world differs from its level, for a saved game or a player who joins late.
enum WmStatus wm_world_save(const struct WmWorld *world, void *bytes, size_t capacity, size_t *count);

enum WmStatus wm_world_restore(struct WmWorld *world, const void *bytes, size_t length);

// Two worlds with one hash settle to the same tiles.
enum WmStatus wm_world_hash(const struct WmWorld *world, uint64_t *hash);

// Settings in proportion to an agent of this size.
enum WmStatus wm_agent_type_init(struct WmAgentType *agent_type, size_t size, float radius, float height);

// A pose at `position`, not turned.
struct WmPose wm_pose_at(struct WmVec3 position);

// Plain ground on the default layer, with no triangles yet.
enum WmStatus wm_mesh_init(struct WmMesh *mesh, size_t size);

// A box at the origin, on every layer, with no extents yet.
enum WmStatus wm_obstacle_init(struct WmObstacle *obstacle, size_t size);

// The same, with WM_AREA_UNWALK.
enum WmStatus wm_volume_init(struct WmVolume *volume, size_t size);

// The same, open, with no name yet.
enum WmStatus wm_gate_init(struct WmGate *gate, size_t size);

// A two-way jump of no width, priced by its length.
enum WmStatus wm_link_init(struct WmLink *link, size_t size);

// At the origin, with no stops, no footprint and no prefab yet.
enum WmStatus wm_placement_init(struct WmPlacement *placement, size_t size);

enum WmStatus wm_scene_new(WmUpAxis up, struct WmScene **scene);

void wm_scene_free(struct WmScene *scene);

// Adds an agent type, or replaces the one of that name. Until then, a scene has one called
// "humanoid", of radius 0.5 and height 2.
enum WmStatus wm_scene_define_agent_type(struct WmScene *scene,
                                         const char *name,
                                         const struct WmAgentType *agent_type);

enum WmStatus wm_scene_define_area(struct WmScene *scene, const char *name, float cost, WmArea *area);

enum WmStatus wm_scene_define_layer(struct WmScene *scene, const char *name, WmLayer *layer);

// Has the bake link the drops and jumps within these limits. All are 0 at first.
enum WmStatus wm_scene_generate_links(struct WmScene *scene,
                                      float max_drop,
                                      float max_jump_up,
                                      float max_jump_distance);

// Once a scene has seeds, a bake keeps only the ground that they reach.
enum WmStatus wm_scene_add_seed(struct WmScene *scene, struct WmVec3 point);

enum WmStatus wm_scene_add_mesh(struct WmScene *scene, const struct WmMesh *mesh);

enum WmStatus wm_scene_add_obstacle(struct WmScene *scene, const struct WmObstacle *obstacle);

enum WmStatus wm_scene_add_volume(struct WmScene *scene, const struct WmVolume *volume);

enum WmStatus wm_scene_add_gate(struct WmScene *scene, const struct WmGate *gate);

enum WmStatus wm_scene_add_link(struct WmScene *scene, const struct WmLink *link);

enum WmStatus wm_scene_add_placement(struct WmScene *scene, const struct WmPlacement *placement);

// Bakes the scene into a folder, keeping the tiles there that have not changed. With `threads` 0,
// it uses one for each core. To bake in memory, make a world of the scene.
enum WmStatus wm_scene_bake(struct WmScene *scene, const char *folder, uint32_t threads);

// One of the last bake's warnings, counted from 0, or NULL past the last. It lasts until the next bake.
const char *wm_scene_warning(const struct WmScene *scene, size_t warning);

// Here and in each `wm_world_add_*`, `id` may be NULL.
enum WmStatus wm_world_add_mesh(struct WmWorld *world, const struct WmMesh *mesh, WmId *id);

enum WmStatus wm_world_add_obstacle(struct WmWorld *world, const struct WmObstacle *obstacle, WmId *id);

enum WmStatus wm_world_add_volume(struct WmWorld *world, const struct WmVolume *volume, WmId *id);

enum WmStatus wm_world_add_gate(struct WmWorld *world, const struct WmGate *gate, WmId *id);

enum WmStatus wm_world_add_link(struct WmWorld *world, const struct WmLink *link, WmId *id);

enum WmStatus wm_world_add_placement(struct WmWorld *world, const struct WmPlacement *placement, WmId *id);

// This and each `wm_world_set_*` of a whole description replace the thing, and keep its id.
enum WmStatus wm_world_set_obstacle(struct WmWorld *world, WmId id, const struct WmObstacle *obstacle);

enum WmStatus wm_world_set_volume(struct WmWorld *world, WmId id, const struct WmVolume *volume);

enum WmStatus wm_world_set_gate(struct WmWorld *world, WmId id, const struct WmGate *gate);

enum WmStatus wm_world_set_link(struct WmWorld *world, WmId id, const struct WmLink *link);

enum WmStatus wm_world_set_placement(struct WmWorld *world, WmId id, const struct WmPlacement *placement);

// Moves anything but a link. Setting the pose that it has costs almost nothing.
enum WmStatus wm_world_set_pose(struct WmWorld *world, WmId id, struct WmPose pose);

// Opens or shuts a gate, with no rebuild.
enum WmStatus wm_world_set_gate_open(struct WmWorld *world, WmId gate, bool open);

enum WmStatus wm_world_remove(struct WmWorld *world, WmId id);

// The id of a component, by the name that the level gave it.
enum WmStatus wm_world_find(const struct WmWorld *world, WmKind kind, const char *name, WmId *id);

// The links with an end that finds no ground.
enum WmStatus wm_world_loose_links(const struct WmWorld *world, WmId *ids, size_t capacity, size_t *count);

// A crowd with a navmesh for each agent type. It has the axes of the first.
enum WmStatus wm_crowd_new(const struct WmNavMesh *const *navmeshes,
                           size_t navmesh_count,
                           struct WmCrowd **crowd);

void wm_crowd_free(struct WmCrowd *crowd);

// An agent of the size that `navmesh` was baked for.
enum WmStatus wm_agent_settings_init(struct WmAgentSettings *settings,
                                     size_t size,
                                     const struct WmNavMesh *navmesh);

enum WmStatus wm_crowd_add(struct WmCrowd *crowd,
                           struct WmVec3 position,
                           const struct WmAgentSettings *settings,
                           WmAgentId *agent);

enum WmStatus wm_crowd_remove(struct WmCrowd *crowd, WmAgentId agent);

// Moves every agent, on the navmeshes as they now are.
enum WmStatus wm_crowd_step(struct WmCrowd *crowd,
                            const struct WmNavMesh *const *navmeshes,
                            size_t navmesh_count,
                            float seconds);

// How many search steps each step of the crowd may spend on paths. With 0 it plans none.
enum WmStatus wm_crowd_set_planning_budget(struct WmCrowd *crowd, size_t budget);

// Every agent. `size` is that of one.
enum WmStatus wm_crowd_agents(const struct WmCrowd *crowd,
                              struct WmAgentInfo *agents,
                              size_t size,
                              size_t capacity,
                              size_t *count);

// What happened in the last step. `size` is that of one event.
enum WmStatus wm_crowd_events(const struct WmCrowd *crowd,
                              struct WmEvent *events,
                              size_t size,
                              size_t capacity,
                              size_t *count);

// Every agent as it now is. A crowd that restores it, on the same navmeshes, carries on identically.
enum WmStatus wm_crowd_save(const struct WmCrowd *crowd, void *bytes, size_t capacity, size_t *count);

enum WmStatus wm_crowd_restore(struct WmCrowd *crowd, const void *bytes, size_t length);

enum WmStatus wm_agent_info(const struct WmCrowd *crowd,
                            WmAgentId agent,
                            struct WmAgentInfo *info,
                            size_t size);

// Fills `settings` with the agent's own, ready to be changed and set again.
enum WmStatus wm_agent_settings(const struct WmCrowd *crowd,
                                WmAgentId agent,
                                struct WmAgentSettings *settings,
                                size_t size);

enum WmStatus wm_agent_set_settings(struct WmCrowd *crowd,
                                    WmAgentId agent,
                                    const struct WmAgentSettings *settings);

// What an area costs this agent, in place of the level's own cost.
enum WmStatus wm_agent_set_area_cost(struct WmCrowd *crowd, WmAgentId agent, WmArea area, float cost);

enum WmStatus wm_agent_set_destination(struct WmCrowd *crowd, WmAgentId agent, struct WmVec3 goal);

// Has it move at a velocity, avoiding others and walls.
enum WmStatus wm_agent_drive(struct WmCrowd *crowd, WmAgentId agent, struct WmVec3 velocity);

enum WmStatus wm_agent_teleport(struct WmCrowd *crowd, WmAgentId agent, struct WmVec3 position);

// Says where the game has moved it to.
enum WmStatus wm_agent_set_position(struct WmCrowd *crowd, WmAgentId agent, struct WmVec3 position);

enum WmStatus wm_agent_set_facing(struct WmCrowd *crowd, WmAgentId agent, struct WmVec3 direction);

enum WmStatus wm_agent_follow(struct WmCrowd *crowd, WmAgentId agent, WmAgentId target);

// Says that the game has taken it over its link.
enum WmStatus wm_agent_finish_crossing(struct WmCrowd *crowd, WmAgentId agent);

// Takes back its orders.
enum WmStatus wm_agent_cancel(struct WmCrowd *crowd, WmAgentId agent);

// Has it brake and wait. It keeps its orders.
enum WmStatus wm_agent_stop(struct WmCrowd *crowd, WmAgentId agent);

// Lets it go on after `wm_agent_stop`.
enum WmStatus wm_agent_resume(struct WmCrowd *crowd, WmAgentId agent);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* WAYMESH_H */
