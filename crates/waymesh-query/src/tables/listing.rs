//! Finding a tile's nodes.

use std::sync::Arc;

use glam::DVec2;
use rustc_hash::FxHashMap;
use waymesh_core::TileCoord;
use waymesh_core::sort::StableSort;

use super::{LandmarkDistances, ListedCorner, ListedNode, TileTable};
use crate::filter::FilteredMesh;
use crate::graph::{CostBorder, GraphNode, NodeKind, corner_at, link_ends_on, steiner_spacing};
use crate::mesh::{CornerKind, Key, Portal};

/// What the portals that end at a corner have shown of it so far.
#[derive(Clone, Copy, PartialEq)]
enum CornerFans {
    Unseen,
    /// They all have the node with this id, or none.
    Agree(Option<Key>),
    Differ,
}

#[derive(Default)]
pub(super) struct Listing {
    /// In order of id.
    nodes: Vec<GraphNode>,
    pub corners: Vec<u16>,
    twins: Vec<Key>,
    rim_hash: u64,
}

impl Listing {
    pub fn new(view: FilteredMesh, slot: u32) -> Self {
        let (mut listing, tile) = (Self::default(), view.mesh.tile(slot));
        let mut fans = vec![CornerFans::Unseen; tile.topology.corner_count()];
        for (index, portal) in (0..).zip(tile.portals.iter()) {
            listing.add_portal(view, (Key { slot, index }, portal), &mut fans);
        }
        for edges in tile.link_edges.chunk_by(|a, b| a.from.polygon == b.from.polygon) {
            let ends = link_ends_on(view.mesh, edges[0].from.polygon);
            listing.nodes.extend(ends.map(|end| GraphNode::free(end.id, end.at)));
        }
        listing.nodes.stable_sort_by_key(|node| node.id);
        listing.nodes.dedup_by_key(|node| node.id);
        listing.corners = fans.into_iter().map(|fans| listing.corner(view, fans).packed()).collect();
        listing
    }

    fn add_portal(&mut self, view: FilteredMesh, (key, portal): (Key, &Portal), fans: &mut [CornerFans]) {
        let (tile, from) = (view.mesh.tile(key.slot), Key { index: portal.from, ..key });
        let (Some(rate), Some(ahead)) = (view.cost(from), view.cost(portal.to)) else { return };
        let is_plain = view.admits_all_of(key.slot) && (view.is_uniform || tile.present.is_power_of_two());
        for (end, corner) in portal.corners.into_iter().enumerate() {
            let known = fans.get_mut(corner as usize);
            let node = match known.as_deref() {
                Some(CornerFans::Agree(_)) if is_plain && !portal.is_seam => continue,
                Some(_) if is_plain && tile.topology.corner_kind(corner) == CornerKind::Enclosed => None,
                _ => corner_at(view, key, end),
            };
            if let Some(known) = known {
                let found = CornerFans::Agree(node.map(|node| node.id));
                *known = if [CornerFans::Unseen, found].contains(known) { found } else { CornerFans::Differ };
            }
            self.nodes.extend(node.filter(|node| node.id.slot == key.slot));
            self.rim_hash =
                self.rim_hash.wrapping_add(node.filter(|_| portal.is_seam).map_or(0, hash_of_node));
        }
        if rate != ahead
            && let Some((border, 0)) = CostBorder::at(view, key, steiner_spacing(view.mesh))
        {
            self.nodes.extend(border.points().map(|(id, at)| GraphNode::free(id, at)));
        }
        self.rim_hash =
            self.rim_hash.wrapping_add(if portal.is_seam { hash_of_stretch(portal, ahead) } else { 0 });
    }

    fn corner(&mut self, view: FilteredMesh, fans: CornerFans) -> ListedCorner {
        let id = match fans {
            CornerFans::Agree(Some(id)) => id,
            CornerFans::Agree(None) => return ListedCorner::NoNode,
            _ => return ListedCorner::Unknown,
        };
        if let Ok(number) = self.nodes.binary_search_by_key(&id, |node| node.id) {
            return ListedCorner::Node(number as u32);
        }
        let portal = NodeKind::portal_of(id);
        self.twins.push(view.mesh.portal(portal).corner(portal.slot, 1));
        ListedCorner::Twin(self.twins.len() as u32 - 1)
    }

    /// Whether sweeps find the same in the tile as when `old` was listed, given that only its neighbours have
    /// been edited.
    pub fn is_as(&self, old: &TileTable) -> bool {
        let before = old.nodes.iter().map(|node| (node.at, node.height, node.walls));
        self.rim_hash == old.rim_hash
            && self.nodes.iter().map(|node| (node.at, node.height, node.walls)).eq(before)
    }

    /// `old` with the ids that its nodes have now.
    pub fn renumber(self, old: &TileTable) -> TileTable {
        let mut table = TileTable {
            is_outdated: false,
            corners: self.corners.into(),
            twins: self.twins.into(),
            ..old.clone()
        };
        if self.nodes.iter().map(|node| node.id.index).ne(old.nodes.iter().map(|node| node.id)) {
            let listed = Arc::make_mut(&mut table.nodes).iter_mut();
            listed.zip(&self.nodes).for_each(|(listed, node)| listed.id = node.id.index);
        }
        table
    }

    /// A table whose lists have yet to be swept. A node keeps the landmark distances of an `old` one that was in
    /// the same place.
    pub fn into_table(self, coord: TileCoord, old: Option<&TileTable>) -> TileTable {
        let place = |at: DVec2, height: f32| (at.to_array().map(f64::to_bits), height.to_bits());
        let old_nodes = old.iter().flat_map(|old| old.nodes.iter());
        let known: FxHashMap<_, _> =
            old_nodes.map(|node| (place(node.at, node.height), &node.distances)).collect();
        let distances = |node: &GraphNode| {
            known.get(&place(node.at, node.height)).map_or(LandmarkDistances::UNREACHED, |&&kept| kept)
        };
        TileTable {
            nodes: self.nodes.iter().map(|node| ListedNode::new(node, distances(node))).collect(),
            words: Arc::default(),
            corners: self.corners.into(),
            stale: u64::MAX,
            node_bits: 0,
            seen_count: 0,
            twins: self.twins.into(),
            masks: vec![[u64::MAX; 2]; self.nodes.len()].into(),
            rim_hash: self.rim_hash,
            is_outdated: false,
            coord,
            reach: [coord; 2],
        }
    }
}

/// Uses no library hasher, so that stored tables are the same on every platform.
fn mix(hash: u64, point: DVec2) -> u64 {
    let step =
        |hash: u64, value: f64| (hash.rotate_left(29) ^ value.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    step(step(step(hash, point.x), point.y), 1.0)
}

fn hash_of_node(node: GraphNode) -> u64 {
    node.walls.0.into_iter().fold(mix(1, node.at), |hash, wall| mix(hash, wall.as_dvec2()))
}

/// Summed over a seam's portals, this does not depend on where the neighbour's polygons divide it.
fn hash_of_stretch(portal: &Portal, rate_ahead: f32) -> u64 {
    let seed = u64::from(portal.from) << 32 | u64::from(rate_ahead.to_bits());
    mix(seed, portal.left).wrapping_sub(mix(seed, portal.right))
}
