//! Whether an agent is getting anywhere: arriving, settling, returning, and being stuck.

use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{AgentOrder, AgentStep, Aim, Controller, Course, Need};
use crate::avoid::{Disc, IdleRank};
use crate::{AgentSettings, AgentState, EventKind};

/// For how many seconds a displaced agent must stand undisturbed before it returns to its place.
const RETURN_DELAY: f32 = 0.5;
/// For how many seconds an agent keeps the right of way after it last needed it.
const INSISTENCE: f32 = 2.0;
/// After about how many seconds in a queue an agent looks for a quicker way.
const QUEUEING: f32 = 2.0;
/// After how many seconds at a crawl an agent counts as blocked.
const CRAWL: f32 = 0.25;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ProgressMonitor {
    /// Seconds since the agent last advanced by its own radius.
    pub stalled: f32,
    /// How far the agent has advanced along its path since then.
    gained: f32,
    /// The agent's displacement since then.
    #[serde(with = "crate::save::plain")]
    moved: Vec2,
    /// Seconds for which the agent has been far below its preferred speed.
    crawled: f32,
    /// Seconds for which the agent has been mostly below half its preferred speed, since it last sought a quicker way.
    queued: f32,
    /// How often it has sought one, up to a few. It waits longer each time.
    looked: f32,
    /// Seconds for which the agent has been pushed against others or a wall, and could not give way.
    cornered: f32,
    /// Seconds since the agent, or one in the queue ahead of it, last advanced.
    pub halted: f32,
    /// Seconds since the agent last had to make way for traffic while at rest.
    undisturbed: f32,
    /// Seconds for which the agent goes on standing back, so that a jam can clear.
    standing_back: f32,
    /// Seconds of crawling since the agent set off, plus a quarter of the other seconds, in case it goes in
    /// circles.
    hindered: f32,
    /// Whether the agent is at rest, but has been pushed from its place.
    pub is_displaced: bool,
}

impl ProgressMonitor {
    pub(super) fn idle_rank(&self, is_returning: bool) -> IdleRank {
        match is_returning {
            true if self.is_insisting() => IdleRank::Insisting,
            true => IdleRank::Returning,
            false if self.is_displaced || self.standing_back > 0.0 => IdleRank::Displaced,
            false => IdleRank::InPlace,
        }
    }

    pub fn is_insisting(&self) -> bool {
        self.hindered > 1.5
    }

    pub(super) fn is_crawling(&self) -> bool {
        self.crawled > CRAWL
    }

    /// An agent that is cornered at its place settles and sets off again and again, so that is not forgotten.
    fn restart(&mut self) {
        *self = Self { cornered: self.cornered, ..Self::default() };
    }

    pub(super) fn is_unhindered(&self) -> bool {
        self.crawled == 0.0 && self.queued == 0.0 && self.stalled < 0.5
    }

    #[inline]
    pub(super) fn note_advance(&mut self, velocity: Vec2, heading: Vec2, seconds: f32) {
        self.gained += velocity.dot(heading) * seconds;
        self.moved += velocity * seconds;
        self.stalled += seconds;
    }

    fn note(&mut self, velocity: Vec2, course: Course, step: &AgentStep) {
        let speed = velocity.dot(course.heading);
        self.crawled = if speed < 0.25 * course.speed { self.crawled + step.seconds } else { 0.0 };
        self.note_advance(velocity, course.heading, step.seconds);
        self.gained = self.gained.max(-4.0 * step.settings.radius);
        self.queued =
            (self.queued + if speed < 0.5 * course.speed { step.seconds } else { -step.seconds }).max(0.0);
        self.hindered += if self.crawled > 0.0 { step.seconds } else { 0.25 * step.seconds };
    }

    /// Whether the agent has advanced. After a long stall, shuffling about does not count.
    fn has_gained(&self, course: Course, settings: &AgentSettings) -> bool {
        let stride = settings.radius.min(0.1 * course.speed * settings.patience);
        let least = if self.stalled > settings.patience / 2.0 { 2.5 * stride } else { 0.0 };
        self.gained >= stride && self.moved.length_squared() >= least * least
    }

    pub(super) fn stands_back(&mut self, seconds: f32) -> bool {
        self.standing_back = (self.standing_back - seconds).max(0.0);
        self.standing_back > 0.0
    }

    pub(super) fn state(&self, settings: &AgentSettings) -> AgentState {
        match self {
            _ if self.halted > settings.patience => AgentState::Stuck,
            _ if self.crawled > CRAWL || self.standing_back > 0.0 => AgentState::Blocked,
            _ => AgentState::Moving,
        }
    }
}

