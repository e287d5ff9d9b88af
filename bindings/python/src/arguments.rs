//! Reading arguments, and making answers. The package's `_values` and `_records` do what needs no speed.

use numpy::{IntoPyArray, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::call::PyCallArgs;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use serde::Serialize;
use serde::de::DeserializeOwned;
use waymesh::import::Model;
use waymesh::{Axes, UpAxis, Vec3};

use crate::errors::{OrRaise, WaymeshError};

pub type Object<'py> = Bound<'py, PyAny>;
pub type Keywords<'py> = Bound<'py, PyDict>;
pub type Points<'py> = Bound<'py, PyArray2<f32>>;

/// Calls a function of the package's `_values`.
pub fn convert<'py>(
    py: Python<'py>,
    function: &str,
    arguments: impl PyCallArgs<'py>,
) -> PyResult<Object<'py>> {
    py.import("waymesh._values")?.call_method1(function, arguments)
}

/// Calls a class or a function of its `_records`.
pub fn record<'py>(py: Python<'py>, name: &str, fields: impl PyCallArgs<'py>) -> PyResult<Object<'py>> {
    py.import("waymesh._records")?.call_method1(name, fields)
}

/// Likewise, with a report as JSON.
pub fn report<'py>(py: Python<'py>, function: &str, report: &impl Serialize) -> PyResult<Object<'py>> {
    record(py, function, (serde_json::to_string(report).or_raise()?,))
}

pub fn options<T: DeserializeOwned>(py: Python, keywords: Option<&Keywords>) -> PyResult<T> {
    from_json(&convert(py, "to_json", (keywords,))?)
}

pub fn from_json<T: DeserializeOwned>(json: &Object) -> PyResult<T> {
    serde_json::from_str(&json.extract::<String>()?).map_err(|error| {
        // The caller wrote keywords, and never saw this text.
        let message = error.to_string();
        WaymeshError::new_err(
            message.rsplit_once(" at line ").map_or(&message[..], |parts| parts.0).to_owned(),
        )
    })
}

pub fn up_axis(name: &str) -> PyResult<UpAxis> {
    match name {
        "y" | "Y" => Ok(UpAxis::Y),
        "z" | "Z" => Ok(UpAxis::Z),
        _ => Err(format!("up is {name:?}, but must be \"y\" or \"z\"")).or_raise(),
    }
}

/// From any sequence of numbers.
pub fn point(axes: Axes, point: &Object) -> PyResult<Vec3> {
    let not_a_point =
        |_| PyTypeError::new_err(format!("a point is a sequence of {} numbers", axes.dimensions()));
    let (mut numbers, count) = ([0.0_f32; 3], point.len().map_err(not_a_point)?);
    if count != axes.dimensions() {
        return Err(format!("a point of this level has {} numbers, and not {count}", axes.dimensions()))
            .or_raise();
    }
    for (place, number) in numbers[..count].iter_mut().enumerate() {
        *number = point.get_item(place).and_then(|item| item.extract()).map_err(not_a_point)?;
    }
    if !numbers.iter().all(|number| number.is_finite()) {
        return Err(format!("a point must be finite, and not {:?}", &numbers[..count])).or_raise();
    }
    axes.to_y_up(&numbers[..count]).or_raise()
}

/// From an array with a row for each, or from one point.
pub fn points(axes: Axes, name: &str, points: &Object) -> PyResult<Vec<Vec3>> {
    let numbers = convert(points.py(), "points", (points, axes.dimensions(), name))?;
    let numbers = numbers.extract::<PyReadonlyArray1<f32>>()?;
    numbers
        .as_slice()?
        .chunks(axes.dimensions())
        .map(|point| axes.to_y_up(point))
        .collect::<Result<_, _>>()
        .or_raise()
}

/// Faces with any number of corners.
pub fn model(axes: Axes, vertices: &Object, faces: &Object) -> PyResult<Model> {
    let vertices = points(axes, "vertices", vertices)?;
    let lists = convert(faces.py(), "faces", (faces,))?;
    let (corners, counts) = lists.extract::<(PyReadonlyArray1<u32>, PyReadonlyArray1<u32>)>()?;
    let mut rest = corners.as_slice()?;
    let faces = counts.as_slice()?.iter().map_while(|&count| rest.split_off(..count as usize));
    Model::new(vertices, faces).map_err(|problem| problem.message().to_owned()).or_raise()
}

pub fn tuple(py: Python, axes: Axes, point: Vec3) -> PyResult<Bound<PyTuple>> {
    PyTuple::new(py, axes.to_level(point).iter())
}

pub fn array(py: Python, axes: Axes, points: impl IntoIterator<Item = Vec3>) -> PyResult<Points> {
    let points = points.into_iter();
    let mut numbers = Vec::with_capacity(axes.dimensions() * points.size_hint().0);
    points.for_each(|point| numbers.extend_from_slice(&axes.to_level(point)));
    let shape = [numbers.len() / axes.dimensions(), axes.dimensions()];
    numbers.into_pyarray(py).reshape(shape)
}
