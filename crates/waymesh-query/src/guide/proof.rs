//! Keeping tables that are a proof, for the shortest quality, as tiles change.
//!
//! A part of a tile that is just as the survey saw it keeps its distances. Any other part is *altered*:
//! it has no distances, and counts as a shortcut between all the ground round it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Chart, Distances, Table, patch};
use crate::NavMesh;
use crate::mesh::{Key, Shape, Slots};

/// With more altered tiles than this, the tables would have nothing left to say.
const MOST_ALTERED: usize = 32;

#[derive(Clone, Debug, Default)]
pub(super) struct Proof {
    pub chart: Chart,
    /// Each tile as the survey saw it.
    surveyed: Slots<(Arc<Shape>, Table)>,
    /// For each slot that has an altered part, which of them are.
    pub altered: Arc<BTreeMap<u32, Arc<[bool]>>>,
}

impl Proof {
    /// From a chart that was measured on `mesh`.
    pub fn new(mesh: &NavMesh, chart: Chart) -> Self {
        let mut surveyed = Slots::default();
        for (slot, tile) in mesh.fixed_tiles() {
            *surveyed.entry(slot) = chart.tables.get(slot).map(|table| (tile.shape.clone(), table.clone()));
        }
        Self { chart, surveyed, altered: Arc::default() }
    }

    /// Whether it covers all the ground there is.
    pub fn is_whole(&self) -> bool {
        self.altered.is_empty() && !self.surveyed.is_empty()
    }

    pub fn is_altered(&self, mesh: &NavMesh, Key { slot, index }: Key) -> bool {
        let part = || mesh.tile(slot).shape.parts[index as usize] as usize;
        self.altered.get(&slot).is_some_and(|parts| parts[part()])
    }

    /// Takes note that a slot now has this shape, or none.
    pub fn update(&mut self, slot: u32, shape: Option<&Arc<Shape>>) {
        if self.surveyed.is_empty() {
            return;
        }
        let (table, parts) = shape.map(|shape| self.compare(slot, shape)).unzip();
        *self.chart.tables.entry(slot) = table;
        match parts.filter(|parts| parts.contains(&true)) {
            Some(parts) => _ = Arc::make_mut(&mut self.altered).insert(slot, parts),
            None => _ = Arc::make_mut(&mut self.altered).remove(&slot),
        }
        if self.altered.len() > MOST_ALTERED {
            *self = Self::default();
        }
    }

    /// The distances that still hold in `shape`, and whether each of its parts is altered.
    fn compare(&self, slot: u32, shape: &Arc<Shape>) -> (Table, Arc<[bool]>) {
        let old = self.surveyed.get(slot);
        if let Some((_, table)) =
            old.filter(|old| old.0.part_prints == shape.part_prints && old.0.tile == shape.tile)
        {
            return (table.clone(), Arc::default());
        }
        let is_altered = |print| old.is_none_or(|old| !old.0.part_prints.contains(print));
        let altered: Arc<[bool]> = shape.part_prints.iter().map(is_altered).collect();
        let mut table = patch::inherit(shape, old.map(|(shape, table)| (table.clone(), shape)));
        let (rows, edges) = (Arc::make_mut(&mut table), shape.inner_edges.iter().map(|inner| &inner.0));
        for edge in
            edges.chain(&shape.seams).filter(|edge| altered[shape.parts[edge.polygon as usize] as usize])
        {
            (rows[edge.right as usize], rows[edge.left as usize]) = (Distances::UNKNOWN, Distances::UNKNOWN);
        }
        (table, altered)
    }
}
