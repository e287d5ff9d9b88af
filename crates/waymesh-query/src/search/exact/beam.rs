//! The straight lines from one point through one portal.

use glam::DVec2;

use crate::NavMesh;
use crate::mesh::{Key, Portal};
use crate::plan::{crossing, nearest_on_segment};
use crate::search::{Aim, Step};

/// Where beams start: the start itself, the landing of a lane, or a corner that a shortest way goes round.
#[derive(Clone, Copy, Debug)]
pub(super) struct Root {
    pub at: DVec2,
    pub distance: f64,
    /// No way to a goal through here is shorter.
    pub floor: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Beam {
    pub root: Root,
    /// Its right and left edges, from the root. Both are zero if the root is on the polygon ahead.
    pub limits: [DVec2; 2],
    /// Whether each edge passes through that end of the portal, so that a way can turn there.
    pub pinned: [bool; 2],
    pub step: Step,
    pub behind: Key,
    /// How many portals it has come through, and the one at which that was last a power of two. A
    /// line never comes back to a portal, but seams that overlap by rounding can lead it to (Brent, 1980).
    pub hops: u32,
    pub milestone: Key,
}

impl Beam {
    /// From a root that is on the step's polygon.
    pub fn all_round(root: Root, step: Step) -> Self {
        let (limits, pinned) = ([DVec2::ZERO; 2], [false; 2]);
        Self { root, limits, pinned, step, behind: Key::NONE, hops: 0, milestone: Key::NONE }
    }

    /// The distance to a point on the polygon ahead, by way of the lit stretch.
    pub fn distance_to(&self, mesh: &NavMesh, point: DVec2) -> f64 {
        let (root, to) = (self.root, point - self.root.at);
        let hiders = [self.limits[0].perp_dot(to) < 0.0, self.limits[1].perp_dot(to) > 0.0];
        let Some(side) = hiders.iter().position(|&hides| hides) else { return root.distance + to.length() };
        let portal = mesh.portal(self.step.portal);
        let edge = crossing(root.at, self.limits[side], portal.right, portal.left);
        root.distance + root.at.distance(edge) + edge.distance(point)
    }

    /// For each limit, whether the near end of `portal` is within it; and then the same of the far end.
    #[inline(always)]
    pub fn takes_in(&self, portal: &Portal) -> [[bool; 2]; 2] {
        let ([right_limit, left_limit], at) = (self.limits, self.root.at);
        let (right, left) = (portal.right - at, portal.left - at);
        [
            [!turns_left(right, right_limit), !turns_left(left_limit, left)],
            [turns_left(right_limit, left), turns_left(right, left_limit)],
        ]
    }

    /// Whether `portal` lies along either limit, given that each point may be out by `tolerance`.
    #[inline]
    pub fn runs_along(&self, portal: &Portal, tolerance: f64) -> bool {
        let is_on = |limit: DVec2, end: DVec2| {
            let to = end - self.root.at;
            (limit.perp_dot(to).abs() <= tolerance * (limit.abs() + to.abs()).element_sum())
                & (limit.dot(to) > 0.0)
        };
        let is_long = |limit: DVec2| limit.abs().max_element() > 1e3 * tolerance;
        self.limits
            .into_iter()
            .any(|limit| is_on(limit, portal.right) & is_on(limit, portal.left) && is_long(limit))
    }

    /// Sets its pinned limits to `ends`, which are those of its portal from the root.
    #[inline(always)]
    pub fn light(&mut self, ends: [DVec2; 2]) -> Lit {
        let mut lit = Lit { ends, stretch: ends, insets: [0.0; 2] };
        for side in 0..2 {
            if self.pinned[side] {
                self.limits[side] = ends[side];
            } else {
                let span = ends[1 - side] - ends[side];
                let share = ends[side].perp_dot(self.limits[side]) / self.limits[side].perp_dot(span);
                let share = if share > 0.0 { share.min(1.0) } else { 0.0 };
                (lit.stretch[side], lit.insets[side]) = (ends[side] + span * share, share);
            }
        }
        lit
    }
}

/// The stretch of a portal that a beam gets through. Points count from the beam's root.
#[derive(Clone, Copy)]
pub(super) struct Lit {
    ends: [DVec2; 2],
    pub stretch: [DVec2; 2],
    /// How far each end of the stretch is in from that of the portal, as a share of the width.
    pub insets: [f64; 2],
}

impl Lit {
    #[inline]
    pub fn nearest(&self) -> f64 {
        nearest_on_segment(self.stretch[0], self.stretch[1], DVec2::ZERO).length()
    }

    /// The shortest way to `goal` that touches the stretch.
    #[inline(always)]
    pub fn way_to(&self, mut goal: DVec2) -> f64 {
        let ([right, left], span) = (self.stretch, self.ends[1] - self.ends[0]);
        let behind = span.perp_dot(goal - self.ends[0]);
        if behind > 0.0 {
            goal -= span.perp() * (2.0 * behind / span.length_squared());
        }
        let by = |end: DVec2| end.length() + end.distance(goal);
        let ways = [goal.length(), by(right), by(left), by(right)];
        ways[usize::from(right.perp_dot(goal) < 0.0) + 2 * usize::from(left.perp_dot(goal) > 0.0)]
    }

    /// The least distance from `root` to a goal, where the aim is not plain.
    #[inline(never)]
    pub fn by_any_way(self, mesh: &NavMesh, aim: &Aim, slot: u32, root: DVec2) -> f64 {
        let near = self.nearest();
        near + aim.discount * (aim.least_by(mesh, slot, near, |target| self.way_to(target - root)) - near)
    }
}

/// Whether `to` is left of `from` by more than the arithmetic's rounding. Corners on a lattice are
/// often exactly in line, and the beams on both sides of that line must both find them on it.
#[inline]
fn turns_left(from: DVec2, to: DVec2) -> bool {
    from.perp_dot(to) > 1e-12 * from.dot(to).abs()
}
