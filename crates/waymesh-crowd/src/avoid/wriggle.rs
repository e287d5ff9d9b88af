//! Getting out of a wedge. Bodies can lock into an arch between two walls, where each pushes the way that
//! it should and none can move. As with grain in a hopper, a shake breaks it.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Body, Grid, Mover, Surroundings};

/// Once in how many seconds of the crowd's clock it shakes. All do so together, or a file could not loosen.
const PERIOD: f64 = 2.5;
/// For what share of that.
const SHAKING: f64 = 0.25;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Wriggle(#[serde(with = "crate::save::plain")] Option<Vec2>);

impl Wriggle {
    /// What it tries just now in place of `wanted`, if anything.
    pub fn velocity(
        &mut self,
        wanted: Vec2,
        around: &Surroundings,
        grid: &Grid,
        mover: &Mover,
    ) -> Option<Vec2> {
        let strains = |body: &Body| body.stance.strain > 0.9 && body.stance.claim.stream.is_for_a_trip();
        let is_wedged = strains(&mover.body) && around.close(grid).any(|(_, other)| strains(other));
        if !is_wedged && self.0.is_none() {
            return None;
        }
        let rounds = mover.now / PERIOD;
        let shake = || {
            // Steps of the golden angle spread any few tries all round.
            let turns = mover.body.number.wrapping_add(rounds as u32).wrapping_mul(0x9e37_79b9);
            let (sine, cosine) = libm::sincosf(turns as f32 / u32::MAX as f32 * std::f32::consts::TAU);
            // In every other round, all back off too.
            let back =
                if (rounds as u32).is_multiple_of(2) { -1.5 } else { 0.0 } * wanted.normalize_or_zero();
            0.5 * mover.settings.max_speed * (back + Vec2::new(cosine, sine)).normalize()
        };
        self.0 = (rounds.fract() < SHAKING).then(|| self.0.unwrap_or_else(shake));
        self.0
    }
}
