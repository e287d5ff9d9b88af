//! The steps of a whole bake. Tiles are written as they are made, and the later steps read back the few
//! that each needs, so that a large level is never in memory all at once.

mod finish;
mod links;
mod tiles;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use waymesh_bake::{BakeError, Baker, ConnectedComponent, Geometry};
use waymesh_core::sort::StableSort;
use waymesh_core::{BakedSurface, Index, Scene, TileCoord, TileKey};
use waymesh_store::{Files, Store, WorldFile, WorldRecord};
use web_time::Instant;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{BuildError, FolderWriter, Shard, Sources, TablesMade, WriteError};
pub use finish::world_record;

/// How many tiles are baked before they are written, and so about how many are in memory.
const TILES_IN_FLIGHT: usize = 2048;

/// One bake of a scene, on the current rayon pool, and what it has found so far.
#[non_exhaustive]
pub struct Build<'a> {
    scene: &'a Scene,
    surfaces: Vec<SurfaceBake>,
    shard: Option<Shard>,
    /// One for each agent type.
    pub indexes: Vec<Index>,
    /// How long each tile took that was built and has polygons, by agent type, surface and coordinate.
    pub tile_times: BTreeMap<(usize, BakedSurface, TileCoord), Duration>,
    /// The time of each stage, summed over threads.
    pub stage_times: BTreeMap<&'static str, Duration>,
    /// What is amiss in the scene, though it can be baked.
    pub warnings: Vec<String>,
    /// How many polygons no seed point reaches. The index hides those of small islands as well.
    pub unreached_polygons: usize,
    /// The time of all but the search tables, and reading and writing files.
    pub time: Duration,
    /// The time and size of the search tables.
    pub tables: TablesMade,
    makes_tables: bool,
    reuses: bool,
    stop: Option<&'a AtomicBool>,
}

/// One agent type's layer or prefab.
struct SurfaceBake {
    agent: usize,
    surface: BakedSurface,
    /// What a message about it starts with. It is empty if the scene has no other.
    label: String,
    baker: Baker,
    /// The tiles to bake, each with its input hash.
    stale: Vec<(TileCoord, u64)>,
    /// Of each tile that has been looked at, the components that may be part of a small island.
    small: BTreeMap<TileCoord, Vec<ConnectedComponent>>,
}

impl<'a> Build<'a> {
    /// Sorts the scene's triangles into tiles.
    ///
    /// # Errors
    /// The level is too large for its settings.
    pub fn new(scene: &'a Scene) -> Result<Self, BakeError> {
        let (started, indexes) = (Instant::now(), Index::of_scene(scene));
        let has_meshes = |layer| scene.meshes().is_empty() || scene.meshes_on(layer).next().is_some();
        let layers: Vec<_> = scene.layers().iter().filter(|layer| has_meshes(layer.0)).collect();
        let mut surfaces = Vec::new();
        for (agent, index) in indexes.iter().enumerate() {
            let mut add = |surface, own_label: String, baker| {
                let label = label(indexes.len() > 1, "agent type", &index.agent_type_name) + &own_label;
                let (stale, small) = (input_hashes(surface, &baker), BTreeMap::new());
                surfaces.push(SurfaceBake { agent, surface, label, baker, stale, small });
            };
            for &(layer, name) in &layers {
                let baker = Baker::of_layer(scene, &index.agent_type, layer)?;
                add(BakedSurface::Layer(layer), label(layers.len() > 1, "layer", name), baker);
            }
            for (number, name) in (0..).zip(scene.prefabs()) {
                let baker = Baker::of_meshes(scene.meshes_of_prefab(name), &index.agent_type)?;
                add(BakedSurface::Prefab(number), label(true, "prefab", name), baker);
            }
        }
        let (shard, tile_times, stage_times, unreached_polygons) = Default::default();
        let (warnings, time) = (warnings_of(&surfaces), started.elapsed());
        Ok(Self {
            scene,
            surfaces,
            shard,
            indexes,
            tile_times,
            stage_times,
            warnings,
            unreached_polygons,
            time,
            tables: TablesMade::default(),
            makes_tables: true,
            reuses: false,
            stop: None,
        })
    }

    /// Makes this a bake of shard `number` of `count` alone, counted from 1.
    pub fn keep_to_shard(&mut self, number: u32, count: u32) {
        let shard = self.shard.insert(Shard::new(number.clamp(1, count.max(1)), count.max(1), self.scene));
        self.surfaces.iter_mut().for_each(|it| it.stale.retain(|tile| shard.has_tile(tile.0)));
    }

    /// Leaves the search tables out, for a quicker look at the tiles. Loading then makes them, a `World` makes
    /// them in its spare time, and [`add_tables`](crate::add_tables) adds them to a folder.
    pub fn skip_tables(&mut self) {
        self.makes_tables = false;
    }

    /// Makes the bake fail at its next tile once another thread has set `stop`.
    pub fn stop_on(&mut self, stop: &'a AtomicBool) {
        self.stop = Some(stop);
    }

    /// Keeps the tiles of the earlier bake in a folder that still hold.
    pub fn reuse(&mut self, folder: &FolderWriter) {
        self.reuses = true;
        for SurfaceBake { agent, surface, stale, .. } in &mut self.surfaces {
            stale.retain(|&(coord, input_hash)| {
                let entry = folder.reusable(coord, input_hash);
                self.indexes[*agent].tiles.extend(entry.map(|entry| entry.on(*surface)));
                entry.is_none()
            });
        }
    }

    /// How many tiles must still be baked.
    pub fn stale_tiles(&self) -> usize {
        self.surfaces.iter().map(|surface| surface.stale.len()).sum()
    }

