//! One agent's path search, spread over as many steps as the budget needs.
//!
//! A search's own steps depend on the state of the navmesh's tables, which two equal navmeshes need not share. So
//! the budget is charged by the path that is found, and the search's steps count only against a looser allowance.

use glam::Vec3;
use waymesh_query::{Corridor, Extents, Filter, NavMesh, Path, PathSearch, Progress, Quality, Query, Spot};

use super::reroute::{Reroute, retreat, surcharge};
use crate::AgentId;
use crate::profile::set_size;
use crate::roster::Member;

#[derive(Clone, Debug)]
pub(crate) struct PlannedPath {
    pub corridor: Corridor,
    /// The agent's goal when the search began.
    pub goal: Spot,
    pub is_complete: bool,
    /// The path's corners, or none if the path must not be shared with other agents.
    pub corners: Vec<Vec3>,
}

pub(crate) struct PathJob {
    pub agent: AgentId,
    state: JobState,
}

#[allow(clippy::large_enum_variant, reason = "a crowd has only one")]
enum JobState {
    Searching(SearchInput),
    /// Its result, held back until the budget has paid this much more for it.
    Known(usize, PlannedPath),
}

/// All that the search depends on.
#[derive(Clone)]
struct SearchInput {
    navmesh: NavMesh,
    filter: Filter,
    quality: Quality,
    size: Option<[f32; 2]>,
    start: Spot,
    /// The nearest ground to `goal`, whose own polygon may have gone.
    target: Spot,
    goal: Spot,
    is_goal_covered: bool,
    /// Set if the search is for a way round a blocker.
    reroute: Option<Reroute>,
}

impl PathJob {
    pub fn known(agent: AgentId, planned: PlannedPath, work_left: usize) -> Self {
        Self { agent, state: JobState::Known(work_left, planned) }
    }

    pub fn begin(member: &mut Member, navmeshes: &[NavMesh], search: &mut PathSearch) -> Self {
        let Member { id, profile, controller } = member;
        controller.begin_search();
        let (here, goal) = (controller.corridor.position(), controller.goal);
        let input = {
            let query = &mut profile.query(navmeshes);
            let blocker = controller.nav.request.and_then(|request| request.blocker);
            let mut filter = profile.filter(query.navmesh()).clone();
            let radius = profile.settings.radius;
            let start = blocker.and_then(|blocker| retreat(here, blocker, radius, query)).unwrap_or(here);
            let reroute = blocker.map(|blocker| Reroute { blocker, radius, here, filter: filter.clone() });
            if let Some(blocker) = blocker {
                filter = filter.with_surcharge(surcharge(blocker, radius, [start, goal], query));
            }
            let found = query.locate(goal).ok();
            SearchInput {
                navmesh: query.navmesh().clone(),
                filter,
                quality: profile.settings.path_quality,
                size: profile.size,
                start,
                target: found.or_else(|| ground_round(goal, query)).unwrap_or(start),
                goal,
                is_goal_covered: found.is_none(),
                reroute,
            }
        };
        if input.begin(search) {
            return Self { agent: *id, state: JobState::Searching(input) };
        }
        let corridor = Corridor::new(here);
        Self::known(*id, PlannedPath { corridor, goal, is_complete: false, corners: Vec::new() }, 0)
    }

    /// Goes on searching for up to `allowance` steps, which it takes from that. True once the path is known.
    pub fn search(&mut self, search: &mut PathSearch, allowance: &mut usize) -> bool {
        while let JobState::Searching(input) = &mut self.state {
            let (steps, planned) = input.advance(search, *allowance);
            *allowance -= steps;
            match planned {
                Some(planned) => self.state = JobState::Known(planned.price(), planned),
                None if *allowance == 0 => return false,
                None => {}
            }
        }
        true
    }

    /// Pays up to `budget` for a path that is known. Returns what it took, and the path once it is paid for.
    pub fn pay(&mut self, budget: usize) -> (usize, Option<PlannedPath>) {
        let JobState::Known(work_left, planned) = &mut self.state else { return (0, None) };
        let work = budget.min(*work_left);
        *work_left -= work;
        (work, (*work_left == 0).then(|| planned.clone()))
    }

    /// The path that it will find, and the work that is left to pay for. These can be saved, and a search cannot.
    pub fn run_ahead(&self) -> Option<(PlannedPath, usize)> {
        match &self.state {
            JobState::Known(work_left, planned) => Some((planned.clone(), *work_left)),
            JobState::Searching(input) => {
                let (mut again, mut search) =
                    (Self { state: JobState::Searching(input.clone()), ..*self }, PathSearch::default());
                (input.begin(&mut search) && again.search(&mut search, &mut { usize::MAX }))
                    .then(|| again.run_ahead())?
            }
        }
    }
}

impl PlannedPath {
    /// About the steps that it takes to find with the help of tables.
    fn price(&self) -> usize {
        4 + 3 * self.corridor.polygons().len() / 4
    }
}

impl SearchInput {
    fn begin(&self, search: &mut PathSearch) -> bool {
        let mut query = self.navmesh.query();
        set_size(query.set_filter(&self.filter).set_quality(self.quality), self.size);
        search.begin(&query, self.start, self.target).is_ok()
    }

    /// Returns the steps taken, and the path once the search has ended.
    fn advance(&mut self, search: &mut PathSearch, budget: usize) -> (usize, Option<PlannedPath>) {
        let before = search.steps();
        let done = match search.advance(budget) {
            Progress::Done(path) if let Some(reroute) = self.reroute.take_if(|it| it.is_in_vain(path)) => {
                let planned = self.planned(path);
                (self.start, self.filter) = (reroute.here, reroute.filter);
                let work = search.steps() - before;
                return (work, (!self.begin(search)).then_some(planned));
            }
            Progress::Done(path) => Some(self.planned(path)),
            _ => None,
        };
        (search.steps() - before, done)
    }

    fn planned(&self, path: &Path) -> PlannedPath {
        let mut corridor = Corridor::new(self.start);
        corridor.set_path(path);
        let (is_complete, goal) = (path.is_complete() && !self.is_goal_covered, self.goal);
        let corners = if self.reroute.is_some() { Vec::new() } else { path.corners().to_vec() };
        PlannedPath { corridor, goal, is_complete, corners }
    }
}

/// Ground at the edge of whatever has covered `goal`.
fn ground_round(goal: Spot, query: &Query) -> Option<Spot> {
    let (point, usual) = (query.navmesh().position_of(goal), query.extents());
    let within =
        |times: f32| query.nearest_within(point, Extents { across: times * usual.across, ..usual }).ok();
    [4.0, 32.0].into_iter().find_map(within)
}
