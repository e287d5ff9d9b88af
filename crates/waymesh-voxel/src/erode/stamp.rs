//! Lowers the clearance of the cells near one piece of an obstacle.

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::Vec2;

use crate::lanes::{LANES, counting_from, load, store};
use crate::{Cell, Ground, Heading};

/// Measures from the cells within `reach` to `segment`, which is given from the centre of `source`.
///
/// Cells are reached along the source's column and then along their own row, which keeps to one
/// storey. A cell that is hidden from that walk is nearer to whatever hides it.
#[inline(always)]
pub(super) fn stamp<S: Simd>(simd: S, ground: &mut Ground, source: Cell, segment: [Vec2; 2], reach: f32) {
    let [from, to] = segment;
    // Casts round towards zero, which here is towards the source.
    let (first, last) = ((from.min(to) - reach).as_ivec2(), (from.max(to) + reach).as_ivec2());
    let brush = Brush::new(from, to, source.x, first.x, last.x);
    brush.paint_row(simd, ground, source, 0.0);
    for (heading, rows, sign) in [(Heading::PlusZ, last.y, 1.0), (Heading::MinusZ, -first.y, -1.0)] {
        let mut cell = source;
        for row in 1..=rows {
            let Some(next) = ground.step(cell, heading) else { break };
            cell = next;
            brush.paint_row(simd, ground, cell, row as f32 * sign);
        }
    }
}

struct Brush {
    from: Vec2,
    along: Vec2,
    /// Its dot product with a point gives the share of the segment at which the point lies.
    per_share: Vec2,
    source_x: i32,
    start: i32,
    end: i32,
}

impl Brush {
    #[inline(always)]
    fn new(from: Vec2, to: Vec2, source_x: i32, first: i32, last: i32) -> Self {
        let along = to - from;
        let per_share = along / along.length_squared().max(1e-12);
        Self { from, along, per_share, source_x, start: source_x + first, end: source_x + last + 1 }
    }

    #[inline(always)]
    fn paint_row<S: Simd>(&self, simd: S, ground: &mut Ground, cell: Cell, z: f32) {
        let run = *ground.run(cell.run);
        let (mut x, end) = (self.start.max(run.start), self.end.min(run.end));
        while x < end {
            let xs = counting_from(simd, (x - self.source_x) as f32);
            let old = load(simd, &ground.clearances, run.index(x));
            let new = self.distances_squared(xs, z).min(old);
            store(
                xs.simd_lt((end - self.source_x) as f32).select(new, old),
                &mut ground.clearances,
                run.index(x),
            );
            x += LANES as i32;
        }
    }

    #[inline(always)]
    fn distances_squared<S: Simd>(&self, xs: f32x8<S>, z: f32) -> f32x8<S> {
        let (xs, z) = (xs - self.from.x, z - self.from.y);
        let share = (xs * self.per_share.x + z * self.per_share.y).max(0.0).min(1.0);
        let (off_x, off_z) = (xs - share * self.along.x, share * self.along.y - z);
        off_x * off_x + off_z * off_z
    }
}
