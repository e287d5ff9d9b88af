//! The true line that a wall's chain stands for: where the clearance is just the agent's radius.
//!
//! Each side of the chain gives a point of that line, and its direction there. The line is drawn through the
//! places where those tangents meet, which keeps it clear of the obstacles' corners and sharp in a room's.

use std::ops::Range;

use glam::Vec2;
use waymesh_voxel::{Crossing, DENT, Ground, VoxelRules};

use super::simplify::{Point, Role, Tolerance, snapped};
use super::{Detail, Side};
use crate::cursor::CellCursor;
use crate::vertices::cells_around;

/// How much ground a wall may cut off, in cells, for each [`Detail`]. The first is enough for one corner round
/// a right angle, and five round a post, if the radius is two cells.
const INTO_GROUND: [f32; 4] = [1.05, 0.3, 0.05, 0.05];
/// How far a wall may cut into the agent's radius.
const INTO_RADIUS: [f32; 4] = [0.1, 0.1, 0.05, 0.05];
/// The most ground that a wall cuts off where the way is one cell wide, and two.
const INTO_NARROWS: [f32; 2] = [0.15, 0.6];
const LARGEST_LOSS: f32 = 4.0;
/// Where obstacles are known only to within a cell, the contour is ragged, and not worth many corners.
const ROUGH: Tolerance = Tolerance { left: 1.4, right: 0.2, area: 40.0 };
/// Points this near a tangent are on it.
const IN_LINE: f32 = 1.0 / 64.0;
/// The cosine of the sharpest turn that is drawn to a point. A sharper one may reach through a shut door.
const SHARPEST: f32 = -0.5;

#[derive(Clone, Copy)]
pub(super) struct Contour<'a> {
    pub sides: &'a [Side],
    pub ground: &'a Ground,
    pub rules: &'a VoxelRules,
}

