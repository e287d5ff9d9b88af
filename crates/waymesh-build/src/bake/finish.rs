//! The steps of a bake that need all the tiles.

use waymesh_bake::{BakeError, ConnectedComponent};
use waymesh_core::sort::StableSort;
use waymesh_core::{BakedSurface, Scene, Tile, TileEntry, TileKey};
use waymesh_query::NavMesh;
use waymesh_store::{Files, WorldRecord};
use xxhash_rust::xxh3::xxh3_64;

use super::{Build, SurfaceBake, label, links, timed};
use crate::{BuildError, LayerGeometry, cull, map};

impl Build<'_> {
    /// Completes the indexes, and gives the world file's record. `files` has every tile.
    pub(super) fn finish(&mut self, files: &Files) -> Result<WorldRecord, BuildError> {
        self.indexes.iter_mut().for_each(|index| index.tiles.stable_sort_by_key(TileEntry::place));
        let small_islands = self.hide_small_islands(files)?;
        self.check_for_ground()?;
        self.generate_links(files)?;
        self.check_links(files)?;
        self.hide_unreachable(files)?;
        let has_every_link = self.indexes.iter().all(|index| index.links == self.scene.links());
        let all_links = if has_every_link { Vec::new() } else { self.scene.links().into() };
        Ok(WorldRecord { small_islands, all_links, ..world_record(self.scene) })
    }

    /// Hides the small islands that cross from one tile to another, and gives their polygons.
    fn hide_small_islands(&mut self, files: &Files) -> Result<Vec<(TileKey, Vec<u32>)>, BuildError> {
        let mut all = Vec::new();
        for SurfaceBake { agent, surface, baker, small, .. } in &mut self.surfaces {
            let (&mut BakedSurface::Layer(layer), index) = (&mut *surface, &mut self.indexes[*agent]) else {
                continue;
            };
            let kept: Vec<_> =
                index.tiles_of(*surface).iter().filter(|it| !small.contains_key(&it.coord)).collect();
            let small_in = |entry: &&TileEntry| {
                let small =
                    |tile: Tile| (tile.coord(), ConnectedComponent::small_at_seams(&tile, &index.agent_type));
                files.tile(entry).map(|tile| tile.map(small))
            };
            for found in map(&kept, true, small_in) {
                small.extend(found?);
            }
            for (coord, polygons) in timed(&mut self.time, || baker.small_islands(small, true)) {
                index.hidden.insert((layer, coord), polygons.clone());
                all.push((TileKey::new(*agent, layer, coord), polygons));
            }
        }
        Ok(all)
    }

    fn generate_links(&mut self, files: &Files) -> Result<(), BuildError> {
        let settings = self.scene.link_settings();
        for SurfaceBake { agent, surface, baker, .. } in self.surfaces.iter().filter(|_| settings.is_on()) {
            let (&BakedSurface::Layer(layer), index) = (surface, &mut self.indexes[*agent]) else { continue };
            let links = links::generate(files, index, (layer, baker), &settings, &mut self.time)?;
            index.generated_links.extend(links);
        }
        Ok(())
    }

    fn check_links(&mut self, files: &Files) -> Result<(), BuildError> {
        for index in self.indexes.iter().filter(|index| !index.links.is_empty()) {
            let label = label(self.indexes.len() > 1, "agent type", &index.agent_type_name);
            let warnings = links::loose_ends(files, index, &mut self.time)?;
            self.warnings.extend(warnings.iter().map(|warning| format!("{label}{warning}")));
        }
        Ok(())
    }

    fn hide_unreachable(&mut self, files: &Files) -> Result<(), BuildError> {
        for (agent, index) in self.indexes.iter_mut().enumerate().filter(|_| !self.scene.seeds().is_empty()) {
            let own = self.surfaces.iter().filter(|it| it.agent == agent);
            let layers: Vec<_> = own.filter_map(|it| it.layer_geometry(self.scene)).collect();
            let mut with_gates_open = index.clone();
            with_gates_open.gates.clear();
            let mut navmesh = NavMesh::new(&with_gates_open);
            timed(&mut self.time, || navmesh.add_stored_tiles(files, index, |_| true))?;
            let culled = timed(&mut self.time, || cull(index, &navmesh, self.scene, &layers, true))?;
            self.unreached_polygons += culled.unreached.values().map(Vec::len).sum::<usize>();
            self.warnings.extend(culled.warning);
        }
        Ok(())
    }

    /// A surface with no ground is a warning, unless none has any.
    fn check_for_ground(&mut self) -> Result<(), BakeError> {
        let is_empty = |it: &&SurfaceBake| {
            let index = &self.indexes[it.agent];
            index
                .tiles_of(it.surface)
                .iter()
                .all(|tile| tile.polygons as usize == index.hidden_in(tile).len())
        };
        let empty: Vec<_> = self.surfaces.iter().filter(is_empty).collect();
        if empty.len() == self.surfaces.len() {
            return Err(empty[0].baker.why_empty());
        }
        let (prefabs, layers): (Vec<&SurfaceBake>, Vec<_>) = empty.into_iter().partition(|it| it.is_prefab());
        self.warnings.extend(layers.iter().map(|it| format!("{}{}", it.label, it.baker.why_empty())));
        // Levels are full of fans, doors and figures that move, so these share one warning.
        self.warnings.extend(prefabs.first().map(|first| match prefabs.len() - 1 {
            0 => format!("{}{}", first.label, first.baker.why_empty()),
            more => format!("{}there is no room to stand on it, nor on {more} more", first.label),
        }));
        Ok(())
    }
}

impl SurfaceBake {
    fn is_prefab(&self) -> bool {
        matches!(self.surface, BakedSurface::Prefab(_))
    }

    /// A layer's geometry starts with its meshes, and goes on with its obstacles.
    fn layer_geometry(&self, scene: &Scene) -> Option<LayerGeometry> {
        let BakedSurface::Layer(layer) = self.surface else { return None };
        let obstacles = scene.obstacles().iter().filter(|it| it.layer.is_none_or(|only| only == layer));
        let mut can_go = scene.meshes_on(layer).map(|mesh| mesh.removable).chain(obstacles.map(|_| true));
        let (passing, lasting) =
            self.baker.geometry().iter().cloned().partition(|_| can_go.next() == Some(true));
        Some(LayerGeometry { layer, lasting, passing })
    }
}

/// What a world can change of `scene`, beyond what an index lists.
pub fn world_record(scene: &Scene) -> WorldRecord {
    WorldRecord {
        link_settings: scene.link_settings(),
        meshes: scene.meshes().iter().filter(|mesh| mesh.removable && !mesh.dynamic).cloned().collect(),
        obstacles: scene.obstacles().into(),
        volumes: scene.volumes().into(),
        seeds_hash: if scene.seeds().is_empty() { 0 } else { hash_of_seeds(scene) },
        ..WorldRecord::default()
    }
}

fn hash_of_seeds(scene: &Scene) -> u64 {
    let mut numbers: Vec<f32> = scene.seeds().iter().flat_map(|seed| seed.to_array()).collect();
    if let Some(it) = scene.player_movement() {
        numbers.extend([it.radius, it.crouch_height, it.jump_height, it.jump_distance]);
        numbers.extend(it.swims_in.iter().map(|area| f32::from(area.id())));
    }
    xxh3_64(&numbers.into_iter().flat_map(f32::to_le_bytes).collect::<Vec<_>>())
}
