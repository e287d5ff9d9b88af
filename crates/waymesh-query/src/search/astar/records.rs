//! What a search remembers of each node and each goal.

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::NONE;
use crate::mesh::Key;
use crate::search::NodePool;
use crate::tables::{Tables, TileTable};

/// The best way so far to a node. The first record is the start's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NodeRecord {
    pub node: Key,
    pub at: DVec2,
    pub cost: f64,
    pub parent: u32,
    /// The link edge by which it is reached, or the [border](crate::graph::Graph::cost_from_an_end) along which, if any.
    pub via: Key,
    /// Of the ground that the way to it starts on.
    pub rate: f32,
    pub(super) first_leg: u32,
    /// Which of its lists a path goes on by. At a corner, that is the side on which the path has it.
    pub side: u8,
    pub(super) is_open: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct LastLeg {
    pub goal: u32,
    pub cost: f64,
    pub rate: f32,
    pub via: Key,
    /// The next of the same node.
    pub next: u32,
}

/// The best way so far to a goal: a record, and a last leg from there at this rate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrival {
    /// The goal's place in [`Goals::spots`](crate::search::Goals::spots).
    pub goal: usize,
    pub record: u32,
    pub rate: f32,
    /// The [border](crate::graph::Graph::cost_from_an_end) that the leg runs along, if any.
    pub via: Key,
    pub cost: f64,
}

impl Arrival {
    pub(super) const NEVER: Self =
        Self { goal: 0, record: 0, rate: 0.0, via: Key::NONE, cost: f64::INFINITY };
}

impl NodeRecord {
    #[inline]
    pub(super) fn unreached(node: Key, at: DVec2) -> Self {
        let (cost, via) = (f64::INFINITY, Key::NONE);
        Self { node, at, cost, parent: 0, via, rate: 1.0, first_leg: NONE, side: 0, is_open: false }
    }

    pub fn is_a_landing(&self) -> bool {
        self.via != Key::NONE && self.via.is_link_edge()
    }
}

/// The number of each node's record, or 0 if it has none.
#[derive(Debug, Default)]
pub(super) struct RecordNumbers {
    listed: NodePool<u32>,
    others: FxHashMap<Key, u32>,
}

impl RecordNumbers {
    #[inline]
    pub fn clear(&mut self, slot_count: usize) {
        self.listed.clear(slot_count);
        self.others.clear();
    }

    #[inline(always)]
    pub fn of(&mut self, tables: &Tables, node: Key) -> &mut u32 {
        if node.index & Tables::LISTED == 0 {
            return self.of_unlisted(node);
        }
        self.of_listed(tables.tile(node.slot), node)
    }

    #[inline(always)]
    pub fn of_listed(&mut self, table: &TileTable, node: Key) -> &mut u32 {
        self.listed.entry(Key { index: node.index - Tables::LISTED, ..node }, || table.node_count())
    }

    #[inline(never)]
    fn of_unlisted(&mut self, node: Key) -> &mut u32 {
        self.others.entry(node).or_default()
    }
}
