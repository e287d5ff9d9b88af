//! The level that a world starts as, from a scene or from a baked folder.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use waymesh_bake::{BakeError, LinkSearch};
use waymesh_build::{bake_prefab, world_record};
use waymesh_core::{
    BakedSurface, FormatError, Index, Link, LinkSettings, Mesh, Placement, Scene, SceneFault, Shape, Tile,
    TileKey,
};
use waymesh_store::{LoadError, Store, WorldFile, WorldRecord};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::WorldError;
use crate::component::{Part, Stored, is_same, kind_of, name_of};

/// By id.
pub(crate) type LevelParts = BTreeMap<u64, Arc<Part>>;

/// The tiles of each prefab, by name.
type Prefabs = BTreeMap<String, Vec<Tile>>;

/// The ids of a level's own parts start here, above those that a game adds.
pub(crate) const FIRST_LEVEL_ID: u64 = 1 << 63;

/// How many tiles an obstacle may reach from its position.
const OBSTACLE_REACH: f32 = 256.0;

/// What a game does not change in a world.
#[derive(Default)]
pub(crate) struct BaseLevel {
    /// One for each agent type. They list tiles only if there is a folder to read them from. They list all
    /// the level's links, even those that start on hidden ground.
    pub indexes: Vec<Index>,
    pub parts: LevelParts,
    /// For each agent type.
    pub prefabs: Vec<Prefabs>,
    pub link_settings: LinkSettings,
    /// The scene, if it has seed points: a world's first bake must then cull it.
    pub unculled: Option<Scene>,
    /// Of the seed points and the player's movement.
    pub seeds_hash: u64,
    /// For each agent type, the links that the folder's index lists.
    pub kept_links: Vec<Vec<Link>>,
    /// Those of the folder's hidden polygons that are small islands.
    pub small_islands: FxHashMap<TileKey, Vec<u32>>,
    /// `None` for a scene.
    pub store: Option<Store>,
    pub world_file: Option<WorldFile>,
    /// What a saved world knows it by.
    pub hash: OnceLock<u64>,
}

impl BaseLevel {
    pub fn of_scene(scene: &Scene) -> Result<Self, WorldError> {
        let fixed = scene.meshes().iter().filter(|mesh| !mesh.dynamic && !mesh.removable);
        let mut level = Self::new(Index::of_scene(scene), world_record(scene), fixed.cloned());
        for Index { agent_type: agent, .. } in &level.indexes {
            LinkSearch::new(agent, &level.link_settings)?;
            let meshes = |name| Vec::from_iter(scene.meshes_of_prefab(name));
            let bake = |name| Ok((String::from(name), bake_prefab(&meshes(name), agent, false)?));
            level.prefabs.push(scene.prefabs().map(bake).collect::<Result<_, BakeError>>()?);
        }
        Ok(Self { unculled: (!scene.seeds().is_empty()).then(|| scene.clone()), ..level })
    }

    pub fn of_store(store: Store) -> Result<Self, WorldError> {
        let (world_file, record) = store.world_file()?.unzip();
        let mut level = Self::new(store.indexes().into(), record.unwrap_or_default(), std::iter::empty());
        for index in &level.indexes {
            let read = |(number, name): (u32, &String)| {
                Ok((
                    name.clone(),
                    store.files().shown_tiles(index, index.tiles_of(BakedSurface::Prefab(number)))?,
                ))
            };
            level.prefabs.push((0..).zip(&index.prefabs).map(read).collect::<Result<_, LoadError>>()?);
        }
        match (&world_file, level.parts.values().try_for_each(|part| level.check(part, |_| false))) {
            (Some(file), Err(error)) => {
                Err(file.damaged(FormatError::Invalid { reason: error.to_string() }).into())
            }
            _ => Ok(Self { store: Some(store), world_file, ..level }),
        }
    }

