//! Any error, on its way to being an exception.

use std::any::Any;
use std::fmt::Display;

use waymesh_core::{Axes, Vec3};
use waymesh_crowd::CrowdError;
use waymesh_query::QueryError;

/// Why a call failed.
pub enum Failure {
    /// This Y-up point has no ground near it. The message waits until the caller's axes are known.
    OffMesh(Vec3),
    /// A message.
    Other(String),
}

/// What a call gives.
pub type Outcome<T = ()> = Result<T, Failure>;

impl<E: Display + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        let any: &dyn Any = &error;
        match (any.downcast_ref(), any.downcast_ref()) {
            (Some(&QueryError::OffMesh { point }), _)
            | (_, Some(&CrowdError::Query(QueryError::OffMesh { point }))) => Self::OffMesh(point),
            _ => Self::Other(error.to_string()),
        }
    }
}

impl Failure {
    /// What the exception says.
    pub fn message(self, axes: Axes) -> String {
        match self {
            Self::OffMesh(point) => {
                format!(
                    "no ground that the filter admits is near {}; move the point, or let it snap farther",
                    axes.to_level(point)
                )
            }
            Self::Other(message) => message,
        }
    }
}

/// `None` if a point has no ground near it.
pub fn on_mesh<T>(answer: Result<T, QueryError>) -> Outcome<Option<T>> {
    match answer {
        Err(QueryError::OffMesh { .. }) => Ok(None),
        answer => Ok(Some(answer?)),
    }
}
