//! The search for links from one tile, for a world that renews them as its ground changes.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use waymesh_core::{AgentType, Layer, Link, LinkSettings, Tile, TileCoord, TileGrid};

use super::{EdgeSampler, JumpObstacles, LONGEST_JUMP, LandingSurfaces};
use crate::{BakeError, Geometry};

/// Finds the drops and jumps of one agent type, from any of its tiles.
pub struct LinkSearch<'a> {
    agent: &'a AgentType,
    settings: &'a LinkSettings,
    reach: f64,
}

impl<'a> LinkSearch<'a> {
    /// A search for the links that `settings` allow.
    ///
    /// # Errors
    /// A setting is negative or not finite, or the jump is longer than 512 cells.
    pub fn new(agent: &'a AgentType, settings: &'a LinkSettings) -> Result<Self, BakeError> {
        settings.validate()?;
        let most = LONGEST_JUMP * agent.cell_size;
        if settings.max_jump_distance > most {
            return Err(BakeError::JumpTooLong { distance: settings.max_jump_distance, most });
        }
        // Erosion leaves a margin on both sides of whatever is jumped.
        let reach = f64::from(2.0 * agent.radius + 4.0 * agent.cell_size + settings.max_jump_distance);
        Ok(Self { agent, settings, reach })
    }

    /// How many tiles away anything can bear on a tile's links.
    pub fn reach_in_tiles(&self) -> i32 {
        let side = TileGrid::of_bake(self.agent).tile_extent().x;
        ((self.reach + f64::from(self.agent.radius)) / side) as i32 + 1
    }

    /// The links from one tile. `tiles` and `geometry` must hold all that is within reach of `tile`.
    pub fn links_from(
        &self,
        tile: &Tile,
        layer: Layer,
        tiles: &[Tile],
        geometry: &[Arc<Geometry>],
    ) -> Vec<Link> {
        self.sample_edges(
            tile,
            Some(layer),
            &LandingSurfaces::new(tiles, TileGrid::of_bake(self.agent)),
            geometry,
        )
    }

    /// The links from all of `tiles`, which may land on any of `near`. `in_parallel` uses the current rayon pool.
    pub fn links_among(
        &self,
        tiles: &[Tile],
        layer: Option<Layer>,
        near: &[Tile],
        geometry: &[Arc<Geometry>],
        in_parallel: bool,
    ) -> Vec<Link> {
        let (floors, parts) =
            (LandingSurfaces::new(near, TileGrid::of_bake(self.agent)), self.parts_near(tiles, geometry));
        let links_of = |tile: &Tile| self.sample_edges(tile, layer, &floors, &parts[&tile.coord()]);
        if in_parallel {
            tiles.par_iter().flat_map_iter(links_of).collect()
        } else {
            tiles.iter().flat_map(links_of).collect()
        }
    }

    /// For each tile, the geometry that may be in the way of its links.
    fn parts_near(
        &self,
        tiles: &[Tile],
        geometry: &[Arc<Geometry>],
    ) -> FxHashMap<TileCoord, Vec<Arc<Geometry>>> {
        let mut near: FxHashMap<_, Vec<_>> = tiles.iter().map(|tile| (tile.coord(), Vec::new())).collect();
        for part in geometry {
            let add = |parts: &mut Vec<_>| {
                if !parts.last().is_some_and(|last| Arc::ptr_eq(last, part)) {
                    parts.push(part.clone());
                }
            };
            if part.tile_count() > tiles.len() as u64 {
                #[allow(clippy::disallowed_methods, reason = "each gets the same")]
                near.values_mut().for_each(add);
            } else {
                let coords = part.tiles().flat_map(|coord| coord.and_around(self.reach_in_tiles()));
                coords.for_each(|coord| near.get_mut(&coord).into_iter().for_each(add));
            }
        }
        near
    }

    fn sample_edges(
        &self,
        tile: &Tile,
        layer: Option<Layer>,
        floors: &LandingSurfaces,
        geometry: &[Arc<Geometry>],
    ) -> Vec<Link> {
        let Self { agent, settings, reach } = *self;
        let air = JumpObstacles::around(tile.coord(), reach, geometry, agent);
        let mut links = EdgeSampler { agent, settings, floors, air, reach }.links_from(tile);
        links.iter_mut().for_each(|link| (link.start_layer, link.end_layer) = (layer, layer));
        links
    }
}
