//! One agent's path search, spread over as many steps as the budget needs.
//!
//! A search's own steps depend on the state of the navmesh's tables, which two equal navmeshes need not share. So
//! the budget is charged by the path that is found, and the search's steps count only against a looser allowance.

use std::sync::Arc;

use glam::Vec3;
use waymesh_query::{Corridor, Extents, NavMesh, Path, PathSearch, Progress, Query, Spot};

use crate::AgentId;
use crate::geometry::{apart, length_of};
use crate::profile::AgentProfile;
use crate::roster::Member;

/// A path that is longer than the straight line by this factor is worth another look when the navmesh changes.
const WINDING: f32 = 1.1;

#[derive(Clone, Debug)]
pub(crate) struct PlannedPath {
    pub corridor: Corridor,
    /// The agent's goal when the search began.
    pub goal: Spot,
    pub is_complete: bool,
    pub is_winding: bool,
    /// Whether it goes round an obstruction.
    pub is_reroute: bool,
    /// The path's corners up to its first crossing, or none if the path must not be shared with other agents.
    pub corners: Vec<Vec3>,
    pub length: f32,
}

impl PlannedPath {
    pub fn new(path: &Path, start: Spot, goal: Spot) -> Self {
        let (mut corridor, corners) = (Corridor::new(start), path.corners());
        corridor.set_path(path);
        let (length, on_foot) =
            (length_of(corners), path.crossings().first().map_or(corners.len(), |it| it.corner + 1));
        Self {
            corridor,
            goal,
            is_complete: path.is_complete(),
            is_winding: length > WINDING * apart(start.position(), goal.position()),
            is_reroute: false,
            corners: corners[..on_foot].to_vec(),
            length,
        }
    }

    /// About the steps that it takes to find with the help of tables.
    pub fn price(&self) -> usize {
        4 + 3 * self.corridor.polygons().len() / 4
    }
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
    profile: Arc<AgentProfile>,
    start: Spot,
    /// The nearest ground to `goal`, whose own polygon may have gone.
    target: Spot,
    goal: Spot,
    is_goal_covered: bool,
}

impl PathJob {
    pub fn known(agent: AgentId, planned: PlannedPath, work_left: usize) -> Self {
        Self { agent, state: JobState::Known(work_left, planned) }
    }

    pub fn begin(member: &Member, navmeshes: &[NavMesh], search: &mut PathSearch) -> Self {
        let Member { id, profile, controller } = member;
        let (start, goal, query) =
            (controller.corridor.position(), controller.wanted_goal(), profile.query(navmeshes));
        let found = query.locate(goal).ok();
        let input = SearchInput {
            navmesh: query.navmesh().clone(),
            profile: profile.clone(),
            start,
            target: found.or_else(|| ground_round(goal, &query)).unwrap_or(start),
            goal,
            is_goal_covered: found.is_none(),
        };
        if search.begin(&query, start, input.target).is_ok() {
            return Self { agent: *id, state: JobState::Searching(input) };
        }
        Self::known(*id, PlannedPath::new(&Path::default(), start, goal), 0)
    }

    /// Goes on searching for up to `allowance` steps, which it takes from that. True once the path is known.
    pub fn search(&mut self, search: &mut PathSearch, allowance: &mut usize) -> bool {
        let JobState::Searching(input) = &self.state else { return true };
        let before = search.steps();
        let planned = match search.advance(*allowance) {
            Progress::Done(path) => Some(PlannedPath::new(path, input.start, input.goal)),
            _ => None,
        };
        *allowance -= search.steps() - before;
        let Some(planned) = planned else { return false };
        let is_complete = planned.is_complete && !input.is_goal_covered;
        self.state = JobState::Known(planned.price(), PlannedPath { is_complete, ..planned });
        true
    }

    /// Pays up to `budget` for a path that is known. Returns what it took, and whether that was all.
    pub fn pay(&mut self, budget: usize) -> (usize, bool) {
        let JobState::Known(work_left, _) = &mut self.state else { return (0, false) };
        let work = budget.min(*work_left);
        *work_left -= work;
        (work, *work_left == 0)
    }

    #[cfg(feature = "rayon")]
    pub fn work_left(&self) -> usize {
        if let JobState::Known(work_left, _) = self.state { work_left } else { 0 }
    }

    /// The path, if it is known.
    pub fn into_path(self) -> Option<PlannedPath> {
        if let JobState::Known(_, planned) = self.state { Some(planned) } else { None }
    }

    /// The path that it will find, and the work that is left to pay for. These can be saved, and a search cannot.
    pub fn run_ahead(&self) -> Option<(PlannedPath, usize)> {
        match &self.state {
            JobState::Known(work_left, planned) => Some((planned.clone(), *work_left)),
            JobState::Searching(input) => {
                let (mut again, mut search) =
                    (Self { state: JobState::Searching(input.clone()), ..*self }, PathSearch::default());
                search.begin(&input.profile.query_on(&input.navmesh), input.start, input.target).ok()?;
                again.search(&mut search, &mut { usize::MAX }).then(|| again.run_ahead())?
            }
        }
    }
}

/// Ground at the edge of whatever has covered `goal`.
fn ground_round(goal: Spot, query: &Query) -> Option<Spot> {
    let (point, usual) = (query.navmesh().position_of(goal), query.extents());
    let within =
        |times: f32| query.nearest_within(point, Extents { across: times * usual.across, ..usual }).ok();
    [4.0, 32.0].into_iter().find_map(within)
}