impl Controller {
    /// False once the agent should return to its place.
    pub(super) fn stays_at_rest(&mut self, step: &mut AgentStep) -> bool {
        let Some(rest) = self.nav.rest else { return false };
        let (radius, priority) = (step.settings.radius, self.steering.signals.priority);
        let is_still =
            self.motion.desired.xz() == Vec2::ZERO || priority.base >= 0 && !priority.platoon.is_traffic();
        let distance = self.distance_to_end(step);
        // An agent that stops short has no place of its own, so any that is about as near will do.
        let is_displaced = distance > 1.15 * rest + 0.15 * radius;
        (self.nav.rest, self.nav.is_away) =
            (Some(rest), distance > rest + radius || self.nav.is_away && self.needs_path());
        if self.nav.is_done && !is_displaced {
            self.nav.due = step.now as f32;
        }
        let progress = &mut self.nav.progress;
        progress.is_displaced = is_displaced;
        progress.undisturbed =
            if is_still { progress.undisturbed + step.seconds } else { progress.undisturbed.min(0.0) };
        // An agent that is only nudged springs back, so that neighbours stay in their order.
        let delay = if distance < rest + radius { 0.0 } else { RETURN_DELAY };
        // One that came to rest short of its place tries again, when those round it have settled too.
        let tries_again = self.nav.aim == Aim::Place
            && distance > 0.15 * radius
            && progress.undisturbed > 1.5 * RETURN_DELAY
            && self.nav.tries < 2;
        self.nav.tries += u8::from(tries_again);
        if (tries_again || is_displaced && progress.undisturbed >= delay) && self.nav.has_path {
            match self.is_home_taken(step) {
                true => self.nav.progress.undisturbed = -RETURN_DELAY,
                false => {
                    (self.nav.rest, self.waypoint) = (None, None);
                    self.nav.progress.restart();
                }
            }
        }
        self.nav.rest.is_some()
    }

    /// Whether the agent is idle, and another has settled on its place.
    fn is_home_taken(&self, step: &mut AgentStep) -> bool {
        self.nav.order == AgentOrder::None && self.nav.aim.is_final() && {
            let home =
                self.disc(step.id, step.settings).moved_to(step.query.navmesh().position_of(self.goal));
            step.around.is_settled_on(step.grid, &home)
        }
    }

    /// Takes the right of way from all who took it earlier.
    pub fn insist(&mut self, now: f64) {
        (self.nav.insisting, self.nav.rest) = (Some([now as f32, INSISTENCE]), None);
    }

    /// An agent that has been pushed to the end of a lane must push back, until both are out of it.
    fn judge_right_of_way(&mut self, disc: &Disc, step: &AgentStep) {
        let (nav, is_pushed) = (&mut self.nav, disc.signals.priority.depth > 0);
        let is_in_lane = || step.around.is_in_lane(disc);
        let is_cornered = is_pushed && disc.signals.jam > 0.9 && !step.around.walls.is_empty();
        nav.progress.cornered =
            (nav.progress.cornered + if is_cornered { step.seconds } else { -0.2 * step.seconds }).max(0.0);
        if let Some([_, left]) = &mut nav.insisting {
            *left = if is_in_lane() && !step.around.neighbours.is_empty() {
                INSISTENCE
            } else {
                *left - step.seconds
            };
            nav.insisting.take_if(|it| it[1] <= 0.0);
        }
        let has_a_way_to_go = nav.aim != Aim::Slot && (!nav.is_done || nav.is_away);
        if is_cornered && nav.progress.cornered > 1.0 && has_a_way_to_go && is_in_lane() {
            nav.progress.cornered = 0.0;
            self.insist(step.now);
        } else if nav.progress.cornered > 2.0 && nav.is_done && !nav.is_in_group {
            (nav.progress.cornered, nav.needs_refuge) = (0.0, true);
        }
    }

    pub(super) fn judge_progress(&mut self, course: Option<Course>, disc: &Disc, step: &mut AgentStep) {
        if disc.signals.jam > 0.0 || self.nav.progress.cornered > 0.0 || self.nav.insisting.is_some() {
            self.judge_right_of_way(disc, step);
        }
        if self.nav.order == AgentOrder::None && step.around.is_overlapped(step.grid) {
            (self.nav.has_path, self.nav.rest, self.nav.was_piled) = (false, None, true);
        }
        let Some(course) = course else {
            self.nav.kept_away += if self.nav.is_away { step.seconds } else { 0.0 };
            return;
        };
        let (settings, progress) = (step.settings, &mut self.nav.progress);
        let (before, halted) = (progress.stalled, progress.halted);
        progress.note(self.motion.velocity, course, step);
        self.nav.kept_away += if progress.crawled > 0.0 { step.seconds } else { 0.0 };
        let is_waiting = !self.nav.has_path && self.nav.request.is_some();
        if is_waiting || !self.nav.is_at_crossing && progress.has_gained(course, settings) {
            (progress.stalled, progress.gained, progress.moved) = Default::default();
        }
        let ahead =
            if progress.stalled > 1.0 { step.around.halt_ahead(step.grid, course.heading) } else { f32::MAX };
        progress.halted = progress.stalled.min(halted + step.seconds).min(ahead + 2.0 * step.seconds);
        self.nav.is_away = course.left > settings.radius || self.nav.is_away && self.needs_path();
        if self.nav.has_path && self.has_got_there(course, disc, step) {
            return self.settle(step);
        }
        let is_idle = self.nav.is_done || self.nav.is_early;
        if !is_idle && halted <= settings.patience && self.nav.progress.halted > settings.patience {
            step.emit(EventKind::Stuck);
        }
        self.try_something_else(before, course, disc, step);
    }

