//! Where downloads, and what is computed from them, are kept between runs.

use std::path::PathBuf;

/// `MINGBAI_CACHE`, or `mingbai` in the user's cache folder.
pub fn folder() -> PathBuf {
    let chosen = std::env::var_os("MINGBAI_CACHE").filter(|path| !path.is_empty());
    chosen.map_or_else(|| dirs::cache_dir().unwrap_or_else(|| ".cache".into()).join("mingbai"), PathBuf::from)
}
