//! What each tile is baked from, and so what must be done to it.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use waymesh_bake::{BakeError, Baker, Geometry, Warning, bake_tile, input_hash};
use waymesh_core::{BakedSurface, LoadError, Part, Tile, TileEntry, TileKey};

use super::Focus;
use super::prepared::Prepared;
use crate::WorldError;
use crate::level::Level;

#[derive(Clone, Copy)]
pub(super) enum Action {
    Remove,
    Read(TileEntry),
    Bake,
}

/// The tile that the navmesh has, or is about to get.
#[derive(Clone, Copy, Default, PartialEq)]
enum Shown {
    #[default]
    Nothing,
    /// With the hash of the parts in it.
    Tile(u64),
    /// Whatever an earlier bake of the folder left.
    Outdated,
}

/// A tile that something touches.
#[derive(Default)]
struct Plot {
    parts: BTreeMap<u64, Arc<Geometry>>,
    /// The hash of the level's own parts here.
    first_hash: u64,
    /// The folder's tile.
    stored: Option<TileEntry>,
    /// The folder's fixed meshes here, kept for as long as the tile differs from the folder's.
    fixed: OnceLock<Vec<Arc<Geometry>>>,
    shown: Shown,
}

/// Every part's geometry, sorted into tiles.
pub(super) struct Ground {
    level: Arc<Level>,
    plots: FxHashMap<TileKey, Plot>,
    listed: FxHashMap<u64, Vec<Prepared>>,
    vast: BTreeMap<u64, Vec<Prepared>>,
}

impl Ground {
    pub fn new(level: &Arc<Level>) -> Result<Self, BakeError> {
        let (plots, listed, vast) = Default::default();
        let mut ground = Self { level: level.clone(), plots, listed, vast };
        for (&id, part) in &level.parts {
            ground.set(id, Prepared::all_of(part, &level.indexes)?);
        }
        for (agent, index) in level.indexes.iter().enumerate() {
            for &entry in &index.tiles {
                let BakedSurface::Layer(layer) = entry.surface else { continue };
                ground.plots.entry(TileKey::new(agent, layer, entry.coord)).or_default().stored = Some(entry);
            }
        }
        let hashes: Vec<_> = ground.keys().map(|key| ground.hash_at(key)).collect();
        ground.plots.values_mut().zip(hashes).for_each(|(plot, hash)| plot.first_hash = hash);
        Ok(ground)
    }

    /// Takes over the navmeshes of `earlier`, whose `unfinished` tiles never reached them.
    pub fn succeed(&mut self, earlier: &Self, unfinished: impl Iterator<Item = TileKey>) {
        for (&key, old) in earlier.plots.iter().filter(|(_, old)| old.shown != Shown::Nothing) {
            let hides_the_same = self.hidden_at(key) == earlier.hidden_at(key);
            let plot = self.plots.entry(key).or_default();
            let holds = hides_the_same
                && old.stored.is_some()
                && (old.stored, old.first_hash) == (plot.stored, plot.first_hash);
            plot.shown = if holds { old.shown } else { Shown::Outdated };
        }
        unfinished.for_each(|key| self.plots.entry(key).or_default().shown = Shown::Outdated);
    }

    pub fn keys(&self) -> impl Iterator<Item = TileKey> {
        self.plots.keys().copied()
    }

