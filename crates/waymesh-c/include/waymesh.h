// Waymesh for C and C++. Generated from the crate waymesh-c: do not edit. The guide is docs/c.md.
//
// - A function that can fail returns a WmStatus, and wm_last_error() then says why.
// - A pointer may be NULL only where that is said. Text is UTF-8, and ends with a 0.
// - What a wm_*_new, _load or _clone made is freed by its wm_*_free, which also takes NULL.
// - Lists go into your own buffers. `count` always gets the whole length; if that is over `capacity`,
//   the buffer gets the first items and the status is WM_BUFFER_TOO_SMALL. With no capacity, the
//   buffer may be NULL.
// - A call that fails writes no result, unless it says so. What it would have replaced, such as the
//   last path, events or warnings, is then empty.
// - Structs may gain fields. Pass `sizeof` wherever a `size` is asked for, and start each struct
//   that has a `size` field with its wm_*_init.
// - Any number of threads may share a handle while all pass it as const.

#ifndef WAYMESH_H
#define WAYMESH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// In `square_areas`, a square where there is no ground.
#define WM_HOLE 255

// Stands for no filter of the crowd's.
#define WM_NO_FILTER -1

// How a call ended. Later versions may add codes.
typedef enum WmStatus {
  WM_OK = 0,
  // A null pointer, a value out of range, an unknown name, or an id of the wrong kind.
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

// The polygons between a walker and its goal, for a game that does its own steering. Give each call the same query's
// settings, and the navmesh as it is now. When the ground on the way to its next corners changes, it repairs itself,
// by a search that is not sliced. If the ground under the walker closes, it moves to the nearest within the query's extents;
// with none there, calls give WM_OFF_MESH until you widen those.
typedef struct WmCorridor WmCorridor;

// Agents that follow paths and avoid each other.
typedef struct WmCrowd WmCrowd;

// The ground of one agent type.
typedef struct WmNavMesh WmNavMesh;

// Settings and working memory for questions to any navmesh, and the last path found. Each thread
// needs its own. Once warm, it allocates nothing.
typedef struct WmQuery WmQuery;

// A level in memory: agent types, areas, meshes and other components.
typedef struct WmScene WmScene;

// One search at a time, in slices. It has its own snapshot of the navmesh and the query's settings, so both may be used
// and changed meanwhile.
typedef struct WmSearch WmSearch;

// A level that changes while a game runs, with a navmesh for each agent type.
typedef struct WmWorld WmWorld;

// A point or a direction, in the axes that its handle was made with.
typedef struct WmVec3 {
  float x;
  float y;
  float z;
} WmVec3;

// A kind of ground, from 0 to 63.
typedef uint32_t WmArea;

// A navmesh that only links join to others, from 0 to 255.
typedef int32_t WmLayer;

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
  // 16 bits, for `wm_query_set_flags`.
  uint32_t flags;
} WmLink;

// A link of a navmesh. It is never 0.
typedef uint64_t WmLinkId;

// Which of the game's axes points up. Y-up (x, y, z) is Z-up (x, -z, y).
typedef uint32_t WmUpAxis;

typedef struct WmNavMeshInfo {
  // As baked.
  float radius;
  float height;
  // The most that a query or an agent can name.
  float max_radius;
  float max_height;
  // The axes of the level's own file, which need not be those that it was loaded with.
  WmUpAxis level_up;
} WmNavMeshInfo;

// A tile's column and row.
typedef struct WmTileCoord {
  int32_t x;
  int32_t z;
} WmTileCoord;

// Names a polygon in a navmesh and its clones, until its own tile is replaced or removed. Calls then give
// WM_STALE_ID, as they do for all zeros. Two are the same polygon if their bits are equal.
typedef struct WmPolygon {
  uint32_t bits[3];
} WmPolygon;

typedef struct WmPolygonInfo {
  struct WmPolygon polygon;
  struct WmVec3 center;
  struct WmTileCoord tile;
  WmLayer layer;
  WmArea area;
  // In square units, seen from above.
  float plan_size;
  // Infinite, unless the bake had a max_height and the ceiling is lower.
  float headroom;
  // Detour's. Baked polygons have 1.
  uint16_t flags;
  bool is_enabled;
} WmPolygonInfo;

