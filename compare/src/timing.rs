//! Best-of-several timing.

use std::time::Instant;

/// The least time that some work has taken, in seconds. Engines take turns within each round, so
/// that a slow spell of the machine falls on all of them.
#[derive(Clone, Copy)]
pub struct Best(pub f64);

impl Default for Best {
    fn default() -> Self {
        Self(f64::INFINITY)
    }
}

impl Best {
    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.0 = self.0.min(start.elapsed().as_secs_f64());
        result
    }
}
