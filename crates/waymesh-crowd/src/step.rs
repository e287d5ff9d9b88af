//! One step of the whole crowd, cut into substeps.
//!
//! Agents see each other only as they were when a substep began, and each changes only itself. So the result
//! depends neither on the order of updates nor on the number of threads.

use waymesh_query::NavMesh;

use crate::avoid::{DiscGrid, Surroundings};
use crate::controller::{AgentOrder, AgentStep, Controller};
use crate::profile::{Profiles, serves_alike};
use crate::reservations::Reservations;
use crate::roster::{Member, Roster};
use crate::{Crowd, CrowdError, Event, EventKind};

/// The shortest and longest substeps, in seconds.
const SUBSTEPS: [f32; 2] = [1.0 / 240.0, 1.0 / 20.0];
/// The longest step, in seconds.
const LONGEST_STEP: f32 = 60.0;
/// Steps between two sorts of the agents by tile. The first step, often the busiest, has none.
const SORTING: u64 = 128;

/// What the parts of a substep that work on many agents need of the crowd.
pub(crate) struct Context<'a> {
    pub roster: &'a mut Roster,
    pub navmeshes: &'a [NavMesh],
    pub grid: &'a DiscGrid,
    pub events: &'a mut Vec<Event>,
    pub now: f64,
}

/// Working memory. Nothing in it lasts from one step to the next.
#[derive(Default)]
pub(crate) struct Workspace {
    #[cfg(feature = "rayon")]
    pub is_parallel: bool,
    grid: DiscGrid,
    reservations: Reservations,
    /// One for each chunk of the agents.
    workers: Vec<Worker>,
}

#[derive(Default)]
struct Worker {
    around: Surroundings,
    events: Vec<Event>,
}

impl Workspace {
    fn share_count(&self, agents: usize) -> usize {
        /// Fewer agents are not worth waking a thread for.
        const LEAST_SHARE: usize = 64;
        #[cfg(feature = "rayon")]
        let most = if self.is_parallel { 4 * rayon::current_num_threads() } else { 1 };
        #[cfg(not(feature = "rayon"))]
        let most = 1;
        (agents / LEAST_SHARE).clamp(1, most)
    }
}

impl Crowd {
    /// Moves every agent on by `seconds`, on `navmesh` as it is now. A long step is cut into short ones.
    ///
    /// # Errors
    /// The time is not from 0 to 60, the crowd has several agent types, or the navmesh is of another bake, which
    /// cannot serve some agent's size.
    pub fn step(&mut self, navmesh: &NavMesh, seconds: f32) -> Result<(), CrowdError> {
        self.step_types([navmesh], seconds)
    }

