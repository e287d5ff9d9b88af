//! Turns a scene into a finished level: all that needs more than one tile.
//!
//! ```
//! use waymesh_core::{AgentType, Vec3};
//!
//! let floor = [[0.0, 0.0, 0.0], [0.0, 0.0, 40.0], [40.0, 0.0, 40.0], [40.0, 0.0, 0.0]].map(Vec3::from);
//! let navmesh = waymesh_build::bake_triangles(&floor, &[[0, 1, 2], [0, 2, 3]], &AgentType::default())?;
//! assert_eq!(navmesh.query().path([2.0, 0.0, 2.0], [20.0, 0.0, 26.0])?.length(), 30.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Module | Job |
//! |---|---|
//! | `bake` | A [`Build`]: bakes the tiles that have changed, then finds small islands and links, and culls |
//! | `cull` | Hides the ground that no seed point reaches |
//! | `prefab` | Bakes a prefab, all at once |
//! | `tables` | Makes the search tables |
//! | `folder` | Replaces a folder's navmesh in one step |
//! | `pack` | Writes a level as one `.waymesh` file |
//! | `shard` | One machine's share of a bake |
//! | `sources` | The files that a level was baked from, and whether they have changed |
//! | [`validate`] | Checks how polygons and tiles fit together |

#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::iter_over_hash_type))]

mod bake;
mod cull;
mod error;
mod folder;
mod pack;
mod prefab;
mod shard;
mod sources;
mod tables;
pub mod validate;

use std::path::Path;

use waymesh_core::{AgentType, Area, Scene, Vec3};
use waymesh_query::NavMesh;

pub use bake::{Build, world_record};
pub use cull::{Culled, LayerGeometry, cull};
pub use error::{BuildError, WriteError};
pub use folder::{FolderWriter, clear_folder, replace_file, write_folder};
pub use pack::pack;
pub use prefab::{bake_prefab, map, without_hidden};
pub use shard::Shard;
pub use sources::{Sources, changed_sources};
pub use tables::{TablesMade, add_tables};

/// Bakes the first agent type of `scene` in memory, on the current rayon pool. The navmesh is the one that
/// its folder would give: it has the scene's layers, links, gates, moving surfaces and costs.
///
/// For the bake's warnings, or for the other agent types, use a [`Build`].
///
/// # Errors
/// Nothing is walkable, or the level is too large for its settings.
pub fn bake_scene(scene: &Scene) -> Result<NavMesh, BuildError> {
    let mut first = scene.clone();
    first.set_agent_types(scene.agent_types().take(1).map(|(name, agent)| (name, agent.clone())))?;
    let mut build = Build::new(&first)?;
    // Loading makes them, which spares joining the tiles twice.
    build.skip_tables();
    Ok(NavMesh::from_store(&build.run_in_memory(false)?, None)?)
}

/// As [`bake_scene`], for a level that is one mesh. A floor's corners run anticlockwise seen from above.
///
/// # Errors
/// A triangle names a vertex that is not there, a setting is out of range, or as for `bake_scene`.
pub fn bake_triangles(
    vertices: &[Vec3],
    triangles: &[[u32; 3]],
    agent: &AgentType,
) -> Result<NavMesh, BuildError> {
    let mut scene = Scene::new();
    scene.set_agent_types([(AgentType::DEFAULT_NAME, agent.clone())])?;
    scene.add_triangles(vertices, triangles, Area::WALK)?;
    bake_scene(&scene)
}

/// Bakes every agent type, layer and prefab of `scene` into `folder`, on the current rayon pool, and
/// returns the warnings. Tiles of an earlier bake there are kept if they have not changed.
///
/// # Errors
/// Nothing is walkable, the level is too large for its settings, or the folder cannot be written.
/// An earlier bake there then stays whole.
pub fn bake_folder(scene: &Scene, folder: impl AsRef<Path>) -> Result<Vec<String>, BuildError> {
    let mut build = Build::new(scene)?;
    let writer = FolderWriter::open(folder.as_ref())?;
    build.reuse(&writer);
    build.run(writer, &[], || ())?;
    Ok(build.warnings)
}
