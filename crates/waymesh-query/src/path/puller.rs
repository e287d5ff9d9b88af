//! From the polygons that a search found to the corners of a path.

use glam::{DVec2, Vec3};

use super::funnel::Bend;
use super::legs::{Hop, Legs};
use super::{AreaChange, Crossing, CrossingKind, Path, Places, Stretch};
use crate::filter::Ground;
use crate::mesh::Frame;
use crate::plan::{nearest_on_segment, raised, rounding};
use crate::search::Trail;
use crate::ways::Span;
use crate::{NavMesh, Spot};

#[derive(Debug, Default)]
pub(crate) struct Puller(Legs);

impl Puller {
    /// Pulls the line of the trail's best arrival taut between two ends, and writes it to `path`.
    pub fn write(
        &mut self,
        ground: Ground<'_>,
        trail: &Trail,
        [start, end]: [Spot; 2],
        goal: Spot,
        path: &mut Path,
    ) {
        self.0.follow(ground, trail, trail.arrival.step, [start.plan, end.plan]);
        self.0.settle_hops();
        path.places = Some(Places { start, end, goal });
        path.stretches.clear();
        path.crossings.clear();
        path.corners.clear();
        path.corners.push(start.position());
        let (mesh, mut from, mut cost) = (ground.mesh, start, 0.0);
        for leg in 0..self.0.hops.len() {
            let Hop { lane, offset, .. } = self.0.hops[leg];
            let ends = [lane.from, lane.to].map(|foot| foot.slid(mesh, offset));
            cost += self.write_leg(ground, leg, [from, ends[0]], path);
            cost += self.write_crossing(ground, &self.0.hops[leg], ends, path);
            from = ends[1];
        }
        path.cost = (cost + self.write_leg(ground, self.0.hops.len(), [from, end], path)) as f32;
        for (crossing, hop) in path.crossings.iter_mut().zip(&self.0.hops) {
            crossing.polygons_after = self.0.gates.len() - hop.gate;
        }
        if path.corners.len() == 1 {
            path.corners.push(end.position());
        }
        write_area_changes(mesh, start, path);
    }

    /// Gives its cost.
    fn write_leg(&mut self, ground: Ground<'_>, leg: usize, ends: [Spot; 2], path: &mut Path) -> f64 {
        let (mesh, cost) = (ground.mesh, self.0.pull_free(ground, leg, ends.map(|end| end.plan)));
        self.write_stretches(mesh, leg, ends, path);
        self.write_corners(mesh, leg, ends, path);
        cost
    }

    /// Gives its cost. A surface is boarded and left at its stops, wherever it is now.
    fn write_crossing(&self, ground: Ground<'_>, hop: &Hop, [start, end]: [Spot; 2], path: &mut Path) -> f64 {
        let (mesh, lane) = (ground.mesh, &hop.lane);
        let at_stop = |spot: Spot| {
            drawn(stop_frame(mesh, hop, spot).or(mesh.frame(spot.key().slot)), spot.plan, spot.height)
        };
        add_corner(path, at_stop(start));
        let (kind, corner) = (CrossingKind::of(mesh, lane), path.corners.len() - 1);
        let cost = lane.length(mesh) * ground.filter.cost(lane.area);
        path.crossings.push(Crossing { kind, start, end, area: lane.area, cost, corner, polygons_after: 0 });
        path.corners.push(at_stop(end));
        cost.into()
    }

    /// Finds where the line enters each polygon.
    fn write_stretches(&self, mesh: &NavMesh, leg: usize, [start, end]: [Spot; 2], path: &mut Path) {
        let range = self.0.gates_of(leg);
        let polygons = &self.0.polygons[range.start..];
        let stretch = |number: usize, entry| Stretch { polygon: mesh.id(polygons[number]), entry };
        path.stretches.push(stretch(0, start.plan));
        let (mut corner, mut entry) = (start.plan, start.plan);
        let mut ahead = self.0.bends.iter().peekable();
        for (number, &[right, left]) in self.0.gates[range].iter().enumerate() {
            entry = if let Some(bend) = ahead.next_if(|bend| bend.gate == number) {
                corner = bend.at;
                corner
            } else {
                let next = ahead.peek().map_or(end.plan, |bend| bend.at);
                leg_crossing(corner, next, entry, [right, left])
            };
            path.stretches.push(stretch(number + 1, entry));
        }
    }

