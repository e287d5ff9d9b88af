//! Why a query has no answer, or a change was refused.

use glam::Vec3;
use waymesh_core::{SceneError, TileCoord};

/// Why a query has no answer.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum QueryError {
    #[error("no ground that the filter admits is near {point}; move the point or widen the extents")]
    OffMesh { point: Vec3 },
    #[error("{what} must be {range}")]
    OutOfRange { what: &'static str, range: &'static str },
    #[error("the polygon's tile has been replaced or removed; look the polygon up again")]
    StalePolygon,
    #[error("a radius of {radius} is not from the baked {baked} to {most}; bake for the smallest agent")]
    Radius { radius: f32, baked: f32, most: f32 },
    #[error(
        "a height of {height} is not from the baked {baked} to {most}; bake for the shortest agent, with a max height \
         for the tallest"
    )]
    Height { height: f32, baked: f32, most: f32 },
    #[error("the ground that fits in tile {tile} makes no valid tile; try a slightly different radius")]
    Erosion { tile: TileCoord },
}

impl QueryError {
    pub(crate) fn unless(holds: bool, what: &'static str, range: &'static str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::OutOfRange { what, range }) }
    }

    pub(crate) fn check_point(point: Vec3) -> Result<(), Self> {
        Self::unless(point.is_finite(), "a point", "finite")
    }

    pub(crate) fn check_length(length: f32, what: &'static str) -> Result<(), Self> {
        Self::unless(length >= 0.0, what, "0 or more")
    }
}

/// Why a link, gate or surface was not changed. The navmesh is as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum EditError {
    #[error(transparent)]
    Invalid(#[from] SceneError),
    #[error("there is no gate {name:?}; `gates` lists those that the navmesh has")]
    UnknownGate { name: String },
    #[error("there is no prefab {name:?}; give its tiles to `set_prefab` first")]
    UnknownPrefab { name: String },
    #[error("the link has been removed")]
    StaleLink,
    #[error("the surface has been removed")]
    StaleSurface,
}
