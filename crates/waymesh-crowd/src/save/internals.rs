//! The part of a save whose layout is private: corridors, steering state and the search under way.

use serde::{Deserialize, Serialize};
use waymesh_core::codec;

use crate::avoid::SteeringState;
use crate::controller::{Controller, Errand, Motion, NavState, OwnPlace, Traversal, Waypoint};
use crate::plan::{Obstruction, PathJob, PlannedPath};
use crate::roster::{Member, Roster};
use crate::{AgentId, Crowd};
use waymesh_query::save::{Handles, SavedCorridor, SavedCrossing, SavedSpot};

/// Raise this whenever anything that is stored here changes. Internals of another revision are left out.
pub(super) const REVISION: u32 = 5;

#[derive(Serialize, Deserialize)]
pub(super) struct SavedInternals {
    round: u64,
    controllers: Vec<SavedController>,
    job: Option<SavedJob>,
}

impl codec::Body for SavedInternals {
    const MAGIC: [u8; 4] = *b"WAYM";
    const KIND: &'static str = "crowd";
}

#[derive(Serialize, Deserialize)]
struct SavedController {
    corridor: SavedCorridor,
    goal: SavedSpot,
    /// The spot and the center, the room and the distance within which it is walked to, and the count.
    place: Option<([SavedSpot; 2], [f32; 2], u32)>,
    obstructions: Vec<Obstruction>,
    traversal: Option<(Option<SavedCrossing>, f32)>,
    left_link: Option<(u32, u64)>,
    nav: NavState,
    waypoint: Option<Waypoint>,
    motion: Motion,
    steering: SteeringState,
}

#[derive(Serialize, Deserialize)]
struct SavedJob {
    agent: AgentId,
    corridor: SavedCorridor,
    goal: SavedSpot,
    /// Whether it is complete, winding, and a reroute.
    flags: [bool; 3],
    length: f32,
    corners: Vec<[f32; 3]>,
    work_left: u64,
}

impl SavedInternals {
    pub fn new(crowd: &Crowd, handles: &[Handles]) -> Self {
        let save =
            |it: &Member| SavedController::new(&it.controller, &handles[it.profile.settings.agent_type]);
        let controllers = crowd.roster.members.iter().map(save).collect();
        Self { round: crowd.planner.round, controllers, job: SavedJob::new(crowd, handles) }
    }

    /// Returns the planner's round and its job, or `None` if the records do not fit the roster.
    pub fn restore(self, roster: &mut Roster, handles: &[Handles]) -> Option<(u64, Option<PathJob>)> {
        (self.controllers.len() == roster.members.len()).then_some(())?;
        for (saved, member) in self.controllers.into_iter().zip(&mut roster.members) {
            member.controller =
                saved.restore(&member.controller, &handles[member.profile.settings.agent_type])?;
        }
        let job = match self.job {
            Some(job) => Some(job.restore(roster, handles)?),
            None => None,
        };
        Some((self.round, job))
    }
}

impl SavedController {
    fn new(controller: &Controller, handles: &Handles) -> Self {
        let save_traversal =
            |it: &Traversal| (it.crossing.map(|it| SavedCrossing::new(it, handles)), it.seconds);
        Self {
            corridor: SavedCorridor::new(&controller.corridor, handles),
            goal: SavedSpot::new(controller.goal, handles),
            place: controller.errand.place.map(|it| {
                (
                    [it.spot, it.center].map(|spot| SavedSpot::new(spot, handles)),
                    [it.room, it.within],
                    it.count,
                )
            }),
            obstructions: controller.errand.obstructions.clone(),
            traversal: controller.traversal.as_deref().map(save_traversal),
            left_link: controller.left_link.map(|(link, user_id)| (handles.links.number(link), user_id)),
            nav: controller.nav,
            waypoint: controller.waypoint,
            motion: controller.motion,
            steering: controller.steering.clone(),
        }
    }

    fn restore(self, bare: &Controller, handles: &Handles) -> Option<Controller> {
        let traversal = match self.traversal {
            Some((Some(it), seconds)) => Some(Traversal { crossing: Some(it.restore(handles)?), seconds }),
            other => other.map(|(_, seconds)| Traversal { crossing: None, seconds }),
        };
        let place = match self.place {
            Some(([spot, center], [room, within], count)) => Some(OwnPlace {
                spot: spot.restore(handles)?,
                center: center.restore(handles)?,
                room,
                within,
                count,
            }),
            None => None,
        };
        Some(Controller {
            corridor: self.corridor.restore(handles)?,
            goal: self.goal.restore(handles)?,
            errand: Errand { place, obstructions: self.obstructions, ..*bare.errand }.into(),
            traversal: traversal.map(Box::new),
            left_link: self.left_link.map(|(link, user_id)| (handles.links.handle(link), user_id)),
            nav: self.nav,
            waypoint: self.waypoint,
            motion: self.motion,
            steering: self.steering,
        })
    }
}

impl SavedJob {
    fn new(crowd: &Crowd, handles: &[Handles]) -> Option<Self> {
        let (agent, planned, work_left) = crowd.planner.run_ahead()?;
        let handles = &handles[crowd.roster.get(agent).ok()?.profile.settings.agent_type];
        Some(Self {
            agent,
            corridor: SavedCorridor::new(&planned.corridor, handles),
            goal: SavedSpot::new(planned.goal, handles),
            flags: [planned.is_complete, planned.is_winding, planned.is_reroute],
            length: planned.length,
            corners: planned.corners.into_iter().map(Into::into).collect(),
            work_left: work_left as u64,
        })
    }

    fn restore(self, roster: &Roster, handles: &[Handles]) -> Option<PathJob> {
        let handles = &handles[roster.get(self.agent).ok()?.profile.settings.agent_type];
        let [is_complete, is_winding, is_reroute] = self.flags;
        let planned = PlannedPath {
            corridor: self.corridor.restore(handles)?,
            goal: self.goal.restore(handles)?,
            is_complete,
            is_winding,
            is_reroute,
            length: self.length,
            corners: self.corners.into_iter().map(Into::into).collect(),
        };
        Some(PathJob::known(self.agent, planned, self.work_left.try_into().ok()?))
    }
}
