//! What each cell knows of its nearest obstacle, and the true edge of the ground that follows from it.
//!
//! Besides the distance, a cell keeps the direction, and whether the obstacle is a corner or a side. That
//! gives the clearance of any point near the centre, and so where it crosses the agent's radius: the
//! Hermite data of dual contouring (Ju, Losasso, Schaefer and Warren, 2002).

mod crossing;

use fearless_simd::{Simd, f32x8, i32x8, mask32x8, prelude::*};
use glam::Vec2;

use crate::{Cell, Ground, Heading, LANES};
pub use crossing::{Crossing, DENT};

/// How far from the centre a point may be and still lie safely inside its cell.
pub(crate) const INSIDE: f32 = 0.47;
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

    /// Whether the obstacle nearest to the cell is known only to within a cell.
    #[inline(always)]
    pub fn is_rough(&self, cell: Cell) -> bool {
        self.clearance(cell).is_rough()
    }

    /// Whether the obstacle beyond a side of the cell is a corner, and another that is not rough ends the agent's room within `width` cells
    /// on the way straight out from it.
    #[inline]
    pub fn is_corner_of_a_gap(&self, mut cell: Cell, heading: Heading, width: f32) -> bool {
        let beyond = self.clearance(self.step(cell, heading).unwrap_or(cell));
        if beyond.0 & Clearance::AT_CORNER == 0 {
            return false;
        }
        let direction = beyond.direction().as_vec2();
        let stride = direction / direction.abs().max_element();
        // How far the ray is from the centre of the cell that it has come to.
        let mut offset = Vec2::ZERO;
        let whole = |cells: f32| i32::from(cells >= 0.5) - i32::from(cells <= -0.5);
        for _ in 0..(width / stride.length()) as u32 {
            offset += stride;
            let step = glam::IVec2::new(whole(offset.x), whole(offset.y));
            offset -= step.as_vec2();
            match self.neighbour(cell, step) {
                Some(next) if self.has_room(next) => cell = next,
                next => return next.is_some_and(|it| !self.is_rough(it)),
            }
        }
        false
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
        let distance = |other: Option<Cell>| {
            let Some(other) = other else { return f32::MAX };
            let centre = (self.position(other) - self.position(cell)).as_vec2();
            let unmeasured = || if self.has_room(other) { f32::MAX } else { centre.distance(point) };
            self.surroundings(other, centre).1.map_or_else(unmeasured, |obstacle| obstacle.measure(point).0)
        };
        let in_row =
            |first: Option<Cell>| distance(first).min(distance(first.and_then(|it| self.step(it, along_x))));
        in_row(Some(cell)).min(in_row(self.step(cell, along_z)))
    }
}
