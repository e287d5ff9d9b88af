//! Turning changes into navmeshes, a little at a time. It is the same on any thread.
//!
//! Changes are taken in batches, and a batch is finished before the next is begun. So each tile is
//! built once for any number of changes, and a result is never older than the tile that it replaces.
//!
//! [`Rebuilder::run`] is the loop: `batch` queues tiles, `jobs` builds them, and `jump_links` and
//! `tables` then catch up. `inputs` keeps the hash of what each tile was last built from, so a
//! tile whose hash is the folder's again is read and not baked.

mod batch;
mod culling;
mod first_bake;
mod focus;
mod groups;
mod hiding;
mod inputs;
mod jobs;
mod jump_links;
mod limit;
mod prepared;
mod requests;
mod tables;
mod unreached;

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use waymesh_bake::Warning;
use waymesh_core::{Link, TileKey};

use culling::Culling;
pub(crate) use focus::Focus;
use groups::TileSets;
use hiding::Hiding;
use inputs::Inputs;
use jobs::Job;
use jump_links::JumpLinks;
pub(crate) use limit::WorkLimit;
pub(crate) use requests::{Backlog, BatchQueue, Changes, Requests};
use tables::TableKeeper;

use crate::WorldError;
use crate::component::Part;
use crate::level::BaseLevel;
use crate::snapshot::Snapshot;

pub(crate) struct Rebuilder {
    level: Arc<BaseLevel>,
    inputs: Inputs,
    jump_links: JumpLinks,
    hiding: Hiding,
    /// For each agent type of a scene whose seed points have still to be followed, the first last.
    cullings: Vec<Culling>,
    /// The level's links that start on ground which is kept for some agent type, until the others are left out.
    kept_links: Option<Vec<Link>>,
    /// The ids of those others.
    hidden_links: BTreeSet<u64>,
    /// The links that the game has added or changed, by id.
    own_links: BTreeMap<u64, Link>,
    /// Whether the hidden ground that the game's changes join must be found again.
    must_reveal: bool,
    focus: Focus,
    /// For the next batch.
    waiting: Requests,
    /// The batch that is being sorted into tiles, and the tiles that it has touched so far.
    sorting: Option<(Requests, TileSets)>,
    /// The batch that is being built, last first.
    jobs: Vec<Job>,
    /// The tiles whose jobs are done, and how many of them are of whole groups.
    built: Vec<TileKey>,
    whole: usize,
    /// The tiles that are queued to be built, or are built and not yet shown.
    pending: FxHashSet<TileKey>,
    table_keepers: Vec<TableKeeper>,
    /// Of all the level's ground, before any change.
    pub level_hash: u64,
    pub queue_view: BatchQueue,
    pub warnings: Vec<Warning>,
    pub errors: Vec<WorldError>,
}

impl Rebuilder {
    pub fn new(level: &Arc<BaseLevel>) -> Result<Self, WorldError> {
        let (waiting, sorting, jobs, built, queue_view, errors) = Default::default();
        let (hiding, hidden_links, own_links, must_reveal, whole, pending) = Default::default();
        let inputs = Inputs::new(level)?;
        let unculled = (0..level.indexes.len()).rev().filter(|_| level.unculled.is_some());
        Ok(Self {
            level: level.clone(),
            jump_links: JumpLinks::new(level),
            cullings: unculled.map(|agent| Culling::new(level, agent, &inputs)).collect::<Result<_, _>>()?,
            kept_links: Some(if level.unculled.is_some() { Vec::new() } else { level.kept_links.concat() }),
            focus: Focus::everywhere(),
            hiding,
            hidden_links,
            own_links,
            must_reveal,
            whole,
            pending,
            table_keepers: level.indexes.iter().map(|_| TableKeeper::default()).collect(),
            level_hash: inputs.hash(),
            warnings: inputs.warnings()?,
            inputs,
            waiting,
            sorting,
            jobs,
            built,
            queue_view,
            errors,
        })
    }

    /// Takes over the navmeshes that `earlier` made of an earlier bake. `changes` are to the new level.
    /// The tiles that differ will appear together.
    pub fn succeed(&mut self, earlier: &mut Self, changes: Changes, focus: Focus) {
        #[allow(clippy::disallowed_methods, reason = "each is only marked")]
        self.inputs.succeed(&earlier.inputs, earlier.pending.iter().copied());
        self.hiding.succeed(&mut earlier.hiding, &self.inputs);
        self.hidden_links = mem::take(&mut earlier.hidden_links);
        changes.iter().for_each(|(&id, part)| self.note_link(id, part.as_deref()));
        self.jump_links.succeed(&mut earlier.jump_links);
        mem::swap(&mut self.table_keepers, &mut earlier.table_keepers);
        self.table_keepers.iter_mut().for_each(TableKeeper::note_new_bake);
        let mut groups = TileSets::default();
        groups.join(self.inputs.keys());
        self.sorting = Some((Requests { changes, focus: Some(focus) }, groups));
    }

