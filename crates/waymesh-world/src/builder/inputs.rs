//! What each tile is baked from, and so what must be done to it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use crate::component::Part;
use rustc_hash::FxHashMap;
use waymesh_bake::{BakeError, Baker, Geometry, Warning, bake_tile, input_hash};
use waymesh_build::LayerGeometry;
use waymesh_core::{AgentType, BakedSurface, Layer, Tile, TileEntry, TileKey};
use waymesh_store::LoadError;

use super::Focus;
use super::hiding::beside;
use super::prepared::PreparedGeometry;
use super::unreached::still_hidden;
use crate::WorldError;
use crate::level::BaseLevel;

#[derive(Clone, Copy)]
pub(super) enum TileAction {
    Remove,
    Read(TileEntry),
    Bake,
}

/// The tile that the navmesh has, or is about to get.
#[derive(Clone, Copy, Default, PartialEq)]
enum PublishedTile {
    #[default]
    Nothing,
    /// With the hash of the parts in it.
    Tile(u64),
    /// Whatever an earlier bake of the folder left.
    Outdated,
}

/// A tile that something touches.
#[derive(Default)]
struct TileInput {
    parts: BTreeMap<u64, Arc<Geometry>>,
    /// The hash of the level's own parts here.
    first_hash: u64,
    /// The id and hash of each of those.
    first_parts: Vec<(u64, u64)>,
    /// The folder's tile.
    stored: Option<TileEntry>,
    /// The folder's fixed meshes here, kept for as long as the tile differs from the folder's.
    fixed: OnceLock<Vec<Arc<Geometry>>>,
    shown: PublishedTile,
    /// Whether other polygons are hidden here than the folder's index says.
    hides_others: bool,
}

/// Every part's geometry, sorted into tiles.
pub(super) struct Inputs {
    pub level: Arc<BaseLevel>,
    tiles: BTreeMap<TileKey, TileInput>,
    listed: FxHashMap<u64, Vec<PreparedGeometry>>,
    vast: BTreeMap<u64, Vec<PreparedGeometry>>,
    /// The polygons of the level's own tiles that no seed point reaches, in order.
    unreached: FxHashMap<TileKey, Vec<u32>>,
    /// The tiles that were baked to cull a scene.
    first_tiles: FxHashMap<TileKey, Tile>,
    /// The tiles by unreached ground in which a mesh has been added, or a part of the level has gone or moved.
    reshaped: BTreeSet<TileKey>,
}

impl Inputs {
    pub fn new(level: &Arc<BaseLevel>) -> Result<Self, BakeError> {
        let (tiles, listed, vast, unreached, first_tiles, reshaped) = Default::default();
        let mut inputs = Self { level: level.clone(), tiles, listed, vast, unreached, first_tiles, reshaped };
        for (&id, part) in &level.parts {
            inputs.set(id, PreparedGeometry::all_of(part, &level.indexes)?);
        }
        for (agent, index) in level.indexes.iter().enumerate() {
            for &entry in &index.tiles {
                let BakedSurface::Layer(layer) = entry.surface else { continue };
                inputs.tiles.entry(TileKey::new(agent, layer, entry.coord)).or_default().stored = Some(entry);
                let key = TileKey::new(agent, layer, entry.coord);
                let is_island =
                    |polygon: &u32| level.small_islands.get(&key).is_some_and(|it| it.contains(polygon));
                inputs.set_unreached(
                    key,
                    index.hidden_in(&entry).iter().copied().filter(|it| !is_island(it)).collect(),
                );
            }
        }
        let hashes: Vec<_> = inputs.keys().map(|key| inputs.hash_at(key)).collect();
        inputs.tiles.values_mut().zip(hashes).for_each(|(input, hash)| input.first_hash = hash);
        let can_hide = level.unculled.is_some() || !inputs.unreached.is_empty();
        for (key, input) in inputs.tiles.iter_mut().filter(|_| can_hide) {
            input.first_parts =
                input.parts.iter().map(|(&id, part)| (id, part.input_hash(key.coord))).collect();
        }
        Ok(inputs)
    }

    /// Takes over the navmeshes of `earlier`, whose `unfinished` tiles never reached them.
    pub fn succeed(&mut self, earlier: &Self, unfinished: impl Iterator<Item = TileKey>) {
        for (&key, old) in earlier.tiles.iter().filter(|(_, old)| old.shown != PublishedTile::Nothing) {
            let hides_the_same = self.stored_hidden(key) == earlier.stored_hidden(key)
                && self.unreached.get(&key) == earlier.unreached.get(&key);
            let input = self.tiles.entry(key).or_default();
            let holds = hides_the_same
                && old.stored.is_some()
                && (old.stored, old.first_hash) == (input.stored, input.first_hash);
            input.shown = if holds { old.shown } else { PublishedTile::Outdated };
        }
        unfinished.for_each(|key| self.tiles.entry(key).or_default().shown = PublishedTile::Outdated);
    }

