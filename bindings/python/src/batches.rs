//! Questions by the thousand: arrays in, and arrays out. A point that has no ground near it gives NaN.

use std::cell::RefCell;
use std::sync::atomic::Ordering::Relaxed;

use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use rayon::prelude::*;
use waymesh::Vec3;
use waymesh::query::{self, QueryError, RayEnd, Spot};
use waymesh::script::{Outcome, on_mesh};

use crate::arguments::{Object, Points, array, points, record};
use crate::errors::OrRaise;
use crate::query::{Query, seed_or_any};
use crate::work::interruptibly;

type Column<'py, T> = Bound<'py, PyArray1<T>>;

/// Enough rows to pay for handing them to another thread.
const LEAST_PER_TASK: usize = 8;
/// Answers are held in memory, and an allocation that fails would end the process.
const MAX_ANSWERS: usize = 1 << 30;

thread_local! {
    static PATH: RefCell<query::Path> = RefCell::default();
}

/// What a batch keeps of a path.
struct FoundPath {
    is_complete: bool,
    length: f32,
    cost: f32,
    points: Vec<Vec3>,
    goal: usize,
}

impl Query {
    /// The answer for each row, or `None` where a point is off the mesh.
    fn each<Row: Send + Sync + 'static, T: Send + 'static>(
        &self,
        py: Python,
        rows: Vec<Row>,
        answer: impl Fn(&mut query::Query, &Row) -> Result<T, QueryError> + Send + Sync + 'static,
    ) -> PyResult<Vec<Option<T>>> {
        let (navmesh, settings) = (self.ground.latest(), self.settings.clone());
        let answers = interruptibly(py, move |stop| {
            let one = |query: &mut Outcome<query::Query>, row: &Row| match query {
                Ok(query) if !stop.load(Relaxed) => on_mesh(answer(query, row)),
                _ => Err("the batch was stopped".into()),
            };
            settings.query(&navmesh)?;
            rows.par_iter()
                .with_min_len(LEAST_PER_TASK)
                .map_init(|| settings.query(&navmesh), one)
                .collect::<Outcome<_>>()
        });
        answers?.or_raise()
    }

    /// Row by row. One point on either side goes with all on the other.
    fn pairs(&self, [first, second]: [(&str, &Object); 2]) -> PyResult<Vec<[Vec3; 2]>> {
        let (starts, ends) =
            (points(self.axes(), first.0, first.1)?, points(self.axes(), second.0, second.1)?);
        let count = match [starts.len(), ends.len()] {
            [1, count] | [count, 1] => count,
            [count, other] if count == other => count,
            [count, other] => {
                return Err(format!(
                    "there are {count} {} and {other} {}; give as many, or one",
                    first.0, second.0
                ))
                .or_raise();
            }
        };
        Ok((0..count).map(|row| [starts[row % starts.len()], ends[row % ends.len()]]).collect())
    }

    fn find_paths<'py, Row: Send + Sync + 'static>(
        &self,
        py: Python<'py>,
        rows: Vec<Row>,
        find: impl Fn(&mut query::Query, &Row, &mut query::Path) -> Result<usize, QueryError>
        + Send
        + Sync
        + 'static,
    ) -> PyResult<(Column<'py, i64>, Object<'py>)> {
        let is_on_ground = self.settings.options.on_ground;
        let found = self.each(py, rows, move |query, row| {
            PATH.with_borrow_mut(|path| {
                let goal = find(query, row, path)?;
                let points =
                    if is_on_ground { path.on_ground(query.navmesh())? } else { path.corners().into() };
                Ok(FoundPath {
                    is_complete: path.is_complete(),
                    length: path.length(),
                    cost: path.cost(),
                    points,
                    goal,
                })
            })
        })?;
        let (mut offsets, mut end) = (vec![0], 0);
        offsets.extend(found.iter().map(|path| {
            end += path.as_ref().map_or(0, |it| it.points.len() as i64);
            end
        }));
        let fields = (
            column(py, &found, false, |it| it.is_complete),
            column(py, &found, f32::NAN, |it| it.length),
            column(py, &found, f32::NAN, |it| it.cost),
            array(py, self.axes(), found.iter().flatten().flat_map(|it| it.points.iter().copied()))?,
            offsets.into_pyarray(py),
        );
        Ok((column(py, &found, -1, |it| it.goal as i64), record(py, "Paths", fields)?))
    }