// A polygon that can be walked to from another, and the stretch of edge that they share.
typedef struct WmNeighbour {
  struct WmPolygon polygon;
  struct WmVec3 start;
  struct WmVec3 end;
} WmNeighbour;

typedef uint32_t WmQuality;

typedef struct WmCorridorInfo {
  struct WmVec3 position;
  // The goal, or the nearest point to it that can be reached.
  struct WmVec3 end;
  size_t polygon_count;
  // The links and moving surfaces on the way. The corners stop at the start of the first.
  size_t crossing_count;
  bool is_complete;
} WmCorridorInfo;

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

// Whether a query may use a polygon.
typedef bool (*WmRule)(void *user, const struct WmPolygonInfo *polygon);

// What a polygon's cost is multiplied by: 1 or more.
typedef float (*WmSurcharge)(void *user, const struct WmPolygonInfo *polygon);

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

// Where a path starts, or passes onto another area.
typedef struct WmAreaChange {
  struct WmVec3 position;
  WmArea area;
} WmAreaChange;

// A polygon, and the cost of the way to it.
typedef struct WmReached {
  struct WmPolygon polygon;
  float cost;
} WmReached;

// An edge with no ground beyond it that the query admits.
typedef struct WmWall {
  struct WmVec3 start;
  struct WmVec3 end;
  // Level, and onto the ground.
  struct WmVec3 normal;
  struct WmPolygon polygon;
} WmWall;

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
  // Padding in the first release, and so never read.
  uint8_t reserved[7];
  // Headroom is recorded up to this height. Zero records none.
  float max_height;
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

// A heightmap. A bake makes the triangles of one tile at a time.
typedef struct WmTerrain {
  size_t size;
  // May be NULL.
  const char *name;
  // Row by row. Columns run along x, and rows along the other level axis.
  const uint16_t *samples;
  size_t column_count;
  size_t row_count;
  // Row by row, the area of each square between four samples or else WM_HOLE; or NULL for plain ground.
  const uint8_t *square_areas;
  // Where the first sample would be if it were 0.
  struct WmVec3 position;
  // From there to the last column, the last row and the value 65535.
  struct WmVec3 extents;
  WmLayer layer;
} WmTerrain;

// A ring of points on the ground, whose heights are ignored. It may be concave, and may be wound either way.
typedef struct WmOutline {
  const struct WmVec3 *points;
  size_t point_count;
} WmOutline;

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

// A place in a formation, from its goal. Right is as seen from above with right-handed axes.
typedef struct WmSlot {
  float right;
  float forward;
} WmSlot;

typedef uint32_t WmFormationShape;

typedef struct WmFormation {
  size_t size;
  // At least one for each agent.
  const struct WmSlot *slots;
  size_t slot_count;
  WmFormationShape shape;
  // The room between bodies. The default, which is below 0, is one radius.
  float gap;
  // The way to face at the goal. The default, which is all 0, is the way that they came.
  struct WmVec3 facing;
} WmFormation;

#define WM_Y_UP 0

#define WM_Z_UP 1

// A 2D level, whose y runs down in pictures. Points have z 0, shapes need no height, and rotations are about z.
#define WM_2D 2

#define WM_AREA_WALK 0

#define WM_AREA_JUMP 1

#define WM_AREA_UNWALK 63

#define WM_DEFAULT_LAYER 0

#define WM_ANY_LAYER -1

// At most 10% dearer than the shortest, and quicker over very long ways or under a filter of the query's own.
#define WM_QUALITY_FAST 0

// The default.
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

#define WM_FORMATION_LINE 0

#define WM_FORMATION_COLUMN 1

#define WM_FORMATION_BLOCK 2

// The caller's own `slots`.
#define WM_FORMATION_SLOTS 3

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's last failed call failed. It is never NULL, and lasts until the next one fails.
const char *wm_last_error(void);

// The library's version, such as "0.1.0".
const char *wm_version(void);

// A two-way jump of no width, priced by its length, with the flags 1.
enum WmStatus wm_link_init(struct WmLink *link, size_t size);

