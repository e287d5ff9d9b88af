//! A path.

use std::sync::Arc;

use pyo3::prelude::*;
use waymesh::Axes;
use waymesh::query::{self, NavMesh};
use waymesh::script::CrossingReport;
use waymesh_cli::picture::{Look, Marks};

use crate::arguments::{Object, Points, array, report};
use crate::errors::OrRaise;
use crate::navmesh::{NOTEBOOK_PIXELS, picture};

/// The shortest way between two points.
#[pyclass(frozen, module = "waymesh")]
pub struct Path {
    /// `None` if an end has no ground near it.
    pub found: Option<query::Path>,
    /// As it was then.
    pub navmesh: Arc<NavMesh>,
    pub axes: Axes,
    pub is_on_ground: bool,
}

pub fn status(path: Option<&query::Path>) -> &'static str {
    path.map_or("off-mesh", |path| if path.is_complete() { "complete" } else { "partial" })
}

#[pymethods]
impl Path {
    /// "complete"; "partial" if it ends as near its goal as it can get; or "off-mesh" if an end has no ground near it.
    #[getter]
    fn status(&self) -> &'static str {
        status(self.found.as_ref())
    }

    /// The start, each turn and the end, with a row for each.
    #[getter]
    fn points<'py>(&self, py: Python<'py>) -> PyResult<Points<'py>> {
        match &self.found {
            Some(path) if self.is_on_ground => {
                array(py, self.axes, path.on_ground(&self.navmesh).or_raise()?)
            }
            Some(path) => array(py, self.axes, path.corners().iter().copied()),
            None => array(py, self.axes, []),
        }
    }

    /// In space, from turn to turn. It is NaN if the path is off-mesh.
    #[getter]
    fn length(&self) -> f32 {
        self.found.as_ref().map_or(f32::NAN, query::Path::length)
    }

    /// The length in plan view, times the cost of the ground, plus the crossings.
    #[getter]
    fn cost(&self) -> f32 {
        self.found.as_ref().map_or(f32::NAN, query::Path::cost)
    }

    /// Each link that it takes, and each step onto or off a moving surface.
    #[getter]
    fn crossings<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let all = self.found.iter().flat_map(query::Path::crossings);
        report(
            py,
            "crossings",
            &Vec::from_iter(all.map(|it| CrossingReport::of(&self.navmesh, self.axes, it))),
        )
    }

    fn _repr_png_(&self, py: Python) -> PyResult<Vec<u8>> {
        let paths = self
            .found
            .iter()
            .map(|path| path.on_ground(&self.navmesh))
            .collect::<Result<_, _>>()
            .or_raise()?;
        let look = Look { longer_side: NOTEBOOK_PIXELS, ..Look::of(&self.navmesh) };
        picture(py, self.navmesh.clone(), look, Marks { paths, ..Marks::default() })
    }

    fn __repr__(&self) -> String {
        format!("<Path: {}, {} long>", self.status(), self.length())
    }
}
