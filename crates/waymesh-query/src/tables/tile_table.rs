//! One tile's nodes and edges.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;
use waymesh_core::{Area, TileCoord};

use super::{LandmarkDistances, Tables};
use crate::graph::{CornerWalls, GraphNode};
use crate::mesh::Key;

/// A stored edge has its side in the lowest bit and its area in the next six. Its node and tile share the rest.
const NODE_SHIFT: u32 = 7;

/// The fields that every step of a search reads come first, to share a cache line.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(crate) struct TileTable {
    /// In order of id.
    pub(super) nodes: Arc<[ListedNode]>,
    /// The slots of the tiles that its lists look into, and then its edges, which name a tile by its place here.
    pub(super) words: Arc<[u32]>,
    /// For each corner of the tile, a [`ListedCorner`].
    pub(super) corners: Arc<[u16]>,
    /// The [bit](Self::bit_of) of each tile that has changed since the lists were swept.
    pub(super) stale: u64,
    pub(super) node_bits: u32,
    pub(super) seen_count: u32,
    /// Corners of other tiles, which have the nodes of some of this tile's.
    pub(super) twins: Arc<[Key]>,
    /// For each list of each node, the bits of the tiles that it looks into.
    pub(super) masks: Arc<[[u64; 2]]>,
    /// Of what the tile's neighbours decide: which stretches of its seams are joined, and the corners on them.
    pub(super) rim_hash: u64,
    /// Whether its nodes have yet to be listed again.
    pub(super) is_outdated: bool,
    pub(super) coord: TileCoord,
    /// The lowest and highest coordinates of the tiles that its lists look into.
    pub(super) reach: [TileCoord; 2],
}

/// It fills two cache lines.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct ListedNode {
    pub at: DVec2,
    pub walls: CornerWalls,
    /// The index of its id.
    pub(super) id: u32,
    pub(super) height: f32,
    /// Where its first list starts among the tile's edges, and how long each list is.
    pub(super) first_edge: u32,
    pub(super) lengths: [u16; 2],
    pub distances: LandmarkDistances,
}

impl ListedNode {
    pub(super) fn new(node: &GraphNode, distances: LandmarkDistances) -> Self {
        let GraphNode { at, walls, height, id } = *node;
        Self { at, walls, id: id.index, height, first_edge: 0, lengths: [0; 2], distances }
    }

    #[inline(always)]
    pub fn id(&self, slot: u32) -> Key {
        Key { slot, index: self.id }
    }

    #[inline(always)]
    pub fn in_slot(&self, slot: u32) -> GraphNode {
        GraphNode { id: self.id(slot), at: self.at, height: self.height, walls: self.walls }
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        branches::prefetch_read_data::<_, 0>(self);
        branches::prefetch_read_data::<_, 0>(std::ptr::from_ref(self).cast::<u8>().wrapping_add(64));
    }
}

/// What a table knows of a corner of its tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ListedCorner {
    NoNode,
    /// It has the node with this number.
    Node(u32),
    /// It has the node of the twin with this number.
    Twin(u32),
    /// It has several fans.
    Unknown,
}

impl ListedCorner {
    const FIRST_TWIN: u16 = 0xe000;
    const UNKNOWN: u16 = u16::MAX - 1;

    pub fn packed(self) -> u16 {
        match self {
            Self::NoNode => u16::MAX,
            Self::Node(number) if number < Self::FIRST_TWIN.into() => number as u16,
            Self::Twin(number) if number < (Self::UNKNOWN - Self::FIRST_TWIN).into() => {
                Self::FIRST_TWIN + number as u16
            }
            _ => Self::UNKNOWN,
        }
    }

    #[inline(always)]
    pub fn unpack(packed: u16) -> Self {
        match packed {
            u16::MAX => Self::NoNode,
            ..Self::FIRST_TWIN => Self::Node(packed.into()),
            Self::UNKNOWN => Self::Unknown,
            _ => Self::Twin((packed - Self::FIRST_TWIN).into()),
        }
    }
}

