//! The distances from a stroke to the cells near it, eight at a time.

use fearless_simd::{Simd, f32x4, f32x8, i32x4, i32x8, prelude::*};
use glam::{IVec2, Vec2, Vec4};

use super::Stroke;
use crate::clearance::Clearance;
use crate::lanes::{LANES, QuickMinMax, columns_from};
use crate::{Cell, Ground, Heading, Run};

/// A rectangle, which may have no depth, and the cells within reach of it.
#[derive(Clone, Copy)]
pub(super) struct Brush {
    from: Vec2,
    direction: Vec2,
    length: f32,
    /// The least and the most that it reaches to the left.
    depths: [f32; 2],
    is_rough: bool,
    source_x: i32,
    start: i32,
    end: i32,
    /// How many rows before and after the source's.
    pub rows: [i32; 2],
}

impl Brush {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, [from, to]: [Vec2; 2], stroke: &Stroke, reach: f32) -> Self {
        let (depth, source_x, is_rough) = (stroke.depth, stroke.first.x, stroke.is_rough);
        let length = from.distance(to);
        let direction = if length > 0.0 { (to - from) / length } else { Vec2::X };
        let aside = direction.perp() * depth;
        // Casts round towards zero, which here is towards the source.
        let (ends, aside) =
            (Vec4::from((from, -from)).min(Vec4::from((to, -to))), Vec4::from((aside, -aside)));
        let bounds = (ends + aside.min(Vec4::ZERO) - reach).to_array();
        let [x, z, minus_x, minus_z] = f32x4::load_array(simd, bounds).to_int::<i32x4<S>>().to_array();
        let (first, last) = (IVec2::new(x, z), -IVec2::new(minus_x, minus_z));
        let (start, end, depths) =
            (source_x + first.x, source_x + last.x + 1, [depth.min(0.0), depth.max(0.0)]);
        Self { from, direction, length, depths, is_rough, source_x, start, end, rows: [-first.y, last.y] }
    }

    #[inline(always)]
    pub fn fits_a_vector(&self) -> bool {
        self.end - self.start <= LANES as i32
    }

    /// For a brush no wider than a vector: paints the rows that the column of `source` leads to.
    #[inline(always)]
    pub fn paint_column<S: Simd>(&self, simd: S, ground: &Ground, clearances: &mut [i32], source: Cell) {
        let (first_run, lanes) = (ground.run(source.run), self.lanes(simd, self.start));
        lanes.paint(first_run, clearances, lanes.clearances(self, 0.0));
        for (heading, rows, step) in
            [(Heading::PlusZ, self.rows[1], 1.0), (Heading::MinusZ, self.rows[0], -1.0)]
        {
            let (mut run, mut z) = (first_run, 0.0);
            for _ in 0..rows {
                let Some(next) = ground.run_beyond(run, source.x, heading) else { break };
                (run, z) = (next, z + step);
                lanes.paint(run, clearances, lanes.clearances(self, z));
            }
        }
    }

    #[inline(always)]
    pub fn paint_row<S: Simd>(&self, simd: S, run: &Run, clearances: &mut [i32], z: f32) {
        let mut x = self.start.max(run.start);
        while x < self.end.min(run.end) {
            let lanes = self.lanes(simd, x);
            lanes.paint(run, clearances, lanes.clearances(self, z));
            x += LANES as i32;
        }
    }

    #[inline(always)]
    fn lanes<S: Simd>(&self, simd: S, x: i32) -> BrushLanes<S> {
        let columns = columns_from(simd, x);
        let xs = (columns - self.source_x).to_float::<f32x8<S>>() - self.from.x;
        let columns = columns.simd_lt(self.end).select(columns, i32x8::splat(simd, i32::MAX));
        BrushLanes { x, columns, ahead: xs * self.direction.x, left: xs * -self.direction.y }
    }
}

/// Eight columns of a brush, with what is the same for them in every row.
#[derive(Clone, Copy)]
struct BrushLanes<S: Simd> {
    x: i32,
    /// Those out of reach are past the end of any run.
    columns: i32x8<S>,
    /// Their offsets along the brush and to its left, in the row of its start.
    ahead: f32x8<S>,
    left: f32x8<S>,
}

impl<S: Simd> BrushLanes<S> {
    /// In the row that is `z` from the source's.
    #[inline(always)]
    fn clearances(&self, brush: &Brush, z: f32) -> i32x8<S> {
        let (z, Vec2 { x: cos, y: sin }) = (f32x8::splat(self.ahead.simd, z - brush.from.y), brush.direction);
        let (ahead, left) = (self.ahead + z * sin, self.left + z * cos);
        let past = ahead - ahead.greater(0.0).lesser(brush.length);
        let beside = left - left.greater(brush.depths[0]).lesser(brush.depths[1]);
        let offset = [past * cos - beside * sin, past * sin + beside * cos];
        Clearance::of_lanes(past * past + beside * beside, offset, !past.simd_eq(0.0), brush.is_rough)
    }

    #[inline(always)]
    fn paint(&self, run: &Run, clearances: &mut [i32], new: i32x8<S>) {
        let cells = &mut clearances[run.index(self.x)..run.index(self.x) + LANES];
        let (old, in_run) = (
            i32x8::from_slice(new.simd, cells),
            self.columns.simd_lt(run.end) & !self.columns.simd_lt(run.start),
        );
        in_run.select(new.min(old), old).store_slice(cells);
    }
}
