//! Pushing a taut line off the corners, until it keeps the margin from all of them.
//!
//! The shortest way for a disc is made of tangents and arcs of discs round corners (Chew, "Planning the shortest path
//! for a disc", 1985). The band starts with the corners at which the taut line bends. Where a tangent comes too near
//! another corner it takes that in, and it lets go of any that it no longer bends round. It ends up within the margin
//! of the taut line, so only corners within twice that matter.

use std::ops::Range;

use glam::DVec2;

use super::arc::{ArcCutter, Disc, Tangent};
use super::trace::TracedPoint;
use super::vertices::{PortalEnd, Strip, VertexFinder};
use super::{NeckFinder, Setbacks, WallFinder};
use crate::Spot;
use crate::filter::FilteredMesh;
use crate::funnel::Bend;
use crate::links::Endpoint;
use crate::path::PolygonChannel;

/// Rounding can make the band take in a corner and let go of it for ever.
const MOST_TAKINGS: u8 = 3;

/// A straight part of the taut line.
#[derive(Clone, Debug)]
struct Stretch {
    ends: [DVec2; 2],
    /// Among those of the channel, and of the band.
    polygons: Range<usize>,
    corners: Range<usize>,
}

/// A disc that the band has, or may come to have.
#[derive(Clone, Copy, Debug)]
struct Peg {
    disc: Disc,
    /// The numbers of the stretches by which the band comes to it and leaves it.
    stretches: [u32; 2],
    vertex: PortalEnd,
    takings: u8,
}

#[derive(Debug, Default)]
pub(crate) struct RubberBand {
    pub finder: WallFinder,
    vertices: VertexFinder,
    pub necks: NeckFinder,
    setbacks: Setbacks,
    stretches: Vec<Stretch>,
    corners: Vec<Peg>,
    /// The pegs that the band has yet to be tightened up to, last first.
    ahead: Vec<Peg>,
    /// Those before them, each with the tangent that leads to it.
    behind: Vec<(Peg, Tangent)>,
    /// The corners of the pushed line, with its end and without its start.
    pub line: Vec<DVec2>,
    pub traced: Vec<TracedPoint>,
}

impl RubberBand {
    /// Pushes the line that has just been pulled through a leg of `channel`, from a start that fits. With no `end`,
    /// it stops beside the last bend.
    pub fn push(
        &mut self,
        view: FilteredMesh,
        channel: &PolygonChannel,
        leg: usize,
        start: DVec2,
        end: Option<DVec2>,
    ) {
        self.lay_out(channel, leg, start, end);
        self.gather(view, channel, end.is_some());
        self.tighten(view, channel, start);
        self.write_line(view);
    }

    fn lay_out(&mut self, channel: &PolygonChannel, leg: usize, start: DVec2, end: Option<DVec2>) {
        let portals = channel.portals_in(leg);
        let bends = channel.bends.iter().map(|bend| (bend.at, portals.start + bend.portal));
        let mut from = (start, portals.start);
        self.stretches.clear();
        for (to, last) in bends.chain(end.map(|end| (end, portals.end))) {
            self.stretches.push(Stretch { ends: [from.0, to], polygons: from.1..last + 1, corners: 0..0 });
            from = (to, last + 1);
        }
    }

    /// Puts a peg at each bend, and finds the corners near each stretch.
    fn gather(&mut self, view: FilteredMesh, channel: &PolygonChannel, has_end: bool) {
        self.vertices.begin(view);
        self.corners.clear();
        self.ahead.clear();
        let mut moved_before = 0.0_f64;
        for number in 0..self.stretches.len() {
            let (to, first_corner) = (self.stretches[number].ends[1], self.corners.len());
            let peg = channel.bends.get(number).and_then(|bend| self.peg_at(view, channel, bend, number));
            let moved =
                peg.filter(|peg| peg.disc.center != to).map_or(0.0, |peg| peg.disc.center.distance(to));
            let sway = view.margin() + std::mem::replace(&mut moved_before, moved).max(moved);
            self.add_corners(view, channel, number, sway);
            self.corners.extend(peg.filter(|peg| peg.disc.radius != 0.0));
            self.stretches[number].corners = first_corner..self.corners.len();
            self.ahead.extend(peg);
        }
        let last = self.stretches.last().filter(|_| has_end);
        self.ahead.extend(last.map(|last| Peg::fixed(last.ends[1], self.stretches.len() - 1)));
        self.ahead.reverse();
    }

