//! Finding the polygons under a pushed line.

use std::hint::select_unpredictable;

use glam::DVec2;

use super::RubberBand;
use crate::filter::FilteredMesh;
use crate::graph::Pair;
use crate::mesh::Key;
use crate::path::leg_crossing;
use crate::search::Sightline;

/// Seams that overlap can lead a walk round a cycle, so past this many polygons a flood takes over.
const LONGEST_WALK: usize = 1 << 10;

/// A corner of the line, or a point at which it enters a polygon.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TracedPoint {
    pub at: DVec2,
    pub polygon: Key,
    pub is_corner: bool,
}

impl RubberBand {
    /// The points of the line that was last pushed, after its `start`. Its last corner is on the polygon `end`, if
    /// one is given. `None` if it leaves the ground, which takes ground that is thinner than the tolerance.
    pub fn trace(
        &mut self,
        view: FilteredMesh,
        start: (Key, DVec2),
        end: Option<Key>,
    ) -> Option<&[TracedPoint]> {
        let (mut here, count) = (start, self.line.len());
        self.traced.clear();
        for number in 0..count {
            let (at, end, before) =
                (self.line[number], end.filter(|_| number + 1 == count), self.traced.len());
            let polygon = self.walk(view, here, at).filter(|&polygon| end.is_none_or(|end| end == polygon));
            here = (polygon.or_else(|| self.flood_from(before, view, here, at, end))?, at);
            self.traced.push(TracedPoint { at, polygon: here.0, is_corner: true });
        }
        Some(&self.traced)
    }

    /// Adds the entries on the straight way to a point, and gives the polygon under that. It can fail at a vertex.
    #[inline]
    fn walk(&mut self, view: FilteredMesh, (mut here, from): (Key, DVec2), to: DVec2) -> Option<Key> {
        for _ in 0..LONGEST_WALK {
            let (mut exit, mut is_outside) = (None, false);
            for portal in view.mesh.tile(here.slot).portals_from(here.index).1 {
                let [right, left] = Pair::new(portal.ends()).minus(from).perp_dot(to - from).to_array();
                let is_beyond = (portal.left - portal.right).perp_dot(to - portal.right) < 0.0;
                exit = select_unpredictable(is_beyond & (right >= 0.0) & (left < 0.0), Some(portal), exit);
                is_outside |= is_beyond;
            }
            let Some(portal) = exit else { return (!is_outside).then_some(here) };
            here = Some(portal.to).filter(|&polygon| view.admits(polygon))?;
            let at = leg_crossing(from, to, from, portal.ends());
            self.traced.push(TracedPoint { at, polygon: here, is_corner: false });
        }
        None
    }

    /// Likewise, in place of the points from `first` on.
    #[inline(never)]
    fn flood_from(
        &mut self,
        first: usize,
        view: FilteredMesh,
        (start, from): (Key, DVec2),
        to: DVec2,
        end: Option<Key>,
    ) -> Option<Key> {
        let (mesh, flood, tolerance) = (view.mesh, &mut self.finder.flood, view.mesh.seam_tolerance());
        let is_inside = |(from, next, _): (DVec2, DVec2, _)| {
            (next - from).perp_dot(to - from) >= -tolerance * (next - from).abs().max_element()
        };
        let has_it = |polygon: Key| {
            end.map_or_else(
                || mesh.tile(polygon.slot).topology.edges(polygon.index).all(is_inside),
                |end| end == polygon,
            )
        };
        self.traced.truncate(first);
        if has_it(start) {
            return Some(start);
        }
        let line = Sightline::new(from, to, 1.5 * tolerance);
        flood.begin(view, start);
        let (last, polygon) = loop {
            let (step, polygon) = flood.next()?;
            if step > 0 && has_it(polygon) {
                break (step, polygon);
            }
            flood.spread(view, step, |portal| line.touch(portal).is_some());
        };
        self.traced.extend(flood.tree.back_from(last).filter(|step| step.portal != Key::NONE).map(|step| {
            let at = leg_crossing(from, to, from, mesh.portal(step.portal).ends());
            TracedPoint { at, polygon: step.polygon, is_corner: false }
        }));
        self.traced[first..].reverse();
        Some(polygon)
    }
}
