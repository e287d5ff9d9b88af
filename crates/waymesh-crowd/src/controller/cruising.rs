//! Cruising: between two looks round, an agent that has a straight way and nobody to heed keeps to the velocity that it
//! chose. It still makes sure in each substep that it runs into nobody.

use super::motion::LEAD;
use super::{AgentStep, Controller, Course};
use crate::avoid::{Disc, SteeringInput};

impl Controller {
    /// Notes for how long the agent may cruise after a substep in which it steered.
    pub(super) fn consider_cruising(&mut self, course: Option<Course>, input: &SteeringInput, avoided: u64) {
        let is_plain = avoided == 0 && input.settings.auto_move && input.settings.moves_sideways;
        let is_free = || {
            self.nav.progress.is_unhindered() && self.nav.insisting.is_none() && self.steering.is_unhindered()
        };
        let course =
            course.filter(|course| self.steering.signals.intent.dot(course.heading) > 0.6 * course.speed);
        self.motion.steady = course.filter(|_| is_plain && is_free()).map_or(0.0, |course| course.steady);
        self.steering.is_flowing = self.motion.steady > 0.0;
    }

    /// Makes the substep's move, and returns the agent's new disc. `None` if it must steer instead.
    #[inline]
    pub(super) fn cruise(&mut self, step: &mut AgentStep) -> Option<Disc> {
        let (seconds, old) = (step.seconds, step.grid.disc(step.index));
        let may_cruise = self.motion.steady >= seconds
            && !(self.nav.is_stopped
                || self.nav.is_unchecked
                || self.steering.is_due_to_look(step.id.number, seconds))
            && step.settings.auto_move;
        let waypoint = self.waypoint.as_mut().filter(|it| may_cruise && !it.is_outdated)?;
        let velocity = self.motion.accelerated(self.steering.signals.intent, step);
        if !step.around.leaves_room_for(velocity, old, step.grid, seconds) {
            return None;
        }
        waypoint.expires -= seconds;
        self.steering.skip(seconds);
        self.nav.progress.note_advance(velocity, old.signals.heading, seconds);
        self.motion.steady -= seconds;
        self.move_by(velocity, 0, step);
        if self.motion.velocity != velocity {
            self.motion.steady = 0.0;
        }
        self.motion.turn_towards(velocity + LEAD * step.settings.max_speed * old.signals.heading, step);
        let (floor, mut disc) = (self.motion.feet.y, *old);
        (disc.at, disc.floor, disc.top) = (self.motion.at(), floor, floor + step.settings.height);
        (disc.velocity, disc.signals.keep_right) = (self.motion.velocity, self.steering.signals.keep_right);
        Some(disc)
    }
}
