//! Ground that is a grid of heights.

use std::ops::Range;

use glam::{DVec2, DVec3, UVec2, Vec2, Vec3, Vec3Swizzles, uvec2};

use super::error::{finite, positive};
use super::{SceneError, SceneFault};
use crate::Area;

/// A heightmap, with an area or a hole for each square between four samples. [`Mesh::of_terrain`](super::Mesh::of_terrain)
/// puts it in a scene. It takes three bytes a sample, and a bake makes the triangles of one tile at a time.
///
/// Columns run along x and rows along z. Each square is parted along the diagonal from its first sample.
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    /// How many columns and rows of samples there are.
    pub(crate) counts: UVec2,
    pub(crate) samples: Vec<u16>,
    /// The number of each one's area, or [`HOLE`].
    pub(crate) squares: Vec<u8>,
    pub(crate) origin: DVec3,
    /// From one column, one value of a sample and one row to the next.
    pub(crate) step: DVec3,
    /// Where it starts in the terrain that it was cut from, whose vertices it has to the bit.
    pub(crate) first: UVec2,
}

const HOLE: u8 = u8::MAX;

impl Terrain {
    /// The most columns, and the most rows.
    pub const MAX_SIDE: usize = 16_385;

    /// Ordinary ground from `samples`, row by row. `position` is where the first sample would be if it were 0. `size` is from
    /// there to the last column, to the value 65,535 and to the last row; its x and z may be negative.
    ///
    /// # Errors
    /// The samples are not whole rows, there are too few or too many, or a number is out of range.
    pub fn new(samples: Vec<u16>, columns: usize, position: Vec3, size: Vec3) -> Result<Self, SceneError> {
        let counts = Self::counts(samples.len(), columns).and_then(|counts| {
            finite("position", position)?;
            [size.x.abs(), size.y, size.z.abs()].into_iter().try_for_each(|side| positive("size", side))?;
            Ok(counts)
        });
        let counts = counts.map_err(|fault| fault.of("terrain", ""))?;
        let (last, origin) = ((counts - 1).as_dvec2(), position.as_dvec3());
        let step = size.as_dvec3() / DVec3::new(last.x, u16::MAX.into(), last.y);
        let squares = vec![Area::WALK.id(); (counts - 1).element_product() as usize];
        Ok(Self { counts, samples, squares, origin, step, first: UVec2::ZERO })
    }

