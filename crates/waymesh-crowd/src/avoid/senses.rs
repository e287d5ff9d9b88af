//! What an agent can tell of its plight from its neighbours and the walls near it.

use glam::{Vec2, Vec3};

use super::sampling::HORIZON;
use super::unpiling::DEEP;
use super::{Disc, DiscGrid, Occupancy, SteeringInput, Surroundings};

impl Surroundings {
    /// The position of the nearest neighbour that is in the way and will stay there.
    pub fn blocker(&self, grid: &DiscGrid, me: &Disc, heading: Vec2) -> Option<Vec3> {
        let ahead = self
            .neighbours
            .iter()
            .filter(|near| near.gap < 2.0 * near.span && near.toward.dot(heading) > 0.0);
        let mut discs = ahead.map(|near| grid.disc(near.disc));
        let stays =
            |other: &Disc| other.stands_firm_for(me) && (other.is_firm || other.priority < me.priority);
        let disc = discs.find(|other| other.number != me.follows && stays(other) || other.is_cornered())?;
        Some(Vec3::new(disc.at.x as f32, disc.floor, disc.at.y as f32))
    }

    /// Whether the agent can go as it prefers, with no neighbour close or near its way for a while.
    pub(super) fn are_all_harmless(&self, input: &SteeringInput) -> bool {
        input.preferred != Vec2::ZERO
            && self.neighbours.iter().all(|near| {
                let other = input.grid.disc(near.disc);
                let (offset, closing) =
                    (near.toward * (near.gap + near.span), input.preferred - other.velocity);
                let when = (offset.dot(closing) / (closing.length_squared() + f32::MIN_POSITIVE))
                    .clamp(0.0, HORIZON);
                near.gap > 2.0 * input.seconds * (input.disc.velocity - other.velocity).length()
                    && (offset - when * closing).length_squared() > (1.16 * near.span) * (1.16 * near.span)
                    && other.occupancy == Occupancy::Solid
                    && other.signals.jam == 0.0
            })
    }

    pub fn has_cornered_someone(&self, grid: &DiscGrid) -> bool {
        self.close(grid).any(|(_, other)| other.is_cornered())
    }

    /// Whether a close neighbour ahead waits for a moving surface too.
    pub fn has_settled_ahead(&self, grid: &DiscGrid, me: &Disc) -> bool {
        self.close(grid)
            .any(|(near, other)| me.waits_with(other) && near.toward.dot(me.signals.heading) > 0.0)
    }

    /// The fewest seconds since any of the queue ahead advanced.
    pub fn halt_ahead(&self, grid: &DiscGrid, heading: Vec2) -> f32 {
        let ahead =
            self.neighbours.iter().filter(|near| near.gap < near.span && near.toward.dot(heading) > 0.0);
        ahead.map(|near| grid.disc(near.disc).halted).fold(f32::MAX, f32::min)
    }

    /// Whether a neighbour is well inside the agent, which no steering allows.
    pub fn is_overlapped(&self, grid: &DiscGrid) -> bool {
        self.neighbours.first().is_some_and(|near| {
            let other = grid.disc(near.disc);
            near.gap < -DEEP * near.span && other.occupancy == Occupancy::Solid && !other.is_firm
        })
    }

    /// Whether another agent has come to rest on most of `place`.
    pub fn is_settled_on(&mut self, grid: &DiscGrid, place: &Disc) -> bool {
        grid.find(place.at, place.radius + grid.largest[0], &mut self.found);
        self.found.iter().map(|&number| grid.disc(number)).any(|other| {
            let depth = other.radius + place.radius - other.at.distance(place.at) as f32;
            other.number != place.number
                && other.is_settled
                && other.shares_storey(place)
                && depth > 0.7 * place.radius
        })
    }

    /// Whether walls on both sides leave no room to pass.
    pub fn is_in_lane(&self, me: &Disc) -> bool {
        let beside = || self.walls.iter().filter(|wall| wall.clearance() > -0.1 * me.radius);
        beside().any(|one| {
            beside().any(|other| {
                one.along.dot(other.along) < -0.6 && one.distance() + other.distance() < 2.2 * me.radius
            })
        })
    }
}
