//! The watershed partition: regions grow from the most open places, and meet at the narrows.
//!
//! Distance from the edge is taken as a landscape, and flooded once from its peaks down: a
//! maximum spanning forest over the passes between strips (Cousty, Bertrand, Najman and Couprie,
//! "Watershed cuts", 2009). Two basins stay apart if both rise well above the pass between them.

mod distance;

use fearless_simd::Simd;
use waymesh_core::sort::StableSort;
use waymesh_voxel::{Ground, VoxelRules, stretches};

use crate::groups::RegionGroups;
use crate::strips::{Border, Strip, Strips};
use distance::Distances;

/// A basin counts if its peak is this many times as open as a pass out of it.
const PROMINENCE: f32 = 1.6;
/// A basin of fewer cells joins a neighbour all the same, as its borders would cost polygons.
const LEAST_CELLS: u32 = 400;

#[derive(Default)]
pub(crate) struct Watershed {
    distances: Distances,
    uncut: Vec<Strip>,
    /// The column of each strip's peak.
    summits: Vec<i32>,
    /// The distance at each strip's peak; for a root, at its group's.
    peaks: Vec<i16>,
    /// A pass's height with its bits flipped, then its border's number, so that they sort as one integer.
    passes: Vec<u64>,
}

impl Watershed {
    /// Cuts the strips so that each has one peak, and so lies in one basin.
    #[inline(always)]
    pub fn cut_at_valleys<S: Simd>(&mut self, simd: S, ground: &Ground, strips: &mut Strips) {
        self.distances.measure(simd, ground);
        std::mem::swap(&mut self.uncut, &mut strips.all);
        strips.all.clear();
        self.summits.clear();
        for strip in &self.uncut {
            let (run, mut rest, mut summit) = (ground.run(strip.run), *strip, strip.start);
            stretches::<{ distance::LANES }>(
                strip.start + 1..strip.end,
                #[inline(always)]
                |x| self.distances.rises(simd, run, x),
                |rise| {
                    if self.distances.at(run, rise.start - 1) < self.distances.at(run, summit) {
                        strips.all.push(Strip { end: rise.start, ..rest });
                        self.summits.push(summit);
                        rest.start = rise.start;
                    }
                    summit = rise.end - 1;
                },
            );
            strips.all.push(rest);
            self.summits.push(summit);
        }
    }

    pub fn flood(&mut self, strips: &Strips, groups: &mut RegionGroups, ground: &Ground, rules: &VoxelRules) {
        self.order_passes(strips, ground);
        let border_of = |pass: u64| strips.borders[pass as u32 as usize].strips;
        // Only the passes that part two basins are kept for the second look.
        self.passes.retain(|&pass| {
            let Some(roots) = groups.apart(border_of(pass)) else { return false };
            let [a, b] = roots.map(|root| self.peaks[root as usize]);
            let is_shallow = f32::from(a.min(b)) < PROMINENCE * f32::from(!(pass >> 32) as u16);
            let joined = is_shallow && groups.join_if_flat(roots, strips, ground, rules);
            if joined {
                self.peaks[roots[1] as usize] = a.max(b);
            }
            !joined
        });
        for &pass in &self.passes {
            if let Some(roots) =
                groups.apart(border_of(pass)).filter(|roots| groups.group(roots[0]).cells < LEAST_CELLS)
            {
                groups.join_if_flat(roots, strips, ground, rules);
            }
        }
    }

    /// Highest first.
    fn order_passes(&mut self, strips: &Strips, ground: &Ground) {
        let Self { distances, summits, peaks, passes, .. } = self;
        peaks.clear();
        peaks.extend(
            strips.all.iter().zip(&*summits).map(|(strip, &x)| distances.at(ground.run(strip.run), x)),
        );
        let height = |border: &Border| {
            // Each strip is highest as near its summit as the border allows.
            let (first, last) = (border.start.min(border.end - 1), border.start.max(border.end - 1));
            let on = |strip: u32| {
                let run = ground.run(strips.all[strip as usize].run);
                distances.at(run, summits[strip as usize].max(first).min(last))
            };
            on(border.strips[0]).min(on(border.strips[1]))
        };
        let joinable = (0_u64..).zip(&strips.borders).filter(|(_, border)| strips.may_join(border));
        passes.clear();
        passes.extend(joinable.map(|(number, border)| u64::from(!height(border) as u16) << 32 | number));
        passes.stable_sort();
    }
}
