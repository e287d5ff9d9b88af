//! A bounding volume hierarchy of axis-aligned boxes.

use std::hint::select_unpredictable;

use glam::{DVec3, Vec3, Vec3A};

use crate::sort::StableSort;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The box that holds nothing.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// A box that holds the points, rounded outwards.
    #[inline]
    pub fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        let grow = |(min, max): (Vec3A, Vec3A), at: DVec3| (min.min(at.as_vec3a()), max.max(at.as_vec3a()));
        let (min, max) = points.into_iter().fold((Vec3A::INFINITY, Vec3A::NEG_INFINITY), grow);
        Self { min: Vec3::from(min).map(f32::next_down), max: Vec3::from(max).map(f32::next_up) }
    }

    /// The height of the points that it was made [round](Self::around), if all have the same.
    pub fn only_height(self) -> Option<f32> {
        Some(self.min.y.next_up() + 0.0).filter(|&height| height == self.max.y.next_down())
    }

    /// The box with this margin on every side.
    #[inline]
    pub fn grown(self, by: Vec3) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// Whether the boxes share a point.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        let is_below = |low: Vec3, high: Vec3| Vec3A::from(low).cmple(high.into());
        (is_below(self.min, other.max) & is_below(other.min, self.max)).all()
    }

    /// The box round both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}

#[derive(Clone, Copy, Debug)]
struct BoxNode {
    bounds: Bounds,
    /// The first node that is not below this one.
    end: u32,
    item: u32,
}

/// Finds which of many boxes overlap another. Its nodes are in depth-first order, so a walk needs no stack.
#[derive(Debug)]
pub struct BoxTree(Vec<BoxNode>);

impl BoxTree {
    const BRANCH: u32 = u32::MAX;
    const LEAVES_PER_BRANCH: usize = 6;

    /// A tree whose items are the boxes, numbered from 0.
    pub fn new(boxes: impl IntoIterator<Item = Bounds>) -> Self {
        let mut leaves: Vec<_> = boxes.into_iter().zip(0..).collect();
        let mut tree = Self(Vec::with_capacity(leaves.len() * 3 / 2 + 1));
        tree.add_branch(&mut leaves);
        tree
    }

    /// Each node in depth-first order: its box, its item if it is a leaf, and how many nodes its subtree has.
    pub fn nodes(&self) -> impl Iterator<Item = (Bounds, Option<u32>, u32)> {
        let item = |node: &BoxNode| (node.item != Self::BRANCH).then_some(node.item);
        self.0.iter().zip(0..).map(move |(node, number)| (node.bounds, item(node), node.end - number))
    }

    /// The box round all the items.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.0[0].bounds
    }

    /// Visits each item whose box overlaps `within`, with that box. The visitor may shrink `within` as it goes.
    #[inline]
    pub fn visit(&self, within: &mut Bounds, mut visitor: impl FnMut(u32, Bounds, &mut Bounds)) {
        let mut next = 0;
        while let Some(node) = self.0.get(next) {
            // The processor cannot predict an overlap, so only a hit on a leaf takes a jump.
            let overlaps = node.bounds.overlaps(within);
            next = select_unpredictable(overlaps, next + 1, node.end as usize);
            if select_unpredictable(overlaps, node.item, Self::BRANCH) != Self::BRANCH {
                visitor(node.item, node.bounds, within);
            }
        }
    }

    fn add_branch(&mut self, leaves: &mut [(Bounds, u32)]) {
        let bounds = leaves.iter().fold(Bounds::EMPTY, |all, leaf| all.union(leaf.0));
        let branch = self.0.len();
        self.0.push(BoxNode { bounds, end: 0, item: Self::BRANCH });
        if leaves.len() <= Self::LEAVES_PER_BRANCH {
            leaves.stable_sort_by_key(|leaf| leaf.1);
            let ends = branch as u32 + 2..;
            self.0.extend(leaves.iter().zip(ends).map(|(&(bounds, item), end)| BoxNode {
                bounds,
                end,
                item,
            }));
        } else {
            let (axis, half) = ((bounds.max - bounds.min).max_position(), leaves.len() / 2);
            let middle = |leaf: &(Bounds, u32)| leaf.0.min[axis] + leaf.0.max[axis];
            #[allow(clippy::disallowed_methods, reason = "no two tie, and each branch sorts its leaves")]
            leaves.select_nth_unstable_by(half, |a, b| middle(a).total_cmp(&middle(b)).then(a.1.cmp(&b.1)));
            let (low, high) = leaves.split_at_mut(half);
            self.add_branch(low);
            self.add_branch(high);
        }
        self.0[branch].end = self.0.len() as u32;
    }
}
