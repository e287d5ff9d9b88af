//! The two walls of a convex corner, and the lines that are tangent to them.

use glam::{DVec2, Vec2};

use super::{BOTH, Pair, both};

/// From a corner along each of its walls. The ground goes from the first round to the left to the second, more
/// than half a turn. The default is for a node at which a path may turn in any way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct CornerWalls(pub [Vec2; 2]);

impl CornerWalls {
    #[inline]
    pub fn is_corner(&self) -> bool {
        self.0[0] != Vec2::ZERO
    }

    /// The side on which someone arriving in `direction` has the walls, unless they come head on.
    #[inline(always)]
    pub fn side_for(&self, direction: DVec2, tolerance: f64) -> Option<u8> {
        let walls = Pair::new(both(self.0, |wall| wall.as_dvec2()));
        let offsets = walls.perp_dot(direction);
        let slack = (walls.x.abs() + walls.y.abs() + direction.abs().element_sum()) * (2.0 * tolerance);
        let on_the_right = (offsets + slack).simd_ge(0.0).to_bitmask() == BOTH;
        let on_the_left = offsets.simd_le(slack).to_bitmask() == BOTH;
        let is_left = on_the_left & (!on_the_right | (direction.dot(self.0[0].as_dvec2()) < 0.0));
        (on_the_right | on_the_left).then_some(is_left.into())
    }

    /// The right and left limits of the directions in which a taut path leaves with the walls on `side`: from
    /// along the wall ahead to straight on. An `arrival` of zero is any. Both are zero if there is no limit.
    #[inline]
    pub fn limits(&self, side: u8, arrival: DVec2, tolerance: f64) -> [DVec2; 2] {
        if !self.is_corner() {
            return [DVec2::ZERO; 2];
        }
        let ahead = widened(self.0[usize::from(side)].as_dvec2(), 1 - side, tolerance);
        let straight_on = self.straight_on(side, arrival, tolerance);
        if side == 0 { [ahead, straight_on] } else { [straight_on, ahead] }
    }

    /// A direction across the limit that is straight on, and how far against it a taut edge may lead.
    #[inline(always)]
    pub fn taut_side(&self, side: u8, arrival: DVec2, tolerance: f64) -> (DVec2, f64) {
        if !self.is_corner() {
            return (DVec2::ZERO, 0.0);
        }
        let limit = self.straight_on(side, arrival, tolerance);
        (limit.perp() * (2.0 * f64::from(side) - 1.0), tolerance * limit.abs().max_element())
    }

    /// The one of those limits that is not along a wall.
    #[inline(always)]
    fn straight_on(&self, side: u8, arrival: DVec2, tolerance: f64) -> DVec2 {
        let is_long = arrival.abs().max_element() > 100.0 * tolerance;
        widened(if is_long { arrival } else { -self.0[usize::from(1 - side)].as_dvec2() }, side, tolerance)
    }
}

/// A limit turned away from `side`, by as much as the tolerance could have turned it the other way.
#[inline]
fn widened(limit: DVec2, side: u8, tolerance: f64) -> DVec2 {
    let angle = (4.0 * tolerance / limit.abs().max_element()).min(0.05);
    limit + limit.perp() * (angle * (1.0 - 2.0 * f64::from(side)))
}
