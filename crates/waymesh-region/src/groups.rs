//! Disjoint sets of strips, which can refuse to grow over themselves.

use waymesh_core::sets::Sets;
use waymesh_voxel::{Cell, Ground, Heading, VoxelRules};

use crate::strips::{Strip, Strips};

/// What is known of a group. It is kept with the group's root.
#[derive(Clone, Copy)]
pub(crate) struct RegionGroup {
    pub cells: u32,
    low: f32,
    high: f32,
    /// The last group that it could not join, so that a long border is not tested over and over.
    refused: u32,
}

#[derive(Default)]
pub(crate) struct RegionGroups {
    sets: Sets,
    /// Each group's members form a ring.
    next: Vec<u32>,
    groups: Vec<RegionGroup>,
}

impl RegionGroups {
    /// Puts each strip in a group of its own.
    pub fn reset(&mut self, strips: &Strips, ground: &Ground) {
        self.sets.reset(strips.all.len());
        self.next.clear();
        self.next.extend(0..strips.all.len() as u32);
        self.groups.clear();
        self.groups.extend(strips.all.iter().map(|strip| {
            let run = ground.run(strip.run);
            RegionGroup {
                cells: strip.columns().len() as u32,
                low: run.low,
                high: run.high,
                refused: u32::MAX,
            }
        }));
    }

    #[inline]
    pub fn root(&mut self, strip: u32) -> u32 {
        self.sets.root(strip)
    }

    /// The roots of two strips' groups, the smaller group first, if they differ.
    #[inline(always)]
    pub fn apart(&mut self, strips: [u32; 2]) -> Option<[u32; 2]> {
        let (a, b) = (self.root(strips[0]), self.root(strips[1]));
        (a != b).then(|| if self.group(a).cells < self.group(b).cells { [a, b] } else { [b, a] })
    }

    pub fn group(&self, root: u32) -> &RegionGroup {
        &self.groups[root as usize]
    }

    pub fn roots(&self) -> impl Iterator<Item = u32> {
        self.sets.roots()
    }

    pub fn members(&self, root: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(root), move |&strip| {
            Some(self.next[strip as usize]).filter(|&next| next != root)
        })
    }

    /// Makes the first group part of the second.
    #[inline]
    pub fn join(&mut self, [smaller, larger]: [u32; 2]) {
        let (part, whole) = (*self.group(smaller), &mut self.groups[larger as usize]);
        whole.cells += part.cells;
        (whole.low, whole.high) = (whole.low.min(part.low), whole.high.max(part.high));
        self.sets.attach(smaller, larger);
        self.next.swap(smaller as usize, larger as usize);
    }

    /// Whether two groups together are too flat to lie over each other.
    #[inline]
    pub fn are_one_storey(&self, roots: [u32; 2], rules: &VoxelRules) -> bool {
        let [a, b] = roots.map(|root| self.group(root));
        a.high.max(b.high) - a.low.min(b.low) < rules.one_storey()
    }

    /// Joins two groups unless the result would lie over itself. Says whether it did.
    #[inline]
    pub fn join_if_flat(
        &mut self,
        roots: [u32; 2],
        strips: &Strips,
        ground: &Ground,
        rules: &VoxelRules,
    ) -> bool {
        let is_flat = self.are_one_storey(roots, rules) || !self.clash(roots, strips, ground);
        if is_flat {
            self.join(roots);
        }
        is_flat
    }

    fn clash(&mut self, [smaller, larger]: [u32; 2], strips: &Strips, ground: &Ground) -> bool {
        let mut member = smaller;
        while self.group(smaller).refused != larger {
            let strip = &strips.all[member as usize];
            let mut near = strips.around_row(strip.z);
            if near.any(|other| {
                overlies(strip, &strips.all[other as usize], ground) && self.root(other) == larger
            }) {
                self.groups[smaller as usize].refused = larger;
            } else if self.next[member as usize] == smaller {
                return false;
            }
            member = self.next[member as usize];
        }
        true
    }
}

/// Whether two strips, at most a row apart, overlap in plan view or touch there without joining.
#[inline]
fn overlies(a: &Strip, b: &Strip, ground: &Ground) -> bool {
    let (start, end) = (a.start.max(b.start), a.end.min(b.end));
    if a.z == b.z {
        return start <= end && a.run != b.run;
    }
    let heading = if b.z > a.z { Heading::PlusZ } else { Heading::MinusZ };
    start < end && ground.step(Cell { run: a.run, x: start }, heading).is_none_or(|cell| cell.run != b.run)
}
