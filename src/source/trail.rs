//! The paths that this process has consulted, for a watcher to know what a project depends on.
//! Any component may name a file, so they are gathered where files are found and read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

fn paths() -> MutexGuard<'static, Option<BTreeSet<PathBuf>>> {
    static PATHS: Mutex<Option<BTreeSet<PathBuf>>> = Mutex::new(None);
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Nothing is kept until this is called.
pub fn start() {
    *paths() = Some(BTreeSet::new());
}

/// `path` need not exist: that it appears may matter too.
pub fn consult(path: &Path) {
    paths().iter_mut().for_each(|paths| _ = paths.insert(path.to_owned()));
}

pub fn take() -> Vec<PathBuf> {
    paths().take().into_iter().flatten().collect()
}
