//! How far each cell is from the edge of the ground: a chamfer distance in two sweeps (Borgefors,
//! "Distance transformations in digital images", 1986), sixteen cells at a time.

use fearless_simd::{Simd, i16x16, prelude::*};
use waymesh_voxel::{Contact, Ground, Run};

pub(super) const LANES: usize = 16;
/// Distances count half cells, and so fit in 16 bits.
const STRAIGHT: i16 = 2;
const DIAGONAL: i16 = 3;

/// Both arrays start with a spare value, so that a vector can start just before any cell.
#[derive(Default)]
pub(super) struct Distances {
    from_rows_before: Vec<i16>,
    whole: Vec<i16>,
}

impl Distances {
    #[inline(always)]
    pub fn at(&self, run: &Run, x: i32) -> i16 {
        self.whole[run.index(x) + 1]
    }

    /// A bit for each of sixteen cells that is farther from the edge than the cell before it.
    #[inline(always)]
    pub fn rises<S: Simd>(&self, simd: S, run: &Run, x: i32) -> u64 {
        let cells = &self.whole[run.index(x)..run.index(x) + LANES + 1];
        load(simd, cells, 1).simd_gt(load(simd, cells, 0)).to_bitmask()
    }

    /// Cells that no sweep reaches are at the edge, and keep their first value.
    #[inline(always)]
    pub fn measure<S: Simd>(&mut self, simd: S, ground: &Ground) {
        for distances in [&mut self.from_rows_before, &mut self.whole] {
            distances.clear();
            distances.resize(ground.cell_count + 2 + LANES, STRAIGHT);
        }
        let (from_rows_before, whole) = (&mut self.from_rows_before[..], &mut self.whole[..]);
        for contact in &ground.contacts {
            let (from, to, mut x) = (ground.run(contact.runs[0]), ground.run(contact.runs[1]), contact.start);
            while x < contact.end {
                let xs = counting(simd) + x as i16;
                let along_row = (xs - (to.start - 1) as i16).min(-xs + to.end as i16) * STRAIGHT;
                sweep(from_rows_before, contact, [from, to], x, along_row);
                x += LANES as i32;
            }
        }
        for contact in ground.contacts.iter().rev() {
            let (to, from, mut x) = (ground.run(contact.runs[0]), ground.run(contact.runs[1]), contact.start);
            while x < contact.end {
                sweep(whole, contact, [from, to], x, load(simd, from_rows_before, to.index(x) + 1));
                x += LANES as i32;
            }
        }
    }
}

/// Sets sixteen cells of `to` by their three neighbours in `from`, but to no more than `most`. A value
/// read past the end of `from` does no harm, as the end itself has the least distance there is.
#[inline(always)]
fn sweep<S: Simd>(distances: &mut [i16], contact: &Contact, [from, to]: [&Run; 2], x: i32, most: i16x16<S>) {
    let (simd, source, target) = (most.simd, from.index(x), to.index(x) + 1);
    let beside = &distances[source..source + LANES + 2];
    let diagonal = load(simd, beside, 0).min(load(simd, beside, 2)) + DIAGONAL;
    let nearest = (load(simd, beside, 1) + STRAIGHT).min(diagonal).min(most);
    let (cells, is_in_contact) =
        (&mut distances[target..target + LANES], counting(simd).simd_lt((contact.end - x) as i16));
    is_in_contact.select(nearest, load(simd, cells, 0)).store_slice(cells);
}

#[inline(always)]
fn counting<S: Simd>(simd: S) -> i16x16<S> {
    i16x16::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[i16], at: usize) -> i16x16<S> {
    i16x16::from_slice(simd, &values[at..at + LANES])
}
