//! The line of an agent that is wider than the baked one: the taut line, [pushed](RubberBand) off the corners.

use glam::DVec2;

use super::channel::PolygonChannel;
use super::puller::{StringPuller, add_corner, is_a_corner};
use super::{Path, PathPolygon, Refraction};
use crate::Spot;
use crate::clearance::{RubberBand, TracedPoint};
use crate::filter::FilteredMesh;
use crate::funnel::{Bend, bends};
use crate::mesh::in_frame;

/// A point where the cost changes is moved along its border by at most this many quarters of the margin.
const MOST_QUARTERS: u8 = 12;

impl StringPuller {
    /// Adds a leg to `path`, and returns its cost. `None` if no line that keeps the margin is found.
    pub(super) fn write_wide_leg(
        &mut self,
        view: FilteredMesh,
        leg: usize,
        ends: [Spot; 2],
        path: &mut Path,
    ) -> Option<f64> {
        let [start, end] = ends;
        let frame = self.boarding_frame(view.mesh, leg, start).or(view.mesh.frame(start.key().slot));
        self.channel.push_clear(view, leg, ends, &mut self.band)?;
        let (mesh, mut kept) = (view.mesh, start.plan);
        let polygons_before = path.polygons.len();
        path.polygons.push(PathPolygon { polygon: start.polygon, entry: start.plan });
        add_corner(path, in_frame(frame, start.plan, start.height));
        let mut corners_ahead = self.band.line.iter().skip(1);
        for &TracedPoint { at, polygon, is_corner } in &self.band.traced {
            if !is_corner {
                path.polygons.push(PathPolygon { polygon: mesh.id(polygon), entry: at });
            } else if corners_ahead.next().is_some_and(|&next| is_a_corner(mesh, [kept, at, next])) {
                path.inner_corners.push((path.polygons.len() - 1, at));
                add_corner(path, in_frame(frame, at, mesh.height(polygon, at)));
                kept = at;
            }
        }
        add_corner(path, in_frame(frame, end.plan, end.height));
        Some(if view.is_uniform {
            let add_leg = |(length, from): (f64, DVec2), &to: &DVec2| (length + from.distance(to), to);
            f64::from(view.least_rate) * self.band.line.iter().fold((0.0, start.plan), add_leg).0
        } else {
            walk_line(view, start, &self.band.traced, |it| {
                path.refractions
                    .push(Refraction { polygons_after: polygons_before + it.polygons_after, ..it })
            })
        })
    }
}

/// Visits the points of a line at which the cost changes, and returns its cost. For now each has the number of the line's
/// polygons before it.
fn walk_line(
    view: FilteredMesh,
    start: Spot,
    traced: &[TracedPoint],
    mut visitor: impl FnMut(Refraction),
) -> f64 {
    let mut before = TracedPoint { at: start.plan, polygon: start.key(), is_corner: true };
    let (mut cost, mut heading, mut polygons) = (0.0, DVec2::ZERO, 0);
    for &point @ TracedPoint { at, polygon, is_corner } in traced {
        let (rate, length) = (view.cost(before.polygon).unwrap_or(1.0), before.at.distance(at));
        // A point beside a border is so near it that the step between them tells nothing.
        if length > 8.0 * view.mesh.seam_tolerance() {
            heading = (at - before.at) / length;
        }
        polygons += usize::from(!is_corner);
        if !is_corner && view.cost(polygon) != Some(rate) {
            visitor(Refraction { at, heading, polygons_after: polygons });
        }
        (cost, before) = (cost + f64::from(rate) * length, point);
    }
    cost
}

impl PolygonChannel {
    /// Leaves a leg's line in `band`. `None` if that is off the ground.
    fn push_clear(
        &mut self,
        view: FilteredMesh,
        leg: usize,
        ends: [Spot; 2],
        band: &mut RubberBand,
    ) -> Option<()> {
        let [start, end] = ends.map(|end| end.plan);
        if !view.is_uniform {
            return self.push_cheapest(view, leg, ends, band);
        }
        if !(self.is_taut && self.bend_at_the_turns()) {
            match self.skip_returns(view, leg, start) {
                true => self.pull_plainly(leg, [start, end]),
                false => _ = self.pull_free(view, leg, [start, end]),
            }
        }
        self.push_bends(view, leg, ends, band)
    }

