//! Pushing a taut line off the corners, until it keeps the margin from all of them.
//!
//! The shortest way for a disc is made of tangents and arcs of discs round corners (Chew, "Planning the shortest path
//! for a disc", 1985). The band starts with the corners at which the taut line bends. Where a tangent comes too near
//! another corner it takes that in, and it lets go of any that it no longer bends round. It ends up within the margin
//! of the taut line, so only walls within twice that matter.

use std::ops::Range;

use glam::DVec2;

use super::arc::{Disc, Tangent, most_sag};
use super::trace::TracedPoint;
use super::{NeckFinder, Setbacks, WallFinder};
use crate::Spot;
use crate::filter::FilteredMesh;
use crate::funnel::Bend;
use crate::links::Endpoint;
use crate::mesh::Key;
use crate::path::PolygonChannel;

/// Rounding can make the band take in a corner and let go of it for ever.
const MOST_TAKINGS: u8 = 3;

/// A straight part of the taut line.
#[derive(Clone, Debug)]
struct Stretch {
    ends: [DVec2; 2],
    /// Among those of the channel, and of the band.
    polygons: Range<usize>,
    walls: Range<usize>,
    corners: Range<usize>,
}

/// A disc that the band has, or may come to have.
#[derive(Clone, Copy, Debug)]
struct Peg {
    disc: Disc,
    /// The numbers of the stretches by which the band comes to it and leaves it.
    stretches: [usize; 2],
    polygon: Key,
}

