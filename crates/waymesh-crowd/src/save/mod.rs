//! Saving a crowd, and restoring it. The records here are part of the file format, and every later release must
//! read them. Those in `internals` may change.

mod filters;
mod hash;
mod internals;
pub(crate) mod plain;
mod version_1;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use waymesh_core::{FormatError, codec};
use waymesh_query::NavMesh;
use waymesh_query::save::{Handles, SavedSpot};

use filters::SavedFilter;
use internals::SavedInternals;

use crate::controller::{AgentOrder, Aim, Controller};
use crate::group::Groups;
use crate::profile::Profiles;
use crate::roster::{Member, Roster};
use crate::{AgentId, AgentSettings, Crowd, CrowdError};

#[derive(Serialize, Deserialize)]
struct SavedCrowd {
    internals_revision: u32,
    /// One for each navmesh.
    fingerprints: Vec<u64>,
    clock: f64,
    budget: u64,
    agents: Vec<SavedAgent>,
    vacated: Vec<AgentId>,
    internals: Vec<u8>,
    filters: Vec<SavedFilter>,
    groups: Groups,
}

impl codec::Body for SavedCrowd {
    const MAGIC: [u8; 4] = *b"WAYA";
    const KIND: &'static str = "crowd";
    const VERSION: u32 = 2;
}

#[derive(Serialize, Deserialize)]
struct SavedAgent {
    id: AgentId,
    settings: AgentSettings,
    position: SavedSpot,
    goal: SavedSpot,
    #[serde(with = "plain")]
    facing: Vec2,
    order: AgentOrder,
    is_stopped: bool,
    distance: f32,
    #[serde(with = "plain")]
    rest_facing: Option<Vec2>,
}

impl Crowd {
    /// All that [`restore`](Self::restore) needs, but for the navmeshes, and any filter's rule or surcharge.
    pub fn save(&self) -> Vec<u8> {
        let handles: Vec<_> = self.navmeshes.iter().map(Handles::new).collect();
        let save_agent =
            |member: &Member| SavedAgent::new(member, &handles[member.profile.settings.agent_type]);
        codec::seal(&SavedCrowd {
            internals_revision: internals::REVISION,
            fingerprints: handles.iter().map(|handles| handles.fingerprint).collect(),
            clock: self.clock,
            budget: self.planner.budget as u64,
            agents: self.roster.members.iter().map(save_agent).collect(),
            vacated: self.roster.vacated.clone(),
            internals: codec::seal(&SavedInternals::new(self, &handles)),
            filters: self
                .profiles
                .filters
                .iter()
                .map(|(&number, filter)| SavedFilter::new(number, filter))
                .collect(),
            groups: self.groups.clone(),
        })
    }

    /// Replaces all the agents with those that were saved, under their old handles.
    ///
    /// On navmeshes like those of its last step before the save, it carries on exactly as it would have.
    /// On ones whose polygons differ, each agent finds the ground again and plans afresh. So it does from
    /// the save of a release whose steering differs, starting at rest.
    ///
    /// # Errors
    /// The bytes are damaged, an agent is of a type that this crowd has no navmesh for, or a filter had a rule or
    /// a surcharge and has not been [set](Self::set_filter) on this crowd.
    pub fn restore(&mut self, saved: &[u8]) -> Result<(), CrowdError> {
        let is_first_version = codec::holds::<version_1::SavedCrowd>(saved);
        let saved =
            if is_first_version { version_1::open(saved) } else { codec::open(saved) }.map_err(refusal)?;
        let mut filters = self.profiles.filters.clone();
        saved.filters.iter().try_for_each(|filter| filter.restore(&mut filters))?;
        let mut profiles = Profiles::new(filters);
        let mut handles: Vec<_> = self.navmeshes.iter().map(Handles::new).collect();
        // On a navmesh that differs, every polygon must be found again.
        let checks = handles.iter_mut().zip(&saved.fingerprints).map(|(ours, &theirs)| ours.check(theirs));
        let has_changed = checks.filter(|is_same| !is_same).count() > 0;
        let members = saved
            .agents
            .into_iter()
            .map(|agent| agent.restore(&mut profiles, &self.navmeshes, &handles, saved.clock));
        let roster = Roster::new(members.collect::<Result<_, _>>()?, saved.vacated);
        let mut roster = roster
            .filter(|_| saved.clock.is_finite() && saved.groups.is_sound())
            .ok_or_else(contradiction)?;
        let (mut round, mut job) = (0, None);
        if saved.internals_revision == internals::REVISION {
            let internals: SavedInternals = codec::open(&saved.internals).map_err(refusal)?;
            (round, job) = internals.restore(&mut roster, &handles).ok_or_else(contradiction)?;
        }
        (self.profiles, self.groups) = (profiles, saved.groups);
        if has_changed {
            self.groups.note_change();
            roster.members.iter_mut().for_each(|member| member.controller.note_change());
        }
        (self.planner.round, self.planner.job) = (round, job);
        self.planner.budget = saved.budget.try_into().unwrap_or(usize::MAX);
        (self.roster, self.clock) = (roster, saved.clock);
        self.workspace.touch_all(self.roster.members.len());
        self.events.clear();
        Ok(())
    }
}

impl SavedAgent {
    fn new(Member { id, profile, controller }: &Member, handles: &Handles) -> Self {
        Self {
            id: *id,
            settings: profile.settings.clone(),
            position: SavedSpot::new(controller.corridor.position(), handles),
            goal: SavedSpot::new(controller.errand.destination, handles),
            facing: controller.motion.facing,
            order: controller.nav.order,
            is_stopped: controller.nav.is_stopped,
            distance: controller.errand.distance,
            rest_facing: controller.errand.facing,
        }
    }

    /// The agent at rest, and just given its orders.
    fn restore(
        self,
        profiles: &mut Profiles,
        navmeshes: &[NavMesh],
        handles: &[Handles],
        now: f64,
    ) -> Result<Member, CrowdError> {
        let profile = profiles.get(self.settings, navmeshes)?;
        CrowdError::check_amount("the distance", self.distance)?;
        let (navmesh, handles) =
            (&navmeshes[profile.settings.agent_type], &handles[profile.settings.agent_type]);
        let [position, goal] =
            [self.position, self.goal].map(|it| it.restore(handles).ok_or_else(contradiction));
        let mut controller = Controller::new(position?, navmesh);
        controller.take_order(self.order, now);
        (controller.goal, controller.nav.is_stopped) = (goal?, self.is_stopped);
        (controller.errand.destination, controller.errand.distance) = (controller.goal, self.distance);
        controller.errand.facing = self.rest_facing;
        controller.nav.aim =
            if matches!(self.order, AgentOrder::March(_)) { Aim::Slot } else { Aim::Destination };
        controller.motion.facing = self.facing.normalize_or(Vec2::Y);
        controller.replan_from(controller.corridor.position());
        controller.note_change();
        Ok(Member { id: self.id, profile, controller })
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
