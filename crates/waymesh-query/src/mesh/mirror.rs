//! Keeping a copy of a navmesh up to date where no memory is shared, as between a web page and its worker.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use waymesh_core::codec::{self, Body, LinkRecord, PoseRecord, Record, invalid};
use waymesh_core::{FormatError, Layer, Link, Tile, TileCoord};

use super::NavMesh;

#[derive(Serialize, Deserialize)]
struct Changes<'a> {
    /// Each with its layer and coordinate. One that has gone has no bytes.
    #[serde(borrow)]
    tiles: Vec<(u8, [i32; 2], std::borrow::Cow<'a, [u8]>)>,
    /// All of them, each with its number and whether it is open.
    gates: Vec<(u16, &'a str, bool)>,
    /// All of them, if any has changed.
    links: Option<Vec<LinkRecord>>,
    /// Of each moving surface in order.
    poses: Vec<PoseRecord>,
}

impl Body for Changes<'_> {
    const MAGIC: [u8; 4] = *b"WAYU";
    const KIND: &'static str = "changes";
    const VERSION: u32 = 2;
}

impl NavMesh {
    /// How its tiles, gates and links and the poses of its surfaces differ from those of an `earlier` snapshot, for
    /// [`apply_changes`](Self::apply_changes). The bytes are for the same release, and not for keeping.
    pub fn changes_since(&self, earlier: &Self) -> Vec<u8> {
        let mut tiles = Vec::new();
        for (layer, _) in self.layers().iter() {
            let is_new = |tile: &&Arc<Tile>| {
                earlier.tile_on(layer, tile.coord()).is_none_or(|old| !Arc::ptr_eq(old, tile))
            };
            let new = self.tiles_on(layer).filter(is_new).map(|tile| (tile.coord(), tile.to_bytes()));
            let gone = earlier.tiles_on(layer).filter(|tile| self.tile_on(layer, tile.coord()).is_none());
            let all = new.chain(gone.map(|tile| (tile.coord(), Vec::new())));
            tiles.extend(all.map(|(coord, bytes)| (layer.id(), [coord.x, coord.z], bytes.into())));
        }
        codec::seal(&Changes {
            tiles,
            gates: self.gates().map(|(id, name, open)| (id.number(), name, open)).collect(),
            links: self
                .links()
                .ne(earlier.links())
                .then(|| self.links().map(|it| LinkRecord::of(it.1)).collect()),
            poses: self.surfaces().map(|surface| PoseRecord::of(&surface.pose())).collect(),
        })
    }

    /// Makes a navmesh that is like the earlier snapshot of [`changes_since`](Self::changes_since) like the later one.
    ///
    /// # Errors
    /// The bytes are damaged, or surfaces have been added or removed. The navmesh is then as it was.
    pub fn apply_changes(&mut self, bytes: &[u8]) -> Result<(), FormatError> {
        let (Changes { tiles, gates, links, poses }, mut changed) = (codec::open(bytes)?, self.clone());
        changed.replace_tiles(&tiles)?;
        let is_gone = |number: &u16| gates.binary_search_by_key(number, |gate| gate.0).is_err();
        self.gates()
            .map(|gate| gate.0.number())
            .filter(is_gone)
            .for_each(|number| changed.forget_gate(number));
        gates.iter().for_each(|&(number, name, open)| changed.define_gate(number, name, open));
        if let Some(links) = links {
            changed.replace_links(codec::read_all(links)?)?;
        }
        if poses.len() != self.surfaces().count() {
            return Err(invalid("they are for other moving surfaces"));
        }
        for (surface, pose) in self.surfaces().zip(poses) {
            changed.set_pose(surface.id(), pose.read()?).map_err(invalid)?;
        }
        *self = changed;
        Ok(())
    }

    fn replace_tiles(&mut self, tiles: &[(u8, [i32; 2], impl AsRef<[u8]>)]) -> Result<(), FormatError> {
        for of_layer in tiles.chunk_by(|a, b| a.0 == b.0) {
            let (layer, mut added) = (Layer::new(of_layer[0].0), Vec::new());
            for (_, [x, z], bytes) in of_layer {
                match bytes.as_ref() {
                    [] => _ = self.remove_tile_on(layer, TileCoord::new(*x, *z)),
                    bytes => added.push(Tile::from_bytes(bytes)?),
                }
            }
            self.add_tiles_on(layer, added);
        }
        Ok(())
    }

    /// Those that it has already keep their ids.
    fn replace_links(&mut self, mut links: Vec<Link>) -> Result<(), FormatError> {
        let (hash, mut spare) =
            (|link: &Link| codec::hash(&LinkRecord::of(link)), BTreeMap::<_, Vec<_>>::new());
        self.links().for_each(|(id, link)| spare.entry(hash(link)).or_default().push(id));
        links.retain(|link| spare.get_mut(&hash(link)).and_then(Vec::pop).is_none());
        self.remove_links(&spare.into_values().flatten().collect::<Vec<_>>()).map_err(invalid)?;
        self.add_links(links).map(drop).map_err(invalid)
    }
}
