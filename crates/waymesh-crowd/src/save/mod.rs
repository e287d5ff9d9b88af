//! Saving a crowd, and restoring it.

mod handles;
mod paths;
pub(crate) mod plain;

use serde::{Deserialize, Serialize};
use waymesh_core::{FormatError, envelope};
use waymesh_query::NavMesh;

use handles::Handles;
use paths::{SavedCorridor, SavedCrossing, SavedSpot};

use crate::avoid::Manner;
use crate::plan::{Job, Outcome};
use crate::profile::Profile;
use crate::roster::{Member, Roster};
use crate::walker::{Aim, Motion, Passage, Trip, Walker};
use crate::{AgentId, AgentSettings, Crowd, CrowdError};

#[derive(Serialize, Deserialize)]
struct SavedCrowd {
    /// Of each navmesh.
    fingerprints: Vec<u64>,
    clock: f64,
    round: u64,
    budget: u64,
    agents: Vec<SavedAgent>,
    vacated: Vec<AgentId>,
    job: Option<SavedJob>,
}

impl envelope::Body for SavedCrowd {
    const MAGIC: [u8; 4] = *b"WAYA";
    const KIND: &'static str = "crowd";
}

#[derive(Serialize, Deserialize)]
struct SavedAgent {
    id: AgentId,
    settings: AgentSettings,
    corridor: SavedCorridor,
    goal: SavedSpot,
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

impl Crowd {
    /// All that [`restore`](Self::restore) needs, but for the navmeshes.
    pub fn save(&self) -> Vec<u8> {
        let handles: Vec<_> = self.navmeshes.iter().map(Handles::new).collect();
        let save_agent =
            |member: &Member| SavedAgent::new(member, &handles[member.profile.settings.agent_type]);
        envelope::seal(&SavedCrowd {
            fingerprints: handles.iter().map(|handles| handles.fingerprint).collect(),
            clock: self.clock,
            round: self.planner.round,
            budget: self.planner.budget as u64,
            agents: self.roster.members.iter().map(save_agent).collect(),
            vacated: self.roster.vacated.clone(),
            job: SavedJob::new(self, &handles),
        })
    }

    /// Replaces all the agents with those that were saved, under their old handles.
    ///
    /// On navmeshes like those of its last step before the save, it carries on exactly as it would have.
    /// On ones whose polygons differ, each agent finds the ground again and plans afresh.
    ///
    /// # Errors
    /// The bytes are damaged, or an agent is of a type that this crowd has no navmesh for.
    pub fn restore(&mut self, saved: &[u8]) -> Result<(), CrowdError> {
        let saved: SavedCrowd = envelope::open(saved).map_err(refusal)?;
        let mut handles: Vec<_> = self.navmeshes.iter().map(Handles::new).collect();
        let others =
            handles.iter_mut().zip(&saved.fingerprints).filter(|(ours, theirs)| ours.fingerprint != **theirs);
        let has_changed = others.map(|(handles, _)| handles.forget_polygons()).count() > 0;
        let members = saved.agents.into_iter().map(|agent| agent.restore(&self.navmeshes, &handles));
        let roster = Roster::new(members.collect::<Result<_, _>>()?, saved.vacated);
        let mut roster = roster.filter(|_| saved.clock.is_finite()).ok_or_else(contradiction)?;
        let job =
            saved.job.map(|job| job.restore(&roster, &handles).ok_or_else(contradiction)).transpose()?;
        if has_changed {
            roster.members.iter_mut().for_each(|member| member.walker.note_change());
        }
        (self.planner.round, self.planner.job) = (saved.round, job);
        self.planner.budget = saved.budget.try_into().unwrap_or(usize::MAX);
        (self.roster, self.clock) = (roster, saved.clock);
        self.events.clear();
        Ok(())
    }
}

impl SavedAgent {
    fn new(Member { id, profile, walker }: &Member, handles: &Handles) -> Self {
        let save_passage = |it: &Passage| (it.crossing.map(|it| SavedCrossing::new(it, handles)), it.seconds);
        Self {
            id: *id,
            settings: profile.settings.clone(),
            corridor: SavedCorridor::new(&walker.corridor, handles),
            goal: SavedSpot::new(walker.goal, handles),
            passage: walker.passage.as_deref().map(save_passage),
            left_link: walker.left_link.map(|(link, user_id)| (handles.links.number(link), user_id)),
            trip: walker.trip,
            aim: walker.aim,
            motion: walker.motion,
            manner: walker.manner.clone(),
        }
    }

    fn restore(self, navmeshes: &[NavMesh], handles: &[Handles]) -> Result<Member, CrowdError> {
        let profile = Profile::new(self.settings, navmeshes)?;
        let handles = &handles[profile.settings.agent_type];
        let restore_passage = |(crossing, seconds): (Option<SavedCrossing>, f32)| {
            let crossing = crossing.map(|it| it.restore(handles).ok_or_else(contradiction)).transpose();
            crossing.map(|crossing| Box::new(Passage { crossing, seconds }))
        };
        let walker = Walker {
            corridor: self.corridor.restore(handles).ok_or_else(contradiction)?,
            goal: self.goal.restore(handles).ok_or_else(contradiction)?,
            passage: self.passage.map(restore_passage).transpose()?,
            left_link: self.left_link.map(|(link, user_id)| (handles.links.handle(link), user_id)),
            trip: self.trip,
            aim: self.aim,
            motion: self.motion,
            manner: self.manner,
        };
        Ok(Member { id: self.id, profile, walker })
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

fn refusal(error: FormatError) -> CrowdError {
    let reason = match error {
        FormatError::WrongKind { .. } => "they do not start as one does".into(),
        FormatError::Version { found, supported } => {
            format!("they are in format version {found}, but this Waymesh reads version {supported}")
        }
        FormatError::Invalid { reason } => reason,
        _ => "they are damaged or cut short".into(),
    };
    CrowdError::BadSave { reason }
}

fn contradiction() -> CrowdError {
    CrowdError::BadSave { reason: "their parts do not agree".into() }
}
