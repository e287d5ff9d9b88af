//! The level that a world starts as, from a scene or from a baked folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use waymesh_bake::{BakeError, Baker, Geometry, bake_tile};
use waymesh_core::{
    AgentType, BakedSurface, FormatError, Index, LoadError, Mesh, Part, Placement, Scene, SceneFault, Shape,
    Tile, WorldFile, WorldRecord,
};

use crate::WorldError;
use crate::component::Stored;

/// By id.
pub(crate) type Parts = BTreeMap<u64, Arc<Part>>;

/// How many tiles an obstacle may reach from its position.
const OBSTACLE_REACH: f32 = 256.0;

/// What never changes in a world.
pub(crate) struct Level {
    /// One for each agent type. They list tiles only if there is a folder to read them from.
    pub indexes: Vec<Index>,
    pub parts: Parts,
    /// How many of the parts a baked folder has too. The rest are the scene's fixed meshes.
    pub shared_parts: usize,
    /// For each agent type, the tiles of each prefab.
    #[expect(dead_code, reason = "navmeshes hold no placements")]
    pub prefabs: Vec<Vec<Vec<Tile>>>,
    pub folder: PathBuf,
    pub world_file: Option<WorldFile>,
    /// False for a folder that has no world file.
    pub can_rebuild: bool,
    /// What a saved world knows it by.
    pub hash: OnceLock<u64>,
}

impl Level {
    pub fn of_scene(scene: &Scene) -> Result<Self, WorldError> {
        let indexes = Index::of_scene(scene);
        let bake_prefabs = |index: &Index| {
            scene.prefabs().map(|name| bake_alone(scene.meshes_of_prefab(name), &index.agent)).collect()
        };
        let prefabs = indexes.iter().map(bake_prefabs).collect::<Result<_, BakeError>>()?;
        let mut level = Self::new(indexes, record_of(scene), prefabs);
        let fixed = scene.meshes().iter().filter(|mesh| !mesh.dynamic && !mesh.removable);
        level.append(fixed.cloned().map(Stored::into_part));
        Ok(level)
    }

    pub fn of_folder(folder: &Path) -> Result<Self, WorldError> {
        let indexes = waymesh_core::read_indexes(folder)?;
        let (world_file, record) = WorldFile::open(folder, &indexes)?.unzip();
        let read_prefabs = |index: &Index| {
            let tiles = |number| waymesh_core::read_surface(folder, index, BakedSurface::Prefab(number));
            (0..index.prefabs.len() as u32).map(tiles).collect()
        };
        let prefabs = indexes.iter().map(read_prefabs).collect::<Result<_, LoadError>>()?;
        let (can_rebuild, folder) = (world_file.is_some(), folder.into());
        let level = Self {
            folder,
            world_file,
            can_rebuild,
            ..Self::new(indexes, record.unwrap_or_default(), prefabs)
        };
        match (&level.world_file, level.parts.values().try_for_each(|part| level.check(part))) {
            (Some(file), Err(error)) => {
                Err(file.damaged(FormatError::Invalid { reason: error.to_string() }).into())
            }
            _ => Ok(level),
        }
    }

    fn new(indexes: Vec<Index>, record: WorldRecord, prefabs: Vec<Vec<Vec<Tile>>>) -> Self {
        let Index { gates, links, placements, .. } = indexes[0].clone();
        let (parts, shared_parts, folder, world_file, hash) = Default::default();
        let mut level =
            Self { indexes, parts, shared_parts, prefabs, folder, world_file, can_rebuild: true, hash };
        level.append(record.meshes.into_iter().map(Stored::into_part));
        level.append(record.obstacles.into_iter().map(Part::Obstacle));
        level.append(record.volumes.into_iter().map(Part::Volume));
        level.append(gates.into_iter().zip(1..=u16::MAX).map(|(gate, number)| Part::Gate(gate, number)));
        level.append(links.into_iter().map(Part::Link));
        level.append(placements.into_iter().map(Part::Placement));
        level.shared_parts = level.parts.len();
        level
    }

