//! The queue of path requests, served by priority with ageing, within a work budget for each step.

#[cfg(feature = "rayon")]
mod ahead;
mod bypass;
mod job;
mod reroute;
mod sharing;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use waymesh_query::PathSearch;

pub(crate) use job::{PathJob, PlannedPath};
pub(crate) use reroute::Obstruction;
use sharing::WaitingAgents;

use crate::controller::{Controller, Need};
use crate::roster::Member;
use crate::step::Context;
use crate::{AgentId, Event};

const DEFAULT_BUDGET: usize = 6_000;
/// Searches may take this many steps more than twice the budget, which only those with no tables come near.
const LEAST_ALLOWANCE: usize = 2_000;
/// Taking in more new requests than this in one step is itself charged to the budget, at a unit each.
const FREE_REQUESTS: usize = 2_000;
/// Requests that can wait get one part in this many of the budget...
const SPARE_PARTS: usize = 16;
/// ...or else this much, which is a few short paths.
const LEAST_SPARE: usize = 40;

#[derive(Default)]
pub(crate) struct PathQueue {
    pub budget: usize,
    pub spent: usize,
    /// What requests that can wait may still take in this step of the crowd.
    spare: usize,
    /// How many more steps searches may really take in it.
    allowance: usize,
    /// How many steps there have been.
    pub round: u64,
    /// The search that is under way.
    pub job: Option<PathJob>,
    search: PathSearch,
    /// The waiting agents: whether each can wait, the round in which it is due, its priority and its index in the
    /// roster. Ties go in the roster's order, so that a search finds the last one's polygons in the cache. Each
    /// substep refills it.
    queue: BinaryHeap<Reverse<(bool, u64, u8, u32)>>,
    waiting: WaitingAgents,
    /// How many requests are new in this step.
    new: usize,
    #[cfg(feature = "rayon")]
    ahead: ahead::SearchesAhead,
}

impl PathQueue {
    pub fn new() -> Self {
        Self { budget: DEFAULT_BUDGET, ..Self::default() }
    }

    pub fn begin_step(&mut self) {
        (self.spent, self.new, self.round) = (0, 0, self.round.wrapping_add(1));
        self.spare = (self.budget / SPARE_PARTS).max(LEAST_SPARE);
        self.allowance = self.budget.saturating_mul(2).saturating_add(LEAST_ALLOWANCE);
    }

    /// Queues an agent if it wants a path. Each point of priority is worth one step of waiting, so no agent
    /// starves.
    #[inline]
    pub fn note(&mut self, index: usize, Member { profile, controller, .. }: &mut Member) {
        let Some(request) = &mut controller.nav.request else { return };
        self.new += usize::from(request.since.is_none() && !request.need.can_wait());
        let (since, can_wait) = (*request.since.get_or_insert(self.round), request.need.can_wait());
        if !request.is_running && controller.traversal.is_none() && !controller.motion.is_off_mesh {
            let priority = profile.settings.priority;
            self.queue.push(Reverse((
                can_wait,
                since.saturating_add(priority.into()),
                priority,
                index as u32,
            )));
            self.waiting.note(index, controller);
        }
    }

    pub fn serve(&mut self, context: &mut Context) {
        self.spent = self.spent.max(self.new.saturating_sub(FREE_REQUESTS).min(self.budget / 8 * 7));
        self.job.take_if(|job| !context.roster.get(job.agent).is_ok_and(is_being_served));
        while self.spent < self.budget {
            if self.job.is_none() {
                self.job = self.next_job(context);
            }
            let Some(job) = &mut self.job else { break };
            if !job.search(&mut self.search, &mut self.allowance) {
                self.spent = self.budget;
                break;
            }
            let (work, is_paid) = job.pay(self.budget.saturating_sub(self.spent));
            self.spent += work;
            if let Some(job) = self.job.take_if(|_| is_paid) {
                self.finish(job, context);
            }
        }
        self.queue.clear();
        self.waiting.clear();
        #[cfg(feature = "rayon")]
        self.ahead.clear();
    }

    fn finish(&mut self, job: PathJob, context: &mut Context) {
        let agent = job.agent;
        let (Some(planned), Ok(member)) = (job.into_path(), context.roster.get(agent)) else { return };
        if !member.controller.needs_path() {
            // A search that fails has looked at all the ground that it could reach.
            self.spare = if planned.is_complete { self.spare.saturating_sub(planned.price()) } else { 0 };
        }
        self.spent += self.waiting.share(agent, &planned, context);
        self.spent += context.deliver(agent, planned);
    }

