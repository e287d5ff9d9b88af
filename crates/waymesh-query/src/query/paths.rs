//! Paths between places.

use super::{Buffers, Place, Query};
use crate::corridor::plan_between;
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
        let planner = &mut self.scratch.planner;
        planner.begin(self.view, self.quality, start, &[(goal, 0)]);
        planner.advance(self.view, usize::MAX, path);
        Ok(())
    }

    /// Whether the path from `start` to `goal` is complete. Unlike [`NavMesh::can_reach`](crate::NavMesh::can_reach), it
    /// takes in the filter, shut gates and the agent's size, and takes as long as a search.
    ///
    /// # Errors
    /// As for [`path`](Self::path).
    pub fn can_reach(&mut self, start: impl Into<Place>, goal: impl Into<Place>) -> Result<bool, QueryError> {
        let (start, goal) = (self.locate(start)?, self.locate(goal)?);
        Ok(plan_between(self, start, goal).is_complete())
    }

    /// The way to whichever of `goals` is cheapest to reach, found in one search. Returns that goal's index
    /// and the path. Goals with no ground near are passed over. If none can be reached, the path is partial,
    /// and heads for the one that is nearest in a straight line.
    ///
    /// # Errors
    /// There are no goals, a point is not finite, or the start or every goal has no ground near.
    pub fn path_to_nearest(
        &mut self,
        start: impl Into<Place>,
        goals: &[impl Into<Place> + Copy],
    ) -> Result<(usize, Path), QueryError> {
        let mut path = Path::default();
        Ok((self.path_to_nearest_into(start, goals, &mut path)?, path))
    }

    /// Like [`path_to_nearest`](Self::path_to_nearest), but reuses the memory of `path`.
    ///
    /// # Errors
    /// As for [`path_to_nearest`](Self::path_to_nearest). The path is then left as it was.
    pub fn path_to_nearest_into(
        &mut self,
        start: impl Into<Place>,
        goals: &[impl Into<Place> + Copy],
        path: &mut Path,
    ) -> Result<usize, QueryError> {
        let start = self.locate(start)?;
        let failure = self.locate_goals(goals)?;
        let failure =
            failure.unwrap_or(QueryError::OutOfRange { what: "the number of goals", range: "1 or more" });
        let Buffers { planner, goals, .. } = &mut *self.scratch;
        planner.begin(self.view, self.quality, start, goals);
        planner.advance(self.view, usize::MAX, path).ok_or(failure)
    }

    /// Lists those of `goals` that have ground near, and gives the error of the first that has none.
    pub(super) fn locate_goals(
        &mut self,
        goals: &[impl Into<Place> + Copy],
    ) -> Result<Option<QueryError>, QueryError> {
        let mut failure = None;
        self.scratch.goals.clear();
        for (number, &goal) in goals.iter().enumerate().rev() {
            match self.locate(goal) {
                Ok(goal) => self.scratch.goals.push((goal, number)),
                Err(error @ QueryError::OffMesh { .. }) => failure = Some(error),
                Err(error) => return Err(error),
            }
        }
        Ok(failure)
    }
}
