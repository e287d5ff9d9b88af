//! Following a folder that is baked again while the game runs.

use std::sync::Arc;

use waymesh_core::Index;
use waymesh_store::Store;

use super::World;
use super::instant::InstantEdit;
use crate::WorldError;
use crate::builder::Rebuilder;
use crate::level::{BaseLevel, FIRST_LEVEL_ID, differences};
use crate::save::{changes_since, parts_after, with_origins};

impl World {
    /// Takes up a later bake of the folder that the world was loaded from, and says whether there was
    /// one. Looking reads the folder's index, so call this every second or so and not every frame.
    ///
    /// The tiles that differ take effect together in a later commit, and all others stay as they are.
    /// Ids hold, and so do the game's own changes. A part that the new bake changes too takes its new
    /// form, but keeps the pose or the state that the game gave it. That commit's [`warnings`](Self::warnings)
    /// name the changes that no longer apply.
    ///
    /// # Errors
    /// The folder is damaged, or its agent types, areas or layers have changed, for which a new world
    /// must be loaded. The world then stays as it was.
    pub fn reload(&mut self) -> Result<bool, WorldError> {
        let Some(level) = self.later_bake()? else { return Ok(false) };
        let (level, changes) =
            (Arc::new(level), with_origins(changes_since(&self.level, &self.parts), &self.level));
        let (parts, dropped) = parts_after(&changes, None, &level, |name| self.has_own_prefab(name));
        if let Some(added) = dropped.iter().find(|it| it.id.is_some_and(|id| id < FIRST_LEVEL_ID)) {
            return Err(WorldError::CannotReload(added.clone()));
        }
        let mut builder = Rebuilder::new(&level)?;

        self.collect(true);
        let changes = differences(&level.parts, &parts).into_iter().collect();
        if let Some(earlier) = &mut self.scheduler.builder {
            builder.succeed(earlier, changes, self.focus.clone());
        }
        let next = self.next.get_or_insert_with(|| self.current.fork());
        next.set_prefabs(&level, Some(&self.level));
        next.diff.warnings.extend(dropped.iter().map(ToString::to_string));
        (self.backlog, self.queue_view) = (builder.backlog(), builder.queue_view.clone());
        (self.level, self.level_hash) = (level, builder.level_hash);
        self.scheduler.builder = Some(Box::new(builder));
        (0..self.prefabs.len()).for_each(|place| self.apply_instantly(InstantEdit::Prefab(place)));
        differences(&self.parts, &parts).into_iter().for_each(|(id, part)| self.apply(id, part));
        Ok(true)
    }

    fn later_bake(&self) -> Result<Option<BaseLevel>, WorldError> {
        let Some((loaded, path)) = self.level.store.as_ref().and_then(|it| Some((it, it.path()?))) else {
            return Ok(None);
        };
        let store = Store::open(path)?;
        if store.is_same_bake(loaded) {
            return Ok(None);
        }
        fn settings(index: &Index) -> impl PartialEq {
            (&index.agent_type_name, &index.agent_type, index.grid, index.axes(), &index.areas, &index.layers)
        }
        if !store.indexes().iter().map(settings).eq(self.level.indexes.iter().map(settings)) {
            return Err(WorldError::OtherSettings { folder: path.into() });
        }
        let level = BaseLevel::of_store(store)?;
        if self.level.can_rebuild() && !level.can_rebuild() {
            return Err(WorldError::CannotRebuild { kind: "reload" });
        }
        Ok(Some(level))
    }
}
