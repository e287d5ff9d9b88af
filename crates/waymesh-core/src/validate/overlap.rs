//! Polygons of one storey are disjoint.

use glam::{DVec2, DVec3};

use super::pairs::{Bounds, each_meeting};
use super::{Fault, FaultKind, Polygon, Tolerance, double_area};

pub(super) fn check(polygons: &[Polygon], tolerance: Tolerance, faults: &mut Vec<Fault>) {
    let bounds = |polygon: &Polygon| {
        let vertices =
            polygon.tile.surface(polygon.index).flatten().map(|vertex| polygon.tile.vertex(vertex));
        Bounds::around(vertices, DVec3::Y * tolerance.storey / 2.0)
    };
    each_meeting(polygons.iter().map(bounds), |one, other| {
        faults.extend(clash(polygons[one.max(other)], polygons[one.min(other)], tolerance));
    });
}

fn clash(one: Polygon, other: Polygon, tolerance: Tolerance) -> Option<Fault> {
    let shared = other.sides().fold(one.sides().map(|side| side[0]).collect(), inner_part);
    let reach = shared.iter().map(|corner| corner.distance(shared[0])).reduce(f64::max)?;
    if double_area(&shared) <= tolerance.plan * reach {
        return None;
    }
    let centre = shared.iter().sum::<DVec2>() / shared.len() as f64;
    let samples = shared.iter().map(|corner| corner.lerp(centre, 0.1)).chain([centre]);
    let gaps: Vec<f64> = samples.map(|at| one.ground(at).y - other.ground(at).y).collect();
    let apart = [1.0, -1.0].iter().any(|side| gaps.iter().all(|gap| side * gap >= tolerance.storey));
    (!apart).then(|| one.fault(FaultKind::Overlap, centre))
}

/// The part of a convex outline on the inner side of a line, after Sutherland and Hodgman.
fn inner_part(outline: Vec<DVec2>, [from, to]: [DVec2; 2]) -> Vec<DVec2> {
    let mut part = Vec::new();
    for (&corner, &next) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let [here, there] = [corner, next].map(|point| (to - from).perp_dot(point - from));
        if here > 0.0 {
            part.push(corner);
        }
        if (here > 0.0) != (there > 0.0) {
            part.push(corner + (next - corner) * (here / (here - there)));
        }
    }
    part
}