    /// Adds the vertices that are beside a stretch, or outside the bend at its end. The band moves by no more than
    /// `sway`, so it cannot get to the other side of one that is farther off, or past an end.
    fn add_corners(&mut self, view: FilteredMesh, channel: &PolygonChannel, number: usize, sway: f64) {
        let (stretch, tolerance) = (&self.stretches[number], view.mesh.seam_tolerance());
        let ([from, to], strip) = (stretch.ends, Strip::new(stretch.ends, sway + view.margin()));
        let onward = self.stretches.get(number + 1).map_or(DVec2::ZERO, |next| next.ends[1] - to);
        let first = match number {
            0 => channel.polygons[stretch.polygons.start],
            _ => view.mesh.portal(channel.portal_keys[stretch.polygons.start - 1]).to,
        };
        for &(portal, at) in self.vertices.within(view, first, &strip) {
            let (is_after_start, is_before_end) =
                (strip.heading.dot(at - from) >= 0.0, strip.heading.dot(at - to) <= 0.0);
            let is_ours = (is_after_start | (number == 0)) & (is_before_end | (onward.dot(at - to) <= 0.0));
            if is_ours & (at.distance_squared(from).min(at.distance_squared(to)) > tolerance * tolerance) {
                let (vertex, offset) = (PortalEnd { portal, end: 1 }, strip.heading.perp_dot(at - from));
                let disc = if !(is_after_start && is_before_end && offset.abs() <= sway) {
                    Some(Disc::point(at, 0.0))
                } else if offset.abs() > 2.0 * tolerance {
                    Some(Disc::round(at, offset.signum(), view.margin()))
                } else {
                    let side = stretch.side_in_channel(channel, at, tolerance);
                    side.or_else(|| {
                        self.finder.side_of_wall_at(view, vertex.polygon(view), at, strip.heading)
                    })
                    .map(|side| Disc::round(at, side, view.margin()))
                };
                let stretches = [number as u32; 2];
                self.corners.extend(disc.map(|disc| Peg { disc, stretches, vertex, takings: 0 }));
            }
        }
    }

    /// A bend in open ground that does not fit is set back.
    #[inline]
    fn peg_at(
        &mut self,
        view: FilteredMesh,
        channel: &PolygonChannel,
        bend: &Bend,
        number: usize,
    ) -> Option<Peg> {
        let last = self.stretches[number].polygons.end - 1;
        let vertex = PortalEnd { portal: channel.portal_keys[last], end: bend.end.unwrap_or(0) };
        let side = bend.end.map_or(0.0, |end| [-1.0, 1.0][end]);
        let disc = if side == 0.0 {
            Disc::point(bend.at, side)
        } else if vertex.is_surely_on_a_wall(view) {
            Disc::round(bend.at, side, view.margin())
        } else {
            self.disc_at_any_vertex(view, vertex, channel.portals[last], side)?
        };
        let stretches = [number as u32, (number + 1).min(self.stretches.len() - 1) as u32];
        Some(Peg { disc, stretches, vertex, takings: 0 })
    }

    #[inline(never)]
    fn disc_at_any_vertex(
        &mut self,
        view: FilteredMesh,
        vertex: PortalEnd,
        ends: [DVec2; 2],
        side: f64,
    ) -> Option<Disc> {
        let (polygon, at, tolerance) = (vertex.polygon(view), ends[vertex.end], view.mesh.seam_tolerance());
        if self.finder.room_at(view, polygon, at, tolerance).is_some() {
            Some(Disc::round(at, side, view.margin()))
        } else if self.finder.fits_well(view, polygon, at) {
            // A line that ran along a border could be taken to be on its dear side.
            Some(Disc::point(at + (ends[0] - ends[1]).normalize_or_zero() * (4.0 * side * tolerance), side))
        } else {
            self.necks.begin(view);
            self.setbacks.begin();
            let point = Endpoint::new(Spot::on(view.mesh, polygon, at), DVec2::ZERO);
            Some(Disc::point(self.setbacks.set_back(view, &mut self.necks, point)?.plan, side))
        }
    }

    fn tighten(&mut self, view: FilteredMesh, channel: &PolygonChannel, start: DVec2) {
        let first = Peg::fixed(start, 0);
        self.behind.clear();
        self.behind.push((first, Tangent::new(&first.disc, &first.disc)));
        while let (Some(&(here, arrival)), Some(&next)) = (self.behind.last(), self.ahead.last()) {
            let leaving = Tangent::new(&here.disc, &next.disc);
            if let [.., (before, _), _] = &self.behind[..]
                && here.disc.is_slack([&before.disc, &next.disc], [&arrival, &leaving])
            {
                self.behind.pop();
            } else if let Some(corner) = self.worst_corner(view, channel, [&here, &next], &leaving) {
                self.ahead.push(corner);
            } else {
                self.ahead.pop();
                self.behind.push((next, leaving));
            }
        }
    }