// Adds a link at once, with no tile rebuilt. `id` may be NULL. A world has `wm_world_add_link` instead.
enum WmStatus wm_navmesh_add_link(struct WmNavMesh *navmesh, const struct WmLink *link, WmLinkId *id);

// Replaces a link, which keeps its id.
enum WmStatus wm_navmesh_set_link(struct WmNavMesh *navmesh, WmLinkId id, const struct WmLink *link);

enum WmStatus wm_navmesh_remove_link(struct WmNavMesh *navmesh, WmLinkId id);

// All its links, the level's own too.
enum WmStatus wm_navmesh_links(const struct WmNavMesh *navmesh,
                               WmLinkId *ids,
                               size_t capacity,
                               size_t *count);

// A link as it was given.
enum WmStatus wm_navmesh_link(const struct WmNavMesh *navmesh, WmLinkId id, struct WmLink *link, size_t size);

// A start and an end for each place where a link joins the ground. There are none if an end finds no ground.
enum WmStatus wm_navmesh_link_attachments(const struct WmNavMesh *navmesh,
                                          WmLinkId id,
                                          struct WmVec3 *ends,
                                          size_t capacity,
                                          size_t *count);

// Loads a baked folder or a .waymesh file. `agent_type` may be NULL, for the first.
enum WmStatus wm_navmesh_load(const char *folder,
                              const char *agent_type,
                              WmUpAxis up,
                              struct WmNavMesh **navmesh);

// Likewise, from the contents of a .waymesh file, which may then be freed.
enum WmStatus wm_navmesh_from_bytes(const void *bytes,
                                    size_t length,
                                    const char *agent_type,
                                    WmUpAxis up,
                                    struct WmNavMesh **navmesh);

// Likewise, from the contents of a Detour tile set ('MSET'), with its flags, areas and off-mesh connections. This makes the
// search tables, which `waymesh import` would have stored. See `wm_navmesh_warning` for what was left out.
enum WmStatus wm_navmesh_from_detour(const void *bytes,
                                     size_t length,
                                     WmUpAxis up,
                                     struct WmNavMesh **navmesh);

// One of the warnings of `wm_navmesh_from_detour`, counted from 0, or NULL past the last.
const char *wm_navmesh_warning(const struct WmNavMesh *navmesh, size_t warning);

enum WmStatus wm_navmesh_info(const struct WmNavMesh *navmesh, struct WmNavMeshInfo *info, size_t size);

// Does about `budget` steps of the upkeep of the search tables that edits have made due. From the first call on,
// queries do none themselves. `is_done` may be NULL.
enum WmStatus wm_navmesh_tend(struct WmNavMesh *navmesh,
                              size_t budget,
                              bool *is_done);

// A snapshot, for another thread. It shares the tiles, and later changes to one leave the other alone.
enum WmStatus wm_navmesh_clone(const struct WmNavMesh *navmesh, struct WmNavMesh **clone);

void wm_navmesh_free(struct WmNavMesh *navmesh);

enum WmStatus wm_navmesh_find_area(const struct WmNavMesh *navmesh, const char *name, WmArea *area);

enum WmStatus wm_navmesh_find_layer(const struct WmNavMesh *navmesh, const char *name, WmLayer *layer);

// Opens or shuts a gate. A world has `wm_world_set_gate_open` instead.
enum WmStatus wm_navmesh_set_gate_open(struct WmNavMesh *navmesh, const char *name, bool open);

// The walkable surface, to draw: three corners for each triangle, clockwise seen from above.
enum WmStatus wm_navmesh_triangles(const struct WmNavMesh *navmesh,
                                   struct WmVec3 *corners,
                                   size_t capacity,
                                   size_t *count);

// The tile whose square holds `point`, loaded or not.
enum WmStatus wm_navmesh_tile_at(const struct WmNavMesh *navmesh,
                                 struct WmVec3 point,
                                 struct WmTileCoord *tile);

// The tiles that are loaded on a layer.
enum WmStatus wm_navmesh_tiles(const struct WmNavMesh *navmesh,
                               WmLayer layer,
                               struct WmTileCoord *tiles,
                               size_t capacity,
                               size_t *count);

