//! Generated links, which follow the ground as it changes.
//!
//! Each tile owns the links that start on it. Where nothing near it has changed, those are the
//! folder's own; elsewhere they are searched for as a bake would.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use waymesh_bake::LinkSearch;
use waymesh_core::glam::Vec3Swizzles;
use waymesh_core::sort::StableSort;
use waymesh_core::{Index, Link, TileCoord, TileKey};
use waymesh_query::{EditError, LinkId};

use super::inputs::Inputs;
use crate::WorldError;
use crate::level::BaseLevel;
use crate::snapshot::Snapshot;

pub(super) struct JumpLinks {
    level: Arc<BaseLevel>,
    stored: FxHashMap<TileKey, Vec<Link>>,
    /// What the navmeshes have.
    placed: FxHashMap<TileKey, (Vec<Link>, Vec<LinkId>)>,
    /// The tiles whose links may be out of date.
    due: BTreeSet<TileKey>,
}

impl JumpLinks {
    pub fn new(level: &Arc<BaseLevel>) -> Self {
        let mut stored = FxHashMap::<_, Vec<_>>::default();
        for (agent, index) in level.indexes.iter().enumerate() {
            for &link in &index.generated_links {
                let key = TileKey::new(agent, link.start_layer.unwrap_or_default(), owner_of(&link, index));
                stored.entry(key).or_default().push(link);
            }
        }
        Self { level: level.clone(), stored, placed: FxHashMap::default(), due: BTreeSet::new() }
    }

    /// Takes over the links that `earlier` placed.
    pub fn succeed(&mut self, earlier: &mut Self) {
        self.placed = std::mem::take(&mut earlier.placed);
        #[allow(clippy::disallowed_methods, reason = "they go into a set")]
        self.due.extend(self.placed.keys());
    }

    pub fn due_count(&self) -> usize {
        self.due.len()
    }

    /// The tile at `key`, or the air over it, is changing.
    pub fn note(&mut self, key: TileKey) {
        if self.level.link_settings.is_on() || !self.stored.is_empty() {
            self.due.extend(self.around(key));
        }
    }

    /// The next tiles to renew: `searches` that need a search, and any before them that need none.
    pub fn take_due(&mut self, mut searches: usize, inputs: &Inputs, snapshot: &Snapshot) -> Vec<TileKey> {
        let mut keys = Vec::new();
        while searches > 0
            && let Some(key) = self.due.pop_first()
        {
            searches -= usize::from(snapshot.tile(key).is_some() && !self.are_as_stored(key, inputs));
            keys.push(key);
        }
        keys
    }

    /// The links that start on the tile at `key`.
    pub fn find(&self, key: TileKey, inputs: &Inputs, snapshot: &Snapshot) -> Result<Vec<Link>, WorldError> {
        let Some(tile) = snapshot.tile(key) else { return Ok(Vec::new()) };
        if self.are_as_stored(key, inputs) {
            return Ok(self.stored.get(&key).cloned().unwrap_or_default());
        }
        let (mut tiles, mut geometry) = (Vec::new(), Vec::new());
        for near in self.around(key) {
            tiles.extend(snapshot.tile(near).cloned());
            geometry.extend(inputs.geometry_at(near)?);
        }
        #[allow(
            clippy::disallowed_methods,
            reason = "the search asks only whether any of them is in the way"
        )]
        geometry.stable_sort_by_key(Arc::as_ptr);
        geometry.dedup_by_key(|part| Arc::as_ptr(part));
        let search =
            LinkSearch::new(&self.level.indexes[key.agent_type].agent_type, &self.level.link_settings)?;
        Ok(search.links_from(tile, key.layer, &tiles, &geometry))
    }

    /// Makes `links` the tile's. Those that it has already keep their ids.
    pub fn place(
        &mut self,
        key: TileKey,
        links: Vec<Link>,
        snapshot: &mut Snapshot,
    ) -> Result<(), EditError> {
        let (navmesh, (old, old_ids)) =
            (&mut snapshot.navmeshes[key.agent_type], self.placed.remove(&key).unwrap_or_default());
        let new: Vec<_> = links.iter().filter(|link| !old.contains(link)).copied().collect();
        let (kept, gone): (Vec<_>, Vec<_>) =
            old.into_iter().zip(old_ids).partition(|it| links.contains(&it.0));
        snapshot.diff.is_visible |= !(new.is_empty() && gone.is_empty());
        navmesh.remove_links(&gone.into_iter().map(|it| it.1).collect::<Vec<_>>())?;
        let new_ids = if new.is_empty() { Vec::new() } else { navmesh.add_links(new.iter().copied())? };
        if !links.is_empty() {
            self.placed.insert(key, kept.into_iter().chain(new.into_iter().zip(new_ids)).unzip());
        }
        Ok(())
    }

    fn are_as_stored(&self, key: TileKey, inputs: &Inputs) -> bool {
        let is_unchanged =
            || self.level.store.is_some() && self.around(key).all(|near| inputs.is_shown_as_stored(near));
        !self.level.link_settings.is_on() || is_unchanged()
    }

    /// The tiles that a jump from this one can pass over, itself included.
    fn around(&self, key: TileKey) -> impl Iterator<Item = TileKey> + use<> {
        let search =
            LinkSearch::new(&self.level.indexes[key.agent_type].agent_type, &self.level.link_settings);
        let rings = search.map_or(0, |search| search.reach_in_tiles());
        key.coord.and_around(rings).map(move |coord| TileKey::new(key.agent_type, key.layer, coord))
    }
}

/// A ledge may lie exactly on a tile line, so this looks just behind the link's start.
fn owner_of(link: &Link, index: &Index) -> TileCoord {
    let rounding = 2.0 * f32::EPSILON * link.start.xz().abs().max_element().max(index.agent_type.cell_size);
    let behind = (link.start - link.end).xz().normalize_or_zero() * rounding;
    index.grid.tile_at(link.start.xz().as_dvec2() + behind.as_dvec2())
}
