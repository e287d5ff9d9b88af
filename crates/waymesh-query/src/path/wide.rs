//! The line of an agent that is wider than the baked one: the taut line, [pushed](RubberBand) off the corners.

use glam::DVec2;

use super::channel::PolygonChannel;
use super::puller::{StringPuller, add_corner, is_a_corner};
use super::{Path, PathPolygon, Refraction};
use crate::Spot;
use crate::clearance::{RubberBand, TracedPoint, WallFinder};
use crate::filter::FilteredMesh;
use crate::funnel::{Bend, bends};
use crate::mesh::{CornerKind, Key, in_frame};

/// A point where the cost changes is moved along its border by at most this many quarters of the margin.
const MOST_QUARTERS: u8 = 12;

impl StringPuller {
    /// Adds a leg to `path`, and returns its cost.
    pub(super) fn write_wide_leg(
        &mut self,
        view: FilteredMesh,
        leg: usize,
        ends: [Spot; 2],
        path: &mut Path,
    ) -> Option<f64> {
        let [start, end] = ends;
        let frame = self.boarding_frame(view.mesh, leg, start).or(view.mesh.frame(start.key().slot));
        let traced = self.channel.push_clear(view, leg, ends, &mut self.band)?;
        let (mesh, mut cost, mut heading) = (view.mesh, 0.0, DVec2::ZERO);
        let (mut before, mut kept) =
            (TracedPoint { at: start.plan, polygon: start.key(), is_corner: true }, start.plan);
        path.polygons.push(PathPolygon { polygon: start.polygon, entry: start.plan });
        add_corner(path, in_frame(frame, start.plan, start.height));
        for (number, &point @ TracedPoint { at, polygon, is_corner }) in traced.iter().enumerate() {
            let rate = view.cost(before.polygon).unwrap_or(1.0);
            cost += f64::from(rate) * before.at.distance(at);
            // A point beside a border is so near it that the step between them tells nothing.
            if before.at.distance(at) > 8.0 * mesh.seam_tolerance() {
                heading = (at - before.at).normalize();
            }
            if !is_corner {
                if view.cost(polygon) != Some(rate) {
                    path.refractions.push(Refraction { at, heading, polygons_after: path.polygons.len() });
                }
                path.polygons.push(PathPolygon { polygon: mesh.id(polygon), entry: at });
            } else if let Some(next) = traced[number + 1..].iter().find(|next| next.is_corner)
                && is_a_corner(mesh, [kept, at, next.at])
            {
                path.inner_corners.push((path.polygons.len() - 1, at));
                add_corner(path, in_frame(frame, at, mesh.height(polygon, at)));
                kept = at;
            }
            before = point;
        }
        add_corner(path, in_frame(frame, end.plan, end.height));
        Some(cost)
    }
}

impl PolygonChannel {
    fn push_clear<'b>(
        &mut self,
        view: FilteredMesh,
        leg: usize,
        [start, end]: [Spot; 2],
        band: &'b mut RubberBand,
    ) -> Option<&'b [TracedPoint]> {
        if !view.is_uniform {
            self.pull_free(view, leg, [start.plan, end.plan]);
            self.pin_refractions(view, leg, &mut band.finder);
        }
        if self.skip_returns(view, leg, start.plan) || !view.is_uniform {
            let portals = &self.portals[self.portals_in(leg)];
            self.bends.clear();
            self.bends.extend(bends(portals, start.plan, Some(end.plan), self.tolerance));
            self.mark_pinned_bends(leg);
        } else {
            self.pull_free(view, leg, [start.plan, end.plan]);
        }
        band.push(view, self, leg, start.plan, Some(end.plan));
        band.trace(view, (start.key(), start.plan), Some(end.key()))
    }

    /// Where a leg goes into a polygon and straight back, as on an arc or on the way to a link, the line need not,
    /// unless it is pinned there. Each such portal becomes a copy of the one before. Says whether there were any.
    pub fn skip_returns(&mut self, view: FilteredMesh, leg: usize, start: DVec2) -> bool {
        let range = self.portals_in(leg);
        self.kept.clear();
        for portal in range.clone() {
            let beyond = view.mesh.portal(self.portal_keys[portal]).to;
            let is_pinned = |portal: usize| self.portals[portal][0] == self.portals[portal][1];
            let out = self.kept.last().copied().filter(|&out| self.polygons[out] == beyond);
            self.kept.pop_if(|_| out.is_some_and(|out| !is_pinned(out)));
            self.kept.extend((out.is_none() || is_pinned(portal)).then_some(portal));
        }
        for portal in range.clone().filter(|portal| self.kept.binary_search(portal).is_err()) {
            match portal.checked_sub(1).filter(|_| portal > range.start) {
                Some(before) => {
                    (self.portals[portal], self.portal_keys[portal]) =
                        (self.portals[before], self.portal_keys[before])
                }
                None => self.portals[portal] = [start; 2],
            }
        }
        self.kept.len() < range.len()
    }

    /// Narrows each portal at which the line is refracted to the nearest point of it that fits, if there is one near.
    fn pin_refractions(&mut self, view: FilteredMesh, leg: usize, finder: &mut WallFinder) {
        let (first, tolerance) = (self.portals_in(leg).start, view.mesh.seam_tolerance());
        for &Bend { at, portal, .. } in &self.bends {
            let (portal, [right, left]) = (first + portal, self.portals[first + portal]);
            let (along, width) = (left - right).normalize_and_length();
            let steps =
                (0..=MOST_QUARTERS).flat_map(|count| [1.0, -1.0].map(|way| way * f64::from(count) / 4.0));
            let stations = steps.map(|margins| along.dot(at - right) + margins * view.margin());
            let inset = (4.0 * tolerance).min(width / 2.0);
            let mut points = stations.map(|station| right + along * station.clamp(inset, width - inset));
            if self.rates[portal] != self.rates[portal + 1]
                && let Some(point) =
                    points.find(|&point| finder.fits_well(view, self.polygons[portal], point))
            {
                // A line that ran along the border could be taken to be on its dear side.
                let to_cheaper =
                    along.perp() * f64::from(self.rates[portal + 1] - self.rates[portal]).signum();
                self.portals[portal] = [point + to_cheaper * (2.0 * tolerance); 2];
            }
        }
    }

    /// Whether a bend is surely at a wall's corner.
    pub fn is_on_a_wall(&self, view: FilteredMesh, leg: usize, bend: &Bend) -> bool {
        let key: Key = self.portal_keys[self.portals_in(leg).start + bend.portal];
        let corner = bend.end.map(|end| view.mesh.portal(key).corner(key.slot, end));
        corner.is_some_and(|it| view.mesh.tile(it.slot).topology.corner_kind(it.index) == CornerKind::Wall)
    }
}