    pub fn backlog(&self) -> Backlog {
        Backlog {
            changes: self.waiting.count()
                + self.sorting.as_ref().map_or(0, |(requests, _)| requests.count().max(1))
                + usize::from(self.pending.is_empty() && self.has_tiles_to_show()),
            tiles: self.pending.len(),
            link_searches: self.jump_links.due_count(),
        }
    }

    fn has_tiles_to_show(&self) -> bool {
        self.must_reveal || !(self.jobs.is_empty() && self.built.is_empty())
    }

    pub fn has_a_survey_to_do(&self) -> bool {
        self.table_keepers.iter().any(TableKeeper::has_a_survey_to_do)
    }

    /// Takes `requests`, and works on one batch. What it finishes goes into `snapshot`.
    pub fn run(&mut self, snapshot: &mut Snapshot, requests: Requests, limit: WorkLimit) {
        self.take(requests, snapshot);
        let mut done = self.cull(snapshot, limit);
        if !self.cullings.is_empty() {
            return;
        }
        self.leave_out_hidden_links(snapshot);
        if self.sorting.is_some() || !self.has_tiles_to_show() && self.jump_links.due_count() == 0 {
            self.plan(limit);
        }
        while self.sorting.is_none()
            && let count @ 1.. = limit.next_round(done)
        {
            done += match (self.has_tiles_to_show(), self.jump_links.due_count()) {
                (false, 0) => break,
                (false, _) => self.renew_links(count, snapshot, limit),
                (true, _) => self.build(count, snapshot, limit),
            };
        }
        if self.backlog().is_empty() {
            self.inputs.forget_first_tiles();
        }
        self.tend_tables(snapshot, limit, done);
        snapshot.diff.warnings.extend(self.warnings.drain(..).map(|warning| warning.to_string()));
        snapshot.diff.tidy();
    }

    pub fn survey_now(&mut self, snapshot: &mut Snapshot) {
        self.table_keepers
            .iter_mut()
            .zip(&mut snapshot.navmeshes)
            .for_each(|(it, navmesh)| it.survey_now(navmesh));
    }

    /// Links and placements need no tile, so they do not wait for a batch.
    fn take(&mut self, requests: Requests, snapshot: &mut Snapshot) {
        for (id, part) in requests.changes {
            self.note_link(id, part.as_deref());
            let is_hidden = self.hidden_links.contains(&id) && !self.own_links.contains_key(&id);
            match snapshot.fit(id, part.as_deref().filter(|_| !is_hidden)) {
                Ok(changed) => self.table_keepers.iter_mut().for_each(|it| it.note_changes(changed.into())),
                Err(error) => self.errors.push(error.into()),
            }
            self.waiting.changes.insert(id, part);
        }
        self.waiting.focus = requests.focus.or(self.waiting.focus.take());
    }

    fn note_link(&mut self, id: u64, part: Option<&Part>) {
        match part {
            Some(Part::Link(link)) if self.level.parts.get(&id).map(Arc::as_ref) != part => {
                self.own_links.insert(id, *link)
            }
            _ => self.own_links.remove(&id),
        };
    }

    /// Searches up to `count` tiles for links, and says how many it has seen to.
    fn renew_links(&mut self, count: usize, snapshot: &mut Snapshot, limit: WorkLimit) -> usize {
        let keys = self.jump_links.take_due(count, &self.inputs, snapshot);
        let results = limit.map(&keys, |&key| self.jump_links.find(key, &self.inputs, snapshot));
        for (&key, result) in keys.iter().zip(results) {
            let links = result.map_err(|error| self.errors.push(error)).unwrap_or_default();
            self.table_keepers[key.agent_type].note_changes(usize::from(!links.is_empty()));
            self.errors.extend(self.jump_links.place(key, links, snapshot).err().map(Into::into));
        }
        keys.len()
    }

    /// `done` is how many tiles this run has seen to.
    fn tend_tables(&mut self, snapshot: &mut Snapshot, limit: WorkLimit, done: usize) {
        let is_between_batches =
            self.sorting.is_none() && !self.has_tiles_to_show() && self.jump_links.due_count() == 0;
        let navmeshes = snapshot.navmeshes.iter_mut().zip(&self.level.indexes);
        for (keeper, (navmesh, index)) in self.table_keepers.iter_mut().zip(navmeshes) {
            if let Some(store) = self
                .level
                .store
                .as_ref()
                .filter(|_| is_between_batches && navmesh.polygons().next().is_some())
            {
                self.errors
                    .extend(keeper.read_once(navmesh, store, &index.agent_type_name).err().map(Into::into));
            }
            keeper.advance(navmesh, limit, done, is_between_batches);
            if limit.on_pool {
                // The first query would otherwise have to find the islands.
                navmesh.island_count();
            }
        }
    }
}