    pub fn keys(&self) -> impl Iterator<Item = TileKey> {
        self.tiles.keys().copied()
    }

    /// All the tiles that moving between these foci could load or unload. In a large level those are few.
    pub fn keys_near(&self, foci: [&Focus; 2]) -> Vec<TileKey> {
        let mut keys = Vec::new();
        for (agent, index) in self.level.indexes.iter().enumerate() {
            for focus in foci {
                let Some(coords) = focus.surroundings(index.grid, self.tiles.len()) else {
                    return self.keys().collect();
                };
                let on_each_layer =
                    |coord| index.layers.iter().map(move |it| TileKey::new(agent, it.0, coord));
                keys.extend(coords.flat_map(on_each_layer));
            }
        }
        keys
    }

    /// Puts a part in place of whatever had its id. Gives the tiles that either touches.
    pub fn set(&mut self, id: u64, new: Vec<PreparedGeometry>) -> Vec<TileKey> {
        let old = self.listed.remove(&id).or_else(|| self.vast.remove(&id)).unwrap_or_default();
        let mut touched = self.tiles_of(&old);
        for key in &touched {
            self.tiles.entry(*key).or_default().parts.remove(&id);
        }
        touched.extend(self.tiles_of(&new));
        if new.iter().any(|it| it.is_vast) {
            self.vast.insert(id, new);
        } else if !new.is_empty() {
            for (key, prepared) in new.iter().flat_map(|it| it.keys().map(move |key| (key, it))) {
                self.tiles.entry(key).or_default().parts.insert(id, prepared.geometry.clone());
            }
            self.listed.insert(id, new);
        }
        if !self.unreached.is_empty() {
            touched.iter().for_each(|&key| self.note_shape(key));
        }
        touched
    }

    /// What brings the navmesh's tile up to date, if it is not. The caller must see that it is done.
    pub fn take_action(&mut self, key: TileKey, focus: &Focus) -> Option<TileAction> {
        let (input, grid) = (self.tiles.get(&key)?, &self.level.indexes[key.agent_type].grid);
        let is_wanted =
            focus.wants(grid, key.coord, input.shown != PublishedTile::Nothing) && self.has_floor(key);
        let wanted = if is_wanted { PublishedTile::Tile(self.hash_at(key)) } else { PublishedTile::Nothing };
        let action = if is_wanted { self.action_for(key) } else { TileAction::Remove };
        let input = self.tiles.get_mut(&key)?;
        let is_current = std::mem::replace(&mut input.shown, wanted) == wanted;
        if !matches!(action, TileAction::Bake) {
            input.fixed.take();
        }
        if input.parts.is_empty() && input.stored.is_none() && input.first_hash == 0 {
            self.tiles.remove(&key);
        }
        (!is_current).then_some(action)
    }

    /// How the tile at `key` is come by.
    pub fn action_for(&self, key: TileKey) -> TileAction {
        let stored = self.tiles.get(&key).and_then(|input| input.stored);
        stored.filter(|_| self.is_untouched(key)).map_or(TileAction::Bake, TileAction::Read)
    }

    /// The tile that `action` gives for `key`, with its hidden polygons.
    pub fn build(&self, key: TileKey, action: TileAction) -> Result<Option<Tile>, WorldError> {
        Ok(match (action, self.first_tiles.get(&key)) {
            (TileAction::Remove, _) => None,
            (TileAction::Read(entry), _) => match self.read(&entry)? {
                None if entry.polygons > 0 => Some(self.bake(key)?),
                read => read,
            },
            (TileAction::Bake, Some(first)) if self.is_untouched(key) => Some(first.clone()),
            (TileAction::Bake, _) => Some(self.bake(key)?),
        })
    }

    /// The folder's tile, unless it is empty, or a later bake has removed it while the world file is open.
    fn read(&self, entry: &TileEntry) -> Result<Option<Tile>, LoadError> {
        let Some(store) = &self.level.store else { return Ok(None) };
        match store.files().tile(entry) {
            Err(error) if error.is_missing() && self.level.can_rebuild() => Ok(None),
            read => read,
        }
    }

    /// Whether the tile is baked from what the level has there, and no more.
    fn is_untouched(&self, key: TileKey) -> bool {
        self.tiles.get(&key).is_none_or(|input| input.first_hash == self.hash_at(key))
    }

