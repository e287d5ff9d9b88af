//! The things that tiles are baked from, each prepared once for an agent type.

mod bins;
mod convex;
mod level;
mod solids;
mod stored;
mod strays;
mod terrain;
mod threads;

use waymesh_core::{AgentType, Area, Gate, Mesh, Obstacle, Pose, Shape, TileCoord, Volume};
use waymesh_voxel::{Effect, Marker, VoxelFace, VoxelRules};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::survey::MeshStats;
use crate::{BakeError, Warning};
use bins::Bins;
pub(crate) use bins::TileRange;
pub(crate) use level::{ClassifiedMesh, TriangleClass};
use terrain::SampledTerrain;
pub(crate) use threads::Parallelism;

/// Raise this whenever the same input would bake to other bytes, so that old tiles are rebuilt.
const REVISION: u32 = 7;
/// A terrain is looked over as a mesh of this many squares along a side.
const SURVEYED_SQUARES: u32 = 32;

/// A mesh, an obstacle, a volume or a gate, ready to be baked into the tiles that it touches.
///
/// Making one starts no threads. It never changes, so many tiles can be baked from it at once.
pub struct Geometry {
    pub(crate) settings: u64,
    content: Content,
}

enum Content {
    Mesh {
        level: ClassifiedMesh,
        bins: Bins,
        survey: Box<MeshStats>,
    },
    /// One that was read from a world file has no survey.
    Terrain {
        terrain: SampledTerrain,
        survey: Option<Box<MeshStats>>,
    },
    /// One tile's share of a mesh.
    Share {
        coord: TileCoord,
        faces: Vec<VoxelFace>,
        hash: u64,
    },
    Marker {
        marker: Marker,
        tiles: TileRange,
        hash: u64,
    },
}

/// A hash of all that a tile depends on besides its geometry.
pub(crate) fn hash_of_settings(agent: &AgentType) -> u64 {
    let &AgentType { radius, height, max_climb, max_slope, cell_size, cell_height, max_gap, .. } = agent;
    let &AgentType { max_height, min_island_area, .. } = agent;
    let lengths =
        [radius, height, max_height, max_climb, max_slope, cell_size, cell_height, max_gap, min_island_area];
    let counts = [REVISION, agent.tile_size, agent.partition as u32, agent.fill_solids.into()];
    let of_counts = xxh3_64(counts.map(u32::to_le_bytes).as_flattened());
    xxh3_64_with_seed(lengths.map(f32::to_le_bytes).as_flattened(), of_counts)
}

fn hash_of_words(words: impl Iterator<Item = u32>) -> u64 {
    xxh3_64(&words.flat_map(u32::to_le_bytes).collect::<Vec<_>>())
}

/// Each of these fails if a setting is out of range, a shape or pose is invalid, or the thing would
/// need too many tiles.
impl Geometry {
    /// A mesh, whatever its layer.
    pub fn of_mesh(mesh: &Mesh, agent: &AgentType) -> Result<Self, BakeError> {
        Self::of_triangles(mesh, agent, Parallelism::None)
    }

    /// An obstacle: a closed solid whose top is not walked on.
    pub fn of_obstacle(obstacle: &Obstacle, agent: &AgentType) -> Result<Self, BakeError> {
        let mesh = solid("obstacle", &obstacle.name, &obstacle.shape, obstacle.pose, agent)?;
        Self::of_level(
            ClassifiedMesh::new(mesh, &VoxelRules::new(agent), Parallelism::None),
            agent,
            true,
            Parallelism::None,
        )
    }

    /// A volume.
    pub fn of_volume(volume: &Volume, agent: &AgentType) -> Result<Self, BakeError> {
        let mesh = solid("volume", &volume.name, &volume.shape, volume.pose, agent)?;
        Ok(Self::of_marker(Effect::Area(volume.area), &mesh, agent))
    }

    /// A gate, whose polygons get `number`. They reach the agent's radius beyond it.
    pub fn of_gate(gate: &Gate, number: u16, agent: &AgentType) -> Result<Self, BakeError> {
        let mesh = solid("gate", &gate.name, &gate.shape, gate.pose, agent)?;
        Ok(Self::of_marker(Effect::Gate(number), &mesh, agent))
    }

    pub(crate) fn of_triangles(
        mesh: &Mesh,
        agent: &AgentType,
        threads: Parallelism,
    ) -> Result<Self, BakeError> {
        agent.validate()?;
        let rules = VoxelRules::new(agent);
        if let Some(terrain) = mesh.terrain() {
            let coarse = ClassifiedMesh::new(mesh.triangulated(SURVEYED_SQUARES), &rules, threads);
            let survey = MeshStats::of(&coarse).covering(terrain.bounds());
            survey.check_size(agent)?;
            let (terrain, survey) = (SampledTerrain::new(terrain.clone(), rules), Some(Box::new(survey)));
            return Ok(Self {
                settings: hash_of_settings(agent),
                content: Content::Terrain { terrain, survey },
            });
        }
        let mut level = ClassifiedMesh::new(mesh.clone(), &rules, threads);
        strays::skip(&mut level, agent);
        Self::of_level(level, agent, agent.fill_solids, threads)
    }

    fn of_level(
        mut level: ClassifiedMesh,
        agent: &AgentType,
        fill_solids: bool,
        threads: Parallelism,
    ) -> Result<Self, BakeError> {
        let rules = VoxelRules::new(agent);
        let (solids, binned) = threads.join(
            || if fill_solids { solids::find(&level, agent) } else { solids::Solids::default() },
            || {
                let survey = Box::new(MeshStats::of(&level));
                survey.check_size(agent).map(|()| (survey, Bins::new(&level, &rules)))
            },
        );
        let (mut survey, mut bins) = binned?;
        survey.largest_solid = solids.largest;
        level.mark_solids(&solids.triangles);
        bins.settle(&level, threads);
        Ok(Self { settings: hash_of_settings(agent), content: Content::Mesh { level, bins, survey } })
    }