    /// The search that is under way: its agent, the path that it will find, and the work left.
    pub fn run_ahead(&self) -> Option<(AgentId, PlannedPath, usize)> {
        let job = self.job.as_ref()?;
        job.run_ahead().map(|(planned, work_left)| (job.agent, planned, work_left))
    }

    fn next_job(&mut self, context: &mut Context) -> Option<PathJob> {
        while self.spent < self.budget {
            let Reverse((can_wait, .., index)) = self.queue.pop()?;
            let index = index as usize;
            if can_wait && self.spare == 0 {
                break;
            }
            if context.roster.members[index].controller.is_retrying() && self.is_still_cut_off(index, context)
            {
                continue;
            }
            let Member { id, controller, .. } = &mut context.roster.members[index];
            let (id, Some(request)) = (*id, controller.nav.request) else { continue };
            controller.begin_search();
            controller.errand.obstructions.retain(|it| it.until > context.now);
            if is_plain(controller) {
                #[cfg(feature = "rayon")]
                if let Some(job) = self.take_ahead(index, context) {
                    return Some(job);
                }
                return Some(PathJob::begin(
                    &context.roster.members[index],
                    context.navmeshes,
                    &mut self.search,
                ));
            }
            let (planned, work) = reroute::plan(index, request.need, context);
            self.spare = self.spare.saturating_sub(if can_wait { work } else { 0 });
            let member = &mut context.roster.members[index];
            match planned {
                Some(planned) => return Some(PathJob::known(id, planned, work)),
                None if request.need == Need::Path => {
                    return Some(PathJob::begin(member, context.navmeshes, &mut self.search));
                }
                None => member.controller.keep_path(context.now),
            }
            self.spent += work;
        }
        None
    }

    /// Ends the request of an agent whose destination is plainly still out of reach, with no search. Where it takes a
    /// flood to see that, the flood answers for all the agents that it comes to.
    fn is_still_cut_off(&mut self, index: usize, context: &mut Context) -> bool {
        let (profile, now) = (context.roster.members[index].profile.clone(), context.now);
        let (navmesh, mut query) = (profile.navmesh(context.navmeshes), profile.query(context.navmeshes));
        let ends = |member: &Member| {
            let [here, goal] = [member.controller.corridor.position(), member.controller.errand.destination];
            let query = profile.query_on(navmesh);
            Some((query.locate(here).ok()?, query.locate(goal).ok()?))
        };
        let give_up = |member: &mut Member| {
            member.controller.keep_path(now);
            member.controller.nav.is_stale = false;
        };
        let members = &mut context.roster.members;
        let Some((here, goal)) = ends(&members[index]) else { return false };
        if navmesh.can_reach(here.polygon(), goal.polygon()) == Ok(false) {
            give_up(&mut members[index]);
            self.spare -= 1;
            return true;
        }
        let Some(leads_to) = query.leads_to(here).ok().filter(|leads_to| !leads_to(goal.polygon())) else {
            return false;
        };
        for member in
            members.iter_mut().filter(|it| it.controller.is_retrying() && it.profile.filters_like(&profile))
        {
            if ends(member).is_some_and(|(here, goal)| leads_to(here.polygon()) && !leads_to(goal.polygon()))
            {
                give_up(member);
            }
        }
        self.spare = 0;
        true
    }
}

/// Whether the agent has a request that a search from end to end will serve.
fn is_plain(controller: &Controller) -> bool {
    let is_for_path = controller.nav.request.is_some_and(|it| matches!(it.need, Need::Path | Need::Recheck));
    is_for_path && controller.errand.obstructions.is_empty() || controller.is_retrying()
}

fn is_being_served(member: &Member) -> bool {
    member.controller.nav.request.is_some_and(|request| request.is_running)
}

impl Context<'_> {
    /// Hands `agent` its path, and returns the work that this took.
    fn deliver(&mut self, agent: AgentId, planned: PlannedPath) -> usize {
        let Ok(Member { profile, controller, .. }) = self.roster.get_mut(agent) else { return 0 };
        let work = 1 + planned.corridor.polygons().len() / 16;
        let event =
            controller.take_path(planned, &profile.settings, &mut profile.query(self.navmeshes), self.now);
        self.events.extend(event.map(|kind| Event { agent, kind }));
        work
    }
}
