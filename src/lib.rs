//! A Rasa-compatible NLU engine, Chinese first.
//!
//! An [`Engine`] trains a [`Project`] into an [`archive::Archive`], and loads that as a [`Model`].
//!
//! ```no_run
//! # fn main() -> mingbai::Result<()> {
//! let engine = mingbai::Engine::default();
//! let project = mingbai::ProjectPaths::default().read()?;
//! let archive = engine.train(&project.config, project.data, &|note| eprintln!("{note}"))?;
//! let doc = engine.load(&archive)?.parse("明天上海天气怎么样")?;
//! println!("{}", mingbai::wire::Reply::from(&doc).to_json());
//! # Ok(())
//! # }
//! ```
//!
//! To add a stage of your own, implement [`pipeline::Component`] and call [`Engine::register`].

pub mod archive;
#[cfg(all(feature = "cli", feature = "remote"))]
mod augment;
mod cache;
#[cfg(feature = "cli")]
pub mod cli;
mod components;
pub mod config;
mod cores;
pub mod data;
mod discourse;
pub mod doc;
mod encoder;
mod engine;
pub mod error;
pub mod eval;
mod features;
#[cfg(feature = "server")]
mod http;
mod intent;
mod lexical;
mod linear;
#[cfg(feature = "remote")]
mod llm;
mod math;
#[cfg(feature = "server")]
mod message_log;
mod network;
mod nn;
mod onnx;
pub mod pipeline;
mod progress;
mod quantities;
mod rasa;
#[cfg(feature = "server")]
mod review;
#[cfg(feature = "server")]
mod serving;
pub mod source;
mod tagging;
pub mod text;
pub mod wire;

pub use engine::{Engine, Model, Project, ProjectPaths};
pub use error::{Error, Result};
pub use onnx::use_onnx_runtime;

/// Property tests run the same cases every time.
#[cfg(test)]
fn seeded_cases() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
