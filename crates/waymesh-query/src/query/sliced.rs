//! A search that is spread over frames.

use super::{Place, Query};
use crate::clearance::AgentSize;
use crate::filter::FilteredMesh;
use crate::search::PathPlanner;
use crate::{Filter, NavMesh, Path, QueryError};

/// How far a [`PathSearch`] has got.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// No search has been begun.
    Idle,
    /// There is more to do. This says nothing of whether the goal can be reached.
    OutOfBudget,
    /// The same path that [`Query::path`] gives, complete or partial.
    Done(&'a Path),
}

/// A path search that runs in slices. Keep it for the next search, which then allocates nothing.
///
/// It holds a snapshot of the navmesh, which may go on changing meanwhile.
#[derive(Debug, Default)]
pub struct PathSearch {
    /// Only while there is more to do, so that a finished search keeps no old tiles alive.
    setting: Option<(NavMesh, Filter, AgentSize)>,
    planner: PathPlanner,
    path: Path,
}

impl PathSearch {
    /// Drops any earlier search, and begins one with the navmesh and settings of `query`.
    ///
    /// # Errors
    /// As for [`Query::path`]. Any earlier search then goes on.
    pub fn begin(
        &mut self,
        query: &Query<'_>,
        start: impl Into<Place>,
        goal: impl Into<Place>,
    ) -> Result<(), QueryError> {
        let (start, goal) = (query.locate(start)?, query.locate(goal)?);
        self.planner.begin(query.view, query.quality, start, &[(goal, 0)]);
        self.setting = Some((query.view.mesh.clone(), query.view.filter.clone(), query.view.size));
        Ok(())
    }

    /// Takes up to `budget` steps. A step is about the work of looking across eight polygons. All that can be seen
    /// from one point is looked at in one go, and what that takes beyond the budget is counted against the next.
    pub fn advance(&mut self, budget: usize) -> Progress<'_> {
        if let Some((mesh, filter, size)) = &self.setting {
            if self
                .planner
                .advance(FilteredMesh::new(mesh, filter).with_size(*size), budget, &mut self.path)
                .is_none()
            {
                return Progress::OutOfBudget;
            }
            self.setting = None;
        }
        if self.path.corners().is_empty() { Progress::Idle } else { Progress::Done(&self.path) }
    }

    /// How many steps this search has taken so far.
    pub fn steps(&self) -> usize {
        self.planner.work
    }
}
