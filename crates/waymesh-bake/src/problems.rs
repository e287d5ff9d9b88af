//! What can go wrong in a bake, and what to do about it.

use waymesh_core::{SceneError, SettingError, TileCoord, TileError};
use waymesh_voxel::LatticePoint;

use crate::survey::{MAX_CELLS, MAX_TILES};

/// Why a scene cannot be baked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum BakeError {
    #[error(transparent)]
    Setting(#[from] SettingError),
    #[error(transparent)]
    Scene(#[from] SceneError),
    #[error("a shape of the kind {kind} has no surface to bake; give its triangles instead")]
    Shape { kind: String },
    #[error("the geometry was prepared for another agent type; prepare it for this one")]
    OtherAgentType,
    #[error(
        "max_jump_distance is {distance}, but must be at most {most} (512 times cell_size); place longer links by hand"
    )]
    JumpTooLong { distance: f32, most: f32 },
    #[error(
        "the level is {width:.0} by {depth:.0} units, which needs about {tiles:.0} tiles and {cells:.1e} cells, \
         but a bake takes at most {MAX_TILES} tiles and {MAX_CELLS:.1e} cells; give the agent's radius and height \
         in the level's units, raise the cell size or the tile size, or remove stray faces (the longest is {longest})"
    )]
    TooLarge { width: f32, depth: f32, tiles: f64, cells: f64, longest: String },
    #[error("the bake was stopped")]
    Stopped,
    #[error("nothing is walkable: {0}")]
    NothingWalkable(EmptyReason),
    #[error("tile {coord} cannot be made, as {cause}; try a smaller tile size")]
    Tile { coord: TileCoord, cause: TileError },
}

/// The likely reason that a level has no ground.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum EmptyReason {
    #[error("the level has no usable triangles")]
    NoTriangles,
    #[error("its floors face down; flip their normals, so that they wind anticlockwise seen from above")]
    FacesDown,
    #[error("its floors seem to stand on edge; check which axis is up (`--up z` on the command line)")]
    WrongUpAxis,
    #[error(
        "the level is only {extent} units across and the agent {diameter}; give the agent's size in the level's units"
    )]
    WrongScale { extent: f32, diameter: f32 },
    #[error(
        "every face is steeper than the slope limit of {max_slope} degrees; raise it, or check which axis is up (`--up z` on the command line)"
    )]
    TooSteep { max_slope: f32 },
    #[error(
        "every floor is too narrow, too low, too small or inside a solid; check the agent's radius and height, and the level's scale"
    )]
    NoRoom,
}

/// Something amiss in a scene that can still be baked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Warning {
    #[error(
        "triangles skipped because a vertex is not finite, or is over {:e} cells from the origin: {count} (the first is {first})",
        LatticePoint::MAX_CELLS
    )]
    OutOfRange { count: usize, first: String },
    #[error(
        "triangles skipped because a stray vertex lies far from all that it is joined to: {count} (the first is {first}); \
         move the vertex back or, if it is meant, divide its triangles"
    )]
    StrayVertex { count: usize, first: String },
    #[error(
        "a triangle is {length:.0} units long, which may make the bake slow: {triangle}; check it for stray vertices"
    )]
    LongTriangle { length: f32, triangle: String },
    #[error("triangles skipped because they have no area: {count} (the first is {first})")]
    Degenerate { count: usize, first: String },
    #[error("most level faces point down, and nobody walks on those; if they are floors, flip their normals")]
    FacesDown,
    #[error("most of the level faces sideways; check which axis is up (`--up z` on the command line)")]
    WrongUpAxis,
    #[error(
        "one closed solid surrounds the whole level, so there is no ground inside; if it is a sky box, remove it, flip it, or turn off the filling of solids"
    )]
    Enclosed,
}
