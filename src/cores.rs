//! Lends idle cores to a lone message. Under load each thread keeps to its own work.

use std::num::NonZero;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

static PARSING: AtomicUsize = AtomicUsize::new(0);
static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));

/// Not rayon's global pool, where a short message could wait behind long work.
static POOL: LazyLock<Option<ThreadPool>> =
    LazyLock::new(|| ThreadPoolBuilder::new().thread_name(|_| "assist".to_owned()).build().ok());

/// Counts its thread as parsing, for as long as it lives.
pub struct Busy(());

impl Busy {
    pub fn begin() -> Self {
        PARSING.fetch_add(1, Ordering::Relaxed);
        Self(())
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        PARSING.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Whether every thread that is parsing could have a second core.
fn are_idle() -> bool {
    2 * PARSING.load(Ordering::Relaxed).max(1) <= *CORES
}

/// Runs `work` where [`map`] can share it out. A pool's threads hand each other work without going to
/// sleep in between, so the move pays only once.
pub fn with_idle<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    if rayon::current_thread_index().is_none()
        && are_idle()
        && let Some(pool) = &*POOL
    {
        return pool.install(work);
    }
    work()
}

/// Maps `items` side by side if cores are idle, and in turn otherwise.
pub fn map<'a, I: Sync, T: Send>(items: &'a [I], work: impl Fn(&'a I) -> T + Send + Sync) -> Vec<T> {
    if rayon::current_thread_index().is_some() && are_idle() {
        items.par_iter().map(work).collect()
    } else {
        items.iter().map(work).collect()
    }
}

/// Has each thread that may have lent a hand run `chore`, when it is next free.
#[cfg(feature = "server")]
pub fn tell_all(chore: fn()) {
    rayon::spawn_broadcast(move |_| chore());
    LazyLock::get(&POOL).into_iter().flatten().for_each(|pool| pool.spawn_broadcast(move |_| chore()));
}
