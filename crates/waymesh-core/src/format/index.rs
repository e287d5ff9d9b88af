//! The index's file.

use serde::{Deserialize, Serialize};

use super::envelope::{self, Body};
use super::{FormatError, invalid};
use crate::{AgentType, Area, Areas, Index, Partition, TileCoord, TileEntry, TileGrid, UpAxis};

#[derive(Serialize, Deserialize)]
struct IndexFile<'a> {
    #[serde(borrow)]
    agent: AgentRecord<'a>,
    grid_origin: [f64; 2],
    tile_extent: [f64; 2],
    z_up: bool,
    /// Number, name, cost.
    areas: Vec<(u8, &'a str, f32)>,
    tiles: Vec<TileRecord>,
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
type TileRecord = ([i32; 2], u64, u32, u64, u64);

impl Body for IndexFile<'_> {
    const MAGIC: [u8; 4] = super::INDEX_MAGIC;
    const KIND: &'static str = "index";
}

impl Index {
    /// The contents of the index's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let record = |t: &TileEntry| ([t.coord.x, t.coord.z], t.input_hash, t.polygons, t.bytes, t.file_hash);
        envelope::seal(&IndexFile {
            agent: AgentRecord::of(&self.agent),
            grid_origin: self.grid.origin().into(),
            tile_extent: self.grid.tile_extent().into(),
            z_up: self.up == UpAxis::Z,
            areas: self.areas.iter().map(|(area, name, cost)| (area.id(), name, cost)).collect(),
            tiles: self.tiles.iter().map(record).collect(),
        })
    }

    /// Reads and checks the contents of an index's file.
    ///
    /// # Errors
    /// The bytes are damaged, of another version, or not an index.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let file: IndexFile = envelope::open(bytes)?;
        let grid = TileGrid::new(file.grid_origin.into(), file.tile_extent.into());
        Ok(Self {
            agent: file.agent.read()?,
            grid: grid.ok_or_else(|| invalid("the tile grid has no size"))?,
            up: if file.z_up { UpAxis::Z } else { UpAxis::Y },
            areas: read_areas(&file.areas)?,
            tiles: read_tiles(file.tiles)?,
        })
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
        let area = Area::new(*id).ok_or_else(|| invalid(format!("there is no area {id}")))?;
        areas.set(area, name, *cost).map_err(invalid)?;
    }
    Ok(areas)
}

fn read_tiles(records: Vec<TileRecord>) -> Result<Vec<TileEntry>, FormatError> {
    if !records.is_sorted_by(|a, b| a.0 < b.0) {
        return Err(invalid("tiles are repeated or out of order"));
    }
    let entry = |([x, z], input_hash, polygons, bytes, file_hash): TileRecord| TileEntry {
        coord: TileCoord::new(x, z),
        input_hash,
        polygons,
        bytes,
        file_hash,
    };
    Ok(records.into_iter().map(entry).collect())
}
