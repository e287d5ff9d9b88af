//! Which boxes meet, found with a bounding volume hierarchy.

use glam::DVec3;

#[derive(Clone, Copy)]
pub(super) struct Bounds {
    low: DVec3,
    high: DVec3,
}

impl Bounds {
    /// The box round `points`, grown by `margin` on every side.
    pub fn around(points: impl IntoIterator<Item = DVec3>, margin: DVec3) -> Self {
        let grow = |(low, high): (DVec3, DVec3), point| (low.min(point), high.max(point));
        let (low, high) = points.into_iter().fold((DVec3::MAX, DVec3::MIN), grow);
        Self { low: low - margin, high: high + margin }
    }

    fn meets(&self, other: &Self) -> bool {
        self.low.cmple(other.high).all() && other.low.cmple(self.high).all()
    }
}

/// Calls `visit` once for each pair of boxes that meet, with their places in `boxes`.
pub(super) fn each_meeting(boxes: impl Iterator<Item = Bounds>, mut visit: impl FnMut(usize, usize)) {
    let mut items: Vec<_> = boxes.enumerate().collect();
    if !items.is_empty() {
        Node::over(&mut items).within(&mut visit);
    }
}

struct Node {
    bounds: Bounds,
    content: Content,
}

enum Content {
    Item(usize),
    Halves(Box<[Node; 2]>),
}

impl Node {
    fn over(items: &mut [(usize, Bounds)]) -> Self {
        if let [(item, bounds)] = *items {
            return Self { bounds, content: Content::Item(item) };
        }
        let centre = |item: &(usize, Bounds)| item.1.low + item.1.high;
        let centres = Bounds::around(items.iter().map(centre), DVec3::ZERO);
        let (axis, middle) = ((centres.high - centres.low).max_position(), items.len() / 2);
        items.select_nth_unstable_by(middle, |a, b| centre(a)[axis].total_cmp(&centre(b)[axis]));
        let halves = <[_; 2]>::from(items.split_at_mut(middle)).map(Self::over);
        let bounds =
            Bounds::around(halves.iter().flat_map(|half| [half.bounds.low, half.bounds.high]), DVec3::ZERO);
        Self { bounds, content: Content::Halves(Box::new(halves)) }
    }

    fn within(&self, visit: &mut impl FnMut(usize, usize)) {
        if let Content::Halves(halves) = &self.content {
            halves.iter().for_each(|half| half.within(visit));
            halves[0].against(&halves[1], visit);
        }
    }

    fn against(&self, other: &Self, visit: &mut impl FnMut(usize, usize)) {
        match (&self.content, &other.content) {
            _ if !self.bounds.meets(&other.bounds) => {}
            (&Content::Item(one), &Content::Item(another)) => visit(one, another),
            // Swapping sides splits the two in turn.
            (Content::Halves(halves), _) => halves.iter().for_each(|half| other.against(half, visit)),
            (Content::Item(_), Content::Halves(_)) => other.against(self, visit),
        }
    }
}
