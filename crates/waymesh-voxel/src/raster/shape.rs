//! What is worked out once for each face, for eight faces at a time.

use std::f32::consts::FRAC_1_SQRT_2;

use fearless_simd::{Simd, f32x8, i32x8, prelude::*};
use glam::IVec2;
use waymesh_core::Area;

use super::profile::{TriangleProfile, sorted};
use super::{Spans, Tag};
use crate::lanes::{LANES, QuickMinMax};
use crate::{LatticePoint, VoxelFace, VoxelRules, Window};

/// Plan-view coordinates count from each face's own first cell, its anchor, and not from the
/// window, so that they round alike in every tile.
pub(super) struct RasterTriangles<S: Simd> {
    x_over_z: TriangleProfile<f32x8<S>>,
    y_over_z: TriangleProfile<f32x8<S>>,
    y_over_x: TriangleProfile<f32x8<S>>,
    /// The first and last cell of each face, along x and z.
    cells: [[i32x8<S>; 2]; 2],
    heights: [f32x8<S>; 2],
    plane: HeightPlane<f32x8<S>>,
}

#[derive(Clone, Copy)]
struct HeightPlane<T> {
    /// At the centre of the anchor.
    height: T,
    /// The rise for each cell along x and z.
    gradient: [T; 2],
    /// How far the plane strays, within a cell, from its height at the centre.
    spread: T,
}

/// One of the [`RasterTriangles`], placed in a window.
pub(super) struct RasterTriangle {
    pub anchor: IVec2,
    /// The face's first and last cell within the window.
    pub first: IVec2,
    pub last: IVec2,
    pub low: f32,
    pub high: f32,
    pub plan_view: TriangleProfile<f32>,
    plane: HeightPlane<f32>,
}

/// A face that looks up.
pub(super) struct RasterFloor<'a> {
    shape: &'a RasterTriangle,
    tag: Tag,
    lift: f32,
    /// An agent stands at a cell's centre, not on its highest corner. So a small face uphill of the centre counts
    /// as low as its plane is there, even below its own corners, but no lower than this.
    lowest: f32,
}

impl<S: Simd> RasterTriangles<S> {
    /// Takes up to eight faces.
    #[inline(always)]
    pub fn new<'a>(simd: S, faces: impl Iterator<Item = &'a VoxelFace>) -> Self {
        let (mut plans, mut heights) = ([[[0; LANES]; 3]; 2], [[0.0; LANES]; 3]);
        for (lane, face) in (0..LANES).zip(faces) {
            for (corner, point) in face.corners.iter().enumerate() {
                (plans[0][corner][lane], plans[1][corner][lane]) = point.plan.into();
                heights[corner][lane] = point.y;
            }
        }
        let ((x, columns), (z, rows)) = (from_anchor(simd, &plans[0]), from_anchor(simd, &plans[1]));
        let y = [heights[0].simd_into(simd), heights[1].simd_into(simd), heights[2].simd_into(simd)];
        Self {
            x_over_z: TriangleProfile::new(z, x),
            y_over_z: TriangleProfile::new(z, y),
            y_over_x: TriangleProfile::new(x, y),
            cells: [columns, rows],
            heights: [y[0].lesser(y[1]).lesser(y[2]), y[0].greater(y[1]).greater(y[2])],
            plane: HeightPlane::through(sorted([[x[0], z[0], y[0]], [x[1], z[1], y[1]], [x[2], z[2], y[2]]])),
        }
    }

    /// `None` if the face misses the window.
    #[inline(always)]
    pub fn lane(&self, lane: usize, window: Window) -> Option<RasterTriangle> {
        let cell =
            |end: usize| IVec2::new(self.cells[0][end][lane], self.cells[1][end][lane]) - window.origin;
        let (first, last) = (cell(0).max(IVec2::ZERO), cell(1).min(IVec2::splat(window.size - 1)));
        let gradient = [self.plane.gradient[0][lane], self.plane.gradient[1][lane]];
        first.cmple(last).all().then_some(RasterTriangle {
            anchor: cell(0),
            first,
            last,
            low: self.heights[0][lane],
            high: self.heights[1][lane],
            plan_view: self.x_over_z.lane(lane),
            plane: HeightPlane { height: self.plane.height[lane], gradient, spread: self.plane.spread[lane] },
        })
    }

    #[inline(always)]
    pub fn simd(&self) -> S {
        self.heights[0].simd
    }

    /// One face, seen along x and along z.
    #[inline(always)]
    pub fn side_views(&self, lane: usize) -> [TriangleProfile<f32>; 2] {
        [self.y_over_z.lane(lane), self.y_over_x.lane(lane)]
    }
}

