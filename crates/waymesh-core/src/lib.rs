//! The types that Waymesh's baker and runtime share, and their bytes: agent types, areas, scenes, tiles
//! and indexes. It touches no file, clock or thread.
//!
//! Everything is Y-up and in the level's own units. "Plan view" is the x-z plane.
//!
//! Games use the types at the root. The modules are what Waymesh's own crates build on, and may change in
//! any release.

#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::iter_over_hash_type))]

mod agent;
mod area;
mod axes;
pub mod codec;
mod grid;
mod index;
mod overrides;
pub mod plan;
mod scene;
pub mod seam;
pub mod sets;
pub mod sort;
pub mod tile;

pub use agent::{AgentType, Partition, SettingError};
pub use area::{Area, AreaError, Areas};
pub use axes::{Axes, AxesError, Coordinates, UpAxis};
pub use codec::FormatError;
pub use glam::{self, Quat, Vec2, Vec3};
pub use grid::{TileCoord, TileGrid, TileKey};
pub use index::{BakedSurface, Index, TileEntry};
pub use overrides::AgentTypeOverrides;
pub use scene::{
    FloorPlan, Footprint, Gate, Layer, Layers, Link, LinkSettings, Mesh, Obstacle, Placement, PlayerMovement,
    Pose, Scene, SceneError, SceneFault, Shape, Terrain, Volume,
};
pub use tile::{Tile, TileError};
