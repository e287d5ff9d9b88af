//! Whether an agent is getting anywhere: arriving, settling, returning, and being stuck.

use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};

use super::{Course, Order, Turn, Walker};
use crate::avoid::Body;
use crate::{AgentSettings, AgentState, EventKind};

/// For how many seconds it must have been left in peace before it goes back to its place.
const PEACE: f32 = 0.5;
/// After how many seconds at a crawl it counts as held up.
const CRAWL: f32 = 0.25;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// Seconds since it last gained its own radius.
    pub held: f32,
    /// How far it has come along its way since then.
    gained: f32,
    /// Seconds for which it has been far slower than it would like.
    crawled: f32,
    /// Seconds since it last had to move while at rest.
    peace: f32,
    /// Whether it is at rest, but has been pushed from its place.
    pub is_displaced: bool,
}

impl Progress {
    pub(super) fn state(&self, settings: &AgentSettings) -> AgentState {
        match self {
            _ if self.held > settings.patience => AgentState::Stuck,
            _ if self.crawled > CRAWL => AgentState::Blocked,
            _ => AgentState::Moving,
        }
    }
}

impl Walker {
    /// False once it should go back to its place.
    pub(super) fn stays_at_rest(&mut self, turn: &Turn) -> bool {
        let Some(rest) = self.trip.rest else { return false };
        let (radius, is_still) = (turn.settings.radius, self.motion.desired.xz().length_squared() == 0.0);
        // One of a group has no place of its own, so any that is about as near will do.
        let slack = if rest < 0.25 * radius { 0.25 * radius } else { 1.5 * radius };
        let is_displaced = self.distance_to_end(turn) > rest + slack;
        let progress = &mut self.trip.progress;
        progress.is_displaced = is_displaced;
        progress.peace = if is_still { progress.peace + turn.seconds } else { 0.0 };
        if is_displaced && progress.peace > PEACE && self.trip.has_path {
            (self.trip.rest, self.trip.progress, self.aim) = Default::default();
        }
        self.trip.rest.is_some()
    }

    pub(super) fn judge_progress(&mut self, course: Option<Course>, body: &Body, turn: &mut Turn) {
        let Some(course) = course else { return };
        let (settings, progress) = (turn.settings, &mut self.trip.progress);
        let (before, speed) = (progress.held, self.motion.velocity.dot(course.heading));
        progress.crawled = if speed < 0.25 * course.speed { progress.crawled + turn.seconds } else { 0.0 };
        progress.gained = (progress.gained + speed * turn.seconds).max(-4.0 * settings.radius);
        progress.held += turn.seconds;
        let stride = settings.radius.min(0.25 * course.speed * settings.patience);
        if progress.gained >= stride && !self.trip.is_at_crossing
            || !self.trip.has_path && self.trip.request.is_some()
        {
            (progress.held, progress.gained) = (0.0, 0.0);
        }
        if self.trip.has_path && self.has_got_there(course, body, turn) {
            return self.settle(turn);
        }
        let has_passed = |seconds: f32| before <= seconds && seconds < self.trip.progress.held;
        let (should_replan, is_stuck) = (has_passed(settings.patience / 2.0), has_passed(settings.patience));
        if is_stuck && (self.trip.is_done || self.trip.is_early) {
            self.settle(turn);
        } else if is_stuck {
            turn.tell(EventKind::Stuck);
        } else if should_replan && self.trip.has_path && self.trip.order != Order::None {
            let blocker = turn.around.blocker(turn.grid, body, course.heading);
            self.trip.request.get_or_insert_default().blocker = blocker;
        }
    }

    fn has_got_there(&self, course: Course, body: &Body, turn: &Turn) -> bool {
        if self.corridor.next_crossing().is_some() && !self.trip.is_early {
            return false;
        }
        let settings = turn.settings;
        // The game's own movement, and `f32` far from the origin, cannot be exact.
        let near = if settings.auto_move { 0.02 } else { 0.2 } * settings.radius;
        let near = near.max(2.0 * f32::EPSILON * self.motion.feet.xz().abs().max_element());
        let can_halt =
            self.motion.desired.length_squared() <= settings.max_acceleration * 0.4 * settings.radius;
        let is_crowded_out = self.trip.progress.crawled > CRAWL || self.trip.progress.held > 4.0 * CRAWL;
        course.left <= near && can_halt || is_crowded_out && turn.around.has_settled_ahead(turn.grid, body)
    }

    fn settle(&mut self, turn: &mut Turn) {
        (self.trip.rest, self.trip.progress) = (Some(self.distance_to_end(turn)), Progress::default());
        // The path may be to a goal that it no longer has.
        let is_out_of_date =
            self.trip.request.is_some() && self.corridor.end() != self.goal && !self.trip.is_cut_off;
        if self.trip.is_early || is_out_of_date {
            return;
        }
        if !std::mem::replace(&mut self.trip.is_done, true) && !self.trip.is_cut_off {
            turn.tell(EventKind::Arrived);
        }
    }

    fn distance_to_end(&self, turn: &Turn) -> f32 {
        self.offset_to(turn.query.navmesh().position_of(self.leg_end())).length()
    }
}
