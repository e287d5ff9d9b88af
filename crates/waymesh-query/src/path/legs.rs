//! The walks between the lanes of a way, and where each wide link is best crossed.

use std::ops::Range;

use glam::DVec2;

use super::funnel::Bend;
use super::refract::Row;
use crate::filter::Ground;
use crate::mesh::Key;
use crate::search::Trail;
use crate::ways::Lane;

const MOST_ROUNDS: usize = 6;
/// A slide that saves less than this share of the cost is no reason for another round.
const SETTLED: f64 = 1e-5;

/// A lane that a way takes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hop {
    /// The gate that it stands in for.
    pub gate: usize,
    pub lane: Lane,
    /// How far along the link's width it has slid.
    pub offset: f64,
}

/// A row of polygons. Gate `n` leads from polygon `n` to the next, and hop `n` from leg `n` to the next.
#[derive(Debug, Default)]
pub(super) struct Legs {
    pub polygons: Vec<Key>,
    pub portals: Vec<Key>,
    pub gates: Vec<[DVec2; 2]>,
    pub hops: Vec<Hop>,
    /// The corners of the leg that was pulled last, whose gates count from its own first.
    pub bends: Vec<Bend>,
    /// The cost of a unit of distance on each polygon.
    pub rates: Vec<f32>,
    /// Where the search went through each gate, if it says.
    pub hints: Vec<DVec2>,
    /// The portals round a vertex, each with the polygon beyond.
    pub fan: Vec<(Key, Key)>,
    borders: [Vec<Bend>; 2],
    ends: [DVec2; 2],
    pub tolerance: f64,
}

impl Legs {
    /// Takes the polygons from the start of `trail` to its step `last`.
    pub fn follow(&mut self, ground: Ground<'_>, trail: &Trail, last: u32, ends: [DVec2; 2]) {
        (self.ends, self.tolerance) = (ends, 2.0 * ground.mesh.vertex_tolerance());
        self.polygons.clear();
        self.portals.clear();
        for step in trail.back_from(last) {
            self.polygons.push(step.polygon);
            self.portals.push(step.portal);
        }
        self.portals.pop();
        self.polygons.reverse();
        self.portals.reverse();
        self.hints.clear();
        if !trail.points.is_empty() {
            let steps = [last].into_iter().chain(trail.back_from(last).map(|step| step.parent));
            self.hints.extend(steps.take(self.portals.len()).map(|step| trail.points[step as usize]));
            self.hints.reverse();
        }
        self.gates.clear();
        self.hops.clear();
        self.gates.extend(self.portals.iter().enumerate().map(|(gate, &key)| {
            if !key.is_lane() {
                return ground.mesh.portal(key).ends();
            }
            self.hops.push(Hop { gate, lane: *ground.mesh.lane(key), offset: 0.0 });
            [DVec2::ZERO; 2]
        }));
        self.rates.clear();
        match ground.cheapest() {
            (rate, true) => self.rates.resize(self.polygons.len(), rate),
            _ => self.rates.extend(self.polygons.iter().map(|&polygon| ground.cost(polygon).unwrap_or(1.0))),
        }
    }

    /// The gates that a leg goes through. It starts on the polygon before the first.
    pub fn gates_of(&self, leg: usize) -> Range<usize> {
        let first = leg.checked_sub(1).map_or(0, |before| self.hops[before].gate + 1);
        first..self.hops.get(leg).map_or(self.gates.len(), |hop| hop.gate)
    }

    /// Pulls a leg taut between two points, and gives its cost.
    pub fn pull(&mut self, leg: usize, ends: [DVec2; 2]) -> f64 {
        let range = self.gates_of(leg);
        let (rates, hints) =
            (&self.rates[range.start..=range.end], self.hints.get(range.clone()).unwrap_or(&[]));
        Row { rates, gates: &self.gates[range], hints, ends, tolerance: self.tolerance }
            .pull(&mut self.bends, &mut self.borders)
    }

    /// Slides each hop to where the walks on both sides cost least, in turns.
    pub fn settle_hops(&mut self) {
        for _ in 0..MOST_ROUNDS {
            let saved = (0..self.hops.len()).map(|hop| self.slide(hop)).fold(0.0, f64::max);
            if saved <= SETTLED {
                break;
            }
        }
    }

    /// Gives the share that it saves.
    fn slide(&mut self, number: usize) -> f64 {
        let Hop { gate, lane, offset } = self.hops[number];
        if lane.play[0] == lane.play[1] {
            return 0.0;
        }
        let (before, corners) = self.pull_around(number);
        let slope = |offset: f64| {
            let pull = |side: usize| {
                let foot = [&lane.from, &lane.to][side];
                let away = (foot.at + foot.across * offset - corners[side]).normalize_or_zero();
                f64::from(self.rates[gate + side]) * away.dot(foot.across)
            };
            pull(0) + pull(1)
        };
        let [mut low, mut high] = lane.play;
        for _ in 0..24 {
            let middle = low.midpoint(high);
            *(if slope(middle) < 0.0 { &mut low } else { &mut high }) = middle;
        }
        // On the way there a leg may catch on another corner, and then less is more.
        let best = if high == lane.play[1] { high } else { low };
        for share in [1.0, 0.5, 0.25, 0.125]
            .into_iter()
            .filter(|_| (best - offset).abs() > 1e-6 * (lane.play[1] - lane.play[0]))
        {
            self.hops[number].offset = offset + share * (best - offset);
            let after = self.pull_around(number).0;
            if after < before {
                return 1.0 - after / before;
            }
        }
        self.hops[number].offset = offset;
        0.0
    }

    /// The cost of the legs on both sides of a hop, and the corner of each that is next to it.
    fn pull_around(&mut self, hop: usize) -> (f64, [DVec2; 2]) {
        let [before, after] = [hop, hop + 1].map(|leg| self.ends_of(leg));
        let (first, last_corner) =
            (self.pull(hop, before), self.bends.last().map_or(before[0], |bend| bend.at));
        let (second, next_corner) =
            (self.pull(hop + 1, after), self.bends.first().map_or(after[1], |bend| bend.at));
        (first + second, [last_corner, next_corner])
    }

    fn ends_of(&self, leg: usize) -> [DVec2; 2] {
        let landing =
            leg.checked_sub(1).map(|before| &self.hops[before]).map(|hop| (hop.lane.to, hop.offset));
        let take_off = self.hops.get(leg).map(|hop| (hop.lane.from, hop.offset));
        [0, 1].map(|end| {
            [landing, take_off][end].map_or(self.ends[end], |(foot, offset)| foot.at + foot.across * offset)
        })
    }
}
