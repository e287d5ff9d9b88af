//! Discs, the tangents between them, and the corners that stand for an arc.

use glam::DVec2;
use waymesh_core::plan::squared;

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
        let (span, growth) = (to.center - from.center, to.radius - from.radius);
        let squared = span.length_squared();
        let heading = if squared > growth * growth {
            (span * (squared - growth * growth).sqrt() - span.perp() * growth) * squared.recip()
        } else {
            span.normalize_or_zero().perp() * -growth.signum()
        };
        Self {
            ends: [from.center - heading.perp() * from.radius, to.center - heading.perp() * to.radius],
            heading,
        }
    }

    /// How far a disc's center is on the side where it should be, and that side. One that has no side should be where it
    /// is. The room is infinite unless it is abreast.
    #[inline]
    pub fn room_beside(&self, disc: &Disc) -> (f64, f64) {
        let [from, to] = [disc.center - self.ends[0], disc.center - self.ends[1]];
        let offset = self.heading.perp_dot(from);
        let side = if disc.side == 0.0 { 1.0_f64.copysign(offset) } else { disc.side };
        let is_abreast = (self.heading.dot(from) > 0.0) & (self.heading.dot(to) < 0.0);
        (if is_abreast { side * offset } else { f64::INFINITY }, side)
    }
}

impl Disc {
    pub fn round(center: DVec2, side: f64, radius: f64) -> Self {
        Self { center, radius: side * radius, side }
    }

    pub fn point(center: DVec2, side: f64) -> Self {
        Self { center, radius: 0.0, side }
    }

    /// Whether the line turns away from it, given the discs and the tangents before and after it. One that turns towards
    /// it between the centers may go on to more than half a turn.
    #[inline]
    pub fn is_slack(&self, [before, after]: [&Self; 2], tangents: [&Tangent; 2]) -> bool {
        let turns_away = |from: DVec2, to: DVec2| self.side * from.perp_dot(to) < 0.0;
        let (arrival, leaving) = (self.center - before.center, after.center - self.center);
        turns_away(tangents[0].heading, tangents[1].heading)
            && (turns_away(arrival, leaving) || self.radius == 0.0 && arrival.dot(leaving) > 0.0)
    }
}

/// Stands for arcs of the margin's radius by the corners of their tangents.
pub(super) struct ArcCutter {
    /// The cosine of the widest turn whose corner is within the [sag](most_sag) of the arc, and of one that is within
    /// a part of the tolerance.
    coarse: f64,
    fine: f64,
}

impl ArcCutter {
    pub fn new(view: FilteredMesh) -> Self {
        let cosine = |sag: f64| (2.0 * squared(view.margin() / (view.margin() + sag)) - 1.0).max(1e-9);
        Self { coarse: cosine(most_sag(view)), fine: cosine(view.mesh.seam_tolerance() / 4.0) }
    }

    /// Adds the corners that go round `disc` from one heading to another. They are closer to it where one of `walls`
    /// leaves no more room.
    #[inline]
    pub fn cut(&self, disc: &Disc, headings: [DVec2; 2], walls: &[PlanWall], line: &mut Vec<DVec2>) {
        self.cut_part((disc, walls), headings, MOST_HALVINGS, line);
    }

    fn cut_part(
        &self,
        between @ (disc, walls): (&Disc, &[PlanWall]),
        [from, to]: [DVec2; 2],
        halvings: u32,
        line: &mut Vec<DVec2>,
    ) {
        let cosine = from.dot(to);
        if cosine >= self.coarse || halvings == 0 {
            let (corner, radius) =
                ((from + to).perp() * (-disc.radius / (1.0 + cosine).max(1e-9)), disc.radius.abs());
            let is_in_the_way = |wall: &PlanWall| {
                let way = wall.nearest(disc.center) - disc.center;
                way.dot(corner) > radius * radius && way.length() < radius + corner.length()
            };
            if halvings == 0 || !walls.iter().any(is_in_the_way) || cosine >= self.fine {
                return line.push(disc.center + corner);
            }
        }
        let middle = (from - to).perp().normalize_or_zero() * disc.side;
        self.cut_part(between, [from, middle], halvings - 1, line);
        self.cut_part(between, [middle, to], halvings - 1, line);
    }
}
