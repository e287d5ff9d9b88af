//! Buffered Voronoi cells (Zhou, Wang, Bandyopadhyay and Schwager, 2017): each agent closes no more than its
//! share of any gap. This alone rules out overlaps.

use glam::Vec2;

use super::priority::YIELD_TIME;
use super::{
    BRAKING, COMFORT, Disc, DiscGrid, HalfPlane, Occupancy, SteeringInput, Surroundings, TOUCH,
    nearest_within,
};
use crate::AgentSettings;

impl Surroundings {
    /// The velocity nearest `wanted` that cannot make two discs overlap, whatever the neighbours do.
    pub fn clamp_to_cell(&mut self, input: &SteeringInput, wanted: Vec2) -> Vec2 {
        let (me, top_speed) = (&input.disc, wanted.length());
        self.limits.clear();
        for near in &self.neighbours {
            let other = input.grid.disc(near.disc);
            if other.occupancy == Occupancy::Requested
                || me.signals.spreading.min(other.signals.spreading) > 0.0
            {
                continue;
            }
            let share = share_of_gap(me, other, near.toward, near.gap + TOUCH * near.span, input.seconds);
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

    /// Whether `me` can keep to `velocity` for a substep, with no neighbour to give way to or to stop short of.
    #[inline]
    pub fn leaves_room_for(&mut self, velocity: Vec2, me: &Disc, grid: &DiscGrid, seconds: f32) -> bool {
        self.cell_sides.clear();
        let reach = (2.5 * me.radius).max(4.0 * seconds * velocity.length()) + grid.largest[0];
        grid.all_near(me.at, reach, |number| {
            let other = grid.disc(number);
            if std::ptr::eq(other, me) || !me.shares_storey(other) {
                return true;
            }
            let ((toward, distance), span) =
                ((other.at - me.at).as_vec2().normalize_and_length(), me.radius + other.radius);
            let (gap, closing) = (distance - span, (velocity - other.velocity).dot(toward).max(0.0));
            let most = share_of_gap(me, other, toward, gap + TOUCH * span, seconds);
            self.cell_sides.push(HalfPlane { toward, most });
            gap > COMFORT / 2.0 * span + closing * YIELD_TIME / 2.0
                && velocity.dot(toward) <= most
                && other.signals.jam == 0.0
                && other.occupancy == Occupancy::Solid
        })
    }

    /// The share of `velocity` that stays in the Voronoi cell, for a move that a wall has deflected.
    pub fn safe_share(&self, velocity: Vec2, settings: &AgentSettings) -> f32 {
        let broken =
            self.cell_sides.iter().filter(|limit| limit.excess(velocity) > 1e-3 * settings.max_speed);
        broken.map(|limit| limit.most / velocity.dot(limit.toward)).fold(1.0, f32::min)
    }
}

/// The most speed at which `me` may go `toward` the other. Both agents compute the same split of the gap, which favours
/// the one that was following.
#[inline]
fn share_of_gap(me: &Disc, other: &Disc, toward: Vec2, gap: f32, seconds: f32) -> f32 {
    let (closing, drift) = (gap.max(0.0) / seconds, (me.velocity + other.velocity).dot(toward));
    ((closing + drift) / 2.0).max(0.0).min(closing)
}
