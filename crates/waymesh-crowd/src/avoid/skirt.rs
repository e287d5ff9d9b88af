//! Going round bodies that will not make way, however many stand together.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Body, COMFORT, Grid, Mover, Neighbour, Surroundings};

/// After how many seconds an agent stops pressing one that is cornered, and goes round it.
const PERSISTENCE: f32 = 1.5;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Skirting {
    /// 1 is left, -1 right, and 0 neither.
    side: f32,
    /// How often it has turned back. After twice, there is no way round.
    reversals: u8,
}

impl Skirting {
    pub fn is_under_way(self) -> bool {
        self.side != 0.0
    }
}

impl Surroundings {
    /// The heading nearest the mover's own that clears all such bodies. It keeps to one side for as long
    /// as they are in the way, which takes it along a row of them and out of a pocket.
    pub(super) fn skirt(&self, grid: &Grid, mover: &Mover, skirting: &mut Skirting) -> Vec2 {
        let me = &mover.body;
        let is_fixed = |near: &&Neighbour| {
            let other = grid.body(near.body);
            let stays = other.stands_firm_for(me) || mover.held > PERSISTENCE && other.is_cornered();
            near.gap < mover.room.min(2.0 * near.span) && stays && !me.shares_goal(other)
        };
        let fixed = self.neighbours.iter().filter(is_fixed);
        let Skirting { side, reversals } = skirting;
        if !fixed.clone().any(|near| near.blocks(mover.heading)) || *reversals >= 2 {
            *side = 0.0;
            *reversals *= u8::from(fixed.clone().next().is_some());
            return mover.heading;
        }
        let cleared = |side: f32| {
            let mut heading = mover.heading;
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
        let merit = |way: &(f32, Vec2)| way.1.dot(mover.heading) + 2.0 * way.0 * *side;
        let best = ways.reduce(|best, next| if merit(&next) > merit(&best) { next } else { best });
        *reversals += u8::from(best.is_some_and(|way| way.0 == -*side));
        *side = best.map_or(*side, |way| way.0);
        best.map_or(mover.heading, |way| way.1)
    }

    /// Where the nearest body stands that is in the way and at rest.
    pub fn blocker(&self, grid: &Grid, me: &Body, heading: Vec2) -> Option<Vec3> {
        let ahead = self
            .neighbours
            .iter()
            .filter(|near| near.gap < 2.0 * near.span && near.toward.dot(heading) > 0.0);
        let mut bodies = ahead.map(|near| grid.body(near.body));
        let body = bodies.find(|other| other.stands_firm_for(me) || other.stance.heading == Vec2::ZERO)?;
        Some(Vec3::new(body.at.x as f32, body.floor, body.at.y as f32))
    }

    pub fn has_cornered_someone(&self, grid: &Grid) -> bool {
        self.close(grid).any(|(_, other)| other.is_cornered())
    }

    /// Whether it touches one who has settled at its goal, and nearer to it.
    pub fn has_settled_ahead(&self, grid: &Grid, me: &Body) -> bool {
        let from_goal =
            |body: &Body| body.at.distance_squared(glam::dvec2(me.goal.x.into(), me.goal.z.into()));
        self.close(grid).any(|(_, other)| me.shares_goal(other) && from_goal(other) < from_goal(me))
    }
}

impl Neighbour {
    /// The sine of the angle at which a line just clears it.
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
