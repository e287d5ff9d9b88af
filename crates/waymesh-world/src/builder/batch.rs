//! Turns a batch of changes into a queue of tiles.

use std::mem;

use waymesh_core::TileKey;
use waymesh_core::sort::StableSort;

use super::groups::TileSets;
use super::jobs::{Job, TileTask};
use super::prepared::PreparedGeometry;
use super::{Focus, Rebuilder, WorkLimit};
use crate::component::Part;

impl Rebuilder {
    /// Finds the tiles that the waiting changes touch, and queues them. It may take several calls.
    pub(super) fn plan(&mut self, limit: WorkLimit) {
        let fresh = || (mem::take(&mut self.waiting), TileSets::default());
        let (mut requests, mut groups) = self.sorting.take().unwrap_or_else(fresh);
        while let Some((id, part)) = requests.changes.pop_first() {
            let prepared = part.map(|part| self.prepare(&part)).unwrap_or_default();
            let touched = self.inputs.set(id, prepared);
            let dependants: Vec<_> = touched.iter().flat_map(|&key| self.hiding.dependants(key)).collect();
            groups.join(touched.into_iter().chain(dependants));
            self.must_reveal = self.inputs.hides_unreached();
            if limit.is_overdue() && !requests.changes.is_empty() {
                self.sorting = Some((requests, groups));
                return;
            }
        }
        let moved_from = requests.focus.map(|focus| mem::replace(&mut self.focus, focus));
        for group in groups.into_lists() {
            group.iter().for_each(|&key| self.jump_links.note(key));
            self.queue(group, true);
        }
        if let Some(earlier) = moved_from {
            self.stream(&earlier);
            self.hiding.forget_unloaded(&self.inputs);
        }
        self.jobs.reverse();
        *self.queue_view.tiles() = self
            .jobs
            .iter()
            .filter(|job| matches!(job.task, TileTask::Build(_)))
            .map(|job| job.key)
            .collect();
    }

    /// A part that cannot be baked is left out, whatever had its id before.
    fn prepare(&mut self, part: &Part) -> Vec<PreparedGeometry> {
        let prepared = PreparedGeometry::all_of(part, &self.level.indexes);
        let prepared = prepared.map_err(|error| self.errors.push(error.into())).unwrap_or_default();
        if let (Part::Mesh(..), Some(first)) = (part, prepared.first()) {
            self.warnings.extend(first.geometry.skipped_triangles());
        }
        prepared
    }

    /// Queues the tiles that the focus loads or unloads, the nearest first.
    fn stream(&mut self, earlier: &Focus) {
        let (first, keys) = (self.jobs.len(), self.inputs.keys_near([earlier, &self.focus]));
        keys.into_iter().for_each(|key| self.queue([key], false));
        let distance =
            |key: TileKey| self.focus.distance(&self.level.indexes[key.agent_type].grid, key.coord);
        self.jobs[first..].stable_sort_by_cached_key(|job| (distance(job.key).map(f64::to_bits), job.key));
        self.jobs[first..].iter().for_each(|job| self.jump_links.note(job.key));
    }

    /// `has_changed` says that the group's tiles may hide other polygons, even if they are up to date.
    fn queue(&mut self, group: impl IntoIterator<Item = TileKey>, has_changed: bool) {
        let first = self.jobs.len();
        for key in group {
            let task = match self.inputs.take_action(key, &self.focus) {
                Some(action) => TileTask::Build(action),
                None if has_changed && self.hiding.may_hide_any(key) => TileTask::Show,
                None => continue,
            };
            self.pending.extend(matches!(task, TileTask::Build(_)).then_some(key));
            self.jobs.push(Job { key, task, ends_group: false });
        }
        // The group's last tile to be built then ends it.
        self.jobs[first..].stable_sort_by_key(|job| matches!(job.task, TileTask::Build(_)));
        if let Some(last) = self.jobs.last_mut() {
            last.ends_group = true;
        }
    }
}
