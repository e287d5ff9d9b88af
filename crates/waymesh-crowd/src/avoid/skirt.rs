//! Going round bodies that will not make way, however many stand together.

use glam::{Vec2, Vec3};

use super::{Body, COMFORT, Grid, Mover, Neighbour, Surroundings};

impl Surroundings {
    /// The heading nearest the mover's own that clears all such bodies. It keeps to one `side` for as long
    /// as they are in the way, which takes it along a row of them and out of a pocket.
    pub fn skirt(&self, grid: &Grid, mover: &Mover, side: &mut f32) -> Vec2 {
        let me = &mover.body;
        let is_fixed = |near: &&Neighbour| {
            let other = grid.body(near.body);
            near.gap < mover.room.min(2.0 * near.span) && other.stands_firm_for(me) && !me.shares_goal(other)
        };
        let fixed = self.neighbours.iter().filter(is_fixed);
        if !fixed.clone().any(|near| near.blocks(mover.heading)) {
            *side = 0.0;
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
