//! One agent's search, which may take several steps.

use glam::Vec3;
use waymesh_query::{Corridor, Extents, Filter, NavMesh, Path, PathSearch, Progress, Quality, Query, Spot};

use super::detour::{Detour, retreat, surcharge};
use crate::AgentId;
use crate::roster::Member;
use crate::step::Workspace;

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

#[allow(clippy::large_enum_variant, reason = "a crowd has only one")]
enum Stage {
    Searching(Question),
    /// The answer is known, and is held back until the search would have got to it.
    Known(Outcome, usize),
}

/// All that the search depends on.
#[derive(Clone)]
struct Question {
    navmesh: NavMesh,
    filter: Filter,
    quality: Quality,
    start: Spot,
    /// The nearest ground to `goal`, whose own may have gone.
    target: Spot,
    goal: Spot,
    is_goal_covered: bool,
    /// If it is for a way round a body.
    detour: Option<Detour>,
    /// With its cost, while a second search looks for a path as cheap that skims nothing.
    first_try: Option<(Outcome, f32)>,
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
        let (here, goal) = (walker.corridor.position(), walker.goal);
        let question = workspace.ask(profile, navmeshes, |query| {
            let blocker = walker.trip.request.and_then(|request| request.blocker);
            let mut filter = profile.filter(query.navmesh()).clone();
            let start = blocker
                .and_then(|blocker| retreat(here, blocker, profile.settings.radius, query))
                .unwrap_or(here);
            let radius = profile.settings.radius;
            let detour = blocker.map(|blocker| Detour { blocker, radius, here, filter: filter.clone() });
            if let Some(blocker) = blocker {
                filter = filter.with_surcharge(surcharge(blocker, radius, [start, goal], query));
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
                detour,
                first_try: None,
            }
        });
        if question.begin(search, workspace) {
            return Self { agent: *id, stage: Stage::Searching(question) };
        }
        Self::known(
            *id,
            Outcome { corridor: Corridor::new(here), goal, is_complete: false, corners: Vec::new() },
            0,
        )
    }

    /// Gives the work done, and the outcome if that was all.
    pub fn advance(&mut self, search: &mut PathSearch, budget: usize) -> (usize, Option<Outcome>) {
        match &mut self.stage {
            Stage::Searching(question) => question.advance(search, budget),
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
                let (mut question, mut again, mut work) = (question.clone(), PathSearch::default(), 0);
                question.begin(&mut again, &mut Workspace::default()).then_some(())?;
                loop {
                    let (more, outcome) = question.advance(&mut again, usize::MAX);
                    work += more;
                    if let Some(outcome) = outcome {
                        return Some((outcome, work.saturating_sub(search.steps())));
                    }
                }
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

    /// Gives the work done, and the outcome if that was all.
    fn advance(&mut self, search: &mut PathSearch, budget: usize) -> (usize, Option<Outcome>) {
        let before = search.steps();
        let done = match search.advance(budget) {
            Progress::Done(path) if let Some(detour) = self.detour.take_if(|it| it.is_in_vain(path)) => {
                let outcome = self.outcome(path);
                (self.start, self.filter) = (detour.here, detour.filter);
                let work = search.steps() - before;
                return (work, (!self.begin(search, &mut Workspace::default())).then_some(outcome));
            }
            Progress::Done(path) => Some((self.outcome(path), self.skimmed_areas(path), path.cost())),
            _ => None,
        };
        let work = search.steps() - before;
        let Some((outcome, skimmed, cost)) = done else { return (work, None) };
        if skimmed == 0 {
            let is_better = |first: &(Outcome, f32)| {
                1.05 * first.1 < cost || first.0.corridor.end() != outcome.corridor.end()
            };
            return (work, Some(self.first_try.take().filter(is_better).map_or(outcome, |first| first.0)));
        }
        self.filter = self.filter.clone().with_mask(self.filter.mask() & !skimmed);
        self.first_try = Some((outcome.clone(), cost));
        (work, (!self.begin(search, &mut Workspace::default())).then_some(outcome))
    }

    /// The dear areas whose polygons a path lists though it only runs along their edges. A corridor's
    /// corners take no notice of costs and would cut through them, so the search is made again without.
    fn skimmed_areas(&self, path: &Path) -> u64 {
        let area_of = |id| self.navmesh.polygon(id).ok().map(|polygon| polygon.area());
        let ends = [self.start, self.target].map(|spot| area_of(spot.polygon()));
        let usual = ends.into_iter().flatten().map(|area| self.filter.cost(area)).fold(0.0, f32::max);
        let paid_nothing_extra = path.cost() <= 1.01 * usual * path.length();
        if self.first_try.is_some() || !paid_nothing_extra {
            return 0;
        }
        let dear = path.polygons().filter_map(area_of).filter(|&area| self.filter.cost(area) > 2.0 * usual);
        dear.fold(0, |areas, area| areas | 1 << area.id())
    }

    fn outcome(&self, path: &Path) -> Outcome {
        let mut corridor = Corridor::new(self.start);
        corridor.set_path(path);
        let (is_complete, goal) = (path.is_complete() && !self.is_goal_covered, self.goal);
        let corners = if self.detour.is_some() { Vec::new() } else { path.corners().to_vec() };
        Outcome { corridor, goal, is_complete, corners }
    }
}

/// Ground at the edge of whatever has covered `goal`.
fn ground_round(goal: Spot, query: &Query) -> Option<Spot> {
    let (point, usual) = (query.navmesh().position_of(goal), query.extents());
    let within =
        |times: f32| query.nearest_within(point, Extents { across: times * usual.across, ..usual }).ok();
    [4.0, 32.0].into_iter().find_map(within)
}
