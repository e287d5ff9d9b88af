//! A step of the whole crowd.
//!
//! Agents see each other only as they were when a substep began, and each changes only itself. That is
//! why the order in which they move, and so the number of threads, does not matter.

use waymesh_query::{NavMesh, Query, Scratch};

use crate::avoid::{Grid, Surroundings};
use crate::landings::Landings;
use crate::plan::Clients;
use crate::profile::Profile;
use crate::roster::Member;
use crate::walker::{Order, Turn, Walker};
use crate::{Crowd, CrowdError, Event, EventKind};

/// The shortest and longest substeps, in seconds.
const SUBSTEPS: [f32; 2] = [1.0 / 240.0, 1.0 / 20.0];
/// The longest step, in seconds.
const LONGEST_STEP: f32 = 60.0;
/// Once in how many steps the agents are sorted. The first is spared, as it often has the most to do.
const SORTING: u64 = 128;

/// Working memory. Nothing in it lasts from one step to the next.
#[derive(Default)]
pub(crate) struct Workspace {
    #[cfg(feature = "rayon")]
    pub is_parallel: bool,
    grid: Grid,
    landings: Landings,
    /// One for each share of the agents.
    workers: Vec<Worker>,
    pub scratch: Option<Scratch>,
}

#[derive(Default)]
struct Worker {
    scratch: Option<Scratch>,
    around: Surroundings,
    events: Vec<Event>,
}

impl Workspace {
    /// Lends a query that sees the ground as an agent does.
    pub fn ask<T>(
        &mut self,
        profile: &Profile,
        navmeshes: &[NavMesh],
        act: impl FnOnce(&mut Query) -> T,
    ) -> T {
        let mut query = profile.query(navmeshes, self.scratch.take().unwrap_or_default());
        let answer = act(&mut query);
        self.scratch = Some(query.into_scratch());
        answer
    }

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
    /// The time is not from 0 to 60, or the crowd has several agent types.
    pub fn step(&mut self, navmesh: &NavMesh, seconds: f32) -> Result<(), CrowdError> {
        self.step_types([navmesh], seconds)
    }

