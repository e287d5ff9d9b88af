//! Finding a tile's edges.

use glam::DVec2;
use rustc_hash::FxHashMap;
use waymesh_core::TileCoord;
use waymesh_core::sort::StableSort;

use super::tile_table::StoredEdge;
use super::{ListedNode, Tables, TileTable, Validity};
use crate::filter::FilteredMesh;
use crate::graph::{
    Edge, Ellipse, Graph, GraphNode, LinkRoles, NodeKind, Sweep, link_ends_on, steiner_spacing,
};
use crate::mesh::Key;

/// A tile stores at most this many edges for each of its nodes, and this many more. Past that, as on a wide
/// plain with few obstacles, the straight line guides a search well enough.
const MOST_EDGES: (usize, usize) = (192, 4096);

/// Sweeps the stale lists of one tile, a node at a time, and copies the others.
#[derive(Debug, Default)]
pub(super) struct ListSweeper {
    sweep: Sweep,
    found: Vec<Edge>,
    validity: Validity,
    edges: Vec<StoredEdge>,
    nodes: Vec<ListedNode>,
    masks: Vec<[u64; 2]>,
    seen: Vec<u32>,
    places: FxHashMap<u32, usize>,
    /// The nodes that have had a list swept.
    pub swept: Vec<Key>,
}

impl ListSweeper {
    pub fn begin(&mut self, table: &TileTable) {
        self.edges.clear();
        self.nodes.clear();
        self.masks.clear();
        self.swept.clear();
        self.seen.clear();
        self.places.clear();
        table.seen().iter().for_each(|&slot| _ = self.bit_of(slot));
    }

    pub fn is_done(&self, table: &TileTable) -> bool {
        self.nodes.len() == table.nodes.len() || self.overflows()
    }

    fn overflows(&self) -> bool {
        let has_a_full_list = self.nodes.last().is_some_and(|node| node.lengths.contains(&u16::MAX));
        has_a_full_list || self.edges.len() > MOST_EDGES.0 * self.nodes.len() + MOST_EDGES.1
    }

    /// Sees to the next node, and gives the work done. Every tile's nodes must be up to date.
    pub fn step(&mut self, view: FilteredMesh, tables: &Tables, slot: u32) -> usize {
        let (table, number) = (tables.tile(slot), self.nodes.len());
        let (old, mut masks, mut work) = (&table.nodes[number], table.masks[number], 0);
        let (node, mut listed) =
            (old.in_slot(slot), ListedNode { first_edge: self.edges.len() as u32, ..*old });
        let has_two_lists =
            node.walls.is_corner() || matches!(NodeKind::of(node.id), NodeKind::Steiner { .. });
        for (side, mask) in masks.iter_mut().enumerate() {
            let before = self.edges.len();
            if *mask & table.stale == 0 {
                self.edges.extend(table.edges(old, side as u8));
            } else if side == 0 || has_two_lists {
                *mask = self.sweep_list(view, tables, &node, side as u8);
                work += self.sweep.work() + self.found.len() / 4;
            } else {
                *mask = 0;
            }
            listed.lengths[side] = u16::try_from(self.edges.len() - before).unwrap_or(u16::MAX);
        }
        self.swept.extend((work > 0).then_some(Key { slot, index: Tables::LISTED + number as u32 }));
        self.nodes.push(listed);
        self.masks.push(masks);
        work + (self.edges.len() - listed.first_edge as usize) / 12
    }

