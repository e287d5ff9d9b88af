//! What can be seen from a point: triangular expansion (Bungiu, Hemmer, Hershberger, Huang and Kröller,
//! "Efficient computation of visibility polygons", 2014), over convex polygons.
//!
//! A cone of sight that has entered a polygon is split among that polygon's portals, and goes on through each.
//! A vertex within the tolerance of a cone's limit is seen, but does not narrow the cone.

use std::hint::select_unpredictable;

use glam::DVec2;
use waymesh_core::Area;
use wide::f64x2;

use super::{BOTH, Dominance, Edge, Ellipse, LEFT, Pair, RIGHT, both, push_if};
use crate::NavMesh;
use crate::filter::FilteredMesh;
use crate::mesh::{Key, Portal};

/// In a search with no landmarks, a sweep is not cut short before it has this many cones. That would save little, and
/// may cost another round.
const FEW_CONES: usize = 16;

/// No sound navmesh gives one sweep this many. Polygons that overlap along their seams could give it no end of them.
const MOST_CONES: usize = 1 << 22;

/// The part of one polygon that is in sight through one chain of portals.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SightCone {
    pub polygon: Key,
    /// The polygon before it. There is none if the origin is on this one.
    pub behind: Key,
    /// The directions of its right and left sides, less than half a turn apart. Zero is no limit.
    pub limits: [DVec2; 2],
    /// The number of the cone on the origin from which it has come.
    pub source: u32,
    /// How many portals it has come through, and its polygon when that was last a power of two. Seams that
    /// overlap by rounding can lead a line round a cycle, which this detects (Brent, 1980).
    hops: u32,
    milestone: Key,
}

/// An end of a portal that is in sight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SeenVertex {
    pub portal: Key,
    /// As the portal has it.
    corner: u32,
    pub source: u32,
    pub end: u8,
}

impl SeenVertex {
    #[inline(always)]
    pub fn corner(&self, mesh: &NavMesh) -> Key {
        match self.corner & Portal::AHEAD {
            0 => Key { index: self.corner, ..self.portal },
            _ => mesh.portal(self.portal).corner(self.portal.slot, self.end.into()),
        }
    }
}

/// The masks of the limits of a cone that a point is inside of.
#[derive(Clone, Copy)]
struct Insideness {
    /// Or outside by no more than the tolerance.
    nearly: u32,
    /// By more than the tolerance. Where the cone is so thin that the point is on both limits, by anything.
    clearly: u32,
}

