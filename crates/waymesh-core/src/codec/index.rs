//! The index's file.

use serde::{Deserialize, Serialize};

use super::envelope::{self, Body};
use super::parts::{GateRecord, LinkRecord, PlacementRecord, Record, read_all, read_area};
use super::{FormatError, invalid};
use crate::{
    AgentType, Areas, Gate, Index, Layer, Layers, Partition, Tile, TileCoord, TileEntry, TileGrid, UpAxis,
};

const Z_UP: u8 = 1;
const TWO_D: u8 = 2;

#[derive(Serialize, Deserialize)]
struct IndexFile<'a>(#[serde(borrow)] Vec<IndexRecord<'a>>);

/// One agent type's index.
#[derive(Serialize, Deserialize)]
struct IndexRecord<'a> {
    name: &'a str,
    agent: AgentRecord<'a>,
    grid_origin: [f64; 2],
    tile_extent: [f64; 2],
    /// The sum of [`Z_UP`] and [`TWO_D`], where they hold.
    axes: u8,
    /// Number, name, cost.
    areas: Vec<(u8, &'a str, f32)>,
    /// Those after the default one.
    layers: Vec<&'a str>,
    prefabs: Vec<&'a str>,
    placements: Vec<PlacementRecord<'a>>,
    gates: Vec<GateRecord<'a>>,
    links: Vec<LinkRecord>,
    generated_links: Vec<LinkRecord>,
    /// A list for each layer, and then for each prefab.
    tiles: Vec<Vec<TileRecord>>,
    /// Layer, coordinate, polygons.
    hidden: Vec<(u8, [i32; 2], Vec<u32>)>,
}

#[derive(Serialize, Deserialize)]
struct AgentRecord<'a> {
    /// Radius, height, climb, slope, cell size, cell height, gap, island area.
    numbers: [f32; 8],
    tile_size: u32,
    partition: &'a str,
    fill_solids: bool,
}

/// Coordinate, input hash, polygons, bytes, file hash.
#[derive(Serialize, Deserialize)]
pub struct TileRecord([i32; 2], u64, u32, u64, u64);

/// The record does not say what the tile is part of.
impl Record<'_, TileEntry> for TileRecord {
    fn of(tile: &TileEntry) -> Self {
        Self([tile.coord.x, tile.coord.z], tile.input_hash, tile.polygons, tile.bytes, tile.file_hash)
    }

    fn read(self) -> Result<TileEntry, FormatError> {
        let Self([x, z], input_hash, polygons, bytes, file_hash) = self;
        let (surface, coord) = (Default::default(), TileCoord::new(x, z));
        Ok(TileEntry { surface, coord, input_hash, polygons, bytes, file_hash })
    }
}

impl Body for IndexFile<'_> {
    const MAGIC: [u8; 4] = super::INDEX_MAGIC;
    const KIND: &'static str = "index";
}

/// The version 2 body of an index's file: that of version 1, and then each agent type's max height.
#[derive(Serialize, Deserialize)]
pub struct IndexListRecord<'a>(#[serde(borrow)] IndexFile<'a>, Vec<f32>);

impl Body for IndexListRecord<'_> {
    const MAGIC: [u8; 4] = IndexFile::MAGIC;
    const KIND: &'static str = IndexFile::KIND;
    const VERSION: u32 = 2;
}

impl<'a> IndexListRecord<'a> {
    /// The record of these agent types.
    pub fn of(indexes: &'a [Index]) -> Self {
        Self(IndexFile(Record::of_all(indexes)), indexes.iter().map(|it| it.agent_type.max_height).collect())
    }

    /// The agent types: one or more.
    pub fn read(self) -> Result<Vec<Index>, FormatError> {
        let mut indexes = self.0.read()?;
        if indexes.len() != self.1.len() {
            return Err(invalid("max heights are missing or left over"));
        }
        for (index, max_height) in indexes.iter_mut().zip(self.1) {
            index.agent_type.max_height = max_height;
            index.agent_type.validate().map_err(invalid)?;
        }
        Ok(indexes)
    }
}

