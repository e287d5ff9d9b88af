//! Turning changes into navmeshes, a little at a time. It is the same on any thread.
//!
//! Changes are taken in batches, and a batch is finished before the next is begun. So each tile is
//! built once for any number of changes, and a result is never older than the tile that it replaces.

mod allowance;
mod focus;
mod ground;
mod groups;
mod leaps;
mod orders;
mod prepared;
mod surveyor;

use std::mem;
use std::sync::Arc;

use waymesh_bake::Warning;
use waymesh_core::{Part, TileKey};
use waymesh_query::PreparedTile;

pub(crate) use allowance::Allowance;
pub(crate) use focus::Focus;
use ground::{Action, Ground};
use groups::Groups;
use leaps::Leaps;
pub(crate) use orders::{Backlog, Changes, Orders, Outlook};
use prepared::Prepared;
use surveyor::Surveyor;

use crate::WorldError;
use crate::level::Level;
use crate::stage::Stage;

/// Keeps a busy world's surveys to about a tenth of the time that it spends on tiles.
const SURVEY_STEPS_PER_TILE: usize = 24;

#[derive(Clone, Copy)]
struct Job {
    key: TileKey,
    action: Action,
    ends_group: bool,
}

enum Built {
    /// The navmesh keeps its tile, and handles stay good.
    Same,
    Other(Option<PreparedTile>),
}

pub(crate) struct Builder {
    level: Arc<Level>,
    ground: Ground,
    leaps: Leaps,
    focus: Focus,
    /// For the next batch.
    waiting: Orders,
    /// The batch that is being sorted into tiles, and the tiles that it has touched so far.
    sorting: Option<(Orders, Groups)>,
    /// The batch that is being built, last first.
    jobs: Vec<Job>,
    /// The tiles of a group that is not yet whole.
    built: Vec<(TileKey, Built)>,
    surveyors: Vec<Surveyor>,
    /// Of all the level's ground, before any change.
    pub level_hash: u64,
    pub outlook: Outlook,
    pub warnings: Vec<Warning>,
    pub errors: Vec<WorldError>,
}

impl Builder {
    pub fn new(level: &Arc<Level>) -> Result<Self, WorldError> {
        let (waiting, sorting, jobs, built, outlook, errors) = Default::default();
        let ground = Ground::new(level)?;
        Ok(Self {
            level: level.clone(),
            leaps: Leaps::new(level),
            focus: Focus::everywhere(),
            surveyors: level.indexes.iter().map(|_| Surveyor::default()).collect(),
            level_hash: ground.hash(),
            warnings: ground.warnings()?,
            ground,
            waiting,
            sorting,
            jobs,
            built,
            outlook,
            errors,
        })
    }

    /// Takes over the navmeshes that `earlier` made of an earlier bake. `changes` are to the new level.
    /// The tiles that differ will appear together.
    pub fn succeed(&mut self, earlier: &mut Self, changes: Changes, focus: Focus) {
        let unfinished = earlier.jobs.iter().map(|job| job.key).chain(earlier.built.iter().map(|it| it.0));
        self.ground.succeed(&earlier.ground, unfinished);
        self.leaps.succeed(&mut earlier.leaps);
        mem::swap(&mut self.surveyors, &mut earlier.surveyors);
        let mut groups = Groups::default();
        groups.join(self.ground.keys());
        self.sorting = Some((Orders { changes, focus: Some(focus) }, groups));
    }

    pub fn backlog(&self) -> Backlog {
        Backlog {
            changes: self.waiting.count()
                + self.sorting.as_ref().map_or(0, |(orders, _)| orders.count().max(1)),
            tiles: self.jobs.len() + self.built.len(),
            link_searches: self.leaps.due_count(),
        }
    }

    pub fn has_tables_to_renew(&self) -> bool {
        self.surveyors.iter().any(Surveyor::has_work)
    }

    /// Takes `orders`, and works on one batch. What it finishes goes into `stage`.
    pub fn run(&mut self, stage: &mut Stage, orders: Orders, allowance: Allowance) {
        let was_idle = self.backlog().is_empty() && orders.count() == 0;
        self.take(orders, stage);
        if self.sorting.is_some() || self.jobs.is_empty() && self.leaps.due_count() == 0 {
            self.plan(allowance);
        }
        let mut done = 0;
        while self.sorting.is_none()
            && let count @ 1.. = allowance.next_round(done)
        {
            done += match (self.jobs.len(), self.leaps.due_count()) {
                (0, 0) => break,
                (0, _) => self.renew_links(count, stage, allowance),
                _ => self.build(count, stage, allowance),
            };
        }
        self.tend_tables(stage, allowance, (!was_idle).then_some(done));
        stage.news.warnings.extend(self.warnings.drain(..).map(|warning| warning.to_string()));
        stage.news.tidy();
    }

    pub fn survey_now(&mut self, stage: &mut Stage) {
        self.surveyors.iter_mut().zip(&mut stage.navmeshes).for_each(|(it, navmesh)| it.survey_now(navmesh));
    }

    /// Links and placements need no tile, so they do not wait for a batch.
    fn take(&mut self, orders: Orders, stage: &mut Stage) {
        for (id, part) in orders.changes {
            match stage.fit(id, part.as_deref()) {
                Ok(changed) => self.surveyors.iter_mut().for_each(|it| it.note_changes(changed.into())),
                Err(error) => self.errors.push(error.into()),
            }
            self.waiting.changes.insert(id, part);
        }
        self.waiting.focus = orders.focus.or(self.waiting.focus.take());
    }

