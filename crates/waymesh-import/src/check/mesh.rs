//! What in an ordinary mesh will hurt a bake.

use std::path::Path;

use waymesh_core::UpAxis;
use waymesh_core::glam::{DVec2, DVec3, Vec3Swizzles};

use super::finding::{Defect, counted, short};
use super::{Finding, Kind, Options};
use crate::Model;
use crate::backs::backs;
use crate::brush::{area_vector, bounds, centre, ring};
use crate::columns::{PlanIndex, covers, plan_bounds};
use crate::model::Object;
use crate::up_axis::FacingStats;

/// A face whose normal is within 45 degrees of the vertical is a floor or a ceiling.
const LEVEL: f64 = std::f64::consts::FRAC_1_SQRT_2;

/// Y-up.
struct CheckedTriangle {
    points: [DVec3; 3],
    corners: [u32; 3],
    /// Zero if it has no area.
    normal: DVec3,
    area: f64,
    line: u32,
}

pub(super) fn findings(file: &Path, mesh: &Model, options: &Options) -> Vec<Finding> {
    let objects = mesh.objects();
    let triangles: Vec<Vec<CheckedTriangle>> =
        objects.iter().map(|object| triangles(mesh, object, options.up)).collect();
    let usable: Vec<&CheckedTriangle> = triangles.iter().flatten().filter(|it| it.area > 0.0).collect();
    let (wrong_up, wrong_scale) = (up_axis(&usable, options), scale(&usable, options.agent_height));
    let judge_floors = wrong_up.is_none();
    let mut faults: Vec<_> =
        wrong_up.into_iter().chain(wrong_scale).map(|fault| (fault, "the level")).collect();
    let outlines = usable.iter().filter(|it| it.normal.y > 0.0).map(|it| it.points.map(|point| point.xz()));
    let floors = PlanIndex::new(outlines.map(|outline| (plan_bounds(outline), outline)));
    for (object, triangles) in objects.iter().zip(&triangles) {
        // A bake walks on the backs of double-sided floors.
        let is_judged = judge_floors && backs(&object.faces, options.up).is_empty();
        let inverted = is_judged.then(|| inverted(triangles, &floors, options.agent_height)).flatten();
        faults.extend(degenerate(triangles).into_iter().chain(inverted).map(|fault| (fault, object.name)));
    }
    let in_level = |at: DVec3| options.up.to_level(at.as_vec3()).as_dvec3();
    faults
        .into_iter()
        .map(|(fault, object)| Defect { at: in_level(fault.at), ..fault }.of(file, object))
        .collect()
}

fn triangles(mesh: &Model, object: &Object, up: UpAxis) -> Vec<CheckedTriangle> {
    let triangle = |corners: [u32; 3], line| {
        let points = corners.map(|corner| up.to_y_up(mesh.vertices()[corner as usize]).as_dvec3());
        let facing = Some(area_vector(&points)).filter(|it| it.is_finite()).unwrap_or_default();
        CheckedTriangle { points, corners, normal: facing.normalize_or_zero(), area: facing.length(), line }
    };
    let mut all = Vec::new();
    for face in &object.faces {
        let split: Vec<_> =
            face.triangles().into_iter().map(|corners| triangle(corners, face.line())).collect();
        // A polygon with three corners in a row is sound, though one of its triangles may have no area.
        let sound = split.iter().any(|it| it.area > 0.0) && face.points().iter().all(|it| it.is_finite());
        all.extend(split.into_iter().filter(|it| it.area > 0.0 || !sound));
    }
    all
}

fn degenerate(triangles: &[CheckedTriangle]) -> Option<Defect> {
    let mut bad = triangles.iter().filter(|it| it.area == 0.0);
    let (first, count) = (bad.next()?, 1 + bad.count());
    let message = format!(
        "{} with no area or a corner that is not finite; the first is here",
        counted(count, "triangle")
    );
    let at = centre(first.points.into_iter().filter(|point| point.is_finite()));
    Some(Defect::new(Kind::Degenerate, first.line, at, count as f64, message))
}

