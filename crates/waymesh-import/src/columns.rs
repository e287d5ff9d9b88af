//! Which of many things a vertical line meets.

use waymesh_core::glam::DVec2;

use crate::brush::ring;

/// Things with an extent in plan view, in a tree of boxes that is split at the median.
pub(crate) struct Columns<T> {
    items: Vec<([DVec2; 2], T)>,
    /// The box round each run of items, kept at the run's middle.
    boxes: Vec<[DVec2; 2]>,
}

impl<T> Columns<T> {
    /// Each item comes with its least and greatest corner.
    pub fn new(items: impl IntoIterator<Item = ([DVec2; 2], T)>) -> Self {
        let mut items: Vec<_> = items.into_iter().collect();
        let mut boxes = vec![[DVec2::ZERO; 2]; items.len()];
        sort(&mut items, &mut boxes);
        Self { items, boxes }
    }

    /// The items whose boxes hold `point`.
    pub fn at(&self, point: DVec2) -> impl Iterator<Item = &T> {
        let holds = move |[low, high]: [DVec2; 2]| point.cmpge(low).all() && point.cmple(high).all();
        let mut runs = vec![(0, self.items.len())];
        std::iter::from_fn(move || {
            loop {
                let (start, end) = runs.pop()?;
                let middle = start + (end - start) / 2;
                if start < end && holds(self.boxes[middle]) {
                    runs.extend([(start, middle), (middle + 1, end)]);
                    if holds(self.items[middle].0) {
                        return Some(&self.items[middle].1);
                    }
                }
            }
        })
    }
}

fn sort<T>(items: &mut [([DVec2; 2], T)], boxes: &mut [[DVec2; 2]]) {
    if items.is_empty() {
        return;
    }
    let [low, high] = plan_bounds(items.iter().flat_map(|item| item.0));
    let (middle, axis) = (items.len() / 2, usize::from(high.y - low.y > high.x - low.x));
    let place = |([low, high], _): &([DVec2; 2], T)| low[axis] + high[axis];
    let (before, _, after) = items.select_nth_unstable_by(middle, |a, b| place(a).total_cmp(&place(b)));
    boxes[middle] = [low, high];
    sort(before, &mut boxes[..middle]);
    sort(after, &mut boxes[middle + 1..]);
}

pub(crate) fn plan_bounds(points: impl IntoIterator<Item = DVec2>) -> [DVec2; 2] {
    let none = [DVec2::INFINITY, DVec2::NEG_INFINITY];
    points.into_iter().fold(none, |[low, high], point| [low.min(point), high.max(point)])
}

/// Whether `point` is within a triangle of either winding.
pub(crate) fn covers(triangle: &[DVec2; 3], point: DVec2) -> bool {
    let sides = || ring(triangle).map(|(from, to)| (to - from).perp_dot(point - from));
    sides().all(|side| side >= -1e-9) || sides().all(|side| side <= 1e-9)
}
