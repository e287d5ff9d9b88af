//! The tables' file, as `docs/format.md` describes it.

use std::sync::Arc;

use glam::Vec2;
use serde::ser::SerializeSeq;
use serde::{Deserialize, Serialize, Serializer};
use waymesh_core::codec::{self, Body, TABLES_MAGIC, invalid};
use waymesh_core::{FormatError, TileCoord};
use waymesh_store::{LoadError, Store};
use xxhash_rust::xxh3::Xxh3;

use super::landmarks::LANDMARKS;
use super::sweeper::widened;
use super::tile_table::StoredEdge;
use super::{FilterDifference, LandmarkDistances, ListedCorner, ListedNode, Listing, Tables, TileTable};
use crate::filter::FilteredMesh;
use crate::graph::{CornerWalls, GraphNode};
use crate::mesh::{JoinedTile, Key, TileSet};
use crate::{Filter, NavMesh};

/// A node's id, the lengths of its lists, its walls, its height and its landmark distances.
const NODE_BYTES: usize = 4 + 4 + 16 + 4 + 2 * LANDMARKS;

#[derive(Serialize, Deserialize)]
struct TablesFile<Tiles> {
    quantum: f64,
    tiles: Tiles,
}

impl<Tiles: Serialize> Body for TablesFile<Tiles> {
    const MAGIC: [u8; 4] = TABLES_MAGIC;
    const KIND: &'static str = "tables";
    const VERSION: u32 = 2;
}

/// Its arrays are little-endian. They name a tile by its place in the file.
#[derive(Serialize, Deserialize)]
struct TableRecord<'a> {
    /// Whether it is of a moving surface, the number of that or of its layer, and its coordinate.
    place: (bool, u32, [i32; 2]),
    fingerprint: u64,
    rim_hash: u64,
    has_edges: bool,
    node_bits: u8,
    seen_count: u32,
    #[serde(borrow)]
    arrays: [&'a [u8]; 5],
}

/// A list of [`TableRecord`]s that are made one at a time, since the tables of a large level are most of a bake's memory.
struct RecordsOf<'a>(&'a NavMesh);

impl Serialize for RecordsOf<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mesh, tables, mut numbers) = (self.0, self.0.tables(), vec![0; self.0.slot_count()]);
        (0..).zip(mesh.joined_tiles()).for_each(|(number, (slot, _))| numbers[slot as usize] = number);
        let mut list = serializer.serialize_seq(Some(mesh.joined_tiles().count()))?;
        for (slot, tile) in mesh.joined_tiles() {
            let table = tables.tile(slot);
            list.serialize_element(&TableRecord {
                place: place_of(tile),
                fingerprint: fingerprint(tile),
                rim_hash: table.rim_hash,
                has_edges: table.stale == 0,
                node_bits: table.node_bits as u8,
                seen_count: table.seen_count,
                arrays: arrays_of(table, &numbers).each_ref().map(Vec::as_slice),
            })?;
        }
        list.end()
    }
}

impl NavMesh {
    /// The contents of a tables file for this navmesh, as its level has just been loaded. A bake calls it.
    pub fn tables_to_bytes(&self) -> Vec<u8> {
        let mut mesh = self.clone();
        mesh.survey();
        codec::seal(&TablesFile { quantum: mesh.tables().quantum, tiles: RecordsOf(&mesh) })
    }

    /// Takes the search tables that `store` has for the agent type called `agent`, or else for the first. Tiles
    /// that differ from those of the bake count as edited. False if there are none, a tile of the bake is not
    /// in the navmesh, or its filter is not the level's.
    ///
    /// # Errors
    /// The tables' file is damaged, or the level has no such agent type.
    pub fn read_tables(&mut self, store: &Store, agent: Option<&str>) -> Result<bool, LoadError> {
        let baked = Filter::new(&store.index(agent)?.areas);
        let difference = FilterDifference::new(FilteredMesh::new(self, &baked));
        let has_its_filter = baked.costs == self.filter().costs
            && !difference.changes_graph()
            && baked.mask() == self.filter().mask();
        Ok(has_its_filter && self.read_tables_if(store, agent, |tile, stored| fingerprint(tile) == stored)?)
    }

    /// `is_as_baked` is given each tile, and the fingerprint that it had in the bake.
    pub(crate) fn read_tables_if(
        &mut self,
        store: &Store,
        agent: Option<&str>,
        is_as_baked: impl Fn(&JoinedTile, u64) -> bool,
    ) -> Result<bool, LoadError> {
        let read = |bytes: &[u8]| self.decode(&codec::open(bytes)?, &is_as_baked);
        let Some((tables, edited)) = store.tables(store.index(agent)?, read)?.flatten() else {
            return Ok(false);
        };
        *self.tables_mut() = tables;
        for slot in edited {
            self.outdate(slot, self.slots_round(slot).collect::<Vec<_>>());
        }
        Ok(true)
    }