impl Insideness {
    #[inline(always)]
    fn new(limits: Pair, slack: f64x2, point: DVec2) -> Self {
        let depth = limits.perp_dot(point) * f64x2::from_array([1.0, -1.0]);
        let (clearly, barely) = (depth.simd_gt(slack).to_bitmask(), depth.simd_gt(0.0).to_bitmask());
        Self {
            nearly: (depth + slack).simd_ge(0.0).to_bitmask(),
            clearly: select_unpredictable(clearly == 0, barely, clearly),
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Sweep {
    pub origin: DVec2,
    pub cones: Vec<SightCone>,
    pub vertices: Vec<SeenVertex>,
    /// Working memory: the listed nodes at those vertices, each with its cone's source.
    pub(super) listed: Vec<(Key, u32)>,
    /// Each portal at which a cone has stopped because the cost changes, with that cone.
    pub borders: Vec<(Key, SightCone)>,
    /// Whether a cone has stopped because it left the ellipse.
    pub is_cut_short: bool,
    pub dominance: Dominance,
    /// The rate and area of each polygon that the origin is on.
    sources: Vec<(f32, Area)>,
    tolerance: f64,
}

impl Sweep {
    /// Looks between `limits` from a point of a polygon. If it `spreads`, it also looks into the polygons that
    /// touch the point.
    pub fn run(
        &mut self,
        view: FilteredMesh,
        (polygon, origin): (Key, DVec2),
        limits: [DVec2; 2],
        spreads: bool,
        within: Ellipse,
    ) {
        (self.origin, self.tolerance, self.is_cut_short) = (origin, view.mesh.seam_tolerance(), false);
        self.cones.clear();
        self.vertices.clear();
        self.borders.clear();
        self.sources.clear();
        self.add_source(view, polygon, limits);
        if spreads {
            self.spread(view, limits);
        }
        let mut next = 0;
        while let Some(&cone) = self.cones.get(next).filter(|_| self.cones.len() < MOST_CONES) {
            if next < self.sources.len() {
                self.leave_source(view, &cone, &within);
            } else {
                self.cross(view, &cone, &within);
            }
            next += 1;
        }
    }

    /// The work that it took, where expanding a node by a short stored list is 1.
    #[inline]
    pub fn work(&self) -> usize {
        1 + self.cones.len() / 3
    }

    #[inline]
    pub fn rate(&self, source: u32) -> f32 {
        self.sources[source as usize].0
    }

    #[inline]
    pub fn edge(&self, source: u32, node: Key, at: DVec2, side: u8) -> Edge {
        let (rate, area) = self.sources[source as usize];
        Edge { node, at, rate, area, side }
    }

    /// Whether a point of the cone's polygon is in the cone.
    #[inline]
    pub fn shows(&self, cone: &SightCone, point: DVec2) -> bool {
        let ([right, left], to) = (cone.limits, point - self.origin);
        let [right_slack, left_slack] = self.slack(cone);
        let is_between = (right.perp_dot(to) >= -right_slack) & (to.perp_dot(left) >= -left_slack);
        // The limits of a thin cone also have what is straight behind between them.
        let is_ahead = || right.dot(to).max(left.dot(to)) >= 0.0;
        is_between && is_ahead() || to.length_squared() <= self.tolerance * self.tolerance
    }

    #[inline(always)]
    fn slack(&self, cone: &SightCone) -> [f64; 2] {
        both(cone.limits, |limit| self.tolerance * limit.abs().max_element())
    }

    fn add_source(&mut self, view: FilteredMesh, polygon: Key, limits: [DVec2; 2]) {
        let Some(rate) = view.cost(polygon) else { return };
        let source = self.sources.len() as u32;
        self.cones.push(SightCone {
            polygon,
            behind: Key::NONE,
            limits,
            source,
            hops: 0,
            milestone: polygon,
        });
        self.sources.push((rate, view.mesh.area(polygon)));
    }

    fn spread(&mut self, view: FilteredMesh, limits: [DVec2; 2]) {
        let mut next = 0;
        while let Some(&SightCone { polygon, .. }) = self.cones.get(next) {
            for (_, portal) in view.mesh.tile(polygon.slot).portals_of(polygon.index) {
                if self.is_on(portal) && self.cones.iter().all(|cone| cone.polygon != portal.to) {
                    self.add_source(view, portal.to, limits);
                }
            }
            next += 1;
        }
    }

    #[inline(always)]
    fn is_on(&self, portal: &Portal) -> bool {
        let offset = (portal.right - self.origin).perp_dot(portal.left - self.origin);
        offset <= self.tolerance * f64::from(portal.width) && portal.is_within(self.origin, self.tolerance)
    }

    /// Looks across a polygon that the origin is on. Its portals can be in any direction.
    fn leave_source(&mut self, view: FilteredMesh, cone: &SightCone, within: &Ellipse) {
        for (index, portal) in view.mesh.tile(cone.polygon.slot).portals_of(cone.polygon.index) {
            if !view.admits(portal.to) {
                continue;
            }
            let (key, shown) =
                (Key { index, ..cone.polygon }, both(portal.ends(), |end| self.shows(cone, end)));
            (0..2).for_each(|end| self.see_if(shown[end], cone, (key, portal), end));
            let ends = both(portal.ends(), |end| end - self.origin);
            let is_through = |limit: DVec2| ends[0].perp_dot(limit) > 0.0 && limit.perp_dot(ends[1]) > 0.0;
            let limit = |side: usize| match shown[side] {
                true => Some(ends[side]),
                false => Some(cone.limits[side]).filter(|&limit| is_through(limit)),
            };
            if self.is_on(portal) || ends[0].perp_dot(ends[1]) <= 0.0 {
                self.stops_at_border(view, cone, (key, portal));
            } else if let (Some(right), Some(left)) = (limit(0), limit(1)) {
                self.enter(view, cone, (key, portal), [right, left], within);
            }
        }
    }

    /// Looks across a polygon that the cone has entered through a portal. The processor cannot predict which
    /// portals are in sight, so this takes a jump only to go through one.
    #[inline(always)]
    fn cross(&mut self, view: FilteredMesh, cone: &SightCone, within: &Ellipse) {
        let (first, portals) = view.mesh.tile(cone.polygon.slot).portals_from(cone.polygon.index);
        let (limits, slack, mut skipped) = (Pair::new(cone.limits), f64x2::from_array(self.slack(cone)), 0);
        for number in 0..portals.len().saturating_sub(1) {
            skipped |= usize::from(portals[number].to.packed() == cone.behind.packed());
            let portal = &portals[number + skipped];
            if !view.admits(portal.to) {
                continue;
            }
            let exit = (Key { index: first + (number + skipped) as u32, ..cone.polygon }, portal);
            let ends = [portal.right - self.origin, portal.left - self.origin];
            let [right, left] = both(ends, |end| Insideness::new(limits, slack, end));
            let is_ahead = left.nearly & RIGHT | right.nearly & LEFT == BOTH;
            self.see_if(is_ahead & (right.nearly == BOTH) & !limits.has(ends[0]), cone, exit, 0);
            self.see_if(is_ahead & (left.nearly == BOTH) & !limits.has(ends[1]), cone, exit, 1);
            let is_facing = ends[0].perp_dot(ends[1]) > 0.5 * self.tolerance * f64::from(portal.width);
            if (left.clearly & RIGHT | right.clearly & LEFT == BOTH) & is_facing {
                let limits = [
                    *select_unpredictable(right.clearly & RIGHT != 0, &ends[0], &cone.limits[0]),
                    *select_unpredictable(left.clearly & LEFT != 0, &ends[1], &cone.limits[1]),
                ];
                self.enter(view, cone, exit, limits, within);
            }
        }
    }

    #[inline(always)]
    fn see_if(&mut self, is_seen: bool, cone: &SightCone, (key, portal): (Key, &Portal), end: usize) {
        let vertex =
            SeenVertex { portal: key, corner: portal.corners[end], source: cone.source, end: end as u8 };
        push_if(&mut self.vertices, is_seen, vertex);
    }

    #[inline(always)]
    fn stops_at_border(
        &mut self,
        view: FilteredMesh,
        cone: &SightCone,
        (key, portal): (Key, &Portal),
    ) -> bool {
        let is_border = !view.is_uniform && view.cost(portal.to) != Some(self.rate(cone.source));
        if is_border {
            self.borders.push((key, *cone));
        }
        is_border
    }

    #[inline(always)]
    fn enter(
        &mut self,
        view: FilteredMesh,
        cone: &SightCone,
        exit: (Key, &Portal),
        limits: [DVec2; 2],
        within: &Ellipse,
    ) {
        let polygon = exit.1.to;
        if limits[0].perp_dot(limits[1]) <= 0.0 || polygon.packed() == cone.milestone.packed() {
            return;
        }
        let may_stop = self.dominance.origin_cost.is_none() || self.cones.len() > FEW_CONES;
        if may_stop && !within.touches(Pair::new(exit.1.ends()).minus(self.origin)) {
            self.is_cut_short = true;
        } else if !self.stops_at_border(view, cone, exit)
            && !self.dominance.beats(view.mesh, exit, self.origin, limits, self.rate(cone.source))
        {
            view.mesh.tile(polygon.slot).prefetch_portals_of(polygon.index);
            let hops = cone.hops + 1;
            let milestone = if hops.is_power_of_two() { polygon } else { cone.milestone };
            self.cones.push(SightCone { polygon, behind: cone.polygon, limits, hops, milestone, ..*cone });
        }
    }
}