    /// The search chose where to cross each border for the baked radius. Where the agent has no room there, the
    /// shortest line can cost less than one that keeps to those places.
    fn push_cheapest(
        &mut self,
        view: FilteredMesh,
        leg: usize,
        ends: [Spot; 2],
        band: &mut RubberBand,
    ) -> Option<()> {
        let plan = ends.map(|end| end.plan);
        self.pull_free(view, leg, plan);
        self.find_pins(view, leg, band);
        let range = self.portals_in(leg);
        self.saved.clear();
        self.saved.extend(range.clone().map(|portal| (self.portal_keys[portal], self.portals[portal])));
        let mut cost_of = |channel: &mut Self, is_pinned: bool| {
            for (portal, &saved) in range.clone().zip(&channel.saved) {
                (channel.portal_keys[portal], channel.portals[portal]) = saved;
            }
            for &(portal, point) in channel.pins.iter().filter(|_| is_pinned) {
                channel.portals[portal] = [point; 2];
            }
            channel.skip_returns(view, leg, plan[0]);
            channel.pull_plainly(leg, plan);
            channel.push_bends(view, leg, ends, band)?;
            Some(walk_line(view, ends[0], &band.traced, |_| {}))
        };
        let shortest = cost_of(self, false);
        if self.pins.is_empty() {
            return shortest.map(drop);
        }
        match cost_of(self, true) {
            Some(pinned) if shortest.is_none_or(|shortest| pinned <= shortest) => Some(()),
            _ => cost_of(self, false).map(drop),
        }
    }

    fn push_bends(
        &self,
        view: FilteredMesh,
        leg: usize,
        [start, end]: [Spot; 2],
        band: &mut RubberBand,
    ) -> Option<()> {
        band.push(view, self, leg, start.plan, Some(end.plan));
        band.trace(view, (start.key(), start.plan), Some(end.key())).map(drop)
    }

    /// Makes a bend of each turn of a taut route. False if one is not at an end of the next portal.
    fn bend_at_the_turns(&mut self) -> bool {
        self.bends.clear();
        self.bends.extend(self.turns.iter().map_while(|turn| {
            let (portal, is_here) =
                (turn.portal as usize, |end: &DVec2| end.abs_diff_eq(turn.at, self.tolerance));
            let ends = self.portals.get(portal)?;
            ends.iter().position(is_here).map(|end| Bend { at: ends[end], portal, end: Some(end) })
        }));
        self.bends.len() == self.turns.len() && self.bends.is_sorted_by(|a, b| a.portal < b.portal)
    }

    /// Pulls a leg taut, whatever its ground costs.
    fn pull_plainly(&mut self, leg: usize, [start, end]: [DVec2; 2]) {
        let portals = &self.portals[self.portals_in(leg)];
        self.bends.clear();
        self.bends.extend(bends(portals, start, Some(end), self.tolerance));
        self.mark_pinned_bends(leg);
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

    /// For each portal at which the line is refracted, finds the nearest point of it that the agent can get to and fits
    /// on, if there is one near.
    fn find_pins(&mut self, view: FilteredMesh, leg: usize, band: &mut RubberBand) {
        let (first, tolerance) = (self.portals_in(leg).start, view.mesh.seam_tolerance());
        band.necks.begin(view);
        self.pins.clear();
        for &Bend { at, portal, .. } in &self.bends {
            let (portal, [right, left]) = (first + portal, self.portals[first + portal]);
            let (along, width) = (left - right).normalize_and_length();
            let steps =
                (0..=MOST_QUARTERS).flat_map(|count| [1.0, -1.0].map(|way| way * f64::from(count) / 4.0));
            let stations = steps.map(|margins| along.dot(at - right) + margins * view.margin());
            let inset = (4.0 * tolerance).min(width / 2.0);
            let mut points = stations.map(|station| right + along * station.clamp(inset, width - inset));
            let (polygon, crossing) = (self.polygons[portal], self.hints[portal]);
            let is_open = |&point: &DVec2| {
                band.finder.fits_well(view, polygon, point)
                    && band.necks.is_open_over(
                        view,
                        [polygon].into_iter(),
                        [(polygon, crossing), (polygon, point)],
                    )
            };
            if self.rates[portal] != self.rates[portal + 1]
                && let Some(point) = points.find(is_open)
            {
                // A line that ran along the border could be taken to be on its dear side.
                let to_cheaper =
                    along.perp() * f64::from(self.rates[portal + 1] - self.rates[portal]).signum();
                self.pins.push((portal, point + to_cheaper * (2.0 * tolerance)));
            }
        }
    }
}