// The polygons of a tile on the default layer, or with NULL all that the navmesh has.
enum WmStatus wm_navmesh_polygons(const struct WmNavMesh *navmesh,
                                  const struct WmTileCoord *tile,
                                  struct WmPolygon *polygons,
                                  size_t capacity,
                                  size_t *count);

// Also tells whether a handle is still good.
enum WmStatus wm_polygon_info(const struct WmNavMesh *navmesh,
                              struct WmPolygon polygon,
                              struct WmPolygonInfo *info,
                              size_t size);

// In order round it.
enum WmStatus wm_polygon_corners(const struct WmNavMesh *navmesh,
                                 struct WmPolygon polygon,
                                 struct WmVec3 *corners,
                                 size_t capacity,
                                 size_t *count);

// Three corners for each of the triangles that give it its heights.
enum WmStatus wm_polygon_triangles(const struct WmNavMesh *navmesh,
                                   struct WmPolygon polygon,
                                   struct WmVec3 *corners,
                                   size_t capacity,
                                   size_t *count);

// `size` is that of one neighbour.
enum WmStatus wm_polygon_neighbours(const struct WmNavMesh *navmesh,
                                    struct WmPolygon polygon,
                                    struct WmNeighbour *neighbours,
                                    size_t size,
                                    size_t capacity,
                                    size_t *count);

// Its point that is nearest `point` in plan view, at the ground's height.
enum WmStatus wm_polygon_nearest_point(const struct WmNavMesh *navmesh,
                                       struct WmPolygon polygon,
                                       struct WmVec3 point,
                                       struct WmVec3 *nearest);

// This and the next two change a polygon for every query, with no rebuild. Corridors and agents notice by themselves.
enum WmStatus wm_polygon_set_area(struct WmNavMesh *navmesh,
                                  struct WmPolygon polygon,
                                  WmArea area);

// A polygon with no flags is admitted by no query.
enum WmStatus wm_polygon_set_flags(struct WmNavMesh *navmesh, struct WmPolygon polygon, uint16_t flags);

enum WmStatus wm_polygon_set_enabled(struct WmNavMesh *navmesh, struct WmPolygon polygon, bool enabled);

enum WmStatus wm_query_new(struct WmQuery **query);

void wm_query_free(struct WmQuery *query);

enum WmStatus wm_query_set_quality(struct WmQuery *query, WmQuality quality);

// How far points snap to the ground. The default is four agent radii across, and one height up or down.
enum WmStatus wm_query_set_extents(struct WmQuery *query, float across, float up);

// The size of the agent that later questions answer for; 0 is the baked radius or height, and the default. A
// radius may be from the baked one up, and a height up to the bake's max_height. Otherwise a question fails
// with WM_INVALID_ARGUMENT.
enum WmStatus wm_query_set_size(struct WmQuery *query, float radius, float height);

// The layer to which points snap. The default is WM_ANY_LAYER.
enum WmStatus wm_query_set_layer(struct WmQuery *query, WmLayer layer);

// The ground on which the query's agent fits, as a navmesh of its own, to draw.
enum WmStatus wm_query_navmesh_that_fits(struct WmQuery *query,
                                         const struct WmNavMesh *navmesh,
                                         struct WmNavMesh **fitted);

// A walker at the ground that is nearest `position`, with no goal yet.
enum WmStatus wm_corridor_new(struct WmQuery *query,
                              const struct WmNavMesh *navmesh,
                              struct WmVec3 position,
                              struct WmCorridor **corridor);

void wm_corridor_free(struct WmCorridor *corridor);

// Puts the walker elsewhere, with no goal.
enum WmStatus wm_corridor_reset(struct WmCorridor *corridor,
                                struct WmQuery *query,
                                const struct WmNavMesh *navmesh,
                                struct WmVec3 position);

// Takes `query`'s last path, and puts the walker at its start.
enum WmStatus wm_corridor_set_path(struct WmCorridor *corridor, const struct WmQuery *query);

// Finds the way from where the walker is to `goal`, at once.
enum WmStatus wm_corridor_plan(struct WmCorridor *corridor,
                               struct WmQuery *query,
                               const struct WmNavMesh *navmesh,
                               struct WmVec3 goal);

