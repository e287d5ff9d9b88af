//! Baking a whole scene into the folder that games and worlds load.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use waymesh_bake::{BakeError, Baked, Baker, Geometry};
use waymesh_core::{
    BakedSurface, FolderWriter, Index, Scene, SourceFile, TileCoord, TileEntry, TileKey, WorldRecord,
    read_surface,
};
use waymesh_query::{LooseEnd, NavMesh};

use crate::WorldError;
use crate::cull::{Makings, cull, loose_seeds};
use crate::level::record_of;

/// Bakes every agent type, layer and prefab of `scene` into `folder`, on the current rayon pool, and
/// returns the warnings. Tiles of an earlier bake there are kept if they have not changed.
///
/// # Errors
/// Nothing is walkable, the level is too large for its settings, or the folder cannot be written.
/// An earlier bake there then stays whole.
pub fn bake_folder(scene: &Scene, folder: impl AsRef<Path>) -> Result<Vec<String>, WorldError> {
    let mut bake = FolderBake::new(scene)?;
    let writer = FolderWriter::open(folder.as_ref())?;
    bake.plan(Some(&writer));
    bake.run(writer, &[], || ())?;
    Ok(bake.warnings)
}

/// The steps of [`bake_folder`], for the command line.
#[doc(hidden)]
pub struct FolderBake<'a> {
    scene: &'a Scene,
    surfaces: Vec<Surface>,
    pub indexes: Vec<Index>,
    /// What was built for each surface.
    pub baked: Vec<Baked>,
    pub warnings: Vec<String>,
    /// All but reading and writing files.
    pub time: Duration,
}

/// One agent type's layer or prefab.
struct Surface {
    agent: usize,
    surface: BakedSurface,
    /// What a message about it starts with. It is empty if the scene has no other.
    label: String,
    baker: Baker,
    stale: Vec<TileCoord>,
}

impl<'a> FolderBake<'a> {
    /// Does all that needs the whole level.
    pub fn new(scene: &'a Scene) -> Result<Self, BakeError> {
        let (started, indexes) = (Instant::now(), Index::of_scene(scene));
        let has_meshes = |layer| scene.meshes().is_empty() || scene.meshes_on(layer).next().is_some();
        let layers: Vec<_> = scene.layers().iter().filter(|layer| has_meshes(layer.0)).collect();
        let mut surfaces = Vec::new();
        for (agent, index) in indexes.iter().enumerate() {
            let mut add = |surface, own_label: String, baker| {
                let label = label(indexes.len() > 1, "agent type", &index.agent_name) + &own_label;
                surfaces.push(Surface { agent, surface, label, baker, stale: Vec::new() });
            };
            for &(layer, name) in &layers {
                let baker = Baker::of_layer(scene, &index.agent, layer)?;
                add(BakedSurface::Layer(layer), label(layers.len() > 1, "layer", name), baker);
            }
            for (number, name) in (0..).zip(scene.prefabs()) {
                let baker = Baker::of_meshes(scene.meshes_of_prefab(name), &index.agent)?;
                add(BakedSurface::Prefab(number), label(true, "prefab", name), baker);
            }
        }
        let warnings = surfaces.iter().flat_map(Surface::warnings).collect();
        Ok(Self { scene, surfaces, indexes, baked: Vec::new(), warnings, time: started.elapsed() })
    }

    /// Keeps the tiles that still hold of `earlier`'s folder, and says how many must be baked.
    pub fn plan(&mut self, earlier: Option<&FolderWriter>) -> usize {
        for Surface { agent, surface, baker, stale, .. } in &mut self.surfaces {
            for (coord, input_hash) in timed(&mut self.time, || baker.tiles().collect::<Vec<_>>()) {
                match earlier.and_then(|folder| folder.reusable(coord, input_hash)) {
                    Some(entry) => self.indexes[*agent].tiles.push(entry.on(*surface)),
                    None => stale.push(coord),
                }
            }
        }
        self.surfaces.iter().map(|surface| surface.stale.len()).sum()
    }

