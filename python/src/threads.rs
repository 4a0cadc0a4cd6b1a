//! Working without the GIL, in a process that may have been forked.
//!
//! A fork copies rayon's global pool without its threads, and work sent there would wait for ever.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::{MingbaiError, raised};

static CALLS_UNDER_WAY: AtomicUsize = AtomicUsize::new(0);
static IS_FORKED: AtomicBool = AtomicBool::new(false);
/// A call that was under way at the fork may have held a lock, which nothing will now release.
static IS_UNSAFE: AtomicBool = AtomicBool::new(false);
static POOL_OF_FORK: RwLock<Option<Arc<ThreadPool>>> = RwLock::new(None);

#[pyfunction]
pub fn after_fork() {
    IS_FORKED.store(true, Ordering::Relaxed);
    if CALLS_UNDER_WAY.load(Ordering::Relaxed) > 0 {
        IS_UNSAFE.store(true, Ordering::Relaxed);
    } else {
        // Dropping it would signal threads that are not there.
        std::mem::forget(POOL_OF_FORK.write().unwrap_or_else(PoisonError::into_inner).take());
    }
}

fn pool_of_fork() -> mingbai::Result<Arc<ThreadPool>> {
    let mut pool = POOL_OF_FORK.write().unwrap_or_else(PoisonError::into_inner);
    let start = || {
        ThreadPoolBuilder::new()
            .build()
            .map(Arc::new)
            .map_err(|error| mingbai::Error::backend("threads", error))
    };
    Ok(Arc::clone(match &mut *pool {
        Some(pool) => pool,
        none => none.insert(start()?),
    }))
}

pub fn detached<T: Send>(py: Python, work: impl FnOnce() -> mingbai::Result<T> + Send) -> PyResult<T> {
    if IS_UNSAFE.load(Ordering::Relaxed) {
        return Err(MingbaiError::new_err(
            "this process was forked while another thread was inside mingbai, so it cannot use mingbai; \
             fork before any thread does, or use the `spawn` start method",
        ));
    }
    CALLS_UNDER_WAY.fetch_add(1, Ordering::Relaxed);
    let outcome =
        py.detach(|| if IS_FORKED.load(Ordering::Relaxed) { pool_of_fork()?.install(work) } else { work() });
    CALLS_UNDER_WAY.fetch_sub(1, Ordering::Relaxed);
    py.check_signals()?;
    outcome.map_err(raised)
}
