//! Following a folder that is baked again while the game runs.

use std::sync::Arc;

use waymesh_core::{Gate, Index, Part, SceneFault, read_indexes};

use super::World;
use super::gates::Gates;
use super::instant::Switch;
use crate::WorldError;
use crate::builder::Builder;
use crate::component::{Stored, is_same, move_to, pose_of};
use crate::level::{FIRST_LEVEL_ID, Level, Parts, differences};
use crate::store::Store;

impl World {
    /// Takes up a later bake of the folder that the world was loaded from, and says whether there was
    /// one. Looking reads the folder's index, so call this every second or so and not every frame.
    ///
    /// The tiles that differ take effect together in a later commit, and all others stay as they are.
    /// Ids hold, and so do the game's own changes. A part that the new bake changes too takes its new
    /// form, but keeps the pose or the state that the game gave it.
    ///
    /// # Errors
    /// The folder is damaged, or its agent types, areas or layers have changed, for which a new world
    /// must be loaded. The world then stays as it was.
    pub fn reload(&mut self) -> Result<bool, WorldError> {
        let Some(level) = self.later_bake()? else { return Ok(false) };
        let (level, parts) = (Arc::new(level), &self.parts);
        let parts = carried_over(parts, &self.level.parts, &level)?;
        let mut added = parts.range(..FIRST_LEVEL_ID);
        added.try_for_each(|(_, part)| level.check(part, |name| self.has_own_prefab(name)))?;
        let mut builder = Builder::new(&level)?;

        self.collect(true);
        let changes = differences(&level.parts, &parts).into_iter().collect();
        if let Some(earlier) = &mut self.engine.builder {
            builder.succeed(earlier, changes, self.focus.clone());
        }
        self.next.get_or_insert_with(|| self.current.fork()).set_prefabs(&level, Some(&self.level));
        (self.backlog, self.outlook) = (builder.backlog(), builder.outlook.clone());
        (self.level, self.level_hash) = (level, builder.level_hash);
        self.engine.builder = Some(Box::new(builder));
        (0..self.prefabs.len()).for_each(|place| self.throw(Switch::Prefab(place)));
        differences(&self.parts, &parts).into_iter().for_each(|(id, part)| self.apply(id, part));
        Ok(true)
    }

    fn later_bake(&self) -> Result<Option<Level>, WorldError> {
        let Some(Store::Folder(folder)) = &self.level.store else { return Ok(None) };
        let indexes = read_indexes(folder)?;
        if indexes == self.level.indexes
            && self.level.world_file.as_ref().is_none_or(|file| file.is_current())
        {
            return Ok(None);
        }
        fn settings(index: &Index) -> impl PartialEq {
            (&index.agent_type_name, &index.agent_type, index.grid, index.up, &index.areas, &index.layers)
        }
        if !indexes.iter().map(settings).eq(self.level.indexes.iter().map(settings)) {
            return Err(WorldError::OtherSettings { folder: folder.clone() });
        }
        let level = Level::of_store(Store::Folder(folder.clone()), indexes)?;
        if self.level.can_rebuild() && !level.can_rebuild() {
            return Err(WorldError::CannotRebuild { kind: "reload" });
        }
        Ok(Some(level))
    }
}

/// The parts of `level`, with the changes that turned `first` into `now`.
fn carried_over(now: &Parts, first: &Parts, level: &Level) -> Result<Parts, WorldError> {
    let mut parts = Parts::new();
    for (&id, new) in &level.parts {
        match (first.get(&id), now.get(&id)) {
            (Some(_), None) => None,
            (Some(first), Some(now)) => parts.insert(id, Arc::new(merged(first, now, new))),
            (None, _) => parts.insert(id, new.clone()),
        };
    }
    let mut gates = Gates::of(&parts);
    for (&id, part) in now.range(..FIRST_LEVEL_ID) {
        let mut part = part.clone();
        if let Part::Gate(gate, number) = &*part {
            let refusal = |fault: SceneFault| fault.of(Gate::KIND, &gate.name);
            if gates.named(&gate.name).is_some() {
                return Err(refusal(SceneFault::NameTaken).into());
            }
            let free = gates.numbered(*number).map_or(Some(*number), |_| gates.free_number());
            part = Arc::new(Part::Gate(gate.clone(), free.ok_or_else(|| refusal(SceneFault::TooManyGates))?));
        }
        gates.replace(id, None, Some(&part));
        parts.insert(id, part);
    }
    Ok(parts)
}

/// What becomes of a part that the game has turned from `first` into `now`, and a bake into `new`.
fn merged(first: &Part, now: &Part, new: &Part) -> Part {
    if first == new && !is_same(first, now) && !is_only_moved(first, now) {
        return now.clone();
    }
    let mut part = new.clone();
    if let Some(pose) = pose_of(now).filter(|&pose| Some(pose) != pose_of(first)) {
        move_to(&mut part, pose);
    }
    if let (Part::Gate(first, _), Part::Gate(now, _), Part::Gate(gate, _)) = (first, now, &mut part) {
        gate.open = if now.open == first.open { gate.open } else { now.open };
    }
    part
}

/// A level's mesh that has only moved must be the new level's own, or a save would hold its triangles.
fn is_only_moved(first: &Part, now: &Part) -> bool {
    matches!((first, now), (Part::Mesh(first, _), Part::Mesh(now, _)) if first == now)
}
