//! Reading arguments, and writing answers and errors.

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use waymesh::{Area, Areas, Layer, Layers, Vec3};

#[wasm_bindgen(raw_module = "../error.js")]
extern "C" {
    pub type WaymeshError;

    #[wasm_bindgen(constructor)]
    fn new(message: &str) -> WaymeshError;
}

/// The message of an exception.
pub struct Failure(String);

pub type Outcome<T = ()> = Result<T, Failure>;

impl<E: Display> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        WaymeshError::new(&failure.0).into()
    }
}

pub fn read<T: DeserializeOwned>(json: &str) -> Outcome<T> {
    serde_json::from_str(json).map_err(|error| {
        // The caller wrote an object, and never saw this text.
        let message = error.to_string();
        message.rsplit_once(" at line ").map_or(&message[..], |parts| parts.0).into()
    })
}

pub fn write(answer: &impl Serialize) -> Outcome<String> {
    Ok(serde_json::to_string(answer)?)
}

pub fn points(numbers: &[f32]) -> Outcome<Vec<Vec3>> {
    match numbers.as_chunks() {
        (points, []) => Ok(points.iter().copied().map(Vec3::from).collect()),
        _ => Err(format!("{} numbers are not points, which have three each", numbers.len()).into()),
    }
}

pub fn flat(points: impl IntoIterator<Item = Vec3>) -> Vec<f32> {
    points.into_iter().flat_map(<[f32; 3]>::from).collect()
}

pub fn area(areas: &Areas, name: &str) -> Outcome<Area> {
    areas.find(name).ok_or_else(|| unknown("area", name, &mut areas.iter().map(|area| area.1)))
}

pub fn layer(layers: &Layers, name: Option<&str>) -> Outcome<Option<Layer>> {
    let find =
        |name| layers.find(name).ok_or_else(|| unknown("layer", name, &mut layers.iter().map(|it| it.1)));
    name.map(find).transpose()
}

fn unknown(kind: &str, name: &str, known: &mut dyn Iterator<Item = &str>) -> Failure {
    format!("there is no {kind} {name:?}, only {:?}", known.collect::<Vec<_>>()).into()
}
