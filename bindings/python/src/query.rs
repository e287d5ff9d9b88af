//! Questions, one at a time. They are too short to let go of the GIL.

use std::sync::Arc;

use numpy::{PyArray1, ToPyArray};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use waymesh::query::{self, NavMesh, PolygonId, RayEnd, Spot, Wall};
use waymesh::script::{Outcome, PolygonReport, QuerySettings, on_mesh};
use waymesh::{Axes, Vec3};

use crate::arguments::{self, Object, points, record, report, tuple};
use crate::errors::OrRaise;
use crate::navmesh::Ground;
use crate::path::Path;

type Point<'py> = Bound<'py, PyTuple>;

/// Questions about a navmesh as it is when they are asked. Each point snaps to the nearest ground.
#[pyclass(frozen, subclass, module = "waymesh")]
#[derive(Clone)]
pub struct Query {
    pub ground: Arc<Ground>,
    pub settings: Arc<QuerySettings>,
}

impl Query {
    pub fn axes(&self) -> Axes {
        self.ground.axes
    }

    pub fn point(&self, point: &Object) -> PyResult<Vec3> {
        arguments::point(self.axes(), point)
    }

    pub fn ask<T>(&self, question: impl FnOnce(&mut query::Query) -> Outcome<T>) -> PyResult<T> {
        self.ask_of(&self.ground.latest(), question)
    }

    fn ask_of<T>(
        &self,
        navmesh: &NavMesh,
        question: impl FnOnce(&mut query::Query) -> Outcome<T>,
    ) -> PyResult<T> {
        self.settings.query(navmesh).and_then(|mut query| question(&mut query)).or_raise_in(self.axes())
    }

    pub fn path_of(&self, found: Option<query::Path>, navmesh: Arc<NavMesh>) -> Path {
        Path { found, navmesh, axes: self.axes(), is_on_ground: self.settings.options.on_ground }
    }

    pub fn position<'py>(&self, py: Python<'py>, spot: Spot) -> PyResult<Point<'py>> {
        tuple(py, self.axes(), spot.position())
    }

    fn wall<'py>(&self, py: Python<'py>, wall: &Wall) -> PyResult<Object<'py>> {
        let [start, end, normal] =
            [wall.ends[0], wall.ends[1], wall.normal].map(|it| tuple(py, self.axes(), it));
        record(py, "Wall", (start?, end?, normal?))
    }

    fn polygons<'py>(
        &self,
        py: Python<'py>,
        find: impl FnOnce(&mut query::Query) -> Outcome<(Vec<PolygonId>, Vec<f32>)>,
    ) -> PyResult<Object<'py>> {
        let found = self.ask(|query| {
            let (ids, costs) = find(query)?;
            PolygonReport::of_all(query.navmesh(), self.axes(), &ids, &costs)
        });
        report(py, "polygons", &found?)
    }
}

pub fn seed_or_any(py: Python, seed: Option<u64>) -> PyResult<u64> {
    seed.map_or_else(|| py.import("random")?.call_method1("getrandbits", (64,))?.extract(), Ok)
}

#[pymethods]
impl Query {
    /// The shortest way.
    fn path(&self, start: &Object, goal: &Object) -> PyResult<Path> {
        let (start, goal, navmesh) = (self.point(start)?, self.point(goal)?, self.ground.latest());
        Ok(self.path_of(self.ask_of(&navmesh, |query| on_mesh(query.path(start, goal)))?, navmesh))
    }

    /// The way to whichever goal is cheapest to reach, in one search, with that goal's row. Off-mesh, the row is None.
    fn path_to_nearest(&self, start: &Object, goals: &Object) -> PyResult<(Option<usize>, Path)> {
        let (start, goals, navmesh) =
            (self.point(start)?, points(self.axes(), "goals", goals)?, self.ground.latest());
        let (goal, path) =
            self.ask_of(&navmesh, |query| on_mesh(query.path_to_nearest(start, &goals)))?.unzip();
        Ok((goal, self.path_of(path, navmesh)))
    }

    /// Whether there is a way. There is none to or from a point that has no ground near it.
    fn can_reach(&self, start: &Object, goal: &Object) -> PyResult<bool> {
        let (start, goal) = (self.point(start)?, self.point(goal)?);
        Ok(self.ask(|query| on_mesh(query.can_reach(start, goal)))? == Some(true))
    }

