//! Choosing landmarks and measuring from them, in slices.

use std::sync::Arc;

use glam::DVec2;

use super::{Distances, Guide, LANDMARKS};
use crate::NavMesh;
use crate::filter::Ground;
use crate::mesh::Key;
use crate::search::ExactSearch;

/// A search of a smaller island is quick without landmarks.
const SMALLEST_ISLAND: u32 = 48;
/// No landmark is begun after this many steps for each polygon, and one that takes as many again is
/// given up. Open ground is what takes many, and there the straight line guides well enough.
const STEPS_PER_POLYGON: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    /// Sizing the islands, and making room.
    Prepare,
    Measure,
    /// Copying out a landmark's distances, and finding the place for the next.
    Record,
    /// Making tiles agree on the vertices that they share, in rounds until one changes nothing.
    Agree {
        again: bool,
    },
    Done,
}

/// The best place so far for an island's next landmark: the farthest from those that it has.
#[derive(Clone, Copy, Debug, Default)]
struct Site {
    island_size: u32,
    remoteness: f32,
    place: Option<(Key, DVec2)>,
}

/// The work of [`NavMesh::survey`], in slices or on another thread.
///
/// It works on a snapshot, so the navmesh can change meanwhile. Give it to [`NavMesh::adopt`] at the end.
#[derive(Debug)]
pub struct Survey {
    snapshot: NavMesh,
    slots: Vec<u32>,
    stage: Stage,
    /// How many tiles this stage has been through.
    tiles_done: usize,
    landmark: usize,
    sites: Vec<Site>,
    search: ExactSearch,
    steps: usize,
    step_limit: usize,
    guide: Guide,
}

impl NavMesh {
    /// Measures the tables that guide long searches. Loading does this; do it again after tiles or
    /// links change.
    ///
    /// The time is in proportion to the polygons. To keep it out of a frame, use a [`Survey`].
    pub fn survey(&mut self) {
        self.adopt(Survey::new(self));
    }

    /// Takes the tables of a survey of this navmesh as it was earlier, finishing it first if need be.
    pub fn adopt(&mut self, mut survey: Survey) {
        survey.advance(usize::MAX);
        self.guide = survey.guide;
        self.catch_up_guide(&survey.snapshot);
    }
}

impl Survey {
    /// A survey of `navmesh` as it is now, with nothing done yet.
    pub fn new(navmesh: &NavMesh) -> Self {
        let (sites, search) = Default::default();
        let guide = Guide { link_clock: navmesh.links.clock, ..Guide::default() };
        Self {
            snapshot: navmesh.clone(),
            slots: navmesh.fixed_tiles().map(|(slot, _)| slot).collect(),
            stage: Stage::Prepare,
            tiles_done: 0,
            landmark: 0,
            sites,
            search,
            steps: 0,
            step_limit: 0,
            guide,
        }
    }

    /// Does about `budget` steps, each as much work as a step of a path search. True once it is done.
    pub fn advance(&mut self, mut budget: usize) -> bool {
        while budget > 0 && self.stage != Stage::Done {
            let work = if self.stage == Stage::Measure { self.measure(budget) } else { self.next_tile() };
            budget = budget.saturating_sub(work.max(1));
        }
        self.stage == Stage::Done
    }

    fn measure(&mut self, budget: usize) -> usize {
        let ground = Ground::unfiltered(&self.snapshot);
        let allowed = budget.min(2 * self.step_limit - self.steps);
        let steps = (0..allowed).take_while(|_| self.search.flood_step(ground).is_some()).count();
        self.steps += steps;
        if steps < allowed {
            self.enter(Stage::Record);
        } else if self.steps == 2 * self.step_limit {
            self.enter(Stage::Agree { again: false });
        }
        steps
    }

    /// Takes one tile through the stage, or moves on to the next stage. Gives the work done.
    fn next_tile(&mut self) -> usize {
        let Some(&slot) = self.slots.get(self.tiles_done) else {
            self.next_stage();
            return self.sites.len() / 16;
        };
        self.tiles_done += 1;
        match self.stage {
            Stage::Prepare => self.prepare(slot),
            Stage::Record => self.record(slot),
            _ => self.agree(slot),
        }
        self.snapshot.tile(slot).portals.len() / 4
    }

    fn next_stage(&mut self) {
        self.landmark += usize::from(self.stage == Stage::Record);
        let next = match self.stage {
            Stage::Agree { again: true } => Stage::Agree { again: false },
            Stage::Agree { .. } => Stage::Done,
            _ if self.landmark == LANDMARKS || self.steps >= self.step_limit => Stage::Agree { again: false },
            _ => {
                self.plant_landmarks();
                Stage::Measure
            }
        };
        self.enter(next);
    }