// Up to `capacity` of the corners ahead, without the walker's position. There is always one, and the last of all is the
// corridor's end or the start of a crossing. Unlike other lists, this one is never too long.
enum WmStatus wm_corridor_corners(struct WmCorridor *corridor,
                                  struct WmQuery *query,
                                  const struct WmNavMesh *navmesh,
                                  struct WmVec3 *corners,
                                  size_t capacity,
                                  size_t *count);

// Moves the walker a little way, sliding along walls. `position` gets where it then is, and may be NULL.
enum WmStatus wm_corridor_move_to(struct WmCorridor *corridor,
                                  struct WmQuery *query,
                                  const struct WmNavMesh *navmesh,
                                  struct WmVec3 target,
                                  struct WmVec3 *position);

// Likewise for the goal.
enum WmStatus wm_corridor_move_goal(struct WmCorridor *corridor,
                                    struct WmQuery *query,
                                    const struct WmNavMesh *navmesh,
                                    struct WmVec3 target,
                                    struct WmVec3 *position);

// Puts the walker at the end of the next crossing. `position` may be NULL.
enum WmStatus wm_corridor_cross(struct WmCorridor *corridor,
                                struct WmQuery *query,
                                const struct WmNavMesh *navmesh,
                                struct WmVec3 *position);

// Cuts out a detour that the walker has been pushed into. `has_changed` may be NULL.
enum WmStatus wm_corridor_shorten(struct WmCorridor *corridor,
                                  struct WmQuery *query,
                                  const struct WmNavMesh *navmesh,
                                  bool *has_changed);

// Finds a new way, at once, if any of the old one can no longer be used. `has_changed` may be NULL.
enum WmStatus wm_corridor_repair(struct WmCorridor *corridor,
                                 struct WmQuery *query,
                                 const struct WmNavMesh *navmesh,
                                 bool *has_changed);

// Whether its first `lookahead` polygons can still be used. SIZE_MAX checks them all.
enum WmStatus wm_corridor_is_valid(const struct WmCorridor *corridor,
                                   struct WmQuery *query,
                                   const struct WmNavMesh *navmesh,
                                   size_t lookahead,
                                   bool *is_valid);

enum WmStatus wm_corridor_info(const struct WmCorridor *corridor, struct WmCorridorInfo *info, size_t size);

// From the walker's on.
enum WmStatus wm_corridor_polygons(const struct WmCorridor *corridor,
                                   struct WmPolygon *polygons,
                                   size_t capacity,
                                   size_t *count);

// The crossings ahead, in order. `size` is that of one.
enum WmStatus wm_corridor_crossings(const struct WmCorridor *corridor,
                                    struct WmCrossing *crossings,
                                    size_t size,
                                    size_t capacity,
                                    size_t *count);

// Other areas keep their costs, which at first are those of `navmesh`.
enum WmStatus wm_query_set_area_cost(struct WmQuery *query,
                                     const struct WmNavMesh *navmesh,
                                     WmArea area,
                                     float cost);

// Admits the areas whose bit `1 << area` is set, but never WM_AREA_UNWALK.
enum WmStatus wm_query_set_area_mask(struct WmQuery *query, const struct WmNavMesh *navmesh, uint64_t mask);

// Admits the polygons and links that have one of Detour's flags in `include`, and none in `exclude`.
// The defaults are 0xffff and 0. Baked polygons have the flags 1.
enum WmStatus wm_query_set_flags(struct WmQuery *query,
                                 const struct WmNavMesh *navmesh,
                                 uint16_t include,
                                 uint16_t exclude);

// Shuts a gate for this query alone.
enum WmStatus wm_query_lock_gate(struct WmQuery *query, const struct WmNavMesh *navmesh, const char *name);

// Admits only the polygons for which `rule` is true, among those that the other settings admit. It replaces any earlier rule.
//
// The function must give the same answer all through a search, and must not throw or call Waymesh. It runs on the thread
// that asks. Searches, crowds and navmeshes copy a query's filter, so `user` must last as long as they do.
enum WmStatus wm_query_set_rule(struct WmQuery *query,
                                const struct WmNavMesh *navmesh,
                                WmRule rule,
                                void *user);

