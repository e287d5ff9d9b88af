//! Why a query has no answer.

use glam::Vec3;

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
