//! Turning changes into navmeshes, a little at a time. It is the same on any thread.
//!
//! Changes are taken in batches, and a batch is finished before the next is begun. So each tile is
//! built once for any number of changes, and a result is never older than the tile that it replaces.

mod focus;
mod ground;
mod groups;
mod surveyor;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use rayon::prelude::*;
use waymesh_core::{Part, TileKey};
use waymesh_query::PreparedTile;

pub(crate) use focus::Focus;
use ground::{Action, Ground};
use groups::Groups;
use surveyor::Surveyor;

use crate::WorldError;
use crate::level::Level;
use crate::stage::Stage;

/// What each changed part now is, by id. A later change to a part replaces an earlier one.
pub(crate) type Changes = BTreeMap<u64, Option<Arc<Part>>>;

/// What has been asked of a world since the builder last heard.
#[derive(Default)]
pub(crate) struct Orders {
    pub changes: Changes,
    pub focus: Option<Focus>,
}

impl Orders {
    pub fn count(&self) -> usize {
        self.changes.len() + usize::from(self.focus.is_some())
    }
}

/// How much one [`Builder::run`] may do. It always does something.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub tiles: usize,
    pub deadline: Option<Instant>,
    pub survey_steps: usize,
    /// Whether it is on a pool of the world's own, where no frame waits for it.
    pub on_pool: bool,
}