/// Along one axis: the corners in cells from the anchor, and the cells that [`VoxelFace::cells`] gives.
#[inline(always)]
fn from_anchor<S: Simd>(simd: S, steps: &[[i32; LANES]; 3]) -> ([f32x8<S>; 3], [i32x8<S>; 2]) {
    const BITS: u32 = LatticePoint::STEP_BITS as u32;
    let [a, b, c]: [i32x8<S>; 3] =
        [steps[0].simd_into(simd), steps[1].simd_into(simd), steps[2].simd_into(simd)];
    let first = a.min(b).min(c) >> BITS;
    let mut corners = [f32x8::splat(simd, 1.0 / LatticePoint::STEPS as f32); 3];
    for (corner, steps) in corners.iter_mut().zip([a, b, c]) {
        *corner *= (steps - (first << BITS)).to_float::<f32x8<S>>();
    }
    (corners, [first, first.max((a.max(b).max(c) - 1) >> BITS)])
}

impl<S: Simd> HeightPlane<f32x8<S>> {
    /// Takes corners as x, z and y. An upright plane limits nothing, so its spread is infinite.
    #[inline(always)]
    fn through([a, b, c]: [[f32x8<S>; 3]; 3]) -> Self {
        let (u, v) = ([b[0] - a[0], b[1] - a[1], b[2] - a[2]], [c[0] - a[0], c[1] - a[1], c[2] - a[2]]);
        let double_area = u[0] * v[1] - u[1] * v[0];
        let (is_upright, zero) = (double_area.simd_eq(0.0), f32x8::splat(double_area.simd, 0.0));
        let along_x = is_upright.select(zero, (u[2] * v[1] - u[1] * v[2]) / double_area);
        let along_z = is_upright.select(zero, (u[0] * v[2] - u[2] * v[0]) / double_area);
        let height = a[2] - along_x * (a[0] - 0.5) - along_z * (a[1] - 0.5);
        Self {
            height: is_upright.select(a[2].greater(b[2]).greater(c[2]), height),
            gradient: [along_x, along_z],
            spread: is_upright.select(zero + f32::INFINITY, (along_x.abs() + along_z.abs()) * 0.5),
        }
    }
}

impl RasterTriangle {
    /// The least and greatest height in a side view, over eight rows or columns that count from the anchor.
    /// Rounding does not carry them past the face's own, so that two halves make up just their rectangle.
    #[inline(always)]
    pub fn heights_in<S: Simd>(&self, view: &TriangleProfile<f32>, lines: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
        let (low, high) = view.range(lines);
        (low.greater(self.low).lesser(self.high), high.lesser(self.high).greater(self.low))
    }

    /// The face's spans in eight cells of row `z`, where it lies between `floor` and `roof`.
    #[inline(always)]
    pub fn spans<S: Simd>(&self, xs: i32x8<S>, z: i32, floor: f32x8<S>, roof: f32x8<S>) -> Spans<S> {
        let (middle, spread) = (self.at_centres(xs, z), self.plane.spread);
        let (low, high) =
            ((middle - spread).greater(floor).lesser(roof), (middle + spread).greater(floor).lesser(roof));
        Spans { low, high, ..Spans::empty(xs.simd) }
    }

    #[inline(always)]
    fn at_centres<S: Simd>(&self, xs: i32x8<S>, z: i32) -> f32x8<S> {
        let HeightPlane { height, gradient, .. } = self.plane;
        (xs - self.anchor.x).to_float::<f32x8<S>>() * gradient[0]
            + ((z - self.anchor.y) as f32 * gradient[1] + height)
    }

    #[inline(always)]
    pub fn as_floor(&self, area: Area, rules: &VoxelRules) -> RasterFloor<'_> {
        // The cell where a ramp ends has the height of its top, which may be at that cell's far corner.
        let [x, z] = self.plane.gradient.map(f32::abs);
        let tag = Tag::new(area, (1.5 * x + 0.5 * z > rules.climb) | (0.5 * x + 1.5 * z > rules.climb));
        let corner_to_centre = FRAC_1_SQRT_2 * rules.cell_size * rules.steepest as f32;
        RasterFloor { shape: self, tag, lift: tag.lift(rules), lowest: self.low - corner_to_centre }
    }
}

impl RasterFloor<'_> {
    /// Its spans in eight cells of row `z`.
    #[inline(always)]
    pub fn spans<S: Simd>(&self, xs: i32x8<S>, z: i32) -> Spans<S> {
        let (shape, middle) = (self.shape, self.shape.at_centres(xs, z));
        let high = middle.greater(self.lowest).lesser(shape.high);
        let low = (middle - shape.plane.spread).greater(shape.low).lesser(high);
        let tag = i32x8::splat(xs.simd, self.tag.0);
        Spans { low, high, surface: high + self.lift, tag, ..Spans::empty(xs.simd) }
    }
}
