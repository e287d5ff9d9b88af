//! Bringing the tables up to date with edits, in slices.
//!
//! Landmark distances need not be true to give an admissible heuristic. It is enough that those of an edge's
//! two ends differ by no more than its cost. So after a change they are only ever lowered, outwards from the
//! edges that break that rule, and ground that has gone costs no work at all.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use waymesh_core::TileCoord;

use super::listing::Listing;
use super::sweeper::{ListSweeper, widened};
use super::{LandmarkDistances, Tables, TileTable, quanta};
use crate::NavMesh;
use crate::filter::FilteredMesh;
use crate::graph::{NodeKind, link_ends_with};
use crate::mesh::Key;

/// The nodes whose landmark distances may differ too much from their neighbours'.
#[derive(Clone, Debug, Default)]
pub(super) struct Lowering {
    queue: VecDeque<Key>,
    queued: FxHashSet<Key>,
}

impl Lowering {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    fn push(&mut self, node: Key) {
        if self.queued.insert(node) {
            self.queue.push_back(node);
        }
    }

    fn pop(&mut self) -> Option<Key> {
        self.queue.pop_front().inspect(|node| _ = self.queued.remove(node))
    }
}

impl Tables {
    pub(super) fn outdate(&mut self, slot: u32, beside: impl IntoIterator<Item = u32>) {
        for (slot, is_edited) in beside.into_iter().map(|slot| (slot, false)).chain([(slot, true)]) {
            if self.outdated.get(&slot).is_none_or(|&was_edited| is_edited && !was_edited) {
                Arc::make_mut(&mut self.outdated).insert(slot, is_edited);
                self.tiles.entry(slot).iter_mut().for_each(|table| table.is_outdated = true);
            }
        }
    }

    /// Does about `budget` steps.
    pub(super) fn tend(&mut self, mesh: &NavMesh, mut budget: usize) {
        let view = FilteredMesh::new(mesh, mesh.filter());
        budget = self.list_nodes(view, budget);
        let mut sweeper = ListSweeper::default();
        while budget > 0
            && let Some(slot) = self.unswept.first().copied()
        {
            budget = budget.saturating_sub(self.sweep_tile(view, slot, &mut sweeper));
        }
        if budget > 0 && !self.lowering.is_empty() {
            self.lower(mesh, budget);
        }
    }

    pub(super) fn list_nodes(&mut self, view: FilteredMesh, mut budget: usize) -> usize {
        let mut changed = Vec::new();
        while budget > 0 && !self.outdated.is_empty() {
            let Some((slot, is_edited)) = Arc::make_mut(&mut self.outdated).pop_first() else { break };
            let old = self.tiles.entry(slot).take();
            let listing = view.mesh.has_tile(slot).then(|| Listing::new(view, slot));
            budget = budget.saturating_sub(1 + listing.as_ref().map_or(0, |it| it.corners.len() * 2));
            *self.tiles.entry(slot) = match (listing, &old) {
                (Some(listing), Some(old)) if !is_edited && listing.is_as(old) => Some(listing.renumber(old)),
                (listing, _) => {
                    changed.extend(old.as_ref().map(|old| (slot, old.coord)));
                    self.set_lists_due(slot, listing.is_some());
                    listing.map(|it| it.into_table(view.mesh.tile(slot).topology.tile.coord(), old.as_ref()))
                }
            };
        }
        self.mark_stale(&changed);
        budget
    }

    fn set_lists_due(&mut self, slot: u32, is_due: bool) {
        let unswept = Arc::make_mut(&mut self.unswept);
        _ = if is_due { unswept.insert(slot) } else { unswept.remove(&slot) };
        if self.overflowing.contains(&slot) {
            Arc::make_mut(&mut self.overflowing).remove(&slot);
        }
    }

    /// Marks the lists that look into the `changed` tiles, which come in order of slot.
    fn mark_stale(&mut self, changed: &[(u32, TileCoord)]) {
        let Some(&(_, first)) = changed.first() else { return };
        let [low, high] = changed.iter().map(|tile| tile.1).fold([first; 2], widened);
        let is_near = |[from, to]: [TileCoord; 2]| {
            from.x <= high.x && from.z <= high.z && to.x >= low.x && to.z >= low.z
        };
        let has_changed = |slot| changed.binary_search_by_key(&slot, |tile| tile.0).is_ok();
        let near = self.tiles.numbered().filter(|(_, table)| table.stale != u64::MAX && is_near(table.reach));
        let bits = near.map(|(slot, table)| (slot, table.bits_where(has_changed)));
        for (slot, bits) in bits.filter(|found| found.1 != 0).collect::<Vec<_>>() {
            self.tiles.entry(slot).iter_mut().for_each(|table| table.stale |= bits);
            self.set_lists_due(slot, true);
        }
    }

