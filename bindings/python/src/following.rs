//! Paths that are found or walked over many steps.

use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use waymesh::query::{self, NavMesh, PathSearch, PathStatus, Progress};
use waymesh::script::{CrossingReport, on_mesh};

use crate::arguments::{Object, Points, array, report, tuple};
use crate::path::Path;
use crate::query::Query;
use crate::work::lock;

/// A path that is found in slices, on the navmesh as it was when the search began.
#[pyclass(frozen, module = "waymesh")]
pub struct Search {
    query: Query,
    navmesh: Arc<NavMesh>,
    /// `None` if an end has no ground near it.
    search: Option<Mutex<PathSearch>>,
}

/// The way from a walker to its goal, for a program that does its own steering. It repairs itself as the ground changes.
#[pyclass(module = "waymesh")]
pub struct Corridor {
    query: Query,
    corridor: query::Corridor,
}

#[pymethods]
impl Query {
    /// Begins a search for `path`'s answer.
    fn search(&self, start: &Object, goal: &Object) -> PyResult<Search> {
        let (start, goal, mut search) = (self.point(start)?, self.point(goal)?, PathSearch::default());
        let begun = self.ask(|query| on_mesh(search.begin(query, start, goal)))?;
        Ok(Search {
            query: self.clone(),
            navmesh: self.ground.latest(),
            search: begun.map(|()| search.into()),
        })
    }

    /// A walker at `start`, with no goal yet.
    fn corridor(&self, start: &Object) -> PyResult<Corridor> {
        let start = self.point(start)?;
        Ok(Corridor {
            query: self.clone(),
            corridor: query::Corridor::new(self.ask(|query| Ok(query.nearest(start)?))?),
        })
    }
}

#[pymethods]
impl Search {
    /// Takes about this many steps, and gives the path once there is one.
    fn advance(&self, budget: usize) -> Option<Path> {
        let Some(search) = &self.search else { return Some(self.query.path_of(None, self.navmesh.clone())) };
        let mut search = lock(search);
        let Progress::Done(path) = search.advance(budget) else { return None };
        Some(self.query.path_of(Some(path.clone()), self.navmesh.clone()))
    }
}

#[pymethods]
impl Corridor {
    #[getter]
    fn position<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        tuple(py, self.query.axes(), self.query.ground.latest().position_of(self.corridor.position()))
    }

    /// Whether it leads all the way to its goal.
    #[getter]
    fn is_complete(&self) -> bool {
        self.corridor.status() == PathStatus::Complete
    }

    /// The corners end at its start. Once there, and when it is ready, call `cross`.
    #[getter]
    fn next_crossing<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let (navmesh, axes) = (self.query.ground.latest(), self.query.axes());
        report(
            py,
            "crossing",
            &self.corridor.next_crossing().map(|it| CrossingReport::of(&navmesh, axes, &it)),
        )
    }

    /// Finds the way to a goal.
    fn plan(&mut self, goal: &Object) -> PyResult<()> {
        let goal = self.query.point(goal)?;
        self.query.ask(|query| Ok(self.corridor.plan(query, goal)?))
    }

    /// Up to this many of the corners ahead.
    #[pyo3(signature = (most = 1))]
    fn corners<'py>(&mut self, py: Python<'py>, most: usize) -> PyResult<Points<'py>> {
        array(
            py,
            self.query.axes(),
            self.query.ask(|query| Ok(self.corridor.corners(query, most)?.to_vec()))?,
        )
    }

    /// Moves the walker a little way, sliding along walls, and gives where it then is.
    fn move_to<'py>(&mut self, target: &Object<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let (py, target) = (target.py(), self.query.point(target)?);
        self.query.position(py, self.query.ask(|query| Ok(self.corridor.move_to(query, target)?))?)
    }

    /// Likewise for the goal.
    fn move_goal<'py>(&mut self, target: &Object<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let (py, target) = (target.py(), self.query.point(target)?);
        self.query.position(py, self.query.ask(|query| Ok(self.corridor.move_goal(query, target)?))?)
    }

    /// Cuts out a detour that the walker has been pushed into, and says whether there was one.
    fn shorten(&mut self) -> PyResult<bool> {
        self.query.ask(|query| Ok(self.corridor.shorten(query)?))
    }

    /// Puts the walker at the end of the next crossing.
    fn cross<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.query.position(py, self.query.ask(|query| Ok(self.corridor.cross(query)?))?)
    }
}
