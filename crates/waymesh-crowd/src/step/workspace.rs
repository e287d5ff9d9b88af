//! What is kept from one substep to the next so that most agents are read only once in each, or not at all. All of it
//! follows from the agents' own state, so none is saved.

use waymesh_query::NavMesh;

use crate::Event;
use crate::avoid::{Disc, DiscGrid, Surroundings};
use crate::controller::{Activity, AgentStep};
use crate::reservations::Reservations;
use crate::roster::Member;

#[derive(Default)]
pub(crate) struct Workspace {
    #[cfg(feature = "rayon")]
    pub is_parallel: bool,
    /// Its discs are those of the agents as the last substep left them, but for those that are busy.
    pub(super) grid: DiscGrid,
    /// One for each agent, as are the discs.
    pub(super) activities: Vec<Activity>,
    /// The discs as the substep under way leaves them.
    next: Vec<Disc>,
    pub(super) reservations: Reservations,
    /// One for each chunk of the agents.
    workers: Vec<Worker>,
}

#[derive(Default)]
struct Worker {
    around: Surroundings,
    events: Vec<Event>,
}

/// A pass over the agents.
#[derive(Clone, Copy)]
pub(super) enum Pass {
    /// Busy agents take in what the game has done. It is true if the navmesh has changed.
    CatchUp(bool),
    /// Agents that are awake, or have one near that is, move on.
    Advance,
}

/// What all the chunks of a pass share.
struct Shared<'a> {
    pass: Pass,
    navmeshes: &'a [NavMesh],
    grid: &'a DiscGrid,
    seconds: f32,
    now: f64,
}

type Chunk<'a> = (((&'a mut [Member], &'a mut [Activity]), &'a mut [Disc]), (usize, &'a mut Worker));

impl Workspace {
    /// Notes that the agent at `index` may have been changed from outside, or has just been added.
    pub fn touch(&mut self, index: usize) {
        if index == self.activities.len() {
            self.activities.push(Activity::Busy);
            self.grid.discs.push(Disc::default());
            self.next.resize(self.grid.discs.len(), Disc::default());
        }
        self.activities[index] = Activity::Busy;
    }

    /// Notes that any of the agents, of which there are now `count`, may have changed or changed places.
    pub fn touch_all(&mut self, count: usize) {
        self.activities.clear();
        self.activities.resize(count, Activity::Busy);
        self.grid.discs.resize(count, Disc::default());
    }

    pub fn swap_remove(&mut self, index: usize) {
        self.activities.swap_remove(index);
        self.grid.discs.swap_remove(index);
    }

    pub fn threads(&self) -> usize {
        #[cfg(feature = "rayon")]
        if self.is_parallel {
            return rayon::current_num_threads();
        }
        1
    }

    /// Returns the longest substep in which no agent of the pass would move more than its diameter.
    pub(super) fn run(
        &mut self,
        pass: Pass,
        members: &mut [Member],
        navmeshes: &[NavMesh],
        (seconds, now): (f32, f64),
        events: &mut Vec<Event>,
    ) -> f32 {
        /// Fewer agents are not worth waking a thread for.
        const LEAST_CHUNK: usize = 64;
        let count = members.len();
        let work = if let Pass::Advance = pass {
            count
        } else {
            self.activities.iter().filter(|&&it| it == Activity::Busy).count()
        };
        let chunks = if self.threads() > 1 { (work / LEAST_CHUNK).clamp(1, 8 * self.threads()) } else { 1 };
        let Self { grid, activities, next, workers, .. } = self;
        workers.resize_with(chunks.max(workers.len()), Worker::default);
        next.resize(count, Disc::default());
        let (shared, size) = (Shared { pass, navmeshes, grid, seconds, now }, count.div_ceil(chunks).max(1));
        let firsts = (0..count).step_by(size).zip(&mut *workers);
        let all =
            members.chunks_mut(size).zip(activities.chunks_mut(size)).zip(next.chunks_mut(size)).zip(firsts);
        let longest = match chunks {
            #[cfg(feature = "rayon")]
            2.. => {
                use rayon::prelude::*;
                let all: Vec<_> = all.collect();
                all.into_par_iter().map(|chunk| shared.run(chunk)).reduce(|| f32::MAX, f32::min)
            }
            _ => all.map(|chunk| shared.run(chunk)).fold(f32::MAX, f32::min),
        };
        if let Pass::Advance = pass {
            std::mem::swap(&mut grid.discs, next);
        }
        workers.iter_mut().for_each(|worker| events.append(&mut worker.events));
        longest
    }
}

impl Shared<'_> {
    fn run(&self, (((members, activities), discs), (first, worker)): Chunk) -> f32 {
        let Self { pass, navmeshes, grid, seconds, now } = *self;
        let (mut longest, Worker { around, events }) = (f32::MAX, worker);
        let (mut lent, mut step) = (Some((around, events)), None::<AgentStep>);
        for (((member, activity), disc), index) in
            members.iter_mut().zip(activities).zip(discs).zip(first as u32..)
        {
            match (pass, *activity) {
                (Pass::CatchUp(_), Activity::Busy) => {}
                (Pass::CatchUp(_), _) => continue,
                (Pass::Advance, Activity::Asleep) if !grid.is_any_awake_near(index) => {
                    *disc = *grid.disc(index);
                    continue;
                }
                (Pass::Advance, _) => member.prefetch_ahead(),
            }
            let Member { id, profile, controller } = member;
            let (id, profile, settings) = (*id, &**profile, &profile.settings);
            if let Some((around, events)) = lent.take() {
                let query = profile.query(navmeshes);
                step = Some(AgentStep {
                    id,
                    index,
                    profile,
                    settings,
                    query,
                    grid,
                    around,
                    events,
                    seconds,
                    now,
                });
            }
            let Some(step) = &mut step else { break };
            if !std::ptr::eq(step.profile, profile) {
                (step.profile, step.settings, step.query) = (profile, settings, profile.query(navmeshes));
            }
            (step.id, step.index) = (id, index);
            if let Pass::CatchUp(has_changed) = pass {
                controller.catch_up(has_changed, step);
            } else {
                (*disc, *activity) = controller.advance(step);
            }
            if *activity == Activity::Busy {
                longest = longest.min(controller.longest_substep(settings));
            }
        }
        longest
    }
}
