//! The `Fast` search: A* with about one node for each portal.
//!
//! A node carries the tip of the funnel that string pulling would have there, so portals are priced
//! by nearly their true distance and not by a zigzag through midpoints.

use std::hint::select_unpredictable;

use glam::{DVec2, Vec2};

use super::warps::Target;
use super::{Aim, Arrival, Marks, Queue, Step, Trail};
use crate::Spot;
use crate::filter::Ground;
use crate::mesh::{Key, Portal};
use crate::path::cheapest_crossing;
use crate::plan::nearest_on_segment;

/// How much the estimate of the way ahead is inflated. More is quicker, and gives longer paths.
const GREED: f64 = 1.03;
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

    /// The limit that hides `point`, or zero if neither does.
    #[inline]
    fn corner_hiding(&self, point: DVec2) -> DVec2 {
        let (to, [right, left]) = (point - self.apex, self.limits);
        let unless_right = select_unpredictable(left.perp_dot(to) > 0.0, left, DVec2::ZERO);
        select_unpredictable(right.perp_dot(to) < 0.0, right, unless_right)
    }

    #[inline]
    fn turned_at(&self, offset: DVec2, rate: f64) -> Self {
        Self::open(self.apex + offset, self.spent + rate * offset.length())
    }

    #[inline]
    fn cost_to(&self, point: DVec2, rate: f64) -> f64 {
        let from = self.turned_at(self.corner_hiding(point), rate);
        from.spent + rate * from.apex.distance(point)
    }

    /// For the portal that it has just come through, whose ends are each on a limit or hidden by it.
    #[inline]
    fn costs_to_ends(&self, portal: &Portal, rate: f64) -> DVec2 {
        let [right, left] = self.limits;
        let beyond = lengths(portal.right - self.apex - right, portal.left - self.apex - left);
        self.spent + rate * (lengths(right, left) + beyond)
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
        self.limits = [
            select_unpredictable(self.limits[0].perp_dot(right) >= 0.0, right, self.limits[0]),
            select_unpredictable(self.limits[1].perp_dot(left) <= 0.0, left, self.limits[1]),
        ];
        self
    }

    /// Fresh starts on `portal`, where the cost changes: at the best place for heading on to `goal`, at
    /// the place that is cheapest to get to, and at each end.
    fn restarts(&self, portal: &Portal, goal: DVec2, rates: [f64; 2]) -> [Self; 4] {
        let onwards = cheapest_crossing([self.apex, goal], rates, portal.ends(), 6);
        let nearest = nearest_on_segment(portal.right, portal.left, self.apex);
        [onwards, nearest, portal.right, portal.left]
            .map(|point| Self::open(point, self.cost_to(point, rates[0])))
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
    /// The cheapest node so far that each lane has led to.
    landings: Marks<Option<u32>>,
    queue: Queue,
}

impl FastSearch {
    pub fn begin(&mut self, ground: Ground<'_>, start: Spot, trail: &mut Trail) {
        self.nodes.clear();
        self.best.clear(ground.mesh.slot_count());
        self.landings.clear(ground.mesh.slot_count());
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
        let (slot, behind) = (here.polygon.slot, trail.polygon_before(&here));
        let entry = if here.portal.is_lane() {
            [node.funnel.apex; 2]
        } else {
            ground.mesh.portal(here.portal).ends()
        };
        let tile = ground.mesh.tile(slot);
        if !tile.lanes.is_empty() {
            self.take_lanes(ground, aim, trail, number);
        }
        for (index, portal) in tile.portals_of(here.polygon.index) {
            let next_rate = if aim.uniform {
                ground.admits(portal.to).then_some(node.rate)
            } else {
                ground.cost(portal.to)
            };
            // Going back only pays after a stretch along the edge of cheaper ground.
            let Some(next_rate) = next_rate.filter(|&next| portal.to != behind || next > node.rate) else {
                continue;
            };
            if aim.can_skip(ground, portal.to) {
                continue;
            }
            let step = Step { polygon: portal.to, portal: Key { slot, index }, parent: number };
            let mut offer = |funnel| {
                self.offer(
                    ground,
                    aim,
                    trail,
                    (step, portal),
                    Node { funnel, rate: next_rate, is_beaten: false },
                )
            };
            if next_rate == node.rate {
                offer(node.funnel.through(entry, portal, rate));
            } else {
                node.funnel
                    .restarts(portal, aim.circle_in(ground.mesh, slot).center, [rate, next_rate.into()])
                    .into_iter()
                    .for_each(offer);
            }
        }
    }

    #[inline(never)]
    fn take_lanes(&mut self, ground: Ground<'_>, aim: &Aim, trail: &mut Trail, parent: u32) {
        let Node { funnel, rate, .. } = self.nodes[parent as usize];
        for (key, lane, cost) in ground.lanes_from(trail.steps[parent as usize].polygon) {
            let spent = funnel.cost_to(lane.from.at, rate.into()) + cost;
            let best = self.landings.of_lane(ground.mesh, key);
            if let Some(rival) = best.map(|rival| &mut self.nodes[rival as usize]) {
                if rival.funnel.spent <= spent {
                    continue;
                }
                rival.is_beaten = true;
            }
            let number = *best.insert(trail.push(Step { polygon: lane.to.polygon, portal: key, parent }));
            let rate = ground.cost(lane.to.polygon).unwrap_or(rate);
            self.nodes.push(Node { funnel: Funnel::open(lane.to.at, spent), rate, is_beaten: false });
            self.queue
                .push((spent + GREED * aim.cheapest * aim.least_from(ground.mesh, &lane.to)) as f32, number);
        }
    }

