//! Baking the tiles that are stale.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rayon::prelude::*;
use waymesh_bake::{BakeError, StageTimes};
use waymesh_core::{BakedSurface, Tile, TileCoord, TileEntry};

use super::{Build, SurfaceBake, TILES_IN_FLIGHT, timed};
use crate::{BuildError, WriteError, bake_prefab};

/// Takes a tile's entry and its file, which is empty if it has no polygons.
pub(super) type TileSink<'a> = dyn FnMut(&TileEntry, Vec<u8>) -> Result<(), WriteError> + 'a;

impl Build<'_> {
    pub(super) fn bake_tiles(
        &mut self,
        sink: &mut TileSink,
        on_tile: &(dyn Fn() + Sync),
    ) -> Result<(), BuildError> {
        for place in 0..self.surfaces.len() {
            self.count_stages(&self.surfaces[place].baker.preparing());
            let stale = std::mem::take(&mut self.surfaces[place].stale);
            match self.surfaces[place].surface {
                BakedSurface::Layer(_) => {
                    stale
                        .chunks(TILES_IN_FLIGHT)
                        .try_for_each(|it| self.bake_batch(place, it, sink, on_tile))?;
                }
                BakedSurface::Prefab(_) if stale.is_empty() => {}
                BakedSurface::Prefab(number) => self.bake_prefab(place, number, &stale, sink, on_tile)?,
            }
        }
        Ok(())
    }

    fn bake_batch(
        &mut self,
        place: usize,
        batch: &[(TileCoord, u64)],
        sink: &mut TileSink,
        on_tile: &(dyn Fn() + Sync),
    ) -> Result<(), BuildError> {
        let (baker, stop) = (&self.surfaces[place].baker, self.stop);
        let bake = |&(coord, input_hash): &(TileCoord, u64)| {
            if stop.is_some_and(|stop| stop.load(Relaxed)) {
                return Err(BakeError::Stopped);
            }
            baker
                .bake_with_components(coord, |tile| encode(coord, input_hash, Some(tile)))
                .inspect(|_| on_tile())
        };
        let baked: Result<Vec<_>, _> =
            timed(&mut self.time, || batch.par_iter().with_max_len(4).map(bake).collect());
        for ((entry, bytes), small, times) in baked? {
            self.surfaces[place].small.insert(entry.coord, small);
            self.count_stages(&times);
            sink(&entry, bytes)?;
            self.list(place, entry, times.total());
        }
        Ok(())
    }

    fn bake_prefab(
        &mut self,
        place: usize,
        number: u32,
        stale: &[(TileCoord, u64)],
        sink: &mut TileSink,
        on_tile: &dyn Fn(),
    ) -> Result<(), BuildError> {
        let (index, mut time) = (&self.indexes[self.surfaces[place].agent], Duration::ZERO);
        let meshes: Vec<_> = self.scene.meshes_of_prefab(&index.prefabs[number as usize]).collect();
        let tiles = timed(&mut time, || bake_prefab(&meshes, &index.agent_type, true))?;
        self.time += time;
        for &(coord, input_hash) in stale {
            let tile = tiles.binary_search_by_key(&coord, Tile::coord).ok().map(|place| &tiles[place]);
            let (entry, bytes) = encode(coord, input_hash, tile);
            sink(&entry, bytes)?;
            self.list(place, entry, time / tiles.len().max(1) as u32);
            on_tile();
        }
        Ok(())
    }

    fn list(&mut self, place: usize, entry: TileEntry, time: Duration) {
        let SurfaceBake { agent, surface, .. } = self.surfaces[place];
        self.indexes[agent].tiles.push(entry.on(surface));
        self.tile_times.extend((entry.polygons > 0).then_some(((agent, surface, entry.coord), time)));
    }

    fn count_stages(&mut self, times: &StageTimes) {
        times.iter().for_each(|(stage, time)| *self.stage_times.entry(stage).or_default() += time);
    }
}

fn encode(coord: TileCoord, input_hash: u64, tile: Option<&Tile>) -> (TileEntry, Vec<u8>) {
    let tile = tile.filter(|tile| tile.polygon_count() > 0);
    let bytes = tile.map(Tile::to_bytes).unwrap_or_default();
    (TileEntry::new(coord, input_hash, tile.map_or(0, Tile::polygon_count), &bytes), bytes)
}