impl Allowance {
    fn is_overdue(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// The tiles of the present batch, last first. A world reads it while its builder is away.
#[derive(Clone, Default)]
pub(crate) struct Outlook(Arc<Mutex<Vec<TileKey>>>);

impl Outlook {
    pub fn tiles(&self) -> MutexGuard<'_, Vec<TileKey>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Clone, Copy)]
struct Job {
    key: TileKey,
    action: Action,
    ends_group: bool,
}

pub(crate) struct Builder {
    level: Arc<Level>,
    ground: Ground,
    focus: Focus,
    /// For the next batch.
    waiting: Orders,
    /// The batch that is being sorted into tiles, and the tiles that it has touched so far.
    sorting: Option<(Orders, Groups)>,
    /// The batch that is being built, last first.
    jobs: Vec<Job>,
    /// The tiles of a group that is not yet whole.
    built: Vec<(TileKey, Option<PreparedTile>)>,
    surveyors: Vec<Surveyor>,
    pub outlook: Outlook,
    pub errors: Vec<WorldError>,
}

impl Builder {
    pub fn new(level: &Arc<Level>) -> Result<Self, WorldError> {
        let (waiting, sorting, jobs, built, outlook, errors) = Default::default();
        let (ground, focus) = (Ground::new(level)?, Focus::everywhere());
        let surveyors = level.indexes.iter().map(|_| Surveyor::default()).collect();
        Ok(Self {
            level: level.clone(),
            ground,
            focus,
            waiting,
            sorting,
            jobs,
            built,
            surveyors,
            outlook,
            errors,
        })
    }

    /// How many changes have still to be sorted into tiles.
    pub fn changes_left(&self) -> usize {
        self.waiting.count() + self.sorting.as_ref().map_or(0, |(orders, _)| orders.count().max(1))
    }

    pub fn tiles_left(&self) -> usize {
        self.jobs.len() + self.built.len()
    }

    pub fn is_idle(&self) -> bool {
        self.changes_left() + self.tiles_left() == 0
    }

    pub fn has_tables_to_renew(&self) -> bool {
        self.surveyors.iter().any(Surveyor::has_work)
    }

    /// Takes `orders`, and works on one batch. What it finishes goes into `stage`.
    pub fn run(&mut self, stage: &mut Stage, orders: Orders, allowance: Allowance) {
        let was_idle = self.is_idle() && orders.count() == 0;
        self.take(orders, stage);
        if self.jobs.is_empty() {
            self.plan(allowance);
        }
        self.build(stage, allowance);
        for (surveyor, navmesh) in self.surveyors.iter_mut().zip(&mut stage.navmeshes) {
            let has_time = allowance.on_pool || allowance.tiles == usize::MAX && allowance.deadline.is_none();
            if has_time && self.jobs.is_empty() && surveyor.is_outgrown(navmesh) {
                surveyor.survey_now(navmesh);
            } else if was_idle || !allowance.is_overdue() {
                surveyor.advance(navmesh, allowance.survey_steps, was_idle);
            }
            if allowance.on_pool {
                // The first query would otherwise have to find the islands.
                navmesh.island_count();
            }
        }
    }

    pub fn survey_now(&mut self, stage: &mut Stage) {
        self.surveyors.iter_mut().zip(&mut stage.navmeshes).for_each(|(it, navmesh)| it.survey_now(navmesh));
    }

    /// Links and placements need no tile, so they do not wait for a batch.
    fn take(&mut self, orders: Orders, stage: &mut Stage) {
        for (id, part) in orders.changes {
            if stage.fit(id, part.as_deref(), &mut self.errors) {
                self.surveyors.iter_mut().for_each(|surveyor| surveyor.note_changes(1));
            }
            self.waiting.changes.insert(id, part);
        }
        self.waiting.focus = orders.focus.or(self.waiting.focus.take());
    }

    fn plan(&mut self, allowance: Allowance) {
        let fresh = || (std::mem::take(&mut self.waiting), Groups::default());
        let (mut orders, mut groups) = self.sorting.take().unwrap_or_else(fresh);
        while let Some((id, part)) = orders.changes.pop_first() {
            match self.ground.set(id, part.as_deref()) {
                Ok(tiles) => groups.join(tiles),
                Err(error) => self.errors.push(error.into()),
            }
            if allowance.is_overdue() && !orders.changes.is_empty() {
                self.sorting = Some((orders, groups));
                return;
            }
        }
        let has_moved = orders.focus.map(|focus| self.focus = focus).is_some();
        groups.into_lists().for_each(|group| self.queue(group));
        if has_moved {
            self.stream();
        }
        self.jobs.reverse();
        *self.outlook.tiles() = self.jobs.iter().map(|job| job.key).collect();
    }

    /// Queues the tiles that the focus loads or unloads, the nearest first.
    fn stream(&mut self) {
        let (first, keys) = (self.jobs.len(), self.ground.keys().collect::<Vec<_>>());
        keys.into_iter().for_each(|key| self.queue([key]));
        let distance = |key: TileKey| self.focus.distance(&self.level.indexes[key.agent].grid, key.coord);
        self.jobs[first..].sort_by_cached_key(|job| (distance(job.key).map(f64::to_bits), job.key));
    }

    fn queue(&mut self, group: impl IntoIterator<Item = TileKey>) {
        let job =
            |key| Some(Job { key, action: self.ground.take_action(key, &self.focus)?, ends_group: false });
        self.jobs.extend(group.into_iter().filter_map(job));
        if let Some(last) = self.jobs.last_mut() {
            last.ends_group = true;
        }
    }

    fn build(&mut self, stage: &mut Stage, allowance: Allowance) {
        loop {
            let count = if allowance.deadline.is_some() { 1 } else { allowance.tiles };
            let mut jobs = self.jobs.split_off(self.jobs.len().saturating_sub(count));
            jobs.reverse();
            let build = |job: &Job| self.ground.build(job.key, job.action);
            let tiles: Vec<_> = if allowance.on_pool {
                jobs.par_iter().map(build).collect()
            } else {
                jobs.iter().map(build).collect()
            };
            let mut whole = 0;
            for (job, tile) in jobs.iter().zip(tiles) {
                // Ground that could not be rebuilt may be blocked by now, so it goes.
                self.built.push((job.key, tile.map_err(|error| self.errors.push(error)).unwrap_or_default()));
                whole = if job.ends_group { self.built.len() } else { whole };
            }
            self.built[..whole].iter().for_each(|(key, _)| self.surveyors[key.agent].note_changes(1));
            stage.swap_tiles(self.built.drain(..whole).collect());
            if self.jobs.is_empty() || allowance.deadline.is_none() || allowance.is_overdue() {
                return;
            }
        }
    }
}