    /// Bakes the planned tiles and commits the folder. `sources` are the files that the scene came from.
    pub fn run(
        &mut self,
        mut writer: FolderWriter,
        sources: &[PathBuf],
        on_tile: impl Fn() + Sync,
    ) -> Result<(), WorldError> {
        // A level that came through a pipe leaves nothing to compare later.
        let sources = sources.iter().filter_map(|file| SourceFile::new(file, writer.folder()).ok()).collect();
        for Surface { agent, surface, baker, stale, .. } in &self.surfaces {
            let baked = timed(&mut self.time, || baker.bake(stale, &on_tile))?;
            baked.tiles.iter().try_for_each(|tile| writer.add_tile(&tile.entry, &tile.bytes))?;
            self.indexes[*agent].tiles.extend(baked.tiles.iter().map(|tile| tile.entry.on(*surface)));
            self.baked.push(baked);
        }
        self.indexes.iter_mut().for_each(|index| index.tiles.sort_by_key(TileEntry::place));
        self.check_for_ground()?;
        self.generate_links(writer.folder())?;
        self.check_links(writer.folder())?;
        self.hide_unreachable(writer.folder())?;
        let record = WorldRecord { sources, ..record_of(self.scene) };
        writer.add_world(&self.indexes, &record, self.surfaces.iter().flat_map(|it| self.shares(it)))?;
        Ok(writer.commit(&self.indexes)?)
    }

    /// Links need the tiles that were kept as well as the new ones, so all are read back.
    fn generate_links(&mut self, folder: &Path) -> Result<(), WorldError> {
        let settings = self.scene.link_settings();
        let is_wanted = |it: &&Surface| settings.is_on() && matches!(it.surface, BakedSurface::Layer(_));
        for Surface { agent, surface, baker, .. } in self.surfaces.iter().filter(is_wanted) {
            let index = &mut self.indexes[*agent];
            let tiles = read_surface(folder, index, *surface)?;
            index.generated_links.extend(timed(&mut self.time, || baker.find_links(&tiles, &settings))?);
        }
        Ok(())
    }

    fn check_links(&mut self, folder: &Path) -> Result<(), WorldError> {
        for index in self.indexes.iter().filter(|index| !index.links.is_empty()) {
            let label = label(self.indexes.len() > 1, "agent type", &index.agent_name);
            let warnings = loose_ends(folder, index, &mut self.time)?;
            self.warnings.extend(warnings.iter().map(|warning| format!("{label}{warning}")));
        }
        Ok(())
    }

    fn hide_unreachable(&mut self, folder: &Path) -> Result<(), WorldError> {
        let (seeds, settings) = (self.scene.seeds(), self.scene.link_settings());
        for (agent, index) in self.indexes.iter_mut().enumerate().filter(|_| !seeds.is_empty()) {
            let own = self.surfaces.iter().filter(|it| it.agent == agent);
            let layers: Vec<_> = own.filter_map(|it| it.makings(self.scene)).collect();
            let loose = timed(&mut self.time, || cull(index, folder, seeds, &settings, &layers))?;
            self.warnings.extend(loose_seeds(&loose, seeds.len(), index));
        }
        Ok(())
    }

    /// A surface with no ground is a warning, unless none has any.
    fn check_for_ground(&mut self) -> Result<(), BakeError> {
        let is_empty =
            |it: &&Surface| self.indexes[it.agent].tiles_of(it.surface).iter().all(|tile| tile.polygons == 0);
        let empty: Vec<_> = self.surfaces.iter().filter(is_empty).collect();
        if empty.len() == self.surfaces.len() {
            return Err(empty[0].baker.why_empty());
        }
        let (prefabs, layers): (Vec<&Surface>, Vec<_>) = empty.into_iter().partition(|it| it.is_prefab());
        self.warnings.extend(layers.iter().map(|it| format!("{}{}", it.label, it.baker.why_empty())));
        // Levels are full of fans, doors and figures that move, so these share one warning.
        self.warnings.extend(prefabs.first().map(|first| match prefabs.len() - 1 {
            0 => format!("{}{}", first.label, first.baker.why_empty()),
            more => format!("{}there is no room to stand on it, nor on {more} more", first.label),
        }));
        Ok(())
    }

