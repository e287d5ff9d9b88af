//! The true line that a wall's chain stands for: where the clearance is just the agent's radius.
//!
//! Each side of the chain gives a point of that line, and its direction there. The line is drawn through the
//! places where those tangents meet, which keeps it clear of the obstacles' corners and sharp in a room's.

use std::ops::Range;

use glam::Vec2;
use waymesh_voxel::{Crossing, DENT, Ground, VoxelRules};

use super::simplify::{Point, Role, Tolerance, snapped};
use super::{Detail, Side, tolerance};
use crate::cursor::CellCursor;
use crate::vertices::cells_around;

/// Points this near a tangent are on it.
const IN_LINE: f32 = 1.0 / 64.0;
/// The same at the far end of a long one, whose direction is rounded.
const NEARLY_IN_LINE: f32 = 1.0 / 20.0;
/// How far a [`Detail::SHRUNK`] outline goes from a cell's room towards its sides.
const SHRUNK_SHARE: f32 = 0.2;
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
                points.push(Point { at, side, tolerance: self.tolerance(&sides, side), role: Role::Plain });
            }
        };
        self.bend_towards(ends[0], last).into_iter().chain([last.point]).for_each(|it| add(it, sides.start));
        let (mut line, mut side, mut looked_to) = (last, sides.start + 1, 0);
        while side < sides.end {
            if side > looked_to {
                looked_to = self.likely_end_of(&line, side..sides.end);
                // The last few may turn out to be off the line after all.
                let mut crossings = (side..looked_to).rev().map(|it| (it, self.crossing(it)));
                if let Some((on_line, crossing)) =
                    crossings.find(|it| is_on(&line, &it.1, &line, NEARLY_IN_LINE))
                {
                    (side, last) = (on_line + 1, crossing);
                    continue;
                }
            }
            let next = self.crossing(side);
            if !is_on(&line, &next, &last, IN_LINE) {
                match self.meeting(last, next, side) {
                    Some(corner) => add(corner, side),
                    None => {
                        add(last.point, side - 1);
                        self.bend_between(last, next, side).into_iter().for_each(|it| add(it, side));
                        add(next.point, side);
                    }
                }
                line = next;
            }
            (last, line.point, side) = (next, next.point, side + 1);
        }
        [last.point]
            .into_iter()
            .chain(self.bend_towards(ends[1], last))
            .for_each(|it| add(it, sides.end - 1));
    }

    /// The first of `sides` that does not seem, at a quick look, to cross on `line`.
    #[inline]
    fn likely_end_of(&self, line: &Crossing, mut sides: Range<u32>) -> u32 {
        let leaves_it = |&side: &u32| {
            let Side { cell, heading, detail, .. } = self.sides[side as usize];
            detail >= Detail::POINTS || !self.ground.crosses_on(cell, heading.right(), line, self.rules)
        };
        sides.find(leaves_it).unwrap_or(sides.end)
    }

    /// Where the tangents meet on an arc from `crossing` to `junction`, if that goes round an obstacle.
    fn bend_towards(&self, junction: Vec2, Crossing { point, normal, .. }: Crossing) -> Option<Vec2> {
        let (offset, tangent) = (junction - point, normal.perp());
        let (along, behind) = (offset.dot(tangent), -offset.dot(normal));
        let is_bent = behind > 2.0 * DENT && along.abs() > behind / 2.0;
        is_bent.then(|| self.in_tile(point + tangent * offset.length_squared() / (2.0 * along)))
    }

    /// The same between two points in a row whose own tangents do not meet, if a chord would cut the radius.
    fn bend_between(&self, one: Crossing, other: Crossing, side: u32) -> Option<Vec2> {
        let is_long = one.point.distance_squared(other.point) > self.rules.outline_radius().max(1.0);
        let bend = || self.bend_towards(other.point, one).or_else(|| self.bend_towards(one.point, other));
        (is_long && !self.sides[side as usize].is_rough).then(bend).flatten()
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
        let Side { cell, heading, detail, .. } = self.sides[side as usize];
        let (centre, outwards) = (self.ground.position(cell).as_vec2() + 0.5, heading.right());
        if detail >= Detail::SHRUNK {
            let (room, middle) = (self.ground.place_in(cell), centre + outwards.offset().as_vec2() / 2.0);
            let shrunk = self.in_tile(room + (middle - room) * SHRUNK_SHARE);
            return Crossing::at(if detail == Detail::SHRUNK { shrunk } else { middle });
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

    /// At one of the sides of `chain`.
    #[inline]
    pub fn tolerance(&self, chain: &Range<u32>, side: u32) -> Tolerance {
        let sides = &self.sides[chain.start as usize..chain.end as usize];
        tolerance::at(sides, (side - chain.start) as usize, self.ground, self.rules)
    }
}

/// Whether `crossing` has the direction of `line`, and is `within` that distance of the parallel through `last`.
#[inline(always)]
fn is_on(line: &Crossing, crossing: &Crossing, last: &Crossing, within: f32) -> bool {
    crossing.normal.dot(line.normal) >= 0.9995
        && (crossing.point - last.point).dot(line.normal).abs() <= within
}
