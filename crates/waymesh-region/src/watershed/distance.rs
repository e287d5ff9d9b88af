//! How far each cell is from the edge of the ground: a chamfer distance in two sweeps (Borgefors,
//! "Distance transformations in digital images", 1986), eight cells at a time.

use fearless_simd::{Simd, f32x8, prelude::*};
use waymesh_voxel::{Contact, Ground, LANES, Run, counting_from, lanes_below, load, store};

const DIAGONAL: f32 = 1.5;

/// Both arrays start with a spare value, so that a vector can start just before any cell.
#[derive(Default)]
pub(super) struct Distances {
    from_rows_before: Vec<f32>,
    whole: Vec<f32>,
}

impl Distances {
    #[inline(always)]
    pub fn at(&self, run: &Run, x: i32) -> f32 {
        self.whole[run.index(x) + 1]
    }

    /// Where each of eight cells is farther from the edge than the cell before it.
    #[inline(always)]
    pub fn rises<S: Simd>(&self, simd: S, run: &Run, x: i32) -> fearless_simd::mask32x8<S> {
        load(simd, &self.whole, run.index(x) + 1).simd_gt(load(simd, &self.whole, run.index(x)))
    }

    /// Cells that no sweep reaches are at the edge, and keep their first value.
    #[inline(always)]
    pub fn measure<S: Simd>(&mut self, simd: S, ground: &Ground) {
        for distances in [&mut self.from_rows_before, &mut self.whole] {
            distances.clear();
            distances.resize(ground.cell_count + 2 + LANES, 1.0);
        }
        for contact in &ground.contacts {
            let [from, to] = contact.runs.map(|run| ground.run(run));
            for x in (contact.start..contact.end).step_by(LANES) {
                let xs = counting_from(simd, x as f32);
                let along_row = (xs - (to.start - 1) as f32).min(-xs + to.end as f32);
                sweep(&mut self.from_rows_before, contact, [from, to], x, along_row);
            }
        }
        for contact in ground.contacts.iter().rev() {
            let [to, from] = contact.runs.map(|run| ground.run(run));
            for x in (contact.start..contact.end).step_by(LANES) {
                let so_far = load(simd, &self.from_rows_before, to.index(x) + 1);
                sweep(&mut self.whole, contact, [from, to], x, so_far);
            }
        }
    }
}

/// Sets eight cells of `to` by their three neighbours in `from`, but to no more than `most`. A value
/// read past the end of `from` does no harm, as the end itself has the least distance there is.
#[inline(always)]
fn sweep<S: Simd>(distances: &mut [f32], contact: &Contact, [from, to]: [&Run; 2], x: i32, most: f32x8<S>) {
    let (simd, source, target) = (most.simd, from.index(x), to.index(x) + 1);
    let diagonal = load(simd, distances, source).min(load(simd, distances, source + 2)) + DIAGONAL;
    let nearest = (load(simd, distances, source + 1) + 1.0).min(diagonal).min(most);
    store(
        lanes_below(simd, contact.end - x).select(nearest, load(simd, distances, target)),
        distances,
        target,
    );
}
