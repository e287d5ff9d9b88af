//! Lowers the clearance of the cells near a piece of an obstacle.

use std::ops::Range;

use fearless_simd::{Simd, f32x8, i32x8, prelude::*};
use glam::{DVec2, Vec2};

use crate::clearance::Clearance;
use crate::lanes::{LANES, counting_from};
use crate::{Cell, Ground, Heading};

/// A stroke's end, so coarse that counting it from another cell nearby changes no distance.
#[inline(always)]
pub(crate) fn rounded(point: DVec2) -> Vec2 {
    // The sum has no bits left for less than 1/1024.
    const LARGE: f64 = (3_u64 << 41) as f64;
    (point + LARGE - LARGE).as_vec2()
}

/// Strokes to stamp. Along a straight rim, each cell's piece of wall lengthens the last one's.
#[derive(Default)]
pub(super) struct Strokes {
    all: Vec<Stroke>,
    last_by_heading: [Option<usize>; 4],
}

impl Strokes {
    /// `heading` is the way from the ground to the obstacle.
    #[inline(always)]
    pub fn add(&mut self, stroke: Stroke, heading: Heading, ground: &Ground) {
        let last = &mut self.last_by_heading[heading as usize];
        let along = if heading.offset().x == 0 { Heading::PlusX } else { Heading::PlusZ };
        if !last.is_some_and(|last| self.all[last].extend(&stroke, along, ground)) {
            *last = Some(self.all.len());
            self.all.push(stroke);
        }
    }

    pub fn push(&mut self, stroke: Stroke) {
        self.all.push(stroke);
    }

    /// Stamps them all, and forgets them.
    #[inline(always)]
    pub fn stamp<S: Simd>(&mut self, simd: S, ground: &mut Ground, reach: f32) {
        ground.is_eroded |= !self.all.is_empty();
        self.last_by_heading = [None; 4];
        for stroke in self.all.drain(..) {
            stroke.stamp(simd, ground, reach);
        }
    }
}

/// A piece of an obstacle, beside the cells from `first` to `last`: one cell, or a straight line of them.
#[derive(Clone, Copy)]
pub(super) struct Stroke {
    first: Cell,
    last: Cell,
    /// From the centre of `first`.
    segment: [Vec2; 2],
    /// How far the obstacle is known to reach to the segment's left, or if negative to its right.
    depth: f32,
    /// Whether it only stands in for an obstacle somewhere in the cell behind it.
    is_rough: bool,
}

impl Stroke {
    pub fn new(cell: Cell, segment: [Vec2; 2]) -> Self {
        Self { first: cell, last: cell, segment, depth: 0.0, is_rough: false }
    }

    /// The side of a cell towards `heading`.
    #[inline(always)]
    pub fn of_side(cell: Cell, heading: Heading) -> Self {
        let ahead = heading.offset().as_vec2() / 2.0;
        Self { is_rough: true, ..Self::new(cell, [ahead - ahead.perp().abs(), ahead + ahead.perp().abs()]) }
    }

    pub fn of_drop([first, last]: [Cell; 2], segment: [Vec2; 2], depth: f32) -> Self {
        Self { last, depth, ..Self::new(first, segment) }
    }

    /// Takes in `next` if it carries straight on towards +x or +z. Distances to such lines are
    /// exact, so no result depends on which pieces were joined.
    #[inline(always)]
    fn extend(&mut self, next: &Self, along: Heading, ground: &Ground) -> bool {
        let ([from, to], [start, end]) = (self.segment, next.segment);
        let (shift, aside) = (
            (ground.position(next.first) - ground.position(self.first)).as_vec2(),
            along.left().offset().as_vec2(),
        );
        let is_in_line =
            (start + shift == to) & ((to - from).dot(aside) == 0.0) & ((end - start).dot(aside) == 0.0);
        let is_forwards = (from.cmple(to) & start.cmple(end)).all();
        let carries_on = is_in_line & is_forwards & (self.is_rough == next.is_rough)
            && ground.step(self.last, along) == Some(next.first);
        if carries_on {
            (self.last, self.segment[1]) = (next.first, end + shift);
        }
        carries_on
    }

    /// Measures from the cells within `reach`. They are reached along a column and then along their
    /// own row, which keeps to one storey. A cell hidden from that walk is nearer to what hides it.
    #[inline(always)]
    fn stamp<S: Simd>(&self, simd: S, ground: &mut Ground, reach: f32) {
        let brush = Brush::new(self.segment, self, reach);
        brush.paint_row(simd, ground, self.first.run, 0.0);
        for (heading, rows) in [(Heading::PlusZ, brush.rows[1]), (Heading::MinusZ, brush.rows[0])] {
            if self.first.x == self.last.x {
                brush.paint_column(simd, ground, self.first, heading, rows);
            } else {
                self.stamp_columns(simd, &brush, ground, (heading, rows), reach);
            }
        }
    }

