//! Deadlock perturbation. Agents can lock into an arch between two walls, where each pushes the way that it
//! should and none can move. A brief move in a pseudo-random direction breaks the arch.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Disc, SteeringInput, Surroundings};

/// Seconds between perturbations. All agents share the crowd's clock for it, or a queue could not loosen.
const PERIOD: f64 = 2.5;
/// The share of the period for which a perturbation lasts.
const DURATION: f64 = 0.25;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Perturbation(#[serde(with = "crate::save::plain")] Option<Vec2>);

impl Perturbation {
    /// The velocity that replaces `wanted` during a perturbation.
    pub fn velocity(&mut self, wanted: Vec2, around: &Surroundings, input: &SteeringInput) -> Option<Vec2> {
        let is_jammed = |disc: &Disc| disc.signals.jam > 0.9 && disc.signals.priority.platoon.is_en_route();
        let is_deadlocked =
            is_jammed(&input.disc) && around.close(input.grid).any(|(_, other)| is_jammed(other));
        if !is_deadlocked && self.0.is_none() {
            return None;
        }
        let rounds = input.now / PERIOD;
        let perturb = || {
            // Steps of the golden angle spread any few tries all round.
            let turns = input.disc.number.wrapping_add(rounds as u32).wrapping_mul(0x9e37_79b9);
            let (sine, cosine) = libm::sincosf(turns as f32 / u32::MAX as f32 * std::f32::consts::TAU);
            // In every other period, the jammed agents also back off.
            let back =
                if (rounds as u32).is_multiple_of(2) { -1.5 } else { 0.0 } * wanted.normalize_or_zero();
            0.5 * input.settings.jostling_speed() * (back + Vec2::new(cosine, sine)).normalize()
        };
        self.0 = (rounds.fract() < DURATION).then(|| self.0.unwrap_or_else(perturb));
        self.0
    }
}
