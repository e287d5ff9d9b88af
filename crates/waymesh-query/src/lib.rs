//! Paths, raycasts and other queries on a navmesh. This is what a game links.
//!
//! Load a [`NavMesh`], take a [`Query`] of it, and ask. Everything is Y-up and in the level's own units.
//! "Plan view" is the x-z plane.
//!
//! # Reading the source
//!
//! | Module | Job |
//! |---|---|
//! | `mesh` | The tiles, and the portals that join their polygons. Start here for the words that the rest use |
//! | `links` | Off-mesh links, and the docks of moving surfaces |
//! | `filter` | Which polygons and links a query may use, and what they cost |
//! | `query` | The public questions, and how to add one |
//! | `search` | Which polygons a path crosses, and how a path is found from end to end |
//! | `graph` | The visibility graph that the search runs on |
//! | `tables` | That graph as a bake stores it, with the landmark heuristic, and their upkeep |
//! | `path`, `funnel` | The line through the polygons that a search chose |
//! | `clearance` | Agents that are wider than the baked one |
//! | `corridor` | A path that is kept up to date while it is walked |

#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::iter_over_hash_type))]

mod clearance;
mod corridor;
pub mod debug;
mod error;
mod filter;
mod funnel;
mod graph;
mod links;
mod mesh;
mod path;
mod query;
pub mod save;
mod search;
mod tables;

pub use corridor::Corridor;
pub use error::{EditError, QueryError};
pub use filter::Filter;
pub use links::{LinkId, LooseEnd};
pub use mesh::{
    Exit, GateId, Island, NavMesh, Neighbour, Polygon, PolygonId, PreparedTile, Surface, SurfaceId,
};
pub use path::{AreaChange, Crossing, CrossingKind, Path, PathStatus};
pub use query::{
    DistanceTable, Extents, NearestWall, PathSearch, Place, Progress, Quality, Query, Ray, RayEnd, Reached,
    Spot, Wall,
};
pub use tables::Survey;
/// The types that this crate shares with the baker, such as `Vec3`, `Area` and `Index`.
pub use waymesh_core;
/// Reading baked levels, and `LoadError`.
pub use waymesh_store;
