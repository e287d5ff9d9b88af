//! The bounding volume tree that Detour finds polygons with.

use glam::Vec3;

use crate::records::TreeNode;

/// Counts boxes in whole steps from a tile's lowest corner.
pub(super) struct Steps {
    low: Vec3,
    pub per_unit: f32,
}

impl Steps {
    /// Steps of one cell, as Recast has them, unless the tile is too large for that.
    pub fn new(low: Vec3, high: Vec3, cell_size: f32) -> Self {
        // Detour rounds a query's box outwards by up to two steps, which must not overflow.
        let most = f32::from(u16::MAX - 3);
        Self { low, per_unit: cell_size.recip().min(most / (high - low).max_element()) }
    }

    pub fn leaf(&self, polygon: usize, [low, high]: [Vec3; 2]) -> TreeNode {
        let steps = |point: Vec3| (point - self.low) * self.per_unit;
        let [low, high] = [steps(low).floor(), steps(high).ceil()].map(|it| it.as_u16vec3().to_array());
        TreeNode { low, high, content: polygon as i32 }
    }
}

/// Appends the tree over `leaves`, parted at the median along its longest axis.
pub(super) fn grow(leaves: &mut [TreeNode], nodes: &mut Vec<TreeNode>) {
    if leaves.len() < 2 {
        return nodes.extend_from_slice(leaves);
    }
    let branch = leaves.iter().fold(leaves[0], |all, leaf| TreeNode {
        low: std::array::from_fn(|axis| all.low[axis].min(leaf.low[axis])),
        high: std::array::from_fn(|axis| all.high[axis].max(leaf.high[axis])),
        content: 1 - 2 * leaves.len() as i32,
    });
    nodes.push(branch);
    let axis = (0..3).max_by_key(|&axis| branch.high[axis] - branch.low[axis]).unwrap_or_default();
    leaves.sort_by_key(|leaf| u32::from(leaf.low[axis]) + u32::from(leaf.high[axis]));
    let (first, second) = leaves.split_at_mut(leaves.len() / 2);
    grow(first, nodes);
    grow(second, nodes);
}
