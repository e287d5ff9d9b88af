//! Finding the polygons under a straight stretch of a route.

use std::hint::select_unpredictable;

use glam::DVec2;

use super::PolygonChannel;
use super::puller::leg_crossing;
use crate::NavMesh;
use crate::filter::FilteredMesh;
use crate::graph::{BOTH, LEFT, Pair};
use crate::mesh::{Key, Portal};
use crate::search::{Flood, Sightline};

/// Seams that overlap can lead a walk round a cycle, so past this many polygons a flood takes over.
const LONGEST_WALK: usize = 1 << 14;

/// A straight line over ground of one cost, from the last polygon of a channel.
pub(crate) struct RouteStretch {
    pub from: DVec2,
    /// If it starts at a corner, the side on which the path has that.
    pub turn: Option<usize>,
    pub to: DVec2,
    pub end: StretchEnd,
    pub rate: f32,
}

/// Which polygons a stretch may end on.
#[derive(Clone, Copy)]
pub(crate) enum StretchEnd {
    /// Any that is round the left end of this portal.
    Vertex(Key),
    /// Those on either side of this portal.
    Portal(Key),
    Polygon(Key),
}

/// A stretch's line, with as much width as the tolerance. Its tests take no jumps.
struct WalkedLine {
    from: DVec2,
    to: DVec2,
    span: DVec2,
    /// What a distance from the line is multiplied by in an [offset](Self::offsets).
    scale: f64,
    tolerance: f64,
    /// The mask of the side on which it has a corner at its start, or 0.
    turn: u32,
}

impl WalkedLine {
    #[inline(always)]
    fn new(&RouteStretch { from, to, turn, .. }: &RouteStretch, tolerance: f64) -> Self {
        let (span, turn) = (to - from, turn.map_or(0, |side| 1 << side));
        Self { from, to, span, scale: span.abs().max_element(), tolerance, turn }
    }

    #[inline(always)]
    fn ends_at_its_end(&self, portal: &Portal) -> u32 {
        Pair::new(portal.ends()).minus(self.to).within(self.tolerance)
    }

    /// How far a portal's `ends`, measured from its start, are to its right.
    #[inline(always)]
    fn offsets(&self, ends: Pair) -> [f64; 2] {
        ends.perp_dot(self.span).to_array()
    }

    /// The mask of the end that is at the corner where it starts, or 0.
    #[inline(always)]
    fn at_the_turn(&self, ends: Pair) -> u32 {
        let near = ends.within(self.tolerance);
        select_unpredictable(self.turn == 0, 0, near & near.wrapping_neg())
    }

    #[inline(always)]
    fn goes_through(&self, portal: &Portal) -> bool {
        let (ends, slack) = (Pair::new(portal.ends()).minus(self.from), self.tolerance * self.scale);
        let ([right, left], at_the_turn) = (self.offsets(ends), self.at_the_turn(ends));
        let is_across = (right >= -slack) & (left <= slack) & (right - left > slack);
        // Going round the corner can start with portals that point backwards.
        let points_back = ends.dot(self.span).simd_lt(0.0).to_bitmask() & (BOTH ^ self.turn) != 0;
        (at_the_turn == 0) & is_across | (at_the_turn & self.turn != 0) & (is_across | points_back)
    }

    /// Where it goes through a portal, and whether that is within `rounding` of it. `None` if it ends before.
    #[inline(always)]
    fn crossing(&self, portal: &Portal, rounding: f64) -> Option<(DVec2, bool)> {
        let (ends, across) = (Pair::new(portal.ends()).minus(self.from), portal.left - portal.right);
        let ([right, left], turns) = (self.offsets(ends), self.at_the_turn(ends) != 0);
        let at = portal.right + across * (right / (right - left)).clamp(0.0, 1.0);
        let is_within = (right >= -rounding * self.scale) & (left <= rounding * self.scale);
        let is_reached = turns | (across.perp_dot(self.to - portal.right) < 0.0);
        is_reached.then_some((*select_unpredictable(turns, &self.from, &at), turns | is_within))
    }
}

impl PolygonChannel {
    /// Adds the polygons under `stretch`, and says whether it got to the end.
    #[inline]
    pub fn walk(&mut self, view: FilteredMesh, stretch: &RouteStretch, flood: &mut Flood) -> bool {
        if !view.is_uniform && view.cost(self.last()) != Some(stretch.rate) {
            self.cross_border(view, stretch, flood);
        }
        let count = self.polygons.len();
        self.follow_line(view, stretch) || {
            self.truncate(count);
            self.flood_line(view, stretch, flood)
        }
    }

    /// Goes round the start of `stretch` to the ground that it runs over.
    fn cross_border(&mut self, view: FilteredMesh, stretch: &RouteStretch, flood: &mut Flood) {
        let (mesh, tolerance) = (view.mesh, self.walk_tolerance);
        flood.fill(view, self.last(), |portal| portal.is_within(stretch.from, tolerance));
        let ahead = stretch.from + (stretch.to - stretch.from).clamp_length_max(16.0 * tolerance);
        let fitting = (0..).zip(flood.polygons()).filter(|found| view.cost(found.1) == Some(stretch.rate));
        let apart =
            fitting.map(|(step, polygon)| (step, mesh.nearest_in(polygon, ahead).distance_squared(ahead)));
        if let Some((step, _)) = apart.min_by(|a, b| a.1.total_cmp(&b.1)) {
            self.extend_to(mesh, &flood.tree, step, stretch.from);
        }
    }

