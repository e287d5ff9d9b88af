//! A navmesh engine: it bakes levels into tiles and finds paths on them.
//!
//! This crate gathers Waymesh's libraries. The shared types are at its root, with what builds, writes and
//! reads a whole level. Each other library is a module behind a feature of the same name. All but `script` are on by
//! default. The readers of FBX, STL, PLY, images and Tiled maps are behind `formats`.
//!
//! ```
//! use waymesh::UpAxis;
//!
//! let level = waymesh::import::parse_obj("v 0 0 0\nv 0 0 40\nv 40 0 40\nv 40 0 0\nf 1 2 3 4")?;
//! let navmesh = waymesh::bake_scene(&level.to_scene(UpAxis::Y)?)?;
//! let path = navmesh.query().path([2.0, 0.0, 2.0], [20.0, 0.0, 26.0])?;
//! assert_eq!(path.length(), 30.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "bake")]
pub use waymesh_bake as bake;
#[cfg(feature = "build")]
pub use waymesh_build::{
    Build, BuildError, FolderWriter, WriteError, bake_scene, bake_triangles, changed_sources, clear_folder,
    pack, replace_file, write_folder,
};
pub use waymesh_core::{
    AgentType, AgentTypeOverrides, Area, AreaError, Areas, Axes, AxesError, BakedSurface, Coordinates,
    FloorPlan, Footprint, FormatError, Gate, Index, Layer, Layers, Link, LinkSettings, Mesh, Obstacle,
    Partition, Placement, PlayerMovement, Pose, Quat, Scene, SceneError, SceneFault, SettingError, Shape,
    Terrain, Tile, TileCoord, TileEntry, TileError, TileGrid, TileKey, UpAxis, Vec2, Vec3, Volume, glam,
};
#[cfg(feature = "crowd")]
pub use waymesh_crowd as crowd;
#[cfg(feature = "detour")]
pub use waymesh_detour as detour;
#[cfg(feature = "explain")]
pub use waymesh_explain as explain;
#[cfg(feature = "import")]
pub use waymesh_import as import;
#[cfg(feature = "script")]
pub use waymesh_script as script;
pub use waymesh_store::{LoadError, Store, read_index, read_index_for, read_indexes, read_tile};

/// Paths, raycasts and other queries on a navmesh.
#[cfg(feature = "query")]
pub mod query {
    #[cfg(feature = "edges")]
    pub use waymesh_edges as edge_path;
    pub use waymesh_query::*;
}

/// A level that changes while a game runs, and the bake that writes its folder.
#[cfg(feature = "world")]
pub mod world {
    pub use waymesh_build::bake_folder;
    pub use waymesh_world::*;
}

/// The pages whose Rust examples the tests compile and run.
#[cfg(doctest)]
mod pages {
    #[doc = include_str!("../../../README.md")]
    mod readme {}
    #[doc = include_str!("../../../docs/agents.md")]
    mod agents {}
    #[doc = include_str!("../../../docs/brushes.md")]
    mod brushes {}
    #[doc = include_str!("../../../docs/detour.md")]
    mod detour {}
    #[doc = include_str!("../../../docs/edge-paths.md")]
    mod edge_paths {}
    #[doc = include_str!("../../../docs/explain.md")]
    mod explain {}
    #[doc = include_str!("../../../docs/levels.md")]
    mod levels {}
    #[doc = include_str!("../../../docs/links.md")]
    mod links {}
    #[doc = include_str!("../../../docs/queries.md")]
    mod queries {}
    #[doc = include_str!("../../../docs/settings.md")]
    mod settings {}
    #[doc = include_str!("../../../docs/sizes.md")]
    mod sizes {}
    #[doc = include_str!("../../../docs/terrain.md")]
    mod terrain {}
    #[doc = include_str!("../../../docs/2d.md")]
    mod two_dimensions {}
    #[doc = include_str!("../../../docs/viewer.md")]
    mod viewer {}
    #[doc = include_str!("../../../docs/world.md")]
    mod world {}
    #[doc = concat!("```\n", include_str!("../examples/bridge.rs"), "```")]
    mod bridge {}
    #[doc = concat!("```\n", include_str!("../examples/chase.rs"), "```")]
    mod chase {}
    #[doc = concat!("```\n", include_str!("../examples/door.rs"), "```")]
    mod door {}
    #[doc = concat!("```\n", include_str!("../examples/lift.rs"), "```")]
    mod lift {}
}
