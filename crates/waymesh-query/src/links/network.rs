//! Keeping the link edges in the tiles true as links, tiles and surfaces change.

use std::sync::{Arc, OnceLock};

use waymesh_core::Area;
use waymesh_core::plan::Bounds;
use waymesh_core::sort::StableSort;

use super::island_graph::IslandGraph;
use super::{EdgeOwner, Endpoint, LinkEdge};
use crate::{NavMesh, SurfaceId};

/// A summary of all the link edges.
#[derive(Clone, Debug, Default)]
pub(crate) struct LinkNetwork {
    /// A bit for each area that any link edge has.
    pub areas: u64,
    /// How many link edges have each area.
    tally: Arc<Vec<u32>>,
    pub(super) island_graph: Arc<OnceLock<IslandGraph>>,
}

/// What has happened to the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MeshChange {
    TilesAdded,
    TilesRemoved,
    /// A surface has moved.
    Motion,
    /// A surface has come, gone or got other tiles.
    Refit(SurfaceId),
}

/// Changes to link edges, gathered so that each tile is written once.
#[derive(Default)]
pub(super) struct LinkEdgeChanges {
    owners: Vec<EdgeOwner>,
    old: Vec<LinkEdge>,
    new: Vec<LinkEdge>,
}

impl LinkEdgeChanges {
    pub fn replace(&mut self, owner: EdgeOwner, old: &[LinkEdge], new: &[LinkEdge]) {
        if old != new {
            self.owners.push(owner);
            self.old.extend(old);
            self.new.extend(new);
        }
    }
}

impl NavMesh {
    /// Attaches afresh the links and docks that reach into any of `boxes`.
    pub(crate) fn reconnect(&mut self, boxes: &[Bounds], change: MeshChange) {
        let mut changes = LinkEdgeChanges::default();
        self.reattach_links(boxes, change, &mut changes);
        self.redock(boxes, change, &mut changes);
        if change != MeshChange::Motion {
            self.network.island_graph = Arc::default();
        }
        self.apply_edge_changes(changes);
    }

    pub(super) fn apply_edge_changes(
        &mut self,
        LinkEdgeChanges { mut owners, old, mut new }: LinkEdgeChanges,
    ) {
        if owners.is_empty() {
            return;
        }
        self.retally(&old, &new);
        self.revision.0 += 1;
        if self.components_joined_by(&old) != self.components_joined_by(&new) {
            self.network.island_graph = Arc::default();
        }
        let endpoints = old.iter().chain(&new).flat_map(|edge| [edge.from, edge.to]);
        let mut slots: Vec<_> =
            endpoints.map(|endpoint| endpoint.polygon.slot).filter(|&slot| self.has_tile(slot)).collect();
        slots.stable_sort();
        slots.dedup();
        owners.stable_sort();
        new.extend(new.iter().map(LinkEdge::reversed).collect::<Vec<_>>());
        new.stable_sort_by_cached_key(|edge| edge.from.polygon.slot);
        let mut new = new.into_iter().peekable();
        for slot in slots {
            let kept =
                self.tile(slot).link_edges.iter().filter(|edge| owners.binary_search(&edge.owner).is_err());
            let added = std::iter::from_fn(|| new.next_if(|edge| edge.from.polygon.slot == slot));
            let mut link_edges: Vec<_> = kept.copied().chain(added).collect();
            link_edges.stable_sort_by_cached_key(|edge| self.rank(edge));
            self.tile_mut(slot).link_edges = link_edges.into();
            self.outdate(slot, []);
        }
    }

    /// What sorts a tile's link edges. A link's number depends on the order of edits, so it comes last.
    fn rank(&self, edge: &LinkEdge) -> impl Ord + use<> {
        let user_id = match edge.owner {
            EdgeOwner::Link(number) => self.links.record(number).layout.link.user_id,
            _ => 0,
        };
        let far = (edge.to.place(), edge.to.height.to_bits());
        let direction = if edge.is_two_way { 1 } else { 2 * u8::from(edge.is_reversed) };
        (edge.from.place(), direction, far, edge.area, user_id, edge.is_reversed, edge.owner)
    }

    fn retally(&mut self, old: &[LinkEdge], new: &[LinkEdge]) {
        let tally = Arc::make_mut(&mut self.network.tally);
        tally.resize(Area::COUNT, 0);
        new.iter().for_each(|edge| tally[usize::from(edge.area.id())] += 1);
        old.iter().for_each(|edge| tally[usize::from(edge.area.id())] -= 1);
        self.network.areas = tally.iter().rev().fold(0, |areas, &count| areas << 1 | u64::from(count > 0));
    }

    /// All that the island graph needs of these edges. It stays the same as a platform glides along a quay.
    fn components_joined_by(&self, link_edges: &[LinkEdge]) -> Vec<impl Ord + use<>> {
        let component = |Endpoint { polygon, .. }| {
            let components =
                self.has_tile(polygon.slot).then(|| &self.tile(polygon.slot).topology.components);
            (polygon.slot, components.and_then(|components| components.get(polygon.index as usize).copied()))
        };
        let join = |edge: &LinkEdge| (component(edge.from), component(edge.to), edge.is_two_way, edge.area);
        let mut joins: Vec<_> = link_edges.iter().map(join).collect();
        joins.stable_sort();
        joins.dedup();
        joins
    }
}
