//! Replaces a line of many points with few segments that stay near it.
//!
//! The change of least area is made first (Visvalingam and Whyatt, "Line generalisation by repeated
//! elimination of points", 1993). It either skips a corner, or mitres two by extending the edges on their
//! outer sides, as a progressive hull does (Sander and others, "Silhouette clipping", 2000). A mitre leaves
//! straight walls just where they are, and turns an arc round an obstacle into one corner.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;
use waymesh_voxel::LatticePoint;

/// How far along a wall a junction may move to share a corner with it, in cells.
const JUNCTION_RANGE: f32 = 4.0;
/// Area gained from the agent's radius counts this many times, so that a mitre is tried before it.
const GAIN_WEIGHT: f32 = 4.0;
/// On a ragged line, it is the area of a mitre that counts for more.
const RAGGED_MITRE_WEIGHT: f32 = 16.0;
const NO_CHANGE: u32 = u32::MAX;

/// How far the line may pass from a point, in cells. The ground is on the line's left.
#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    pub left: f32,
    pub right: f32,
    /// The most ground that one change may cut off, so that none takes a long sliver from a straight wall.
    pub area: f32,
    /// Whether the line has many small teeth. They are best skipped first: a mitre between two uses up the tolerance.
    pub is_ragged: bool,
}

impl Tolerance {
    pub fn within(distance: f32) -> Self {
        Self { left: distance, right: distance, area: f32::MAX, is_ragged: false }
    }
}

/// What a corner is needed for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Plain,
    /// A loop's start, which any corner can be.
    Start,
    /// A junction that is now about here, and that a corner nearby can take over.
    Junction(Vec2),
    Fixed,
}

#[derive(Clone, Copy)]
pub(super) struct Point {
    /// In cells, at whole steps.
    pub at: Vec2,
    pub side: u32,
    pub tolerance: Tolerance,
    pub role: Role,
}

#[derive(Clone, Copy)]
struct Corner {
    at: Vec2,
    /// The point that it stands for.
    point: u32,
    previous: u32,
    next: u32,
    role: Role,
    /// The bits of the area that skipping it would change, and mitring it with the next.
    areas: [u32; 2],
}

#[derive(Default)]
pub(super) struct Simplifier {
    /// A loop, or a line whose ends are fixed. The first is never plain.
    pub points: Vec<Point>,
    corners: Vec<Corner>,
    /// The corner that has the first point's role.
    first: u32,
    count: usize,
    /// An area, a corner and the kind of change, so that they sort as one integer.
    changes: BinaryHeap<Reverse<u64>>,
    bounds: [f32; 2],
}

impl Simplifier {
    /// The corners that are left, in order, each with the side and role that it has come to have. With
    /// `bounds`, corners may be mitred within that range of each coordinate.
    pub fn simplify(&mut self, bounds: Option<[f32; 2]>) -> impl Iterator<Item = Point> {
        let count = self.points.len() as u32;
        (self.first, self.count, self.bounds) = (0, count as usize, bounds.unwrap_or([1.0, 0.0]));
        self.corners.clear();
        self.corners.extend((0..count).zip(&self.points).map(|(point, &Point { at, role, .. })| {
            let (previous, next) = (point.checked_sub(1).unwrap_or(count - 1), point + 1);
            Corner {
                at,
                point,
                previous,
                next: if next == count { 0 } else { next },
                role,
                areas: [NO_CHANGE; 2],
            }
        }));
        for corner in 0..count {
            self.offer_skip(corner);
            self.offer_mitre(corner);
        }
        let is_loop = self.points[count as usize - 1].role != Role::Fixed;
        while let Some(Reverse(change)) = self.changes.pop() {
            let (area, corner, kind) = ((change >> 32) as u32, change as u32 >> 1, change as usize & 1);
            if self.corner(corner).areas[kind] == area && !(is_loop && self.count <= 3) {
                self.corners[corner as usize].areas[kind] = NO_CHANGE;
                if kind == 0 { self.try_skip(corner) } else { self.try_mitre(corner) }
            }
        }
        let left = std::iter::successors(Some(self.corner(self.first)), |it| Some(self.corner(it.next)));
        left.take(self.count).map(|it| Point { at: it.at, role: it.role, ..self.points[it.point as usize] })
    }

