//! Paths between places.

use super::{Place, Query};
use crate::{Path, QueryError};

impl Query<'_> {
    /// The way from `start` to `goal`. If there is none, the path is
    /// [partial](crate::PathStatus::Partial) and ends at the reachable point nearest the goal.
    ///
    /// # Errors
    /// An end has no ground within the query's extents, or is not finite.
    pub fn path(&mut self, start: impl Into<Place>, goal: impl Into<Place>) -> Result<Path, QueryError> {
        let mut path = Path::default();
        self.path_into(start, goal, &mut path)?;
        Ok(path)
    }

    /// Like [`path`](Self::path), but reuses the memory of `path`.
    ///
    /// # Errors
    /// As for [`path`](Self::path). The path is then left as it was.
    pub fn path_into(
        &mut self,
        start: impl Into<Place>,
        goal: impl Into<Place>,
        path: &mut Path,
    ) -> Result<(), QueryError> {
        let (start, goal) = (self.locate(start)?, self.locate(goal)?);
        self.scratch.0.planner.plan(self.ground, start, goal, path);
        Ok(())
    }
}
