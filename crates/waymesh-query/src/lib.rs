//! Paths, raycasts and other queries on a navmesh. This is what a game links.
//!
//! Load a [`NavMesh`], take a [`Query`] of it, and ask. Everything is Y-up and in the level's own
//! units. "Plan view" is the x-z plane.

mod corridor;
pub mod debug;
pub mod edge_path;
mod error;
mod filter;
mod guide;
mod mesh;
mod path;
mod plan;
mod query;
mod search;
mod ways;

pub use corridor::Corridor;
#[doc(hidden)]
pub use corridor::{RawCorridor, RawSpot};
pub use error::{EditError, QueryError};
pub use filter::Filter;
pub use guide::Survey;
pub use mesh::{
    Exit, GateId, Island, NavMesh, Neighbour, Polygon, PolygonId, PreparedTile, Surface, SurfaceId,
};
pub use path::{AreaChange, Crossing, CrossingKind, Path, PathStatus};
pub use query::{
    Extents, NearestWall, PathSearch, Place, Progress, Quality, Query, Ray, RayEnd, Reached, Scratch, Spot,
    Wall,
};
/// The types that this crate shares with the baker, such as `Vec3`, `Area` and `Index`.
pub use waymesh_core;
pub use ways::{LinkId, LooseEnd};
