//! What each cell knows of its nearest obstacle, and the true edge of the ground that follows from it.
//!
//! Besides the distance, a cell keeps the direction, and whether the obstacle is a corner or a side. That
//! gives the clearance of any point near the centre, and so where it crosses the agent's radius: the
//! Hermite data of dual contouring (Ju, Losasso, Schaefer and Warren, 2002).

use fearless_simd::{Simd, f32x8, i32x8, mask32x8, prelude::*};
use glam::Vec2;

use crate::{Cell, Ground, Heading, LANES, VoxelRules};

/// How far from the centre a point may be and still lie safely inside its cell.
pub(crate) const INSIDE: f32 = 0.47;
/// How far from the centre an outline may go and still keep clear of one in the next cell.
const APART: f32 = 0.4375;
/// The least share of the way to a neighbour that an outline goes, so that every cell keeps some ground.
const LEAST_SHARE: f32 = 0.08;
/// How far into the radius an outline goes where it must have a vertex on a slanting wall. Rounding
/// then cannot make that vertex a corner for paths to turn at.
pub const DENT: f32 = 0.04;

const NO_SIDE: i32 = -2;

/// A squared distance as the high bits of an `f32`, and the rest in the low ones. The least of several
/// integers is then the nearest obstacle, in whatever order they come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Clearance(pub(crate) i32);

impl Clearance {
    /// A direction is its x on the diamond |x| + |z| = 1, in this many steps to the unit, and the sign of its z.
    const X_STEPS: i32 = 255;
    const X: i32 = 0x1ff;
    const TOWARDS_MINUS_Z: i32 = 1 << 9;
    const AT_CORNER: i32 = 1 << 10;
    const ROUGH: i32 = 1 << 11;
    /// In place of a direction: the cell has room only on a [`Ridge`], which holds its true clearance.
    const ON_RIDGE: i32 = Self::X;
    const SQUARED: i32 = !0xfff;

    pub(crate) fn of(distance: f32) -> Self {
        Self((distance * distance).to_bits() as i32 & Self::SQUARED)
    }

    /// Of eight points with these offsets from an obstacle, whose squared lengths are `squared`.
    #[inline(always)]
    pub(crate) fn of_lanes<S: Simd>(
        squared: f32x8<S>,
        [x, z]: [f32x8<S>; 2],
        at_corner: mask32x8<S>,
        is_rough: bool,
    ) -> i32x8<S> {
        let (steps, zero) = (Self::X_STEPS as f32, i32x8::splat(x.simd, 0));
        let middle = steps + 0.5 + if is_rough { Self::ROUGH as f32 } else { 0.0 };
        let direction = (x * steps / (x.abs() + z.abs() + 1e-9) + middle).to_int::<i32x8<S>>();
        let flags = z.simd_lt(0.0).select(zero + Self::TOWARDS_MINUS_Z, zero)
            | at_corner.select(zero + Self::AT_CORNER, zero);
        (squared.bitcast::<i32x8<S>>() & Self::SQUARED) | flags | direction
    }

    pub(crate) fn on_ridge(self) -> Self {
        Self(self.0 | Self::ON_RIDGE)
    }

    /// Whether the obstacle's place is known only to within a cell.
    #[inline(always)]
    pub(crate) fn is_rough(self) -> bool {
        self.0 & Self::ROUGH != 0
    }

    /// Away from the obstacle, in steps.
    #[inline(always)]
    pub(crate) fn direction(self) -> glam::IVec2 {
        let x = (self.0 & Self::X) - Self::X_STEPS;
        let z = Self::X_STEPS - x.abs();
        glam::IVec2::new(x, if self.0 & Self::TOWARDS_MINUS_Z == 0 { z } else { -z })
    }

    #[inline(always)]
    fn distance(self) -> f32 {
        // Rounding gives back the exact distance to a wall that runs along the grid.
        (f32::from_bits((self.0 & Self::SQUARED) as u32).sqrt() * 256.0 + 0.6) as i32 as f32 / 256.0
    }

    /// `None` if the centre is on the obstacle or in it, and so has no direction from it.
    #[inline(always)]
    pub(crate) fn obstacle(self, centre: Vec2) -> Option<Obstacle> {
        let distance = self.distance();
        (distance > 0.0).then(|| {
            let normal = self.direction().as_vec2().normalize();
            let point = centre - normal * distance;
            let is_corner = self.0 & Self::AT_CORNER != 0;
            Obstacle {
                point,
                normal,
                is_corner,
                side: if is_corner { NO_SIDE } else { self.0 & !Self::SQUARED },
            }
        })
    }
}

/// The point of an obstacle that is nearest to some centre.
#[derive(Clone, Copy)]
pub(crate) struct Obstacle {
    pub point: Vec2,
    pub normal: Vec2,
    /// If not, it is on a side, which is taken to go on both ways.
    pub is_corner: bool,
    side: i32,
}

impl Obstacle {
    /// How far `point` is from it, and in which direction.
    #[inline(always)]
    pub fn measure(&self, point: Vec2) -> (f32, Vec2) {
        let offset = point - self.point;
        if self.is_corner {
            let distance = offset.length();
            (distance, offset / distance.max(1e-6))
        } else {
            (offset.dot(self.normal), self.normal)
        }
    }