    fn append(&mut self, parts: impl Iterator<Item = Part>) {
        self.parts.extend((self.parts.len() as u64 + 1..).zip(parts.map(Arc::new)));
    }

    /// Whether `part` is sound, and names only areas, layers and prefabs that the level has.
    pub fn check(&self, part: &Part) -> Result<(), WorldError> {
        let index @ Index { areas, layers, .. } = &self.indexes[0];
        Ok(match part {
            Part::Mesh(mesh, _) if mesh.dynamic => {
                return Err(WorldError::DynamicMesh { name: mesh.name.clone() });
            }
            Part::Mesh(mesh, pose) => {
                mesh.validate(areas, layers).and(pose.check().map_err(|it| it.of("mesh", &mesh.name)))
            }
            Part::Obstacle(obstacle) => obstacle.validate(layers),
            Part::Volume(volume) => volume.validate(areas, layers),
            Part::Gate(gate, _) => gate.validate(layers),
            Part::Link(link) => link.validate(areas, layers),
            Part::Placement(Placement { name, prefab, .. }) if index.prefab(prefab).is_none() => {
                Err(SceneFault::UnknownPrefab(prefab.clone()).of("placement", name))
            }
            Part::Placement(placement) => placement.validate(areas, layers),
        }?)
    }

    /// Refuses now what would otherwise fail frames later, when it is baked.
    pub fn check_size(&self, part: &Part) -> Result<(), WorldError> {
        let Part::Obstacle(obstacle) = part else { return Ok(()) };
        let (reach, limit) = (reach_of(&obstacle.shape), OBSTACLE_REACH * self.smallest_tile());
        if reach <= limit { Ok(()) } else { Err(WorldError::ObstacleTooLarge { reach, limit }) }
    }

    /// The place of the agent type called `name`.
    pub fn agent(&self, name: &str) -> Result<usize, WorldError> {
        let place = self.indexes.iter().position(|index| index.agent_name == name);
        place.ok_or_else(|| WorldError::UnknownName { kind: "agent type", name: name.into() })
    }

    /// The shortest side of any agent type's tiles.
    pub fn smallest_tile(&self) -> f32 {
        self.indexes
            .iter()
            .map(|index| index.grid.tile_extent().min_element() as f32)
            .fold(f32::MAX, f32::min)
    }
}

/// What a world can change of `scene`, beyond what an index lists.
pub(crate) fn record_of(scene: &Scene) -> WorldRecord {
    WorldRecord {
        sources: Vec::new(),
        meshes: scene.meshes().iter().filter(|mesh| mesh.removable && !mesh.dynamic).cloned().collect(),
        obstacles: scene.obstacles().into(),
        volumes: scene.volumes().into(),
    }
}

fn reach_of(shape: &Shape) -> f32 {
    match shape {
        Shape::Box { size } => size.max_element() / 2.0,
        Shape::Cylinder { radius, height } | Shape::Capsule { radius, height } => radius.max(height / 2.0),
        Shape::Hull { points } => points.iter().map(|point| point.length()).fold(0.0, f32::max),
        Shape::Prism { outline, height } => outline.iter().map(|it| it.length()).fold(height / 2.0, f32::max),
        _ => 0.0,
    }
}

/// On this thread alone.
fn bake_alone<'a>(meshes: impl Iterator<Item = &'a Mesh>, agent: &AgentType) -> Result<Vec<Tile>, BakeError> {
    let geometry = meshes.map(|mesh| Geometry::of_mesh(mesh, agent).map(Arc::new));
    let baker = Baker::from_geometry(geometry.collect::<Result<_, _>>()?, agent)?;
    let tiles =
        baker.tiles().map(|(coord, _)| bake_tile(coord, baker.geometry().iter().map(|it| &**it), agent));
    tiles.filter(|tile| !tile.as_ref().is_ok_and(|tile| tile.polygon_count() == 0)).collect()
}
