//! A world's frame: handing changes to the builder, and letting its results take effect.

use std::mem;

use waymesh_core::TileKey;

use super::World;
use crate::stage::Stage;
use crate::{Mode, WorldError};

/// What has been asked of a world, and has not taken effect.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pending {
    /// How many changes have not yet been traced to their tiles.
    pub changes: usize,
    /// The tiles that are being built, loaded or unloaded, or that wait for a commit, in order.
    pub tiles: Vec<TileKey>,
}

impl World {
    /// One frame: [`work`](Self::work), then [`commit`](Self::commit).
    ///
    /// # Errors
    /// As for `commit`.
    pub fn update(&mut self) -> Result<(), WorldError> {
        self.work();
        self.commit()
    }

    /// Does a frame's share of building, as the [`Mode`] says, and keeps the results for a commit.
    pub fn work(&mut self) {
        if self.mode() == Mode::AtOnce {
            self.build_all();
        }
        self.collect(false);
        let has_work = |it: &crate::builder::Builder| self.has_work() || it.has_tables_to_renew();
        if self.engine.builder.as_deref().is_some_and(has_work) {
            self.dispatch(false);
        }
    }

    /// Lets the results that are ready take effect. All the tiles of one change do so together.
    ///
    /// # Errors
    /// A tile could not be read or baked, and has been left out, or a mesh was too large to bake.
    /// All else has taken effect, and the world goes on.
    pub fn commit(&mut self) -> Result<(), WorldError> {
        self.current.changed.clear();
        let replaced = self.next.take().map(|next| mem::replace(&mut self.current, next));
        self.current.changed.sort_unstable();
        self.current.changed.dedup();
        self.snapshots.publish(&self.current.navmeshes);
        replaced.into_iter().for_each(|stage| self.engine.discard(stage));
        WorldError::first_of(mem::take(&mut self.errors))
    }

    /// Builds all that is pending, waiting for it if need be, and commits it.
    ///
    /// Games in lockstep call [`work`](Self::work) every frame and this on an agreed one.
    ///
    /// # Errors
    /// As for [`commit`](Self::commit).
    pub fn finish(&mut self) -> Result<(), WorldError> {
        self.build_all();
        self.commit()
    }

    /// As [`finish`](Self::finish), but it also renews the tables that guide long searches, which
    /// updates otherwise do in their spare time.
    ///
    /// # Errors
    /// As for [`commit`](Self::commit).
    pub fn survey(&mut self) -> Result<(), WorldError> {
        self.build_all();
        self.collect(true);
        let mut stage = self.next.take().unwrap_or_else(|| self.current.fork());
        self.engine.builder.iter_mut().for_each(|builder| builder.survey_now(&mut stage));
        self.next = Some(stage);
        self.commit()
    }

    /// Whether every change has taken effect.
    pub fn is_settled(&self) -> bool {
        !self.has_work() && self.next.as_ref().is_none_or(|next| !next.has_news)
    }

    /// What has not taken effect yet.
    pub fn pending(&self) -> Pending {
        let mut tiles = self.outlook.tiles().clone();
        tiles.extend(self.next.iter().flat_map(|next| &next.changed));
        tiles.sort_unstable();
        tiles.dedup();
        Pending { changes: self.orders.count() + self.entrusted.0, tiles }
    }

    /// The tiles that the last commit rebuilt, loaded or removed, in order.
    pub fn changed_tiles(&self) -> &[TileKey] {
        &self.current.changed
    }

    fn has_work(&self) -> bool {
        self.orders.count() > 0 || self.entrusted.1
    }

    fn build_all(&mut self) {
        while self.has_work() {
            self.collect(true);
            if self.has_work() {
                self.dispatch(true);
            }
        }
    }

    /// Sends the builder, which must be here, to work on a copy of the newest stage.
    fn dispatch(&mut self, to_the_end: bool) {
        self.entrusted = (self.entrusted.0 + self.orders.count(), self.has_work());
        let stage = self.next.as_ref().unwrap_or(&self.current).fork();
        if let Some(stage) = self.engine.run(stage, mem::take(&mut self.orders), to_the_end) {
            self.receive(stage);
        }
    }

    fn collect(&mut self, wait: bool) {
        if let Some(stage) = self.engine.collect(wait) {
            self.receive(stage);
        }
    }

    fn receive(&mut self, mut stage: Stage) {
        for id in mem::take(&mut self.overtaken) {
            self.parts.get(&id).into_iter().for_each(|part| stage.follow(id, part));
        }
        if let Some(mut uncommitted) = self.next.take() {
            stage.inherit_news(&mut uncommitted);
            self.engine.discard(uncommitted);
        }
        self.next = Some(stage);
        if let Some(builder) = &mut self.engine.builder {
            self.entrusted = (builder.changes_left(), !builder.is_idle());
            self.outlook.tiles().truncate(builder.tiles_left());
            self.errors.append(&mut builder.errors);
        }
    }
}
