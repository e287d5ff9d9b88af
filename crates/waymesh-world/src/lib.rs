//! A level that changes while a game runs.
//!
//! A [`World`] holds meshes, obstacles, volumes, gates, links and moving surfaces, and keeps a
//! navmesh for each agent type up to date with them. Once it has settled, its tiles are those of a
//! fresh bake of the same things, byte for byte.
//!
//! ```
//! use waymesh_core::{Area, Obstacle, Scene, Shape, Vec3};
//! use waymesh_world::World;
//!
//! let floor = [[0.0, 0.0, 0.0], [0.0, 0.0, 4.0], [20.0, 0.0, 4.0], [20.0, 0.0, 0.0]];
//! let mut scene = Scene::new();
//! scene.add_triangles(&floor.map(Vec3::from), &[[0, 1, 2], [0, 2, 3]], Area::WALK)?;
//! let mut world = World::new(&scene)?;
//!
//! world.add(Obstacle::new(Shape::cuboid([1.0, 2.0, 4.0]), [10.0, 1.0, 2.0]))?;
//! world.update()?;
//! let path = world.navmesh().query().path([2.0, 0.0, 2.0], [18.0, 0.0, 2.0])?;
//! assert!(!path.is_complete());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Inside the crate
//!
//! | Module | Job |
//! |---|---|
//! | `world` | What a frame calls. It checks each change, and records what each id now is |
//! | `builder` | Traces changes to tiles, builds them, and renews generated links and search tables |
//! | `scheduler` | Runs the builder here, or lends it to a `pool` and takes it back, so that nothing in it needs a lock |
//! | `snapshot` | One version of the navmeshes. The builder works on a copy, and a commit swaps a pointer |
//! | `level` | What the world started as: a scene, or a baked level |
//! | `save` | The game's changes as bytes, and how they apply to a level that has been patched |
//!
//! Gates' states and placements' poses bypass the builder, and are copied into its snapshot when it comes back.

#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::iter_over_hash_type))]

mod builder;
mod component;
mod error;
mod gates;
mod level;
mod pool;
mod save;
mod scheduler;
mod snapshot;
mod world;

pub use component::{Component, Id, Movable};
pub use error::WorldError;
pub use pool::Pool;
pub use save::{Dropped, Restored};
pub use scheduler::Mode;
pub use world::{GateName, Pending, Snapshots, World, WorldQuery};
