//! Where and when a world's builder runs.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::thread;
use std::time::Duration;

use web_time::Instant;

use crate::WorldError;
use crate::builder::{Rebuilder, Requests, WorkLimit};
use crate::pool::{Pool, ResultSlot};
use crate::snapshot::Snapshot;

/// When a world builds its tiles. Every mode ends with the same tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Each update builds all that is pending.
    #[default]
    AtOnce,
    /// Each update builds one tile.
    TilePerFrame,
    /// Each update builds tiles until this time is up, and so can run over by about one tile.
    Budget(Duration),
    /// Threads of the world's own build the tiles, and an update only picks up their results.
    /// Dropping the world, or changing its mode, waits for the tiles in hand and ends the threads.
    Background {
        /// How many. With 0 there is one for each core.
        threads: usize,
    },
}

/// Results come back after this many tiles for each thread: some tens of milliseconds.
const TILES_PER_TRIP: usize = 256;
/// A slice of work on the search tables that a frame can bear, and one that holds up no change for long.
const TABLE_STEPS: [usize; 2] = [2000, 32_000];

type BuildResult = thread::Result<(Box<Rebuilder>, Snapshot)>;

/// Lends the builder to a pool and takes it back, so that nothing in it needs a lock.
pub(crate) struct BuildScheduler {
    mode: Mode,
    pool: Option<Pool>,
    /// `None` while it is away.
    pub builder: Option<Box<Rebuilder>>,
    trip: Option<ResultSlot<BuildResult>>,
}

impl BuildScheduler {
    pub fn new(builder: Rebuilder) -> Self {
        Self { mode: Mode::AtOnce, pool: None, builder: Some(Box::new(builder)), trip: None }
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Leaving a pool waits for its trip, which the next update collects.
    pub fn set_mode(&mut self, mode: Mode) -> Result<(), WorldError> {
        self.pool = match mode {
            _ if mode == self.mode => return Ok(()),
            Mode::Background { threads } => Some(Pool::new(threads)?),
            _ => None,
        };
        self.mode = mode;
        Ok(())
    }

    /// Runs the builder, which must be here. Gives the snapshot back unless it has gone to the pool.
    pub fn run(&mut self, mut snapshot: Snapshot, requests: Requests, to_the_end: bool) -> Option<Snapshot> {
        let (mut builder, limit) = (self.builder.take()?, self.limit(to_the_end));
        let Some(pool) = &self.pool else {
            builder.run(&mut snapshot, requests, limit);
            self.builder = Some(builder);
            return Some(snapshot);
        };
        self.trip = Some(pool.start(move || {
            let ran = catch_unwind(AssertUnwindSafe(|| builder.run(&mut snapshot, requests, limit)));
            ran.map(|()| (builder, snapshot))
        }));
        None
    }

    /// Takes the builder back if its trip is over, and gives the snapshot that it made.
    pub fn collect(&mut self, wait: bool) -> Option<Snapshot> {
        let outcome = self.trip.as_ref()?.take(wait)?;
        let (builder, snapshot) = outcome.unwrap_or_else(|panic| resume_unwind(panic));
        (self.builder, self.trip) = (Some(builder), None);
        Some(snapshot)
    }

    /// Freeing the tiles that a snapshot alone still has takes time, which a frame need not spend.
    pub fn discard(&self, snapshot: Snapshot) {
        if let Some(pool) = &self.pool {
            pool.rayon.spawn(move || drop(snapshot));
        }
    }

    fn limit(&self, to_the_end: bool) -> WorkLimit {
        let on_pool = self.pool.is_some();
        let (tiles, deadline) = match (self.mode, &self.pool) {
            _ if to_the_end => (usize::MAX, None),
            (_, Some(pool)) => (TILES_PER_TRIP * pool.rayon.current_num_threads(), None),
            (Mode::TilePerFrame, _) => (1, None),
            (Mode::Budget(time), _) => (usize::MAX, Instant::now().checked_add(time)),
            _ => (usize::MAX, None),
        };
        WorkLimit { tiles, deadline, table_steps: TABLE_STEPS[usize::from(on_pool)], on_pool }
    }
}
