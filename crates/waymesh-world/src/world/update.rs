//! A world's frame: handing changes to the builder, and letting its results take effect.

use std::mem;

use waymesh_core::TileKey;
use waymesh_core::sort::StableSort;
use waymesh_query::NavMesh;

use super::World;
use crate::builder::Rebuilder;
use crate::snapshot::{Snapshot, SnapshotDiff};
use crate::{Mode, WorldError};

/// What has been asked of a world, and has not taken effect.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pending {
    /// How many changes have not yet been traced to their tiles.
    pub changes: usize,
    /// The tiles that are being built, loaded or unloaded, or that wait for a commit, in order.
    pub tiles: Vec<TileKey>,
    /// How many tiles have still to have their generated links renewed.
    pub link_searches: usize,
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
        let newest = self.next.as_ref().unwrap_or(&self.current);
        let needs_upkeep = newest.navmeshes.iter().any(NavMesh::needs_upkeep);
        let has_work = |it: &Rebuilder| self.has_work() || needs_upkeep || it.has_a_survey_to_do();
        if self.scheduler.builder.as_deref().is_some_and(has_work) {
            self.dispatch(false);
        }
    }

    /// Lets the results that are ready take effect. All the tiles of one change do so together.
    ///
    /// # Errors
    /// A tile could not be read or baked, and has been left out, or a mesh was too large to bake.
    /// All else has taken effect, and the world goes on.
    pub fn commit(&mut self) -> Result<(), WorldError> {
        self.current.diff = SnapshotDiff::default();
        let replaced = self.next.take().map(|next| mem::replace(&mut self.current, next));
        self.snapshots.publish(&self.current.navmeshes);
        replaced.into_iter().for_each(|snapshot| self.scheduler.discard(snapshot));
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

    /// As [`finish`](Self::finish), but it also makes the search tables afresh, which updates
    /// otherwise do in their spare time.
    ///
    /// # Errors
    /// As for [`commit`](Self::commit).
    pub fn survey(&mut self) -> Result<(), WorldError> {
        self.build_all();
        self.collect(true);
        let mut snapshot = self.next.take().unwrap_or_else(|| self.current.fork());
        self.scheduler.builder.iter_mut().for_each(|builder| builder.survey_now(&mut snapshot));
        self.next = Some(snapshot);
        self.commit()
    }

    /// Whether every change has taken effect.
    pub fn is_settled(&self) -> bool {
        !self.has_work() && self.next.as_ref().is_none_or(|next| !next.diff.is_visible)
    }

    /// What has not taken effect yet.
    pub fn pending(&self) -> Pending {
        let mut tiles = self.queue_view.tiles().clone();
        tiles.extend(self.next.iter().flat_map(|next| &next.diff.tiles));
        tiles.stable_sort();
        tiles.dedup();
        Pending {
            changes: self.requests.count() + self.backlog.changes,
            tiles,
            link_searches: self.backlog.link_searches,
        }
    }

    /// The tiles that the last commit replaced, loaded or removed, in order. One that is rebuilt and comes
    /// out the same stays in place.
    pub fn changed_tiles(&self) -> &[TileKey] {
        &self.current.diff.tiles
    }

    /// What a bake would warn of in the meshes that the last commit took up, such as floors that face down.
    pub fn warnings(&self) -> &[String] {
        &self.current.diff.warnings
    }

    fn has_work(&self) -> bool {
        self.requests.count() > 0 || !self.backlog.is_empty()
    }

    fn build_all(&mut self) {
        while self.has_work() {
            self.collect(true);
            if self.has_work() {
                self.dispatch(true);
            }
        }
    }

    /// Sends the builder, which must be here, to work on a copy of the newest snapshot.
    fn dispatch(&mut self, to_the_end: bool) {
        self.backlog.changes += self.requests.count();
        let snapshot = self.next.as_ref().unwrap_or(&self.current).fork();
        if let Some(snapshot) = self.scheduler.run(snapshot, mem::take(&mut self.requests), to_the_end) {
            self.receive(snapshot);
        }
    }

    pub(super) fn collect(&mut self, wait: bool) {
        if let Some(snapshot) = self.scheduler.collect(wait) {
            self.receive(snapshot);
        }
    }

    fn receive(&mut self, mut snapshot: Snapshot) {
        for edit in mem::take(&mut self.overtaken) {
            self.errors
                .extend(edit.copy(&self.level, &self.parts, &self.gates, &self.prefabs, &mut snapshot).err());
        }
        if let Some(mut uncommitted) = self.next.take() {
            snapshot.diff.absorb(mem::take(&mut uncommitted.diff));
            self.scheduler.discard(uncommitted);
        }
        self.next = Some(snapshot);
        if let Some(builder) = &mut self.scheduler.builder {
            self.backlog = builder.backlog();
            self.queue_view.tiles().truncate(self.backlog.tiles);
            self.errors.append(&mut builder.errors);
        }
    }
}