    /// Takes the one portal of each polygon that the line goes through. This can fail where it grazes a vertex.
    #[inline(always)]
    pub fn follow_line(&mut self, view: FilteredMesh, stretch: &RouteStretch) -> bool {
        let (mesh, line) = (view.mesh, WalkedLine::new(stretch, self.walk_tolerance));
        let ends_on = match stretch.end {
            StretchEnd::Vertex(_) => [Key::NONE; 2],
            StretchEnd::Portal(key) => [Key { index: mesh.portal(key).from, ..key }, mesh.portal(key).to],
            StretchEnd::Polygon(polygon) => [polygon; 2],
        };
        let has_one_rate = view.admits_all && view.is_uniform;
        let (mut here, mut behind, mut has_had_a_choice) = (self.last(), Key::NONE, false);
        for _ in 0..LONGEST_WALK {
            if (ends_on[0].packed() == here.packed()) | (ends_on[1].packed() == here.packed()) {
                return true;
            }
            let (first, portals) = mesh.tile(here.slot).portals_from(here.index);
            let (mut exit, mut exit_count) = (0, 0);
            for (number, portal) in portals.iter().enumerate() {
                if let (StretchEnd::Vertex(target), ends @ 1..) = (stretch.end, line.ends_at_its_end(portal))
                {
                    // Two storeys can leave one edge, and have a vertex each in the same place.
                    let (key, end) =
                        (Key { index: first + number as u32, ..here }, usize::from(ends == LEFT));
                    let rise = || (mesh.end_height(key, end) - mesh.end_height(target, 1)).abs();
                    return !has_had_a_choice || rise() <= mesh.agent_type().max_climb;
                }
                let is_exit = line.goes_through(portal)
                    & (portal.to.packed() != behind.packed())
                    & (has_one_rate || view.cost(portal.to) == Some(stretch.rate));
                exit = select_unpredictable(is_exit & (exit_count == 0), number, exit);
                exit_count += u32::from(is_exit);
            }
            let Some(portal) = portals.get(exit).filter(|_| exit_count > 0) else { return false };
            let Some((entry, is_taut)) = line.crossing(portal, self.tolerance / 2.0) else { return false };
            self.is_taut &= is_taut;
            self.push(Key { index: first + exit as u32, ..here }, portal, entry);
            (here, behind, has_had_a_choice) = (portal.to, here, has_had_a_choice | (exit_count > 1));
        }
        false
    }

    #[inline(never)]
    fn flood_line(&mut self, view: FilteredMesh, stretch: &RouteStretch, flood: &mut Flood) -> bool {
        let (mesh, tolerance) = (view.mesh, self.walk_tolerance);
        let line = Sightline::new(stretch.from, stretch.to, tolerance);
        if !view.is_uniform {
            self.cross_border(view, stretch, flood);
        }
        flood.fill(view, self.last(), |portal| {
            line.touch(portal).is_some() && view.cost(portal.to) == Some(stretch.rate)
        });
        let target = match stretch.end {
            StretchEnd::Vertex(key) | StretchEnd::Portal(key) => Key { index: mesh.portal(key).from, ..key },
            StretchEnd::Polygon(polygon) => polygon,
        };
        let has_the_end = |polygon| mesh.nearest_in(polygon, stretch.to).distance(stretch.to) <= tolerance;
        let Some(mut last) =
            flood.step_into(target).or_else(|| Some(flood.polygons().position(has_the_end)? as u32))
        else {
            return false;
        };
        while let step = flood.tree.steps[last as usize]
            && step.portal != Key::NONE
            && mesh.portal(step.portal).is_within(stretch.to, tolerance)
        {
            last = step.parent;
        }
        self.extend_along(mesh, stretch, flood, last);
        if !matches!(stretch.end, StretchEnd::Polygon(_)) {
            // The next stretch goes on round the end as far as it needs to.
            return true;
        }
        flood.fill(view, self.last(), |portal| portal.is_within(stretch.to, tolerance));
        flood.step_into(target).inspect(|&last| self.extend_to(mesh, &flood.tree, last, stretch.to)).is_some()
    }

    fn extend_along(&mut self, mesh: &NavMesh, stretch: &RouteStretch, flood: &Flood, last: u32) {
        let (first, was_taut) = (self.portals.len(), self.is_taut);
        self.extend_to(mesh, &flood.tree, last, stretch.from);
        let (line, mut entry) =
            (Sightline::new(stretch.from, stretch.to, self.tolerance / 2.0), stretch.from);
        self.is_taut =
            was_taut && self.portal_keys[first..].iter().all(|&key| line.touch(mesh.portal(key)).is_some());
        for (hint, &portal) in self.hints[first..].iter_mut().zip(&self.portals[first..]) {
            entry = leg_crossing(stretch.from, stretch.to, entry, portal);
            *hint = entry;
        }
    }
}
