//! Keeping an agent's path in step with its orders and with the ground.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use waymesh_query::{Corridor, NavMesh, PathStatus, Place, Query, QueryError, Spot};

use super::{Order, Progress, Trip, Turn, Walker};
use crate::{AgentSettings, EventKind};

/// The fewest seconds between two tries at a goal that is cut off.
const RETRY: f64 = 0.25;

/// A wish for a path.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Request {
    /// The planner's round in which it was first seen.
    pub since: Option<u64>,
    /// Whether its search has begun.
    pub is_running: bool,
    /// Where a body that will not move stands in the way.
    #[serde(with = "crate::save::plain")]
    pub blocker: Option<Vec3>,
}

impl Walker {
    /// Starts afresh, with no path.
    pub fn take_order(&mut self, order: Order, now: f64) {
        self.trip = Trip { order, is_stopped: self.trip.is_stopped, due: now as f32, ..Trip::default() };
        self.drop_path();
        self.goal = self.corridor.position();
    }

    pub fn go_to(&mut self, goal: Spot, settings: &AgentSettings, query: &mut Query, now: f64) {
        if self.trip.order != Order::Go {
            self.take_order(Order::Go, now);
        } else if goal == self.goal {
            return;
        }
        let navmesh = query.navmesh();
        let moved = navmesh.position_of(self.goal).distance(goal.position());
        let is_new = self.trip.is_done || !self.trip.has_path && self.trip.request.is_none();
        if is_new || moved > 8.0 * settings.radius {
            self.trip.is_cut_off = false;
            self.set_out(goal, settings, now);
        }
        self.move_goal(goal, settings, query);
    }

    /// Follows an agent of this `radius`, which stands at `place`.
    pub fn keep_up_with(
        &mut self,
        place: Place,
        radius: f32,
        settings: &AgentSettings,
        query: &mut Query,
        now: f64,
    ) {
        self.trip.berth = 1.25 * (settings.radius + radius);
        let is_new = !self.trip.has_path && self.trip.request.is_none();
        let goal = query.locate(place).unwrap_or(self.goal);
        if goal == self.goal && !is_new {
            return;
        }
        let apart = goal.position().distance(self.motion.feet);
        let is_left_behind = self.trip.rest.is_some_and(|rest| apart > rest + 2.0 * settings.radius);
        if is_new || is_left_behind && !self.trip.is_cut_off && !self.trip.is_early {
            self.set_out(goal, settings, now);
        }
        self.move_goal(goal, settings, query);
    }

    fn set_out(&mut self, goal: Spot, settings: &AgentSettings, now: f64) {
        let seconds = goal.position().distance(self.motion.feet) / settings.max_speed;
        (self.trip.due, self.trip.progress) = (now as f32 + seconds.min(1e6), Progress::default());
        (self.trip.rest, self.trip.is_done, self.trip.returns, self.trip.avoided) = (None, false, 0, None);
    }

    /// Drags the end of the path to `goal` if that is a short walk, and otherwise asks for a new path.
    fn move_goal(&mut self, goal: Spot, settings: &AgentSettings, query: &mut Query) {
        self.goal = goal;
        let (end, target) = (self.corridor.end(), query.navmesh().position_of(goal));
        let moved = query.navmesh().position_of(end).distance(target);
        let is_sound = self.trip.has_path && self.corridor.status() == PathStatus::Complete;
        let gets_there = |spot: Spot| spot.position().distance(target) <= 0.05 * settings.radius;
        let is_dragged = is_sound
            && moved <= 8.0 * settings.radius
            && query.can_use(end.polygon())
            && query.move_along(end, target).is_ok_and(gets_there)
            && self.corridor.move_goal(query, target).is_ok();
        if is_dragged {
            self.trip.drift += moved;
            self.aim = self.aim.filter(|aim| aim.beyond.is_none());
        }
        // A dragged path winds the way that the goal went, and takes no notice of costs.
        let is_short = self.corridor.polygons().len() == 1;
        let leeway = (0.2 * self.motion.feet.distance(target)).max(2.0 * settings.radius);
        if !is_dragged || self.trip.drift > leeway && !is_short {
            self.ask_for_path();
        }
    }

    /// Asking again keeps its place in the queue.
    pub(super) fn ask_for_path(&mut self) {
        self.trip.request.get_or_insert_default();
    }

    pub(super) fn drop_path(&mut self) {
        self.start_from(self.corridor.position());
    }

    /// Stands at `spot` with no path, and with no search for one from elsewhere.
    pub(super) fn start_from(&mut self, spot: Spot) {
        self.corridor = Corridor::new(spot);
        (self.trip.has_path, self.trip.is_early, self.trip.is_at_crossing) = (false, false, false);
        self.trip.request = self.trip.request.map(|request| Request { is_running: false, ..request });
        self.aim = None;
    }

    /// Like [`start_from`](Self::start_from), and then heads for its goal again if it has one.
    pub fn replan_from(&mut self, spot: Spot) {
        self.start_from(spot);
        if matches!(self.trip.order, Order::Go | Order::Follow(_)) {
            self.ask_for_path();
        }
    }

