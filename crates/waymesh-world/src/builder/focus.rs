//! Where tiles are wanted.

use waymesh_core::glam::{DVec2, Vec3Swizzles};
use waymesh_core::{TileCoord, TileGrid, Vec3};

/// The points that tiles are loaded around.
#[derive(Clone, Debug)]
pub(crate) struct Focus {
    points: Vec<Vec3>,
    radius: f32,
    /// How far the points may stray before tiles are looked at again.
    slack: f32,
}

impl Focus {
    pub fn new(points: &[Vec3], radius: f32, tile_side: f32) -> Self {
        Self { points: points.into(), radius, slack: tile_side / 4.0 }
    }

    pub fn everywhere() -> Self {
        Self::new(&[Vec3::ZERO], f32::INFINITY, 0.0)
    }

    /// Whether the tiles that were loaded for this focus will do for these points too.
    pub fn serves(&self, points: &[Vec3], radius: f32) -> bool {
        let is_near = |(old, new): (&Vec3, &Vec3)| old.xz().distance(new.xz()) <= self.slack;
        radius == self.radius
            && points.len() == self.points.len()
            && self.points.iter().zip(points).all(is_near)
    }

    /// A tile stays a little longer than it is needed, so that pacing to and fro loads nothing.
    pub fn wants(&self, grid: &TileGrid, coord: TileCoord, is_loaded: bool) -> bool {
        let margin = if is_loaded { 3.0 } else { 1.0 } * self.slack;
        self.distance(grid, coord).is_some_and(|distance| distance <= f64::from(self.radius + margin))
    }

    /// From the nearest point to the tile's square, in plan view.
    pub fn distance(&self, grid: &TileGrid, coord: TileCoord) -> Option<f64> {
        let low = grid.corner(coord);
        let distance = |point: DVec2| point.distance(point.clamp(low, low + grid.tile_extent()));
        self.points.iter().map(|point| distance(point.xz().as_dvec2())).reduce(f64::min)
    }
}
