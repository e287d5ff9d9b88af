//! Saving how a world differs from its level, and going back to that.

use std::sync::Arc;

use waymesh_core::{Change, Index, Part, SavedChanges};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::gates::Gates;
use super::{FIRST_ADDED_ID, World};
use crate::WorldError;
use crate::component::{is_same, same_mesh};
use crate::level::{FIRST_LEVEL_ID, Level, Parts, differences};

impl World {
    /// All that has been changed since the world was made, whether or not it has taken effect. It
    /// holds no tiles, so it is small. The mode and the streaming are not part of it.
    pub fn save(&self) -> Vec<u8> {
        self.saved(self.next_id).to_bytes()
    }

    /// A hash of the level, the prefabs and what [`save`](Self::save) would hold. Two worlds that have the same
    /// hash settle to the same tiles, however they came to be as they are.
    pub fn hash(&self) -> u64 {
        let seed = self.prefabs.iter().map(|prefab| prefab.hash).fold(self.level_hash, u64::wrapping_add);
        xxh3_64_with_seed(&self.saved(FIRST_ADDED_ID).to_bytes(), seed)
    }

    /// Undoes every change, and makes those of a saved world of the same level. Only the tiles that
    /// differ are rebuilt. Ids then mean what they did in that world, so drop any that are newer.
    ///
    /// # Errors
    /// The bytes are damaged or are of another level. The world then stays as it was.
    pub fn restore(&mut self, saved: &[u8]) -> Result<(), WorldError> {
        let saved = SavedChanges::from_bytes(saved).map_err(WorldError::DamagedSave)?;
        let next_id = saved.next_id;
        let parts = parts_after(saved, &self.level).ok_or(WorldError::OtherLevel)?;
        let changes = differences(&self.parts, &parts);
        changes.iter().try_for_each(|(id, part)| self.check(*id, part.as_deref(), "saved world"))?;
        changes.into_iter().for_each(|(id, part)| self.apply(id, part));
        self.next_id = next_id;
        Ok(())
    }

    fn saved(&self, next_id: u64) -> SavedChanges {
        let removed = self.level.parts.keys().filter(|id| !self.parts.contains_key(id));
        let change =
            |(&id, part): (&u64, &Arc<Part>)| match (self.level.parts.get(&id).map(|it| &**it), &**part) {
                (Some(first), now) if is_same(first, now) => None,
                (Some(Part::Mesh(first, _)), Part::Mesh(now, pose)) if same_mesh(first, now) => {
                    Some((id, Change::Moved(*pose)))
                }
                (_, now) => Some((id, Change::Set(now.clone()))),
            };
        let changes = removed.map(|&id| (id, Change::Removed)).chain(self.parts.iter().filter_map(change));
        SavedChanges {
            level: *self.level.hash.get_or_init(|| hash_of(&self.level)),
            next_id,
            changes: changes.collect(),
        }
    }
}

/// `None` if the changes do not fit the level.
fn parts_after(saved: SavedChanges, level: &Level) -> Option<Parts> {
    let mut parts = level.parts.clone();
    for (id, change) in saved.changes {
        let is_possible = level.parts.contains_key(&id) || (FIRST_ADDED_ID..saved.next_id).contains(&id);
        let part = match (change, parts.remove(&id).as_deref()) {
            (Change::Removed, Some(_)) => continue,
            (Change::Moved(pose), Some(Part::Mesh(mesh, _))) => Part::Mesh(mesh.clone(), pose),
            (Change::Set(part), _) if is_possible => part,
            _ => return None,
        };
        parts.insert(id, Arc::new(part));
    }
    let fits = saved.level == *level.hash.get_or_init(|| hash_of(level))
        && (FIRST_ADDED_ID..FIRST_LEVEL_ID / 2).contains(&saved.next_id)
        && Gates::of(&parts).are_distinct(&parts);
    fits.then_some(parts)
}

/// Covers all that gives a save its meaning: the settings, areas, layers and parts. It leaves out the
/// fixed meshes, so that saves outlive a patch to the scenery.
fn hash_of(level: &Level) -> u64 {
    let mut settings = level.indexes.clone();
    settings.iter_mut().for_each(|index| (index.tiles, index.generated_links) = Default::default());
    let is_fixed = |part: &Part| matches!(part, Part::Mesh(mesh, _) if !mesh.removable);
    let parts = level
        .parts
        .iter()
        .filter(|it| !is_fixed(it.1))
        .map(|(&id, part)| (id, Change::Set(Part::clone(part))));
    let parts = SavedChanges { level: 0, next_id: 0, changes: parts.collect() };
    xxh3_64_with_seed(&parts.to_bytes(), xxh3_64(&Index::list_to_bytes(&settings)))
}
