//! The vertices near a line.
//!
//! Only a convex corner can be the first thing that a line touches as it moves sideways, and each is the left end of
//! some portal. So this reads portals alone, which a search has just had in the cache, and no walls.

use glam::DVec2;

use crate::filter::FilteredMesh;
use crate::graph::{BOTH, LEFT, Pair, corner_at, push_if};
use crate::mesh::{CornerKind, Key};
use crate::search::NodePool;

/// One end of a portal: 0 is its right, and 1 its left.
#[derive(Clone, Copy, Debug)]
pub(super) struct PortalEnd {
    pub portal: Key,
    pub end: usize,
}

impl PortalEnd {
    pub const NONE: Self = Self { portal: Key::NONE, end: 0 };

    #[inline]
    pub fn polygon(self, view: FilteredMesh) -> Key {
        Key { index: view.mesh.portal(self.portal).from, ..self.portal }
    }

    /// What its own tile knows of it, if the filter cannot change that.
    #[inline]
    fn kind(self, view: FilteredMesh) -> Option<CornerKind> {
        let corner = view.mesh.portal(self.portal).corner(self.portal.slot, self.end);
        let kind = view.mesh.tile(corner.slot).topology.corner_kind(corner.index);
        (kind == CornerKind::Wall || view.admits_all_of(corner.slot)).then_some(kind)
    }

    #[inline]
    pub fn is_surely_on_a_wall(self, view: FilteredMesh) -> bool {
        self.kind(view) == Some(CornerKind::Wall)
    }

    /// It is true of every convex corner, and false of every vertex in open ground.
    pub fn may_be_a_corner(self, view: FilteredMesh) -> bool {
        match self.kind(view) {
            Some(CornerKind::Wall) => true,
            Some(CornerKind::Enclosed) => false,
            // A change of cost is no wall.
            _ => corner_at(FilteredMesh { is_uniform: true, ..view }, self.portal, self.end).is_some(),
        }
    }
}

/// The rectangle that reaches so far beyond a line on all sides.
#[derive(Clone, Copy)]
pub(super) struct Strip {
    pub center: DVec2,
    /// Of length 1.
    pub heading: DVec2,
    pub half_length: f64,
    pub reach: f64,
}

impl Strip {
    #[inline]
    pub fn new([from, to]: [DVec2; 2], reach: f64) -> Self {
        let (heading, length) = (to - from).normalize_and_length();
        Self { center: from.midpoint(to), heading, half_length: length / 2.0, reach }
    }

    /// Whether a segment touches it, and whether the second end is in it. It looks for a separating axis, with no jumps.
    #[inline(always)]
    fn meets(&self, ends: [DVec2; 2]) -> (bool, bool) {
        let (ends, long, wide) =
            (Pair::new(ends).minus(self.center), self.half_length + self.reach, self.reach);
        let (along, aside) = (ends.dot(self.heading), ends.perp_dot(self.heading));
        let beyond = [along.simd_gt(long), along.simd_lt(-long), aside.simd_gt(wide), aside.simd_lt(-wide)];
        let [ahead, behind, right, left] = [0, 1, 2, 3].map(|side| beyond[side].to_bitmask());
        let ([x0, x1], [y0, y1]) = (along.to_array(), aside.to_array());
        let is_past_a_corner = (x0 * y1 - x1 * y0).abs() > long * (y1 - y0).abs() + wide * (x1 - x0).abs();
        let is_apart =
            (ahead == BOTH) | (behind == BOTH) | (right == BOTH) | (left == BOTH) | is_past_a_corner;
        (!is_apart, (ahead | behind | right | left) & LEFT == 0)
    }
}

#[derive(Debug, Default)]
pub(super) struct VertexFinder {
    /// For each polygon, the number of the latest strip that came to it.
    entered: NodePool<u32>,
    strip_count: u32,
    polygons: Vec<Key>,
    found: Vec<(Key, DVec2)>,
}

impl VertexFinder {
    pub fn begin(&mut self, view: FilteredMesh) {
        self.entered.clear(view.mesh.slot_count());
        self.strip_count = 0;
    }

    /// The left ends of the portals in a strip whose line starts on `first`. One may come several times and, by a ramp,
    /// be on another storey.
    #[inline]
    pub fn within(&mut self, view: FilteredMesh, first: Key, strip: &Strip) -> &[(Key, DVec2)] {
        self.strip_count += 1;
        self.polygons.clear();
        self.found.clear();
        self.enter(view, first);
        while let Some(polygon) = self.polygons.pop() {
            for (index, portal) in view.mesh.tile(polygon.slot).portals_of(polygon.index) {
                let (is_touched, has_left_end) = strip.meets(portal.ends());
                if is_touched && view.admits(portal.to) {
                    push_if(&mut self.found, has_left_end, (Key { index, ..polygon }, portal.left));
                    self.enter(view, portal.to);
                }
            }
        }
        &self.found
    }

    #[inline(always)]
    fn enter(&mut self, view: FilteredMesh, polygon: Key) {
        let latest = self.entered.entry(polygon, || view.mesh.tile(polygon.slot).states.len());
        push_if(&mut self.polygons, std::mem::replace(latest, self.strip_count) != self.strip_count, polygon);
    }
}
