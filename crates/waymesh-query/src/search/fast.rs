//! The `Fast` search: A* with about one node for each portal.
//!
//! A node carries the tip of the funnel that string pulling would have there, so portals are priced
//! by nearly their true distance and not by a zigzag through midpoints.

use glam::{DVec2, Vec2};

use super::{Aim, Arrival, Marks, Queue, Step, Trail};
use crate::Spot;
use crate::filter::Ground;
use crate::mesh::{Key, Portal};
use crate::path::cheapest_crossing;
use crate::plan::{crossing, nearest_on_segment};

/// How much the estimate of the way ahead is inflated. More is quicker, and gives longer paths.
const GREED: f64 = 1.02;
/// A portal gets another node if that saves this share of its width on the way to one of its ends.
const WORTH_A_NODE: f32 = 0.05;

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

    /// Starts afresh on `portal`, where the way to `goal` would best cross it, as the cost changes there.
    fn restarted_on(&self, portal: &Portal, goal: DVec2, [rate, next_rate]: [f64; 2]) -> Self {
        let point = cheapest_crossing([self.apex, goal], [rate, next_rate], portal.ends(), 6);
        Self::open(point, self.cost_to(point, rate))
    }
}

#[derive(Clone, Copy, Debug)]
struct Node {
    funnel: Funnel,
    /// The cost of a unit of distance on the polygon ahead.
    rate: f32,
    is_beaten: bool,
}

/// The lowest cost at which each end of a portal has been reached, and the latest node on it.
#[derive(Clone, Copy, Debug)]
struct Record {
    costs: Vec2,
    /// Node 0 is the start, and so stands for none.
    node: u32,
}

impl Default for Record {
    fn default() -> Self {
        Self { costs: Vec2::INFINITY, node: 0 }
    }
}

#[derive(Debug, Default)]
pub(super) struct FastSearch {
    /// Numbered as the steps of the trail are.
    nodes: Vec<Node>,
    best: Marks<Record>,
    queue: Queue,
}

impl FastSearch {
    pub fn begin(&mut self, ground: Ground<'_>, start: Spot, trail: &mut Trail) {
        self.nodes.clear();
        self.best.clear(ground.mesh.slot_count());
        self.queue.clear();
        let rate = ground.cost(start.key()).unwrap_or(1.0);
        self.nodes.push(Node { funnel: Funnel::open(start.plan, 0.0), rate, is_beaten: false });
        self.queue.push(0.0, trail.push(Step::first(start.key())));
    }

    /// Expands the most promising node. False when the search is over.
    #[inline]
    pub fn step(&mut self, ground: Ground<'_>, aim: &Aim, trail: &mut Trail) -> bool {
        let Some((estimate, number)) = self.queue.pop() else { return false };
        if f64::from(estimate) >= trail.arrival.cost {
            return false;
        }
        let node = self.nodes[number as usize];
        if !node.is_beaten {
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
            let Some(next_rate) = ground.cost(portal.to) else { continue };
            let mut funnel = node.funnel.through(entry, portal, rate);
            let costs = Vec2::from(portal.ends().map(|end| funnel.cost_to(end, rate) as f32));
            let best = self.best.entry(Key { slot, index }, || tile.portals.len());
            if (costs + WORTH_A_NODE * portal.width * node.rate).cmpge(best.costs).all() {
                continue;
            }
            if best.node != 0 && costs.cmple(best.costs).all() {
                self.nodes[best.node as usize].is_beaten = true;
            }
            let guided = |end| f64::from(aim.bearing.least_from(&ground.mesh.guide, portal.pivot(slot, end)));
            let ahead = [0, 1].map(|end| aim.straight(portal.ends()[end]).max(guided(end)));
            let (spent, left_over) = price(&funnel, portal, ahead, rate);
            if next_rate != node.rate {
                funnel = funnel.restarted_on(portal, aim.center, [rate, next_rate.into()]);
            }
            let step = trail.push(Step { polygon: portal.to, portal: Key { slot, index }, parent: number });
            *best = Record { costs: costs.min(best.costs), node: step };
            self.nodes.push(Node { funnel, rate: next_rate, is_beaten: false });
            self.queue.push((spent + GREED * aim.cheapest * left_over) as f32, step);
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
