//! Path sharing: a path also goes to every waiting agent beside it that has the same goal.

use glam::Vec3;
use rustc_hash::FxHashMap;
use waymesh_query::{PolygonId, Spot};

use super::{PlanContext, PlannedPath};
use crate::AgentId;
use crate::controller::Controller;

/// How far an agent may be from a path that it takes, as a share of what is left of the path. Its way is
/// then longer by twice this at the very worst.
const MOST_OFFSET: f32 = 0.05;
/// How far from the path an agent may be in any case, in its radii.
const BESIDE: f32 = 4.0;

/// The agents that wait for paths, by the polygons of their goals and positions.
#[derive(Debug, Default)]
pub(super) struct WaitingAgents {
    /// Linked lists: each agent, with the index of the previous one that has the same two polygons.
    waiting: Vec<(AgentId, Option<u32>)>,
    last: FxHashMap<(PolygonId, PolygonId), u32>,
    /// How many agents are heading for each polygon.
    counts: FxHashMap<PolygonId, u32>,
}

impl WaitingAgents {
    pub fn note(&mut self, id: AgentId, controller: &Controller) {
        let (goal, start) = (controller.goal.polygon(), controller.corridor.position().polygon());
        *self.counts.entry(goal).or_default() += 1;
        self.waiting.push((id, self.last.insert((goal, start), self.waiting.len() as u32)));
    }

    pub fn clear(&mut self) {
        if !self.waiting.is_empty() {
            self.waiting.clear();
            self.last.clear();
            self.counts.clear();
        }
    }

    /// Shares the path that was found for `leader`, and returns the work that this took.
    pub fn share(&self, leader: AgentId, planned: &PlannedPath, context: &mut PlanContext) -> usize {
        let goal = planned.goal.polygon();
        if !self.counts.contains_key(&goal) {
            return 0;
        }
        let mut work = 0;
        for polygon in planned.corridor.polygons() {
            let last = self.last.get(&(goal, polygon)).copied();
            for place in std::iter::successors(last, |&place| self.waiting[place as usize].1) {
                let agent = self.waiting[place as usize].0;
                let Some(spot) = joining_spot(agent, leader, planned, context) else { continue };
                let Some(corridor) = planned.corridor.joined_at(spot) else { continue };
                work += context.deliver(agent, PlannedPath { corridor, corners: Vec::new(), ..*planned });
            }
        }
        work
    }
}

/// Where `agent` stands, if the path would do for it.
fn joining_spot(
    agent: AgentId,
    leader: AgentId,
    planned: &PlannedPath,
    context: &PlanContext,
) -> Option<Spot> {
    let [ours, theirs] = [context.roster.get(agent).ok()?, context.roster.get(leader).ok()?];
    let (controller, least) = (&ours.controller, BESIDE * ours.profile.settings.radius);
    let suits = controller.goal == planned.goal
        && controller.nav.request.is_some_and(|request| !request.is_running && request.blocker.is_none())
        && ours.profile.plans_like(&theirs.profile)
        // For a wide agent, two points of one polygon may not be connected.
        && ours.profile.size.is_none()
        && is_beside(controller.motion.feet, &planned.corners, least);
    suits.then(|| controller.corridor.position())
}

fn is_beside(point: Vec3, corners: &[Vec3], least: f32) -> bool {
    let mut after = 0.0;
    corners.windows(2).rev().any(|leg| {
        let (back, length) = (leg[0] - leg[1]).normalize_and_length();
        let along = (point - leg[1]).dot(back).max(0.0).min(length);
        let allowed = least.max(MOST_OFFSET * (after + along));
        after += length;
        point.distance_squared(leg[1] + back * along) <= allowed * allowed
    })
}