impl IndexFile<'_> {
    fn read(self) -> Result<Vec<Index>, FormatError> {
        if self.0.is_empty() { Err(invalid("there is no agent type")) } else { read_all(self.0) }
    }
}

impl Index {
    /// The contents of an index's file with this agent type alone.
    pub fn to_bytes(&self) -> Vec<u8> {
        Self::list_to_bytes(std::slice::from_ref(self))
    }

    /// The contents of an index's file with these agent types.
    pub fn list_to_bytes(indexes: &[Self]) -> Vec<u8> {
        let file = IndexListRecord::of(indexes);
        let mut links = indexes.iter().flat_map(|index| index.links.iter().chain(&index.generated_links));
        if links.all(|link| link.flags == Tile::DEFAULT_FLAGS)
            && indexes.iter().all(|index| index.agent_type.max_height == 0.0 && !index.is_2d)
        {
            envelope::seal(&file.0)
        } else {
            envelope::seal(&file)
        }
    }

    /// Reads and checks the contents of an index's file, and gives its first agent type.
    ///
    /// # Errors
    /// The bytes are damaged, of another version, or not an index.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        Self::list_from_bytes(bytes).map(|mut indexes| indexes.swap_remove(0))
    }

    /// Reads and checks the contents of an index's file, and gives all its agent types: one or more.
    ///
    /// # Errors
    /// The bytes are damaged, of another version, or not an index.
    pub fn list_from_bytes(bytes: &[u8]) -> Result<Vec<Self>, FormatError> {
        if bytes.starts_with(&super::SHARD_MAGIC) {
            return Err(FormatError::Shard);
        }
        if envelope::holds::<IndexListRecord>(bytes) {
            envelope::open::<IndexListRecord>(bytes)?.read()
        } else {
            envelope::open::<IndexFile>(bytes)?.read()
        }
    }

    fn check_parts(&self) -> Result<(), FormatError> {
        let Self { areas, layers, .. } = self;
        let is_sound = self.prefabs.is_sorted_by(|a, b| a < b)
            && self.placements.iter().all(|placement| self.prefab(&placement.prefab).is_some())
            && self.gates.len() <= Gate::MAX_COUNT;
        let links = self.links.iter().chain(&self.generated_links).map(|link| link.validate(areas, layers));
        let placements = self.placements.iter().map(|placement| placement.validate(areas, layers));
        let gates = self.gates.iter().map(|gate| gate.validate(layers));
        links.chain(placements).chain(gates).collect::<Result<(), _>>().map_err(invalid)?;
        let fits = |entry: &TileEntry| {
            let hidden = self.hidden_in(entry);
            hidden.is_sorted_by(|a, b| a < b) && hidden.last().is_none_or(|&last| last < entry.polygons)
        };
        if !self.tiles.iter().all(fits) {
            return Err(invalid("a hidden polygon is repeated, or is not in its tile"));
        }
        if is_sound { Ok(()) } else { Err(invalid("the prefabs or gates do not add up")) }
    }
}