/// An edge as a table has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct StoredEdge {
    pub node: Key,
    pub side: u8,
    pub area: Area,
}

impl StoredEdge {
    /// Its word, if that fits, given that its tile is at `place` among those seen.
    pub(super) fn packed(self, place: usize, node_bits: u32) -> Option<u32> {
        let target = (place as u64) << node_bits | u64::from(self.node.index - Tables::LISTED);
        u32::try_from(target << NODE_SHIFT | u64::from(self.area.id() << 1 | self.side)).ok()
    }

    #[inline(always)]
    pub fn side_and_area(word: u32) -> (u8, Area) {
        (word as u8 & 1, Area::new((word >> 1 & 63) as u8).unwrap_or_default())
    }

    /// The place of a word's tile among those seen, and the number of its node there.
    #[inline(always)]
    pub(super) fn target(word: u32, node_bits: u32) -> (usize, u32) {
        let target = word >> NODE_SHIFT;
        ((target >> node_bits) as usize, target & ((1 << node_bits) - 1))
    }
}

impl TileTable {
    /// The bit for the tile at this place among those seen. Several tiles share each.
    #[inline]
    pub(super) fn bit_of(place: usize) -> u64 {
        1 << (place % 64)
    }

    #[inline]
    pub(super) fn seen(&self) -> &[u32] {
        &self.words[..self.seen_count as usize]
    }

    /// The bits of the tiles seen that are `chosen`.
    #[inline]
    pub(super) fn bits_where(&self, mut chosen: impl FnMut(u32) -> bool) -> u64 {
        let places = self.seen().iter().enumerate().filter(|seen| chosen(*seen.1));
        places.fold(0, |bits, seen| bits | Self::bit_of(seen.0))
    }

    #[inline(always)]
    pub fn node(&self, key: Key) -> &ListedNode {
        &self.nodes[(key.index - Tables::LISTED) as usize]
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    #[inline(always)]
    pub fn corner(&self, corner: u32) -> ListedCorner {
        ListedCorner::unpack(self.corners[corner as usize])
    }

    #[inline]
    pub fn twin(&self, number: u32) -> Key {
        self.twins[number as usize]
    }

    #[inline(always)]
    fn first_word(&self, node: &ListedNode, side: u8) -> usize {
        (self.seen_count + node.first_edge) as usize + usize::from(side) * usize::from(node.lengths[0])
    }

    /// Asks the processor to fetch what [`list`](Self::list) gives.
    #[inline(always)]
    pub fn prefetch_edges(&self, node: &ListedNode, side: u8) {
        branches::prefetch_read_data::<_, 0>(self.words.as_ptr().wrapping_add(self.first_word(node, side)));
    }

    /// The words of one list of the edges of one of its nodes.
    #[inline(always)]
    pub fn list(&self, node: &ListedNode, side: u8) -> &[u32] {
        &self.words[self.words_of(node, side)]
    }

    /// The places of those among [all its words](Self::words).
    #[inline(always)]
    pub fn words_of(&self, node: &ListedNode, side: u8) -> Range<usize> {
        let first = self.first_word(node, side);
        first..first + usize::from(node.lengths[usize::from(side & 1)])
    }

    pub fn words(&self) -> &Arc<[u32]> {
        &self.words
    }

    pub fn reach(&self) -> [TileCoord; 2] {
        self.reach
    }

    #[inline(always)]
    pub fn edge(&self, word: u32) -> StoredEdge {
        let ((place, number), (side, area)) =
            (StoredEdge::target(word, self.node_bits), StoredEdge::side_and_area(word));
        StoredEdge { node: Key { slot: self.words[place], index: Tables::LISTED + number }, side, area }
    }

    #[inline]
    pub fn edges(&self, node: &ListedNode, side: u8) -> impl Iterator<Item = StoredEdge> {
        self.list(node, side).iter().map(|&word| self.edge(word))
    }
}