    /// The tables, and the slots of the tiles that they do not fit.
    fn decode(
        &self,
        file: &TablesFile<Vec<TableRecord>>,
        is_as_baked: impl Fn(&JoinedTile, u64) -> bool,
    ) -> Result<Option<(Tables, Vec<u32>)>, FormatError> {
        let slots = file.tiles.iter().map(|record| self.slot_at(record.place));
        let Some(slots) = slots.collect::<Option<Vec<_>>>() else { return Ok(None) };
        let coords: Vec<_> =
            file.tiles.iter().map(|it| TileCoord::new(it.place.2[0], it.place.2[1])).collect();
        let node_counts: Vec<_> =
            file.tiles.iter().map(|record| (record.arrays[0].len() / NODE_BYTES) as u32).collect();
        let (mut tables, mut edited) = (Tables { quantum: file.quantum, ..Tables::default() }, Vec::new());
        for (record, (&slot, &coord)) in file.tiles.iter().zip(slots.iter().zip(&coords)) {
            let reader = TableReader {
                mesh: self,
                slot,
                coord,
                slots: &slots,
                coords: &coords,
                node_counts: &node_counts,
            };
            let table = if is_as_baked(self.tile(slot), record.fingerprint) {
                reader
                    .read(record)
                    .ok_or_else(|| invalid(format!("the table of tile {coord} does not fit it")))?
            } else {
                edited.push(slot);
                Listing::default().into_table(coord, None)
            };
            if !record.has_edges {
                Arc::make_mut(&mut tables.overflowing).insert(slot);
            }
            if tables.tiles.entry(slot).replace(table).is_some() {
                return Err(invalid(format!("tile {coord} has two tables")));
            }
        }
        edited.extend(
            self.joined_tiles().map(|(slot, _)| slot).filter(|&slot| tables.tiles.get(slot).is_none()),
        );
        let has_corner = |twin: &Key| {
            (twin.index as usize) < tables.tile(twin.slot).corners.len() || edited.contains(&twin.slot)
        };
        let is_sound = (0.0..f64::INFINITY).contains(&file.quantum)
            && tables.tiles.iter().all(|it| it.twins.iter().all(has_corner));
        if is_sound { Ok(Some((tables, edited))) } else { Err(invalid("a number is out of range")) }
    }

    fn slot_at(&self, (is_moving, number, [x, z]): (bool, u32, [i32; 2])) -> Option<u32> {
        let tile_set = match is_moving {
            true => TileSet::Surface(number),
            false => TileSet::Layer(waymesh_core::Layer::new(number.try_into().ok()?)),
        };
        self.slot_of(tile_set, TileCoord::new(x, z))
    }
}

fn place_of(tile: &JoinedTile) -> (bool, u32, [i32; 2]) {
    let TileCoord { x, z } = tile.topology.tile.coord();
    match tile.tile_set {
        TileSet::Layer(layer) => (false, layer.id().into(), [x, z]),
        TileSet::Surface(number) => (true, number, [x, z]),
    }
}

/// A hash of all that a tile's nodes and edges depend on, in the tile itself.
fn fingerprint(tile: &JoinedTile) -> u64 {
    let corners =
        (0..tile.topology.corner_count() as u32).flat_map(|corner| tile.topology.corner(corner).to_array());
    let portals =
        tile.portals.iter().flat_map(|it| [it.left.x, it.left.y, it.from.into(), it.to.index.into()]);
    let states = tile
        .states
        .iter()
        .flat_map(|it| [it.area.id().into(), it.flags.into(), u8::from(it.is_open()).into()]);
    let link_edges = tile.link_edges.iter().flat_map(|it| {
        let kind = 4 * it.area.id() + 2 * u8::from(it.is_two_way) + u8::from(it.is_reversed);
        [it.from.at.x, it.from.at.y, it.to.at.x, it.to.at.y, it.least_length().into(), kind.into()]
    });
    let mut hash = Xxh3::new();
    corners
        .chain(portals)
        .chain(states)
        .chain(link_edges)
        .for_each(|number: f64| hash.update(&number.to_le_bytes()));
    hash.digest()
}

/// Nodes, words, corners, twins and masks. `numbers` has the place in the file of the tile in each slot.
fn arrays_of(table: &TileTable, numbers: &[u32]) -> [Vec<u8>; 5] {
    let mut nodes = Vec::new();
    for node in table.nodes.iter() {
        nodes.extend(node.id.to_le_bytes());
        nodes.extend(node.lengths.map(u16::to_le_bytes).as_flattened());
        nodes.extend(node.walls.0.iter().flat_map(|wall| wall.to_array()).flat_map(f32::to_le_bytes));
        nodes.extend(node.height.to_le_bytes());
        nodes.extend(node.distances.iter().flat_map(u16::to_le_bytes));
    }
    let seen = table.seen().iter().map(|&slot| numbers[slot as usize]);
    let words = seen.chain(table.words[table.seen().len()..].iter().copied());
    let twins = table.twins.iter().flat_map(|twin| [numbers[twin.slot as usize], twin.index]);
    [
        nodes,
        words.flat_map(u32::to_le_bytes).collect(),
        table.corners.iter().copied().flat_map(u16::to_le_bytes).collect(),
        twins.flat_map(u32::to_le_bytes).collect(),
        table.masks.as_flattened().iter().copied().flat_map(u64::to_le_bytes).collect(),
    ]
}

