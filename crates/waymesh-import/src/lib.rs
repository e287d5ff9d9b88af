//! Reads level files into meshes, and from them scenes to bake.
//!
//! ```
//! use waymesh_core::UpAxis;
//!
//! let mesh = waymesh_import::parse_obj("v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4")?;
//! let scene = mesh.to_scene(UpAxis::Y)?;
//! assert_eq!(scene.triangle_count(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Inside the crate
//!
//! A reader parses one format and knows nothing of navigation. `obj`, `gltf`, `fbx`, `stl` and `ply` give a [`Model`]: faces
//! with their objects, materials and properties. `map` gives brushes and entities, and `tiled` layers and shapes. `image`
//! makes terrains and 2D levels of pictures. `meaning` then applies the rules
//! that say what is a solid, a volume, a gate or a link, and makes the scene. `scene_file` puts several files
//! together, and `check` and `repair` look for faults in one.
//!
//! To add a mesh format, write a module that fills a [`Model`], as `obj` does, and add its extension to
//! `Format` in `file.rs`. The compiler then names each `match` that needs an arm. List the extension in
//! [`ImportError::UnknownFormat`] and in the command's help, and give it a target in `fuzz/`.

#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::iter_over_hash_type))]

mod backs;
mod brush;
pub mod check;
mod columns;
mod error;
#[cfg(feature = "fbx")]
mod fbx;
mod file;
mod gltf;
#[cfg(feature = "image")]
mod image;
mod level;
mod map;
mod meaning;
mod model;
mod navmesh;
mod obj;
#[cfg(feature = "ply")]
mod ply;
mod repair;
mod scene_file;
#[cfg(feature = "stl")]
mod stl;
#[cfg(feature = "tiled")]
mod tiled;
mod tracking;
mod triangulate;
mod up_axis;
mod watch;

pub use error::{ImportError, Problem};
pub use file::{
    MAX_FILE_BYTES, MAX_NESTING, MAX_TRIANGLES, is_mesh_file, read_model, read_model_with, read_text,
};
pub use level::{Connection, Level, Overrides, read_level};
pub use model::{Face, Model};
pub use navmesh::{Modelled, NavmeshError};
pub use obj::parse_obj;
pub use watch::Watch;
pub use waymesh_core::AgentTypeOverrides;