    pub fn agent(&self, key: TileKey) -> &AgentType {
        &self.level.indexes[key.agent_type].agent_type
    }

    /// All that the tile is baked from.
    pub fn geometry_at(&self, key: TileKey) -> Result<Vec<Arc<Geometry>>, LoadError> {
        let kept = self.tiles.get(&key).and_then(|input| input.fixed.get());
        let fixed = kept.cloned().map_or_else(|| self.read_fixed(key), Ok)?;
        Ok(self.parts_at(key).cloned().chain(fixed).collect())
    }

    /// Before any change, a hash of all the level's ground. A scene and its baked folder have the same.
    pub fn hash(&self) -> u64 {
        let hash = |key: TileKey| match self.tiles[&key].stored {
            Some(entry) => entry.input_hash,
            None => input_hash(
                key.coord,
                self.parts_at(key).map(|it| &**it),
                &self.level.indexes[key.agent_type].agent_type,
            ),
        };
        self.keys()
            .filter(|&key| self.has_floor(key))
            .map(hash)
            .fold(self.level.seeds_hash, u64::wrapping_add)
    }

    /// Before any change, what a bake of the scene would warn of.
    pub fn warnings(&self) -> Result<Vec<Warning>, BakeError> {
        let mut layers = BTreeMap::<_, Vec<_>>::new();
        for (id, part) in self.level.parts.iter().filter(|_| self.level.store.is_none()) {
            let Part::Mesh(mesh, _) = &**part else { continue };
            for it in &self.listed[id] {
                layers.entry((it.agent, mesh.layer)).or_default().push(it.geometry.clone());
            }
        }
        let mut warnings = Vec::new();
        for ((agent, _), meshes) in layers {
            warnings.extend_from_slice(
                Baker::from_geometry(meshes, &self.level.indexes[agent].agent_type)?.warnings(),
            );
        }
        Ok(warnings)
    }

    fn bake(&self, key: TileKey) -> Result<Tile, WorldError> {
        let fixed = &self.tiles[&key].fixed;
        if fixed.get().is_none() {
            _ = fixed.set(self.read_fixed(key)?);
        }
        let parts = self.parts_at(key).chain(fixed.get().into_iter().flatten()).map(|it| &**it);
        Ok(bake_tile(key.coord, parts, &self.level.indexes[key.agent_type].agent_type)?)
    }

    fn read_fixed(&self, key: TileKey) -> Result<Vec<Arc<Geometry>>, LoadError> {
        let decode = |bytes: &[u8]| {
            Geometry::from_bytes(bytes, &self.level.indexes[key.agent_type].agent_type).map(Arc::new)
        };
        self.level.world_file.as_ref().map_or(Ok(Vec::new()), |file| file.share(key, decode))
    }

    pub fn has_floor(&self, key: TileKey) -> bool {
        let has =
            |it: &TileInput| it.stored.is_some() || it.parts.values().any(|part| part.has_floor(key.coord));
        self.tiles.get(&key).is_some_and(has)
    }

    pub fn parts_at(&self, key: TileKey) -> impl Iterator<Item = &Arc<Geometry>> {
        let listed = self.tiles.get(&key).into_iter().flat_map(|input| input.parts.values());
        listed.chain(self.vast.values().flatten().filter(move |it| it.touches(key)).map(|it| &it.geometry))
    }

    pub fn hash_at(&self, key: TileKey) -> u64 {
        self.parts_at(key).map(|part| part.input_hash(key.coord)).fold(0, u64::wrapping_add)
    }

    fn tiles_of(&self, part: &[PreparedGeometry]) -> Vec<TileKey> {
        if part.iter().any(|it| it.is_vast) {
            self.keys().filter(|&key| part.iter().any(|it| it.touches(key))).collect()
        } else {
            part.iter().flat_map(PreparedGeometry::keys).collect()
        }
    }
}

/// What is hidden.
impl Inputs {
    /// Whether the navmesh has the tile, or is about to get it.
    pub fn is_shown(&self, key: TileKey) -> bool {
        self.tiles.get(&key).is_some_and(|input| matches!(input.shown, PublishedTile::Tile(_)))
    }

    /// Whether the whole tile is the folder's.
    pub fn is_as_stored(&self, key: TileKey) -> bool {
        self.level.store.is_some() && self.is_untouched(key)
    }

    /// Whether what is shown of it is the folder's too.
    pub fn is_shown_as_stored(&self, key: TileKey) -> bool {
        self.is_as_stored(key) && self.tiles.get(&key).is_none_or(|input| !input.hides_others)
    }

