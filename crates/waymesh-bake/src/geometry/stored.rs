//! One tile's share of a mesh as bytes, so that a world can rebuild the tile without the level.

use glam::IVec2;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use waymesh_core::codec::{self, Body, Record, TerrainRecord};
use waymesh_core::{AgentType, Area, FormatError, TileCoord};
use waymesh_voxel::{Facing, LatticePoint, VoxelFace, VoxelRules};

use super::{Content, Geometry, SampledTerrain, bins, hash_of_settings};

const FACINGS: [Facing; 3] = [Facing::Up, Facing::Down, Facing::Steep];

#[derive(Serialize, Deserialize)]
struct ShareFile {
    coord: [i32; 2],
    /// The cell size and slope limit that the faces were snapped and classified with.
    prepared_for: [f32; 2],
    /// Steps along x and z from the point before, and the height.
    points: Vec<(i32, i32, f32)>,
    /// Points, area, and twice the facing, plus 1 if the face bounds a solid.
    faces: Vec<([u32; 3], u8, u8)>,
}

impl Body for ShareFile {
    const MAGIC: [u8; 4] = *b"WAYG";
    const KIND: &'static str = "geometry";
}

/// The coordinate, and the squares.
#[derive(Serialize, Deserialize)]
struct TerrainShareFile([i32; 2], TerrainRecord);

impl Body for TerrainShareFile {
    const MAGIC: [u8; 4] = ShareFile::MAGIC;
    const KIND: &'static str = ShareFile::KIND;
    const VERSION: u32 = 2;
}

impl Geometry {
    /// Its triangles near one tile, with a checksum. `None` if it has none there, as a volume never has.
    pub fn part_to_bytes(&self, coord: TileCoord, agent: &AgentType) -> Option<Vec<u8>> {
        if let Content::Terrain { terrain, .. } = &self.content {
            return Some(codec::seal(&TerrainShareFile(
                [coord.x, coord.z],
                Record::of(&terrain.part(coord)?),
            )));
        }
        let (mut faces, mut points, mut last) = (Vec::new(), Vec::new(), IVec2::ZERO);
        self.add_faces(coord, &mut faces);
        let mut numbers = FxHashMap::with_capacity_and_hasher(faces.len(), Default::default());
        let mut number = |point: LatticePoint| {
            *numbers.entry((point.plan, point.y.to_bits())).or_insert_with(|| {
                let step = point.plan - std::mem::replace(&mut last, point.plan);
                points.push((step.x, step.y, point.y));
                points.len() as u32 - 1
            })
        };
        let record = |face: &VoxelFace| {
            (face.corners.map(&mut number), face.area.id(), 2 * face.facing as u8 + u8::from(face.encloses))
        };
        let faces: Vec<_> = faces.iter().map(record).collect();
        let file = ShareFile {
            coord: [coord.x, coord.z],
            prepared_for: [agent.cell_size, agent.max_slope],
            points,
            faces,
        };
        (!file.faces.is_empty()).then(|| codec::seal(&file))
    }

    /// Reads what [`part_to_bytes`](Self::part_to_bytes) wrote.
    ///
    /// # Errors
    /// The bytes are damaged, or were made for another agent type.
    pub fn from_bytes(bytes: &[u8], agent: &AgentType) -> Result<Self, FormatError> {
        if codec::holds::<TerrainShareFile>(bytes) {
            let TerrainShareFile([x, z], part) = codec::open(bytes)?;
            let terrain = SampledTerrain::of_part(part.read()?, TileCoord::new(x, z), VoxelRules::new(agent));
            return Ok(Self {
                settings: hash_of_settings(agent),
                content: Content::Terrain { terrain, survey: None },
            });
        }
        let file: ShareFile = codec::open(bytes)?;
        let invalid = |reason: &str| FormatError::Invalid { reason: reason.into() };
        if file.prepared_for != [agent.cell_size, agent.max_slope] {
            return Err(invalid("it was made for another agent type"));
        }
        let faces = file.read_faces().ok_or_else(|| invalid("a triangle is out of range"))?;
        let (coord, hash) =
            (TileCoord::new(file.coord[0], file.coord[1]), bins::hash_of_all(faces.iter().copied()));
        Ok(Self { settings: hash_of_settings(agent), content: Content::Share { coord, faces, hash } })
    }
}

impl ShareFile {
    fn read_faces(&self) -> Option<Vec<VoxelFace>> {
        let mut plan = IVec2::ZERO;
        let point = |&(x, z, y): &(i32, i32, f32)| {
            plan = plan.checked_add(IVec2::new(x, z))?;
            Some(LatticePoint { plan, y }).filter(|point| point.is_in_range(self.prepared_for[0]))
        };
        let points: Vec<_> = self.points.iter().map(point).collect::<Option<_>>()?;
        let face = |&(corners, area, traits): &([u32; 3], u8, u8)| {
            let [a, b, c] = corners.map(|corner| points.get(corner as usize).copied());
            let (facing, encloses) = (*FACINGS.get(usize::from(traits / 2))?, traits % 2 == 1);
            Some(VoxelFace { corners: [a?, b?, c?], facing, area: Area::new(area)?, encloses })
        };
        self.faces.iter().map(face).collect()
    }
}