    #[inline(always)]
    fn corner(&self, corner: u32) -> &Corner {
        &self.corners[corner as usize]
    }

    #[inline(always)]
    fn offer(&mut self, corner: u32, kind: usize, area: Option<f32>) {
        let area = area.map_or(NO_CHANGE, f32::to_bits);
        if std::mem::replace(&mut self.corners[corner as usize].areas[kind], area) != area
            && area != NO_CHANGE
        {
            self.changes.push(Reverse(u64::from(area) << 32 | u64::from(corner << 1) | kind as u64));
        }
    }

    #[inline]
    fn offer_skip(&mut self, number: u32) {
        let corner = self.corner(number);
        let (from, to) = (self.corner(corner.previous).at, self.corner(corner.next).at);
        let (gained, tolerance) =
            ((to - from).perp_dot(corner.at - from), self.points[corner.point as usize].tolerance);
        let most = if gained > 0.0 { tolerance.right } else { tolerance.left };
        let weight = if gained > 0.0 && !tolerance.is_ragged { GAIN_WEIGHT } else { 1.0 };
        let is_near = gained * gained <= most * most * from.distance_squared(to)
            && -gained <= 2.0 * tolerance.area
            && from != to;
        self.offer(number, 0, (is_near && corner.role != Role::Fixed).then_some(gained.abs() * weight));
    }

    #[inline]
    fn offer_mitre(&mut self, number: u32) {
        self.offer(number, 1, self.mitre(number).map(|it| it.1));
    }

    /// Where the edges before `number` and after the next corner meet, and a price for the area that this cuts off.
    /// One of those edges at least gets longer, and so one of the corners at least is reflex.
    #[inline(always)]
    fn mitre(&self, number: u32) -> Option<(Vec2, f32)> {
        let (one, other) = (self.corner(number), self.corner(self.corner(number).next));
        let (arriving, leaving) =
            (one.at - self.corner(one.previous).at, self.corner(other.next).at - other.at);
        let (between, turn) = (other.at - one.at, arriving.perp_dot(leaving));
        let (first_turn, second_turn) = (arriving.perp_dot(between), between.perp_dot(leaving));
        // How much longer each gets, as a share of its length.
        let (ahead, behind) = (second_turn / turn, first_turn / turn);
        let (lost, tolerance) = (-ahead * first_turn, self.points[one.point as usize].tolerance);
        let may_merge = |a: Role, b: Role| (a == Role::Plain) & (b != Role::Fixed);
        let is_sound = (ahead.min(behind) > -0.95) & (first_turn.min(second_turn) < 0.0) & (lost > 0.0);
        let is_small = (lost <= 2.0 * tolerance.area)
            & (lost * lost <= 4.0 * tolerance.left * tolerance.left * between.length_squared());
        (is_sound & is_small && (may_merge(one.role, other.role) || may_merge(other.role, one.role)))
            .then_some((
                one.at + arriving * ahead,
                if tolerance.is_ragged { lost * RAGGED_MITRE_WEIGHT } else { lost },
            ))
    }

    /// The points that the corners from `first` to `last` stand for.
    #[inline(always)]
    fn points_from(&self, first: &Corner, last: &Corner) -> [&[Point]; 2] {
        let (first, last) = (first.point as usize, last.point as usize);
        if first <= last {
            [&self.points[first..=last], &[]]
        } else {
            [&self.points[first..], &self.points[..=last]]
        }
    }

    fn try_skip(&mut self, number: u32) {
        let corner = *self.corner(number);
        let (from, to) = (self.corner(corner.previous), self.corner(corner.next));
        let (direction, length) = (to.at - from.at).normalize_and_length();
        let is_near = |point: &Point| {
            let (offset, Tolerance { left, right, .. }) = (point.at - from.at, point.tolerance);
            let (along, aside) = (direction.dot(offset), direction.perp_dot(offset));
            (aside <= right) & (-aside <= left) & (-along <= left) & (along - length <= left)
        };
        if self.points_from(from, to).iter().all(|points| points.iter().all(is_near))
            && let Some(heir) = self.heir_of(&corner)
        {
            self.remove(number, heir);
            [corner.previous, corner.next].into_iter().for_each(|it| self.offer_skip(it));
            let before = self.corner(corner.previous).previous;
            [before, corner.previous, corner.next].into_iter().for_each(|it| self.offer_mitre(it));
        }
    }