impl Contour<'_> {
    /// The least and greatest coordinate of a wall's own corners. Those in two tiles must not meet.
    pub fn bounds(&self) -> [f32; 2] {
        let tile = self.ground.window.tile();
        [tile.start as f32 + 1.0 / 16.0, tile.end as f32 - 1.0 / 16.0]
    }

    /// Adds the points of the line along these sides, between the junctions at `ends`.
    pub fn add_points(&self, sides: Range<u32>, ends: [Vec2; 2], points: &mut Vec<Point>) {
        let Some(mut last) = sides.clone().next().map(|side| self.crossing(side)) else { return };
        let mut add = |at: Vec2, side: u32| {
            let at = snapped(at);
            if points.last().is_none_or(|last| last.at != at) {
                points.push(Point { at, side, tolerance: self.tolerance(side), role: Role::Plain });
            }
        };
        self.bend_towards(ends[0], last).into_iter().chain([last.point]).for_each(|it| add(it, sides.start));
        let (mut line, mut is_skipping) = (last, false);
        for side in sides.start + 1..sides.end {
            let Side { cell, heading, detail } = self.sides[side as usize];
            let is_in_line =
                detail < Detail::POINTS && self.ground.crosses_on(cell, heading.right(), &line, self.rules);
            if std::mem::replace(&mut is_skipping, is_in_line) && !is_in_line {
                last = self.crossing(side - 1);
            }
            if is_in_line {
                continue;
            }
            let next = self.crossing(side);
            if next.normal.dot(line.normal) < 0.9995
                || (next.point - last.point).dot(line.normal).abs() > IN_LINE
            {
                match self.meeting(last, next, side) {
                    Some(corner) => add(corner, side),
                    None => [(last.point, side - 1), (next.point, side)]
                        .into_iter()
                        .for_each(|it| add(it.0, it.1)),
                }
                line = next;
            }
            (last, line.point) = (next, next.point);
        }
        if is_skipping {
            last = self.crossing(sides.end - 1);
        }
        [last.point]
            .into_iter()
            .chain(self.bend_towards(ends[1], last))
            .for_each(|it| add(it, sides.end - 1));
    }

    /// Where the tangents meet on an arc from `crossing` to `junction`, if that goes round an obstacle.
    fn bend_towards(&self, junction: Vec2, Crossing { point, normal, .. }: Crossing) -> Option<Vec2> {
        let (offset, tangent) = (junction - point, normal.perp());
        let (along, behind) = (offset.dot(tangent), -offset.dot(normal));
        let is_bent = behind > 2.0 * DENT && along.abs() > behind / 2.0;
        is_bent.then(|| self.in_tile(point + tangent * offset.length_squared() / (2.0 * along)))
    }

    /// The point of the line between two sides in a row, for a junction that has `detail`.
    pub fn between(&self, arriving: u32, leaving: u32, detail: Detail) -> Vec2 {
        let (one, other) = (self.crossing(arriving), self.crossing(leaving));
        let is_slanting = one.normal.dot(other.normal) >= 0.999 && one.normal.x * one.normal.y != 0.0;
        let point = match self.meeting(one, other, leaving).filter(|_| !is_slanting) {
            Some(corner) => corner,
            None => one.point.midpoint(other.point) - one.normal * if is_slanting { DENT } else { 0.0 },
        };
        // A region at the tip of the ground may have no area until its junctions draw back.
        let inwards =
            [arriving, leaving].map(|side| self.sides[side as usize].heading.left().offset().as_vec2());
        snapped(self.in_tile(point + (inwards[0] + inwards[1]) * detail.pick(&[0.0, 0.0, 0.1, 0.2])))
    }

    #[inline]
    fn crossing(&self, side: u32) -> Crossing {
        let Side { cell, heading, detail } = self.sides[side as usize];
        let (centre, outwards) = (self.ground.position(cell).as_vec2() + 0.5, heading.right());
        if detail == Detail::CELLS {
            return Crossing::at(centre + outwards.offset().as_vec2() / 2.0);
        }
        let mut crossing = self.ground.crossing(cell, outwards, self.rules);
        crossing.point += centre;
        let kept = self.in_tile(crossing.point);
        if kept == crossing.point && detail < Detail::POINTS { crossing } else { Crossing::at(kept) }
    }

    #[inline(always)]
    fn in_tile(&self, point: Vec2) -> Vec2 {
        let [low, high] = self.bounds().map(Vec2::splat);
        point.max(low).min(high)
    }

    /// Where the tangents at two points in a row meet, if that is between them and the agent fits there.
    #[inline]
    fn meeting(&self, one: Crossing, other: Crossing, side: u32) -> Option<Vec2> {
        let (step, turn) = (other.point - one.point, one.normal.perp_dot(other.normal));
        if turn == 0.0 || one.normal.dot(other.normal) < SHARPEST {
            return None;
        }
        let (ahead, behind) = (-step.dot(other.normal) / turn, step.dot(one.normal) / turn);
        let corner = one.point - one.normal.perp() * ahead;
        let is_between = ahead.min(behind) >= -IN_LINE
            && ahead.max(behind) <= (2.0 * self.rules.outline_radius()).min(1.5);
        (is_between && self.in_tile(corner) == corner && (turn < 0.0 || self.is_clear(corner, side)))
            .then_some(corner)
    }

    /// A third obstacle may stand in a corner that two others make, or another outline come to meet it.
    fn is_clear(&self, point: Vec2, side: u32) -> bool {
        let Side { cell, heading, .. } = self.sides[side as usize];
        let around =
            cells_around(self.ground, cell, heading).map(|it| it.is_some_and(|it| self.ground.has_room(it)));
        if around == [true, false, true, false] || around == [false, true, false, true] {
            return false;
        }
        let mut cursor = CellCursor::on(cell, self.ground);
        cursor.walk_to(point, self.ground);
        let offset = point - self.ground.position(cursor.cell).as_vec2() - 0.5;
        self.ground.clearance_at(cursor.cell, offset) >= self.rules.outline_radius() - DENT
    }

    #[inline]
    pub fn tolerance(&self, side: u32) -> Tolerance {
        let Side { cell, heading, detail } = self.sides[side as usize];
        if detail == Detail::default() && self.ground.is_rough_beyond(cell, heading.right()) {
            // The ground beyond a thin obstacle may be only two radii away.
            return Tolerance { right: ROUGH.right.min(self.rules.outline_radius() / 4.0), ..ROUGH };
        }
        let behind = |cell| self.ground.step(cell, heading.left()).filter(|&it| self.ground.has_room(it));
        let most = match behind(cell).map(behind) {
            None => INTO_NARROWS[0],
            Some(None) => INTO_NARROWS[1],
            Some(Some(_)) => f32::MAX,
        };
        Tolerance {
            left: detail.pick(&INTO_GROUND).min(most),
            right: detail.pick(&INTO_RADIUS).min(most / 3.0),
            area: LARGEST_LOSS,
        }
    }
}