    /// Neighbouring columns usually lead through the same runs, and are walked together.
    #[inline(always)]
    fn stamp_columns<S: Simd>(
        &self,
        simd: S,
        whole_brush: &Brush,
        ground: &mut Ground,
        (heading, rows): (Heading, i32),
        reach: f32,
    ) {
        let whole = self.first.x..self.last.x + 1;
        let mut columns = whole.clone();
        while !columns.is_empty() {
            let mut cell = Cell { x: columns.start, ..self.first };
            for row in 1..rows + 1 {
                columns.end = ground.end_of_link(simd, cell, heading, columns.end);
                let Some(next) = ground.step_in_column(cell, heading) else { break };
                let brush = if columns == whole { *whole_brush } else { self.brush_for(&columns, reach) };
                brush.paint_row(simd, ground, next.run, (row * heading.offset().y) as f32);
                cell = next;
            }
            columns = columns.end..whole.end;
        }
    }

    /// For the part of a stroke along x that is beside `columns`.
    #[inline(always)]
    fn brush_for(&self, columns: &Range<i32>, reach: f32) -> Brush {
        let ([from, to], side) = (self.segment, |column: i32| (column - self.first.x) as f32 - 0.5);
        let part = [from.with_x(from.x.max(side(columns.start))), to.with_x(to.x.min(side(columns.end)))];
        Brush::new(part, self, reach)
    }
}

/// A rectangle, which may have no depth, and the cells within reach of it.
#[derive(Clone, Copy)]
struct Brush {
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
    rows: [i32; 2],
}

impl Brush {
    #[inline(always)]
    fn new([from, to]: [Vec2; 2], stroke: &Stroke, reach: f32) -> Self {
        let (depth, source_x, is_rough) = (stroke.depth, stroke.first.x, stroke.is_rough);
        let length = from.distance(to);
        let direction = if length > 0.0 { (to - from) / length } else { Vec2::X };
        let aside = direction.perp() * depth;
        // Casts round towards zero, which here is towards the source.
        let first = (from.min(to) + aside.min(Vec2::ZERO) - reach).as_ivec2();
        let last = (from.max(to) + aside.max(Vec2::ZERO) + reach).as_ivec2();
        let (start, end, depths) =
            (source_x + first.x, source_x + last.x + 1, [depth.min(0.0), depth.max(0.0)]);
        Self { from, direction, length, depths, is_rough, source_x, start, end, rows: [-first.y, last.y] }
    }

    #[inline(always)]
    fn paint_column<S: Simd>(
        &self,
        simd: S,
        ground: &mut Ground,
        mut cell: Cell,
        heading: Heading,
        rows: i32,
    ) {
        let (mut z, step) = (0.0, heading.offset().y as f32);
        for _ in 0..rows {
            let Some(next) = ground.step_in_column(cell, heading) else { return };
            (cell, z) = (next, z + step);
            self.paint_row(simd, ground, cell.run, z);
        }
    }

    #[inline(always)]
    fn paint_row<S: Simd>(&self, simd: S, ground: &mut Ground, run: u32, z: f32) {
        let run = ground.run(run);
        let (start, end) = (self.start.max(run.start), self.end.min(run.end));
        let (mut index, last) = (run.index(start), run.index(end.max(start)));
        let (mut xs, limit) =
            (counting_from(simd, (start - self.source_x) as f32), (end - self.source_x) as f32);
        while index < last {
            let cells = &mut ground.clearances[index..index + LANES];
            let old = i32x8::from_slice(simd, cells);
            xs.simd_lt(limit).select(self.clearances(xs, z).min(old), old).store_slice(cells);
            (index, xs) = (index + LANES, xs + LANES as f32);
        }
    }

    #[inline(always)]
    fn clearances<S: Simd>(&self, xs: f32x8<S>, z: f32) -> i32x8<S> {
        let (xs, z, Vec2 { x: cos, y: sin }) = (xs - self.from.x, z - self.from.y, self.direction);
        let (ahead, left) = (xs * cos + z * sin, xs * -sin + z * cos);
        let past = ahead - ahead.max(0.0).min(self.length);
        let beside = left - left.max(self.depths[0]).min(self.depths[1]);
        let offset = [past * cos - beside * sin, past * sin + beside * cos];
        Clearance::of_lanes(past * past + beside * beside, offset, !past.simd_eq(0.0), self.is_rough)
    }
}
