//! Choosing landmarks and measuring from them, in slices.

use std::sync::Arc;

use glam::DVec2;

use super::{Chart, Distances, Guide, LANDMARKS, Proof};
use crate::NavMesh;
use crate::filter::Ground;
use crate::mesh::Key;
use crate::search::ExactSearch;

/// A search of a smaller island is quick without landmarks.
const SMALLEST_ISLAND: u32 = 48;
/// No landmark is begun after this many steps for each polygon, and one that takes as many again is
/// given up.
const STEPS_PER_POLYGON: usize = 64;
/// Ground is open if ways are on average less than this many times the straight line.
const OPEN: f64 = 1.15;
/// There the straight line guides well and landmarks take many steps, so this many are enough.
const STEPS_PER_OPEN_POLYGON: usize = 20;
/// But this many in all take too little time to be worth sparing.
const FEW_STEPS: usize = 400_000;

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
    /// Where its latest landmark is.
    latest: DVec2,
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
    polygons: usize,
    /// Sums of the distances from the first landmarks: over the ground, and in a straight line.
    windings: [f64; 2],
    chart: Chart,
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
        let proof = Proof::new(&survey.snapshot, survey.chart.clone());
        self.guide = Guide { guess: survey.chart, proof, link_clock: survey.snapshot.links.clock };
        self.catch_up_guide(&survey.snapshot);
    }
}

impl Survey {
    /// A survey of `navmesh` as it is now, with nothing done yet.
    pub fn new(navmesh: &NavMesh) -> Self {
        let (sites, search, chart) = Default::default();
        Self {
            snapshot: navmesh.clone(),
            slots: navmesh.fixed_tiles().map(|(slot, _)| slot).collect(),
            stage: Stage::Prepare,
            tiles_done: 0,
            landmark: 0,
            sites,
            search,
            steps: 0,
            polygons: 0,
            windings: [0.0; 2],
            chart,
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
        let most = 2 * STEPS_PER_POLYGON * self.polygons;
        let allowed = budget.min(most - self.steps);
        let steps = (0..allowed).take_while(|_| self.search.flood_step(ground).is_some()).count();
        self.steps += steps;
        if steps < allowed {
            self.enter(Stage::Record);
        } else if self.steps == most {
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
            _ if self.has_enough() => Stage::Agree { again: false },
            _ => {
                self.plant_landmarks();
                Stage::Measure
            }
        };
        self.enter(next);
    }

    fn is_open(&self) -> bool {
        self.landmark > 0 && self.windings[0] < OPEN * self.windings[1]
    }

    fn has_enough(&self) -> bool {
        let is_enough_in_the_open = self.steps >= FEW_STEPS.max(STEPS_PER_OPEN_POLYGON * self.polygons);
        self.landmark == LANDMARKS
            || self.steps >= STEPS_PER_POLYGON * self.polygons
            || self.is_open() && is_enough_in_the_open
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
        self.polygons += tile.states.len() + tile.lanes.len() / 4;
        *self.chart.tables.entry(slot) = Some(vec![Distances::UNKNOWN; tile.shape.pivot_count()].into());
    }

    /// Islands do not meet, so one flood measures a landmark on each.
    fn plant_landmarks(&mut self) {
        self.search.clear(Ground::unfiltered(&self.snapshot));
        for site in self.sites.iter_mut().filter(|site| site.island_size >= SMALLEST_ISLAND) {
            site.place.into_iter().for_each(|(polygon, at)| self.search.start_at(polygon, at));
            (site.remoteness, site.latest) = (0.0, site.place.unwrap_or_default().1);
        }
    }

    fn record(&mut self, slot: u32) {
        let is_open = self.is_open();
        let Some(table) = self.chart.tables.entry(slot).as_mut().map(Arc::make_mut) else { return };
        for (distances, index) in table.iter_mut().zip(0..) {
            let distance = self.search.distance_to(Key { slot, index });
            *distances.lane(self.landmark) = if distance.is_finite() { distance } else { f32::NAN };
        }
        for portals in self.snapshot.tile(slot).portals.chunk_by(|a, b| a.from == b.from) {
            let (portal, polygon) = (&portals[0], Key { slot, index: portals[0].from });
            let Some(distances) = table.get(portal.pivots[0] as usize).filter(|row| row.is_known()) else {
                continue;
            };
            let (site, distances) =
                (&mut self.sites[group(&self.snapshot, polygon)], distances.first(self.landmark + 1));
            // In the middle of open ground a landmark is of no use, and the sum keeps it to the rim.
            let remoteness = if is_open {
                distances.map(f32::sqrt).sum()
            } else {
                distances.fold(f32::INFINITY, f32::min)
            };
            if self.landmark == 0 {
                self.windings[0] += f64::from(remoteness);
                self.windings[1] += site.latest.distance(portal.right);
            }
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
        let mut table = self.chart.tables.get(slot).map_or_else(Vec::new, |table| table.to_vec());
        let (mut gain, noise) = (Distances::splat(0.0), self.snapshot.agent_type().cell_size / 64.0);
        let mut lower = |ours: &mut Distances, to: Distances| {
            gain = gain.raised_to(ours.minus(to));
            *ours = ours.lowered_to(to);
        };
        for (ours, theirs) in self.snapshot.twin_pivots(slot) {
            let (ours, theirs) = (&mut table[ours as usize], *self.chart.distances(theirs));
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
                    ends.push((pivot, portal.ends()[end], *self.chart.distances(pivot)));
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
        *self.chart.tables.entry(slot) = Some(table.into());
    }
}

/// Islands that links join share their landmarks, and so count as one here.
fn group(mesh: &NavMesh, polygon: Key) -> usize {
    mesh.routes().groups[mesh.island(polygon).index()] as usize
}
