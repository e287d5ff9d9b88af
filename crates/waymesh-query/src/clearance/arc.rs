//! Discs, the tangents between them, and the corners that stand for an arc.

use glam::DVec2;

use super::walls::PlanWall;
use crate::filter::FilteredMesh;

/// An arc is halved at most this many times.
const MOST_HALVINGS: u32 = 7;

/// How far the corners that stand for an arc may be outside it.
pub(super) fn most_sag(view: FilteredMesh) -> f64 {
    f64::from(view.mesh.agent_type().cell_size) / 8.0
}

/// A disc that a line goes round, or a point that it goes through.
#[derive(Clone, Copy, Debug)]
pub(super) struct Disc {
    pub center: DVec2,
    /// It has the sign of `side`.
    pub radius: f64,
    /// 1 if the line has it on its left, -1 on its right, and 0 if it may not let go of it.
    side: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Tangent {
    pub ends: [DVec2; 2],
    /// Of length 1.
    pub heading: DVec2,
}

impl Tangent {
    /// Discs that overlap are taken to touch.
    #[inline]
    pub fn new(from: &Disc, to: &Disc) -> Self {
        let (along, apart) = (to.center - from.center).normalize_and_length();
        let sine = if apart > 0.0 { ((to.radius - from.radius) / apart).clamp(-1.0, 1.0) } else { 0.0 };
        let heading = along * (1.0 - sine * sine).sqrt() - along.perp() * sine;
        Self {
            ends: [from.center - heading.perp() * from.radius, to.center - heading.perp() * to.radius],
            heading,
        }
    }

    /// If a disc's center is abreast: how far it is on the side where it should be, and that side. One that has no
    /// side should be where it is.
    #[inline]
    pub fn room_beside(&self, disc: &Disc) -> Option<(f64, f64)> {
        let [from, to] = [disc.center - self.ends[0], disc.center - self.ends[1]];
        let offset = self.heading.perp_dot(from);
        let side = if disc.side == 0.0 { offset.signum() } else { disc.side };
        (self.heading.dot(from) > 0.0 && self.heading.dot(to) < 0.0).then_some((side * offset, side))
    }
}

impl Disc {
    pub fn round(center: DVec2, side: f64, radius: f64) -> Self {
        Self { center, radius: side * radius, side }
    }

    pub fn point(center: DVec2, side: f64) -> Self {
        Self { center, radius: 0.0, side }
    }

    /// Whether the line turns away from it. One that turns towards it between the centers may go on to more than
    /// half a turn.
    #[inline]
    pub fn is_slack_between(&self, before: &Self, after: &Self) -> bool {
        let turns_away = |from: DVec2, to: DVec2| self.side * from.perp_dot(to) < 0.0;
        let (arrival, leaving) = (self.center - before.center, after.center - self.center);
        (turns_away(arrival, leaving) || self.radius == 0.0 && arrival.dot(leaving) > 0.0)
            && turns_away(Tangent::new(before, self).heading, Tangent::new(self, after).heading)
    }

    /// Adds the corners of tangents that go round it from one heading to another. They are outside it by at most the
    /// greater of `sags`, and by less, down to the other, where one of `walls` leaves no more room.
    pub fn add_arc(&self, headings: [DVec2; 2], sags: [f64; 2], walls: &[PlanWall], line: &mut Vec<DVec2>) {
        self.add_part(headings, MOST_HALVINGS, (sags, walls), line);
    }

    fn add_part(
        &self,
        [from, to]: [DVec2; 2],
        halvings: u32,
        limits: ([f64; 2], &[PlanWall]),
        line: &mut Vec<DVec2>,
    ) {
        let ((sags, walls), radius) = (limits, self.radius.abs());
        let corner = (from + to).perp() * (-self.radius / (1.0 + from.dot(to)).max(1e-9));
        let sag = if from.dot(to) > 0.0 { corner.length() - radius } else { f64::INFINITY };
        let is_in_the_way = |wall: &PlanWall| {
            let way = wall.nearest(self.center) - self.center;
            way.dot(corner) > radius * radius && way.length() < 2.0 * radius + sag
        };
        if sag <= sags[0] || halvings == 0 || sag <= sags[1] && !walls.iter().any(is_in_the_way) {
            line.push(self.center + corner);
        } else {
            let middle = (from - to).perp().normalize_or_zero() * self.side;
            self.add_part([from, middle], halvings - 1, limits, line);
            self.add_part([middle, to], halvings - 1, limits, line);
        }
    }
}