    /// All the tiles that moving between these foci could load or unload. In a large level those are few.
    pub fn keys_near(&self, foci: [&Focus; 2]) -> Vec<TileKey> {
        let mut keys = Vec::new();
        for (agent, index) in self.level.indexes.iter().enumerate() {
            for focus in foci {
                let Some(coords) = focus.surroundings(index.grid, self.plots.len()) else {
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
    pub fn set(&mut self, id: u64, new: Vec<Prepared>) -> Vec<TileKey> {
        let old = self.listed.remove(&id).or_else(|| self.vast.remove(&id)).unwrap_or_default();
        let mut touched = self.tiles_of(&old);
        for key in &touched {
            self.plots.entry(*key).or_default().parts.remove(&id);
        }
        touched.extend(self.tiles_of(&new));
        if new.iter().any(|it| it.is_vast) {
            self.vast.insert(id, new);
        } else if !new.is_empty() {
            for (key, prepared) in new.iter().flat_map(|it| it.keys().map(move |key| (key, it))) {
                self.plots.entry(key).or_default().parts.insert(id, prepared.geometry.clone());
            }
            self.listed.insert(id, new);
        }
        touched
    }

    /// What brings the navmesh's tile up to date, if it is not. The caller must see that it is done.
    pub fn take_action(&mut self, key: TileKey, focus: &Focus) -> Option<Action> {
        let (plot, grid) = (self.plots.get(&key)?, &self.level.indexes[key.agent_type].grid);
        let is_wanted = focus.wants(grid, key.coord, plot.shown != Shown::Nothing) && self.has_floor(key);
        let wanted = if is_wanted { Shown::Tile(self.hash_at(key)) } else { Shown::Nothing };
        let action = match plot.stored {
            _ if !is_wanted => Action::Remove,
            Some(entry) if wanted == Shown::Tile(plot.first_hash) => Action::Read(entry),
            _ => Action::Bake,
        };
        let plot = self.plots.get_mut(&key)?;
        let is_current = std::mem::replace(&mut plot.shown, wanted) == wanted;
        if !matches!(action, Action::Bake) {
            plot.fixed.take();
        }
        if plot.parts.is_empty() && plot.stored.is_none() && plot.first_hash == 0 {
            self.plots.remove(&key);
        }
        (!is_current).then_some(action)
    }

    /// The tile that `action` leaves at `key`.
    pub fn build(&self, key: TileKey, action: Action) -> Result<Option<Tile>, WorldError> {
        let tile = match action {
            Action::Remove => None,
            Action::Read(entry) => {
                let tile = match self.read(&entry)? {
                    None if entry.polygons > 0 => Some(self.bake(key)?),
                    read => read,
                };
                tile.and_then(|tile| tile.without(self.hidden_at(key)))
            }
            Action::Bake => self.hide_as_before(key, self.bake(key)?)?,
        };
        Ok(tile.filter(|tile| tile.polygon_count() > 0))
    }

    /// The folder's tile, unless it is empty, or a later bake has removed it while the world file is open.
    fn read(&self, entry: &TileEntry) -> Result<Option<Tile>, LoadError> {
        let Some(store) = &self.level.store else { return Ok(None) };
        match store.tile(entry) {
            Err(LoadError::Unreadable { cause, .. })
                if cause.kind() == ErrorKind::NotFound && self.level.can_rebuild() =>
            {
                Ok(None)
            }
            read => read,
        }
    }

    /// The polygons of the folder's tile that no seed point reaches.
    fn hidden_at(&self, key: TileKey) -> &[u32] {
        let hidden = &self.level.indexes[key.agent_type].hidden;
        hidden.get(&(key.layer, key.coord)).map_or(&[], Vec::as_slice)
    }

    /// What the folder's bake found unreachable stays hidden, and no more.
    fn hide_as_before(&self, key: TileKey, rebuilt: Tile) -> Result<Option<Tile>, WorldError> {
        let (agent, hidden) = (&self.level.indexes[key.agent_type].agent_type, self.hidden_at(key));
        let Some(entry) = self.plots[&key].stored.filter(|_| !hidden.is_empty()) else {
            return Ok(Some(rebuilt));
        };
        let climb = agent.max_climb.max(2.0 * agent.cell_height).into();
        let hidden = self.read(&entry)?.map(|earlier| rebuilt.hidden_after(&earlier, hidden, climb));
        Ok(rebuilt.without(&hidden.unwrap_or_default()))
    }

    /// Whether the tile is baked from what the level has there, and no more.
    pub fn is_untouched(&self, key: TileKey) -> bool {
        self.plots.get(&key).is_none_or(|plot| plot.first_hash == self.hash_at(key))
    }

    /// All that the tile is baked from.
    pub fn geometry_at(&self, key: TileKey) -> Result<Vec<Arc<Geometry>>, LoadError> {
        let kept = self.plots.get(&key).and_then(|plot| plot.fixed.get());
        let fixed = kept.cloned().map_or_else(|| self.read_fixed(key), Ok)?;
        Ok(self.parts_at(key).cloned().chain(fixed).collect())
    }

    /// Before any change, a hash of all the level's ground. A scene and its baked folder have the same.
    pub fn hash(&self) -> u64 {
        let hash = |key: TileKey| match self.plots[&key].stored {
            Some(entry) => entry.input_hash,
            None => input_hash(
                key.coord,
                self.parts_at(key).map(|it| &**it),
                &self.level.indexes[key.agent_type].agent_type,
            ),
        };
        self.keys().filter(|&key| self.has_floor(key)).map(hash).fold(0, u64::wrapping_add)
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
        let fixed = &self.plots[&key].fixed;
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

    fn has_floor(&self, key: TileKey) -> bool {
        let plot = &self.plots[&key];
        plot.stored.is_some() || plot.parts.values().any(|part| part.has_floor(key.coord))
    }

    fn parts_at(&self, key: TileKey) -> impl Iterator<Item = &Arc<Geometry>> {
        let listed = self.plots.get(&key).into_iter().flat_map(|plot| plot.parts.values());
        listed.chain(self.vast.values().flatten().filter(move |it| it.touches(key)).map(|it| &it.geometry))
    }

    fn hash_at(&self, key: TileKey) -> u64 {
        self.parts_at(key).map(|part| part.input_hash(key.coord)).fold(0, u64::wrapping_add)
    }

    fn tiles_of(&self, part: &[Prepared]) -> Vec<TileKey> {
        if part.iter().any(|it| it.is_vast) {
            self.keys().filter(|&key| part.iter().any(|it| it.touches(key))).collect()
        } else {
            part.iter().flat_map(Prepared::keys).collect()
        }
    }
}
