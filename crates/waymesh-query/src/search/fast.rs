//! The `Fast` search: A* with one node for each portal.
//!
//! A node carries the tip of the funnel that string pulling would have there, so portals are priced
//! by nearly their true distance and not by a zigzag through midpoints.

use glam::DVec2;

use super::{Aim, Arrival, Marks, Queue, Step, Trail};
use crate::Spot;
use crate::filter::Ground;
use crate::mesh::{Key, Portal};
use crate::plan::{crossing, nearest_on_segment};

/// How much the estimate of the way ahead is inflated. More is quicker, and gives longer paths.
const GREED: f64 = 1.02;

/// The last corner of the way so far, and the two points that limit the view from it.
#[derive(Clone, Copy, Debug)]
struct Funnel {
    apex: DVec2,
    /// The cost up to the apex.
    spent: f64,
    /// From the apex, right then left. Zero is no limit.
    limits: [DVec2; 2],
}

impl Funnel {
    fn open(apex: DVec2, spent: f64) -> Self {
        Self { apex, spent, limits: [DVec2::ZERO; 2] }
    }

    /// Which limit hides `point`, if either.
    #[inline]
    fn hider(&self, point: DVec2) -> Option<usize> {
        let to = point - self.apex;
        if self.limits[0].perp_dot(to) < 0.0 {
            Some(0)
        } else {
            (self.limits[1].perp_dot(to) > 0.0).then_some(1)
        }
    }

    #[inline]
    fn turned_at(&self, offset: DVec2, rate: f64) -> Self {
        Self::open(self.apex + offset, self.spent + rate * offset.length())
    }

    #[inline]
    fn cost_to(&self, point: DVec2, rate: f64) -> f64 {
        let from = self.hider(point).map_or(*self, |side| self.turned_at(self.limits[side], rate));
        from.spent + rate * from.apex.distance(point)
    }

    /// The funnel beyond `portal`, for someone who came in through `entry`.
    #[inline]
    fn through(mut self, entry: [DVec2; 2], portal: &Portal, rate: f64) -> Self {
        let ends = portal.ends();
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            // The whole portal is round the corner on this side, and perhaps round the entry's too.
            let is_hidden =
                |funnel: &Self| sign * funnel.limits[side].perp_dot(ends[1 - side] - funnel.apex) < 0.0;
            if is_hidden(&self) {
                self = self.turned_at(self.limits[side], rate);
                self.limits[side] = entry[side] - self.apex;
                if is_hidden(&self) {
                    self = self.turned_at(self.limits[side], rate);
                }
                break;
            }
        }
        let (right, left) = (ends[0] - self.apex, ends[1] - self.apex);
        if right.perp_dot(left) <= 0.0 {
            return self.turned_at(nearest_on_segment(right, left, DVec2::ZERO), rate);
        }
        if self.limits[0].perp_dot(right) >= 0.0 {
            self.limits[0] = right;
        }
        if self.limits[1].perp_dot(left) <= 0.0 {
            self.limits[1] = left;
        }
        self
    }

    /// Starts afresh on `portal`, where the way to `goal` crosses it, since the cost changes there.
    fn restarted_on(&self, portal: &Portal, goal: DVec2, rate: f64) -> Self {
        let point = crossing(self.apex, goal - self.apex, portal.right, portal.left);
        Self::open(point, self.cost_to(point, rate))
    }
}

#[derive(Clone, Copy, Debug)]
struct Node {
    funnel: Funnel,
    /// The cost of a unit of distance on the polygon ahead.
    rate: f32,
    /// What nodes on one portal are compared by; negative once expanded or beaten.
    rank: f32,
}

#[derive(Debug, Default)]
pub(super) struct FastSearch {
    nodes: Vec<Node>,
    /// The best node of each portal. Node 0 is the start, and so stands for none.
    best: Marks<u32>,
    queue: Queue,
}

