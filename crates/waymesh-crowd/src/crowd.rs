//! The crowd: adding, removing and finding agents.

use std::fmt;

use glam::Vec3;
use waymesh_query::{Filter, NavMesh};

use crate::controller::Controller;
use crate::group::Groups;
use crate::plan::PathQueue;
use crate::profile::Profiles;
use crate::roster::Roster;
use crate::step::Workspace;
use crate::{Agent, AgentId, AgentMut, AgentSettings, CrowdError, Event};

/// Agents that share a world and avoid each other.
///
/// It keeps a snapshot of each navmesh, as it was last given, for the calls between steps.
pub struct Crowd {
    /// One for each agent type. There is at least one.
    pub(crate) navmeshes: Vec<NavMesh>,
    pub(crate) roster: Roster,
    pub(crate) profiles: Profiles,
    pub(crate) groups: Groups,
    pub(crate) planner: PathQueue,
    pub(crate) events: Vec<Event>,
    /// Simulated seconds since the crowd was made.
    pub(crate) clock: f64,
    pub(crate) workspace: Workspace,
}

impl Crowd {
    /// An empty crowd with one agent type, which walks on `navmesh`.
    pub fn new(navmesh: &NavMesh) -> Self {
        let (roster, profiles, groups, events, workspace) = Default::default();
        Self {
            navmeshes: vec![navmesh.clone()],
            roster,
            profiles,
            groups,
            planner: PathQueue::new(),
            events,
            clock: 0.0,
            workspace,
        }
    }

    /// An empty crowd with an agent type for each navmesh, in order. Agents of all types avoid each other.
    ///
    /// # Errors
    /// There are no navmeshes.
    pub fn with_types<'a>(navmeshes: impl IntoIterator<Item = &'a NavMesh>) -> Result<Self, CrowdError> {
        let navmeshes: Vec<_> = navmeshes.into_iter().cloned().collect();
        let crowd = Self::new(navmeshes.first().ok_or(CrowdError::NoNavMesh { agent_type: 0, given: 0 })?);
        Ok(Self { navmeshes, ..crowd })
    }

    /// Settings that suit the first navmesh.
    pub fn default_settings(&self) -> AgentSettings {
        AgentSettings::new(self.navmeshes[0].agent_type())
    }

    /// Adds an idle agent on the ground nearest `position`.
    ///
    /// # Errors
    /// A setting is out of range, or the position is not finite or has no ground near.
    pub fn add(&mut self, position: impl Into<Vec3>, settings: AgentSettings) -> Result<AgentId, CrowdError> {
        let profile = self.profiles.get(settings, &self.navmeshes)?;
        let feet = position.into() - Vec3::Y * profile.settings.base_offset;
        let spot = profile.query(&self.navmeshes).nearest(feet)?;
        let controller = Controller::new(spot, &self.navmeshes[profile.settings.agent_type]);
        self.workspace.touch(self.roster.members.len());
        Ok(self.roster.insert(profile, controller))
    }

    /// Takes an agent out.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn remove(&mut self, agent: AgentId) -> Result<(), CrowdError> {
        self.workspace.swap_remove(self.roster.index_of(agent)?);
        self.roster.remove(agent)
    }

    /// An agent, to read.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn agent(&self, agent: AgentId) -> Result<Agent<'_>, CrowdError> {
        self.roster.get(agent).map(|member| Agent::new(member, &self.navmeshes))
    }

    /// An agent, to give orders to.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn agent_mut(&mut self, agent: AgentId) -> Result<AgentMut<'_>, CrowdError> {
        self.workspace.touch(self.roster.index_of(agent)?);
        let Self { navmeshes, roster, profiles, clock, .. } = self;
        Ok(AgentMut { member: roster.get_mut(agent)?, navmeshes, profiles, now: *clock })
    }

    /// Every agent, in order of [`AgentId::index`].
    pub fn agents(&self) -> impl Iterator<Item = Agent<'_>> {
        self.roster.iter().map(|member| Agent::new(member, &self.navmeshes))
    }

    /// How many agents there are.
    pub fn len(&self) -> usize {
        self.roster.members.len()
    }

    /// Whether there are no agents.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Defines a filter for the agents whose [`filter`](AgentSettings::filter) is `number`, such as a team that is
    /// locked out of a gate. Those that have it already plan afresh.
    pub fn set_filter(&mut self, number: u8, filter: Filter) {
        let mut filters = self.profiles.filters.clone();
        filters.insert(number, filter);
        let renewal = self.renew_profiles(Profiles::new(filters), &self.navmeshes.clone());
        debug_assert!(renewal.is_ok(), "no filter makes valid settings invalid");
        let users = self.roster.members.iter_mut().filter(|it| it.profile.settings.filter == Some(number));
        users.for_each(|member| member.controller.change_filter());
        self.groups.note_change();
    }

    /// The filter that has this number, if any.
    pub fn filter(&self, number: u8) -> Option<&Filter> {
        self.profiles.filters.get(&number)
    }

    /// Makes each agent's profile anew, or changes nothing.
    pub(crate) fn renew_profiles(
        &mut self,
        mut profiles: Profiles,
        navmeshes: &[NavMesh],
    ) -> Result<(), CrowdError> {
        let renewed =
            self.roster.members.iter().map(|it| profiles.get(it.profile.settings.clone(), navmeshes));
        let renewed: Vec<_> = renewed.collect::<Result<_, _>>()?;
        self.roster.members.iter_mut().zip(renewed).for_each(|(member, profile)| member.profile = profile);
        self.profiles = profiles;
        self.workspace.touch_all(self.roster.members.len());
        Ok(())
    }

    /// What happened in the last step. Each agent's events are together, and in order.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// How much planning a step may do, in polygons looked across.
    pub fn planning_budget(&self) -> usize {
        self.planner.budget
    }

    /// Sets how much planning a step may do. A long search is spread over steps, and with 0 none is made.
    pub fn set_planning_budget(&mut self, budget: usize) {
        self.planner.budget = budget;
    }

    /// How much of its budget the last step used. It can go over by the length of a few paths.
    pub fn planning_work(&self) -> usize {
        self.planner.spent
    }

    /// Sets whether steps run across the threads of the current rayon pool. At first they do not. The
    /// result is the same either way.
    #[cfg(feature = "rayon")]
    pub fn set_parallel(&mut self, parallel: bool) {
        self.workspace.is_parallel = parallel;
    }
}

impl fmt::Debug for Crowd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Crowd").field("agents", &self.len()).finish_non_exhaustive()
    }
}