    /// Each tile's share of the meshes that a world cannot remove.
    fn shares(&self, surface: &Surface) -> impl Iterator<Item = (TileKey, Vec<Vec<u8>>)> {
        let mut tiles = BTreeMap::<_, Vec<&Geometry>>::new();
        if let BakedSurface::Layer(layer) = surface.surface {
            let meshes = self.scene.meshes_on(layer).zip(surface.baker.geometry());
            for (_, geometry) in meshes.filter(|(mesh, _)| !mesh.removable) {
                let keys = geometry.tiles().map(|coord| TileKey::new(surface.agent, layer, coord));
                keys.for_each(|key| tiles.entry(key).or_default().push(geometry));
            }
        }
        let agent = &self.indexes[surface.agent].agent;
        let encode = |key: TileKey, parts: Vec<&Geometry>| {
            parts.iter().filter_map(|it| it.part_to_bytes(key.coord, agent)).collect()
        };
        tiles.into_iter().map(move |(key, parts)| (key, encode(key, parts)))
    }
}

impl Surface {
    fn is_prefab(&self) -> bool {
        matches!(self.surface, BakedSurface::Prefab(_))
    }

    /// A layer's geometry starts with its meshes, and goes on with its obstacles.
    fn makings(&self, scene: &Scene) -> Option<Makings> {
        let BakedSurface::Layer(layer) = self.surface else { return None };
        let obstacles = scene.obstacles().iter().filter(|it| it.layer.is_none_or(|only| only == layer));
        let mut can_go = scene.meshes_on(layer).map(|mesh| mesh.removable).chain(obstacles.map(|_| true));
        let (passing, lasting) =
            self.baker.geometry().iter().cloned().partition(|_| can_go.next() == Some(true));
        Some(Makings { layer, lasting, passing })
    }

    fn warnings(&self) -> impl Iterator<Item = String> {
        self.baker.warnings().iter().map(|warning| format!("{}{warning}", self.label))
    }
}

fn label(is_one_of_many: bool, kind: &str, name: &str) -> String {
    if is_one_of_many { format!("{kind} {name:?}: ") } else { String::new() }
}

/// A warning for each end of the scene's own links that finds no ground.
fn loose_ends(folder: &Path, index: &Index, time: &mut Duration) -> Result<Vec<String>, WorldError> {
    let mut navmesh = NavMesh::empty(index);
    for (layer, _) in index.layers.iter() {
        let tiles = read_surface(folder, index, BakedSurface::Layer(layer))?;
        timed(time, || navmesh.add_tiles_on(layer, tiles));
    }
    for (number, name) in (0..).zip(&index.prefabs) {
        navmesh.set_prefab(name, read_surface(folder, index, BakedSurface::Prefab(number))?);
    }
    index.placements.iter().try_for_each(|placement| navmesh.place(placement.clone()).map(drop))?;
    timed(time, || navmesh.add_links(index.links.iter().copied()))?;
    let describe = |end: LooseEnd| {
        let link = navmesh.link(end.link)?;
        let [from, to] = [link.start, link.end].map(|point| index.up.to_level(point));
        let which = if end.is_start { "start" } else { "end" };
        Some(format!("the link from {from} to {to} finds no ground at its {which}; move it onto the navmesh"))
    };
    Ok(navmesh.loose_ends().filter_map(describe).collect())
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    *total += started.elapsed();
    result
}
