//! The landmark heuristic, ALT (Goldberg and Harrelson, "Computing the shortest path: A* search meets graph
//! theory", 2005): by the triangle inequality, two nodes are at least as far apart as their distances from a
//! landmark differ.
//!
//! Distances are whole numbers of a quantum, and each edge's cost is rounded down, so the bound is never over.

use std::array::from_fn;

use wide::{i16x8, u16x8, u64x2};

pub(super) const LANDMARKS: usize = 40;

/// A cost in whole quanta, rounded down.
#[inline]
pub(crate) fn quanta(cost: f64, quantum: f64) -> u16 {
    (cost * (1.0 - 1e-6) / quantum) as u16
}

/// A node's distance from each landmark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LandmarkDistances([u16x8; LANDMARKS / 8]);

impl LandmarkDistances {
    pub const UNREACHED: Self = Self([u16x8::from_array([u16::MAX; 8]); _]);

    #[inline]
    pub fn from_fn(distance: impl Fn(usize) -> u16) -> Self {
        Self(from_fn(|eight| u16x8::from_array(from_fn(|lane| distance(8 * eight + lane)))))
    }

    pub fn iter(&self) -> impl Iterator<Item = u16> {
        self.0.iter().flat_map(|eight| eight.to_array())
    }

    /// With none greater than that by way of a node that has `other`, and is so many `quanta` away.
    #[inline]
    pub fn lowered_by(&self, other: &Self, quanta: u16) -> Self {
        Self(from_fn(|it| self.0[it].min(other.0[it].saturating_add(u16x8::splat(quanta)))))
    }
}

/// For each landmark, bounds on a goal's distance from it, by way of the nodes that see a goal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GoalBounds {
    /// The least distance of a node plus its last leg.
    beyond: LandmarkDistances,
    /// The greatest distance of a node less its last leg.
    short: LandmarkDistances,
}

impl Default for GoalBounds {
    fn default() -> Self {
        Self { beyond: LandmarkDistances::UNREACHED, short: LandmarkDistances([u16x8::splat(0); _]) }
    }
}

impl GoalBounds {
    /// Takes in a node that is so many `quanta` from a goal.
    #[inline]
    pub fn add(&mut self, node: &LandmarkDistances, quanta: u16) {
        self.beyond = self.beyond.lowered_by(node, quanta);
        self.short.0 = from_fn(|it| self.short.0[it].max(node.0[it].saturating_sub(u16x8::splat(quanta))));
    }

    /// A lower bound on the quanta from a node to any goal.
    #[inline(always)]
    pub fn lower_bound(&self, node: &LandmarkDistances) -> u16 {
        // Not every processor has an unsigned maximum, so this compares the bounds as signed numbers less 2^15.
        let signed = |bound: u16x8| bytemuck::cast::<_, i16x8>(bound) ^ i16x8::splat(i16::MIN);
        let mut most = i16x8::splat(i16::MIN);
        for it in 0..LANDMARKS / 8 {
            most = most.max(signed(self.beyond.0[it].saturating_sub(node.0[it])));
            most = most.max(signed(node.0[it].saturating_sub(self.short.0[it])));
        }
        (greatest(most) ^ i16::MIN).cast_unsigned()
    }
}

/// In WebAssembly, `reduce_max` takes the lanes one by one.
#[inline(always)]
fn greatest(lanes: i16x8) -> i16 {
    if !cfg!(target_family = "wasm") {
        return lanes.reduce_max();
    }
    let folded =
        |lanes: i16x8, bits: u32| lanes.max(bytemuck::cast(bytemuck::cast::<_, u64x2>(lanes) >> bits));
    let halves = folded(folded(lanes, 32), 16).to_array();
    halves[0].max(halves[4])
}
