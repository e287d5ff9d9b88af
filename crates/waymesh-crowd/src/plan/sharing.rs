//! Path sharing: a path also goes to every waiting agent near its start that has the same goal.

use glam::Vec3;
use rustc_hash::FxHashMap;
use waymesh_query::{Corridor, PolygonId, Query, Spot};

use super::PlannedPath;
use crate::AgentId;
use crate::controller::{Controller, Need};
use crate::geometry::apart;
use crate::roster::Member;
use crate::step::Context;

/// How far an agent may be from the start of a path that it takes, as a share of the path's length. Its way is
/// then longer by twice this at the very worst.
const MOST_OFFSET: f32 = 0.1;
/// How far it may be in any case, in its radii.
const BESIDE: f32 = 8.0;

#[derive(Clone, Copy, Debug)]
struct Waiting {
    index: u32,
    feet: Vec3,
    /// The entry of the previous agent whose goal is on the same polygon.
    previous: Option<u32>,
}

/// The agents that wait for paths, by the polygons of their goals.
#[derive(Debug, Default)]
pub(super) struct WaitingAgents {
    waiting: Vec<Waiting>,
    last: FxHashMap<PolygonId, u32>,
}

impl WaitingAgents {
    pub fn note(&mut self, index: usize, controller: &Controller) {
        let previous = self.last.insert(controller.wanted_goal().polygon(), self.waiting.len() as u32);
        self.waiting.push(Waiting { index: index as u32, feet: controller.motion.feet, previous });
    }

    pub fn clear(&mut self) {
        if !self.waiting.is_empty() {
            self.waiting.clear();
            self.last.clear();
        }
    }

    /// Shares the path that was found for `leader`, and returns the work that this took.
    pub fn share(&self, leader: AgentId, planned: &PlannedPath, context: &mut Context) -> usize {
        let (Some(&start), Ok(leader)) = (planned.corners.first(), context.roster.get(leader)) else {
            return 0;
        };
        let (profile, is_stale) = (leader.profile.clone(), leader.controller.nav.is_stale);
        let reach = (MOST_OFFSET * planned.length).max(BESIDE * profile.settings.radius);
        let entry = |place: Option<u32>| place.map(|place| self.waiting[place as usize]);
        let all = std::iter::successors(entry(self.last.get(&planned.goal.polygon()).copied()), |it| {
            entry(it.previous)
        });
        let mut work = 0;
        for Waiting { index, .. } in all.filter(|it| it.feet.distance_squared(start) <= reach * reach) {
            let Member { id, profile: own, controller } = &mut context.roster.members[index as usize];
            if !(can_share(controller, planned) && own.plans_like(&profile)) {
                continue;
            }
            let here = controller.corridor.position();
            let Some(corridor) = join(here, planned, &mut profile.query(context.navmeshes)) else { continue };
            let id = *id;
            controller.nav.is_stale = is_stale;
            work += context.deliver(id, PlannedPath { corridor, corners: Vec::new(), ..*planned });
            context.roster.members[index as usize].controller.nav.has_strayed = true;
        }
        work
    }
}

fn can_share(controller: &Controller, planned: &PlannedPath) -> bool {
    controller.nav.request.is_some_and(|it| !it.is_running && matches!(it.need, Need::Path | Need::Recheck))
        && controller.wanted_goal() == planned.goal
        && controller.errand.obstructions.is_empty()
}

/// The path for an agent at `here`, which walks straight to one of its corners: the first that is well ahead, or
/// failing that an earlier one.
fn join(here: Spot, planned: &PlannedPath, query: &mut Query) -> Option<Corridor> {
    const MOST_TRIES: usize = 4;
    let (corridor, corners) = (&planned.corridor, &planned.corners);
    // For a wide agent, two points of one polygon may not be connected.
    let is_wide = query.radius() > query.navmesh().agent_type().radius;
    if here.polygon() == corridor.position().polygon() && !is_wide {
        return corridor.joined_at(here);
    }
    let offset = apart(here.position(), corners[0]);
    let ahead = corners.iter().position(|&corner| apart(corner, corners[0]) > 2.0 * offset);
    let tries = corners[..ahead.map_or(corners.len(), |ahead| ahead + 1)].iter().rev().take(MOST_TRIES);
    tries.into_iter().find_map(|&corner| corridor.joined_by_sight(here, corner, query))
}
