//! A Rasa-compatible NLU engine, Chinese first.

pub mod archive;
mod cache;
pub mod cli;
mod components;
pub mod config;
pub mod data;
pub mod doc;
mod encoder;
mod engine;
pub mod error;
pub mod eval;
mod http;
mod learn;
mod math;
mod nn;
mod onnx;
pub mod pipeline;
mod progress;
mod quantities;
mod serving;
pub mod source;
pub mod text;
pub mod wire;

pub use engine::{Engine, Model, Project, ProjectPaths, Shortcut};
pub use error::{Error, Result};

/// Property tests run the same cases every time.
#[cfg(test)]
fn seeded_cases() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}

// KNOB
fn knob(name: &str, default: f32) -> f32 {
    static KNOBS: std::sync::LazyLock<Vec<(String, f32)>> = std::sync::LazyLock::new(|| {
        std::env::vars()
            .filter_map(|(k, v)| Some((k.strip_prefix("K_")?.to_owned(), v.parse().ok()?)))
            .collect()
    });
    KNOBS.iter().find(|(k, _)| k == name).map_or(default, |(_, v)| *v)
}
