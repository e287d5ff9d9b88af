//! The `Shortest` search where costs differ: A* over points spaced along every portal (Lanthier,
//! Maheshwari and Sack, 2001). It picks the polygons, and the line through them is refined afterwards.

use glam::DVec2;

use super::{Aim, Arrival, Marks, Queue, Step, Trail};
use crate::Spot;
use crate::filter::Ground;
use crate::mesh::{Key, Portal};
use crate::plan::nearest_on_segment;

/// Points are this share of the journey's length apart...
const SPACING: f64 = 1.0 / 64.0;
/// ...kept within this range of cells...
const CELLS: [f64; 2] = [0.25, 3.0];
/// ...unless that gives a portal more gaps than this.
const MOST_GAPS: u32 = 64;

#[derive(Clone, Copy, Debug)]
struct Sample {
    at: DVec2,
    cost: f32,
    /// The least that the rest can cost.
    ahead: f32,
    /// How it is best reached so far.
    step: Step,
    is_expanded: bool,
}

/// With no goals to aim at, it floods outwards in order of cost.
#[derive(Debug, Default)]
pub(crate) struct SampledSearch {
    samples: Vec<Sample>,
    /// The first and last samples of each portal.
    ranges: Marks<Option<(u32, u32)>>,
    /// The sample at which each lane lands.
    landings: Marks<Option<u32>>,
    queue: Queue,
    start: DVec2,
    length: f64,
}

impl SampledSearch {
    /// The search will go at least as far as `length`.
    pub fn begin(&mut self, ground: Ground<'_>, start: Spot, length: f64) {
        let step = Step::first(start.key());
        self.samples.clear();
        self.samples.push(Sample { at: start.plan, cost: 0.0, ahead: 0.0, step, is_expanded: false });
        self.ranges.clear(ground.mesh.slot_count());
        self.landings.clear(ground.mesh.slot_count());
        self.queue.clear();
        self.queue.push(0.0, 0);
        (self.start, self.length) = (start.plan, length);
    }

    /// Expands the most promising point. False when the search is over.
    pub fn step(&mut self, ground: Ground<'_>, aim: &Aim, trail: &mut Trail) -> bool {
        let Some(sample) = self.pop().filter(|next| f64::from(next.cost + next.ahead) < trail.arrival.cost)
        else {
            return false;
        };
        let (step, rate) = (trail.push(sample.step), ground.cost(sample.step.polygon).unwrap_or(1.0));
        trail.points.push(sample.at);
        for (goal, point) in aim.goals_on(sample.step.polygon) {
            let cost = f64::from(sample.cost) + f64::from(rate) * sample.at.distance(point);
            trail.arrive(Arrival { step, goal, cost });
        }
        self.expand(ground, Some(aim), &sample, step);
        true
    }

    /// Expands the cheapest point of a flood, and gives its polygon and its cost.
    pub fn flood_step(&mut self, ground: Ground<'_>) -> Option<(Key, f32)> {
        let sample = self.pop()?;
        self.expand(ground, None, &sample, 0);
        Some((sample.step.polygon, sample.cost))
    }

    fn pop(&mut self) -> Option<Sample> {
        loop {
            let sample = &mut self.samples[self.queue.pop()?.1 as usize];
            if !std::mem::replace(&mut sample.is_expanded, true) {
                return Some(*sample);
            }
        }
    }

    fn expand(&mut self, ground: Ground<'_>, aim: Option<&Aim>, from: &Sample, parent: u32) {
        let here = from.step.polygon;
        let (tile, rate) = (ground.mesh.tile(here.slot), ground.cost(here).unwrap_or(1.0));
        // Of equal ways, the one with fewest hops must win, or the path dips in and out of polygons.
        let so_far = from.cost * (1.0 + 8.0 * f32::EPSILON);
        let cost_to = |point: DVec2| so_far + rate * (from.at.distance_squared(point) as f32).sqrt();
        for (index, portal) in tile.portals_of(here.index).filter(|exit| ground.admits(exit.1.to)) {
            let step = Step { polygon: portal.to, portal: Key { slot: here.slot, index }, parent };
            for number in self.samples_of(ground, aim, portal, step) {
                self.relax(number, cost_to(self.samples[number as usize].at), step);
            }
        }
        for (key, lane, cost) in ground.lanes_from(here) {
            let step = Step { polygon: lane.to.polygon, portal: key, parent };
            let number = *self.landings.of_lane(ground.mesh, key).get_or_insert_with(|| {
                let ahead =
                    aim.map_or(0.0, |aim| aim.cheapest * aim.least_from(ground.mesh, &lane.to)) as f32;
                self.samples.push(Sample {
                    at: lane.to.at,
                    cost: f32::INFINITY,
                    ahead,
                    step,
                    is_expanded: false,
                });
                self.samples.len() as u32 - 1
            });
            self.relax(number, cost_to(lane.from.at) + cost as f32, step);
        }
    }

    #[inline]
    fn relax(&mut self, number: u32, cost: f32, step: Step) {
        let sample = &mut self.samples[number as usize];
        if cost < sample.cost {
            (sample.cost, sample.step, sample.is_expanded) = (cost, step, false);
            self.queue.push(cost + sample.ahead, number);
        }
    }

    fn samples_of(
        &mut self,
        ground: Ground<'_>,
        aim: Option<&Aim>,
        portal: &Portal,
        step: Step,
    ) -> std::ops::Range<u32> {
        let (slot, width) = (step.portal.slot, f64::from(portal.width));
        let range = self.ranges.entry(step.portal, || ground.mesh.tile(slot).portals.len());
        let (first, last) = *range.get_or_insert_with(|| {
            let (first, cell) = (self.samples.len() as u32, f64::from(ground.mesh.agent_type().cell_size));
            let length = self
                .length
                .max(nearest_on_segment(portal.right, portal.left, self.start).distance(self.start));
            let spacing = (SPACING * length).max(CELLS[0] * cell).min(CELLS[1] * cell);
            let gaps = ((width / spacing).ceil() as u32).clamp(1, MOST_GAPS);
            let guided = |end| {
                aim.map_or(0.0, |aim| aim.bearing.least_from(&ground.mesh.guide, portal.pivot(slot, end)))
            };
            let [from_right, from_left] = [0, 1].map(guided).map(f64::from);
            self.samples.extend((0..=gaps).map(|gap| {
                let share = f64::from(gap) / f64::from(gaps);
                let at = portal.right.lerp(portal.left, share);
                let guided = (from_right - share * width).max(from_left - (1.0 - share) * width);
                let ahead = aim
                    .map_or(0.0, |aim| aim.cheapest * aim.straight(ground.mesh, slot, at).max(guided))
                    as f32;
                Sample { at, cost: f32::INFINITY, ahead, step, is_expanded: false }
            }));
            (first, first + gaps)
        });
        first..last + 1
    }
}
