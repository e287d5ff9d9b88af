//! A shard's file, which takes the index's place in its folder.

use serde::{Deserialize, Serialize};
use waymesh_core::codec::{
    self, Body, IndexListRecord, LinkSettingsRecord, MeshRecord, Record, SHARD_MAGIC, SolidRecord,
    TerrainRecord, TileRecord, VolumeRecord, invalid, read_all, read_area,
};
use waymesh_core::{FormatError, Index, Mesh, PlayerMovement, Scene, SceneError, Vec3};
use waymesh_store::SourceFile;
use xxhash_rust::xxh3::xxh3_64;

use super::Shard;

#[derive(Serialize, Deserialize)]
struct ShardFile<'a> {
    number: u32,
    count: u32,
    settings_hash: u64,
    scene_hash: u64,
    tiles: Vec<TileRecord>,
    #[serde(borrow)]
    scene: Option<SceneRecord<'a>>,
    /// Path, hash, path from the working directory.
    sources: Vec<(&'a str, u64, Option<&'a str>)>,
}

/// All of a scene that bears on its bake.
#[derive(Serialize, Deserialize)]
struct SceneRecord<'a> {
    /// With no tiles.
    #[serde(borrow)]
    indexes: IndexListRecord<'a>,
    /// Each with whether it is dynamic, and its terrain.
    meshes: Vec<(MeshRecord<'a>, bool, Option<TerrainRecord>)>,
    obstacles: Vec<SolidRecord<'a>>,
    volumes: Vec<VolumeRecord<'a>>,
    link_settings: LinkSettingsRecord,
    seeds: Vec<[f32; 3]>,
    /// Radius, crouch height, jump height and jump distance, and the areas that are swum in.
    player_movement: Option<([f32; 4], Vec<u8>)>,
}

impl Body for ShardFile<'_> {
    const MAGIC: [u8; 4] = SHARD_MAGIC;
    const KIND: &'static str = "shard";
    const VERSION: u32 = 2;
}

impl Shard {
    /// Shard `number` of `count` of a bake of `scene`, with no tiles yet.
    pub fn new(number: u32, count: u32, scene: &Scene) -> Self {
        let indexes = Index::of_scene(scene);
        let settings: Vec<_> = indexes.iter().map(|it| Index::new(it.agent_type.clone(), it.grid)).collect();
        Self {
            number,
            count,
            settings_hash: xxh3_64(&Index::list_to_bytes(&settings)),
            scene_hash: codec::hash(&SceneRecord::of(scene, &indexes)),
            tiles: Vec::new(),
            scene: (number == 1).then(|| scene.clone()),
            sources: Vec::new(),
        }
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let &Self { number, count, settings_hash, scene_hash, .. } = self;
        let indexes = self.scene.as_ref().map(Index::of_scene).unwrap_or_default();
        codec::seal(&ShardFile {
            number,
            count,
            settings_hash,
            scene_hash,
            tiles: Record::of_all(&self.tiles),
            scene: self.scene.as_ref().map(|scene| SceneRecord::of(scene, &indexes)),
            sources: self.sources.iter().map(|(it, other)| (&*it.path, it.hash, other.as_deref())).collect(),
        })
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        if bytes.starts_with([SHARD_MAGIC, 1_u32.to_le_bytes()].as_flattened()) {
            return Err(invalid(
                "this shard is of an earlier Waymesh, and shards merge only with their own release",
            ));
        }
        let ShardFile { number, count, settings_hash, scene_hash, tiles, scene, sources } =
            codec::open(bytes)?;
        if !(1..=count).contains(&number) || scene.is_some() != (number == 1) {
            return Err(invalid("the shard's number does not fit it"));
        }
        let source = |(path, hash, other): (&str, _, Option<&str>)| {
            (SourceFile { path: path.into(), hash }, other.map(Into::into))
        };
        let (tiles, scene) = (read_all(tiles)?, scene.map(SceneRecord::read).transpose()?);
        let sources = sources.into_iter().map(source).collect();
        Ok(Self { number, count, settings_hash, scene_hash, tiles, scene, sources })
    }
}

impl<'a> SceneRecord<'a> {
    fn of(scene: &'a Scene, indexes: &'a [Index]) -> Self {
        Self {
            indexes: IndexListRecord::of(indexes),
            meshes: scene
                .meshes()
                .iter()
                .map(|mesh| (Record::of(mesh), mesh.dynamic, mesh.terrain().map(|it| Record::of(&**it))))
                .collect(),
            obstacles: Record::of_all(scene.obstacles()),
            volumes: Record::of_all(scene.volumes()),
            link_settings: Record::of(&scene.link_settings()),
            seeds: scene.seeds().iter().map(Vec3::to_array).collect(),
            player_movement: scene.player_movement().map(|it| {
                let lengths = [it.radius, it.crouch_height, it.jump_height, it.jump_distance];
                (lengths, it.swims_in.iter().map(|area| area.id()).collect())
            }),
        }
    }

    fn read(self) -> Result<Scene, FormatError> {
        let (indexes, mut scene) = (self.indexes.read()?, Scene::new());
        scene
            .set_agent_types(indexes.iter().map(|it| (&it.agent_type_name, it.agent_type.clone())))
            .map_err(invalid)?;
        let Index { areas, layers, gates, links, placements, .. } = indexes[0].clone();
        scene.set_axes(indexes[0].axes());
        *scene.areas_mut() = areas;
        layers.iter().try_for_each(|(_, name)| scene.define_layer(name).map(drop)).map_err(invalid)?;
        for (record, dynamic, terrain) in self.meshes {
            let mut mesh = record.read()?;
            let layer = mesh.layer;
            if let Some(terrain) = terrain {
                mesh = Mesh::of_terrain(terrain.read()?).named(mesh.name);
            }
            (mesh.dynamic, mesh.layer) = (dynamic, layer);
            scene.add_mesh(mesh).map_err(invalid)?;
        }
        let (obstacles, volumes) = (read_all(self.obstacles)?, read_all(self.volumes)?);
        if let Some(([radius, crouch_height, jump_height, jump_distance], areas)) = self.player_movement {
            let swims_in = areas.into_iter().map(read_area).collect::<Result<_, _>>()?;
            let mut movement = PlayerMovement::new(radius, crouch_height);
            (movement.jump_height, movement.jump_distance, movement.swims_in) =
                (jump_height, jump_distance, swims_in);
            scene.set_player_movement(movement).map_err(invalid)?;
        }
        let link_settings = self.link_settings.read()?;
        let add_the_rest = || -> Result<Scene, SceneError> {
            obstacles.into_iter().try_for_each(|it| scene.add_obstacle(it))?;
            volumes.into_iter().try_for_each(|it| scene.add_volume(it))?;
            gates.into_iter().try_for_each(|it| scene.add_gate(it).map(drop))?;
            links.into_iter().try_for_each(|it| scene.add_link(it))?;
            placements.into_iter().try_for_each(|it| scene.add_placement(it))?;
            self.seeds.into_iter().try_for_each(|it| scene.add_seed(it.into()))?;
            scene.set_link_settings(link_settings)?;
            Ok(scene)
        };
        add_the_rest().map_err(invalid)
    }
}