    /// Like [`step`](Self::step), with a navmesh for each agent type. More than before add types.
    ///
    /// # Errors
    /// The time is not from 0 to 60, or there are fewer navmeshes than before.
    pub fn step_types<'a>(
        &mut self,
        navmeshes: impl IntoIterator<Item = &'a NavMesh>,
        seconds: f32,
    ) -> Result<(), CrowdError> {
        CrowdError::unless(
            (0.0..=LONGEST_STEP).contains(&seconds),
            "the step",
            seconds,
            "from 0 to 60 seconds",
        )?;
        let has_changed = self.take_navmeshes(navmeshes.into_iter().cloned().collect())?;
        self.events.clear();
        self.planner.begin_step();
        if self.planner.round % SORTING == 2 {
            self.roster.sort_by_tile(self.navmeshes[0].grid());
        }
        let (mut left, mut longest) = (seconds, self.begin_step(has_changed, seconds));
        while left > 0.0 {
            let substep = left / (left / longest - 1e-3).ceil().max(1.0);
            longest = self.substep(substep);
            left -= substep;
        }
        self.events.sort_by_key(|event| event.agent);
        Ok(())
    }

    /// True if any differs from the last.
    fn take_navmeshes(&mut self, navmeshes: Vec<NavMesh>) -> Result<bool, CrowdError> {
        if navmeshes.len() < self.navmeshes.len() {
            return Err(CrowdError::NoNavMesh { agent_type: navmeshes.len(), given: navmeshes.len() });
        }
        let is_same = self.navmeshes.iter().zip(&navmeshes).all(|(old, new)| old.has_same_ways(new));
        self.navmeshes = navmeshes;
        Ok(!is_same)
    }

    /// Brings each agent up to date with what the game has done. Gives the longest that a substep may be.
    fn begin_step(&mut self, has_changed: bool, seconds: f32) -> f32 {
        // Most agents have little to look at.
        self.each_agent(seconds, |_| {}, |walker, turn| walker.catch_up(has_changed, turn))
    }

    /// Gives the longest that the next may be.
    fn substep(&mut self, seconds: f32) -> f32 {
        self.take_census();
        let Self { roster, navmeshes, workspace, events, planner, .. } = self;
        planner.serve(&mut Clients { roster, navmeshes, workspace, events, now: self.clock });
        workspace.landings.grant(roster, navmeshes, &workspace.grid, events);
        let longest = self.each_agent(seconds, Member::prefetch_ahead, Walker::advance);
        self.clock += f64::from(seconds);
        longest
    }

    /// Notes where everyone is, and what each is waiting for.
    fn take_census(&mut self) {
        self.workspace.grid.bodies.clear();
        let mut sight = 0.0;
        for number in 0..self.roster.members.len() {
            self.roster.members[number].prefetch_ahead();
            self.follow_target(number);
            let Member { id, profile, walker } = &mut self.roster.members[number];
            let (settings, workspace) = (&profile.settings, &mut self.workspace);
            let body = walker.body(*id, settings);
            sight += f64::from(settings.sight());
            workspace.grid.bodies.push(body);
            if walker.trip.is_at_crossing || walker.passage.is_some() {
                let navmesh = &self.navmeshes[settings.agent_type];
                workspace.grid.bodies.extend(workspace.landings.note(*id, &body, walker, navmesh));
            }
            self.planner.note(number, *id, settings, walker);
        }
        let mean_sight = sight / self.roster.members.len().max(1) as f64;
        self.workspace.grid.sort(mean_sight.max(1e-6) as f32);
    }

    fn follow_target(&mut self, number: usize) {
        let Order::Follow(target) = self.roster.members[number].walker.trip.order else { return };
        let target = self.roster.get(target).ok().map(|target| {
            let settings = &target.profile.settings;
            (target.walker.corridor.position(), settings.agent_type, settings.radius)
        });
        let Member { id, profile, walker } = &mut self.roster.members[number];
        let Some((spot, agent_type, radius)) = target else {
            walker.take_order(Order::None, self.clock);
            return self.events.push(Event { agent: *id, kind: EventKind::TargetLost });
        };
        let is_same_type = agent_type == profile.settings.agent_type;
        let place =
            if is_same_type { spot.into() } else { self.navmeshes[agent_type].position_of(spot).into() };
        self.workspace.ask(profile, &self.navmeshes, |query| {
            walker.keep_up_with(place, radius, &profile.settings, query, self.clock);
        });
    }

    /// Gives each agent a turn. Gives the longest substep in which none would go more than its own width.
    fn each_agent(
        &mut self,
        seconds: f32,
        prefetch: impl Fn(&Member) + Sync,
        act: impl Fn(&mut Walker, &mut Turn) + Sync,
    ) -> f32 {
        let shares = self.workspace.share_count(self.roster.members.len());
        let Workspace { grid, workers, .. } = &mut self.workspace;
        workers.resize_with(shares, Worker::default);
        let (navmeshes, now, grid) = (&self.navmeshes[..], self.clock, &*grid);
        let work = |(members, worker): (&mut [Member], &mut Worker)| {
            let (mut scratch, mut longest) = (worker.scratch.take().unwrap_or_default(), SUBSTEPS[1]);
            let Worker { around, events, .. } = worker;
            for member in members {
                prefetch(member);
                let Member { id, profile, walker } = member;
                let (settings, query) = (&profile.settings, profile.query(navmeshes, scratch));
                let mut turn = Turn { id: *id, profile, settings, query, grid, around, events, seconds, now };
                act(walker, &mut turn);
                scratch = turn.query.into_scratch();
                longest = longest.min(2.0 * settings.radius / walker.motion.desired.length());
            }
            worker.scratch = Some(scratch);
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