    pub fn teleport(&mut self, spot: Spot) {
        self.leave_passage();
        self.motion.halt_at(spot);
        self.manner = Default::default();
        (self.trip.rest, self.trip.is_done, self.trip.progress) = (None, false, Progress::default());
        self.replan_from(spot);
    }

    /// Moves to the navmesh of `query`, from `old`.
    pub fn change_navmesh(&mut self, old: &NavMesh, query: &Query) -> Result<(), QueryError> {
        let spot = query.nearest(self.motion.feet)?;
        let goal = query.nearest(old.position_of(self.goal));
        self.goal = if self.trip.order == Order::Go { goal? } else { spot };
        self.leave_passage();
        self.motion.stand_at(spot);
        self.manner.walls.forget();
        self.replan_from(spot);
        Ok(())
    }

    pub fn change_filter(&mut self) {
        self.manner.walls.forget();
        (self.trip.is_unchecked, self.trip.request) = (true, None);
        if matches!(self.trip.order, Order::Go | Order::Follow(_)) {
            self.ask_for_path();
        }
    }

    /// Takes a path that was planned to `goal`, perhaps some steps ago. Gives what there is to tell.
    pub fn take_path(
        &mut self,
        mut path: Corridor,
        goal: Spot,
        is_complete: bool,
        settings: &AgentSettings,
        query: &mut Query,
        now: f64,
    ) -> Option<EventKind> {
        let here = self.corridor.position();
        let is_detour = self.trip.request.is_some_and(|request| request.blocker.is_some());
        if is_detour {
            path = path.approached_from(here, query).unwrap_or(path);
        } else if path.position().position().distance(here.position()) > 4.0 * settings.radius {
            // A slow search may be overtaken. From far along, the way back to its start would be a detour.
            path = path.joined_at(here).unwrap_or(path);
        }
        (self.trip.has_strayed, self.trip.is_detour) = (path.position() != here, is_detour);
        if self.trip.has_strayed {
            let target = query.navmesh().position_of(here);
            let is_near =
                query.navmesh().position_of(path.position()).distance(target) <= 4.0 * settings.radius;
            let joins = (is_near || is_detour)
                && query.can_use(path.position().polygon())
                && path
                    .move_to(query, target)
                    .is_ok_and(|at| at.position().distance(target) < 0.01 * settings.radius);
            if !joins {
                self.drop_path();
                return None;
            }
        }
        let [planned, wanted] = [goal, self.goal].map(|spot| query.navmesh().position_of(spot));
        let is_news =
            !is_complete && !self.trip.is_cut_off && planned.distance(wanted) <= 8.0 * settings.radius;
        let (old_end, trip) = (self.leg_end().position(), &mut self.trip);
        if is_complete && trip.is_cut_off {
            (trip.rest, trip.is_done) = (None, false);
        }
        trip.is_cut_off = !is_complete && (trip.is_cut_off || is_news);
        (trip.request, trip.has_path, trip.is_unchecked, trip.is_at_crossing) = (None, true, true, false);
        (trip.drift, trip.planned_at, self.corridor, self.aim) = (0.0, now, path, None);
        self.manner.walls.forget();
        if self.leg_end().position().distance(old_end) > settings.radius {
            self.trip.rest = None;
            self.trip.is_done &= is_complete;
        }
        if goal != self.goal {
            self.move_goal(self.goal, settings, query);
        }
        is_news.then_some(EventKind::NoPath)
    }

    /// Notes that a search is beginning on the navmesh as it is now.
    pub fn begin_search(&mut self) {
        self.trip.is_dated = false;
        self.trip.request = self.trip.request.map(|request| Request { is_running: true, ..request });
    }

    /// Notes that the navmesh has changed.
    pub fn note_change(&mut self) {
        (self.trip.is_unchecked, self.trip.is_dated) = (true, true);
        self.manner.walls.forget();
    }

    /// Takes in what the game has done since the last step.
    pub fn catch_up(&mut self, has_changed: bool, turn: &mut Turn) {
        if has_changed {
            self.note_change();
        }
        let may_have_moved = self.trip.is_unchecked
            || self.motion.is_off_mesh
            || turn.query.navmesh().surfaces().next().is_some();
        if may_have_moved && self.passage.is_none() {
            self.keep_footing(turn);
        }
        self.motion.measure(turn);
        let may_retry = self.trip.is_dated && self.trip.has_path && turn.now >= self.trip.planned_at + RETRY;
        if may_retry && matches!(self.trip.order, Order::Go | Order::Follow(_)) {
            // An obstacle beside the goal moves the end of the path, without cutting it off.
            let [end, goal] = [self.corridor.end(), self.goal].map(|it| turn.query.navmesh().position_of(it));
            if self.trip.is_cut_off || end.distance(goal) > 0.3 * turn.settings.radius {
                self.ask_for_path();
            }
        }
    }

    /// Drops a path that the ground no longer allows. The corridor would mend it, but outside the budget.
    pub(super) fn check_path(&mut self, query: &Query) {
        if std::mem::take(&mut self.trip.is_unchecked) && !self.corridor.is_valid(query, usize::MAX) {
            self.replan_from(self.corridor.position());
        }
    }
}
