//! The cheapest line through a channel whose polygons differ in cost.
//!
//! The line is taut between the portals at which the cost changes, and bends at those by Snell's law. So each
//! stretch is pulled taut and each crossing slid to its best place, in turns, until little is gained. The
//! crossings start where the search had them, or on the shortest line if that is cheaper.

use std::ops::Range;

use glam::DVec2;
use waymesh_core::plan::{crossing, nearest_on_segment, squared};

use crate::funnel::{Bend, bends};

const MOST_ROUNDS: usize = 24;
/// A round that saves less than this share of the cost is the last.
const SETTLED: f64 = 2e-5;

pub(super) struct WeightedChannel<'a> {
    /// The cost of a unit of distance before each portal, and after the last.
    pub rates: &'a [f32],
    pub portals: &'a [[DVec2; 2]],
    pub ends: [DVec2; 2],
    /// Where the search crossed each portal.
    pub hints: &'a [DVec2],
    pub tolerance: f64,
}

impl WeightedChannel<'_> {
    /// Leaves the corners of the line in `line`, and gives its cost. The other lists are working memory.
    pub fn pull(&self, line: &mut Vec<Bend>, [hinted, straight]: &mut [Vec<Bend>; 2]) -> f64 {
        let cost = self.pull_between(&[], line);
        let borders = || (0..self.portals.len()).filter(|&portal| self.changes_at(portal));
        straight.clear();
        straight.extend(borders().map(|portal| {
            let next = line.partition_point(|bend| bend.portal < portal);
            let from = next.checked_sub(1).map_or(self.ends[0], |before| line[before].at);
            let (to, [right, left]) =
                (line.get(next).map_or(self.ends[1], |bend| bend.at), self.portals[portal]);
            Bend { at: crossing(from, to - from, right, left), portal, end: None }
        }));
        if straight.is_empty() {
            return cost;
        }
        hinted.clear();
        hinted.extend(borders().map(|portal| {
            let [right, left] = self.portals[portal];
            Bend { at: nearest_on_segment(right, left, self.hints[portal]), portal, end: None }
        }));
        let is_nearly_straight = self.pull_between(straight, line) < self.pull_between(hinted, line);
        self.refine(if is_nearly_straight { straight } else { hinted }, line)
    }

    fn refine(&self, crossings: &mut [Bend], line: &mut Vec<Bend>) -> f64 {
        let mut cost = self.pull_between(crossings, line);
        for _ in 0..MOST_ROUNDS {
            (0..crossings.len()).for_each(|number| self.slide(crossings, number));
            let before = std::mem::replace(&mut cost, self.pull_between(crossings, line));
            if before - cost <= SETTLED * cost {
                break;
            }
        }
        cost
    }

    fn changes_at(&self, portal: usize) -> bool {
        self.rates[portal] != self.rates[portal + 1]
    }

    /// Makes `line` the taut line through `crossings`, and gives its cost.
    fn pull_between(&self, crossings: &[Bend], line: &mut Vec<Bend>) -> f64 {
        let goal = Bend { at: self.ends[1], portal: self.portals.len(), end: None };
        let (mut from, mut first, mut cost) = (self.ends[0], 0, 0.0);
        line.clear();
        for to in crossings.iter().chain([&goal]) {
            let taut = bends(&self.portals[first..to.portal], from, Some(to.at), self.tolerance);
            for bend in taut.map(|bend| Bend { portal: bend.portal + first, ..bend }).chain([*to]) {
                cost += f64::from(self.rates[bend.portal]) * from.distance(bend.at);
                from = bend.at;
                line.push(bend);
            }
            first = to.portal + 1;
        }
        line.pop();
        cost
    }

    /// Moves a crossing towards where it is cheapest between the corners before and after it. On the way
    /// the line may catch on other corners, so it goes only as far as truly saves something.
    fn slide(&self, crossings: &mut [Bend], number: usize) {
        let Bend { at, portal, .. } = crossings[number];
        let before =
            number.checked_sub(1).map_or((self.ends[0], 0), |n| (crossings[n].at, crossings[n].portal + 1));
        let after = crossings
            .get(number + 1)
            .map_or((self.ends[1], self.portals.len()), |next| (next.at, next.portal));
        let rates = [self.rates[portal], self.rates[portal + 1]].map(f64::from);
        let by_way_of = |point: DVec2| {
            let (first, [_, last_corner]) = self.taut(before.1..portal, before.0, point);
            let (second, [next_corner, _]) = self.taut(portal + 1..after.1, point, after.0);
            (rates[0] * first + rates[1] * second, [last_corner, next_corner])
        };
        let (cost, corners) = by_way_of(at);
        let best = cheapest_crossing(corners, rates, self.portals[portal], at);
        let mut tries = [1.0, 0.5, 0.1].into_iter().map(|share| at.lerp(best, share));
        crossings[number].at = tries.find(|&point| point == at || by_way_of(point).0 < cost).unwrap_or(at);
    }

    /// The length of the taut line through some portals, its second point, and its last but one.
    fn taut(&self, portals: Range<usize>, from: DVec2, to: DVec2) -> (f64, [DVec2; 2]) {
        let (mut length, mut second, mut last) = (0.0, None, from);
        for Bend { at, .. } in bends(&self.portals[portals], from, Some(to), self.tolerance) {
            (length, second, last) = (length + last.distance(at), second.or(Some(at)), at);
        }
        (length + last.distance(to), [second.unwrap_or(to), last])
    }
}

/// The point of `portal` through which the way between two points is cheapest, given the cost of a unit of
/// distance on the side of each. It is found by Newton's method from `guess`, within a bracket.
pub(crate) fn cheapest_crossing(
    points: [DVec2; 2],
    rates: [f64; 2],
    [right, left]: [DVec2; 2],
    guess: DVec2,
) -> DVec2 {
    const MOST_STEPS: usize = 12;
    let (along, width) = (left - right).normalize_and_length();
    let feet = points.map(|point| (along.dot(point - right), squared(along.perp_dot(point - right))));
    // The cost's first and second derivatives along the portal.
    let derivatives = |at: f64| {
        let [a, b] = [0, 1].map(|side| {
            let (past, aside_squared) = (at - feet[side].0, feet[side].1);
            let inverse = (past * past + aside_squared).max(f64::MIN_POSITIVE).sqrt().recip();
            rates[side] * inverse * DVec2::new(past, aside_squared * inverse * inverse)
        });
        a + b
    };
    let (mut low, mut high) = (feet[0].0.min(feet[1].0), feet[0].0.max(feet[1].0));
    let mut at = along.dot(guess - right).max(low).min(high);
    for _ in 0..MOST_STEPS {
        let DVec2 { x: slope, y: curvature } = derivatives(at);
        *(if slope < 0.0 { &mut low } else { &mut high }) = at;
        let next = Some(at - slope / curvature)
            .filter(|next| (low..=high).contains(next))
            .unwrap_or(low.midpoint(high));
        if (std::mem::replace(&mut at, next) - next).abs() <= 1e-6 * width || low >= width || high <= 0.0 {
            break;
        }
    }
    if at >= width { left } else { right + along * at.max(0.0) }
}
