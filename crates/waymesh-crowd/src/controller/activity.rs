//! How much of a substep an agent needs.

use glam::{Vec2, Vec3};

use super::{AgentOrder, Aim, Controller};
use crate::AgentSettings;
use crate::step::SUBSTEPS;

/// After how many seconds of calm an agent at rest falls asleep.
const DROWSY: f32 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Activity {
    /// Nothing, unless an agent that is awake comes near.
    Asleep,
    /// Its own update.
    Awake,
    /// That, and its turn in the planner's queue.
    Waiting,
    /// All of it: it depends on the game, another agent, a link or the navmesh.
    Busy,
}

impl Controller {
    #[inline]
    pub fn activity(&self, settings: &AgentSettings) -> Activity {
        let (nav, motion) = (&self.nav, &self.motion);
        let is_busy = nav.is_unchecked
            || nav.is_stale
            || nav.is_at_crossing
            || nav.order.target().is_some()
            || self.traversal.is_some()
            || motion.is_off_mesh
            || motion.carrier.is_some()
            || !settings.auto_move
            || motion.desired.length_squared() * SUBSTEPS[1] * SUBSTEPS[1]
                > 4.0 * settings.radius * settings.radius;
        match () {
            () if is_busy => Activity::Busy,
            () if nav.request.is_some() => Activity::Waiting,
            () if nav.calm > DROWSY && self.has_nothing_to_do() => Activity::Asleep,
            () => Activity::Awake,
        }
    }

    fn has_nothing_to_do(&self) -> bool {
        let nav = &self.nav;
        let has_its_place = nav.order == AgentOrder::None || nav.aim == Aim::Place || nav.has_no_place;
        let is_home = nav.rest.is_some() && !nav.progress.is_displaced && nav.aim.is_final() && has_its_place;
        (is_home || nav.is_stopped && nav.aim.is_final() || nav.order == AgentOrder::Drive(Vec2::ZERO))
            && !nav.is_early
            && self.left_link.is_none()
            && self.motion.desired == Vec3::ZERO
            && self.errand.facing.is_none_or(|facing| facing.abs_diff_eq(self.motion.facing, 1e-6))
    }

    /// The longest substep in which the agent would not move more than its diameter.
    pub fn longest_substep(&self, settings: &AgentSettings) -> f32 {
        2.0 * settings.radius / self.motion.desired.length()
    }
}