impl FastSearch {
    pub fn begin(&mut self, ground: Ground<'_>, start: Spot, trail: &mut Trail) {
        self.nodes.clear();
        self.best.clear(ground.mesh.slot_count());
        self.queue.clear();
        let rate = ground.cost(start.key()).unwrap_or(1.0);
        self.nodes.push(Node { funnel: Funnel::open(start.plan, 0.0), rate, rank: 0.0 });
        self.queue.push(0.0, trail.start(start.key()));
    }

    /// Expands the most promising node. False when the search is over.
    #[inline]
    pub fn step(&mut self, ground: Ground<'_>, aim: &Aim, trail: &mut Trail) -> bool {
        let Some((estimate, number)) = self.queue.pop() else { return false };
        if f64::from(estimate) >= trail.arrival.cost {
            return false;
        }
        let node = self.nodes[number as usize];
        if node.rank >= 0.0 {
            self.nodes[number as usize].rank = -1.0;
            self.expand(ground, aim, trail, number, &node);
        }
        true
    }

    #[inline]
    fn expand(&mut self, ground: Ground<'_>, aim: &Aim, trail: &mut Trail, number: u32, node: &Node) {
        let (here, rate) = (trail.steps[number as usize], f64::from(node.rate));
        for (goal, point) in aim.goals_on(here.polygon) {
            trail.arrive(Arrival { step: number, goal, cost: node.funnel.cost_to(point, rate) });
        }
        let (tile, slot) = (ground.mesh.tile(here.polygon.slot), here.polygon.slot);
        let behind = trail.polygon_before(number);
        let entry = if number == 0 { [node.funnel.apex; 2] } else { ground.mesh.portal(here.portal).ends() };
        for (index, portal) in tile.portals_of(here.polygon.index) {
            if portal.to == behind {
                continue;
            }
            let best = self.best.entry(Key { slot, index }, || tile.portals.len());
            let to_beat = if *best == 0 { f32::INFINITY } else { self.nodes[*best as usize].rank };
            let Some(next_rate) = ground.cost(portal.to).filter(|_| to_beat >= 0.0) else { continue };
            let mut funnel = node.funnel.through(entry, portal, rate);
            let ahead = portal.ends().map(|end| aim.straight(end));
            let (spent, left_over) = price(&funnel, portal, ahead, rate);
            let rank = (spent + aim.cheapest * left_over) as f32;
            if rank >= to_beat {
                continue;
            }
            if next_rate != node.rate {
                funnel = funnel.restarted_on(portal, aim.center, rate);
            }
            if *best != 0 {
                self.nodes[*best as usize].rank = -1.0;
            }
            *best = trail.push(Step { polygon: portal.to, portal: Key { slot, index }, parent: number });
            self.nodes.push(Node { funnel, rate: next_rate, rank });
            self.queue.push((spent + GREED * aim.cheapest * left_over) as f32, *best);
        }
    }
}

/// The cost up to the best point of `portal`, and the distance that is left from there.
///
/// `ahead` is the distance left from each end. The goal is taken to be the point beyond the portal
/// that is at those distances, which is the true goal wherever nothing is in the way.
#[inline]
fn price(funnel: &Funnel, portal: &Portal, ahead: [f64; 2], rate: f64) -> (f64, f64) {
    let width = f64::from(portal.width);
    let along = (portal.left - portal.right) / width;
    let goal_along = (ahead[0] * ahead[0] - ahead[1] * ahead[1] + width * width) / (2.0 * width);
    let goal_along = goal_along.max(-ahead[0]).min(ahead[0]);
    let goal_beyond = (ahead[0] * ahead[0] - goal_along * goal_along).sqrt();
    let goal = portal.right + along * goal_along - along.perp() * goal_beyond;
    let from = funnel.hider(goal).map_or(*funnel, |side| funnel.turned_at(funnel.limits[side], rate));
    let point = crossing(from.apex, goal - from.apex, portal.right, portal.left);
    (from.spent + rate * from.apex.distance(point), point.distance(goal))
}
