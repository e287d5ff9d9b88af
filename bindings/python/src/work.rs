//! Long calls: on all cores, without the GIL, and until Ctrl-C.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::OrRaise;

const BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(20);

/// A panic has already reached Python as an exception, so a lock that it poisoned is only a lock.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A child of `multiprocessing` has its parent's pool without the threads, so each process makes its own.
pub fn pool() -> PyResult<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
    let (mut latest, process) = (lock(&POOL), std::process::id());
    Ok(match *latest {
        Some((owner, pool)) if owner == process => pool,
        _ => latest.insert((process, Box::leak(Box::new(ThreadPoolBuilder::new().build().or_raise()?)))).1,
    })
}

/// Runs `work` on the pool. If a signal's handler raises, this does so at once, and sets the flag for `work` to see.
pub fn interruptibly<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(&AtomicBool) -> T + Send + 'static,
) -> PyResult<T> {
    let ((sender, receiver), stop) = (channel(), Arc::new(AtomicBool::new(false)));
    let (receiver, seen) = (Mutex::new(receiver), stop.clone());
    pool()?.spawn(move || _ = catch_unwind(AssertUnwindSafe(move || sender.send(work(&seen)))));
    loop {
        match py.detach(|| lock(&receiver).recv_timeout(BETWEEN_SIGNAL_CHECKS)) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => {
                py.check_signals().inspect_err(|_| stop.store(true, Relaxed))?
            }
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("Waymesh has a fault; see standard error"));
            }
        }
    }
}
