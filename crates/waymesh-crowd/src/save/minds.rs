//! The part of a save that follows the crowd's inner workings: paths, steering and the search under way.

use serde::{Deserialize, Serialize};
use waymesh_core::envelope;

use super::Handles;
use super::paths::{SavedCorridor, SavedCrossing, SavedSpot};
use crate::avoid::Manner;
use crate::plan::{Job, Outcome};
use crate::roster::{Member, Roster};
use crate::walker::{Aim, Motion, Passage, Trip, Walker};
use crate::{AgentId, Crowd};

/// Raise this whenever anything that is stored here changes. Minds of another revision are left out.
pub(super) const REVISION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Minds {
    round: u64,
    minds: Vec<Mind>,
    job: Option<SavedJob>,
}

impl envelope::Body for Minds {
    const MAGIC: [u8; 4] = *b"WAYM";
    const KIND: &'static str = "crowd";
}

#[derive(Serialize, Deserialize)]
struct Mind {
    corridor: SavedCorridor,
    passage: Option<(Option<SavedCrossing>, f32)>,
    left_link: Option<(u32, u64)>,
    trip: Trip,
    aim: Option<Aim>,
    motion: Motion,
    manner: Manner,
}

#[derive(Serialize, Deserialize)]
struct SavedJob {
    agent: AgentId,
    corridor: SavedCorridor,
    goal: SavedSpot,
    is_complete: bool,
    corners: Vec<[f32; 3]>,
    work_left: u64,
}

impl Minds {
    pub fn new(crowd: &Crowd, handles: &[Handles]) -> Self {
        let mind = |it: &Member| Mind::new(&it.walker, &handles[it.profile.settings.agent_type]);
        let minds = crowd.roster.members.iter().map(mind).collect();
        Self { round: crowd.planner.round, minds, job: SavedJob::new(crowd, handles) }
    }

    /// Gives the planner's round and its job, unless the minds do not fit the roster.
    pub fn restore(self, roster: &mut Roster, handles: &[Handles]) -> Option<(u64, Option<Job>)> {
        (self.minds.len() == roster.members.len()).then_some(())?;
        for (mind, member) in self.minds.into_iter().zip(&mut roster.members) {
            member.walker = mind.restore(&member.walker, &handles[member.profile.settings.agent_type])?;
        }
        let job = match self.job {
            Some(job) => Some(job.restore(roster, handles)?),
            None => None,
        };
        Some((self.round, job))
    }
}

impl Mind {
    fn new(walker: &Walker, handles: &Handles) -> Self {
        let save_passage = |it: &Passage| (it.crossing.map(|it| SavedCrossing::new(it, handles)), it.seconds);
        Self {
            corridor: SavedCorridor::new(&walker.corridor, handles),
            passage: walker.passage.as_deref().map(save_passage),
            left_link: walker.left_link.map(|(link, user_id)| (handles.links.number(link), user_id)),
            trip: walker.trip,
            aim: walker.aim,
            motion: walker.motion,
            manner: walker.manner.clone(),
        }
    }

    fn restore(self, bare: &Walker, handles: &Handles) -> Option<Walker> {
        let passage = match self.passage {
            Some((Some(crossing), seconds)) => {
                Some(Passage { crossing: Some(crossing.restore(handles)?), seconds })
            }
            other => other.map(|(_, seconds)| Passage { crossing: None, seconds }),
        };
        Some(Walker {
            corridor: self.corridor.restore(handles)?,
            goal: bare.goal,
            passage: passage.map(Box::new),
            left_link: self.left_link.map(|(link, user_id)| (handles.links.handle(link), user_id)),
            trip: self.trip,
            aim: self.aim,
            motion: self.motion,
            manner: self.manner,
        })
    }
}

impl SavedJob {
    fn new(crowd: &Crowd, handles: &[Handles]) -> Option<Self> {
        let (agent, outcome, work_left) = crowd.planner.foresee()?;
        let handles = &handles[crowd.roster.get(agent).ok()?.profile.settings.agent_type];
        Some(Self {
            agent,
            corridor: SavedCorridor::new(&outcome.corridor, handles),
            goal: SavedSpot::new(outcome.goal, handles),
            is_complete: outcome.is_complete,
            corners: outcome.corners.into_iter().map(Into::into).collect(),
            work_left: work_left as u64,
        })
    }

    fn restore(self, roster: &Roster, handles: &[Handles]) -> Option<Job> {
        let handles = &handles[roster.get(self.agent).ok()?.profile.settings.agent_type];
        let outcome = Outcome {
            corridor: self.corridor.restore(handles)?,
            goal: self.goal.restore(handles)?,
            is_complete: self.is_complete,
            corners: self.corners.into_iter().map(Into::into).collect(),
        };
        Some(Job::known(self.agent, outcome, self.work_left.try_into().ok()?))
    }
}
