//! The `Fast` search: A* with about one node for each portal that leads to a choice of ways.
//!
//! A node carries the tip of its funnel, so portals are priced by nearly their true distance and not by
//! a zigzag through midpoints. It only chooses polygons, so `f32`, counted from the start, is enough.

mod funnel;
mod outlook;
mod pair;

use glam::{DVec2, FloatExt, Vec2, Vec4};

use super::{Aim, Arrival, Marks, Queue, Step, Trail, Way};
use crate::Spot;
use crate::filter::Ground;
use crate::mesh::{Key, Portal};
use funnel::Funnel;
use outlook::Outlook;
use pair::Pair;

/// How much the estimate of the way ahead is inflated. More is quicker, and gives longer paths.
const GREED: [f32; 2] = [1.03, 1.05];
/// It rises over this range of distances, in agent heights, since the work grows with their square
/// until greed makes up for the detours.
const FAR: [f32; 2] = [500.0, 1400.0];
/// A portal gets another node if that saves this share of its width on the way to one of its probes.
const WORTH_A_NODE: f32 = 0.05;
/// A passage gets a node after this many polygons, which keeps a step short and ends a ring.
const LONGEST_PASSAGE: usize = 12;

/// A way into a polygon.
#[derive(Clone, Copy, Debug)]
struct Node {
    funnel: Funnel,
    /// The ends of the portal that it came through.
    gate: Pair,
    step: u32,
    polygon: Key,
    behind: Key,
    is_beaten: bool,
}

/// The lowest cost at which each of the [probes](Funnel::costs_to_probes) of a portal has been reached,
/// and the latest node on it.
#[derive(Clone, Copy, Debug)]
struct Record {
    costs: [f32; 4],
    /// Node 0 is the start, and so stands for none.
    node: u32,
}

impl Default for Record {
    fn default() -> Self {
        Self { costs: [f32::INFINITY; 4], node: 0 }
    }
}

#[derive(Debug, Default)]
pub(super) struct FastSearch {
    nodes: Vec<Node>,
    best: Marks<Record>,
    /// The cheapest node so far that each lane has led to.
    landings: Marks<Option<u32>>,
    queue: Queue,
    origin: DVec2,
    greed: f32,
}

