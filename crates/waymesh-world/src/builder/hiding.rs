//! Which polygons of each tile a world leaves out: small islands, and ground that no seed point reaches.
//!
//! Both can depend on other tiles, even on ones that are not loaded. So a tile that has either is kept
//! whole, and is shown anew, with no rebuild, when a tile that it depends on changes.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use waymesh_bake::{ConnectedComponent, cell_count, is_small_island};
use waymesh_core::glam::Vec3Swizzles;
use waymesh_core::sort::StableSort;
use waymesh_core::{Index, Link, Tile, TileCoord, TileKey, Vec3};
use waymesh_query::NavMesh;

use super::inputs::Inputs;
use crate::WorldError;

/// A tile as it was baked, and its components that may be hidden.
#[derive(Default)]
pub(super) struct WholeTile {
    /// Of the parts that it was baked from.
    pub hash: u64,
    pub tile: Option<Tile>,
    small: Vec<ConnectedComponent>,
    /// For each of `small`.
    cell_counts: Vec<OnceLock<u64>>,
    unreached: Vec<ConnectedComponent>,
}

/// The tiles that an answer needs, and that have not been baked or read as they now are.
pub(super) type MissingTiles = BTreeSet<TileKey>;

/// What a tile leaves out.
#[derive(Default)]
pub(super) struct HiddenPolygons {
    /// In order.
    pub polygons: Vec<u32>,
    depends_on: BTreeSet<TileKey>,
}

#[derive(Default)]
pub(super) struct Hiding {
    tiles: FxHashMap<TileKey, WholeTile>,
    /// For each tile, those whose small islands depend on it.
    dependants: FxHashMap<TileKey, BTreeSet<TileKey>>,
    /// The unreached components that the game's changes join, by tile and place.
    revealed: BTreeSet<(TileKey, usize)>,
    nothing: WholeTile,
}

impl WholeTile {
    pub fn new(key: TileKey, tile: Option<Tile>, inputs: &Inputs) -> Result<Self, WorldError> {
        let (agent, mut whole) = (inputs.agent(key), Self::empty(key, inputs));
        if let Some(tile) = tile.filter(|tile| tile.polygon_count() > 0) {
            whole.unreached = ConnectedComponent::among(&tile, &inputs.unreached_in(key, &tile)?, agent);
            if inputs.level.can_rebuild() {
                whole.small = ConnectedComponent::small_at_seams(&tile, agent);
                whole.cell_counts.resize(whole.small.len(), OnceLock::new());
            }
            whole.tile = Some(tile);
        }
        Ok(whole)
    }

    pub fn empty(key: TileKey, inputs: &Inputs) -> Self {
        Self { hash: inputs.hash_at(key), ..Self::default() }
    }

    fn may_hide_any(&self) -> bool {
        !(self.small.is_empty() && self.unreached.is_empty())
    }
}

impl Hiding {
    /// Takes over what `earlier` knew of the tiles that a later bake leaves as they are shown.
    pub fn succeed(&mut self, earlier: &mut Self, inputs: &Inputs) {
        #[allow(clippy::disallowed_methods, reason = "they go into another map")]
        self.tiles.extend(earlier.tiles.drain().filter(|(key, _)| inputs.is_shown(*key)));
    }

    pub fn insert(&mut self, key: TileKey, whole: WholeTile) {
        self.tiles.insert(key, whole);
    }

    /// Forgets the tiles that were only looked at for the sake of others.
    pub fn forget_unloaded(&mut self, inputs: &Inputs) {
        let is_revealed = |key| self.revealed.range((key, 0)..=(key, usize::MAX)).next().is_some();
        self.tiles.retain(|&key, _| inputs.is_shown(key) || is_revealed(key));
    }

    /// The tiles whose small islands depend on the one at `key`.
    pub fn dependants(&self, key: TileKey) -> impl Iterator<Item = TileKey> {
        self.dependants.get(&key).into_iter().flatten().copied()
    }

    pub fn may_hide_any(&self, key: TileKey) -> bool {
        self.tiles.get(&key).is_some_and(WholeTile::may_hide_any)
    }

    /// The tile at `key`, if it is known as it now is.
    pub fn whole(&self, key: TileKey, inputs: &Inputs) -> Option<&WholeTile> {
        if !inputs.has_floor(key) {
            return Some(&self.nothing);
        }
        self.tiles.get(&key).filter(|whole| whole.hash == inputs.hash_at(key))
    }

    fn whole_or_note(&self, key: TileKey, inputs: &Inputs, missing: &mut MissingTiles) -> &WholeTile {
        self.whole(key, inputs).unwrap_or_else(|| {
            missing.insert(key);
            &self.nothing
        })
    }

    /// What the tile at `key` leaves out.
    pub fn hidden_in(&self, key: TileKey, inputs: &Inputs) -> Result<HiddenPolygons, MissingTiles> {
        let (mut hidden, mut missing) = (HiddenPolygons::default(), MissingTiles::new());
        let whole = self.whole_or_note(key, inputs, &mut missing);
        let unreached = whole.unreached.iter().enumerate().filter(|it| !self.revealed.contains(&(key, it.0)));
        hidden.polygons.extend(unreached.flat_map(|it| it.1.polygons()));
        for (place, component) in whole.small.iter().enumerate() {
            let (first, mut asked) = (component.polygons()[0], BTreeSet::new());
            if hidden.polygons.contains(&first) {
                continue;
            }
            let island =
                ConnectedComponent::island_if_small((key.coord, place), inputs.agent(key), |coord| {
                    asked.insert(beside(key, coord));
                    &self.whole_or_note(beside(key, coord), inputs, &mut missing).small
                });
            let is_small = |island: Vec<_>| {
                if asked.iter().all(|&it| inputs.is_as_stored(it)) {
                    inputs.stored_hidden(key).contains(&first)
                } else {
                    self.is_small(key, &island, inputs)
                }
            };
            if island.is_some_and(is_small) {
                hidden.polygons.extend(component.polygons());
            }
            hidden.depends_on.append(&mut asked);
        }
        hidden.polygons.stable_sort();
        if missing.is_empty() { Ok(hidden) } else { Err(missing) }
    }

