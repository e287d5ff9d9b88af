//! Whether a vertical line meets any of many triangles.

use waymesh_core::glam::DVec2;

use crate::brush::ring;

/// Triangles in plan view, in a tree of boxes that is split at the median.
pub(super) struct Columns {
    triangles: Vec<[DVec2; 3]>,
    /// The box round each run of triangles, kept at the run's middle.
    boxes: Vec<[DVec2; 2]>,
}

impl Columns {
    pub fn new(mut triangles: Vec<[DVec2; 3]>) -> Self {
        let mut boxes = vec![[DVec2::ZERO; 2]; triangles.len()];
        sort(&mut triangles, &mut boxes);
        Self { triangles, boxes }
    }

    pub fn covers(&self, point: DVec2) -> bool {
        covers(&self.triangles, &self.boxes, point)
    }
}

fn sort(triangles: &mut [[DVec2; 3]], boxes: &mut [[DVec2; 2]]) {
    let Some(&[first, ..]) = triangles.first() else { return };
    let [low, high] =
        triangles.iter().flatten().fold([first; 2], |[low, high], &it| [low.min(it), high.max(it)]);
    let (middle, axis) = (triangles.len() / 2, (high - low).max_position());
    let place = |triangle: &[DVec2; 3]| triangle.iter().sum::<DVec2>()[axis];
    let (before, _, after) = triangles.select_nth_unstable_by(middle, |a, b| place(a).total_cmp(&place(b)));
    boxes[middle] = [low, high];
    sort(before, &mut boxes[..middle]);
    sort(after, &mut boxes[middle + 1..]);
}

fn covers(triangles: &[[DVec2; 3]], boxes: &[[DVec2; 2]], point: DVec2) -> bool {
    let middle = triangles.len() / 2;
    let holds = |triangle: &[DVec2; 3]| {
        let sides = || ring(triangle).map(|(from, to)| (to - from).perp_dot(point - from));
        sides().all(|side| side >= -1e-9) || sides().all(|side| side <= 1e-9)
    };
    boxes.get(middle).is_some_and(|&[low, high]| point.clamp(low, high) == point)
        && (holds(&triangles[middle])
            || covers(&triangles[..middle], &boxes[..middle], point)
            || covers(&triangles[middle + 1..], &boxes[middle + 1..], point))
}