// Likewise, makes polygons dearer.
enum WmStatus wm_query_set_surcharge(struct WmQuery *query,
                                     const struct WmNavMesh *navmesh,
                                     WmSurcharge surcharge,
                                     void *user);

// Makes the query's filter the navmesh's own, for which it keeps its search tables, and which agents with no filter use.
// Do this for a filter that many long paths use, such as the costs and flags of an imported navmesh.
enum WmStatus wm_navmesh_set_filter(struct WmNavMesh *navmesh,
                                    const struct WmQuery *query);

// Forgets the query's costs, mask, flags, locks, rule and surcharge.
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

// Finds a path, of any length. The query keeps it until the next search. After one that fails, `info` is
// all zeros, and the path has no corners, points or crossings.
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

// The polygons that the last path crosses, in order.
enum WmStatus wm_query_path_polygons(const struct WmQuery *query,
                                     struct WmPolygon *polygons,
                                     size_t capacity,
                                     size_t *count);

// The last path's start, and each point where its area changes. `size` is that of one.
enum WmStatus wm_query_path_area_changes(const struct WmQuery *query,
                                         struct WmAreaChange *changes,
                                         size_t size,
                                         size_t capacity,
                                         size_t *count);

// Whether there is a way. It leaves the last path as it is.
enum WmStatus wm_query_can_reach(struct WmQuery *query,
                                 const struct WmNavMesh *navmesh,
                                 struct WmVec3 start,
                                 struct WmVec3 goal,
                                 bool *can_reach);

// The cost of the way to each goal, in one search. It is infinite if there is none within `limit`, which may be infinite.
// `costs` has room for one for each goal.
enum WmStatus wm_query_distances(struct WmQuery *query,
                                 const struct WmNavMesh *navmesh,
                                 struct WmVec3 start,
                                 const struct WmVec3 *goals,
                                 size_t goal_count,
                                 float limit,
                                 float *costs);

// As `wm_query_nearest`, with the polygon. `nearest` may be NULL.
enum WmStatus wm_query_nearest_polygon(struct WmQuery *query,
                                       const struct WmNavMesh *navmesh,
                                       struct WmVec3 point,
                                       struct WmVec3 *nearest,
                                       struct WmPolygon *polygon);

// Whether the handle is still good, and the query admits its polygon.
enum WmStatus wm_query_can_use(struct WmQuery *query,
                               const struct WmNavMesh *navmesh,
                               struct WmPolygon polygon,
                               bool *can_use);

// The polygons under the last `wm_query_raycast` or `wm_query_move_along`, in order.
enum WmStatus wm_query_crossed(const struct WmQuery *query,
                               struct WmPolygon *polygons,
                               size_t capacity,
                               size_t *count);

// Those that the query admits in the box between two corners, connected or not.
enum WmStatus wm_query_polygons_in_box(struct WmQuery *query,
                                       const struct WmNavMesh *navmesh,
                                       struct WmVec3 corner,
                                       struct WmVec3 opposite,
                                       struct WmPolygon *polygons,
                                       size_t capacity,
                                       size_t *count);

// Those that can be reached without leaving a circle.
enum WmStatus wm_query_polygons_in_circle(struct WmQuery *query,
                                          const struct WmNavMesh *navmesh,
                                          struct WmVec3 center,
                                          float radius,
                                          struct WmPolygon *polygons,
                                          size_t capacity,
                                          size_t *count);

// Those that can be reached without leaving a convex shape.
enum WmStatus wm_query_polygons_in_shape(struct WmQuery *query,
                                         const struct WmNavMesh *navmesh,
                                         struct WmVec3 start,
                                         const struct WmVec3 *shape,
                                         size_t corner_count,
                                         struct WmPolygon *polygons,
                                         size_t capacity,
                                         size_t *count);

// Those that can be reached within a cost, cheapest first. `size` is that of one answer.
enum WmStatus wm_query_reachable_within(struct WmQuery *query,
                                        const struct WmNavMesh *navmesh,
                                        struct WmVec3 start,
                                        float cost,
                                        struct WmReached *reached,
                                        size_t size,
                                        size_t capacity,
                                        size_t *count);