    /// Adds a list's edges, and gives the bits of the tiles that it looks into.
    fn sweep_list(&mut self, view: FilteredMesh, tables: &Tables, node: &GraphNode, side: u8) -> u64 {
        let (spacing, tolerance) = (steiner_spacing(view.mesh), view.mesh.seam_tolerance());
        self.validity.trust_all();
        let mut graph = Graph { view, tables, validity: &mut self.validity, spacing, tolerance };
        graph.sweep_from(&mut self.sweep, node, side, DVec2::ZERO, Ellipse::EVERYWHERE);
        // Landmark distances need each edge that a search takes from a landing or to a start, both ways round.
        let own = link_ends_on(view.mesh, node.polygon(view.mesh)).find(|end| end.id == node.id);
        let (starts, lands) = own.map_or((true, true), |end| (end.roles.lands, end.roles.starts));
        graph.edges_of(&mut self.sweep, LinkRoles { starts, lands }, &mut self.found);
        self.found.retain(|edge| {
            edge.node.index & Tables::LISTED != 0 && tables.node(edge.node).id(edge.node.slot) != node.id
        });
        self.found.stable_sort_by_key(|edge| (edge.node, edge.side, edge.rate.to_bits(), edge.area));
        self.found.dedup_by_key(|edge| (edge.node, edge.side));
        self.found
            .stable_sort_by(|a, b| rank(node, a, side, tolerance).total_cmp(&rank(node, b, side, tolerance)));
        self.edges.extend(self.found.iter().map(|&Edge { node, side, area, .. }| StoredEdge {
            node,
            side,
            area,
        }));
        let (sweep, found) = (std::mem::take(&mut self.sweep), std::mem::take(&mut self.found));
        let slots = (sweep.cones.iter().map(|cone| cone.polygon.slot))
            .chain(sweep.vertices.iter().map(|seen| seen.corner(view.mesh).slot))
            .chain(sweep.borders.iter().map(|border| view.mesh.portal(border.0).to.slot))
            .chain(found.iter().map(|edge| edge.node.slot));
        let (mut mask, mut latest) = (self.bit_of(node.id.slot), [node.id.slot; 2]);
        for slot in slots {
            if !latest.contains(&slot) {
                (mask, latest) = (mask | self.bit_of(slot), [slot, latest[0]]);
            }
        }
        (self.sweep, self.found) = (sweep, found);
        mask
    }

    fn bit_of(&mut self, slot: u32) -> u64 {
        let place = *self.places.entry(slot).or_insert_with(|| {
            self.seen.push(slot);
            self.seen.len() - 1
        });
        TileTable::bit_of(place)
    }

    /// The table with its new lists, unless they are too long to store.
    pub fn finish(&self, view: FilteredMesh, table: &TileTable) -> Option<TileTable> {
        if self.overflows() {
            return None;
        }
        let highest = self.edges.iter().map(|edge| edge.node.index - Tables::LISTED).max().unwrap_or(0);
        let node_bits = u32::BITS - highest.leading_zeros();
        let edges = self.edges.iter().map(|edge| edge.packed(self.places[&edge.node.slot], node_bits));
        let words = self.seen.iter().copied().map(Some).chain(edges).collect::<Option<Vec<_>>>()?.into();
        let newly_seen = self.seen[table.seen().len()..].iter();
        let reach =
            newly_seen.map(|&slot| view.mesh.tile(slot).topology.tile.coord()).fold(table.reach, widened);
        let (nodes, masks, seen_count) =
            (self.nodes[..].into(), self.masks[..].into(), self.seen.len() as u32);
        Some(TileTable { nodes, words, masks, node_bits, seen_count, stale: 0, reach, ..table.clone() })
    }
}

/// What sorts a list, so that a search can stop part way. A corner's edges go from the sharpest turn to the
/// slightest, and any other node's from the cheapest to the dearest.
fn rank(node: &GraphNode, edge: &Edge, side: u8, tolerance: f64) -> f64 {
    let (to, behind) = (edge.at - node.at, node.walls.0[usize::from(1 - side)].as_dvec2());
    let (on, aside) = (-behind.dot(to), behind.perp_dot(to) * if side == 0 { 1.0 } else { -1.0 });
    match aside / (on.abs() + aside.abs()) {
        _ if !node.walls.is_corner() => f64::from(edge.rate) * to.length(),
        _ if to.abs().max_element() <= tolerance => f64::NEG_INFINITY,
        turn if on >= 0.0 => -turn,
        turn => turn - 2.0,
    }
}

/// The rectangle of tiles that has `coord` too.
pub(super) fn widened([low, high]: [TileCoord; 2], coord: TileCoord) -> [TileCoord; 2] {
    [
        TileCoord::new(low.x.min(coord.x), low.z.min(coord.z)),
        TileCoord::new(high.x.max(coord.x), high.z.max(coord.z)),
    ]
}