impl<'a> Record<'a, Index> for IndexRecord<'a> {
    fn of(index: &'a Index) -> Self {
        Self {
            name: &index.agent_type_name,
            agent: AgentRecord::of(&index.agent_type),
            grid_origin: index.grid.origin().into(),
            tile_extent: index.grid.tile_extent().into(),
            axes: Z_UP * u8::from(index.up == UpAxis::Z) + TWO_D * u8::from(index.is_2d),
            areas: index.areas.iter().map(|(area, name, cost)| (area.id(), name, cost)).collect(),
            layers: index.layers.iter().skip(1).map(|(_, name)| name).collect(),
            prefabs: index.prefabs.iter().map(String::as_str).collect(),
            placements: Record::of_all(&index.placements),
            gates: Record::of_all(&index.gates),
            links: Record::of_all(&index.links),
            generated_links: Record::of_all(&index.generated_links),
            tiles: index.surfaces().map(|it| Record::of_all(index.tiles_of(it))).collect(),
            hidden: index
                .hidden
                .iter()
                .map(|((layer, at), all)| (layer.id(), [at.x, at.z], all.clone()))
                .collect(),
        }
    }

    fn read(self) -> Result<Index, FormatError> {
        if self.axes > Z_UP + TWO_D {
            return Err(invalid("unknown axes"));
        }
        let grid = TileGrid::new(self.grid_origin.into(), self.tile_extent.into());
        let mut index = Index {
            agent_type_name: self.name.into(),
            agent_type: self.agent.read()?,
            grid: grid.ok_or_else(|| invalid("the tile grid has no size"))?,
            up: if self.axes & Z_UP == 0 { UpAxis::Y } else { UpAxis::Z },
            is_2d: self.axes & TWO_D != 0,
            areas: read_areas(&self.areas)?,
            layers: read_layers(&self.layers)?,
            prefabs: self.prefabs.into_iter().map(Into::into).collect(),
            placements: read_all(self.placements)?,
            gates: read_all(self.gates)?,
            links: read_all(self.links)?,
            generated_links: read_all(self.generated_links)?,
            tiles: Vec::new(),
            hidden: self
                .hidden
                .into_iter()
                .map(|(id, [x, z], all)| ((Layer::new(id), TileCoord::new(x, z)), all))
                .collect(),
        };
        index.tiles = read_tiles(&index, self.tiles)?;
        index.check_parts().map(|()| index)
    }
}

impl AgentRecord<'_> {
    fn of(agent: &AgentType) -> Self {
        let &AgentType { radius, height, max_climb, max_slope, cell_size, cell_height, .. } = agent;
        Self {
            numbers: [
                radius,
                height,
                max_climb,
                max_slope,
                cell_size,
                cell_height,
                agent.max_gap,
                agent.min_island_area,
            ],
            tile_size: agent.tile_size,
            partition: agent.partition.name(),
            fill_solids: agent.fill_solids,
        }
    }

    fn read(self) -> Result<AgentType, FormatError> {
        let [radius, height, max_climb, max_slope, cell_size, cell_height, max_gap, min_island_area] =
            self.numbers;
        let partition = Partition::ALL.iter().find(|partition| partition.name() == self.partition);
        let agent = AgentType {
            radius,
            height,
            max_height: 0.0,
            max_climb,
            max_slope,
            cell_size,
            cell_height,
            tile_size: self.tile_size,
            partition: *partition.ok_or_else(|| invalid("an unknown partition"))?,
            max_gap,
            min_island_area,
            fill_solids: self.fill_solids,
        };
        agent.validate().map_err(invalid)?;
        Ok(agent)
    }
}

fn read_areas(records: &[(u8, &str, f32)]) -> Result<Areas, FormatError> {
    let mut areas = Areas::default();
    for (id, name, cost) in records {
        areas.set(read_area(*id)?, name, *cost).map_err(invalid)?;
    }
    Ok(areas)
}

fn read_layers(names: &[&str]) -> Result<Layers, FormatError> {
    let mut layers = Layers::default();
    for (id, name) in (1..Layer::COUNT + 1).zip(names) {
        if usize::from(layers.define(name).map_err(invalid)?.id()) != id {
            return Err(invalid("a layer is repeated"));
        }
    }
    Ok(layers)
}

fn read_tiles(index: &Index, lists: Vec<Vec<TileRecord>>) -> Result<Vec<TileEntry>, FormatError> {
    if lists.len() != index.surfaces().count()
        || !lists.iter().all(|list| list.is_sorted_by(|a, b| a.0 < b.0))
    {
        return Err(invalid("tiles are missing, repeated or out of order"));
    }
    let entries =
        |(surface, list): (_, Vec<TileRecord>)| list.into_iter().map(move |it| Ok(it.read()?.on(surface)));
    index.surfaces().zip(lists).flat_map(entries).collect()
}
