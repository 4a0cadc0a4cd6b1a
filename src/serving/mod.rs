//! What a server does apart from HTTP: holding models, batching messages, and training beside them.

#[cfg(feature = "s3")]
mod bucket;
pub mod child;
mod download;
pub mod jobs;
pub mod memory;
mod metrics;
mod models;
pub mod remote;
mod stamp;
pub mod watch;
mod workers;

pub use metrics::Metrics;
pub use models::{DEFAULT_MODEL, ModelLimits, Models, Served};
pub use workers::{Overloaded, Parsed, Workers};

/// Reads a flag's number of seconds.
pub fn seconds(text: &str) -> Result<std::time::Duration, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds| (1e-6..=1e7).contains(seconds))
        .map(std::time::Duration::from_secs_f64)
        .ok_or("expected a positive number of seconds")
}