    fn of_marker(effect: Effect, solid: &Mesh, agent: &AgentType) -> Self {
        let (rules, corners) =
            (VoxelRules::new(agent), |triangle: &[u32; 3]| triangle.map(|at| solid.vertices()[at as usize]));
        let marker = Marker::new(effect, solid.triangles().iter().map(corners), &rules);
        let effect = match effect {
            Effect::Area(area) => [0, area.id().into()],
            Effect::Gate(gate) => [1, gate.into()],
        };
        let cells = marker.cells.into_iter().flat_map(|cell| cell.as_uvec2().to_array());
        let planes = marker.planes.iter().flat_map(|plane| plane.to_array().map(f32::to_bits));
        let middle = marker.thin_middle.into_iter().flat_map(|at| at.to_array().map(f32::to_bits));
        let hash = hash_of_words(effect.into_iter().chain(cells).chain(planes).chain(middle));
        let tiles = TileRange::seeing(marker.cells, &rules);
        Self { settings: hash_of_settings(agent), content: Content::Marker { marker, tiles, hash } }
    }
}

impl Geometry {
    /// The tiles whose bake it has a part in, in order. A vast volume has very many: ask
    /// [`touches`](Self::touches) of the tiles that exist instead.
    pub fn tiles(&self) -> impl Iterator<Item = TileCoord> {
        let (bins, range) = match &self.content {
            Content::Mesh { bins, .. } => (Some(bins), None),
            Content::Share { coord, .. } => (None, Some(TileRange([*coord; 2]))),
            Content::Marker { tiles, .. }
            | Content::Terrain { terrain: SampledTerrain { tiles, .. }, .. } => (None, Some(*tiles)),
        };
        bins.into_iter().flat_map(Bins::coords).chain(range.into_iter().flat_map(TileRange::coords))
    }

    /// How many [`tiles`](Self::tiles) there are.
    pub fn tile_count(&self) -> u64 {
        match &self.content {
            Content::Mesh { bins, .. } => bins.coords().len() as u64,
            Content::Share { .. } => 1,
            Content::Terrain { terrain, .. } => terrain.tiles.count(),
            Content::Marker { tiles, .. } => tiles.count(),
        }
    }

    /// Whether it has a part in this tile's bake.
    pub fn touches(&self, coord: TileCoord) -> bool {
        match &self.content {
            Content::Mesh { bins, .. } => bins.get(coord).is_some(),
            Content::Share { coord: own, .. } => *own == coord,
            Content::Terrain { terrain, .. } => terrain.tiles.contains(coord),
            Content::Marker { tiles, .. } => tiles.contains(coord),
        }
    }

    /// Whether it has anything to walk on near this tile. A tile where nothing has is empty.
    pub fn has_floor(&self, coord: TileCoord) -> bool {
        match &self.content {
            Content::Mesh { bins, .. } => bins.get(coord).is_some_and(|bin| bin.has_floor),
            Content::Share { faces, .. } => self.touches(coord) && faces.iter().any(VoxelFace::is_floor),
            Content::Terrain { .. } => self.touches(coord),
            Content::Marker { .. } => false,
        }
    }

    /// A hash of its part in this tile, or 0. [`input_hash`](crate::input_hash) combines these.
    pub fn input_hash(&self, coord: TileCoord) -> u64 {
        match &self.content {
            Content::Mesh { bins, .. } => bins.get(coord).map_or(0, |bin| bin.hash),
            Content::Terrain { terrain, .. } => terrain.input_hash(coord),
            Content::Share { hash, .. } | Content::Marker { hash, .. } => {
                if self.touches(coord) {
                    *hash
                } else {
                    0
                }
            }
        }
    }

    /// What is said of a mesh's triangles that are left out.
    pub fn skipped_triangles(&self) -> impl Iterator<Item = Warning> {
        self.survey().into_iter().flat_map(MeshStats::skipped_triangles)
    }

    pub(crate) fn add_faces(&self, coord: TileCoord, to: &mut Vec<VoxelFace>) {
        match &self.content {
            Content::Mesh { level, bins, .. } => {
                let triangles = bins.get(coord).map_or(&[][..], |bin| &bin.triangles);
                to.extend(triangles.iter().map(|&triangle| level.face(triangle)));
            }
            Content::Terrain { terrain, .. } => terrain.add_faces(coord, to),
            Content::Share { faces, .. } if self.touches(coord) => to.extend(faces),
            _ => {}
        }
    }

    pub(crate) fn marker(&self) -> Option<&Marker> {
        if let Content::Marker { marker, .. } = &self.content { Some(marker) } else { None }
    }

    pub(crate) fn survey(&self) -> Option<&MeshStats> {
        match &self.content {
            Content::Mesh { survey, .. } => Some(survey),
            Content::Terrain { survey, .. } => survey.as_deref(),
            _ => None,
        }
    }
}

fn solid(kind: &str, name: &str, shape: &Shape, pose: Pose, agent: &AgentType) -> Result<Mesh, BakeError> {
    agent.validate()?;
    let surface = shape.check().and(pose.check()).and_then(|()| convex::surface_of(shape, agent.cell_size));
    let (vertices, triangles) = surface.map_err(|fault| fault.of(kind, name))?;
    Ok(Mesh::new(vertices, triangles, Area::UNWALK)?.named(name).posed(pose))
}
