//! The cheapest line through a row of polygons whose costs differ.
//!
//! It is taut between the portals at which the cost changes, and bends at those as light does. So we
//! pull each stretch taut and slide each crossing to its best place, in turns, until little is gained.

use glam::DVec2;

use super::funnel::{Bend, bends};
use crate::plan::crossing;

const MOST_ROUNDS: usize = 48;
/// A round that saves less than this share of the cost is the last.
const SETTLED: f64 = 1e-5;

pub(super) struct Row<'a> {
    /// The cost of a unit of distance before each gate, and after the last.
    pub rates: &'a [f32],
    pub gates: &'a [[DVec2; 2]],
    pub ends: [DVec2; 2],
    /// Where the search went through each gate, if it says.
    pub hints: &'a [DVec2],
    pub tolerance: f64,
}

impl Row<'_> {
    /// Leaves the corners of the line in `line`, and gives its cost. The other lists are working memory.
    pub fn pull(&self, line: &mut Vec<Bend>, [crossings, spare]: &mut [Vec<Bend>; 2]) -> f64 {
        let [start, goal] = self.ends;
        line.clear();
        line.extend(bends(self.gates, start, Some(goal), self.tolerance));
        crossings.clear();
        crossings.extend((0..self.gates.len()).filter(|&gate| self.changes_at(gate)).map(|gate| {
            let next = line.partition_point(|bend| bend.gate < gate);
            let from = next.checked_sub(1).map_or(start, |before| line[before].at);
            let (to, [right, left]) = (line.get(next).map_or(goal, |bend| bend.at), self.gates[gate]);
            // Crossings that start on one vertex would hold each other there.
            let at = crossing(from, to - from, right, left).lerp(right.midpoint(left), 0.25);
            Bend { at, gate, end: None }
        }));
        if crossings.is_empty() {
            let corners = line.iter().map(|bend| bend.at);
            let legs = [start].into_iter().chain(corners.clone()).zip(corners.chain([goal]));
            return f64::from(self.rates[0]) * legs.map(|(from, to)| from.distance(to)).sum::<f64>();
        }
        let cost = self.refine(crossings, line);
        // Sliding can stall where crossings meet. The search's own line is a second start that may not.
        let hinted =
            |bend: &Bend| Bend { at: self.hints.get(bend.gate).copied().unwrap_or(bend.at), ..*bend };
        spare.clear();
        spare.extend(crossings.iter().map(hinted));
        if self.pull_between(spare, line) < cost {
            self.refine(spare, line)
        } else {
            self.pull_between(crossings, line)
        }
    }

    fn refine(&self, crossings: &mut Vec<Bend>, line: &mut Vec<Bend>) -> f64 {
        let mut cost = self.pull_between(crossings, line);
        for _ in 0..MOST_ROUNDS {
            self.slide(line, crossings);
            let before = std::mem::replace(&mut cost, self.pull_between(crossings, line));
            if before - cost <= SETTLED * cost {
                break;
            }
        }
        cost
    }

    fn changes_at(&self, gate: usize) -> bool {
        self.rates[gate] != self.rates[gate + 1]
    }

    /// Makes `line` the taut line through `crossings`, and gives its cost.
    fn pull_between(&self, crossings: &[Bend], line: &mut Vec<Bend>) -> f64 {
        let goal = Bend { at: self.ends[1], gate: self.gates.len(), end: None };
        let (mut from, mut first, mut cost) = (self.ends[0], 0, 0.0);
        line.clear();
        for to in crossings.iter().chain([&goal]) {
            let taut = bends(&self.gates[first..to.gate], from, Some(to.at), self.tolerance);
            for bend in taut.map(|bend| Bend { gate: bend.gate + first, ..bend }).chain([*to]) {
                cost += f64::from(self.rates[bend.gate]) * from.distance(bend.at);
                from = bend.at;
                line.push(bend);
            }
            first = to.gate + 1;
        }
        line.pop();
        cost
    }

    /// Moves each crossing to where it is cheapest between the corners before and after it.
    fn slide(&self, line: &mut [Bend], crossings: &mut Vec<Bend>) {
        crossings.clear();
        for number in 0..line.len() {
            let gate = line[number].gate;
            if self.changes_at(gate) {
                let from = number.checked_sub(1).map_or(self.ends[0], |before| line[before].at);
                let to = line.get(number + 1).map_or(self.ends[1], |next| next.at);
                let rates = [self.rates[gate], self.rates[gate + 1]].map(f64::from);
                line[number].at = cheapest_crossing([from, to], rates, self.gates[gate], 24);
                crossings.push(line[number]);
            }
        }
    }
}

/// The point of `gate` through which the way between two points is cheapest, given the cost of a unit
/// of distance on the side of each, to within `halvings` of its width.
pub(crate) fn cheapest_crossing(
    points: [DVec2; 2],
    rates: [f64; 2],
    gate: [DVec2; 2],
    halvings: u32,
) -> DVec2 {
    let slope = |at: DVec2| {
        let pull = |side: usize| rates[side] * (at - points[side]).normalize_or_zero();
        (pull(0) + pull(1)).dot(gate[1] - gate[0])
    };
    let [mut low, mut high] = gate;
    for _ in 0..halvings {
        let middle = low.midpoint(high);
        *(if slope(middle) < 0.0 { &mut low } else { &mut high }) = middle;
    }
    if high == gate[1] { high } else { low }
}
