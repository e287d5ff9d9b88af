//! A navmesh as triangles and lines.

use serde::Deserialize;
use wasm_bindgen::prelude::*;
use waymesh::query::debug::{Colour, Colouring, Drawing};

use crate::arguments::{Outcome, read};
use crate::navmesh::NavMeshHandle;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum ColouringName {
    Area,
    Island,
    Tile,
}

#[wasm_bindgen]
pub struct DrawingHandle(Drawing);

#[wasm_bindgen]
impl NavMeshHandle {
    pub fn draw(&self, colouring: &str) -> Outcome<DrawingHandle> {
        let colouring = match read(colouring)? {
            ColouringName::Area => Colouring::Area,
            ColouringName::Island => Colouring::Island,
            ColouringName::Tile => Colouring::Tile,
        };
        Ok(DrawingHandle(Drawing::of(&self.shared.borrow(), colouring)))
    }
}

#[wasm_bindgen]
impl DrawingHandle {
    pub fn triangles(&self) -> Vec<f32> {
        self.0.triangles.iter().flat_map(|triangle| triangle.corners).flat_map(<[f32; 3]>::from).collect()
    }

    pub fn triangle_colours(&self) -> Vec<u8> {
        for_each_vertex(self.0.triangles.iter().map(|triangle| triangle.colour), 3)
    }

    pub fn lines(&self) -> Vec<f32> {
        self.0.lines.iter().flat_map(|line| line.ends).flat_map(<[f32; 3]>::from).collect()
    }

    pub fn line_colours(&self) -> Vec<u8> {
        for_each_vertex(self.0.lines.iter().map(|line| line.colour), 2)
    }
}

fn for_each_vertex(colours: impl Iterator<Item = Colour>, count: usize) -> Vec<u8> {
    colours.flat_map(|colour| std::iter::repeat_n(colour, count)).flatten().collect()
}