    /// The neighbour that can take over a corner's role.
    fn heir_of(&self, corner: &Corner) -> Option<u32> {
        let (home, range) = match corner.role {
            Role::Plain => return Some(corner.next),
            Role::Junction(home) => (home, JUNCTION_RANGE),
            Role::Start | Role::Fixed => (corner.at, f32::MAX),
        };
        let distance = |it: u32| self.corner(it).at.distance(home);
        let able = [corner.previous, corner.next].into_iter();
        able.filter(|&it| self.corner(it).role == Role::Plain && distance(it) <= range)
            .min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    fn try_mitre(&mut self, number: u32) {
        let Some((tip, _)) = self.mitre(number) else { return };
        let (corner, tip) = (*self.corner(number), snapped(tip));
        let Some(point) = self.point_for(tip, &corner, self.corner(corner.next)) else { return };
        if tip.min_element() < self.bounds[0] || tip.max_element() > self.bounds[1] {
            return;
        }
        self.remove(corner.next, number);
        let kept = &mut self.corners[number as usize];
        (kept.at, kept.point) = (tip, point);
        let (previous, next) = (kept.previous, kept.next);
        [previous, number, next].into_iter().for_each(|it| self.offer_skip(it));
        [self.corner(previous).previous, previous, number, next]
            .into_iter()
            .for_each(|it| self.offer_mitre(it));
    }

    /// The point that `tip` would stand for, if it can take the place of two corners.
    fn point_for(&self, tip: Vec2, one: &Corner, other: &Corner) -> Option<u32> {
        let (before, after) = (self.corner(one.previous), self.corner(other.next));
        let (is_first_reflex, is_second_reflex) = (
            (one.at - before.at).perp_dot(other.at - one.at) < 0.0,
            (other.at - one.at).perp_dot(after.at - other.at) < 0.0,
        );
        let keeps_near = |[from, to]: [Vec2; 2], points: [&[Point]; 2]| {
            let direction = (to - from).normalize_or_zero();
            let is_near = |it: &Point| direction.perp_dot(from - it.at) <= it.tolerance.left;
            points.iter().all(|points| points.iter().all(is_near))
        };
        match (is_first_reflex, is_second_reflex) {
            (true, true) => self.point_by(tip, one, other),
            (true, false) => {
                keeps_near([before.at, tip], self.points_from(one, after)).then_some(other.point)
            }
            (false, _) => keeps_near([tip, after.at], self.points_from(before, other)).then_some(one.point),
        }
    }

    /// The point between two corners that is nearest to `tip`, if the line there is near enough to it.
    fn point_by(&self, tip: Vec2, first: &Corner, last: &Corner) -> Option<u32> {
        let points = self.points_from(first, last).into_iter().flatten().zip(first.point as usize..);
        let distance = |it: &(&Point, usize)| it.0.at.distance_squared(tip).to_bits();
        let ((nearest, number), count) = (points.min_by_key(distance)?, self.points.len());
        let is_near = |other: usize| {
            let (offset, along) = (tip - nearest.at, self.points[other % count].at - nearest.at);
            let share = (offset.dot(along) / along.length_squared().max(1e-6)).clamp(0.0, 1.0);
            (offset - along * share).length() <= nearest.tolerance.left
        };
        (is_near(number + 1) || is_near(number + count - 1)).then_some((number % count) as u32)
    }

    fn remove(&mut self, number: u32, heir: u32) {
        let Corner { previous, next, role, .. } = *self.corner(number);
        self.corners[previous as usize].next = next;
        self.corners[next as usize].previous = previous;
        self.corners[number as usize].areas = [NO_CHANGE; 2];
        self.count -= 1;
        if role != Role::Plain {
            self.corners[heir as usize].role = role;
        }
        if self.first == number {
            self.first = heir;
        }
    }
}

/// The nearest point at whole steps.
#[inline(always)]
pub(super) fn snapped(point: Vec2) -> Vec2 {
    // The sum has no bits left for less than a step.
    const LARGE: f32 = (3 << 22 >> LatticePoint::STEP_BITS) as f32;
    point + LARGE - LARGE
}