    fn rows<'py, T>(
        &self,
        py: Python<'py>,
        found: &[Option<T>],
        point: impl Fn(&T) -> Option<Vec3>,
    ) -> PyResult<Points<'py>> {
        array(py, self.axes(), found.iter().map(|it| it.as_ref().and_then(&point).unwrap_or(Vec3::NAN)))
    }

    fn positions<'py>(&self, py: Python<'py>, spots: &[Option<Spot>]) -> PyResult<Points<'py>> {
        self.rows(py, spots, |spot| Some(spot.position()))
    }
}

fn column<'py, T, E: numpy::Element + Copy>(
    py: Python<'py>,
    found: &[Option<T>],
    none: E,
    of: impl Fn(&T) -> E,
) -> Column<'py, E> {
    PyArray1::from_iter(py, found.iter().map(|it| it.as_ref().map_or(none, &of)))
}

fn check_count(count: usize) -> PyResult<()> {
    (count <= MAX_ANSWERS)
        .then_some(())
        .ok_or_else(|| format!("{count} answers are too many for one batch; ask for {MAX_ANSWERS} at most"))
        .or_raise()
}

#[pymethods]
impl Query {
    /// `path` for each row. One start goes with all the goals, and one goal with all the starts.
    fn paths<'py>(&self, starts: &Object<'py>, goals: &Object) -> PyResult<Object<'py>> {
        let pairs = self.pairs([("starts", starts), ("goals", goals)])?;
        Ok(self
            .find_paths(starts.py(), pairs, |query, &[start, goal], path| {
                query.path_into(start, goal, path).map(|()| 0)
            })?
            .1)
    }

    /// `path_to_nearest` from each start: the row of each one's goal, or -1, and the paths.
    fn paths_to_nearest<'py>(
        &self,
        starts: &Object<'py>,
        goals: &Object,
    ) -> PyResult<(Column<'py, i64>, Object<'py>)> {
        let (rows, goals) = (points(self.axes(), "starts", starts)?, points(self.axes(), "goals", goals)?);
        self.find_paths(starts.py(), rows, move |query, &start, path| {
            query.path_to_nearest_into(start, &goals, path)
        })
    }

    /// `can_reach` for each row.
    fn can_reach_each<'py>(&self, starts: &Object<'py>, goals: &Object) -> PyResult<Column<'py, bool>> {
        let (py, pairs) = (starts.py(), self.pairs([("starts", starts), ("goals", goals)])?);
        Ok(column(
            py,
            &self.each(py, pairs, |query, &[start, goal]| query.can_reach(start, goal))?,
            false,
            |&it| it,
        ))
    }

    /// `distances` from each start, with a row for each.
    #[pyo3(signature = (starts, goals, limit = f32::INFINITY))]
    fn distance_table<'py>(
        &self,
        starts: &Object<'py>,
        goals: &Object,
        limit: f32,
    ) -> PyResult<Bound<'py, PyArray2<f32>>> {
        let (rows, goals) = (points(self.axes(), "starts", starts)?, points(self.axes(), "goals", goals)?);
        let shape = [rows.len(), goals.len()];
        check_count(shape[0].saturating_mul(shape[1]))?;
        let found = self.each(starts.py(), rows, move |query, &start| {
            Ok(query.distances(start, &goals, limit)?.to_vec())
        })?;
        let costs = found.into_iter().flat_map(|row| row.unwrap_or_else(|| vec![f32::NAN; shape[1]]));
        PyArray1::from_iter(starts.py(), costs).reshape(shape)
    }

    /// `nearest` for each row.
    fn nearest_points<'py>(&self, points: &Object<'py>) -> PyResult<Points<'py>> {
        let (py, rows) = (points.py(), self::points(self.axes(), "points", points)?);
        self.positions(py, &self.each(py, rows, |query, &point| query.nearest(point))?)
    }

    /// `height_at` for each row.
    fn heights_at<'py>(&self, points: &Object<'py>) -> PyResult<Column<'py, f32>> {
        let (py, rows) = (points.py(), self::points(self.axes(), "points", points)?);
        Ok(column(py, &self.each(py, rows, |query, &point| query.height_at(point))?, f32::NAN, |&it| it))
    }

    /// `raycast` for each row.
    fn raycasts<'py>(&self, starts: &Object<'py>, targets: &Object) -> PyResult<Object<'py>> {
        let (py, pairs) = (starts.py(), self.pairs([("starts", starts), ("targets", targets)])?);
        let rays = self.each(py, pairs, |query, &[start, target]| query.raycast(start, target))?;
        let normals = self
            .rows(py, &rays, |ray| if let RayEnd::Wall { normal } = ray.end { Some(normal) } else { None })?;
        let (stops, shares) = (
            self.rows(py, &rays, |ray| Some(ray.stop.position()))?,
            column(py, &rays, f32::NAN, |ray| ray.share),
        );
        record(py, "Rays", (column(py, &rays, false, |ray| ray.is_clear()), stops, shares, normals))
    }

    /// `move_along` for each row.
    fn moves_along<'py>(&self, starts: &Object<'py>, targets: &Object) -> PyResult<Points<'py>> {
        let (py, pairs) = (starts.py(), self.pairs([("starts", starts), ("targets", targets)])?);
        self.positions(py, &self.each(py, pairs, |query, &[start, target]| query.move_along(start, target))?)
    }

    /// `random_point` for this seed and those that follow it.
    #[pyo3(signature = (count, seed = None))]
    fn random_points<'py>(&self, py: Python<'py>, count: usize, seed: Option<u64>) -> PyResult<Points<'py>> {
        let first = check_count(count).and_then(|()| seed_or_any(py, seed))?;
        let seeds = (0..count as u64).map(|row| first.wrapping_add(row)).collect();
        let spots = self.each(py, seeds, |query, &seed| Ok(query.random_point(seed)))?;
        self.rows(py, &spots, |spot| spot.map(|it| it.position()))
    }

    /// `random_point_near` for each row, likewise.
    #[pyo3(signature = (centers, radius, seed = None))]
    fn random_points_near<'py>(
        &self,
        centers: &Object<'py>,
        radius: f32,
        seed: Option<u64>,
    ) -> PyResult<Points<'py>> {
        let (py, first) = (centers.py(), seed_or_any(centers.py(), seed)?);
        let rows =
            (0..).map(|row| first.wrapping_add(row)).zip(points(self.axes(), "centers", centers)?).collect();
        self.positions(
            py,
            &self.each(py, rows, move |query, &(seed, center)| {
                query.random_point_near(center, radius, seed)
            })?,
        )
    }

    /// `nearest_wall` for each row. Where no wall is within the radius, the distance is infinite.
    #[pyo3(signature = (centers, radius = f32::INFINITY))]
    fn nearest_walls<'py>(&self, centers: &Object<'py>, radius: f32) -> PyResult<Object<'py>> {
        let (py, rows) = (centers.py(), points(self.axes(), "centers", centers)?);
        let walls = self.each(py, rows, move |query, &center| query.nearest_wall(center, radius))?;
        let nearest = self.rows(py, &walls, |found| found.map(|it| it.spot.position()))?;
        let normals = self.rows(py, &walls, |found| found.map(|it| it.wall.normal))?;
        let distances = column(py, &walls, f32::NAN, |found| found.map_or(f32::INFINITY, |it| it.distance));
        record(py, "NearestWalls", (nearest, normals, distances))
    }
}
