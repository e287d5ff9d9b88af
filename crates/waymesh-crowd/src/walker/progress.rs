//! Whether an agent is getting anywhere: arriving, settling, returning, and being stuck.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{Course, Order, Turn, Walker};
use crate::avoid::{Body, Leisure};
use crate::{AgentSettings, AgentState, EventKind};

/// For how many seconds it must have been left in peace before it goes back to its place.
const PEACE: f32 = 0.5;
/// How often it tries to get back to a place that others at leisure keep it from.
const MOST_RETURNS: u8 = 4;
/// After how many seconds at a crawl it counts as held up.
const CRAWL: f32 = 0.25;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// Seconds since it last gained its own radius.
    pub held: f32,
    /// How far it has come along its way since then.
    gained: f32,
    /// How far it has moved in all since then.
    #[serde(with = "crate::save::plain")]
    moved: Vec2,
    /// Seconds for which it has been far slower than it would like.
    crawled: f32,
    /// Seconds since it last had to move while at rest.
    peace: f32,
    /// Seconds for which it goes on leaving room for others to get unwedged.
    standing_back: f32,
    /// Seconds of crawling since it set off, and a quarter of the rest, in case it goes round in circles.
    hindered: f32,
    /// Whether it is at rest, but has been pushed from its place.
    pub is_displaced: bool,
}

impl Progress {
    pub(super) fn leisure(&self, is_returning: bool) -> Leisure {
        match is_returning {
            true if self.hindered > 1.5 => Leisure::Insisting,
            true => Leisure::Returning,
            false if self.is_displaced || self.standing_back > 0.0 => Leisure::Displaced,
            false => Leisure::InPlace,
        }
    }

    fn note(&mut self, velocity: Vec2, course: Course, turn: &Turn) {
        let speed = velocity.dot(course.heading);
        self.crawled = if speed < 0.25 * course.speed { self.crawled + turn.seconds } else { 0.0 };
        self.gained = (self.gained + speed * turn.seconds).max(-4.0 * turn.settings.radius);
        self.moved += velocity * turn.seconds;
        self.held += turn.seconds;
        self.hindered += if self.crawled > 0.0 { turn.seconds } else { 0.25 * turn.seconds };
    }

    /// Once it has been held for long, shuffling about does not count.
    fn has_gained(&self, course: Course, settings: &AgentSettings) -> bool {
        let stride = settings.radius.min(0.1 * course.speed * settings.patience);
        let least = if self.held > settings.patience / 2.0 { 2.5 * stride } else { 0.0 };
        self.gained >= stride && self.moved.length_squared() >= least * least
    }

    fn start_afresh(&mut self) {
        (self.held, self.gained, self.moved) = Default::default();
    }

    pub(super) fn stands_back(&mut self, seconds: f32) -> bool {
        self.standing_back = (self.standing_back - seconds).max(0.0);
        self.standing_back > 0.0
    }

    pub(super) fn state(&self, settings: &AgentSettings) -> AgentState {
        match self {
            _ if self.held > settings.patience => AgentState::Stuck,
            _ if self.crawled > CRAWL || self.standing_back > 0.0 => AgentState::Blocked,
            _ => AgentState::Moving,
        }
    }
}

impl Walker {
    /// False once it should go back to its place.
    pub(super) fn stays_at_rest(&mut self, turn: &Turn) -> bool {
        let Some(mut rest) = self.trip.rest else { return false };
        let (radius, is_still) = (turn.settings.radius, self.motion.desired.xz().length_squared() == 0.0);
        // One of a group has no place of its own, so any that is about as near will do.
        let slack = 0.3 * radius + 0.15 * rest;
        let (distance, claim) = (self.distance_to_end(turn), self.manner.stance.claim);
        // Neighbours who go back to their places would otherwise nudge each other for ever.
        if claim.depth > 0 && (claim.stream.is_for_a_trip() || claim.priority < 0)
            || matches!(self.trip.order, Order::Follow(_))
        {
            self.trip.returns = 0;
        } else if self.trip.returns >= MOST_RETURNS {
            rest = distance;
        } else if claim.depth > 0 {
            rest = rest.max(distance.min(0.5 * radius));
        }
        self.trip.rest = Some(rest);
        let is_displaced = distance > rest + slack;
        let progress = &mut self.trip.progress;
        progress.is_displaced = is_displaced;
        progress.peace = if is_still { progress.peace + turn.seconds } else { progress.peace.min(0.0) };
        if is_displaced && progress.peace > PEACE && self.trip.has_path {
            (self.trip.rest, self.trip.progress, self.aim) = Default::default();
            self.trip.returns += u8::from(self.trip.is_done);
        }
        self.trip.rest.is_some()
    }

