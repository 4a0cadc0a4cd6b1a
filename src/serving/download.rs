//! A model that came from elsewhere.

use std::time::Duration;

use crate::error::{Error, Result};

pub const TIMEOUT: Duration = Duration::from_secs(300);

pub struct Download {
    pub file: String,
    /// Its ETag.
    pub tag: Option<String>,
    pub bytes: Vec<u8>,
}

pub fn failure(problem: impl std::fmt::Display) -> Error {
    Error::download("the model", problem)
}

pub fn check_size(size: u64, limit: u64) -> Result<()> {
    (size <= limit).ok_or_else(|| failure("it is larger than --max-model-bytes"))
}