    /// Bakes those tiles, calling `on_tile` after each, and commits the folder. `sources` are the files that
    /// the scene came from.
    ///
    /// # Errors
    /// Nothing is walkable, or the folder cannot be written. An earlier bake there then stays whole.
    pub fn run(
        &mut self,
        mut writer: FolderWriter,
        sources: &[PathBuf],
        on_tile: impl Fn() + Sync,
    ) -> Result<(), BuildError> {
        self.bake_tiles(&mut |entry, bytes| writer.add_tile(entry, &bytes), &on_tile)?;
        let sources = Sources::as_they_are(sources);
        let Some(shard) = &mut self.shard else { return self.commit(writer, &sources) };
        shard.set_sources(&sources, writer.folder());
        shard.tiles = self.indexes.iter().flat_map(|index| &index.tiles).copied().collect();
        shard.tiles.stable_sort_by_key(|tile| (tile.coord, tile.input_hash));
        Ok(writer.commit_shard(shard)?)
    }

    /// Finishes a bake whose tiles are all in the folder, as after a merge of shards.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn commit(&mut self, mut writer: FolderWriter, sources: &Sources) -> Result<(), BuildError> {
        let record = self.finish(&Files::in_folder(writer.folder()))?;
        let record = WorldRecord { sources: sources.seen_from(writer.folder()), ..record };
        writer.add_world(&self.indexes, |out| self.write_world_file(&record, out))?;
        for index in self.indexes.iter().filter(|_| self.makes_tables) {
            self.tables.write(&mut writer, index, self.reuses)?;
        }
        Ok(writer.commit(&self.indexes)?)
    }

    /// Bakes the level into memory. A `World` needs the world file to rebuild its tiles.
    ///
    /// # Errors
    /// Nothing is walkable.
    pub fn run_in_memory(&mut self, with_world_file: bool) -> Result<Store, BuildError> {
        self.run_in_memory_with(with_world_file, || ())
    }

    /// Likewise, calling `on_tile` after each tile.
    ///
    /// # Errors
    /// Nothing is walkable.
    pub fn run_in_memory_with(
        &mut self,
        with_world_file: bool,
        on_tile: impl Fn() + Sync,
    ) -> Result<Store, BuildError> {
        let mut files = Files::default();
        let mut keep = |entry: &waymesh_core::TileEntry, bytes| {
            entry.file_name().map(|name| files.insert(name, bytes)).unwrap_or_default();
            Ok(())
        };
        self.bake_tiles(&mut keep, &on_tile)?;
        let record = self.finish(&files)?;
        if with_world_file {
            let (name, mut bytes) = (Index::world_file_name(&self.indexes), Vec::new());
            self.write_world_file(&record, &mut bytes)
                .map_err(|cause| WriteError::io(name.as_ref(), cause))?;
            files.insert(name, bytes);
        }
        for index in self.indexes.iter().filter(|_| self.makes_tables) {
            files.insert(index.tables_file_name(), self.tables.make(&files, index)?);
        }
        files.insert(Index::FILE_NAME.into(), Index::list_to_bytes(&self.indexes));
        Ok(Store::new(files)?)
    }

    fn write_world_file(&self, record: &WorldRecord, out: &mut dyn Write) -> io::Result<()> {
        WorldFile::write(out, record, self.surfaces.iter().flat_map(|it| self.shares(it)).map(Ok))
    }

    /// Each tile's share of the meshes that a world cannot remove.
    fn shares(&self, surface: &SurfaceBake) -> impl Iterator<Item = (TileKey, Vec<Vec<u8>>)> {
        let mut tiles = BTreeMap::<_, Vec<&Geometry>>::new();
        if let BakedSurface::Layer(layer) = surface.surface {
            let meshes = self.scene.meshes_on(layer).zip(surface.baker.geometry());
            for (_, geometry) in meshes.filter(|(mesh, _)| !mesh.removable) {
                let keys = geometry.tiles().map(|coord| TileKey::new(surface.agent, layer, coord));
                keys.for_each(|key| tiles.entry(key).or_default().push(geometry));
            }
        }
        let agent = &self.indexes[surface.agent].agent_type;
        let encode = |key: TileKey, parts: Vec<&Geometry>| {
            parts.iter().filter_map(|it| it.part_to_bytes(key.coord, agent)).collect()
        };
        tiles.into_iter().map(move |(key, parts)| (key, encode(key, parts)))
    }
}

/// Each once: a fault in a mesh would otherwise be told for every agent type.
fn warnings_of(surfaces: &[SurfaceBake]) -> Vec<String> {
    let mut warnings: Vec<(BakedSurface, String, &str)> = Vec::new();
    for it in surfaces {
        for warning in it.baker.warnings().iter().map(ToString::to_string) {
            if !warnings.iter().any(|known| (known.0, &known.1) == (it.surface, &warning)) {
                warnings.push((it.surface, warning, &it.label));
            }
        }
    }
    warnings.into_iter().map(|(_, warning, label)| format!("{label}{warning}")).collect()
}

/// Each tile that may have ground, with a hash of all that it is baked from. A prefab's tiles are stored
/// without its small islands, so each depends on the whole prefab.
fn input_hashes(surface: BakedSurface, baker: &Baker) -> Vec<(TileCoord, u64)> {
    let mut tiles: Vec<_> = baker.tiles().collect();
    if matches!(surface, BakedSurface::Prefab(_)) {
        let whole = tiles.iter().map(|tile| tile.1).fold(0, u64::wrapping_add);
        tiles.iter_mut().for_each(|tile| tile.1 = xxh3_64_with_seed(&tile.1.to_le_bytes(), whole));
    }
    tiles
}

fn label(is_one_of_many: bool, kind: &str, name: &str) -> String {
    if is_one_of_many { format!("{kind} {name:?}: ") } else { String::new() }
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    *total += started.elapsed();
    result
}