    pub(super) fn judge_progress(&mut self, course: Option<Course>, body: &Body, turn: &mut Turn) {
        let Some(course) = course else { return };
        let (settings, progress) = (turn.settings, &mut self.trip.progress);
        let before = progress.held;
        progress.note(self.motion.velocity, course, turn);
        let is_waiting = !self.trip.has_path && self.trip.request.is_some();
        if is_waiting || !self.trip.is_at_crossing && self.trip.progress.has_gained(course, settings) {
            self.trip.progress.start_afresh();
        }
        if self.trip.has_path && self.has_got_there(course, body, turn) {
            return self.settle(turn);
        }
        let has_passed = |seconds: f32| before <= seconds && seconds < self.trip.progress.held;
        let tries = (before / settings.patience).floor();
        let (should_replan, is_stuck) =
            (has_passed((tries + 0.5) * settings.patience), has_passed(settings.patience));
        let is_at_leisure = self.trip.is_done || self.trip.is_early;
        if is_at_leisure && (is_stuck || self.trip.progress.hindered > settings.patience) {
            // Its place is out of reach for now, so it stands aside for a while.
            self.trip.rest = Some(0.0);
            self.trip.progress =
                Progress { peace: -settings.patience, is_displaced: true, ..Progress::default() };
        } else if is_stuck {
            turn.tell(EventKind::Stuck);
        } else if should_replan && self.trip.has_path && self.trip.order != Order::None {
            if tries > 0.0 && self.should_stand_back(tries as u32, turn) {
                self.trip.progress.standing_back = 6.0 * PEACE;
            }
            let blocker = turn.around.blocker(turn.grid, body, course.heading);
            // If it is back at the same body, there was no other way.
            let is_new = |at: &Vec3| self.trip.avoided.is_none_or(|old| old.distance(*at) > settings.radius);
            let blocker = blocker.filter(is_new);
            self.trip.avoided = blocker.or(self.trip.avoided);
            self.trip.request.get_or_insert_default().blocker = blocker;
        }
    }

    /// Where a few are wedged together, each gives up its turn now and then. In a long queue that would only
    /// turn the stream back and forth.
    fn should_stand_back(&self, tries: u32, turn: &Turn) -> bool {
        let (stance, around) = (&self.manner.stance, &turn.around);
        let is_knot = stance.strain > 0.9 && stance.claim.depth == 0 && around.neighbours.len() <= 4;
        is_knot && (tries ^ turn.id.number).is_multiple_of(2) || around.has_cornered_someone(turn.grid)
    }

    fn has_got_there(&self, course: Course, body: &Body, turn: &Turn) -> bool {
        if self.corridor.next_crossing().is_some() && !self.trip.is_early {
            return false;
        }
        let settings = turn.settings;
        // The game's own movement, and `f32` far from the origin, cannot be exact.
        let near = if settings.auto_move { 0.04 } else { 0.2 } * settings.radius;
        let near = near.max(2.0 * f32::EPSILON * self.motion.feet.xz().abs().max_element());
        let can_halt =
            self.motion.desired.length_squared() <= settings.max_acceleration * 0.4 * settings.radius;
        let Progress { crawled, held, .. } = self.trip.progress;
        let is_crowded_out = crawled > CRAWL || held > 4.0 * (CRAWL + settings.radius / settings.max_speed);
        let is_nearly_back = self.trip.is_done && course.left < 0.6 * settings.radius;
        course.left <= near && can_halt
            || is_crowded_out && (is_nearly_back || turn.around.has_settled_ahead(turn.grid, body))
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
