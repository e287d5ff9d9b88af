//! Reading arguments, and writing answers and errors.

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use waymesh::query::NavMesh;
use waymesh::script::{self, Failure};
use waymesh::{Axes, Vec3};

#[wasm_bindgen(raw_module = "../error.js")]
extern "C" {
    pub type WaymeshError;

    #[wasm_bindgen(constructor)]
    fn new(message: &str) -> WaymeshError;
}

/// What a call throws.
pub struct Exception(String);

pub type Outcome<T = ()> = Result<T, Exception>;

impl Exception {
    pub fn in_axes(axes: Axes) -> impl Fn(Failure) -> Self {
        move |failure| Self(failure.message(axes))
    }
}

impl<E: Into<Failure>> From<E> for Exception {
    fn from(error: E) -> Self {
        Self::in_axes(Axes::default())(error.into())
    }
}

impl From<Exception> for JsValue {
    fn from(exception: Exception) -> Self {
        WaymeshError::new(&exception.0).into()
    }
}

pub fn read<T: DeserializeOwned>(json: &str) -> script::Outcome<T> {
    serde_json::from_str(json).map_err(|error| {
        // The caller wrote an object, and never saw this text.
        let message = error.to_string();
        message.rsplit_once(" at line ").map_or(&message[..], |parts| parts.0).to_owned().into()
    })
}

pub fn write(answer: &impl Serialize) -> script::Outcome<String> {
    Ok(serde_json::to_string(answer)?)
}

/// Points are Y-up, unless the level is 2D.
pub fn axes_of(navmesh: &NavMesh) -> Axes {
    Some(navmesh.axes()).filter(|axes| axes.is_2d).unwrap_or_default()
}

pub fn point(axes: Axes, x: f32, y: f32, z: Option<f32>) -> script::Outcome<Vec3> {
    Ok(axes.to_y_up(&[x, y, z.unwrap_or(0.0)][..2 + usize::from(z.is_some())])?)
}

pub fn points(axes: Axes, numbers: &[f32]) -> script::Outcome<Vec<Vec3>> {
    let each = axes.dimensions();
    if !numbers.len().is_multiple_of(each) {
        return Err(format!("{} numbers are not points, which have {each} each", numbers.len()).into());
    }
    numbers.chunks(each).map(|point| Ok(axes.to_y_up(point)?)).collect()
}

pub fn flat(axes: Axes, points: &[Vec3]) -> Vec<f32> {
    let mut numbers = Vec::with_capacity(3 * points.len() + 2);
    points.iter().for_each(|&point| numbers.extend_from_slice(&axes.to_level(point)));
    numbers
}