    /// `before` is how long the agent had been stalled before this substep.
    fn try_something_else(&mut self, before: f32, course: Course, disc: &Disc, step: &mut AgentStep) {
        let (patience, progress) = (step.settings.patience, self.nav.progress);
        let tries = (before / patience) as u32 as f32;
        let is_due = before <= (tries + 0.5) * patience && (tries + 0.5) * patience < progress.stalled;
        let blocker = if is_due { step.around.blocker(step.grid, disc, course.heading) } else { None };
        let is_place_held = course.left < 4.0 * step.settings.radius && self.nav.aim == Aim::Place;
        if blocker.is_some() && is_place_held && !step.around.has_cornered_someone(step.grid) {
            self.give_up_place();
        } else if progress.crawled > CRAWL && self.is_home_taken(step) {
            (self.nav.rest, self.nav.progress) =
                (Some(0.0), ProgressMonitor { is_displaced: true, ..ProgressMonitor::default() });
        } else if (self.nav.is_done && self.nav.is_away || self.nav.is_early)
            && progress.stalled.max(progress.hindered / 2.0) > patience
        {
            // The agent's place is out of reach for now, so it stands aside for a while.
            let undisturbed = -patience * (0.2 + 0.1 * (step.id.number % 7) as f32);
            self.nav.rest = Some(0.0);
            self.nav.progress =
                ProgressMonitor { undisturbed, is_displaced: true, ..ProgressMonitor::default() };
        } else if !self.nav.has_path || matches!(self.nav.order, AgentOrder::Drive(_)) {
        } else if is_due {
            if tries > 0.0 && self.should_stand_back(tries as u32, step) {
                self.nav.progress.standing_back = 6.0 * RETURN_DELAY;
            }
            self.ask_for(blocker.map_or(Need::Recheck, Need::WayRound));
        } else if progress.queued > QUEUEING * (1.0 + progress.looked + (step.id.number % 8) as f32 / 4.0) {
            (self.nav.progress.queued, self.nav.progress.looked) = (0.0, (progress.looked + 1.0).min(4.0));
            // Were all to go, they would only move the queue to the other door.
            let is_restless = step.id.number.wrapping_mul(0x9e37_79b9) < u32::MAX / 2;
            if is_restless && step.around.neighbours.len() > 1 && self.nav.aim.is_final() && !self.nav.is_done
            {
                self.ask_for(Need::QuickerWay);
            }
        }
    }

    /// In a jam of a few agents, each stands back now and then. In a long queue that would only turn the platoon
    /// back and forth.
    fn should_stand_back(&self, tries: u32, step: &AgentStep) -> bool {
        let (signals, around) = (&self.steering.signals, &step.around);
        let is_small_jam = signals.jam > 0.9 && signals.priority.depth == 0 && around.neighbours.len() <= 4;
        is_small_jam && (tries ^ step.id.number).is_multiple_of(2) || around.has_cornered_someone(step.grid)
    }

    fn has_got_there(&self, course: Course, disc: &Disc, step: &AgentStep) -> bool {
        if self.corridor.next_crossing().is_some() && !self.nav.is_early {
            return false;
        }
        let settings = step.settings;
        // The game's own movement, and `f32` far from the origin, cannot be exact.
        let near = if settings.auto_move { 0.04 } else { 0.2 } * settings.radius;
        let near = near.max(2.0 * f32::EPSILON * self.motion.feet.xz().abs().max_element());
        let can_halt =
            self.motion.desired.length_squared() <= settings.max_acceleration * 0.4 * settings.radius;
        let ProgressMonitor { crawled, stalled, .. } = self.nav.progress;
        let is_crowded_out =
            crawled > CRAWL || stalled > 4.0 * (CRAWL + settings.radius / settings.max_speed);
        let is_as_near_as_can_be = || {
            course.left < 0.6 * settings.radius
                || self.nav.is_early && step.around.has_settled_ahead(step.grid, disc)
        };
        course.left <= near && can_halt || is_crowded_out && is_as_near_as_can_be()
    }

    fn settle(&mut self, step: &mut AgentStep) {
        self.nav.rest = Some(self.distance_to_end(step));
        self.nav.progress.restart();
        (self.nav.insisting, self.nav.kept_away) = (None, 0.0);
        // The path may lead to a goal that the agent no longer has.
        let is_out_of_date = self.needs_path() && self.corridor.end() != self.goal && !self.nav.is_partial;
        if self.nav.is_early || is_out_of_date || !self.nav.aim.is_final() {
            return;
        }
        (self.nav.pace, self.nav.is_away) = (None, false);
        if !std::mem::replace(&mut self.nav.is_done, true) && !self.nav.is_partial {
            step.emit(if self.nav.is_cornered { EventKind::NoPath } else { EventKind::Arrived });
        }
    }

    fn distance_to_end(&self, step: &AgentStep) -> f32 {
        self.offset_to(step.query.navmesh().position_of(self.leg_end())).length()
    }
}