    /// The polygons of the folder's tile that its index hides.
    pub fn stored_hidden(&self, key: TileKey) -> &[u32] {
        let hidden = &self.level.indexes[key.agent_type].hidden;
        hidden.get(&(key.layer, key.coord)).map_or(&[], Vec::as_slice)
    }

    /// Records that the tile is shown without these polygons.
    pub fn note_hidden(&mut self, key: TileKey, polygons: &[u32]) {
        let hides_others = polygons != self.stored_hidden(key);
        self.tiles.entry(key).and_modify(|input| input.hides_others = hides_others);
    }

    /// Before any change, what a layer is baked from.
    pub fn geometry_on(&self, agent: usize, layer: Layer) -> LayerGeometry {
        let mut all = LayerGeometry { layer, lasting: Vec::new(), passing: Vec::new() };
        for (id, part) in &self.level.parts {
            let can_go =
                matches!(&**part, Part::Obstacle(_)) || matches!(&**part, Part::Mesh(it, _) if it.removable);
            let prepared = self.listed.get(id).or(self.vast.get(id)).into_iter().flatten();
            let own = prepared.filter(|it| it.agent == agent && it.layers.contains(&layer));
            if can_go { &mut all.passing } else { &mut all.lasting }
                .extend(own.map(|it| it.geometry.clone()));
        }
        all
    }

    pub fn set_first_tile(&mut self, key: TileKey, tile: Tile) {
        self.first_tiles.insert(key, tile);
    }

    /// Keeps only those from which a rebuild learns what stays hidden.
    pub fn forget_first_tiles(&mut self) {
        if self.first_tiles.len() > self.unreached.len() {
            self.first_tiles.retain(|key, _| self.unreached.contains_key(key));
        }
    }

    pub fn set_unreached(&mut self, key: TileKey, polygons: Vec<u32>) {
        self.unreached.extend((!polygons.is_empty()).then_some((key, polygons)));
    }

    pub fn has_unreached(&self, key: TileKey) -> bool {
        self.unreached.contains_key(&key)
    }

    pub fn hides_unreached(&self) -> bool {
        !self.unreached.is_empty()
    }

    /// The polygons of `tile`, as it now is at `key`, that are what no seed point reached, and no more.
    pub fn unreached_in(&self, key: TileKey, tile: &Tile) -> Result<Vec<u32>, WorldError> {
        let Some(unreached) = self.unreached.get(&key) else { return Ok(Vec::new()) };
        if self.is_untouched(key) {
            return Ok(unreached.clone());
        }
        let stored = self.tiles[&key].stored.map(|entry| self.read(&entry)).transpose()?.flatten();
        let Some(first) = stored.as_ref().or(self.first_tiles.get(&key)) else { return Ok(Vec::new()) };
        let (agent, mut added) = (self.agent(key), self.added_meshes(key).peekable());
        let added = added.peek().is_some().then(|| bake_tile(key.coord, added, agent)).transpose()?;
        let climb = agent.max_climb.max(2.0 * agent.cell_height);
        Ok(still_hidden(tile, (first, unreached), added.as_ref(), climb.into()))
    }

    /// The tiles in which unreached ground may have been joined to other ground.
    pub fn reshaped(&self) -> impl Iterator<Item = TileKey> {
        self.reshaped.iter().copied()
    }

    fn note_shape(&mut self, key: TileKey) {
        let is_still_there = |input: &TileInput, &(id, hash): &(u64, u64)| {
            input.parts.get(&id).is_some_and(|part| part.input_hash(key.coord) == hash)
        };
        let has_lost_any = |input: &TileInput| !input.first_parts.iter().all(|it| is_still_there(input, it));
        if key.coord.and_around(1).any(|near| self.has_unreached(beside(key, near)))
            && (self.added_meshes(key).next().is_some() || self.tiles.get(&key).is_some_and(has_lost_any))
        {
            self.reshaped.insert(key);
        } else {
            self.reshaped.remove(&key);
        }
    }

    /// The meshes with a floor in the tile that the level does not have there.
    fn added_meshes(&self, key: TileKey) -> impl Iterator<Item = &Geometry> {
        self.tiles.get(&key).into_iter().flat_map(move |input| {
            let is_added = move |&(&id, part): &(&u64, &Arc<Geometry>)| {
                part.has_floor(key.coord)
                    && input.first_parts.binary_search(&(id, part.input_hash(key.coord))).is_err()
            };
            input.parts.iter().filter(is_added).map(|(_, part)| &**part)
        })
    }
}