    /// Leaves out bends that are too slight to survive rounding to `f32`.
    fn write_corners(&self, mesh: &NavMesh, leg: usize, [start, end]: [Spot; 2], path: &mut Path) {
        let frame = self.boarding_frame(mesh, leg, start).or(mesh.frame(start.key().slot));
        let (first_gate, mut kept) = (self.0.gates_of(leg).start, start.plan);
        add_corner(path, drawn(frame, start.plan, start.height));
        for (number, bend) in self.0.bends.iter().enumerate() {
            let next = self.0.bends.get(number + 1).map_or(end.plan, |next| next.at);
            let slight = rounding(kept, next) / 2.0 + mesh.vertex_tolerance();
            if nearest_on_segment(kept, next, bend.at).distance_squared(bend.at) > slight * slight {
                path.corners.push(drawn(frame, bend.at, self.height(mesh, first_gate, bend)));
                kept = bend.at;
            }
        }
        add_corner(path, drawn(frame, end.plan, end.height));
    }

    /// A leg between boarding a surface and leaving it is drawn at the stop where it is boarded.
    fn boarding_frame<'a>(&self, mesh: &'a NavMesh, leg: usize, start: Spot) -> Option<&'a Frame> {
        let [before, after] = self.0.hops.get(leg.checked_sub(1)?..=leg)? else { return None };
        stop_frame(mesh, after, start).and(stop_frame(mesh, before, start))
    }

    fn height(&self, mesh: &NavMesh, first_gate: usize, bend: &Bend) -> f32 {
        match bend.end {
            Some(end) => mesh.end_height(self.0.portals[first_gate + bend.gate], end),
            None => mesh.height(self.0.polygons[first_gate + bend.gate], bend.at),
        }
    }
}

/// The pose at the hop's stop, if it has one and `spot` is aboard.
fn stop_frame<'a>(mesh: &'a NavMesh, hop: &Hop, spot: Spot) -> Option<&'a Frame> {
    let Span::Ride { stop, .. } = hop.lane.span else { return None };
    mesh.placed(mesh.carrier(spot.key().slot)?).stops.get(stop as usize)
}

#[inline]
fn drawn(frame: Option<&Frame>, point: DVec2, height: f32) -> Vec3 {
    frame.map_or(raised(point, height), |frame| frame.outward(point, height).as_vec3())
}

#[inline]
fn add_corner(path: &mut Path, corner: Vec3) {
    if path.corners.last() != Some(&corner) {
        path.corners.push(corner);
    }
}

fn write_area_changes(mesh: &NavMesh, start: Spot, path: &mut Path) {
    let mut area = mesh.area(start.key());
    path.area_changes.clear();
    path.area_changes.push(AreaChange { position: start.position(), area });
    if mesh.present().is_power_of_two() && path.crossings.is_empty() {
        return;
    }
    let mut crossings = path.crossings.iter().peekable();
    for (&Stretch { polygon, entry }, left) in path.stretches.iter().zip((1..=path.stretches.len()).rev()) {
        if let Some(crossing) = crossings.next_if(|crossing| crossing.polygons_after == left)
            && std::mem::replace(&mut area, crossing.area) != crossing.area
        {
            path.area_changes.push(AreaChange { position: crossing.start.position(), area });
        }
        if mesh.area(polygon.key) != area {
            area = mesh.area(polygon.key);
            path.area_changes
                .push(AreaChange { position: Spot::on(mesh, polygon.key, entry).position(), area });
        }
    }
}

/// Where the leg from `corner` to `next`, having got as far as `reached`, goes through a gate.
#[inline]
fn leg_crossing(corner: DVec2, next: DVec2, reached: DVec2, [right, left]: [DVec2; 2]) -> DVec2 {
    let (heading, span) = (next - corner, left - right);
    // A leg that runs along the gate is through it as soon as it touches it.
    if heading.perp_dot(span).powi(2) <= 1e-10 * heading.length_squared() * span.length_squared() {
        return nearest_on_segment(reached, next, nearest_on_segment(right, left, reached));
    }
    let share = span.perp_dot(right - reached) / span.perp_dot(next - reached);
    if share > 0.0 { reached.lerp(next, share.min(1.0)) } else { reached }
}
