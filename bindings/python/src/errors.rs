//! Exceptions and warnings.

use std::ffi::CString;

use pyo3::create_exception;
use pyo3::exceptions::{PyUserWarning, PyValueError};
use pyo3::prelude::*;
use waymesh::Axes;
use waymesh::script::Failure;

create_exception!(waymesh, WaymeshError, PyValueError, "What every call raises for bad input.");
create_exception!(waymesh, OffMeshError, WaymeshError, "A point has no ground near it.");
create_exception!(
    waymesh,
    WaymeshWarning,
    PyUserWarning,
    "Something is amiss in a level that can still be used."
);

pub trait OrRaise<T>: Sized {
    /// With any point of the message in `axes`.
    fn or_raise_in(self, axes: Axes) -> PyResult<T>;

    fn or_raise(self) -> PyResult<T> {
        self.or_raise_in(Axes::default())
    }
}

impl<T, E: Into<Failure>> OrRaise<T> for Result<T, E> {
    fn or_raise_in(self, axes: Axes) -> PyResult<T> {
        self.map_err(|error| match error.into() {
            failure @ Failure::OffMesh(_) => OffMeshError::new_err(failure.message(axes)),
            failure => WaymeshError::new_err(failure.message(axes)),
        })
    }
}

pub fn warn(py: Python, warnings: &[impl ToString]) -> PyResult<()> {
    warnings.iter().try_for_each(|warning| {
        let text = CString::new(warning.to_string().replace('\0', "\\0"))?;
        PyErr::warn(py, &py.get_type::<WaymeshWarning>(), &text, 1)
    })
}
