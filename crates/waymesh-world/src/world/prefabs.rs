//! Prefabs that a game gives a world after it is made.

use waymesh_core::{Index, Mesh, SceneFault};
use waymesh_query::PreparedTile;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::World;
use super::instant::Switch;
use crate::WorldError;
use crate::level::bake_alone;

pub(super) struct Prefab {
    pub name: String,
    /// For each agent type.
    pub tiles: Vec<Vec<PreparedTile>>,
    pub hash: u64,
}

impl World {
    /// Bakes `meshes`, in their own space, as the prefab called `name`, in place of any of that name.
    /// Its placements change at once. This bakes on the calling thread, in every mode.
    ///
    /// A save does not hold prefabs, so set the same ones before restoring it.
    ///
    /// # Errors
    /// The name is empty, a mesh has an unknown area or is too large, or no agent type can stand on it.
    pub fn set_prefab(&mut self, name: &str, meshes: &[Mesh]) -> Result<(), WorldError> {
        if name.is_empty() {
            return Err(SceneFault::Unnamed.of("prefab", name).into());
        }
        meshes.iter().try_for_each(|mesh| mesh.validate(self.areas(), self.layers()))?;
        let bake = |index: &Index| bake_alone(meshes.iter(), &index.agent_type);
        let tiles = self.level.indexes.iter().map(bake).collect::<Result<Vec<_>, _>>()?;
        if tiles.iter().all(Vec::is_empty) {
            return Err(WorldError::EmptyPrefab { name: name.into() });
        }
        let mut hasher = Xxh3::with_seed(xxh3_64(name.as_bytes()));
        tiles.iter().flatten().for_each(|tile| hasher.update(&tile.to_bytes()));
        let tiles = tiles.into_iter().map(|tiles| tiles.into_iter().map(Into::into).collect()).collect();
        let prefab = Prefab { name: name.into(), tiles, hash: hasher.digest() };

        let place = self.prefabs.iter().position(|known| known.name == name).unwrap_or(self.prefabs.len());
        match self.prefabs.get_mut(place) {
            Some(known) => *known = prefab,
            None => self.prefabs.push(prefab),
        }
        self.throw(Switch::Prefab(place));
        Ok(())
    }

    pub(super) fn has_own_prefab(&self, name: &str) -> bool {
        self.prefabs.iter().any(|prefab| prefab.name == name)
    }
}