#[derive(Debug, Default)]
pub(crate) struct RubberBand {
    pub finder: WallFinder,
    necks: NeckFinder,
    setbacks: Setbacks,
    stretches: Vec<Stretch>,
    corners: Vec<Peg>,
    /// How often each of those has been taken in.
    takings: Vec<u8>,
    pegs: Vec<Peg>,
    /// The corners of the pushed line, with its end and without its start.
    pub(super) line: Vec<DVec2>,
    pub(super) traced: Vec<TracedPoint>,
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
        self.gather(view, channel, leg, end.is_some());
        self.tighten(view, channel);
        self.write_line(view);
    }

    fn lay_out(&mut self, channel: &PolygonChannel, leg: usize, start: DVec2, end: Option<DVec2>) {
        let portals = channel.portals_in(leg);
        let bends = channel.bends.iter().map(|bend| (bend.at, portals.start + bend.portal));
        let mut from = (start, portals.start);
        self.stretches.clear();
        for (to, last) in bends.chain(end.map(|end| (end, portals.end))) {
            self.stretches.push(Stretch {
                ends: [from.0, to],
                polygons: from.1..last + 1,
                walls: 0..0,
                corners: 0..0,
            });
            from = (to, last + 1);
        }
    }

    /// Puts a peg at each bend, and finds the walls and corners near each stretch.
    fn gather(&mut self, view: FilteredMesh, channel: &PolygonChannel, leg: usize, has_end: bool) {
        let fixed =
            |at, stretch| Peg { disc: Disc::point(at, 0.0), stretches: [stretch; 2], polygon: Key::NONE };
        self.finder.walls.clear();
        self.corners.clear();
        self.pegs.clear();
        self.pegs.extend(self.stretches.first().map(|first| fixed(first.ends[0], 0)));
        let mut moved_before = 0.0_f64;
        for number in 0..self.stretches.len() {
            let (Stretch { ends, polygons, .. }, bend) =
                (self.stretches[number].clone(), channel.bends.get(number));
            let peg = bend.and_then(|bend| self.peg_at(view, (channel, leg), bend, number));
            let moved = peg.map_or(0.0, |peg| peg.disc.center.distance(ends[1]));
            let sway = view.margin() + std::mem::replace(&mut moved_before, moved).max(moved);
            let (first_wall, first_corner) = (self.finder.walls.len(), self.corners.len());
            let first = match number {
                0 => channel.polygons[polygons.start],
                _ => view.mesh.portal(channel.portal_keys[polygons.start - 1]).to,
            };
            self.finder.add_along(view, first, ends, sway + view.margin() + most_sag(view));
            self.stretches[number].walls = first_wall..self.finder.walls.len();
            self.add_corners(view, number, sway);
            self.corners.extend(peg.filter(|peg| peg.disc.radius != 0.0));
            self.stretches[number].corners = first_corner..self.corners.len();
            self.pegs.extend(peg);
        }
        let last = self.stretches.last().filter(|_| has_end);
        self.pegs.extend(last.map(|last| fixed(last.ends[1], self.stretches.len() - 1)));
    }

    /// Adds the ends of a stretch's walls that are beside it, or outside the bend at its end. The band moves by no more
    /// than `sway`, so it cannot get to the other side of one that is farther off, or past an end.
    fn add_corners(&mut self, view: FilteredMesh, number: usize, sway: f64) {
        let (&Stretch { ends: [from, to], ref walls, .. }, tolerance) =
            (&self.stretches[number], view.mesh.seam_tolerance());
        let (heading, next) = ((to - from).normalize_or_zero(), self.stretches.get(number + 1));
        for wall in &self.finder.walls[walls.clone()] {
            let [at, other] = [wall.ends[1], wall.ends[0]];
            let is_ours = (number == 0 || heading.dot(at - from) >= 0.0)
                && (heading.dot(at - to) <= 0.0
                    || next.is_none_or(|next| (next.ends[1] - to).dot(at - to) <= 0.0));
            if is_ours && at.distance_squared(from).min(at.distance_squared(to)) > tolerance * tolerance {
                // A wall that is on the line has the ground on its left.
                let offsets = [heading.perp_dot(at - from), heading.perp_dot(other - from)];
                let side = offsets
                    .into_iter()
                    .find(|it| it.abs() > 2.0 * tolerance)
                    .unwrap_or(heading.dot(other - at));
                let is_abreast = heading.dot(at - from) >= 0.0 && heading.dot(at - to) <= 0.0;
                let disc = match is_abreast && offsets[0].abs() <= sway {
                    true => Disc::round(at, side.signum(), view.margin()),
                    false => Disc::point(at, 0.0),
                };
                self.corners.push(Peg { disc, stretches: [number; 2], polygon: wall.polygon });
            }
        }
    }

    /// A bend in open ground that does not fit is set back.
    fn peg_at(
        &mut self,
        view: FilteredMesh,
        (channel, leg): (&PolygonChannel, usize),
        bend: &Bend,
        number: usize,
    ) -> Option<Peg> {
        let last = self.stretches[number].polygons.end - 1;
        let (key, [right, left]) = (channel.portal_keys[last], channel.portals[last]);
        let polygon = Key { index: view.mesh.portal(key).from, ..key };
        let side = bend.end.map_or(0.0, |end| [-1.0, 1.0][end]);
        let disc = if side == 0.0 {
            Disc::point(bend.at, side)
        } else if channel.is_on_a_wall(view, leg, bend)
            || self.finder.room_at(view, polygon, bend.at, view.mesh.seam_tolerance()).is_some()
        {
            Disc::round(bend.at, side, view.margin())
        } else if self.finder.fits_well(view, polygon, bend.at) {
            // A line that ran along a border could be taken to be on its dear side.
            Disc::point(
                bend.at + (right - left).normalize_or_zero() * (4.0 * side * view.mesh.seam_tolerance()),
                side,
            )
        } else {
            self.necks.begin(view);
            self.setbacks.begin();
            let point = Endpoint::new(Spot::on(view.mesh, polygon, bend.at), DVec2::ZERO);
            Disc::point(self.setbacks.set_back(view, &mut self.necks, point)?.plan, side)
        };
        Some(Peg { disc, stretches: [number, (number + 1).min(self.stretches.len() - 1)], polygon })
    }

    fn tighten(&mut self, view: FilteredMesh, channel: &PolygonChannel) {
        let mut at = 0;
        self.takings.clear();
        self.takings.resize(self.corners.len(), 0);
        while at + 1 < self.pegs.len() {
            if at > 0 && self.pegs[at].disc.is_slack_between(&self.pegs[at - 1].disc, &self.pegs[at + 1].disc)
            {
                self.pegs.remove(at);
                at -= 1;
            } else if let Some((number, corner)) = self.worst_corner(view, channel, at) {
                self.pegs.insert(at + 1, corner);
                self.takings[number] += 1;
            } else {
                at += 1;
            }
        }
    }

    /// The corner that the tangent after a peg comes nearest, or goes farthest beyond, if any is within the margin.
    fn worst_corner(
        &mut self,
        view: FilteredMesh,
        channel: &PolygonChannel,
        after: usize,
    ) -> Option<(usize, Peg)> {
        let (from, to) = (self.pegs[after], self.pegs[after + 1]);
        let (tangent, tolerance) = (Tangent::new(&from.disc, &to.disc), view.mesh.seam_tolerance());
        let (first, last) = (from.stretches[1].min(to.stretches[0]), from.stretches[1].max(to.stretches[0]));
        let mut worst = (view.margin() - tolerance / 4.0, None);
        let corners =
            |first: usize, last: usize| self.stretches[first].corners.start..self.stretches[last].corners.end;
        // A tangent from a bend that has been set back can come near those of the next stretch too.
        let (own, more) =
            (corners(first, last), usize::from(from.disc.radius == 0.0 || to.disc.radius == 0.0));
        for number in corners(first.saturating_sub(more), (last + more).min(self.stretches.len() - 1)) {
            let corner = &self.corners[number];
            let disc = if own.contains(&number) { corner.disc } else { Disc::point(corner.disc.center, 0.0) };
            if let Some((room, side)) = tangent.room_beside(&disc)
                && room < worst.0
                && self.takings[number] < MOST_TAKINGS
                // An end that is a little too near a corner has it already.
                && [from, to].iter().all(|peg| peg.disc.center.distance(disc.center) > tolerance)
            {
                let polygons = &channel.polygons[self.stretches[corner.stretches[0]].polygons.clone()];
                let circle = (corner.disc.center, 2.0 * view.margin() + tolerance);
                if self.finder.leads_to(view, corner.polygon, circle, |polygon| polygons.contains(&polygon)) {
                    let (disc, stretches) = (
                        Disc::round(disc.center, side, view.margin()),
                        corner.stretches.map(|it| it.clamp(first, last)),
                    );
                    worst = (room, Some((number, Peg { disc, stretches, ..*corner })));
                }
            }
        }
        worst.1
    }

    fn write_line(&mut self, view: FilteredMesh) {
        let sags = [view.mesh.seam_tolerance() / 4.0, most_sag(view)];
        self.line.clear();
        for (number, pair) in self.pegs.windows(2).enumerate() {
            let (arrival, peg) = (Tangent::new(&pair[0].disc, &pair[1].disc), &pair[1]);
            match self.pegs.get(number + 2).filter(|_| peg.disc.radius != 0.0) {
                Some(next) => {
                    let [first, last] = peg.stretches.map(|stretch| &self.stretches[stretch].walls);
                    let (leaving, walls) =
                        (Tangent::new(&peg.disc, &next.disc), &self.finder.walls[first.start..last.end]);
                    peg.disc.add_arc([arrival.heading, leaving.heading], sags, walls, &mut self.line);
                }
                None => self.line.push(arrival.ends[1]),
            }
        }
    }
}
