//! The latest path that was found, which JavaScript then reads part by part.

use std::cell::RefCell;

use serde::Serialize;
use wasm_bindgen::prelude::*;
use waymesh::query::{Crossing, CrossingKind, NavMesh, Path};

use crate::arguments::{Outcome, flat, write};

thread_local! {
    pub static LATEST: RefCell<Path> = RefCell::default();
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CrossingReport {
    kind: &'static str,
    start: [f32; 3],
    end: [f32; 3],
    area: String,
    user_id: f64,
    is_ready: bool,
}

impl CrossingReport {
    pub fn of(navmesh: &NavMesh, crossing: &Crossing) -> Self {
        let (kind, user_id) = match crossing.kind {
            CrossingKind::Link { user_id, .. } => ("link", user_id as f64),
            CrossingKind::Board { .. } => ("board", 0.0),
            CrossingKind::Leave { .. } => ("leave", 0.0),
            _ => ("dock", 0.0),
        };
        let [start, end] = [crossing.start, crossing.end].map(|spot| navmesh.position_of(spot).into());
        let (area, is_ready) = (navmesh.areas().label(crossing.area), navmesh.is_ready(crossing));
        Self { kind, start, end, area, user_id, is_ready }
    }
}

pub fn points(navmesh: &NavMesh, is_on_ground: bool) -> Outcome<Vec<f32>> {
    LATEST.with_borrow(|path| {
        Ok(if is_on_ground { flat(path.on_ground(navmesh)?) } else { flat(path.corners().iter().copied()) })
    })
}

pub fn crossings(navmesh: &NavMesh) -> Outcome<String> {
    LATEST.with_borrow(|path| {
        write(&path.crossings().iter().map(|it| CrossingReport::of(navmesh, it)).collect::<Vec<_>>())
    })
}

#[wasm_bindgen]
pub fn path_is_complete() -> bool {
    LATEST.with_borrow(Path::is_complete)
}

#[wasm_bindgen]
pub fn path_length() -> f32 {
    LATEST.with_borrow(Path::length)
}

#[wasm_bindgen]
pub fn path_cost() -> f32 {
    LATEST.with_borrow(Path::cost)
}

#[wasm_bindgen]
pub fn path_has_crossings() -> bool {
    LATEST.with_borrow(|path| !path.crossings().is_empty())
}