// The walls on the same storey within `radius`. `size` is that of one wall.
enum WmStatus wm_query_walls_near(struct WmQuery *query,
                                  const struct WmNavMesh *navmesh,
                                  struct WmVec3 center,
                                  float radius,
                                  struct WmWall *walls,
                                  size_t size,
                                  size_t capacity,
                                  size_t *count);

// Likewise, those of one polygon.
enum WmStatus wm_query_walls_of(struct WmQuery *query,
                                const struct WmNavMesh *navmesh,
                                struct WmPolygon polygon,
                                struct WmWall *walls,
                                size_t size,
                                size_t capacity,
                                size_t *count);

enum WmStatus wm_search_new(struct WmSearch **search);

void wm_search_free(struct WmSearch *search);

// Gives up any earlier search, and begins one for what `wm_query_path` would find now. The first question after an edit also
// does the upkeep that `wm_navmesh_tend` has not done.
enum WmStatus wm_search_begin(struct WmSearch *search,
                              struct WmQuery *query,
                              const struct WmNavMesh *navmesh,
                              struct WmVec3 start,
                              struct WmVec3 goal);

// Takes about `budget` steps. A step is about the work of looking across eight polygons.
enum WmStatus wm_search_advance(struct WmSearch *search, size_t budget, bool *is_done);

// Takes any steps that are left, and makes the path `query`'s last, as `wm_query_path` does.
enum WmStatus wm_search_finish(struct WmSearch *search,
                               struct WmQuery *query,
                               struct WmPathInfo *info,
                               size_t size);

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

// Makes the search tables afresh. Call it once the first tiles have been added; later edits keep them true.
enum WmStatus wm_navmesh_survey(struct WmNavMesh *navmesh);

// A world that bakes its tiles as it is updated. The scene may then be freed.
enum WmStatus wm_world_new(const struct WmScene *scene, struct WmWorld **world);

// A world that reads its tiles from a baked folder or a .waymesh file as it is updated.
enum WmStatus wm_world_load(const char *folder, WmUpAxis up, struct WmWorld **world);

// Likewise, from the contents of a .waymesh file, which may then be freed.
enum WmStatus wm_world_from_bytes(const void *bytes, size_t length, WmUpAxis up, struct WmWorld **world);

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

// Goes back to a save, even if the level has been patched since. Until the next update, `wm_world_warning`
// names each saved change that no longer applies.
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
// it uses one for each core. `wm_scene_bake_navmesh` bakes in memory.
enum WmStatus wm_scene_bake(struct WmScene *scene, const char *folder, uint32_t threads);

// Bakes the scene in memory, on `threads` as above. `agent_type` may be NULL, for the first.
enum WmStatus wm_scene_bake_navmesh(struct WmScene *scene,
                                    const char *agent_type,
                                    uint32_t threads,
                                    struct WmNavMesh **navmesh);

// Reads a level or a scene file, as the command does. `wm_scene_warning` then has what was left out. The library has this
// call only if it was built with the feature `import`.
enum WmStatus wm_scene_read(const char *file,
                            WmUpAxis up,
                            struct WmScene **scene);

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

// Plain ground on the default layer, with no samples yet.
enum WmStatus wm_terrain_init(struct WmTerrain *terrain, size_t size);

enum WmStatus wm_scene_add_terrain(struct WmScene *scene, const struct WmTerrain *terrain);

// Adds the ground within `outlines`, less what is within `holes`, at height 0. Either may touch or overlap others, and an
// outline that is wholly within a hole is an island. Where calls overlap, holes win, and then the higher area.
enum WmStatus wm_scene_add_outlines(struct WmScene *scene,
                                    const struct WmOutline *outlines,
                                    size_t outline_count,
                                    const struct WmOutline *holes,
                                    size_t hole_count,
                                    WmArea area);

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

// Copies the costs, mask, flags and locked gates of `query` as the crowd's filter with this number. It takes effect
// at once for the agents that have it.
enum WmStatus wm_crowd_set_filter(struct WmCrowd *crowd,
                                  uint8_t number,
                                  const struct WmQuery *query,
                                  const struct WmNavMesh *navmesh);

