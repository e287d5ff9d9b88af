//! A breadth-first walk over the polygons near a place, which all the local queries share.

use super::{Marks, Step, Trail};
use crate::filter::Ground;
use crate::mesh::{Key, Portal};

#[derive(Debug, Default)]
pub(crate) struct Flood {
    pub trail: Trail,
    /// The step that entered each polygon.
    entered: Marks<Option<u32>>,
    visited: usize,
}

impl Flood {
    #[inline]
    pub fn begin(&mut self, ground: Ground<'_>, start: Key) {
        self.trail.clear();
        self.entered.clear(ground.mesh.slot_count());
        self.visited = 0;
        self.enter(ground, Step::first(start));
    }

    /// The next polygon to visit, after its step's number.
    #[inline]
    pub fn next(&mut self) -> Option<(u32, Key)> {
        let polygon = self.trail.steps.get(self.visited)?.polygon;
        self.visited += 1;
        Some((self.visited as u32 - 1, polygon))
    }

    /// Goes on from a step through each portal that `passes`, to admitted polygons that are new.
    #[inline]
    pub fn spread(&mut self, ground: Ground<'_>, parent: u32, mut passes: impl FnMut(&Portal) -> bool) {
        let Key { slot, index } = self.trail.steps[parent as usize].polygon;
        for (index, portal) in ground.mesh.tile(slot).portals_of(index) {
            if passes(portal) && ground.admits(portal.to) {
                self.enter(ground, Step { polygon: portal.to, portal: Key { slot, index }, parent });
            }
        }
    }

    /// Enters all that can be reached from `start` through portals that pass.
    #[inline]
    pub fn fill(&mut self, ground: Ground<'_>, start: Key, passes: impl Fn(&Portal) -> bool) {
        self.begin(ground, start);
        while let Some((step, _)) = self.next() {
            self.spread(ground, step, &passes);
        }
    }

    pub fn polygons(&self) -> impl Iterator<Item = Key> {
        self.trail.steps.iter().map(|step| step.polygon)
    }

    pub fn step_into(&self, polygon: Key) -> Option<u32> {
        self.entered.get(polygon)
    }

    #[inline]
    fn enter(&mut self, ground: Ground<'_>, step: Step) {
        let entered = self.entered.entry(step.polygon, || ground.mesh.tile(step.polygon.slot).states.len());
        entered.get_or_insert_with(|| self.trail.push(step));
    }
}
