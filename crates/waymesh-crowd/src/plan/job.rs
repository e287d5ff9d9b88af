//! One agent's search, which may take several steps.

use glam::Vec3;
use waymesh_query::{Corridor, Extents, Filter, NavMesh, PathSearch, Progress, Quality, Query, Spot};

use crate::AgentId;
use crate::roster::Member;
use crate::step::Workspace;

/// How many times as dear the ground counts under a body that will not move.
const BLOCKED: f32 = 50.0;

#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    pub corridor: Corridor,
    /// The agent's goal when the search began.
    pub goal: Spot,
    pub is_complete: bool,
    /// Empty if others should not be given this path.
    pub corners: Vec<Vec3>,
}

pub(crate) struct Job {
    pub agent: AgentId,
    stage: Stage,
}

enum Stage {
    Searching(Question),
    /// The answer is known, and is held back until the search would have got to it.
    Known(Outcome, usize),
}

/// All that the search depends on.
struct Question {
    navmesh: NavMesh,
    filter: Filter,
    quality: Quality,
    start: Spot,
    /// The nearest ground to `goal`, whose own may have gone.
    target: Spot,
    goal: Spot,
    is_goal_covered: bool,
    is_detour: bool,
}

impl Job {
    pub fn known(agent: AgentId, outcome: Outcome, work_left: usize) -> Self {
        Self { agent, stage: Stage::Known(outcome, work_left) }
    }

    pub fn begin(
        member: &mut Member,
        navmeshes: &[NavMesh],
        workspace: &mut Workspace,
        search: &mut PathSearch,
    ) -> Self {
        let Member { id, profile, walker } = member;
        walker.begin_search();
        let (start, goal) = (walker.corridor.position(), walker.goal);
        let question = workspace.ask(profile, navmeshes, |query| {
            let mut filter = profile.filter(navmeshes).clone();
            let blocker = walker.trip.request.and_then(|request| query.nearest(request.blocker?).ok());
            if let Some(blocked) = blocker.map(|spot| spot.polygon()) {
                filter =
                    filter.with_surcharge(move |polygon| if polygon.id() == blocked { BLOCKED } else { 1.0 });
            }
            let found = query.locate(goal).ok();
            Question {
                navmesh: query.navmesh().clone(),
                filter,
                quality: profile.settings.path_quality,
                start,
                target: found.or_else(|| ground_round(goal, query)).unwrap_or(start),
                goal,
                is_goal_covered: found.is_none(),
                is_detour: blocker.is_some(),
            }
        });
        if question.begin(search, workspace) {
            return Self { agent: *id, stage: Stage::Searching(question) };
        }
        Self::known(
            *id,
            Outcome { corridor: Corridor::new(start), goal, is_complete: false, corners: Vec::new() },
            0,
        )
    }

    /// Gives the work done, and the outcome if that was all.
    pub fn advance(&mut self, search: &mut PathSearch, budget: usize) -> (usize, Option<Outcome>) {
        match &mut self.stage {
            Stage::Searching(question) => {
                let before = search.steps();
                let outcome = question.outcome(search.advance(budget));
                (search.steps() - before, outcome)
            }
            Stage::Known(outcome, work_left) => {
                let work = budget.min(*work_left);
                *work_left -= work;
                (work, (*work_left == 0).then(|| outcome.clone()))
            }
        }
    }

    /// The outcome, and the work that `search` has left before it. A search cannot be saved, but this can.
    pub fn foresee(&self, search: &PathSearch) -> Option<(Outcome, usize)> {
        match &self.stage {
            Stage::Known(outcome, work_left) => Some((outcome.clone(), *work_left)),
            Stage::Searching(question) => {
                let mut again = PathSearch::default();
                question.begin(&mut again, &mut Workspace::default());
                let outcome = question.outcome(again.advance(usize::MAX))?;
                Some((outcome, again.steps().saturating_sub(search.steps())))
            }
        }
    }
}

impl Question {
    fn begin(&self, search: &mut PathSearch, workspace: &mut Workspace) -> bool {
        let mut query = self.navmesh.query_with(workspace.scratch.take().unwrap_or_default());
        query.set_filter(&self.filter).set_quality(self.quality);
        let has_begun = search.begin(&query, self.start, self.target).is_ok();
        workspace.scratch = Some(query.into_scratch());
        has_begun
    }

    fn outcome(&self, progress: Progress) -> Option<Outcome> {
        let Progress::Done(path) = progress else { return None };
        let mut corridor = Corridor::new(self.start);
        corridor.set_path(path);
        let (is_complete, goal) = (path.is_complete() && !self.is_goal_covered, self.goal);
        let corners = if self.is_detour { Vec::new() } else { path.corners().to_vec() };
        Some(Outcome { corridor, goal, is_complete, corners })
    }
}

/// Ground at the edge of whatever has covered `goal`.
fn ground_round(goal: Spot, query: &Query) -> Option<Spot> {
    let (point, usual) = (query.navmesh().position_of(goal), query.extents());
    let within =
        |times: f32| query.nearest_within(point, Extents { across: times * usual.across, ..usual }).ok();
    [4.0, 32.0].into_iter().find_map(within)
}
