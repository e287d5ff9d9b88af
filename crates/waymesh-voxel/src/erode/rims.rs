//! The sides of cells at which the ground ends, filed by the column beyond them.

use fearless_simd::Simd;
use glam::IVec2;

use crate::clearance::Clearance;
use crate::{Cell, Ground, Heading, LANES, VoxelRules};

const NONE: u32 = u32::MAX;

pub(super) struct Rim {
    pub cell: Cell,
    /// The cell's row.
    pub z: i32,
    pub heading: Heading,
    /// The heights between which a wall beyond the rim is in the agent's way.
    pub low: f32,
    high: f32,
    /// The next rim up that faces the same column.
    above: u32,
    last_line: u32,
}

impl Rim {
    /// The two halves of a wall's quad have one line, which need be measured only once.
    #[inline(always)]
    pub fn meets_new_wall(&mut self, line: u32) -> bool {
        std::mem::replace(&mut self.last_line, line) != line
    }
}

/// A place in the list of rims that face one column.
pub(super) struct RimCursor(u32);

#[derive(Default)]
pub(super) struct Rims {
    rims: Vec<Rim>,
    /// The lowest rim that faces each column.
    lowest: Vec<u32>,
    /// A bit for each column that any rim faces. Most of a wall is where no ground ends.
    faced: Vec<u8>,
}

impl Rims {
    /// Leaves out the rims of cells whose clearance is under `least` already.
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, least: Clearance, ground: &Ground, rules: &VoxelRules) {
        let columns = ground.window.column(IVec2::Y * ground.window.size);
        self.rims.clear();
        self.lowest.clear();
        self.lowest.resize(columns, NONE);
        self.faced.clear();
        self.faced.resize(columns / LANES, 0);
        ground.for_each_dead_end(
            simd,
            least,
            #[inline(always)]
            |cell, heading| {
                let (beyond, (low, high)) =
                    (ground.position(cell) + heading.offset(), ground.body(ground.index(cell), rules));
                self.insert(
                    ground.window.column(beyond),
                    Rim { cell, z: ground.run(cell.run).z, heading, low, high, above: NONE, last_line: NONE },
                );
            },
        );
    }

    #[inline(always)]
    fn insert(&mut self, column: usize, rim: Rim) {
        let (mut below, mut above) = (NONE, self.lowest[column]);
        while let Some(other) = self.rims.get(above as usize).filter(|other| other.low < rim.low) {
            (below, above) = (above, other.above);
        }
        let number = self.rims.len() as u32;
        self.faced[column / LANES] |= 1 << (column % LANES);
        self.rims.push(Rim { above, ..rim });
        match self.rims.get_mut(below as usize) {
            Some(below) => below.above = number,
            None => self.lowest[column] = number,
        }
    }

    /// The cells whose rim is back to back with one that is lower, by at most `apart`. Call this first.
    pub fn back_to_back(&self, ground: &Ground, apart: f32) -> impl Iterator<Item = Cell> {
        let is_backed = move |rim: &&Rim| {
            let column = ground.window.column(ground.position(rim.cell));
            let lowest = self.rims.get(self.lowest[column] as usize);
            let mut facing = std::iter::successors(lowest, |other| self.rims.get(other.above as usize));
            facing.any(|other| {
                other.heading == rim.heading.back() && (0.0..=apart).contains(&(rim.low - other.low))
            })
        };
        self.rims.iter().filter(is_backed).map(|rim| rim.cell)
    }

    /// A bit for each of the eight columns from `first` on, set if any rim faces it.
    #[inline(always)]
    pub fn faced_among(&self, first: u32) -> u8 {
        self.faced[first as usize / LANES]
    }

    /// The rims that face `column`. Those wholly under `floor` are forgotten, as walls come bottom up.
    #[inline(always)]
    pub fn facing(&mut self, column: u32, floor: f32) -> RimCursor {
        let lowest = &mut self.lowest[column as usize];
        while let Some(passed) = self.rims.get(*lowest as usize).filter(|rim| rim.high <= floor) {
            *lowest = passed.above;
        }
        RimCursor(*lowest)
    }

    /// The next rim for which a wall from `low` to `high` is in the way.
    #[inline(always)]
    pub fn next_blocked_by(&mut self, facing: &mut RimCursor, low: f32, high: f32) -> Option<&mut Rim> {
        loop {
            let at = facing.0 as usize;
            let rim = self.rims.get(at).filter(|rim| rim.low < high)?;
            facing.0 = rim.above;
            if low < rim.high {
                return Some(&mut self.rims[at]);
            }
        }
    }

    #[inline(always)]
    pub fn without_walls(&self) -> impl Iterator<Item = &Rim> {
        self.rims.iter().filter(|rim| rim.last_line == NONE)
    }
}