    /// Sweeps a tile's stale lists, and gives the work done.
    fn sweep_tile(&mut self, view: FilteredMesh, slot: u32, sweeper: &mut ListSweeper) -> usize {
        let mut work = 4;
        sweeper.begin(self.tile(slot));
        while !sweeper.is_done(self.tile(slot)) {
            work += sweeper.step(view, self, slot);
        }
        self.store_lists(view, slot, sweeper);
        work
    }

    pub(super) fn store_lists(&mut self, view: FilteredMesh, slot: u32, sweeper: &ListSweeper) {
        self.set_lists_due(slot, false);
        let table = sweeper.finish(view, self.tile(slot)).unwrap_or_else(|| {
            Arc::make_mut(&mut self.overflowing).insert(slot);
            self.quantum = 0.0;
            TileTable { stale: u64::MAX, ..self.tile(slot).clone() }
        });
        *self.tiles.entry(slot) = Some(table);
        if self.has_landmarks() {
            let lowering = Arc::make_mut(&mut self.lowering);
            sweeper.swept.iter().for_each(|&node| lowering.push(node));
        } else if !self.lowering.is_empty() {
            self.lowering = Arc::default();
        }
    }

    fn lower(&mut self, mesh: &NavMesh, mut budget: usize) {
        let (mut lowering, mut neighbours) = (std::mem::take(Arc::make_mut(&mut self.lowering)), Vec::new());
        while budget > 0
            && let Some(node) = lowering.pop()
        {
            // Its tile may have been listed again since it was queued.
            if self
                .tiles
                .get(node.slot)
                .is_none_or(|table| (node.index - Self::LISTED) as usize >= table.nodes.len())
            {
                continue;
            }
            neighbours.clear();
            self.visit_neighbours(mesh, node, |other, cost| {
                neighbours.push((other, quanta(cost, self.quantum)))
            });
            let lowest = |own: LandmarkDistances, &(other, apart): &(Key, u16)| {
                own.lowered_by(&self.node(other).distances, apart)
            };
            let own = neighbours.iter().fold(self.node(node).distances, lowest);
            self.set_distances(node, own);
            for &(other, apart) in &neighbours {
                if self.set_distances(other, self.node(other).distances.lowered_by(&own, apart)) {
                    lowering.push(other);
                }
            }
            budget = budget.saturating_sub(1 + neighbours.len() / 6);
        }
        self.lowering = lowering.into();
    }

    /// Says whether that is a change.
    #[inline]
    fn set_distances(&mut self, node: Key, distances: LandmarkDistances) -> bool {
        let differs = self.node(node).distances != distances;
        if differs && let Some(table) = self.tiles.entry(node.slot) {
            Arc::make_mut(&mut table.nodes)[(node.index - Self::LISTED) as usize].distances = distances;
        }
        differs
    }

    /// Visits each node that an edge or a link joins to `node`, with the least that this can cost. Links count
    /// as open both ways, so that the landmarks hold for any filter that differs only in links.
    #[inline]
    pub(super) fn visit_neighbours(&self, mesh: &NavMesh, node: Key, mut visit: impl FnMut(Key, f64)) {
        let (table, listed, filter) = (self.tile(node.slot), self.node(node), mesh.filter());
        for edge in table.edges(listed, 0).chain(table.edges(listed, 1)) {
            visit(edge.node, f64::from(filter.cost(edge.area)) * listed.at.distance(self.node(edge.node).at));
        }
        let id = listed.id(node.slot);
        if NodeKind::of(id) == NodeKind::LinkEnd {
            for (_, edge, far) in link_ends_with(mesh, id) {
                let cost = f64::from(filter.cost(edge.area) * edge.least_length());
                self.find(far).into_iter().for_each(|far| visit(far, cost));
            }
        }
    }
}
