//! The first bake of a scene that has seed points. No tile can be shown until the whole level has been
//! baked and flooded, so that is done first, a few tiles at a time.

use std::collections::BTreeMap;
use std::sync::Arc;

use waymesh_bake::{Baker, ConnectedComponent, LinkSearch, bake_tile};
use waymesh_build::{LayerGeometry, cull, without_hidden};
use waymesh_core::sort::StableSort;
use waymesh_core::{Index, Link, Scene, Tile, TileCoord, TileKey};
use waymesh_query::NavMesh;

use super::WorkLimit;
use super::inputs::Inputs;
use crate::WorldError;
use crate::level::BaseLevel;

/// The work that is left for one agent type.
pub(super) struct Culling {
    agent: usize,
    /// As a bake into a folder would have it so far.
    index: Index,
    navmesh: NavMesh,
    layers: Vec<LayerGeometry>,
    /// The tiles to bake, and those to search for links, each with its place in `layers`, last first.
    unbaked: Vec<(usize, TileCoord)>,
    unsearched: Vec<(usize, TileCoord)>,
    bakers: Vec<Baker>,
    /// For each layer, until its small islands have been found.
    baked: Vec<Vec<Tile>>,
}

/// What culling leaves for a world.
pub(super) struct CullResult {
    /// The scene's links that start on ground which is kept.
    pub kept_links: Vec<Link>,
    pub warning: Option<String>,
}

impl Culling {
    /// `inputs` must have no changes yet.
    pub fn new(level: &BaseLevel, agent: usize, inputs: &Inputs) -> Result<Self, WorldError> {
        let mut index = level.indexes[agent].clone();
        index.gates.clear();
        let layers: Vec<_> = index.layers.iter().map(|it| inputs.geometry_on(agent, it.0)).collect();
        let baker = |it: &LayerGeometry| {
            Baker::from_geometry([&it.lasting[..], &it.passing].concat(), &index.agent_type)
        };
        let bakers = layers.iter().map(baker).collect::<Result<Vec<_>, _>>()?;
        let unbaked =
            bakers.iter().enumerate().flat_map(|(place, it)| it.coords().map(move |coord| (place, coord)));
        let mut navmesh = NavMesh::new(&index);
        level.prefabs[agent].iter().for_each(|(name, tiles)| navmesh.set_prefab(name, tiles.iter().cloned()));
        let (unbaked, baked) = (unbaked.collect(), vec![Vec::new(); layers.len()]);
        Ok(Self { agent, index, navmesh, layers, unbaked, unsearched: Vec::new(), bakers, baked })
    }

    /// Does the work of up to `count` tiles, and says of how many. `None` once only the flood is left.
    pub fn advance(
        &mut self,
        count: usize,
        scene: &Scene,
        inputs: &mut Inputs,
        limit: WorkLimit,
    ) -> Option<usize> {
        if !self.unbaked.is_empty() {
            Some(self.bake(count, inputs, limit))
        } else if !self.baked.is_empty() {
            self.join_tiles(scene, limit);
            Some(1)
        } else {
            (!self.unsearched.is_empty()).then(|| self.find_links(count, scene, limit))
        }
    }

    /// Floods the level from its seeds, and tells `inputs` what is not reached.
    pub fn finish(
        mut self,
        scene: &Scene,
        inputs: &mut Inputs,
        limit: WorkLimit,
    ) -> Result<CullResult, WorldError> {
        self.navmesh.add_links(self.index.generated_links.iter().copied())?;
        let culled = cull(&mut self.index, &self.navmesh, scene, &self.layers, limit.on_pool)?;
        for ((layer, coord), polygons) in culled.unreached {
            inputs.set_unreached(TileKey::new(self.agent, layer, coord), polygons);
        }
        Ok(CullResult { kept_links: self.index.links, warning: culled.warning })
    }

    /// A tile that fails is reported when the world bakes it again.
    fn bake(&mut self, count: usize, inputs: &mut Inputs, limit: WorkLimit) -> usize {
        let places = self.unbaked.split_off(self.unbaked.len().saturating_sub(count));
        let key = |&(place, coord): &(usize, _)| TileKey::new(self.agent, self.layers[place].layer, coord);
        let bake = |it: &_| {
            bake_tile(key(it).coord, inputs.parts_at(key(it)).map(Arc::as_ref), &self.index.agent_type)
        };
        for (place, tile) in places.iter().zip(limit.map(&places, bake)) {
            if let Ok(tile) = tile {
                self.baked[place.0].extend((tile.polygon_count() > 0).then(|| tile.clone()));
                inputs.set_first_tile(key(place), tile);
            }
        }
        places.len()
    }

    /// Makes the navmesh, without the small islands.
    fn join_tiles(&mut self, scene: &Scene, limit: WorkLimit) {
        for (place, mut tiles) in std::mem::take(&mut self.baked).into_iter().enumerate() {
            tiles.stable_sort_by_key(Tile::coord);
            let small =
                |it: &Tile| (it.coord(), ConnectedComponent::small_at_seams(it, &self.index.agent_type));
            let small = BTreeMap::from_iter(limit.map(&tiles, small));
            let (layer, islands) =
                (self.layers[place].layer, self.bakers[place].small_islands(&small, limit.on_pool));
            self.navmesh.add_tiles_on(layer, without_hidden(tiles, &islands));
            self.index.hidden.extend(islands.into_iter().map(|(coord, polygons)| ((layer, coord), polygons)));
            let shown = self.navmesh.tiles_on(layer).filter(|_| scene.link_settings().is_on());
            self.unsearched.extend(shown.map(|tile| (place, tile.coord())));
        }
    }

    fn find_links(&mut self, count: usize, scene: &Scene, limit: WorkLimit) -> usize {
        let (places, settings) =
            (self.unsearched.split_off(self.unsearched.len().saturating_sub(count)), scene.link_settings());
        let links_from = |&(place, coord): &(usize, TileCoord)| {
            let (search, layer) =
                (LinkSearch::new(&self.index.agent_type, &settings).ok()?, self.layers[place].layer);
            let near =
                coord.and_around(search.reach_in_tiles()).filter_map(|it| self.navmesh.tile_on(layer, it));
            let near: Vec<_> = near.map(|tile| Tile::clone(tile)).collect();
            Some(search.links_from(
                self.navmesh.tile_on(layer, coord)?,
                layer,
                &near,
                self.bakers[place].geometry(),
            ))
        };
        let links = limit.map(&places, links_from);
        self.index.generated_links.extend(links.into_iter().flatten().flatten());
        places.len()
    }
}