impl FastSearch {
    pub fn begin(&mut self, ground: Ground<'_>, aim: &Aim, start: Spot, trail: &mut Trail) {
        self.nodes.clear();
        self.best.clear(ground.mesh.slot_count());
        self.landings.clear(ground.mesh.slot_count());
        self.queue.clear();
        self.origin = start.plan;
        self.greed = greed_for(
            aim.straight(ground.mesh, start.key().slot, start.plan) as f32 / ground.mesh.agent_type().height,
        );
        let funnel = Funnel::open(Vec2::ZERO, 0.0, ground.cost(start.key()).unwrap_or(1.0));
        self.set_down(trail, funnel, Step::first(start.key()), 0.0);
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
            self.expand(ground, aim, trail, &node);
        }
        true
    }

    #[inline]
    fn expand(&mut self, ground: Ground<'_>, aim: &Aim, trail: &mut Trail, node: &Node) {
        let (here, funnel) = (node.polygon, node.funnel);
        let tile = ground.mesh.tile(here.slot);
        if aim.has_goal_on(here) || !tile.lanes.is_empty() {
            self.reach_points(ground, aim, trail, node.step, |point| funnel.cost_to(point));
        }
        for (index, portal) in tile.portals_of(here.index) {
            let step = Step { polygon: portal.to, portal: Key { index, ..here }, parent: node.step };
            match aim.rate_on(ground, portal.to) {
                Some(rate) if rate == funnel.rate && portal.to.packed() != node.behind.packed() => {
                    self.follow_passage(ground, aim, trail, node, (step, portal));
                }
                // Going back only pays after a stretch along the edge of cheaper ground.
                Some(rate) if portal.to != node.behind || rate > funnel.rate => {
                    self.change_ground(ground, aim, trail, funnel, rate, step);
                }
                _ => {}
            }
        }
    }

    /// Goes through a portal, and on for as long as there is only one way to go.
    #[inline(always)]
    fn follow_passage<'a>(
        &mut self,
        ground: Ground<'a>,
        aim: &Aim,
        trail: &mut Trail,
        from: &Node,
        (mut step, mut portal): (Step, &'a Portal),
    ) {
        let (mut funnel, mut gate) = (from.funnel, from.gate);
        for hops in 0.. {
            let entry = std::mem::replace(&mut gate, self.gate(portal));
            funnel = funnel.through(entry, gate);
            let behind = Key { index: portal.from, ..step.portal };
            let (index, next) = match Way::on(ground, behind, portal.to) {
                _ if aim.has_goal_on(portal.to) => break,
                Way::DeadEnd => return,
                Way::Passage(index, next)
                    if hops < LONGEST_PASSAGE && aim.rate_on(ground, next.to) == Some(funnel.rate) =>
                {
                    (index, next)
                }
                _ => break,
            };
            step = Step { polygon: next.to, portal: Key { index, ..portal.to }, parent: trail.push(step) };
            portal = next;
        }
        self.offer(ground, aim, trail, (step, portal), funnel);
    }

    #[inline(never)]
    fn change_ground(
        &mut self,
        ground: Ground<'_>,
        aim: &Aim,
        trail: &mut Trail,
        funnel: Funnel,
        rate: f32,
        step: Step,
    ) {
        let portal = ground.mesh.portal(step.portal);
        let goal = self.local(aim.circle_in(ground.mesh, step.portal.slot).center);
        let gate = self.gate(portal);
        if aim.has_goal_on(portal.to) || ground.mesh.tile(portal.to.slot).has_lanes_on(portal.to.index) {
            let step = trail.push(step);
            self.reach_points(ground, aim, trail, step, |point| {
                funnel.refracted(gate, point, rate).cost_to(point)
            });
        }
        for funnel in funnel.restarts(gate, goal, rate) {
            self.offer(ground, aim, trail, (step, portal), funnel);
        }
    }

    /// Arrives at the goals on the polygon of a step, and takes its lanes.
    #[inline(never)]
    fn reach_points(
        &mut self,
        ground: Ground<'_>,
        aim: &Aim,
        trail: &mut Trail,
        parent: u32,
        cost_to: impl Fn(Vec2) -> f32,
    ) {
        let here = trail.steps[parent as usize].polygon;
        for (goal, point) in aim.goals_on(here) {
            trail.arrive(Arrival { step: parent, goal, cost: cost_to(self.local(point)).into() });
        }
        for (key, lane, cost) in ground.lanes_from(here) {
            let spent = cost_to(self.local(lane.from.at)) + cost as f32;
            let best = self.landings.of_lane(ground.mesh, key);
            if let Some(rival) = best.map(|rival| &mut self.nodes[rival as usize]) {
                if rival.funnel.spent <= spent {
                    continue;
                }
                rival.is_beaten = true;
            }
            *best = Some(self.nodes.len() as u32);
            let step = Step { polygon: lane.to.polygon, portal: key, parent };
            let rate = ground.cost(lane.to.polygon).unwrap_or(1.0);
            let ahead = self.greed * (aim.cheapest * aim.least_from(ground.mesh, &lane.to)) as f32;
            self.set_down(trail, Funnel::open(self.local(lane.to.at), spent, rate), step, spent + ahead);
        }
    }

    /// Queues a way that came through no portal.
    fn set_down(&mut self, trail: &mut Trail, funnel: Funnel, step: Step, estimate: f32) {
        let (polygon, step) = (step.polygon, trail.push(step));
        self.queue.push(estimate, self.nodes.len() as u32);
        self.nodes.push(Node {
            funnel,
            gate: funnel.apex,
            step,
            polygon,
            behind: Key::NONE,
            is_beaten: false,
        });
    }

    /// Queues a node, if it is a better way to any probe of its portal than those before it.
    #[inline(always)]
    fn offer(
        &mut self,
        ground: Ground<'_>,
        aim: &Aim,
        trail: &mut Trail,
        (step, portal): (Step, &Portal),
        funnel: Funnel,
    ) {
        let (slot, gate, width, cheapest) =
            (step.portal.slot, self.gate(portal), portal.width, aim.cheapest as f32);
        let [right, left] = aim.bearing.least_from_ends(&ground.mesh.guide, slot, portal);
        let costs = funnel.costs_to_ends(gate);
        let best = self.best.entry(step.portal, || ground.mesh.tile(slot).portals.len());
        let (probes, known) =
            (if aim.uniform { costs } else { funnel.costs_to_probes(gate) }, best.costs.into());
        if (probes + WORTH_A_NODE * width * cheapest).cmpge(known).all() {
            return;
        }
        if best.node != 0 && probes.cmple(known).all() {
            self.nodes[best.node as usize].is_beaten = true;
        }
        *best = Record { costs: probes.min(known).into(), node: self.nodes.len() as u32 };
        let behind = Key { slot, index: portal.from };
        self.nodes.push(Node {
            funnel,
            gate,
            step: trail.push(step),
            polygon: portal.to,
            behind,
            is_beaten: false,
        });
        let guided = Vec4::new(right, right, left, left);
        let outlook =
            Outlook { funnel, gate, width, costs, guided, cheapest, greed: self.greed, origin: self.origin };
        let estimate = if aim.is_plain {
            outlook.towards(aim.circle)
        } else {
            outlook.by_any_way(ground.mesh, aim, slot)
        };
        self.queue.push(estimate, best.node);
    }

    #[inline]
    fn local(&self, point: DVec2) -> Vec2 {
        (point - self.origin).as_vec2()
    }

    #[inline]
    fn gate(&self, portal: &Portal) -> Pair {
        Pair::new(self.local(portal.right), self.local(portal.left))
    }
}

fn greed_for(heights: f32) -> f32 {
    f32::remap(heights.clamp(FAR[0], FAR[1]), FAR[0], FAR[1], GREED[0], GREED[1])
}
