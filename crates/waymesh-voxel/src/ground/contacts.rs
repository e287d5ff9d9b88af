//! Where runs join those of the next row.

use std::ops::Range;

use fearless_simd::Simd;

use super::runs::joins;
use super::{Contact, Ground, NO_RUN, Run};
use crate::lanes::{load, stretches};

impl Ground {
    #[inline(always)]
    pub(super) fn add_contacts<S: Simd>(&mut self, simd: S, row: Range<usize>, next_row: Range<usize>) {
        for here in row {
            let a = self.runs[here];
            for there in next_row.clone() {
                let b = &self.runs[there];
                let (start, end) = (a.start.max(b.start), a.end.min(b.end));
                if (start >= end) | (a.foot[0] > b.limit[1]) | (b.foot[0] > a.limit[1]) {
                    continue;
                }
                let overlap = Contact { runs: [here as u32, there as u32], start, end };
                if a.foot[1] <= b.limit[0] && b.foot[1] <= a.limit[0] {
                    self.contacts.push(overlap);
                } else {
                    self.add_partial_contacts(simd, overlap, [a, *b]);
                }
            }
        }
    }

    #[inline(always)]
    fn add_partial_contacts<S: Simd>(&mut self, simd: S, overlap: Contact, [a, b]: [Run; 2]) {
        let (feet, limits) = (&self.feet, &self.limits);
        stretches(
            overlap.start..overlap.end,
            #[inline(always)]
            |x| {
                let here = (load(simd, feet, a.index(x)), load(simd, limits, a.index(x)));
                joins(here, (load(simd, feet, b.index(x)), load(simd, limits, b.index(x))))
            },
            |columns| self.contacts.push(Contact { start: columns.start, end: columns.end, ..overlap }),
        );
    }

    #[inline(always)]
    pub(super) fn link_cells(&mut self) {
        for (side, links) in self.links.iter_mut().enumerate() {
            links.clear();
            links.resize(self.cell_count, NO_RUN);
            for contact in &self.contacts {
                let run = &self.runs[contact.runs[side] as usize];
                links[run.indices(contact.start..contact.end)].fill(contact.runs[1 - side]);
            }
        }
    }
}