    /// The same, but with a side ending soon if `point` is far along it: it may be a short one.
    pub fn seen_from(self, point: Vec2) -> Self {
        const TRUSTED: f32 = 0.35;
        let along = self.normal.perp_dot(point - self.point);
        if self.is_corner || along.abs() <= TRUSTED {
            return self;
        }
        // From well off to one side, a longer side would stand right in the way.
        let end = if along.abs() > 1.2 { 0.0 } else { TRUSTED.copysign(along) };
        Self { point: self.point + self.normal.perp() * end, is_corner: true, ..self }
    }

    /// The share of `step` after which a point that leaves `from` is within `radius` of it.
    #[inline(always)]
    fn entry(&self, from: Vec2, step: Vec2, radius: f32) -> f32 {
        let offset = from - self.point;
        if self.is_corner {
            let (nearing, outside) = (-offset.dot(step), offset.length_squared() - radius * radius);
            let discriminant = nearing * nearing - step.length_squared() * outside;
            if nearing > 0.0 && discriminant >= 0.0 {
                outside / (nearing + discriminant.sqrt())
            } else {
                f32::MAX
            }
        } else {
            let nearing = -step.dot(self.normal);
            if nearing > 0.0 { (offset.dot(self.normal) - radius) / nearing } else { f32::MAX }
        }
    }
}

/// Where the agent has room in a cell whose centre has none: on the line midway between two obstacles.
#[derive(Clone, Copy)]
pub(crate) struct Ridge {
    pub index: usize,
    /// From the centre.
    pub point: Vec2,
    pub at_centre: Clearance,
}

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
    /// Whether the agent fits on the cell, once the ground is eroded.
    #[inline(always)]
    pub fn has_room(&self, cell: Cell) -> bool {
        self.clearance(cell) >= self.least_clearance
    }

    /// The same, for the eight cells from `index` on.
    #[inline(always)]
    pub fn have_room<S: Simd>(&self, simd: S, index: usize) -> mask32x8<S> {
        i32x8::from_slice(simd, &self.clearances[index..index + LANES]).simd_ge(self.least_clearance.0)
    }

    /// Which of those cells have room, or lack no more than a [`Ridge`] can make up for.
    #[inline(always)]
    pub(crate) fn nearly_have_room<S: Simd>(&self, simd: S, index: usize) -> mask32x8<S> {
        i32x8::from_slice(simd, &self.clearances[index..index + LANES]).simd_ge(self.least_by_a_ridge.0)
    }

    #[inline(always)]
    pub(crate) fn clearance(&self, cell: Cell) -> Clearance {
        Clearance(self.clearances[self.index(cell)])
    }

    /// Whether the edge of the agent's room is known only to within a cell, at a side of a cell.
    #[inline]
    pub fn is_rough_beyond(&self, cell: Cell, heading: Heading) -> bool {
        self.clearance(self.step(cell, heading).unwrap_or(cell)).is_rough()
    }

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

    /// A point of the cell where the agent has room if it has any, and the obstacle nearest to the
    /// cell's centre, which is given.
    #[inline(always)]
    fn surroundings(&self, cell: Cell, centre: Vec2) -> (Vec2, Option<Obstacle>) {
        let clearance = self.clearance(cell);
        if clearance.0 & Clearance::X == Clearance::ON_RIDGE {
            let ridge = self.ridges[self.ridges.partition_point(|it| it.index < self.index(cell))];
            return (centre + ridge.point, ridge.at_centre.obstacle(centre));
        }
        (centre, if clearance < self.most_clearance { clearance.obstacle(centre) } else { None })
    }

    /// A point of the cell where the agent has room if it has any, from the window's corner.
    pub fn place_in(&self, cell: Cell) -> Vec2 {
        self.surroundings(cell, self.position(cell).as_vec2() + 0.5).0
    }

    /// How far a point, counted from the centre of the cell that it is in, is from the obstacles of the four
    /// centres round it.
    pub fn clearance_at(&self, cell: Cell, point: Vec2) -> f32 {
        let along_x = if point.x < 0.0 { Heading::MinusX } else { Heading::PlusX };
        let along_z = if point.y < 0.0 { Heading::MinusZ } else { Heading::PlusZ };
        let rows = [Some(cell), self.step(cell, along_z)].into_iter().flatten();
        let cells = rows.flat_map(|it| [Some(it), self.step(it, along_x)]).flatten();
        let distance = |other: Cell| {
            let centre = (self.position(other) - self.position(cell)).as_vec2();
            let unmeasured = if self.has_room(other) { f32::MAX } else { centre.distance(point) };
            self.surroundings(other, centre).1.map_or(unmeasured, |obstacle| obstacle.measure(point).0)
        };
        cells.map(distance).fold(f32::MAX, f32::min)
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
        // Where there is no ground beyond, a small agent's obstacle is in that very cell.
        let is_known =
            |it: &Obstacle| beyond.is_some() || (share <= 1.0 && it.normal.dot(to) < -0.6 && radius >= 1.0);
        let may_reach =
            |it: &Obstacle| share <= in_cell || (is_known(it) && !self.is_contested(cell, heading));
        let Some(obstacle) = obstacle.filter(may_reach) else {
            let sure = if beyond.is_some() { in_cell } else { self.spare_room(cell, rules) / step.length() };
            return Crossing::at(from + step * in_cell.min(sure).max(LEAST_SHARE));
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
