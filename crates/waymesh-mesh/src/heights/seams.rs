//! The ground's height along seams, as both tiles see it.
//!
//! The tile across a seam has its corners in other places. So both tiles simplify the whole stretch
//! of ground along the seam, which they see alike, and put their corners on that line.

use std::ops::Range;

use glam::IVec2;
use waymesh_voxel::{Cell, Ground, Heading, LatticePoint};

use super::profile::EdgeProfile;
use crate::vertices::{Vertex, corner_height, corner_of};

#[derive(Default)]
pub(super) struct Seams {
    /// Each stretch's bends, with its ends, towards +x or +z.
    bends: Vec<Vertex>,
    stretches: Vec<Range<usize>>,
    /// For a cell on the left of a seam along x, and along z: 1 more than its stretch, or 0.
    stretch_of: Vec<[u32; 2]>,
    /// Where those are not 0.
    sampled: Vec<usize>,
    profile: EdgeProfile,
}

impl Seams {
    pub fn clear(&mut self, ground: &Ground) {
        self.bends.clear();
        self.stretches.clear();
        self.sampled.drain(..).for_each(|index| self.stretch_of[index] = [0; 2]);
        self.stretch_of.resize(ground.cell_count.max(self.stretch_of.len()), [0; 2]);
    }

    /// The bends of the stretch that has `cell` on its left, or on its right.
    pub fn stretch_beside(
        &mut self,
        cell: Cell,
        along: Heading,
        is_on_right: bool,
        ground: &Ground,
        tolerance: f32,
    ) -> &[Vertex] {
        let across =
            ground.step(cell, if is_on_right { along.left() } else { along.right() }).unwrap_or(cell);
        let pair = if is_on_right {
            SeamCells::new(across, cell, ground)
        } else {
            SeamCells::new(cell, across, ground)
        };
        if self.stretch_of[ground.index(pair.left)][along as usize] == 0 {
            self.sample(pair, along, ground);
            let start = self.bends.len();
            self.bends.extend(self.profile.bends(tolerance));
            self.stretches.push(start..self.bends.len());
        }
        let stretch = self.stretch_of[ground.index(pair.left)][along as usize] - 1;
        &self.bends[self.stretches[stretch as usize].clone()]
    }

    fn sample(&mut self, mut pair: SeamCells, along: Heading, ground: &Ground) {
        while let Some(before) = pair.step(along.back(), ground) {
            pair = before;
        }
        let (samples, mut plan) =
            (&mut self.profile.samples, corner_of(ground.position(pair.left), along) * LatticePoint::STEPS);
        samples.clear();
        samples.push(Vertex { plan, y: corner_height(ground, pair.left, along), cell: pair.left });
        loop {
            self.stretch_of[ground.index(pair.left)][along as usize] = self.stretches.len() as u32 + 1;
            self.sampled.push(ground.index(pair.left));
            plan += along.offset() * LatticePoint::STEPS;
            let Some(next) = pair.step(along, ground) else { break };
            samples.push(Vertex { plan, y: (pair.height + next.height) / 2.0, cell: next.left });
            pair = next;
        }
        samples.push(Vertex { plan, y: corner_height(ground, pair.left, along.left()), cell: pair.left });
    }
}

/// How far along its seam a point is, but for a constant.
pub(super) fn place(plan: IVec2) -> i32 {
    plan.element_sum()
}

/// The height of a stretch at a point on it, or just past its end.
pub(super) fn height_on(bends: &[Vertex], plan: IVec2) -> f32 {
    let next = bends.partition_point(|bend| place(bend.plan) < place(plan)).clamp(1, bends.len() - 1);
    let (before, after) = (&bends[next - 1], &bends[next]);
    let share = place(after.plan - plan) as f32 / place(after.plan - before.plan).max(1) as f32;
    after.y + (before.y - after.y) * share
}

/// Two cells that join across a seam, seen along +x or +z.
#[derive(Clone, Copy)]
struct SeamCells {
    left: Cell,
    right: Cell,
    height: f32,
}

impl SeamCells {
    #[inline(always)]
    fn new(left: Cell, right: Cell, ground: &Ground) -> Self {
        Self {
            left,
            right,
            height: (ground.heights[ground.index(left)] + ground.heights[ground.index(right)]) / 2.0,
        }
    }

    /// The next pair along the seam, within the tile.
    #[inline(always)]
    fn step(self, heading: Heading, ground: &Ground) -> Option<Self> {
        let (left, right) = (ground.step(self.left, heading)?, ground.step(self.right, heading)?);
        let (place, across) = if heading.offset().y == 0 {
            (left.x, Heading::MinusZ)
        } else {
            (ground.run(left.run).z, Heading::PlusX)
        };
        let goes_on = ground.window.tile().contains(&place)
            && ground.step(left, across) == Some(right)
            && ground.has_room(left)
            && ground.has_room(right);
        goes_on.then(|| Self::new(left, right, ground))
    }
}
