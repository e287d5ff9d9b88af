//! Keeping an agent's path corridor up to date with its goal and with the navmesh.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use waymesh_query::{Corridor, NavMesh, PathStatus, Query, QueryError, Spot};

use super::{AgentOrder, AgentStep, Aim, Controller, ProgressMonitor};
use crate::plan::PlannedPath;
use crate::{AgentSettings, EventKind};

/// The fewest seconds between two searches for a way that may have opened.
const RETRY: f64 = 0.25;

/// Why an agent wants a path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Need {
    /// It has none that leads to its goal.
    #[default]
    Path,
    /// An agent that will not move stands in its way, at this point.
    WayRound(#[serde(with = "crate::save::plain")] Vec3),
    /// It is in a queue, and another door may be quicker.
    QuickerWay,
    /// The navmesh has changed, and a way may have opened.
    Recheck,
}

impl Need {
    /// Whether the agent does well enough meanwhile, so that all others go first.
    pub fn can_wait(self) -> bool {
        matches!(self, Self::QuickerWay | Self::Recheck)
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct QueuedPath {
    /// The planner's round in which the request was first seen.
    pub since: Option<u64>,
    /// Whether the search has begun.
    pub is_running: bool,
    pub need: Need,
}

impl Controller {
    /// Drags the end of the path to `goal` if that is a short walk, and otherwise asks for a new path.
    pub(super) fn move_goal(&mut self, goal: Spot, settings: &AgentSettings, query: &mut Query) {
        self.goal = goal;
        let (end, target) = (self.corridor.end(), query.navmesh().position_of(goal));
        let moved = query.navmesh().position_of(end).distance(target);
        let is_sound = self.nav.has_path && self.corridor.status() == PathStatus::Complete;
        let gets_there = |spot: Spot| spot.position().distance(target) <= 0.05 * settings.radius;
        let is_dragged = is_sound
            && moved <= 8.0 * settings.radius
            && query.can_use(end.polygon())
            && query.move_along(end, target).is_ok_and(gets_there)
            && self.corridor.move_goal(query, target).is_ok();
        if is_dragged {
            self.nav.drift += moved;
            self.nav.is_partial &= self.nav.aim != Aim::Destination;
            self.waypoint = self.waypoint.filter(|waypoint| waypoint.beyond.is_none());
        }
        // A dragged path winds the way that the goal went, and takes no notice of costs.
        let is_short = self.corridor.polygons().len() == 1;
        let tolerance = (0.2 * self.motion.feet.distance(target)).max(2.0 * settings.radius);
        if !is_dragged || self.nav.drift > tolerance && !is_short {
            self.ask_for_path();
        }
    }

    /// A request that is already waiting keeps its place in the queue.
    pub fn ask_for_path(&mut self) {
        self.nav.request.take_if(|request| request.need.can_wait());
        self.nav.request.get_or_insert_default();
    }

    /// It does not displace a request that cannot wait.
    pub(super) fn ask_for(&mut self, need: Need) {
        self.nav.request.take_if(|request| request.need.can_wait() && !need.can_wait());
        self.nav.request.get_or_insert(QueuedPath { need, ..QueuedPath::default() });
    }

    /// Whether the agent waits for a path that it cannot do without.
    pub fn needs_path(&self) -> bool {
        self.nav.request.is_some_and(|request| !request.need.can_wait())
    }

    /// Whether the agent's request is another try at a destination that is cut off.
    pub fn is_retrying(&self) -> bool {
        self.nav.is_partial && self.nav.request.is_some_and(|request| request.need == Need::Recheck)
    }

    /// Where the path that the agent has asked for should lead.
    pub fn wanted_goal(&self) -> Spot {
        if self.is_retrying() { self.errand.destination } else { self.goal }
    }

    pub(super) fn drop_path(&mut self) {
        self.start_from(self.corridor.position());
    }

    /// Resets the corridor to `spot`, and abandons any search from the old position.
    pub(super) fn start_from(&mut self, spot: Spot) {
        let is_there = self.corridor.polygons().len() == 1
            && [self.corridor.position(), self.corridor.end()] == [spot; 2];
        if !is_there || self.corridor.status() != PathStatus::Complete || self.motion.carrier.is_some() {
            self.corridor = Corridor::new(spot);
        }
        (self.nav.has_path, self.nav.is_early, self.nav.is_at_crossing) = (false, false, false);
        let needed = self.nav.request.filter(|request| !request.need.can_wait());
        self.nav.request = needed.map(|request| QueuedPath { since: request.since, ..QueuedPath::default() });
        self.waypoint = None;
    }

    /// Like [`start_from`](Self::start_from), and then requests a path if the agent has a goal.
    pub fn replan_from(&mut self, spot: Spot) {
        self.start_from(spot);
        self.replan();
    }

    fn replan(&mut self) {
        if self.nav.order.has_goal() {
            self.ask_for_path();
        }
    }

    /// Forgets what the agent has learnt of the way to its destination.
    fn start_over(&mut self) {
        self.errand.obstructions.clear();
        if self.nav.is_partial || self.nav.aim == Aim::Refuge {
            (self.goal, self.nav.aim, self.errand.place) = (self.errand.destination, Aim::Destination, None);
        }
    }

    pub fn teleport(&mut self, spot: Spot) {
        self.end_traversal();
        self.motion.halt_at(spot);
        self.steering = Default::default();
        (self.nav.rest, self.nav.is_done, self.nav.progress) = (None, false, ProgressMonitor::default());
        (self.nav.is_unchecked, self.nav.calm) = (true, 0.0);
        self.start_over();
        self.replan_from(spot);
    }

    /// Moves the agent from `old` to the navmesh of `query`.
    pub fn change_navmesh(&mut self, old: &NavMesh, query: &Query) -> Result<(), QueryError> {
        let spot = query.nearest(self.motion.feet)?;
        let is_fixed = self.nav.order.has_goal() && self.nav.order.target().is_none();
        self.goal = if is_fixed { query.nearest(old.position_of(self.errand.destination))? } else { spot };
        (self.errand.destination, self.errand.place, self.nav.aim) = (self.goal, None, Aim::Destination);
        self.end_traversal();
        self.motion.stand_at(spot);
        self.steering.walls.forget();
        self.replan_from(spot);
        Ok(())
    }

    pub fn change_filter(&mut self) {
        self.steering.walls.forget();
        (self.nav.is_unchecked, self.nav.request) = (true, None);
        self.start_over();
        self.replan();
    }

    /// Takes a path that was planned some steps ago, perhaps. Returns the event for it, if any.
    pub fn take_path(
        &mut self,
        planned: PlannedPath,
        settings: &AgentSettings,
        query: &mut Query,
        now: f64,
    ) -> Option<EventKind> {
        let PlannedPath { corridor, goal, is_complete, is_winding, is_reroute, .. } = planned;
        let (navmesh, is_retry) = (query.navmesh(), self.is_retrying());
        let distance = |a: Spot, b: Spot| navmesh.position_of(a).distance(navmesh.position_of(b));
        let nearest = self.errand.place.map_or(self.goal, |place| place.center);
        if is_retry && !is_complete && distance(corridor.end(), nearest) <= settings.radius {
            self.keep_path(now);
            return None;
        }
        if is_retry {
            (self.goal, self.nav.aim, self.errand.place) = (self.errand.destination, Aim::Destination, None);
        }
        if !is_complete && self.nav.aim == Aim::Place && goal == self.goal {
            self.nav.request = None;
            self.nav.has_no_place =
                self.nav.has_path && self.errand.place.is_some_and(|it| it.spot != it.center);
            self.give_up_place();
            return None;
        }
        let is_elsewhere = corridor.position() != self.corridor.position();
        let Some(path) = self.joined(corridor, settings.radius, query) else {
            self.drop_path();
            self.ask_for_path();
            return None;
        };
        let (old_end, is_current) =
            (self.leg_end().position(), distance(goal, self.goal) <= 8.0 * settings.radius);
        (self.corridor, self.waypoint) = (path, None);
        self.steering.walls.forget();
        self.keep_path(now);
        let nav = &mut self.nav;
        (nav.has_path, nav.is_unchecked, nav.is_at_crossing, nav.drift) = (true, true, false, 0.0);
        (nav.has_strayed, nav.is_reroute, nav.is_winding) =
            (is_elsewhere || is_reroute, is_reroute, is_winding);
        if self.leg_end().position().distance(old_end) > settings.radius {
            self.nav.rest = None;
            self.nav.is_done &= is_complete;
        }
        let event = self.note_reach(is_complete, is_current);
        if goal != self.goal {
            self.move_goal(self.goal, settings, query);
        } else if !is_complete && self.nav.is_partial && self.nav.aim.is_final() {
            (self.goal, self.nav.aim) = (self.corridor.end(), Aim::Nearest);
            self.errand.place.take_if(|place| place.center != self.goal);
        }
        event
    }

    /// Ends the request, with no new path.
    pub fn keep_path(&mut self, now: f64) {
        (self.nav.request, self.nav.planned_at) = (None, now);
    }

    /// Notes whether the destination can be reached, by a path that was planned to about the present goal or not.
    fn note_reach(&mut self, is_complete: bool, is_current: bool) -> Option<EventKind> {
        let nav = &mut self.nav;
        if nav.aim != Aim::Destination || nav.order == AgentOrder::None {
            return None;
        }
        if is_complete && nav.is_partial {
            (nav.rest, nav.is_done) = (None, false);
        }
        let is_newly_partial = !is_complete && !nav.is_partial && is_current;
        nav.is_partial = !is_complete && (nav.is_partial || is_newly_partial);
        is_newly_partial.then_some(EventKind::NoPath)
    }

    /// `path` from where the agent is, which may have walked on during the search.
    fn joined(&self, mut path: Corridor, radius: f32, query: &mut Query) -> Option<Corridor> {
        let here = self.corridor.position();
        if path.position() == here {
            return Some(path);
        }
        if path.position().position().distance(here.position()) > 4.0 * radius {
            return path.joined_at(here);
        }
        let target = query.navmesh().position_of(here);
        let joins = query.can_use(path.position().polygon())
            && path.move_to(query, target).is_ok_and(|at| at.position().distance(target) < 0.01 * radius);
        joins.then_some(path)
    }

    /// Notes that a search is beginning on the navmesh as it is now.
    pub fn begin_search(&mut self) {
        // The way to the nearest ground says nothing of the destination.
        self.nav.is_stale &= self.nav.is_partial && self.wanted_goal() != self.errand.destination;
        self.nav.request = self.nav.request.map(|request| QueuedPath { is_running: true, ..request });
    }

    /// Notes that the navmesh has changed.
    pub fn note_change(&mut self) {
        (self.nav.is_unchecked, self.nav.is_stale, self.nav.has_no_place) = (true, true, false);
        self.steering.walls.forget();
    }

    /// Takes in what the game has done since the last step.
    pub fn catch_up(&mut self, has_changed: bool, step: &mut AgentStep) {
        if has_changed {
            self.note_change();
        }
        let may_have_moved =
            self.nav.is_unchecked || self.motion.is_off_mesh || self.motion.carrier.is_some();
        if may_have_moved && self.traversal.is_none() {
            self.stay_on_ground(step);
            self.notice_area(step);
        }
        self.motion.measure(step);
        if self.nav.is_stopped || !self.nav.order.has_goal() {
            self.check_path(&step.query);
        }
        self.nav.is_stale &= self.nav.order.has_goal();
        let may_retry = self.nav.is_stale && self.nav.has_path && step.now >= self.nav.planned_at + RETRY;
        if may_retry && self.nav.order.has_goal() && self.nav.request.is_none() {
            self.look_for_openings(step);
        }
    }

    fn look_for_openings(&mut self, step: &AgentStep) {
        // An obstacle beside the goal moves the end of the path, without cutting it off.
        let [end, goal] = [self.corridor.end(), self.goal].map(|it| step.query.navmesh().position_of(it));
        let is_short = end.distance(goal) > 0.3 * step.settings.radius;
        let is_put_out = self.errand.place.is_some_and(|it| it.count <= 2 && it.spot != it.center);
        let was_covered = || {
            let point = step.query.navmesh().position_of(self.errand.destination);
            !step.query.can_stand_at(self.errand.destination)
                && step.query.nearest(point).is_ok_and(|it| {
                    it.position().distance(point) + 0.3 * step.settings.radius < goal.distance(point)
                })
        };
        if is_put_out && !self.nav.is_partial && was_covered() {
            self.give_up_place();
        } else if self.nav.is_partial || is_short || self.nav.is_winding && !self.nav.is_done {
            self.ask_for(Need::Recheck);
        } else {
            self.nav.is_stale = false;
        }
    }

    /// Drops a path that the ground no longer allows. The corridor would mend it, but outside the budget.
    pub(super) fn check_path(&mut self, query: &Query) {
        if std::mem::take(&mut self.nav.is_unchecked) && !self.corridor.is_valid(query, usize::MAX) {
            self.replan_from(self.corridor.position());
        }
    }
}