    /// The cost of the way to each goal, in one search. It is infinite if there is none within the limit.
    #[pyo3(signature = (start, goals, limit = f32::INFINITY))]
    fn distances<'py>(
        &self,
        start: &Object<'py>,
        goals: &Object,
        limit: f32,
    ) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let (py, start, goals) = (start.py(), self.point(start)?, points(self.axes(), "goals", goals)?);
        Ok(py
            .detach(|| self.ask(|query| Ok(query.distances(start, &goals, limit)?.to_vec())))?
            .to_pyarray(py))
    }

    /// The nearest ground, if any is near.
    fn nearest<'py>(&self, point: &Object<'py>) -> PyResult<Option<Point<'py>>> {
        let (py, point) = (point.py(), self.point(point)?);
        self.ask(|query| on_mesh(query.nearest(point)))?.map(|spot| self.position(py, spot)).transpose()
    }

    /// The height of the ground straight above or below, if any is near.
    fn height_at(&self, point: &Object) -> PyResult<Option<f32>> {
        let point = self.point(point)?;
        self.ask(|query| on_mesh(query.height_at(point)))
    }

    /// How far a straight walk gets.
    fn raycast<'py>(&self, start: &Object<'py>, target: &Object) -> PyResult<Object<'py>> {
        let (py, start, target) = (start.py(), self.point(start)?, self.point(target)?);
        let ray = self.ask(|query| Ok(query.raycast(start, target)?))?;
        let normal =
            if let RayEnd::Wall { normal } = ray.end { Some(tuple(py, self.axes(), normal)?) } else { None };
        record(py, "Ray", (ray.is_clear(), self.position(py, ray.stop)?, ray.share, normal))
    }

    /// Where a short move ends that slides along walls.
    fn move_along<'py>(&self, start: &Object<'py>, target: &Object) -> PyResult<Point<'py>> {
        let (py, start, target) = (start.py(), self.point(start)?, self.point(target)?);
        self.position(py, self.ask(|query| Ok(query.move_along(start, target)?))?)
    }

    /// A point anywhere on the ground, if there is any. A seed gives the same one on every machine.
    #[pyo3(signature = (seed = None))]
    fn random_point<'py>(&self, py: Python<'py>, seed: Option<u64>) -> PyResult<Option<Point<'py>>> {
        let seed = seed_or_any(py, seed)?;
        self.ask(|query| Ok(query.random_point(seed)))?.map(|spot| self.position(py, spot)).transpose()
    }

    /// Likewise, on ground that can be reached without leaving a circle.
    #[pyo3(signature = (center, radius, seed = None))]
    fn random_point_near<'py>(
        &self,
        center: &Object<'py>,
        radius: f32,
        seed: Option<u64>,
    ) -> PyResult<Point<'py>> {
        let (py, seed, center) = (center.py(), seed_or_any(center.py(), seed)?, self.point(center)?);
        self.position(py, self.ask(|query| Ok(query.random_point_near(center, radius, seed)?))?)
    }

    /// The nearest wall on the same storey, if one is within the radius.
    #[pyo3(signature = (center, radius = f32::INFINITY))]
    fn nearest_wall<'py>(&self, center: &Object<'py>, radius: f32) -> PyResult<Option<Object<'py>>> {
        let (py, center) = (center.py(), self.point(center)?);
        let Some(found) = self.ask(|query| Ok(query.nearest_wall(center, radius)?))? else { return Ok(None) };
        record(
            py,
            "NearestWall",
            (self.wall(py, &found.wall)?, self.position(py, found.spot)?, found.distance),
        )
        .map(Some)
    }

    /// All those within the radius.
    fn walls_near<'py>(&self, center: &Object<'py>, radius: f32) -> PyResult<Vec<Object<'py>>> {
        let (py, center) = (center.py(), self.point(center)?);
        self.ask(|query| Ok(query.walls_near(center, radius)?.to_vec()))?
            .iter()
            .map(|wall| self.wall(py, wall))
            .collect()
    }

    /// The polygons in the box between two corners, connected or not.
    fn polygons_in_box<'py>(&self, corner: &Object<'py>, opposite: &Object) -> PyResult<Object<'py>> {
        let (py, corner, opposite) = (corner.py(), self.point(corner)?, self.point(opposite)?);
        self.polygons(py, |query| Ok((query.polygons_in_box(corner, opposite)?.into(), Vec::new())))
    }

    /// Those that can be reached without leaving the circle.
    fn polygons_in_circle<'py>(&self, center: &Object<'py>, radius: f32) -> PyResult<Object<'py>> {
        let (py, center) = (center.py(), self.point(center)?);
        self.polygons(py, |query| Ok((query.polygons_in_circle(center, radius)?.into(), Vec::new())))
    }

    /// Those that can be reached without leaving a convex shape.
    fn polygons_in_shape<'py>(&self, start: &Object<'py>, shape: &Object) -> PyResult<Object<'py>> {
        let (py, start, shape) = (start.py(), self.point(start)?, points(self.axes(), "shape", shape)?);
        self.polygons(py, |query| Ok((query.polygons_in_shape(start, &shape)?.into(), Vec::new())))
    }

    /// Those that can be reached within a cost, cheapest first.
    fn reachable_within<'py>(&self, start: &Object<'py>, cost: f32) -> PyResult<Object<'py>> {
        let (py, start) = (start.py(), self.point(start)?);
        self.polygons(py, |query| {
            Ok(query.reachable_within(start, cost)?.iter().map(|it| (it.polygon, it.cost)).unzip())
        })
    }
}