    /// The corner that the tangent between two pegs comes nearest, or goes farthest beyond, if any is within the margin.
    #[inline]
    fn worst_corner(
        &mut self,
        view: FilteredMesh,
        channel: &PolygonChannel,
        [from, to]: [&Peg; 2],
        tangent: &Tangent,
    ) -> Option<Peg> {
        let tolerance = view.mesh.seam_tolerance();
        let (first, last) = (from.stretches[1].min(to.stretches[0]), from.stretches[1].max(to.stretches[0]));
        let corners = |first: u32, last: u32| {
            let last = (last as usize).min(self.stretches.len() - 1);
            self.stretches[first as usize].corners.start..self.stretches[last].corners.end
        };
        // A tangent from a bend that has been set back can come near those of the next stretch too.
        let (own, more) = (corners(first, last), u32::from(from.disc.radius == 0.0 || to.disc.radius == 0.0));
        let mut worst = (view.margin() - tolerance / 4.0, None);
        for number in corners(first.saturating_sub(more), last + more) {
            let corner = &self.corners[number];
            let disc = if own.contains(&number) { corner.disc } else { Disc::point(corner.disc.center, 0.0) };
            let (room, side) = tangent.room_beside(&disc);
            // An end that is a little too near a corner has it already.
            if room < worst.0
                && corner.takings < MOST_TAKINGS
                && [from, to]
                    .iter()
                    .all(|peg| peg.disc.center.distance_squared(disc.center) > tolerance * tolerance)
            {
                if self.can_catch_on(view, channel, number) {
                    worst = (room, Some((number, side)));
                } else {
                    self.corners[number].takings = MOST_TAKINGS;
                }
            }
        }
        let (number, side) = worst.1?;
        let corner = &mut self.corners[number];
        corner.takings += 1;
        let stretches = corner.stretches.map(|it| it.clamp(first, last));
        Some(Peg { disc: Disc::round(corner.disc.center, side, view.margin()), stretches, ..*corner })
    }

    /// Whether one of `corners` is on a wall of the band's own storey.
    fn can_catch_on(&mut self, view: FilteredMesh, channel: &PolygonChannel, number: usize) -> bool {
        let Peg { disc, stretches, vertex, .. } = self.corners[number];
        let polygons = &channel.polygons[self.stretches[stretches[0] as usize].polygons.clone()];
        let circle = (disc.center, 2.0 * view.margin() + view.mesh.seam_tolerance());
        vertex.may_be_a_corner(view)
            && self.finder.leads_to(view, vertex.polygon(view), circle, |polygon| polygons.contains(&polygon))
    }

    fn write_line(&mut self, view: FilteredMesh) {
        let cutter = ArcCutter::new(view);
        self.line.clear();
        self.necks.begin(view);
        for (number, (peg, arrival)) in self.behind.iter().enumerate().skip(1) {
            match self.behind.get(number + 1).filter(|_| peg.disc.radius != 0.0) {
                Some((_, leaving)) => {
                    let walls = self.necks.walls_facing(view, peg.vertex);
                    cutter.cut(&peg.disc, [arrival.heading, leaving.heading], walls, &mut self.line);
                }
                None => self.line.push(arrival.ends[1]),
            }
        }
    }
}

impl Peg {
    fn fixed(at: DVec2, stretch: usize) -> Self {
        Self {
            disc: Disc::point(at, 0.0),
            stretches: [stretch as u32; 2],
            vertex: PortalEnd::NONE,
            takings: 0,
        }
    }
}

impl Stretch {
    /// The side on which it has a vertex that is on its line, if it goes through a portal that ends there.
    fn side_in_channel(&self, channel: &PolygonChannel, at: DVec2, tolerance: f64) -> Option<f64> {
        let portals = channel.portals.get(self.polygons.start..self.polygons.end - 1)?;
        portals.iter().find_map(|ends| {
            match ends.map(|end| end.distance_squared(at) <= tolerance * tolerance) {
                [true, false] => Some(-1.0),
                [false, true] => Some(1.0),
                _ => None,
            }
        })
    }
}
