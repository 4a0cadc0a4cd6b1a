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
pub mod watch;
mod workers;

pub use metrics::Metrics;
pub use models::{DEFAULT_MODEL, ModelLimits, Models, Served};
pub use workers::{BATCH_CHARS, Overloaded, Parsed, Workers};
