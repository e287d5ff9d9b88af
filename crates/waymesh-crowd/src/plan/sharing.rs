//! One search for many: a path also goes to all who wait beside it with the same goal.

use glam::Vec3;
use rustc_hash::FxHashMap;
use waymesh_query::{PolygonId, Spot};

use super::{Clients, Outcome};
use crate::AgentId;
use crate::walker::Walker;

/// How far an agent may be from a path that it takes, as a share of what is left of the path. Its way is
/// then longer by twice this at the very worst.
const DETOUR: f32 = 0.05;
/// How far it may be in any case, in its radii.
const BESIDE: f32 = 4.0;

/// Those who are waiting for paths, by their goals and where they stand.
#[derive(Debug, Default)]
pub(super) struct Companions {
    /// Each with the place in this list of the one before it that has the same goal and polygon.
    waiting: Vec<(AgentId, Option<u32>)>,
    last: FxHashMap<(PolygonId, PolygonId), u32>,
    /// How many are heading for each polygon.
    counts: FxHashMap<PolygonId, u32>,
}

impl Companions {
    pub fn note(&mut self, id: AgentId, walker: &Walker) {
        let (goal, start) = (walker.goal.polygon(), walker.corridor.position().polygon());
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

    /// Hands on the path that `leader` has been found. Gives the work that it took.
    pub fn share(&self, leader: AgentId, outcome: &Outcome, clients: &mut Clients) -> usize {
        let goal = outcome.goal.polygon();
        if !self.counts.contains_key(&goal) {
            return 0;
        }
        let mut work = 0;
        for polygon in outcome.corridor.polygons() {
            let last = self.last.get(&(goal, polygon)).copied();
            for place in std::iter::successors(last, |&place| self.waiting[place as usize].1) {
                let agent = self.waiting[place as usize].0;
                let Some(spot) = joining_spot(agent, leader, outcome, clients) else { continue };
                let Some(corridor) = outcome.corridor.joined_at(spot) else { continue };
                work += clients.deliver(agent, Outcome { corridor, corners: Vec::new(), ..*outcome });
            }
        }
        work
    }
}

/// Where `agent` stands, if the path would do for it.
fn joining_spot(agent: AgentId, leader: AgentId, outcome: &Outcome, clients: &Clients) -> Option<Spot> {
    let [ours, theirs] = [clients.roster.get(agent).ok()?, clients.roster.get(leader).ok()?];
    let (walker, least) = (&ours.walker, BESIDE * ours.profile.settings.radius);
    let suits = walker.goal == outcome.goal
        && walker.trip.request.is_some_and(|request| !request.is_running && request.blocker.is_none())
        && ours.profile.plans_like(&theirs.profile)
        && is_beside(walker.motion.feet, &outcome.corners, least);
    suits.then(|| walker.corridor.position())
}

fn is_beside(point: Vec3, corners: &[Vec3], least: f32) -> bool {
    let mut after = 0.0;
    corners.windows(2).rev().any(|leg| {
        let (back, length) = (leg[0] - leg[1]).normalize_and_length();
        let along = (point - leg[1]).dot(back).max(0.0).min(length);
        let allowed = least.max(DETOUR * (after + along));
        after += length;
        point.distance_squared(leg[1] + back * along) <= allowed * allowed
    })
}