    fn plan(&mut self, allowance: Allowance) {
        let fresh = || (mem::take(&mut self.waiting), Groups::default());
        let (mut orders, mut groups) = self.sorting.take().unwrap_or_else(fresh);
        while let Some((id, part)) = orders.changes.pop_first() {
            let prepared = part.map(|part| self.prepare(&part)).unwrap_or_default();
            groups.join(self.ground.set(id, prepared));
            if allowance.is_overdue() && !orders.changes.is_empty() {
                self.sorting = Some((orders, groups));
                return;
            }
        }
        let moved_from = orders.focus.map(|focus| mem::replace(&mut self.focus, focus));
        for group in groups.into_lists() {
            group.iter().for_each(|&key| self.leaps.note(key));
            self.queue(group);
        }
        if let Some(earlier) = moved_from {
            self.stream(&earlier);
        }
        self.jobs.reverse();
        *self.outlook.tiles() = self.jobs.iter().map(|job| job.key).collect();
    }

    /// A part that cannot be baked is left out, whatever had its id before.
    fn prepare(&mut self, part: &Part) -> Vec<Prepared> {
        let prepared = Prepared::all_of(part, &self.level.indexes);
        let prepared = prepared.map_err(|error| self.errors.push(error.into())).unwrap_or_default();
        if let (Part::Mesh(..), Some(first)) = (part, prepared.first()) {
            self.warnings.extend(first.geometry.skipped_triangles());
        }
        prepared
    }

    /// Queues the tiles that the focus loads or unloads, the nearest first.
    fn stream(&mut self, earlier: &Focus) {
        let (first, keys) = (self.jobs.len(), self.ground.keys_near([earlier, &self.focus]));
        keys.into_iter().for_each(|key| self.queue([key]));
        let distance =
            |key: TileKey| self.focus.distance(&self.level.indexes[key.agent_type].grid, key.coord);
        self.jobs[first..].sort_by_cached_key(|job| (distance(job.key).map(f64::to_bits), job.key));
        self.jobs[first..].iter().for_each(|job| self.leaps.note(job.key));
    }

    fn queue(&mut self, group: impl IntoIterator<Item = TileKey>) {
        let job =
            |key| Some(Job { key, action: self.ground.take_action(key, &self.focus)?, ends_group: false });
        self.jobs.extend(group.into_iter().filter_map(job));
        if let Some(last) = self.jobs.last_mut() {
            last.ends_group = true;
        }
    }

    /// Builds up to `count` tiles, and says how many. Whole groups go into `stage`.
    fn build(&mut self, count: usize, stage: &mut Stage, allowance: Allowance) -> usize {
        let jobs: Vec<_> = self.jobs.drain(self.jobs.len().saturating_sub(count)..).rev().collect();
        let results = allowance.map(&jobs, |job| {
            let tile = self.ground.build(job.key, job.action)?;
            let is_same = tile.as_ref() == stage.tile(job.key);
            Ok(if is_same { Built::Same } else { Built::Other(tile.map(PreparedTile::from)) })
        });
        let mut whole = 0;
        for (job, result) in jobs.iter().zip(results) {
            // Ground that could not be rebuilt may be blocked by now, so it goes.
            let built = result.map_err(|error| self.errors.push(error)).unwrap_or(Built::Other(None));
            self.built.push((job.key, built));
            whole = if job.ends_group { self.built.len() } else { whole };
        }
        let changed = |(key, built)| if let Built::Other(tile) = built { Some((key, tile)) } else { None };
        let tiles: Vec<_> = self.built.drain(..whole).filter_map(changed).collect();
        tiles.iter().for_each(|(key, _)| self.surveyors[key.agent_type].note_changes(1));
        stage.swap_tiles(tiles);
        jobs.len()
    }

    /// Searches up to `count` tiles for links, and says how many it has seen to.
    fn renew_links(&mut self, count: usize, stage: &mut Stage, allowance: Allowance) -> usize {
        let keys = self.leaps.take_due(count, &self.ground, stage);
        let results = allowance.map(&keys, |&key| self.leaps.find(key, &self.ground, stage));
        for (&key, result) in keys.iter().zip(results) {
            let links = result.map_err(|error| self.errors.push(error)).unwrap_or_default();
            self.surveyors[key.agent_type].note_changes(usize::from(!links.is_empty()));
            self.errors.extend(self.leaps.place(key, links, stage).err().map(Into::into));
        }
        keys.len()
    }

    /// `done` is how many tiles this run has seen to, or `None` if it was idle.
    fn tend_tables(&mut self, stage: &mut Stage, allowance: Allowance, done: Option<usize>) {
        let steps = done.map_or(allowance.survey_steps, |done| SURVEY_STEPS_PER_TILE * done.max(1));
        let was_idle = done.is_none();
        let is_between_batches = self.jobs.is_empty() && self.leaps.due_count() == 0;
        for (surveyor, navmesh) in self.surveyors.iter_mut().zip(&mut stage.navmeshes) {
            if !allowance.is_tight() && is_between_batches && surveyor.is_outgrown(navmesh) {
                surveyor.survey_now(navmesh);
            } else if was_idle || !allowance.is_overdue() {
                surveyor.advance(navmesh, steps, was_idle);
            }
            if allowance.on_pool {
                // The first query would otherwise have to find the islands.
                navmesh.island_count();
            }
        }
    }
}