    /// An island whose geometry cannot be read is kept.
    fn is_small(&self, key: TileKey, island: &[(TileCoord, usize)], inputs: &Inputs) -> bool {
        let cells = |&(coord, place): &(TileCoord, usize)| {
            let whole = &self.tiles[&beside(key, coord)];
            *whole.cell_counts[place].get_or_init(|| match inputs.geometry_at(beside(key, coord)) {
                Ok(parts) => {
                    cell_count(&whole.small[place], parts.iter().map(Arc::as_ref), inputs.agent(key))
                }
                Err(_) => u64::MAX,
            })
        };
        is_small_island(island.iter().map(cells).fold(0, u64::saturating_add), inputs.agent(key))
    }

    /// Records that the tile at `key` has been shown without `hidden`.
    pub fn note_shown(&mut self, key: TileKey, hidden: &HiddenPolygons) {
        for &other in hidden.depends_on.iter().filter(|&&other| other != key) {
            self.dependants.entry(other).or_default().insert(key);
        }
        if let Some(whole) = self.tiles.get_mut(&key).filter(|whole| !whole.may_hide_any()) {
            whole.tile = None;
        }
    }

    /// Finds the unreached ground that the game has joined to other ground, or put an end of one of `links`
    /// on, and all that this joins in turn. Gives the tiles in which that is not as it was.
    pub fn reveal<'a>(
        &mut self,
        inputs: &Inputs,
        links: impl Iterator<Item = &'a Link>,
    ) -> Result<Vec<TileKey>, MissingTiles> {
        let (mut missing, mut pending, mut revealed) = (MissingTiles::new(), Vec::new(), BTreeSet::new());
        for (end, layer) in links.flat_map(|it| [(it.start, it.start_layer), (it.end, it.end_layer)]) {
            for (agent, index) in inputs.level.indexes.iter().enumerate() {
                let layers =
                    index.layers.iter().map(|it| it.0).filter(|&it| layer.is_none_or(|only| only == it));
                let coord = index.grid.tile_at(end.xz().as_dvec2());
                for key in layers.map(|layer| TileKey::new(agent, layer, coord)) {
                    pending.extend(self.unreached_at(end, key, inputs, &mut missing));
                }
            }
        }
        let mut unreached_in = |key| {
            if inputs.has_unreached(key) {
                &self.whole_or_note(key, inputs, &mut missing).unreached[..]
            } else {
                &[]
            }
        };
        let near_changes =
            inputs.reshaped().flat_map(|key| key.coord.and_around(1).map(move |it| beside(key, it)));
        for key in BTreeSet::from_iter(near_changes) {
            for (place, component) in unreached_in(key).iter().enumerate() {
                let (_, is_enclosed) =
                    component.neighbours(inputs.agent(key), |it| unreached_in(beside(key, it)));
                pending.extend((!is_enclosed).then_some((key, place)));
            }
        }
        while let Some((key, place)) = pending.pop() {
            if revealed.insert((key, place)) {
                let (next, _) = unreached_in(key)[place]
                    .neighbours(inputs.agent(key), |it| unreached_in(beside(key, it)));
                pending.extend(next.into_iter().map(|(coord, place)| (beside(key, coord), place)));
            }
        }
        if !missing.is_empty() {
            return Err(missing);
        }
        let earlier = std::mem::replace(&mut self.revealed, revealed);
        Ok(earlier.symmetric_difference(&self.revealed).map(|it| it.0).collect())
    }

    /// The unreached component that `point`, which is over the tile at `key`, would snap to if all were shown.
    fn unreached_at(
        &self,
        point: Vec3,
        key: TileKey,
        inputs: &Inputs,
        missing: &mut MissingTiles,
    ) -> Option<(TileKey, usize)> {
        let (index, agent) = (&inputs.level.indexes[key.agent_type], inputs.agent(key));
        let reach = f64::from(4.0 * agent.radius.max(agent.cell_size));
        let [low, high] = [-reach, reach].map(|offset| index.grid.tile_at(point.xz().as_dvec2() + offset));
        let near =
            (low.x..=high.x).flat_map(|x| (low.z..=high.z).map(move |z| beside(key, TileCoord::new(x, z))));
        let near: Vec<_> = near.filter(|&it| inputs.has_unreached(it)).collect();
        let tiles: Vec<_> =
            near.iter().filter_map(|&it| self.whole_or_note(it, inputs, missing).tile.clone()).collect();
        let mut navmesh =
            (!tiles.is_empty()).then(|| NavMesh::empty(&Index::new(agent.clone(), index.grid)))?;
        navmesh.add_tiles(tiles);
        let polygon = navmesh.polygon(navmesh.query().nearest(point).ok()?.polygon()).ok()?;
        let (key, number) = (beside(key, polygon.tile()), polygon.index() as u32);
        Some((key, self.tiles[&key].unreached.iter().position(|it| it.polygons().contains(&number))?))
    }
}

/// The tile at `coord`, of the same agent type and layer as `key`.
pub(super) fn beside(key: TileKey, coord: TileCoord) -> TileKey {
    TileKey::new(key.agent_type, key.layer, coord)
}
