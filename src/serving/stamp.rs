use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// What changes when a file does. Asking the disk works on mounted and shared folders too, where
/// change events do not.
#[derive(Clone, PartialEq, Eq)]
pub struct Stamp {
    pub path: PathBuf,
    size: u64,
    pub modified: SystemTime,
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok()?;
        Some(Self { path: path.to_owned(), size: file.len(), modified: file.modified().ok()? })
    }
}
