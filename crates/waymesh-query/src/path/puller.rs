//! From the polygons that a search found to the corners of a path.

use glam::DVec2;

use super::funnel::Bend;
use super::refract::Row;
use super::{AreaChange, Path, Places, Stretch};
use crate::filter::Ground;
use crate::mesh::Key;
use crate::plan::{crossing, nearest_on_segment, raised, rounding};
use crate::search::Trail;
use crate::{NavMesh, Spot};

/// A row of polygons, and the line through it. Gate `n` leads from polygon `n` to the next.
#[derive(Debug, Default)]
pub(crate) struct Puller {
    polygons: Vec<Key>,
    rates: Vec<f32>,
    portals: Vec<Key>,
    gates: Vec<[DVec2; 2]>,
    bends: Vec<Bend>,
    hints: Vec<DVec2>,
    crossings: [Vec<Bend>; 2],
}

impl Puller {
    /// Takes the polygons from the start of `trail` to its step `last`.
    pub fn follow(&mut self, ground: Ground<'_>, trail: &Trail, last: u32) {
        self.polygons.clear();
        self.portals.clear();
        for step in trail.back_from(last) {
            self.polygons.push(step.polygon);
            self.portals.push(step.portal);
        }
        self.portals.pop();
        self.polygons.reverse();
        self.portals.reverse();
        self.hints.clear();
        if !trail.points.is_empty() {
            let parents = trail.back_from(last).map(|step| step.parent);
            self.hints.extend(
                [last]
                    .into_iter()
                    .chain(parents)
                    .take(self.portals.len())
                    .map(|step| trail.points[step as usize]),
            );
            self.hints.reverse();
        }
        self.gates.clear();
        self.gates.extend(self.portals.iter().map(|&portal| ground.mesh.portal(portal).ends()));
        self.rates.clear();
        self.rates.extend(self.polygons.iter().map(|&polygon| ground.cost(polygon).unwrap_or(1.0)));
    }

    /// Pulls the line taut between two ends, and writes it to `path`.
    pub fn write(&mut self, ground: Ground<'_>, [start, end]: [Spot; 2], goal: Spot, path: &mut Path) {
        let (ends, tolerance) = ([start.plan, end.plan], 2.0 * ground.mesh.vertex_tolerance());
        path.cost = Row { rates: &self.rates, gates: &self.gates, hints: &self.hints, ends, tolerance }
            .pull(&mut self.bends, &mut self.crossings) as f32;
        path.places = Some(Places { start, end, goal });
        self.write_stretches(ground.mesh, [start, end], path);
        self.write_corners(ground.mesh, [start, end], path);
        write_area_changes(ground.mesh, start, path);
    }

    /// Finds where the line enters each polygon.
    fn write_stretches(&self, mesh: &NavMesh, [start, end]: [Spot; 2], path: &mut Path) {
        let stretch = |number: usize, entry| Stretch { polygon: mesh.id(self.polygons[number]), entry };
        path.stretches.clear();
        path.stretches.push(stretch(0, start.plan));
        let (mut corner, mut entry) = (start.plan, start.plan);
        let mut ahead = self.bends.iter().peekable();
        for (number, &[right, left]) in self.gates.iter().enumerate() {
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
    fn write_corners(&self, mesh: &NavMesh, [start, end]: [Spot; 2], path: &mut Path) {
        path.corners.clear();
        path.corners.push(start.position());
        let mut kept = start.plan;
        for (number, bend) in self.bends.iter().enumerate() {
            let next = self.bends.get(number + 1).map_or(end.plan, |next| next.at);
            let slight = rounding(kept, next) / 2.0 + mesh.vertex_tolerance();
            if nearest_on_segment(kept, next, bend.at).distance_squared(bend.at) > slight * slight {
                path.corners.push(raised(bend.at, self.height(mesh, bend)));
                kept = bend.at;
            }
        }
        path.corners.push(end.position());
    }

    fn height(&self, mesh: &NavMesh, bend: &Bend) -> f32 {
        match bend.end {
            Some(end) => mesh.end_height(self.portals[bend.gate], end),
            None => mesh.height(self.polygons[bend.gate], bend.at),
        }
    }
}

fn write_area_changes(mesh: &NavMesh, start: Spot, path: &mut Path) {
    let area_of = |polygon: Key| mesh.tile(polygon.slot).states[polygon.index as usize].area();
    let mut area = area_of(start.key());
    path.area_changes.clear();
    path.area_changes.push(AreaChange { position: start.position(), area });
    if mesh.present().is_power_of_two() {
        return;
    }
    for &Stretch { polygon, entry } in &path.stretches {
        if area_of(polygon.key) != area {
            area = area_of(polygon.key);
            path.area_changes
                .push(AreaChange { position: raised(entry, mesh.height(polygon.key, entry)), area });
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
    nearest_on_segment(reached, next, crossing(corner, heading, right, left))
}
