//! Where a point of the navmesh lands in the picture, and in what colour.

use waymesh::Tile;
use waymesh::glam::{DVec2, DVec3, UVec2, Vec2, Vec3};

use super::Colour;
use super::axis::Axis;
use crate::baked::Baked;

/// From the lowest ground to the highest.
const HEIGHT_COLOURS: [[f32; 3]; 5] = [
    [62.0, 128.0, 178.0],
    [72.0, 178.0, 176.0],
    [150.0, 208.0, 140.0],
    [240.0, 218.0, 120.0],
    [243.0, 160.0, 98.0],
];

/// A view from above, with x to the right and z down.
pub struct View {
    pub size: UVec2,
    pub x: Axis,
    pub z: Axis,
    y: Axis,
    margin: f64,
    pixels_per_unit: f64,
    height_range: f64,
}

impl View {
    pub fn of(baked: &Baked, longer_side: u32) -> Self {
        let spans = |axis: usize| {
            let of_polygon = |(tile, polygon): (&Tile, usize)| {
                span(tile.surface(polygon).flatten().map(|vertex| tile.vertex(vertex)[axis]))
            };
            baked.polygons().map(of_polygon).collect()
        };
        let storey = 2.0 * f64::from(baked.index.agent.height);
        let [x, z] = [0, 2].map(|axis| Axis::through(spans(axis), |ground| [3.0 * ground, ground / 10.0]));
        let y = Axis::through(spans(1), |_| [storey; 2]);
        let extent = DVec2::new(x.length(), z.length()).max(DVec2::splat(f64::MIN_POSITIVE.sqrt()));
        let margin = (f64::from(longer_side) / 32.0).round();
        let pixels_per_unit = (f64::from(longer_side) - 2.0 * margin) / extent.max_element();
        let size = (extent * pixels_per_unit + 2.0 * margin).round().as_uvec2();
        Self { size, margin, pixels_per_unit, height_range: y.length().max(storey), x, y, z }
    }

    /// Kept near the picture, since a tile's corner can lie very far outside it.
    pub fn pixel(&self, point: DVec3) -> Vec2 {
        let distance = DVec2::new(self.x.distance(point.x), self.z.distance(point.z));
        let pixel = self.margin + distance * self.pixels_per_unit;
        pixel.clamp(DVec2::splat(-self.margin), self.size.as_dvec2() + self.margin).as_vec2()
    }

    pub fn pixels(&self, length: f32) -> f32 {
        length * self.pixels_per_unit as f32
    }

    pub fn colour(&self, height: f64) -> Colour {
        let last = HEIGHT_COLOURS.len() - 1;
        let place = (self.y.distance(height) / self.height_range).clamp(0.0, 1.0) as f32 * last as f32;
        let below = (place as usize).min(last - 1);
        let mixed =
            Vec3::from(HEIGHT_COLOURS[below]).lerp(HEIGHT_COLOURS[below + 1].into(), place - below as f32);
        mixed.extend(255.0).round().as_u8vec4().into()
    }
}

/// The least and the greatest of `values`.
pub fn span(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)])
}