    /// The same from heights above `position`, which are rounded to 65,536 levels. `extent` is along x and z. There is a
    /// hole round each height that is not finite.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn of_heights(
        heights: &[f32],
        columns: usize,
        position: Vec3,
        extent: Vec2,
    ) -> Result<Self, SceneError> {
        let known = || heights.iter().copied().filter(|height| height.is_finite());
        let [low, high] = [f32::min, f32::max].map(|pick| known().reduce(pick).unwrap_or_default());
        let range = if high > low { high - low } else { 1.0 };
        let samples = heights.iter().map(|height| ((height - low) / range * 65_535.0 + 0.5) as u16);
        let size = Vec3::new(extent.x, range, extent.y);
        let mut terrain = Self::new(samples.collect(), columns, position + Vec3::Y * low, size)?;
        let is_unknown = |at: UVec2| !heights[at.y as usize * columns + at.x as usize].is_finite();
        terrain.mark(|_, square| corners_of(square).into_iter().any(is_unknown).then_some(HOLE));
        Ok(terrain)
    }

    pub(crate) fn counts(samples: usize, columns: usize) -> Result<UVec2, SceneFault> {
        let rows = samples.checked_div(columns).filter(|rows| rows * columns == samples).unwrap_or(0);
        let fits = [columns, rows].iter().all(|count| (2..=Self::MAX_SIDE).contains(count));
        fits.then(|| uvec2(columns as u32, rows as u32)).ok_or(SceneFault::SampleCount { samples, columns })
    }

    /// Gives an area to the squares for which `area_at` has one. It gets each one's middle, from (0, 0) at the first sample to
    /// (1, 1) at the last. Holes stay.
    pub fn paint(&mut self, area_at: impl Fn(Vec2) -> Option<Area>) {
        self.mark(|terrain, square| area_at(terrain.middle_of(square)).map(Area::id));
    }

    /// Likewise, takes squares out, so that there is nothing there.
    pub fn cut_holes(&mut self, is_hole: impl Fn(Vec2) -> bool) {
        self.mark(|terrain, square| is_hole(terrain.middle_of(square)).then_some(HOLE));
    }

    /// Gives `area` to the squares whose slope is within `degrees`.
    pub fn paint_slopes(&mut self, degrees: Range<f32>, area: Area) {
        let rise = |degrees: f32| libm::tan(f64::from(degrees.clamp(0.0, 90.0)).to_radians());
        let (rises, per_sample) =
            (rise(degrees.start)..rise(degrees.end), self.step.y / self.step.xz() / 2.0);
        self.mark(|terrain, square| {
            let [a, b, c, d] = corners_of(square).map(|corner| f64::from(terrain.sample(corner)));
            rises
                .contains(&(DVec2::new(b + d - a - c, c + d - a - b) * per_sample).length())
                .then(|| area.id())
        });
    }

    fn mark(&mut self, mark: impl Fn(&Self, UVec2) -> Option<u8>) {
        for (number, square) in grid(UVec2::ZERO..self.counts - 1).enumerate() {
            if self.squares[number] != HOLE {
                self.squares[number] = mark(self, square).unwrap_or(self.squares[number]);
            }
        }
    }

    fn middle_of(&self, square: UVec2) -> Vec2 {
        (square.as_vec2() + 0.5) / (self.counts - 1).as_vec2()
    }

    #[inline]
    fn sample(&self, at: UVec2) -> u16 {
        self.samples[(at.y * self.counts.x + at.x) as usize]
    }

    #[inline]
    fn area(&self, square: UVec2) -> Option<Area> {
        Area::new(self.squares[(square.y * (self.counts.x - 1) + square.x) as usize])
    }

    #[inline]
    fn point(&self, at: UVec2, sample: u16) -> Vec3 {
        let at = (at + self.first).as_dvec2();
        (self.origin + self.step * DVec3::new(at.x, sample.into(), at.y)).as_vec3()
    }

    /// The lowest and the highest corner of a box that holds it, whatever its samples are.
    pub fn bounds(&self) -> [Vec3; 2] {
        let (first, last) = (self.point(UVec2::ZERO, 0), self.point(self.counts - 1, u16::MAX));
        [first.min(last), first.max(last)]
    }

    /// Two for each square, holes included.
    pub fn triangle_count(&self) -> usize {
        2 * self.squares.len()
    }

    /// The squares that a box overlaps in plan view, as a terrain of their own, if there are any.
    pub fn part_within(&self, corners: [DVec2; 2]) -> Option<Self> {
        let [a, b] = corners.map(|at| (at - self.origin.xz()) / self.step.xz() - self.first.as_dvec2());
        let [start, end] = [a.min(b).floor(), a.max(b).ceil()].map(|at| at.as_uvec2().min(self.counts - 1));
        start.cmplt(end).all().then(|| Self {
            counts: end - start + 1,
            samples: rows_of(&self.samples, self.counts.x, start..end + 1),
            squares: rows_of(&self.squares, self.counts.x - 1, start..end),
            first: self.first + start,
            ..*self
        })
    }

    /// Its vertices, its triangles and their areas. If it has over `most_across` squares along a side, several become one.
    pub fn triangles(&self, most_across: u32) -> (Vec<Vec3>, Vec<[u32; 3]>, Vec<Area>) {
        let last = self.counts - 1;
        let stride = last.max_element().div_ceil(most_across.max(1));
        let squares = (last + (stride - 1)) / stride;
        let vertex = |at: UVec2| self.point(at, self.sample(at));
        let vertices = grid(UVec2::ZERO..squares + 1).map(|at| vertex((at * stride).min(last))).collect();
        let is_mirrored = self.step.x * self.step.z < 0.0;
        let count = 2 * squares.element_product() as usize;
        let (mut triangles, mut areas) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for square in grid(UVec2::ZERO..squares) {
            let Some(area) = self.area((square * stride + stride / 2).min(last - 1)) else { continue };
            let [a, b, c, d] = corners_of(square).map(|at| at.y * (squares.x + 1) + at.x);
            triangles.extend(if is_mirrored { [[a, d, c], [a, b, d]] } else { [[a, c, d], [a, d, b]] });
            areas.extend([area; 2]);
        }
        (vertices, triangles, areas)
    }

    /// The areas of its squares, perhaps with repeats.
    pub(super) fn areas(&self) -> impl Iterator<Item = Area> {
        self.squares.chunk_by(|a, b| a == b).filter_map(|run| Area::new(run[0]))
    }
}

/// Row by row.
fn grid(Range { start, end }: Range<UVec2>) -> impl Iterator<Item = UVec2> {
    (start.y..end.y).flat_map(move |row| (start.x..end.x).map(move |column| uvec2(column, row)))
}

fn corners_of(square: UVec2) -> [UVec2; 4] {
    [square, square + UVec2::X, square + UVec2::Y, square + 1]
}

fn rows_of<T: Copy>(all: &[T], row_length: u32, Range { start, end }: Range<UVec2>) -> Vec<T> {
    let row = |row: u32| &all[(row * row_length) as usize..][start.x as usize..end.x as usize];
    (start.y..end.y).map(row).collect::<Vec<_>>().concat()
}
