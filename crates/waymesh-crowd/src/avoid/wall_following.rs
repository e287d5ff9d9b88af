//! Wall following round agents that will not make way, as in the Bug algorithms (Lumelsky and Stepanov, 1987).

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{COMFORT, NearAgent, SteeringInput, Surroundings};

/// After how many seconds an agent stops pushing a cornered neighbour, and goes round it.
const PERSISTENCE: f32 = 1.5;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct WallFollowing {
    /// The side on which the agent passes: 1 is left, -1 right, and 0 neither.
    pub side: f32,
    /// How often the agent has changed sides. After twice, there is no way round.
    reversals: u8,
}

impl Surroundings {
    /// The heading nearest the agent's own that clears every standing neighbour. Keeping to one side for as long
    /// as they are in the way takes the agent along a row of them and out of a pocket.
    pub(super) fn go_round(&self, input: &SteeringInput, following: &mut WallFollowing) -> Vec2 {
        let me = &input.disc;
        let is_fixed = |near: &&NearAgent| {
            let other = input.grid.disc(near.disc);
            let stays = other.stands_firm_for(me) || input.stalled > PERSISTENCE && other.is_cornered();
            near.gap < input.distance_left.min(2.0 * near.span) && stays && !me.waits_with(other)
        };
        let fixed = self.neighbours.iter().filter(is_fixed);
        let WallFollowing { side, reversals } = following;
        if !fixed.clone().any(|near| near.blocks(input.heading)) || *reversals >= 2 {
            *side = 0.0;
            *reversals *= u8::from(fixed.clone().next().is_some());
            return input.heading;
        }
        let cleared = |side: f32| {
            let mut heading = input.heading;
            for _ in 0..8 {
                let Some(near) = fixed.clone().find(|near| near.blocks(heading)) else {
                    let is_walled = self.walls.iter().any(|wall| wall.stops(heading, me.radius));
                    return (!is_walled).then_some(heading);
                };
                heading = near.tangent(side);
            }
            None
        };
        let ways = [-1.0, 1.0].into_iter().filter_map(|side| Some((side, cleared(side)?)));
        let merit = |way: &(f32, Vec2)| way.1.dot(input.heading) + 2.0 * way.0 * *side;
        let best = ways.reduce(|best, next| if merit(&next) > merit(&best) { next } else { best });
        *reversals += u8::from(best.is_some_and(|way| way.0 == -*side));
        *side = best.map_or(*side, |way| way.0);
        best.map_or(input.heading, |way| way.1)
    }
}

impl NearAgent {
    /// The sine of the angle between `toward` and a heading that just clears the neighbour.
    fn clearing(&self) -> f32 {
        ((1.0 + COMFORT / 2.0) * self.span / (self.gap + self.span)).min(1.0)
    }

    fn blocks(&self, heading: Vec2) -> bool {
        self.toward.dot(heading) > 0.0 && self.toward.perp_dot(heading).abs() < 0.98 * self.clearing()
    }

    fn tangent(&self, side: f32) -> Vec2 {
        let sine = self.clearing();
        self.toward * (1.0 - sine * sine).sqrt() + self.toward.perp() * (side * sine)
    }
}
