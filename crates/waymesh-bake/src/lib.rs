//! Bakes a [`Scene`] into navmesh tiles.
//!
//! ```
//! use waymesh_core::{AgentType, Area, Scene, Vec3};
//!
//! let floor = [[0.0, 0.0, 0.0], [0.0, 0.0, 10.0], [10.0, 0.0, 10.0], [10.0, 0.0, 0.0]];
//! let mut scene = Scene::new();
//! scene.add_mesh(&floor.map(Vec3::from), &[[0, 1, 2], [0, 2, 3]], Area::WALK)?;
//! let tiles = waymesh_bake::bake(&scene, &AgentType::default())?;
//! assert_eq!(tiles.len(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A tile is a pure function of the triangles near it and the settings. The order of triangles,
//! the number of threads and the processor's vector instructions never change a byte.

mod baker;
mod bins;
mod diagnosis;
mod level;
mod pipeline;
mod problems;
mod solids;
mod stage_times;

use waymesh_core::{AgentType, Scene, Tile};

pub use baker::{Baked, BakedTile, Baker};
pub use problems::{BakeError, EmptyReason, Warning};
pub use stage_times::StageTimes;

/// Bakes every tile of `scene` that has ground, on the current rayon pool. Use a [`Baker`] for
/// warnings, progress, or only some tiles.
///
/// # Errors
/// A setting is out of range, the level is too large for the settings, or nothing is walkable.
pub fn bake(scene: &Scene, agent: &AgentType) -> Result<Vec<Tile>, BakeError> {
    Baker::new(scene, agent)?.bake_all()
}