/// Reads one tile's table, and checks every number that a search would use as an index.
struct TableReader<'a> {
    mesh: &'a NavMesh,
    slot: u32,
    coord: TileCoord,
    /// These three are by place in the file.
    slots: &'a [u32],
    coords: &'a [TileCoord],
    node_counts: &'a [u32],
}

impl TableReader<'_> {
    fn read(&self, record: &TableRecord) -> Option<TileTable> {
        let [nodes, words, corners, twins, masks] = record.arrays;
        let mut words: Arc<[u32]> = numbers(words, u32::from_le_bytes).collect();
        let (seen, edges) = Arc::get_mut(&mut words)?.split_at_mut_checked(record.seen_count as usize)?;
        let node_bits = u32::from(record.node_bits).min(24);
        let has_target = |&word: &u32| {
            let (place, number) = StoredEdge::target(word, node_bits);
            seen.get(place).is_some_and(|&tile| number < self.node_counts[tile as usize])
        };
        (seen.iter().all(|&tile| (tile as usize) < self.slots.len()) && edges.iter().all(has_target))
            .then_some(())?;
        let reach = seen.iter().map(|&tile| self.coords[tile as usize]).fold([self.coord; 2], widened);
        seen.iter_mut().for_each(|tile| *tile = self.slots[*tile as usize]);
        let twin = |bytes: [u8; 8]| {
            let [tile, index] = std::array::from_fn(|at| u32::from_le_bytes(bytes.as_chunks().0[at]));
            Some(Key { slot: *self.slots.get(tile as usize)?, index })
        };
        let mask =
            |bytes: [u8; 16]| std::array::from_fn(|side| u64::from_le_bytes(bytes.as_chunks().0[side]));
        let table = TileTable {
            nodes: self.read_nodes(nodes, edges.len())?,
            words,
            corners: numbers(corners, u16::from_le_bytes).collect(),
            stale: if record.has_edges { 0 } else { u64::MAX },
            node_bits,
            seen_count: record.seen_count,
            twins: numbers(twins, twin).collect::<Option<Vec<_>>>()?.into(),
            masks: numbers(masks, mask).collect(),
            rim_hash: record.rim_hash,
            is_outdated: false,
            coord: self.coord,
            reach,
        };
        self.has_sound_corners(&table).then_some(table).filter(|table| table.masks.len() == table.nodes.len())
    }

    fn read_nodes(&self, bytes: &[u8], edge_count: usize) -> Option<Arc<[ListedNode]>> {
        let (mut first_edge, mut is_sound) = (0_u32, true);
        let node = |bytes: &[u8; NODE_BYTES]| {
            let (words, halves) = (bytes.as_chunks::<4>().0, bytes.as_chunks::<2>().0);
            let id = Key { slot: self.slot, index: u32::from_le_bytes(words[0]) };
            let found = GraphNode::place_of(self.mesh, id);
            let wall =
                |at: usize| Vec2::new(f32::from_le_bytes(words[at]), f32::from_le_bytes(words[at + 1]));
            let (walls, height) = (CornerWalls([wall(2), wall(4)]), f32::from_le_bytes(words[6]));
            let node = GraphNode { id, at: found.unwrap_or_default(), height, walls };
            let lengths = [halves[2], halves[3]].map(u16::from_le_bytes);
            let distances = LandmarkDistances::from_fn(|landmark| u16::from_le_bytes(halves[14 + landmark]));
            let listed = ListedNode { first_edge, lengths, ..ListedNode::new(&node, distances) };
            first_edge = first_edge.saturating_add(u32::from(lengths[0]) + u32::from(lengths[1]));
            is_sound &= found.is_some();
            listed
        };
        let nodes = bytes.as_chunks().0.iter().map(node).collect();
        (is_sound && first_edge as usize == edge_count).then_some(nodes)
    }

    fn has_sound_corners(&self, table: &TileTable) -> bool {
        let is_sound = |&packed: &u16| match ListedCorner::unpack(packed) {
            ListedCorner::Node(number) => (number as usize) < table.nodes.len(),
            ListedCorner::Twin(number) => (number as usize) < table.twins.len(),
            _ => true,
        };
        table.corners.len() == self.mesh.tile(self.slot).topology.corner_count()
            && table.corners.iter().all(is_sound)
    }
}

#[inline]
fn numbers<T, const N: usize>(bytes: &[u8], read: impl Fn([u8; N]) -> T) -> impl Iterator<Item = T> {
    bytes.as_chunks().0.iter().copied().map(read)
}
