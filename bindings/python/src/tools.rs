//! Checks, edge paths and the command.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use numpy::ToPyArray;
use pyo3::prelude::*;
use waymesh::Axes;
use waymesh::import::Face;
use waymesh::import::check::{Options, check_mesh};
use waymesh::query::edge_path::{self, Measure, Order, Rules, TieBreak};
use waymesh::script::Outcome;
use waymesh_cli::CheckReport;

use crate::arguments::{Object, model, points, record, up_axis};
use crate::errors::OrRaise;
use crate::work::interruptibly;

/// Finds what will hurt a bake, in a level file or in vertices and faces, and a scene's points that do not connect.
#[pyfunction]
#[pyo3(signature = (level, faces = None, *, up = None, height = 2.0, brushes = false, grid = None))]
pub fn check<'py>(
    level: &Object<'py>,
    faces: Option<&Object>,
    up: Option<&str>,
    height: f64,
    brushes: bool,
    grid: Option<f64>,
) -> PyResult<Object<'py>> {
    if !grid.into_iter().chain([height]).all(|length| length > 0.0 && length.is_finite()) {
        return Err("height and grid must be above 0, and finite").or_raise();
    }
    let (py, mut options) = (level.py(), Options::default());
    (options.up, options.is_up_given) = (up_axis(up.unwrap_or("y"))?, up.is_some());
    (options.agent_height, options.brushes, options.grid) = (height, brushes, grid);
    let found = match faces {
        Some(faces) => {
            let mesh = model(Axes::default(), level, faces)?;
            interruptibly(py, move |_| check_mesh("arrays".as_ref(), &mesh, &options).into())?
        }
        None => {
            let file: PathBuf = level.extract()?;
            interruptibly(py, move |_| CheckReport::of_level(&file, &options))?
                .map_err(|error| format!("{error:#}"))
                .or_raise()?
        }
    };
    record(py, "check_report", (serde_json::to_string(&found).or_raise()?, found.to_string()))
}

/// The edges of a mesh. Quads and larger faces have no diagonals, and vertices in one place count as one.
#[pyclass(frozen, module = "waymesh")]
pub struct EdgeGraph(Arc<edge_path::EdgeGraph>);

fn choose<T: Copy>(what: &str, name: &str, options: &[(&str, T)]) -> Outcome<T> {
    let unknown = || {
        format!("{what} is {name:?}, but must be one of {:?}", Vec::from_iter(options.iter().map(|it| it.0)))
    };
    Ok(options.iter().find(|option| option.0 == name).ok_or_else(unknown)?.1)
}

#[pymethods]
impl EdgeGraph {
    #[new]
    fn new(vertices: &Object, faces: &Object) -> PyResult<Self> {
        let mesh = model(Axes::default(), vertices, faces)?;
        let graph = move |_: &_| {
            edge_path::EdgeGraph::new(mesh.vertices().iter().copied(), mesh.faces().map(Face::corners))
        };
        Ok(Self(Arc::new(interruptibly(vertices.py(), graph)?.or_raise()?)))
    }

    /// The path along edges that visits `stops`, which are vertices. `colours` has a row for each vertex.
    #[pyo3(signature = (stops, *, by = "hops", tie_break = "line", order = "given", colours = None))]
    fn path<'py>(
        &self,
        stops: &Object<'py>,
        by: &str,
        tie_break: &str,
        order: &str,
        colours: Option<&Object>,
    ) -> PyResult<Object<'py>> {
        let (py, graph, tie_break) = (stops.py(), self.0.clone(), tie_break.to_owned());
        let stops = stops.try_iter()?.map(|stop| stop?.extract()).collect::<PyResult<Vec<u32>>>()?;
        let by = choose("by", by, &[("hops", Measure::Hops), ("length", Measure::Length)]).or_raise()?;
        let order = choose("order", order, &[("given", Order::Given), ("best", Order::Best)]).or_raise()?;
        let colours = colours.map_or(Ok(Vec::new()), |it| points(Axes::default(), "colours", it))?;
        let found = interruptibly(py, move |_| -> Outcome<_> {
            use TieBreak::{Angle, Colour, Hops, Index, Length, Line};
            let all = [
                ("line", Line),
                ("angle", Angle),
                ("length", Length),
                ("hops", Hops),
                ("index", Index),
                ("colour", Colour(&colours)),
            ];
            Ok(graph.path(
                &stops,
                Rules::default().by(by).order(order).tie_break(choose("tie_break", &tie_break, &all)?),
            )?)
        });
        let path = found?.or_raise()?;
        record(py, "EdgePath", (path.vertices().to_pyarray(py), path.stops().to_pyarray(py), path.length()))
    }
}

/// Runs the `waymesh` command, and gives its exit status.
#[pyfunction]
pub fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| waymesh_cli::run("waymesh", arguments, None))
}
