//! What each tile is baked from, and so what must be done to it.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use waymesh_bake::{BakeError, Geometry, bake_tile};
use waymesh_core::{AgentType, BakedSurface, Layer, Part, Tile, TileEntry, TileKey};
use waymesh_query::PreparedTile;

use super::Focus;
use crate::WorldError;
use crate::level::Level;

/// A volume that touches more tiles is not listed in each, since it can be far larger than the level.
const VAST: u64 = 1024;

#[derive(Clone, Copy)]
pub(super) enum Action {
    Remove,
    Read(TileEntry),
    Bake,
}

/// A part as one agent type's bake sees it.
struct Prepared {
    agent: usize,
    layers: Vec<Layer>,
    geometry: Arc<Geometry>,
    is_vast: bool,
}

impl Prepared {
    fn touches(&self, key: TileKey) -> bool {
        key.agent == self.agent && self.layers.contains(&key.layer) && self.geometry.touches(key.coord)
    }

    fn keys(&self) -> impl Iterator<Item = TileKey> {
        let keys_on =
            move |&layer| self.geometry.tiles().map(move |coord| TileKey::new(self.agent, layer, coord));
        self.layers.iter().flat_map(keys_on)
    }
}

/// A tile that something touches.
#[derive(Default)]
struct Plot {
    parts: BTreeMap<u64, Arc<Geometry>>,
    /// The folder's tile, and the hash of the parts that it was baked with.
    stored: Option<(TileEntry, u64)>,
    /// The folder's fixed meshes here, once a rebuild has needed them.
    fixed: OnceLock<Vec<Geometry>>,
    /// The hash of the parts in the tile that the navmesh has, or is about to get.
    shown: Option<u64>,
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
            ground.set(id, Some(part))?;
        }
        for (agent, index) in level.indexes.iter().enumerate() {
            for &entry in &index.tiles {
                let BakedSurface::Layer(layer) = entry.surface else { continue };
                let key = TileKey::new(agent, layer, entry.coord);
                ground.plots.entry(key).or_default().stored = Some((entry, ground.hash_at(key)));
            }
        }
        Ok(ground)
    }

    pub fn keys(&self) -> impl Iterator<Item = TileKey> {
        self.plots.keys().copied()
    }

    /// Puts `part` in place of whatever had its id. Gives the tiles that either touches.
    pub fn set(&mut self, id: u64, part: Option<&Part>) -> Result<Vec<TileKey>, BakeError> {
        let new = part.map_or(Ok(Vec::new()), |part| self.prepare(part))?;
        let old = self.listed.remove(&id).or_else(|| self.vast.remove(&id)).unwrap_or_default();
        let mut touched = self.tiles_of(&old);
        for key in &touched {
            self.plots.entry(*key).or_default().parts.remove(&id);
        }
        touched.extend(self.tiles_of(&new));
        if new.iter().any(|it| it.is_vast) {
            self.vast.insert(id, new);
        } else if !new.is_empty() {
            for prepared in &new {
                let mut list =
                    |key| self.plots.entry(key).or_default().parts.insert(id, prepared.geometry.clone());
                prepared.keys().for_each(|key| drop(list(key)));
            }
            self.listed.insert(id, new);
        }
        Ok(touched)
    }

    /// What brings the navmesh's tile up to date, if it is not. The caller must see that it is done.
    pub fn take_action(&mut self, key: TileKey, focus: &Focus) -> Option<Action> {
        let (plot, grid) = (self.plots.get(&key)?, &self.level.indexes[key.agent].grid);
        let has_floor = || plot.stored.is_some() || plot.parts.values().any(|part| part.has_floor(key.coord));
        let is_wanted = focus.wants(grid, key.coord, plot.shown.is_some()) && has_floor();
        let wanted = is_wanted.then(|| self.hash_at(key));
        let action = match (wanted, plot.stored) {
            (None, _) => Action::Remove,
            (Some(hash), Some((entry, stored))) if hash == stored => Action::Read(entry),
            _ => Action::Bake,
        };
        let plot = self.plots.get_mut(&key)?;
        let is_current = std::mem::replace(&mut plot.shown, wanted) == wanted;
        if !matches!(action, Action::Bake) {
            plot.fixed.take();
        }
        if plot.parts.is_empty() && plot.stored.is_none() {
            self.plots.remove(&key);
        }
        (!is_current).then_some(action)
    }

    /// The tile that `action` leaves at `key`.
    pub fn build(&self, key: TileKey, action: Action) -> Result<Option<PreparedTile>, WorldError> {
        let tile = match action {
            Action::Remove => None,
            Action::Read(entry) => waymesh_core::read_tile(&self.level.folder, &entry)?,
            Action::Bake => Some(self.bake(key)?),
        };
        Ok(tile.filter(|tile| tile.polygon_count() > 0).map(PreparedTile::from))
    }

    fn bake(&self, key: TileKey) -> Result<Tile, WorldError> {
        let (fixed, agent) = (&self.plots[&key].fixed, &self.level.indexes[key.agent].agent);
        if let (None, Some(file)) = (fixed.get(), &self.level.world_file) {
            _ = fixed.set(file.share(key, |bytes| Geometry::from_bytes(bytes, agent))?);
        }
        Ok(bake_tile(key.coord, self.parts_at(key).chain(fixed.get().into_iter().flatten()), agent)?)
    }

    fn parts_at(&self, key: TileKey) -> impl Iterator<Item = &Geometry> {
        let listed = self.plots.get(&key).into_iter().flat_map(|plot| plot.parts.values());
        let vast = self.vast.values().flatten().filter(move |it| it.touches(key)).map(|it| &it.geometry);
        listed.chain(vast).map(|geometry| &**geometry)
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

    fn prepare(&self, part: &Part) -> Result<Vec<Prepared>, BakeError> {
        let mut prepared = Vec::new();
        for (agent, index) in self.level.indexes.iter().enumerate() {
            let Some((geometry, only)) = geometry_of(part, &index.agent)? else { break };
            let layers = index.layers.iter().map(|it| it.0).filter(|&it| only.is_none_or(|only| only == it));
            let is_vast = !matches!(part, Part::Mesh(..)) && geometry.tile_count() > VAST;
            prepared.push(Prepared {
                agent,
                layers: layers.collect(),
                geometry: Arc::new(geometry),
                is_vast,
            });
        }
        Ok(prepared)
    }
}

/// With its layer, if it is not on all.
fn geometry_of(part: &Part, agent: &AgentType) -> Result<Option<(Geometry, Option<Layer>)>, BakeError> {
    Ok(Some(match part {
        Part::Mesh(mesh, pose) => (Geometry::of_mesh(&mesh.posed(*pose), agent)?, Some(mesh.layer)),
        Part::Obstacle(obstacle) => (Geometry::of_obstacle(obstacle, agent)?, obstacle.layer),
        Part::Volume(volume) => (Geometry::of_volume(volume, agent)?, volume.layer),
        Part::Gate(gate, number) => (Geometry::of_gate(gate, *number, agent)?, gate.layer),
        Part::Placement(placement) => match placement.footprint_volume() {
            Some(volume) => (Geometry::of_volume(&volume, agent)?, volume.layer),
            None => return Ok(None),
        },
        Part::Link(_) => return Ok(None),
    }))
}
