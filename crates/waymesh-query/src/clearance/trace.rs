//! Finding the polygons under a pushed line.

use glam::DVec2;

use super::RubberBand;
use crate::filter::FilteredMesh;
use crate::mesh::Key;
use crate::path::leg_crossing;
use crate::search::Sightline;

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
            let at = self.line[number];
            here = (self.walk(view, here, at, end.filter(|_| number + 1 == count))?, at);
            self.traced.push(TracedPoint { at, polygon: here.0, is_corner: true });
        }
        Some(&self.traced)
    }

    /// Adds the entries on the straight way to a point, and gives the polygon under that.
    fn walk(
        &mut self,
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
        let first = self.traced.len();
        self.traced.extend(flood.tree.back_from(last).filter(|step| step.portal != Key::NONE).map(|step| {
            let at = leg_crossing(from, to, from, mesh.portal(step.portal).ends());
            TracedPoint { at, polygon: step.polygon, is_corner: false }
        }));
        self.traced[first..].reverse();
        Some(polygon)
    }
}
