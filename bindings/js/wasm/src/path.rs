//! The latest path that was found, which JavaScript then reads part by part.

use std::cell::RefCell;

use wasm_bindgen::prelude::*;
use waymesh::Axes;
use waymesh::query::{NavMesh, Path};
use waymesh::script::{CrossingReport, Outcome};

use crate::arguments::{flat, write};

thread_local! {
    pub static LATEST: RefCell<Path> = RefCell::default();
}

pub fn points(navmesh: &NavMesh, axes: Axes, is_on_ground: bool) -> Outcome<Vec<f32>> {
    LATEST.with_borrow(|path| {
        Ok(if is_on_ground { flat(axes, &path.on_ground(navmesh)?) } else { flat(axes, path.corners()) })
    })
}

pub fn crossings(navmesh: &NavMesh, axes: Axes) -> Outcome<String> {
    LATEST.with_borrow(|path| {
        write(&path.crossings().iter().map(|it| CrossingReport::of(navmesh, axes, it)).collect::<Vec<_>>())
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
