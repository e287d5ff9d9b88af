//! What a bake promises of edges: seams are answered, and joined ground meets.

use glam::{DVec2, DVec3};
use waymesh_core::sort::StableSort;

use super::{CheckedPolygon, Fault, FaultKind, Tolerance, each_overlap};
use waymesh_core::plan::Bounds;
use waymesh_core::tile::Across;

struct CheckedEdge<'a> {
    polygon: CheckedPolygon<'a>,
    across: Across,
    from: DVec2,
    direction: DVec2,
    length: f64,
    bounds: Bounds,
}

/// Distances along an edge.
type Stretch = [f64; 2];

pub(super) fn check(polygons: &[CheckedPolygon], tolerance: Tolerance, faults: &mut Vec<Fault>) {
    let mut rim = Vec::new();
    for edge in polygons.iter().flat_map(|&polygon| CheckedEdge::all(polygon, tolerance)) {
        match edge.across {
            Across::Polygon(index) if index as usize > edge.polygon.index => {
                let neighbour = CheckedPolygon { index: index as usize, ..edge.polygon };
                let (gap, at) = edge.widest_gap(neighbour, [0.0, edge.length], tolerance);
                faults.extend((gap > tolerance.step).then(|| edge.polygon.fault(FaultKind::Step, at)));
            }
            Across::Polygon(_) => {}
            Across::Wall | Across::Seam => rim.push(edge),
        }
    }
    let mut answers = vec![Vec::new(); rim.len()];
    each_overlap(rim.iter().map(|edge| edge.bounds), |one, other| {
        for (one, other) in [(one, other), (other, one)] {
            answers[one].extend(rim[one].meet(&rim[other], tolerance, faults));
        }
    });
    for (edge, answers) in rim.iter().zip(answers).filter(|(edge, _)| edge.across == Across::Seam) {
        let place = edge.unanswered(answers, tolerance);
        faults.extend(place.map(|at| edge.polygon.fault(FaultKind::UnansweredSeam, at)));
    }
}

impl<'a> CheckedEdge<'a> {
    fn all(polygon: CheckedPolygon<'a>, tolerance: Tolerance) -> impl Iterator<Item = Self> {
        let heights =
            polygon.tile.surface(polygon.index).flatten().map(|vertex| polygon.tile.vertex(vertex).y);
        let (low, high) = heights.fold((f64::MAX, f64::MIN), |(low, high), y| (low.min(y), high.max(y)));
        let margin = DVec3::new(tolerance.plan, tolerance.storey / 2.0, tolerance.plan);
        polygon.tile.edges(polygon.index).map(move |(from, to, across)| {
            let (from, to) = (polygon.plan(from), polygon.plan(to));
            let (direction, length) = (to - from).normalize_and_length();
            let bounds = Bounds::around([DVec3::new(from.x, low, from.y), DVec3::new(to.x, high, to.y)])
                .grown(margin.as_vec3());
            Self { polygon, across, from, direction, length, bounds }
        })
    }

    fn at(&self, distance: f64) -> DVec2 {
        self.from + self.direction * distance
    }

    /// Judges two edges that may face each other. Returns the stretch of this seam that `other` answers.
    fn meet(&self, other: &Self, tolerance: Tolerance, faults: &mut Vec<Fault>) -> Option<Stretch> {
        let stretch = self.facing(other, tolerance)?;
        let middle = self.polygon.ground(self.at(stretch[0].midpoint(stretch[1])));
        if (middle.y - other.polygon.ground(DVec2::new(middle.x, middle.z)).y).abs() >= tolerance.storey {
            return None;
        }
        let (gap, at) = self.widest_gap(other.polygon, stretch, tolerance);
        let level = gap <= tolerance.height_near(middle.y);
        match (self.across, other.across) {
            (Across::Seam, Across::Seam) if self.polygon.tile.coord() != other.polygon.tile.coord() => {
                faults.extend((!level).then(|| self.polygon.fault(FaultKind::SeamHeight, at)));
                return Some(stretch);
            }
            // The two sides of a sharp corner have ground between them.
            (Across::Wall, Across::Wall) if level && !self.polygon.is(other.polygon) => {
                faults.push(self.polygon.fault(FaultKind::Crack, at))
            }
            _ => {}
        }
        None
    }

    /// The stretch along which `other` runs the opposite way on the same line.
    fn facing(&self, other: &Self, tolerance: Tolerance) -> Option<Stretch> {
        let ends = [other.at(other.length), other.from].map(|end| end - self.from);
        let in_line = ends.iter().all(|&end| self.direction.perp_dot(end).abs() <= tolerance.plan);
        let [start, end] = ends.map(|end| self.direction.dot(end).clamp(0.0, self.length));
        (in_line && end - start > tolerance.plan).then_some([start, end])
    }

    /// The most that `other`'s height differs along a stretch, sampled every cell, and where.
    fn widest_gap(&self, other: CheckedPolygon, [start, end]: Stretch, tolerance: Tolerance) -> (f64, DVec2) {
        let steps = ((end - start) / tolerance.cell).round().clamp(2.0, 1024.0);
        let samples = (0..=steps as u32).map(|step| self.at(start + (end - start) * f64::from(step) / steps));
        let gaps = samples.map(|at| ((self.polygon.ground(at).y - other.ground(at).y).abs(), at));
        gaps.fold((-1.0, self.from), |widest, gap| if gap.0 > widest.0 { gap } else { widest })
    }

    /// A place on this edge that none of `answers` covers.
    fn unanswered(&self, mut answers: Vec<Stretch>, tolerance: Tolerance) -> Option<DVec2> {
        answers.push([self.length; 2]);
        answers.stable_sort_by(|a, b| a[0].total_cmp(&b[0]));
        let mut reached = 0.0_f64;
        for [start, end] in answers {
            if start - reached > tolerance.plan {
                return Some(self.at(reached.midpoint(start)));
            }
            reached = reached.max(end);
        }
        None
    }
}