    fn new(mut indexes: Vec<Index>, record: WorldRecord, fixed: impl Iterator<Item = Mesh>) -> Self {
        let kept_links = indexes.iter().map(|index| index.links.clone()).collect();
        if !record.all_links.is_empty() {
            indexes.iter_mut().for_each(|index| index.links.clone_from(&record.all_links));
        }
        let Index { gates, links, placements, .. } = &indexes[0];
        let parts = (record.meshes.into_iter().chain(fixed).map(Stored::into_part))
            .chain(record.obstacles.into_iter().map(Part::Obstacle))
            .chain(record.volumes.into_iter().map(Part::Volume))
            .chain(gates.iter().zip(1..=u16::MAX).map(|(gate, number)| Part::Gate(gate.clone(), number)))
            .chain(links.iter().copied().map(Part::Link))
            .chain(placements.iter().cloned().map(Part::Placement));
        Self {
            parts: with_ids(parts),
            indexes,
            link_settings: record.link_settings,
            seeds_hash: record.seeds_hash,
            kept_links,
            small_islands: record.small_islands.into_iter().collect(),
            ..Self::default()
        }
    }

    /// The number of the agent type called `name`.
    pub fn agent(&self, name: &str) -> Result<usize, WorldError> {
        let place = self.indexes.iter().position(|index| index.agent_type_name == name);
        place.ok_or_else(|| WorldError::unknown_agent(name))
    }

    /// False for a folder that has no world file.
    pub fn can_rebuild(&self) -> bool {
        self.store.is_none() || self.world_file.is_some()
    }

    /// Whether `part` is sound, and names only areas, layers and prefabs that the level has, or
    /// a prefab that the game has added.
    pub fn check(&self, part: &Part, is_added: impl Fn(&str) -> bool) -> Result<(), WorldError> {
        let index @ Index { areas, layers, .. } = &self.indexes[0];
        Ok(match part {
            Part::Mesh(mesh, _) if mesh.dynamic => {
                return Err(WorldError::DynamicMesh { name: mesh.name.clone() });
            }
            Part::Mesh(mesh, _) if mesh.terrain().is_some() => {
                Err(SceneFault::FixedTerrain.of("mesh", &mesh.name))
            }
            Part::Mesh(mesh, pose) => {
                mesh.validate(areas, layers).and(pose.check().map_err(|it| it.of("mesh", &mesh.name)))
            }
            Part::Obstacle(obstacle) => obstacle.validate(layers),
            Part::Volume(volume) => volume.validate(areas, layers),
            Part::Gate(gate, _) => gate.validate(layers),
            Part::Link(link) => link.validate(areas, layers),
            Part::Placement(Placement { name, prefab, .. })
                if index.prefab(prefab).is_none() && !is_added(prefab) =>
            {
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

    /// The shortest side of any agent type's tiles.
    pub fn smallest_tile(&self) -> f32 {
        self.indexes
            .iter()
            .map(|index| index.grid.tile_extent().min_element() as f32)
            .fold(f32::MAX, f32::min)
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

/// An id comes from the part's kind and name, and its place among its namesakes. It therefore holds
/// when a designer adds other parts. Names whose hashes collide count as namesakes.
fn with_ids(parts: impl Iterator<Item = Part>) -> LevelParts {
    let mut next_ids = FxHashMap::default();
    let with_id = |part: Part| {
        let seed = if let Part::Link(link) = &part { link.user_id } else { 0 };
        let name = [kind_of(&part), name_of(&part).unwrap_or_default()].concat();
        let first = FIRST_LEVEL_ID | xxh3_64_with_seed(name.as_bytes(), seed) << 32;
        (*next_ids.entry(first).and_modify(|id| *id += 1).or_insert(first), Arc::new(part))
    };
    parts.map(with_id).collect()
}

/// The parts in which `after` differs from `before`, as they are in `after`. Those that go come first.
pub(crate) fn differences(before: &LevelParts, after: &LevelParts) -> Vec<(u64, Option<Arc<Part>>)> {
    let gone = before.keys().filter(|id| !after.contains_key(id)).map(|&id| (id, None));
    let new = after.iter().filter(|(id, part)| before.get(id).is_none_or(|old| !is_same(old, part)));
    gone.chain(new.map(|(&id, part)| (id, Some(part.clone())))).collect()
}
