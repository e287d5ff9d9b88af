//! Where the agent's room ends, between a cell that has some and one that has none.

use glam::Vec2;

use super::{Clearance, INSIDE, NO_SIDE, Obstacle};
use crate::{Cell, Ground, Heading, VoxelRules};

/// How far from the centre an outline may go and still keep clear of one in the next cell.
const APART: f32 = 0.4375;
/// The least share of the way to a neighbour that an outline goes, so that every cell keeps some ground.
const LEAST_SHARE: f32 = 0.08;
/// How far into the radius an outline goes where it must have a vertex on a slanting wall. Rounding
/// then cannot make that vertex a corner for paths to turn at.
pub const DENT: f32 = 0.04;

/// A point at the agent's radius from an obstacle.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub point: Vec2,
    /// Away from the obstacle. Zero if that is not known.
    pub normal: Vec2,
    /// The low bits of the clearances beside it, if it is on a straight side.
    side: i32,
}

impl Crossing {
    /// One of which only the place is known.
    pub fn at(point: Vec2) -> Self {
        Self { point, normal: Vec2::ZERO, side: NO_SIDE }
    }
}

impl Ground {
    /// Whether the [`crossing`](Self::crossing) there is on the tangent at `line`, which counts from the
    /// window's corner. It is much quicker to tell than to find the crossing, and may say no in error.
    #[inline]
    pub fn crosses_on(&self, cell: Cell, heading: Heading, line: &Crossing, rules: &VoxelRules) -> bool {
        let Some(next) = self.step(cell, heading) else { return false };
        let (own, beyond, position) = (self.clearance(cell), self.clearance(next), self.position(next));
        let is_alike = |it: Clearance| ((it.0 & !Clearance::SQUARED) - line.side).abs() <= 1;
        let expected = (position.as_vec2() + 0.5 - line.point).dot(line.normal) + rules.radius;
        let error = f32::from_bits(beyond.0 as u32) - expected * expected;
        let tile = self.window.tile();
        is_alike(beyond)
            & (is_alike(own) | (own >= self.most_clearance))
            & (error.abs() <= expected / 24.0)
            & (position.min_element() >= tile.start)
            & (position.max_element() < tile.end)
    }

    /// Where the agent's room ends, on the way from a cell that has some to a neighbour that has none. It
    /// counts from the first one's centre.
    #[inline]
    pub fn crossing(&self, cell: Cell, heading: Heading, rules: &VoxelRules) -> Crossing {
        let ((from, own), to) = (self.surroundings(cell, Vec2::ZERO), heading.offset().as_vec2());
        let beyond = self.step(cell, heading).and_then(|next| self.surroundings(next, to).1);
        let (step, radius) = (to - from, rules.outline_radius());
        let entry = |obstacle: Option<Obstacle>| obstacle.map_or(f32::MAX, |it| it.entry(from, step, radius));
        let (first, second) = (entry(own), entry(beyond));
        let (share, obstacle) =
            if first < second.min(1.0) || beyond.is_none() { (first, own) } else { (second, beyond) };
        let in_cell = ((APART - from.dot(to)) / step.dot(to)).max(LEAST_SHARE);
        // Where there is no ground beyond, a small agent's obstacle is in that very cell, and nothing has measured it
        // unless it is the cell's own.
        let is_known =
            |it: &Obstacle| beyond.is_some() || (share <= 1.0 && it.normal.dot(to) < -0.6 && radius >= 1.0);
        let sure = || {
            if beyond.is_some() { in_cell } else { in_cell.min(self.spare_room(cell, rules) / step.length()) }
        };
        let may_reach = |it: &Obstacle| match is_known(it) {
            true => share <= in_cell || !self.is_contested(cell, heading),
            false => share <= if radius < 1.0 { in_cell } else { sure() },
        };
        let Some(obstacle) = obstacle.filter(may_reach) else {
            return Crossing::at(from + step * sure().max(LEAST_SHARE));
        };
        let point = from + step * share.clamp(LEAST_SHARE, 1.0);
        // A centre needs a little more than the radius, so the crossing may be just past one with no room.
        let (distance, normal) = obstacle.measure(point);
        Crossing { point: point - normal * (distance - radius).max(0.0), normal, side: obstacle.side }
    }

    /// How far an outline may go from a cell's room in a direction of which nothing is known.
    fn spare_room(&self, cell: Cell, rules: &VoxelRules) -> f32 {
        self.clearance(cell).distance() - rules.outline_radius() + DENT
    }

    /// Whether the neighbour towards `heading` is in another tile, or borders on room that the cell does not
    /// join there.
    #[inline]
    fn is_contested(&self, cell: Cell, heading: Heading) -> bool {
        let Some(next) = self.step(cell, heading) else { return false };
        let (tile, position) = (self.window.tile(), self.position(next));
        if !(tile.contains(&position.x) && tile.contains(&position.y)) {
            return true;
        }
        let leads_to_room = |cell, heading| self.step(cell, heading).is_some_and(|it| self.has_room(it));
        let is_apart = |aside| leads_to_room(next, aside) && !leads_to_room(cell, aside);
        leads_to_room(next, heading) || is_apart(heading.left()) || is_apart(heading.right())
    }

    /// How far along `along` the agent's room lasts on the side between `cell` and its neighbour `across`, from
    /// the middle of that side. It is a half if the next side has room too. Both cells give the same answer.
    pub fn room_along_side(&self, cell: Cell, across: Heading, along: Heading, rules: &VoxelRules) -> f32 {
        let (half, step) = (across.offset().as_vec2() / 2.0, along.offset().as_vec2());
        let pair = [(cell, -half), (self.step(cell, across).unwrap_or(cell), half)];
        let next = pair.map(|(cell, centre)| self.step(cell, along).map(|next| (next, centre + step)));
        if next.iter().all(|it| it.is_some_and(|it| self.has_room(it.0))) {
            return 0.5;
        }
        let [near, far] = pair.map(|(cell, centre)| self.surroundings(cell, centre));
        let ahead = next.map(|it| it.and_then(|(cell, centre)| self.surroundings(cell, centre).1));
        let is_measured = |at: usize| ahead[at].is_some() || next[at].is_some_and(|it| self.has_room(it.0));
        // Both ends of a side are found from one point, and so never pass each other.
        let start = (near.0 + far.0).dot(step) / 2.0;
        let sure = start + self.spare_room(pair[0].0, rules).min(self.spare_room(pair[1].0, rules));
        let most = if is_measured(0) && is_measured(1) { 0.5 + INSIDE } else { sure.min(0.5) };
        let entry = |it: &Obstacle| {
            let is_slanting = !it.is_corner && it.normal.x * it.normal.y != 0.0;
            it.entry(step * start, step, rules.outline_radius() - if is_slanting { DENT } else { 0.0 })
        };
        let room = [near.1, far.1, ahead[0], ahead[1]].iter().flatten().map(entry).fold(f32::MAX, f32::min);
        (start + room).min(most).max(start + 1.0 / 32.0)
    }
}