    fn enter(&mut self, stage: Stage) {
        (self.stage, self.tiles_done) = (stage, 0);
    }

    /// The first landmark is on the island's first portal, and so at its edge: tiles come in order.
    fn prepare(&mut self, slot: u32) {
        let (mesh, tile) = (&self.snapshot, self.snapshot.tile(slot));
        self.sites.resize(mesh.island_count(), Site::default());
        for index in 0..tile.states.len() as u32 {
            let (polygon, mut portals) = (Key { slot, index }, tile.portals_of(index));
            let site = &mut self.sites[group(mesh, polygon)];
            if let Some((_, portal)) = portals.next().filter(|_| site.place.is_none()) {
                site.place = Some((polygon, portal.right));
            }
            site.island_size += 1;
        }
        self.step_limit += STEPS_PER_POLYGON * (tile.states.len() + tile.lanes.len() / 4);
        *self.guide.tables.entry(slot) = Some(vec![Distances::UNKNOWN; tile.shape.pivot_count()].into());
    }

    /// Islands do not meet, so one flood measures a landmark on each.
    fn plant_landmarks(&mut self) {
        self.search.clear(Ground::unfiltered(&self.snapshot));
        for site in self.sites.iter_mut().filter(|site| site.island_size >= SMALLEST_ISLAND) {
            site.place.into_iter().for_each(|(polygon, at)| self.search.start_at(polygon, at));
            site.remoteness = 0.0;
        }
    }

    fn record(&mut self, slot: u32) {
        let Some(table) = self.guide.tables.entry(slot).as_mut().map(Arc::make_mut) else { return };
        for (distances, index) in table.iter_mut().zip(0..) {
            let distance = self.search.distance_to(Key { slot, index });
            *distances.lane(self.landmark) = if distance.is_finite() { distance } else { f32::NAN };
        }
        for portal in self.snapshot.tile(slot).portals.iter() {
            let Some(&distances) = table.get(portal.pivots[0] as usize) else { continue };
            let remoteness = distances.least_of(self.landmark + 1);
            let polygon = Key { slot, index: portal.from };
            let site = &mut self.sites[group(&self.snapshot, polygon)];
            if remoteness > site.remoteness {
                *site = Site { remoteness, place: Some((polygon, portal.right)), ..*site };
            }
        }
    }

    /// A flood may reach a vertex best as one pivot and never tell the others that stand for it: those
    /// across a seam, and those a rounding apart on one polygon.
    fn agree(&mut self, slot: u32) {
        /// Portals are not compared with more than this many others of their polygon.
        const GROUP: usize = 16;
        let mut table = self.guide.tables.get(slot).map_or_else(Vec::new, |table| table.to_vec());
        let (mut gain, noise) = (Distances::splat(0.0), self.snapshot.agent().cell_size / 64.0);
        let mut lower = |ours: &mut Distances, to: Distances| {
            gain = gain.raised_to(ours.minus(to));
            *ours = ours.lowered_to(to);
        };
        for (ours, theirs) in self.snapshot.twin_pivots(slot) {
            let (ours, theirs) = (&mut table[ours as usize], self.guide.distances(theirs));
            lower(ours, theirs);
            *ours = ours.or_lower(theirs);
        }
        let mut ends = Vec::new();
        let polygons = self.snapshot.tile(slot).portals.chunk_by(|a, b| a.from == b.from);
        for portals in polygons.flat_map(|portals| portals.chunks(GROUP)) {
            ends.clear();
            for (portal, end) in portals.iter().flat_map(|portal| [(portal, 0), (portal, 1)]) {
                let pivot = portal.pivot(slot, end);
                if ends.iter().all(|&(other, _, _)| other != pivot) {
                    ends.push((pivot, portal.ends()[end], self.guide.distances(pivot)));
                }
            }
            for &(pivot, at, _) in ends.iter().filter(|end| end.0.slot == slot) {
                for &(_, from, distances) in &ends {
                    lower(&mut table[pivot.index as usize], distances.plus(from.distance(at) as f32));
                }
            }
        }
        if gain.greatest() > noise {
            self.stage = Stage::Agree { again: true };
        }
        *self.guide.tables.entry(slot) = Some(table.into());
    }
}

/// Islands that links join share their landmarks, and so count as one here.
fn group(mesh: &NavMesh, polygon: Key) -> usize {
    mesh.routes().groups[mesh.island(polygon).index()] as usize
}
