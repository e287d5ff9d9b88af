//! One step of the whole crowd, cut into substeps.
//!
//! Agents see each other only as they were when a substep began, and each changes only itself. So the result
//! depends neither on the order of updates nor on the number of threads.

mod workspace;

use waymesh_core::sort::StableSort;
use waymesh_query::NavMesh;

use workspace::Pass;
pub(crate) use workspace::Workspace;

use crate::avoid::DiscGrid;
use crate::controller::{Activity, AgentOrder};
use crate::profile::{Profiles, serves_alike};
use crate::roster::{Member, Roster};
use crate::{Crowd, CrowdError, Event, EventKind};

/// The shortest and longest substeps, in seconds.
pub(crate) const SUBSTEPS: [f32; 2] = [1.0 / 240.0, 1.0 / 20.0];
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
    /// One for each agent. A part that changes an agent that is asleep must wake it.
    pub activities: &'a mut [Activity],
    #[cfg(feature = "rayon")]
    pub threads: usize,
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
        let is_sorted = self.planner.round % SORTING == 2 && self.is_any_moving();
        if is_sorted {
            self.roster.sort_by_tile(self.navmeshes[0].grid());
        }
        if is_sorted || has_changed {
            self.workspace.touch_all(self.roster.members.len());
        }
        let mut longest = self.pass(Pass::CatchUp(has_changed), seconds);
        let mut left = seconds;
        while left > 0.0 {
            let substep = left / (left / longest - 1e-3).ceil().max(1.0);
            longest = self.substep(substep);
            left -= substep;
        }
        self.events.stable_sort_by_key(|event| event.agent);
        Ok(())
    }

    /// Whether any agent is on its way. It is the same for a crowd that has just been restored.
    fn is_any_moving(&self) -> bool {
        let mut agents = self.roster.members.iter().zip(&self.workspace.activities);
        agents.any(|(member, &activity)| {
            activity != Activity::Asleep && member.controller.motion.velocity != glam::Vec2::ZERO
        })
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
        let (mut longest, is_anyone_awake) = (SUBSTEPS[1], self.collect());
        if is_anyone_awake {
            self.plan();
            longest = self.pass(Pass::Advance, seconds);
        }
        self.clock += f64::from(seconds);
        longest
    }

    /// The parts of a substep that work on many agents.
    fn plan(&mut self) {
        let Self { roster, navmeshes, workspace, events, planner, groups, .. } = self;
        let context = &mut Context {
            #[cfg(feature = "rayon")]
            threads: workspace.threads(),
            roster,
            navmeshes,
            grid: &workspace.grid,
            events,
            now: self.clock,
            activities: &mut workspace.activities,
        };
        planner.serve(context);
        groups.update(context);
        workspace.reservations.grant(roster, navmeshes, &workspace.grid, events);
    }

    fn pass(&mut self, pass: Pass, seconds: f32) -> f32 {
        let Self { roster, navmeshes, workspace, events, .. } = self;
        workspace
            .run(pass, &mut roster.members, navmeshes, (seconds, self.clock), events)
            .clamp(SUBSTEPS[0], SUBSTEPS[1])
    }

    /// Fills the proximity grid, and collects the requests for paths and landings. False if all are asleep.
    fn collect(&mut self) -> bool {
        let mut is_anyone_awake = false;
        for index in 0..self.roster.members.len() {
            if self.workspace.activities[index] == Activity::Busy {
                self.refresh(index);
            }
            if self.workspace.activities[index] >= Activity::Waiting {
                self.planner.note(index, &mut self.roster.members[index]);
            }
            is_anyone_awake |= self.workspace.activities[index] != Activity::Asleep;
        }
        if is_anyone_awake {
            self.workspace.grid.sort(&self.workspace.activities);
        }
        is_anyone_awake
    }

    fn refresh(&mut self, index: usize) {
        self.follow_target(index);
        let (member, workspace) = (&self.roster.members[index], &mut self.workspace);
        let (controller, settings) = (&member.controller, &member.profile.settings);
        let disc = controller.disc(member.id, settings);
        (workspace.grid.discs[index], workspace.activities[index]) = (disc, controller.activity(settings));
        if controller.nav.is_at_crossing || controller.traversal.is_some() {
            workspace.grid.discs.extend(workspace.reservations.note(member, &disc, &self.navmeshes));
        }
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
}
