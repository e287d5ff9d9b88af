//! Bakes a [`Scene`] into navmesh tiles.
//!
//! ```
//! use waymesh_core::{AgentType, Area, Scene, Vec3};
//!
//! let floor = [[0.0, 0.0, 0.0], [0.0, 0.0, 10.0], [10.0, 0.0, 10.0], [10.0, 0.0, 0.0]];
//! let mut scene = Scene::new();
//! scene.add_triangles(&floor.map(Vec3::from), &[[0, 1, 2], [0, 2, 3]], Area::WALK)?;
//! let tiles = waymesh_bake::bake(&scene, &AgentType::default())?;
//! assert_eq!(tiles.len(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A tile is a pure function of the triangles near it and the settings. The order of triangles,
//! the number of threads and the processor's vector instructions never change a byte.
//!
//! # Inside the crate
//!
//! `geometry` settles beforehand what needs a whole mesh: each triangle's facing, whether it bounds a closed
//! solid, and the tiles that it reaches. `pipeline` takes one tile through `waymesh-voxel`, `waymesh-region`
//! and `waymesh-mesh`; a tile that is one open, level floor skips all but the first. Each thread reuses one
//! set of buffers for all its tiles, and once warm allocates only their results. `islands` and `links` work
//! on finished tiles, to find small islands, and drops and jumps.

#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::iter_over_hash_type))]

mod baker;
mod columns;
mod geometry;
mod islands;
mod links;
mod pipeline;
mod problems;
mod shapes;
mod stage_times;
mod stages;
mod survey;

pub use parry3d;
use waymesh_core::{AgentType, Scene, Tile, TileCoord};

pub use baker::Baker;
pub use columns::Columns;
pub use geometry::Geometry;
pub use islands::{ConnectedComponent, cell_count, components_of, is_small_island};
pub use links::LinkSearch;
pub use problems::{BakeError, EmptyReason, Warning};
pub use shapes::mesh_of_shape;
pub use stage_times::StageTimes;
pub use stages::{GroundCell, Outline, TileStages};

/// Bakes every tile of the scene's default layer that has ground, on the current rayon pool. Use a [`Baker`] for
/// warnings, or only some tiles.
///
/// # Errors
/// A setting is out of range, the level is too large for the settings, or nothing is walkable.
pub fn bake(scene: &Scene, agent: &AgentType) -> Result<Vec<Tile>, BakeError> {
    let baker = Baker::new(scene, agent)?;
    let tiles = baker.without_small_islands(baker.bake_all()?);
    if tiles.is_empty() { Err(baker.why_empty()) } else { Ok(tiles) }
}

/// Bakes one tile on this thread, from whichever of `parts` touch it, in any order. The tile may
/// have no polygons.
///
/// # Errors
/// A part was prepared for another agent type, or the tile has more polygons than a tile can hold.
pub fn bake_tile<'a>(
    coord: TileCoord,
    parts: impl IntoIterator<Item = &'a Geometry>,
    agent: &AgentType,
) -> Result<Tile, BakeError> {
    let (vectors, watch) = (waymesh_voxel::Vectors::new(), &mut stage_times::Stopwatch::start());
    pipeline::with_workbench(|bench| bench.bake(coord, parts.into_iter(), agent, vectors, watch).cloned())
}

/// A hash of all that [`bake_tile`] would bake from. While it holds, so does the tile.
pub fn input_hash<'a>(
    coord: TileCoord,
    parts: impl IntoIterator<Item = &'a Geometry>,
    agent: &AgentType,
) -> u64 {
    parts
        .into_iter()
        .map(|part| part.input_hash(coord))
        .fold(geometry::hash_of_settings(agent), u64::wrapping_add)
}