    /// Like [`step`](Self::step), with a navmesh for each agent type. More than before add types.
    ///
    /// # Errors
    /// The time is not from 0 to 60, there are fewer navmeshes than before, or one cannot serve some agent's size.
    pub fn step_types<'a>(
        &mut self,
        navmeshes: impl IntoIterator<Item = &'a NavMesh>,
        seconds: f32,
    ) -> Result<(), CrowdError> {
        let is_in_range = (0.0..=LONGEST_STEP).contains(&seconds);
        CrowdError::unless(is_in_range, "the step", seconds, "from 0 to 60 seconds")?;
        let has_changed = self.take_navmeshes(navmeshes.into_iter().cloned().collect())?;
        if has_changed {
            self.groups.note_change();
        }
        self.events.clear();
        self.planner.begin_step();
        if self.planner.round % SORTING == 2 {
            self.roster.sort_by_tile(self.navmeshes[0].grid());
        }
        // No prefetching here, as catching up reads little of most agents.
        let mut longest =
            self.each_agent(seconds, |_| {}, |controller, step| controller.catch_up(has_changed, step));
        let mut left = seconds;
        while left > 0.0 {
            let substep = left / (left / longest - 1e-3).ceil().max(1.0);
            longest = self.substep(substep);
            left -= substep;
        }
        self.events.sort_by_key(|event| event.agent);
        Ok(())
    }

    /// True if any navmesh has changed in a way that affects paths.
    fn take_navmeshes(&mut self, navmeshes: Vec<NavMesh>) -> Result<bool, CrowdError> {
        if navmeshes.len() < self.navmeshes.len() {
            return Err(CrowdError::NoNavMesh { agent_type: navmeshes.len(), given: navmeshes.len() });
        }
        if !self.navmeshes.iter().zip(&navmeshes).all(|(old, new)| serves_alike(old, new)) {
            self.renew_profiles(Profiles::new(self.profiles.filters.clone()), &navmeshes)?;
        }
        let is_same = self.navmeshes.iter().zip(&navmeshes).all(|(old, new)| old.is_unchanged_from(new));
        self.navmeshes = navmeshes;
        Ok(!is_same)
    }

    /// Returns the longest that the next substep may be.
    fn substep(&mut self, seconds: f32) -> f32 {
        self.collect();
        let Self { roster, navmeshes, workspace, events, planner, groups, .. } = self;
        let context = &mut Context { roster, navmeshes, grid: &workspace.grid, events, now: self.clock };
        planner.serve(context);
        groups.update(context);
        workspace.reservations.grant(roster, navmeshes, &workspace.grid, events);
        let longest = self.each_agent(seconds, Member::prefetch_ahead, Controller::advance);
        self.clock += f64::from(seconds);
        longest
    }

    /// Fills the proximity grid, and collects the requests for paths and landings.
    fn collect(&mut self) {
        self.workspace.grid.discs.clear();
        let (mut sight, mut landings) = (0.0, Vec::new());
        for number in 0..self.roster.members.len() {
            self.roster.members[number].prefetch_ahead();
            self.follow_target(number);
            let (member, workspace) = (&mut self.roster.members[number], &mut self.workspace);
            let disc = member.controller.disc(member.id, &member.profile.settings);
            sight += f64::from(member.profile.settings.sight());
            workspace.grid.discs.push(disc);
            if member.controller.nav.is_at_crossing || member.controller.traversal.is_some() {
                landings.extend(workspace.reservations.note(member, &disc, &self.navmeshes));
            }
            self.planner.note(number, member);
        }
        self.workspace.grid.discs.append(&mut landings);
        let mean_sight = sight / self.roster.members.len().max(1) as f64;
        self.workspace.grid.sort(mean_sight.max(1e-6) as f32);
    }

    fn follow_target(&mut self, number: usize) {
        let Some(target) = self.roster.members[number].controller.nav.order.target() else { return };
        let target = self.roster.get(target).ok().map(|target| {
            let settings = &target.profile.settings;
            (target.controller.corridor.position(), settings.agent_type, settings.radius)
        });
        let Member { id, profile, controller } = &mut self.roster.members[number];
        let Some((spot, agent_type, radius)) = target else {
            controller.take_order(AgentOrder::None, self.clock);
            return self.events.push(Event { agent: *id, kind: EventKind::TargetLost });
        };
        let is_same_type = agent_type == profile.settings.agent_type;
        let place =
            if is_same_type { spot.into() } else { self.navmeshes[agent_type].position_of(spot).into() };
        controller.keep_up_with(
            place,
            radius,
            &profile.settings,
            &mut profile.query(&self.navmeshes),
            self.clock,
        );
    }

    /// Calls `act` on each agent. Returns the longest substep in which no agent would move more than its
    /// diameter.
    fn each_agent(
        &mut self,
        seconds: f32,
        prefetch: impl Fn(&Member) + Sync,
        act: impl Fn(&mut Controller, &mut AgentStep) + Sync,
    ) -> f32 {
        let shares = self.workspace.share_count(self.roster.members.len());
        let Workspace { grid, workers, .. } = &mut self.workspace;
        workers.resize_with(shares, Worker::default);
        let (navmeshes, now, grid) = (&self.navmeshes[..], self.clock, &*grid);
        let work = |(members, worker): (&mut [Member], &mut Worker)| {
            let mut longest = SUBSTEPS[1];
            let Worker { around, events, .. } = worker;
            for member in members {
                prefetch(member);
                let Member { id, profile, controller } = member;
                let (settings, query) = (&profile.settings, profile.query(navmeshes));
                let mut step =
                    AgentStep { id: *id, profile, settings, query, grid, around, events, seconds, now };
                act(controller, &mut step);
                longest = longest.min(2.0 * settings.radius / controller.motion.desired.length());
            }
            longest
        };
        let size = self.roster.members.len().div_ceil(shares).max(1);
        let longest = match shares {
            #[cfg(feature = "rayon")]
            2.. => {
                use rayon::prelude::*;
                let shares = self.roster.members.par_chunks_mut(size).zip(&mut *workers);
                shares.map(work).reduce(|| SUBSTEPS[1], f32::min)
            }
            _ => {
                self.roster.members.chunks_mut(size).zip(&mut *workers).map(work).fold(SUBSTEPS[1], f32::min)
            }
        };
        workers.iter_mut().for_each(|worker| self.events.append(&mut worker.events));
        longest.max(SUBSTEPS[0])
    }
}