// Equal on the machines of a lockstep game for as long as they agree.
enum WmStatus wm_crowd_hash(const struct WmCrowd *crowd, uint64_t *hash);

// Every agent. `size` is that of one.
enum WmStatus wm_crowd_agents(const struct WmCrowd *crowd,
                              struct WmAgentInfo *agents,
                              size_t size,
                              size_t capacity,
                              size_t *count);

// What happened in the last step: nothing, if it failed. `size` is that of one event.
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

// What its top speed is multiplied by on an area.
enum WmStatus wm_agent_set_area_speed(struct WmCrowd *crowd, WmAgentId agent, WmArea area, float factor);

// Gives it a filter that `wm_crowd_set_filter` has already set, or WM_NO_FILTER. Its own mask and costs apply on top.
enum WmStatus wm_agent_set_filter(struct WmCrowd *crowd,
                                  WmAgentId agent,
                                  int32_t number);

// If false, it moves only the way that it faces, as cavalry and vehicles do. The default is true.
enum WmStatus wm_agent_set_moves_sideways(struct WmCrowd *crowd, WmAgentId agent, bool moves_sideways);

enum WmStatus wm_agent_set_destination(struct WmCrowd *crowd, WmAgentId agent, struct WmVec3 goal);

// Has it move at a velocity, avoiding others and walls.
enum WmStatus wm_agent_drive(struct WmCrowd *crowd, WmAgentId agent, struct WmVec3 velocity);

enum WmStatus wm_agent_teleport(struct WmCrowd *crowd, WmAgentId agent, struct WmVec3 position);

// Says where the game has moved it to.
enum WmStatus wm_agent_set_position(struct WmCrowd *crowd, WmAgentId agent, struct WmVec3 position);

enum WmStatus wm_agent_set_facing(struct WmCrowd *crowd, WmAgentId agent, struct WmVec3 direction);

enum WmStatus wm_agent_follow(struct WmCrowd *crowd, WmAgentId agent, WmAgentId target);

// Has it follow with this much room between their bodies.
enum WmStatus wm_agent_follow_at(struct WmCrowd *crowd, WmAgentId agent, WmAgentId target, float distance);

// Has it take a free place round `target`, this far from its body, or wait behind those that have one.
enum WmStatus wm_agent_surround(struct WmCrowd *crowd, WmAgentId agent, WmAgentId target, float distance);

// Has it get this far from a point.
enum WmStatus wm_agent_flee(struct WmCrowd *crowd, WmAgentId agent, struct WmVec3 threat, float distance);

// Has it turn to face this way whenever it is at rest, until its next order.
enum WmStatus wm_agent_face(struct WmCrowd *crowd, WmAgentId agent, struct WmVec3 direction);

// Says that the game has taken it over its link.
enum WmStatus wm_agent_finish_crossing(struct WmCrowd *crowd, WmAgentId agent);

// Takes back its orders.
enum WmStatus wm_agent_cancel(struct WmCrowd *crowd, WmAgentId agent);

// Has it brake and wait. It keeps its orders.
enum WmStatus wm_agent_stop(struct WmCrowd *crowd, WmAgentId agent);

// Lets it go on after `wm_agent_stop`.
enum WmStatus wm_agent_resume(struct WmCrowd *crowd, WmAgentId agent);

enum WmStatus wm_formation_init(struct WmFormation *formation, size_t size, WmFormationShape shape);

// Sends agents to one goal, for little more than the cost of one. With a NULL `formation` they gather round it.
enum WmStatus wm_crowd_send(struct WmCrowd *crowd,
                            const WmAgentId *agents,
                            size_t count,
                            struct WmVec3 goal,
                            const struct WmFormation *formation);

// Sends each of `count` agents to its own goal. They march as one, at the pace of the slowest.
enum WmStatus wm_crowd_send_together(struct WmCrowd *crowd,
                                     const WmAgentId *agents,
                                     size_t count,
                                     const struct WmVec3 *goals);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* WAYMESH_H */
