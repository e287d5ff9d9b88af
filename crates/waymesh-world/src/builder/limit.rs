//! How much a builder may do at a time.

use web_time::Instant;

/// The bounds of one [`Rebuilder::run`](super::Rebuilder::run). It always does something.
#[derive(Clone, Copy)]
pub(crate) struct WorkLimit {
    pub tiles: usize,
    pub deadline: Option<Instant>,
    /// For the search tables, in a run that builds no tile.
    pub table_steps: usize,
    /// Whether it is on a pool of the world's own, where no frame waits for it.
    pub on_pool: bool,
}

impl WorkLimit {
    pub fn is_overdue(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// How many tiles to take on in the next round, or 0 to stop, with `done` of them behind.
    pub fn next_round(&self, done: usize) -> usize {
        match self.deadline {
            Some(_) => usize::from(done == 0 || !self.is_overdue()),
            None => self.tiles.saturating_sub(done),
        }
    }

    /// In parallel on the world's own pool, and never on rayon's global one.
    pub fn map<T: Sync, U: Send>(&self, items: &[T], work: impl Fn(&T) -> U + Sync + Send) -> Vec<U> {
        waymesh_build::map(items, self.on_pool, work)
    }
}
