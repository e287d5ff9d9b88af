//! Where runs join those of the next row.

use std::ops::Range;

use fearless_simd::{Simd, i32x8, prelude::*};
use glam::IVec2;

use super::runs::joins;
use super::stairs::{CellFloor, Stairs};
use super::{Contact, Ground, NO_RUN, Run};
use crate::lanes::{LANES, fill, lanes_below, load, set_bits, stretches};

/// Up to eight runs of a row, laid out so that one of the row before is compared with them all at once.
#[derive(Default)]
pub(super) struct RunBatch {
    first: usize,
    starts: [i32; LANES],
    ends: [i32; LANES],
    lowest_feet: [f32; LANES],
    highest_limits: [f32; LANES],
}

impl RunBatch {
    #[inline(always)]
    fn of(runs: &[Run], first: usize) -> Self {
        let mut batch = Self { first, ..Self::default() };
        for (lane, run) in (0..LANES).zip(runs) {
            (batch.starts[lane], batch.ends[lane]) = (run.start, run.end);
            (batch.lowest_feet[lane], batch.highest_limits[lane]) = (run.foot[0], run.limit[1]);
        }
        batch
    }

    /// A bit for each run that shares a column with `run`, and is within `extra` of joining it somewhere.
    #[inline(always)]
    fn may_join<S: Simd>(&self, simd: S, run: &Run, extra: f32) -> u64 {
        let overlaps = i32x8::load_array_ref(simd, &self.starts).simd_lt(run.end)
            & i32x8::load_array_ref(simd, &self.ends).simd_gt(run.start);
        let is_near = (load(simd, &self.highest_limits, 0) + extra).simd_ge(run.foot[0])
            & load(simd, &self.lowest_feet, 0).simd_le(run.limit[1] + extra);
        (overlaps & is_near).to_bitmask()
    }
}

impl Ground {
    #[inline(always)]
    pub(super) fn add_contacts<S: Simd>(
        &mut self,
        simd: S,
        row: Range<usize>,
        next_row: Range<usize>,
        batches: &mut Vec<RunBatch>,
        stairs: &mut Stairs,
    ) {
        let extra = stairs.extra_climb();
        for first in next_row.clone().step_by(LANES) {
            batches.push(RunBatch::of(&self.runs[first..next_row.end.min(first + LANES)], first));
        }
        for here in row {
            let a = self.runs[here];
            for batch in batches.iter() {
                for there in set_bits(batch.may_join(simd, &a, extra)).map(|lane| batch.first + lane) {
                    let b = &self.runs[there];
                    let (start, end) = (a.start.max(b.start), a.end.min(b.end));
                    let overlap = Contact { runs: [here as u32, there as u32], start, end };
                    if a.foot[1] <= b.limit[0] && b.foot[1] <= a.limit[0] {
                        self.contacts.push(overlap);
                    } else {
                        self.add_partial_contacts(simd, overlap, [a, *b], stairs);
                    }
                }
            }
        }
        batches.clear();
    }

    #[inline(always)]
    fn add_partial_contacts<S: Simd>(
        &mut self,
        simd: S,
        overlap: Contact,
        [a, b]: [Run; 2],
        stairs: &mut Stairs,
    ) {
        let (heights, feet, limits, extra) = (&self.heights, &self.feet, &self.limits, stairs.extra_climb());
        let floor = |run: &Run, x: i32| {
            let (cell, at) = (IVec2::new(x, run.z), run.index(x));
            CellFloor { cell, height: heights[at], foot: feet[at], limit: limits[at] }
        };
        stretches::<LANES>(
            overlap.start..overlap.end,
            #[inline(always)]
            |x| {
                let here = (load(simd, feet, a.index(x)), load(simd, limits, a.index(x)));
                let there = (load(simd, feet, b.index(x)), load(simd, limits, b.index(x)));
                let joined = joins(here, there);
                let nearly = joins((here.0, here.1 + extra), (there.0, there.1 + extra)) & !joined;
                if nearly.all_false() {
                    return joined.to_bitmask();
                }
                let mut bits = joined.to_bitmask();
                for lane in set_bits((nearly & lanes_below(simd, overlap.end - x)).to_bitmask()) {
                    let x = x + lane as i32;
                    bits |= u64::from(stairs.join(floor(&a, x), floor(&b, x))) << lane;
                }
                bits
            },
            |columns| self.contacts.push(Contact { start: columns.start, end: columns.end, ..overlap }),
        );
    }

    #[inline(always)]
    pub(super) fn link_cells<S: Simd>(&mut self, simd: S) {
        for (side, links) in self.links.iter_mut().enumerate() {
            links.clear();
            links.resize(self.cell_count + LANES, NO_RUN);
            for contact in &self.contacts {
                let run = &mut self.runs[contact.runs[side] as usize];
                run.linked[side] += (contact.end - contact.start) as u16;
                fill(simd, links, run.indices(contact.start..contact.end), contact.runs[1 - side]);
            }
        }
    }
}
