//! Parting agents that were put inside each other. Deep in a pile their pushes cancel out, so each takes a velocity of
//! its own. Those fill a disc evenly, and the whole pile spreads at once.

use glam::Vec2;

use super::{NearAgent, Occupancy, SteeringInput, Surroundings};

/// An overlap of more than this share of the two radii is not the work of steering.
pub(super) const DEEP: f32 = 0.1;
/// An agent that overlaps so many is in a pile.
const PILE: usize = 4;
/// For how many seconds an agent goes on spreading once it is clear, and by how much less its neighbour does.
const SPREADING: [f32; 2] = [0.5, 0.04];

impl Surroundings {
    /// The velocity that takes the agent out of a pile, if it is in one, and its new [`spreading`](super::Signals).
    pub(super) fn way_out_of_pile(&self, input: &SteeringInput) -> Option<(Vec2, f32)> {
        let (me, is_deep) = (&input.disc, |near: &NearAgent| near.gap < -DEEP * near.span);
        if me.is_firm || me.signals.spreading <= 0.0 && !self.neighbours.get(PILE - 1).is_some_and(is_deep) {
            return None;
        }
        let deep = self
            .close(input.grid)
            .filter(|(near, other)| is_deep(near) && other.occupancy == Occupancy::Solid);
        let (count, push) =
            deep.fold((0, Vec2::ZERO), |sum, (near, _)| (sum.0 + 1, sum.1 + near.toward * near.gap));
        let own = evenly_in_disc(me.number) * input.settings.max_speed;
        // One that a wall has stopped is left to the other rules.
        let is_spreading = me.velocity.dot(own) > 0.5 * own.length_squared();
        let spreading = match count {
            PILE.. => SPREADING[0],
            _ if !is_spreading => me.signals.spreading - input.seconds,
            1.. => SPREADING[0],
            0 => {
                let others = self.close(input.grid).map(|(_, other)| other.signals.spreading - SPREADING[1]);
                others.fold(me.signals.spreading, f32::max) - input.seconds
            }
        };
        let share = if self.walls.is_empty() { 0.25 } else { 1.0 };
        (spreading > 0.0)
            .then(|| (own + share * input.settings.max_speed * push.normalize_or_zero(), spreading))
    }
}

/// A point in the unit disc. Those of any run of numbers are evenly spread (Roberts, 2018).
fn evenly_in_disc(number: u32) -> Vec2 {
    let parts = [0xc13f_a9a9_u32, 0x91e1_0da5].map(|step| number.wrapping_mul(step) as f32 / u32::MAX as f32);
    let in_square = 2.0 * Vec2::from(parts) - 1.0;
    in_square.normalize_or_zero() * in_square.abs().max_element()
}
