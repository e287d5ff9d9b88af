//! Where runs join those of the next row.

use std::ops::Range;

use fearless_simd::{Simd, mask32x8, prelude::*};
use glam::IVec2;

use super::runs::joins;
use super::stairs::{CellFloor, Stairs};
use super::{Contact, Ground, NO_RUN, Run};
use crate::lanes::{LANES, lanes_below, load, set_bits, stretches};

impl Ground {
    #[inline(always)]
    pub(super) fn add_contacts<S: Simd>(
        &mut self,
        simd: S,
        row: Range<usize>,
        next_row: Range<usize>,
        stairs: &mut Stairs,
    ) {
        let extra = stairs.extra_climb();
        for here in row {
            let a = self.runs[here];
            for there in next_row.clone() {
                let b = &self.runs[there];
                let (start, end) = (a.start.max(b.start), a.end.min(b.end));
                if start >= end || (a.foot[0] > b.limit[1] + extra) | (b.foot[0] > a.limit[1] + extra) {
                    continue;
                }
                let overlap = Contact { runs: [here as u32, there as u32], start, end };
                if a.foot[1] <= b.limit[0] && b.foot[1] <= a.limit[0] {
                    self.contacts.push(overlap);
                } else {
                    self.add_partial_contacts(simd, overlap, [a, *b], stairs);
                }
            }
        }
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
        stretches(
            overlap.start..overlap.end,
            #[inline(always)]
            |x| {
                let here = (load(simd, feet, a.index(x)), load(simd, limits, a.index(x)));
                let there = (load(simd, feet, b.index(x)), load(simd, limits, b.index(x)));
                let joined = joins(here, there);
                let nearly = joins((here.0, here.1 + extra), (there.0, there.1 + extra)) & !joined;
                if nearly.all_false() {
                    return joined;
                }
                let mut bits = joined.to_bitmask();
                for lane in set_bits((nearly & lanes_below(simd, overlap.end - x)).to_bitmask()) {
                    let x = x + lane as i32;
                    bits |= u64::from(stairs.join(floor(&a, x), floor(&b, x))) << lane;
                }
                mask32x8::from_bitmask(simd, bits)
            },
            |columns| self.contacts.push(Contact { start: columns.start, end: columns.end, ..overlap }),
        );
    }

    #[inline(always)]
    pub(super) fn link_cells(&mut self) {
        for (side, links) in self.links.iter_mut().enumerate() {
            links.clear();
            links.resize(self.cell_count + LANES, NO_RUN);
            for contact in &self.contacts {
                let run = &self.runs[contact.runs[side] as usize];
                links[run.indices(contact.start..contact.end)].fill(contact.runs[1 - side]);
            }
        }
    }
}
