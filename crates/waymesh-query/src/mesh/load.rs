//! Making a navmesh from an index and its tiles.

use std::path::Path;
use std::sync::Arc;

use waymesh_core::{BakedSurface, Index, TileEntry, seam};
use waymesh_store::{Files, LoadError, Store};

use super::{NavMesh, PreparedTile, Revision};
use crate::Filter;

impl NavMesh {
    /// A navmesh with the agent, grid, areas and layers of `index`, and nothing in it.
    pub fn empty(index: &Index) -> Self {
        let mut settings = Index::new(index.agent_type.clone(), index.grid);
        (settings.up, settings.is_2d) = (index.up, index.is_2d);
        (settings.areas, settings.layers) = (index.areas.clone(), index.layers.clone());
        let (directory, tiles, area_counts, islands, table_cell, neck_cache, gates, surfaces, links, network) =
            Default::default();
        Self {
            settings: Arc::new((settings, Filter::new(&index.areas))),
            directory,
            tiles,
            added: 0,
            revision: Revision(1),
            overhang: 0.0,
            reach: 0.0,
            rounding: 0.0,
            seam_tolerance: seam::tolerance(index, 0.0),
            area_counts,
            islands,
            table_cell,
            neck_cache,
            gates,
            surfaces,
            links,
            network,
        }
    }

    /// A navmesh with the gates, links and placements of `index`, and none of its tiles yet.
    pub fn new(index: &Index) -> Self {
        let mut mesh = Self::empty(index);
        for (gate, number) in index.gates.iter().zip(1..=u16::MAX) {
            mesh.define_gate(number, &gate.name, gate.open);
        }
        index.prefabs.iter().for_each(|name| mesh.set_prefab(name, None::<PreparedTile>));
        index.placements.iter().for_each(|placement| _ = mesh.add_surface(placement.clone()));
        mesh.insert_links(index.links.iter().chain(&index.generated_links).map(|&link| (link, [None; 2])));
        mesh
    }

    /// Like [`new`](Self::new), with these tiles on the default layer and a [survey](Self::survey)
    /// of them.
    pub fn from_tiles(index: &Index, tiles: impl IntoIterator<Item = impl Into<PreparedTile>>) -> Self {
        let mut mesh = Self::new(index);
        mesh.add_tiles(tiles);
        mesh.survey();
        mesh
    }

    /// Loads the first agent type of a folder or a `.waymesh` file. During a rebake it gives the old navmesh
    /// or the new one.
    ///
    /// # Errors
    /// Names the file that is missing or damaged.
    pub fn load(level: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::from_store(&Store::open_for(level.as_ref(), None)?, None)
    }

    /// Like [`load`](Self::load), for the agent type called `agent`.
    ///
    /// # Errors
    /// A file is missing or damaged, or the level has no such agent type.
    pub fn load_for(level: impl AsRef<Path>, agent: &str) -> Result<Self, LoadError> {
        Self::from_store(&Store::open_for(level.as_ref(), Some(agent))?, Some(agent))
    }

    /// Like [`load`](Self::load), from the contents of a `.waymesh` file.
    ///
    /// # Errors
    /// The bytes are damaged, or are not such a file's.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, LoadError> {
        Self::from_store(&Store::from_bytes(bytes.into())?, None)
    }

    /// Loads the agent type called `agent`, or else the first. If the level has no search tables, as from the
    /// first release, they are made now.
    ///
    /// # Errors
    /// A tile is missing or damaged, or the level has no such agent type.
    pub fn from_store(store: &Store, agent: Option<&str>) -> Result<Self, LoadError> {
        let index = store.index(agent)?;
        let mut mesh = Self::new(index);
        mesh.add_stored_tiles(store.files(), index, |_| true)?;
        if !mesh.read_tables_if(store, agent, |_, _| true)? {
            mesh.survey();
        }
        Ok(mesh)
    }

    /// Adds the tiles of `index` that are `wanted`, and all its prefabs.
    ///
    /// # Errors
    /// A tile is missing or damaged.
    pub fn add_stored_tiles(
        &mut self,
        files: &Files,
        index: &Index,
        wanted: impl Fn(&TileEntry) -> bool,
    ) -> Result<(), LoadError> {
        for (layer, _) in index.layers.iter() {
            let entries = index.tiles_of(BakedSurface::Layer(layer)).iter().filter(|entry| wanted(entry));
            let prepared = entries.filter_map(|entry| {
                files.shown_tile(index, entry).map(|it| it.map(PreparedTile::from)).transpose()
            });
            self.add_tiles_on(layer, prepared.collect::<Result<Vec<_>, _>>()?);
        }
        for (name, number) in index.prefabs.iter().zip(0..) {
            self.set_prefab(name, files.shown_tiles(index, index.tiles_of(BakedSurface::Prefab(number)))?);
        }
        Ok(())
    }
}
