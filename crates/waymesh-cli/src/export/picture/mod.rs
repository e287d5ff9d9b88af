//! A navmesh seen from above, as shapes that become SVG or PNG.

mod axis;
mod draw;
mod png;
pub mod route;
mod svg;
mod view;

use waymesh::glam::{UVec2, Vec2};

/// Red, green, blue and opacity.
type Colour = [u8; 4];

/// Shapes in pixels, from back to front.
pub struct Picture {
    size: UVec2,
    background: Colour,
    shapes: Vec<Shape>,
}

enum Shape {
    Polygon { corners: Vec<Vec2>, fill: Fill, rim: Option<Pen> },
    Lines { segments: Vec<[Vec2; 2]>, pen: Pen },
}

enum Fill {
    Flat(Colour),
    /// Colours at even steps from one point to another.
    Gradient {
        from: Vec2,
        to: Vec2,
        colours: Vec<Colour>,
    },
}

#[derive(Clone, Copy)]
struct Pen {
    colour: Colour,
    width: f32,
}
