//! Buffered Voronoi cells (Zhou, Wang, Bandyopadhyay and Schwager, 2017): each agent closes no more than its
//! share of any gap. This alone rules out overlaps.

use glam::Vec2;

use super::{BRAKING, HalfPlane, Occupancy, SteeringInput, Surroundings, TOUCH, nearest_within};
use crate::AgentSettings;

impl Surroundings {
    /// The velocity nearest `wanted` that cannot make two discs overlap, whatever the neighbours do.
    pub fn clamp_to_cell(&mut self, input: &SteeringInput, wanted: Vec2) -> Vec2 {
        let (me, top_speed) = (&input.disc, wanted.length());
        self.limits.clear();
        for near in &self.neighbours {
            let (gap, other) = ((near.gap + TOUCH * near.span).max(0.0), input.grid.disc(near.disc));
            if other.occupancy == Occupancy::Requested
                || me.signals.spreading.min(other.signals.spreading) > 0.0
            {
                continue;
            }
            // Both agents compute the same split of the gap, which favours the one that was following.
            let (closing, drift) = (gap / input.seconds, (me.velocity + other.velocity).dot(near.toward));
            let share = ((closing + drift) / 2.0).clamp(0.0, closing);
            let braked = other.velocity.dot(near.toward).max(0.0) + near.gap.max(0.0) / BRAKING;
            if share.min(braked) < top_speed {
                self.cell_sides.push(HalfPlane { toward: near.toward, most: share });
                self.limits.push(HalfPlane { toward: near.toward, most: share.min(braked) });
            }
        }
        if self.limits.iter().all(|limit| limit.excess(wanted) <= 0.0) {
            return wanted;
        }
        let walls = self.walls.iter().filter_map(|wall| wall.limit(input.seconds, TOUCH * me.radius));
        let walls = walls.filter(|limit| limit.most < top_speed);
        self.limits.extend(walls.map(|limit| HalfPlane { most: limit.most.max(0.0), ..limit }));
        let velocity = nearest_within(wanted, top_speed, &mut self.limits);
        velocity * self.safe_share(velocity, input.settings)
    }

    /// The share of `velocity` that stays in the Voronoi cell, for a move that a wall has deflected.
    pub fn safe_share(&self, velocity: Vec2, settings: &AgentSettings) -> f32 {
        let broken =
            self.cell_sides.iter().filter(|limit| limit.excess(velocity) > 1e-3 * settings.max_speed);
        broken.map(|limit| limit.most / velocity.dot(limit.toward)).fold(1.0, f32::min)
    }
}
