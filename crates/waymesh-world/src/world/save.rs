//! Saving how a world differs from its level, and going back to that.

use crate::component::Part;
use waymesh_core::sort::StableSort;
use waymesh_core::{FormatError, Index, Mesh};
use xxhash_rust::xxh3::xxh3_64;

use super::prefabs::BakedPrefab;
use super::{FIRST_ADDED_ID, World};
use crate::WorldError;
use crate::level::{BaseLevel, FIRST_LEVEL_ID, LevelParts, differences};
use crate::save::{
    Dropped, Restored, SavedNames, SavedWorld, changes_since, hash_of_changes, hash_of_parts, parts_after,
    with_origins,
};

impl World {
    /// All that has been changed since the world was made, whether or not it has taken effect, with the
    /// meshes given to [`set_prefab`](Self::set_prefab). It holds no tiles, so it is small. The mode and
    /// the streaming are not part of it.
    pub fn save(&self) -> Vec<u8> {
        let mut prefabs: Vec<_> =
            self.own_prefabs().map(|(name, it)| (name.into(), it.meshes.clone())).collect();
        prefabs.stable_sort_by(|a: &(String, _), b| a.0.cmp(&b.0));
        let saved = SavedWorld {
            labels: Some(SavedNames::of(&self.level.indexes[0])),
            level: Some(self.hash_of_level()),
            next_id: self.next_id,
            prefabs,
            changes: with_origins(changes_since(&self.level, &self.parts), &self.level),
        };
        saved.to_bytes()
    }

    /// A hash of the level, the changes to it and the prefabs that are placed. Two worlds that have the
    /// same hash settle to the same tiles, however they came to be as they are.
    pub fn hash(&self) -> u64 {
        let is_placed = |name: &str| {
            self.parts.values().any(|part| matches!(&**part, Part::Placement(it) if it.prefab == name))
        };
        let prefabs = self.own_prefabs().filter(|(name, _)| is_placed(name)).map(|(_, prefab)| prefab.hash);
        let changes = hash_of_changes(&changes_since(&self.level, &self.parts));
        prefabs.chain([changes]).fold(self.hash_of_level(), u64::wrapping_add)
    }

    /// Undoes every change, and makes those of a saved world. Only the tiles that differ are rebuilt.
    /// Ids then mean what they did in that world, so drop any that are newer.
    ///
    /// The level may have been patched since the save. Each change that still applies is made, and the
    /// result names the others. A prefab that is neither the save's nor the level's stays set.
    ///
    /// # Errors
    /// The bytes are damaged, or tiles must be rebuilt and the folder has no world file. The world then
    /// stays as it was.
    pub fn restore(&mut self, saved: &[u8]) -> Result<Restored, WorldError> {
        let saved = SavedWorld::from_bytes(saved).map_err(WorldError::DamagedSave)?;
        let (prefabs, mut dropped) = self.bake_saved_prefabs(&saved);
        let has_prefab = |name: &str| self.has_own_prefab(name) || prefabs.iter().any(|it| it.0 == name);
        let (parts, dropped_parts) =
            parts_after(&saved.changes, saved.labels.as_ref(), &self.level, has_prefab);
        check_ids(&parts, saved.next_id).map_err(WorldError::DamagedSave)?;
        let changes = differences(&self.parts, &parts);
        changes.iter().try_for_each(|(id, part)| self.check_rebuild(*id, part.as_deref(), "saved world"))?;

        // A save of format version 1 does not say which prefabs its game had replaced.
        if saved.labels.is_some() {
            self.return_to_level_prefabs();
        }
        prefabs.into_iter().for_each(|(name, prefab)| self.put_prefab(name, Some(prefab)));
        changes.into_iter().for_each(|(id, part)| self.apply(id, part));
        self.next_id = saved.next_id;
        dropped.extend(dropped_parts);
        Ok(Restored { level_differs: saved.level.is_some_and(|hash| hash != self.hash_of_level()), dropped })
    }

    fn bake_saved_prefabs<'a>(&self, saved: &'a SavedWorld) -> (Vec<(&'a str, BakedPrefab)>, Vec<Dropped>) {
        let translate = |mesh: &Mesh| match &saved.labels {
            Some(labels) => labels.translate_mesh(mesh, &self.level.indexes[0]),
            None => Ok(mesh.clone()),
        };
        let (mut prefabs, mut dropped) = (Vec::new(), Vec::new());
        for (name, meshes) in &saved.prefabs {
            let meshes = meshes.iter().map(translate).collect::<Result<Vec<_>, _>>();
            match meshes.and_then(|meshes| self.bake_prefab(name, &meshes).map_err(|it| it.to_string())) {
                Ok(prefab) => prefabs.push((name.as_str(), prefab)),
                Err(reason) => {
                    dropped.push(Dropped { kind: "prefab".into(), name: name.clone(), id: None, reason })
                }
            }
        }
        (prefabs, dropped)
    }

    fn hash_of_level(&self) -> u64 {
        self.level_hash ^ self.level.hash.get_or_init(|| hash_of_settings_and_parts(&self.level))
    }
}

/// An id that a game has been given must never be given again.
fn check_ids(parts: &LevelParts, next_id: u64) -> Result<(), FormatError> {
    let mut added = parts.range(..FIRST_LEVEL_ID).map(|(id, _)| id);
    let are_sound = (FIRST_ADDED_ID..FIRST_LEVEL_ID / 2).contains(&next_id)
        && added.all(|id| (FIRST_ADDED_ID..next_id).contains(id));
    if are_sound { Ok(()) } else { Err(FormatError::Invalid { reason: "an id is out of range".into() }) }
}

/// It leaves out what a bake makes and the fixed meshes, so that a scene and its folder have the same.
fn hash_of_settings_and_parts(level: &BaseLevel) -> u64 {
    let mut settings = level.indexes.clone();
    settings.iter_mut().for_each(|it| (it.tiles, it.generated_links, it.hidden) = Default::default());
    let is_fixed = |part: &Part| matches!(part, Part::Mesh(mesh, _) if !mesh.removable);
    let parts = level.parts.iter().map(|(&id, part)| (id, &**part)).filter(|it| !is_fixed(it.1));
    hash_of_parts(parts) ^ xxh3_64(&Index::list_to_bytes(&settings))
}
