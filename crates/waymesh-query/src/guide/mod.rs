//! Landmarks (Goldberg and Harrelson, 2005), which tell a search how far it still has to go.
//!
//! Each pivot has its exact distance from a few landmarks on its island, measured over every polygon.
//! Two points are at least as far apart as their distances from a landmark differ. A filter only
//! takes ground away, so that holds under any filter. Links count as two-way, which can only shorten
//! distances too.

mod distances;
mod leeway;
mod patch;
mod proof;
mod survey;

use std::sync::{Arc, OnceLock};

use glam::DVec2;

use distances::{Distances, LANDMARKS, Range};
use proof::Proof;
pub use survey::Survey;

use crate::mesh::{Key, Portal, Slots};
use crate::{NavMesh, Quality, Spot};

/// The distances of each pivot of a tile.
type Table = Arc<[Distances]>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Guide {
    /// Patched for the tiles that have come since the survey: a good guess, and no proof.
    guess: Chart,
    proof: Proof,
    /// The time of the last link that the survey saw.
    link_clock: u64,
}

impl Guide {
    pub fn forget_leeway(&mut self) {
        (self.guess.leeway, self.proof.chart.leeway) = Default::default();
    }

    #[inline]
    fn chart(&self, is_guess: bool) -> &Chart {
        if is_guess { &self.guess } else { &self.proof.chart }
    }
}

/// A table for each tile.
#[derive(Clone, Debug, Default)]
struct Chart {
    tables: Slots<Table>,
    /// What to take off an estimate, for patched tiles.
    slack: f32,
    /// What shortcuts can save, for each landmark.
    leeway: Arc<OnceLock<Distances>>,
}

impl Chart {
    #[inline]
    fn distances(&self, pivot: Key) -> &Distances {
        self.tables.get(pivot.slot).map_or(&Distances::UNKNOWN, |table| &table[pivot.index as usize])
    }

    /// A point sees the ends of its polygon's portals, which bounds its distances from both sides.
    #[inline]
    fn range_at(&self, mesh: &NavMesh, Key { slot, index }: Key, at: DVec2) -> Range {
        let mut range = Range::default();
        for (_, portal) in mesh.tile(slot).portals_of(index) {
            for (end, point) in portal.ends().into_iter().enumerate() {
                range.narrow(self.distances(portal.pivot(slot, end)), point.distance(at) as f32 + self.slack);
            }
        }
        range
    }
}

/// Where the goals lie among the landmarks. The default says nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bearing {
    range: Range,
    is_guess: bool,
}

impl Bearing {
    pub fn new(mesh: &NavMesh, goals: impl Iterator<Item = Spot>, quality: Quality) -> Self {
        let proof = &mesh.guide.proof;
        let is_guess = quality == Quality::Fast && !proof.is_whole();
        let (chart, proof) = (mesh.guide.chart(is_guess), (!is_guess).then_some(proof));
        let ranges = goals.map(|goal| chart.range_at(mesh, goal.key(), goal.plan));
        let mut range = ranges.reduce(Range::either).unwrap_or_default();
        if mesh.network.areas != 0 || proof.is_some_and(|proof| !proof.altered.is_empty()) {
            range = range.widened(*chart.leeway.get_or_init(|| leeway::measure(mesh, chart, proof)));
        }
        Self { range, is_guess }
    }

    /// A distance that the way from `pivot` to any goal is not below.
    #[inline]
    pub fn least_from(&self, guide: &Guide, pivot: Key) -> f32 {
        self.range.least_from(guide.chart(self.is_guess).distances(pivot))
    }

    /// The same from each end of a portal of the tile in `slot`.
    #[inline(always)]
    pub fn least_from_ends(&self, guide: &Guide, slot: u32, portal: &Portal) -> [f32; 2] {
        let tables = &guide.chart(self.is_guess).tables;
        let (Some(own), Some(ahead)) = (tables.get(slot), tables.get(portal.to.slot)) else {
            return [0.0; 2];
        };
        let row = |pivot: u32| {
            let table = std::hint::select_unpredictable(pivot & Portal::AHEAD == 0, own, ahead);
            &table[(pivot & !Portal::AHEAD) as usize]
        };
        [self.range.least_from(row(portal.pivots[0])), self.range.least_from(row(portal.pivots[1]))]
    }
}
