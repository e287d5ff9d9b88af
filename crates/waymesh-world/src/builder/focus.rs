//! Where tiles are wanted.

use waymesh_core::glam::{DVec2, Vec3Swizzles};
use waymesh_core::plan::squared;
use waymesh_core::{TileCoord, TileGrid, Vec3};

/// How many slacks beyond the radius a loaded tile stays.
const KEPT_FOR: f32 = 3.0;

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
        let margin = if is_loaded { KEPT_FOR } else { 1.0 } * self.slack;
        self.distance(grid, coord).is_some_and(|distance| distance <= f64::from(self.radius + margin))
    }

    /// All the tiles that it could want or keep, and some more. `None` if those are over `most`.
    pub fn surroundings(&self, grid: TileGrid, most: usize) -> Option<impl Iterator<Item = TileCoord>> {
        let reach = f64::from(self.radius + KEPT_FOR * self.slack);
        let rings = (reach / grid.tile_extent().min_element()).floor() + 1.0;
        let around = move |point: &Vec3| grid.tile_at(point.xz().as_dvec2()).and_around(rings as i32);
        let count = squared(2.0 * rings + 1.0) * self.points.len() as f64;
        (count <= most as f64).then(|| self.points.iter().flat_map(around))
    }

    /// From the nearest point to the tile's square, in plan view.
    pub fn distance(&self, grid: &TileGrid, coord: TileCoord) -> Option<f64> {
        let low = grid.corner(coord);
        let distance = |point: DVec2| point.distance(point.clamp(low, low + grid.tile_extent()));
        self.points.iter().map(|point| distance(point.xz().as_dvec2())).reduce(f64::min)
    }
}
