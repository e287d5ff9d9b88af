//! Lowers the clearance of the cells near a piece of an obstacle.

use std::ops::Range;

use fearless_simd::Simd;
use glam::{DVec2, Vec2};

use super::brush::Brush;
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
    open_ends: [Option<OpenEnd>; 4],
}

/// What would lengthen a stroke that runs towards +x or +z.
#[derive(Clone, Copy)]
struct OpenEnd {
    stroke: usize,
    cell: Cell,
    /// From the centre of that cell.
    start: Vec2,
    is_rough: bool,
}

impl Strokes {
    /// Adds a stroke beside one cell, from which `heading` is the way to the obstacle. Distances to lines along
    /// the grid are exact, so no result depends on which pieces were joined.
    #[inline(always)]
    pub fn add(&mut self, stroke: Stroke, heading: Heading, ground: &Ground) {
        let Stroke { first: cell, segment: [start, end], is_rough, .. } = stroke;
        let (along, step, aside) = match heading {
            Heading::PlusZ | Heading::MinusZ => (Heading::PlusX, Vec2::X, end.y - start.y),
            Heading::PlusX | Heading::MinusX => (Heading::PlusZ, Vec2::Y, end.x - start.x),
        };
        if aside != 0.0 {
            return self.all.push(stroke);
        }
        let open_end = &mut self.open_ends[heading as usize];
        let number = match *open_end {
            Some(open) if (open.cell == cell) & (open.start == start) & (open.is_rough == is_rough) => {
                let longer = &mut self.all[open.stroke];
                (longer.last, longer.segment[1]) = (cell, longer.segment[1] + (end - start));
                open.stroke
            }
            _ => {
                self.all.push(stroke);
                self.all.len() - 1
            }
        };
        let open = |cell| OpenEnd { stroke: number, cell, start: end - step, is_rough };
        *open_end = ground.step(cell, along).map(open);
    }

    #[inline(always)]
    pub fn push(&mut self, stroke: Stroke) {
        self.all.push(stroke);
    }

    /// Stamps them all, and forgets them.
    #[inline(always)]
    pub fn stamp<S: Simd>(&mut self, simd: S, ground: &mut Ground, reach: f32) {
        ground.is_eroded |= !self.all.is_empty();
        let mut clearances = std::mem::take(&mut ground.clearances);
        for stroke in &self.all {
            stroke.stamp(simd, ground, &mut clearances, reach);
        }
        ground.clearances = clearances;
        self.all.clear();
        self.open_ends = [None; 4];
    }
}

/// A piece of an obstacle, beside the cells from `first` to `last`: one cell, or a straight line of them.
#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub first: Cell,
    last: Cell,
    /// From the centre of `first`.
    segment: [Vec2; 2],
    /// How far the obstacle is known to reach to the segment's left, or if negative to its right.
    pub depth: f32,
    /// Whether it only stands in for an obstacle somewhere in the cell behind it.
    pub is_rough: bool,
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

    /// Measures from the cells within `reach`. They are reached along a column and then along their
    /// own row, which keeps to one storey. A cell hidden from that walk is nearer to what hides it.
    #[inline(always)]
    fn stamp<S: Simd>(&self, simd: S, ground: &Ground, clearances: &mut [i32], reach: f32) {
        let brush = Brush::new(simd, self.segment, self, reach);
        if self.first.x == self.last.x && brush.fits_a_vector() {
            return brush.paint_column(simd, ground, clearances, self.first);
        }
        brush.paint_row(simd, ground.run(self.first.run), clearances, 0.0);
        for rows in [(Heading::PlusZ, brush.rows[1]), (Heading::MinusZ, brush.rows[0])] {
            self.stamp_columns(simd, &brush, (ground, clearances), rows, reach);
        }
    }

    /// Neighbouring columns usually lead through the same runs, and are walked together.
    #[inline(always)]
    fn stamp_columns<S: Simd>(
        &self,
        simd: S,
        whole_brush: &Brush,
        (ground, clearances): (&Ground, &mut [i32]),
        (heading, rows): (Heading, i32),
        reach: f32,
    ) {
        let whole = self.first.x..self.last.x + 1;
        let mut columns = whole.clone();
        while !columns.is_empty() {
            let mut cell = Cell { x: columns.start, ..self.first };
            for row in 1..rows + 1 {
                if columns.len() > 1 {
                    columns.end = ground.end_of_link(simd, cell, heading, columns.end);
                }
                let Some(next) = ground.step_in_column(cell, heading) else { break };
                let brush =
                    if columns == whole { *whole_brush } else { self.brush_for(simd, &columns, reach) };
                brush.paint_row(simd, ground.run(next.run), clearances, (row * heading.offset().y) as f32);
                cell = next;
            }
            columns = columns.end..whole.end;
        }
    }

    /// For the part of a stroke along x that is beside `columns`.
    #[inline(always)]
    fn brush_for<S: Simd>(&self, simd: S, columns: &Range<i32>, reach: f32) -> Brush {
        let ([from, to], side) = (self.segment, |column: i32| (column - self.first.x) as f32 - 0.5);
        let part = [from.with_x(from.x.max(side(columns.start))), to.with_x(to.x.min(side(columns.end)))];
        Brush::new(simd, part, self, reach)
    }
}
