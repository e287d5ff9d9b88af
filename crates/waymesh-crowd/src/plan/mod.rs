//! Finding paths for those who ask, within a budget for each step.

mod detour;
mod job;
mod sharing;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use waymesh_query::{NavMesh, PathSearch};

pub(crate) use job::{Job, Outcome};
use sharing::Companions;

use crate::roster::{Member, Roster};
use crate::step::Workspace;
use crate::walker::Walker;
use crate::{AgentId, AgentSettings, Event};

const DEFAULT_BUDGET: usize = 6_000;

pub(crate) struct Planner {
    pub budget: usize,
    pub spent: usize,
    /// How many steps there have been.
    pub round: u64,
    /// The search that is under way.
    pub job: Option<Job>,
    search: PathSearch,
    /// Those who are waiting, each after the round in which it is due. Equals go in the roster's order,
    /// so that one search finds the ground of the last in the cache. It is filled anew for each substep.
    queue: BinaryHeap<Reverse<(u64, u8, u32)>>,
    companions: Companions,
}

impl Default for Planner {
    fn default() -> Self {
        let (job, search, queue, companions) = Default::default();
        Self { budget: DEFAULT_BUDGET, spent: 0, round: 0, job, search, queue, companions }
    }
}

/// What the planner needs of the crowd.
pub(crate) struct Clients<'a> {
    pub roster: &'a mut Roster,
    pub navmeshes: &'a [NavMesh],
    pub workspace: &'a mut Workspace,
    pub events: &'a mut Vec<Event>,
    pub now: f64,
}

impl Planner {
    pub fn begin_step(&mut self) {
        (self.spent, self.round) = (0, self.round.wrapping_add(1));
    }

    /// Queues an agent if it wants a path. Each point of priority is worth one step of waiting, so the
    /// least of them is at the front in the end.
    #[inline]
    pub fn note(&mut self, place: usize, id: AgentId, settings: &AgentSettings, walker: &mut Walker) {
        let Some(request) = &mut walker.trip.request else { return };
        let since = *request.since.get_or_insert(self.round);
        if !request.is_running && walker.passage.is_none() && !walker.motion.is_off_mesh {
            let due = since.saturating_add(settings.priority.into());
            self.queue.push(Reverse((due, settings.priority, place as u32)));
            self.companions.note(id, walker);
        }
    }

    pub fn serve(&mut self, clients: &mut Clients) {
        self.job.take_if(|job| !clients.roster.get(job.agent).is_ok_and(is_being_served));
        while self.spent < self.budget {
            if self.job.is_none() {
                self.job = self.next_job(clients);
            }
            let Some(job) = &mut self.job else { break };
            let (work, outcome) = job.advance(&mut self.search, self.budget - self.spent);
            self.spent += work;
            if let Some((outcome, job)) = outcome.and_then(|outcome| Some((outcome, self.job.take()?))) {
                self.spent += self.companions.share(job.agent, &outcome, clients);
                self.spent += clients.deliver(job.agent, outcome);
            }
        }
        self.queue.clear();
        self.companions.clear();
    }

    /// The search that is under way: whose it is, its outcome, and the work left.
    pub fn foresee(&self) -> Option<(AgentId, Outcome, usize)> {
        let job = self.job.as_ref()?;
        job.foresee(&self.search).map(|(outcome, work_left)| (job.agent, outcome, work_left))
    }

    fn next_job(&mut self, clients: &mut Clients) -> Option<Job> {
        loop {
            let Reverse((.., place)) = self.queue.pop()?;
            let member = &mut clients.roster.members[place as usize];
            if member.walker.trip.request.is_some() {
                return Some(Job::begin(member, clients.navmeshes, clients.workspace, &mut self.search));
            }
        }
    }
}

fn is_being_served(member: &Member) -> bool {
    member.walker.trip.request.is_some_and(|request| request.is_running)
}

impl Clients<'_> {
    /// Gives the work that it took.
    fn deliver(&mut self, agent: AgentId, outcome: Outcome) -> usize {
        let Ok(Member { profile, walker, .. }) = self.roster.get_mut(agent) else { return 0 };
        let Outcome { corridor, goal, is_complete, .. } = outcome;
        let work = 2 + corridor.polygons().len() / 8;
        let news = self.workspace.ask(profile, self.navmeshes, |query| {
            walker.take_path(corridor, goal, is_complete, &profile.settings, query, self.now)
        });
        self.events.extend(news.map(|kind| Event { agent, kind }));
        work
    }
}