    /// Queues `node`, if it is a better way to either end of its portal than those before it.
    #[inline(always)]
    fn offer(
        &mut self,
        ground: Ground<'_>,
        aim: &Aim,
        trail: &mut Trail,
        (step, portal): (Step, &Portal),
        node: Node,
    ) {
        let (slot, rate) = (step.portal.slot, f64::from(node.rate));
        let costs = node.funnel.costs_to_ends(portal, rate).as_vec2();
        let best = self.best.entry(step.portal, || ground.mesh.tile(slot).portals.len());
        if (costs + WORTH_A_NODE * portal.width * aim.cheapest as f32).cmpge(best.costs).all() {
            return;
        }
        if best.node != 0 && costs.cmple(best.costs).all() {
            self.nodes[best.node as usize].is_beaten = true;
        }
        *best = Record { costs: costs.min(best.costs), node: trail.push(step) };
        self.nodes.push(node);
        let guided = |end| f64::from(aim.bearing.least_from(&ground.mesh.guide, portal.pivot(slot, end)));
        let (guided, outlook) =
            (DVec2::new(guided(0), guided(1)), Outlook { node: &node, portal, costs, aim });
        let estimate = if aim.is_plain {
            outlook.towards(aim.circle, guided)
        } else {
            outlook.by_any_way(ground, slot, guided)
        };
        self.queue.push(estimate, best.node);
    }
}

/// A node on its portal, with the cost up to each end of that.
#[derive(Clone, Copy)]
struct Outlook<'a> {
    node: &'a Node,
    portal: &'a Portal,
    costs: Vec2,
    aim: &'a Aim,
}

impl Outlook<'_> {
    /// The estimate of the whole way to `target`. Landmarks say that `guided` is left from each end.
    #[inline(always)]
    fn towards(self, target: Target, guided: DVec2) -> f32 {
        let Self { node, portal, costs, aim } = self;
        let rate = f64::from(node.rate);
        let ahead =
            lengths(portal.right - target.center, portal.left - target.center).max(guided + target.radius);
        let (spent, left_over) = price(&node.funnel, portal, costs, ahead, rate);
        // That was priced to the center of the target, and its edge may be a radius nearer.
        let estimate = spent + GREED * (aim.cheapest * left_over - rate * target.radius);
        (estimate as f32).max(self.least_spent()).max(0.0)
    }

    /// The same for the goals, where there are teleporters or moving surfaces.
    #[inline(never)]
    fn by_any_way(self, ground: Ground<'_>, slot: u32, guided: DVec2) -> f32 {
        let onwards = |distance: f64| (GREED * self.aim.cheapest * distance) as f32;
        let by_warp = |warp: Target| {
            let there = if warp.radius.is_finite() {
                self.towards(warp, DVec2::ZERO)
            } else {
                self.least_spent().max(0.0)
            };
            there + onwards(warp.rest)
        };
        let by_warps = self.aim.warps_in(ground.mesh, slot).map(by_warp).fold(f32::INFINITY, f32::min);
        let by_landmarks =
            self.least_spent() + onwards((guided.element_sum() - f64::from(self.portal.width)) / 2.0);
        self.towards(self.aim.circle_in(ground.mesh, slot), guided).min(by_warps.max(by_landmarks))
    }

    #[inline]
    fn least_spent(self) -> f32 {
        (self.costs.element_sum() - self.node.rate * self.portal.width) / 2.0
    }
}

/// The cost up to the best point of `portal`, and the distance that is left from there.
///
/// `costs` is the cost up to each end, and `ahead` the distance left from it. The goal is taken to be
/// the point beyond the portal at those distances, which is the true one if nothing is in the way.
#[inline]
fn price(funnel: &Funnel, portal: &Portal, costs: Vec2, ahead: DVec2, rate: f64) -> (f64, f64) {
    // Which way each choice goes is a toss-up, so this works out every answer and picks without branching.
    let (span, width) = (portal.left - portal.right, f64::from(portal.width));
    // Along the portal from its right end, and beyond it, both in widths.
    let scale = (width * width).recip();
    let along = (ahead.x * ahead.x - ahead.y * ahead.y) * 0.5 * scale + 0.5;
    let beyond_squared = ahead.x * ahead.x * scale - along * along;
    let beyond = beyond_squared.max(0.0).sqrt();
    let goal = portal.right + span * along - span.perp() * beyond;
    let corner = funnel.corner_hiding(goal);
    let [to_corner, distance] = lengths(corner, goal - funnel.apex - corner).to_array();
    let apex = funnel.apex + corner - portal.right;
    let (apex_along, behind) = (span.dot(apex) * scale, (span.perp_dot(apex) * scale).max(1e-12));
    let (crossing, depth) = (apex_along * beyond + along * behind, beyond + behind);
    let left_over = distance * (beyond / depth);
    let through = (funnel.spent + rate * (to_corner + distance - left_over), left_over);
    let end = usize::from(crossing > 0.0);
    select_unpredictable((crossing > 0.0) & (crossing < depth), through, (costs[end].into(), ahead[end]))
}

#[inline]
fn lengths(a: DVec2, b: DVec2) -> DVec2 {
    DVec2::new(a.length(), b.length())
}