/// A ceiling has a floor below it, and a solid's underside has a top. What faces down with neither is a
/// floor, and so is what continues a floor in its plane, or tops a solid that is inside out.
fn inverted(
    triangles: &[CheckedTriangle],
    floors: &PlanIndex<[DVec2; 3]>,
    agent_height: f64,
) -> Option<Defect> {
    let up_edges = triangles
        .iter()
        .filter(|it| it.normal.y > LEVEL)
        .flat_map(|it| ring(&it.corners).map(move |edge| (edge, it)));
    let up_edges: rustc_hash::FxHashMap<_, _> = up_edges.collect();
    let continues = |it: &CheckedTriangle| {
        ring(&it.corners)
            .filter_map(|edge| up_edges.get(&edge))
            .any(|floor| floor.normal.dot(it.normal) < -0.9)
    };
    let inside_out = is_low_and_inside_out(triangles, agent_height);
    let has_floor = |point: DVec2| floors.at(point).any(|floor| covers(floor, point));
    let is_floor = |it: &&CheckedTriangle| inside_out || continues(it) || !has_floor(centre(it.points).xz());
    let found: Vec<&CheckedTriangle> =
        triangles.iter().filter(|it| it.normal.y < -LEVEL).filter(is_floor).collect();
    let largest = found.iter().max_by(|a, b| a.area.total_cmp(&b.area))?;
    let area: f64 = found.iter().map(|it| it.area).sum();
    let message =
        format!("{} square units of floor face down, in {}", short(area), counted(found.len(), "triangle"));
    // Less than this is trim, where nobody could stand anyway.
    let matters = area >= agent_height * agent_height / 4.0;
    matters.then(|| Defect::new(Kind::InvertedFloor, largest.line, centre(largest.points), area, message))
}

/// Whether it is closed, faces inwards, and is too low to be a room.
fn is_low_and_inside_out(triangles: &[CheckedTriangle], agent_height: f64) -> bool {
    let usable = || triangles.iter().filter(|it| it.area > 0.0);
    let [low, high] = bounds(usable().flat_map(|it| it.points));
    let (area, leak) =
        usable().fold((0.0, DVec3::ZERO), |(area, leak), it| (area + it.area, leak + it.normal * it.area));
    let volume: f64 = usable().map(|it| it.area * it.normal.dot(it.points[0] - low) / 3.0).sum();
    high.y - low.y < agent_height && leak.length() < 1e-6 * area && volume < -1e-4 * area * agent_height
}

fn up_axis(triangles: &[&CheckedTriangle], options: &Options) -> Option<Defect> {
    let stance = FacingStats::of(triangles.iter().map(|it| it.points));
    let message = stance.doubt(options.up, options.agent_height)?;
    Some(Defect::new(Kind::UpAxis, 0, centre(stance.bounds), 90.0, message))
}

fn scale(triangles: &[&CheckedTriangle], agent_height: f64) -> Option<Defect> {
    let [low, high] = bounds(triangles.iter().flat_map(|it| it.points));
    let mut edges: Vec<f64> = triangles.iter().map(|it| it.points[0].distance(it.points[1])).collect();
    let middle = edges.len().checked_sub(1)? / 2;
    #[allow(clippy::disallowed_methods, reason = "those that tie are equal")]
    let usual_edge = *edges.select_nth_unstable_by(middle, f64::total_cmp).1;
    let across = (high - low).max_element();
    let heights = across / agent_height;
    (heights < 1.0 || (heights > 500.0 && usual_edge > 10.0 * agent_height)).then(|| {
        let (across, edge) = (short(across), short(usual_edge));
        let message = format!(
            "it is {across} across and its usual edge is {edge} long, but the agent is {agent_height} tall"
        );
        Defect::new(Kind::Scale, 0, low.midpoint(high), heights, message)
    })
}
