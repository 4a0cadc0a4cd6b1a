//! What a component is, how stages are ordered, and the loop that runs them.

mod component;
mod flow;
mod loading;
pub mod prelude;
mod training;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use component::{Component, Configured, Kind, Stage, Trained};
pub use flow::{Datum, Flow, Material, run_order};
pub use loading::Loading;
pub use training::{Corpus, Training};

pub use crate::config::options;
use crate::doc::Doc;
use crate::error::Result;

/// Loaded stages, in the order in which they run.
#[derive(Default)]
pub struct Pipeline {
    stages: Vec<(Arc<str>, Box<dyn Stage>)>,
}

impl Pipeline {
    pub fn push(&mut self, name: &str, stage: Box<dyn Stage>) {
        self.stages.push((name.into(), stage));
    }

    pub fn stages(&self) -> impl Iterator<Item = (&Arc<str>, &dyn Stage)> {
        self.stages.iter().map(|(name, stage)| (name, &**stage))
    }

    /// Runs every stage, and returns how long each took.
    pub fn process(&self, docs: &mut [Doc]) -> Result<Vec<Duration>> {
        self.process_from(0, docs)
    }

    pub fn calls_out(&self, any_doc: &mut Doc) -> bool {
        self.stages().any(|(_, stage)| stage.call_out(any_doc).is_some())
    }

    /// Awaits the stages that ask other servers. Returns how many failed; each failure is logged.
    pub async fn call_out(&self, doc: &mut Doc) -> u64 {
        let mut failures = 0;
        for (name, stage) in &self.stages {
            let Some(call) = stage.call_out(doc) else { continue };
            if let Err(error) = call.await {
                tracing::warn!("{name} gave nothing: {error}");
                failures += 1;
            }
            sign(doc, name);
        }
        failures
    }

    fn process_from(&self, first: usize, docs: &mut [Doc]) -> Result<Vec<Duration>> {
        let mut times = Vec::with_capacity(self.stages.len());
        let mut started = Instant::now();
        for (name, stage) in self.stages().skip(first) {
            stage.process(docs)?;
            docs.iter_mut().for_each(|doc| sign(doc, name));
            let now = Instant::now();
            times.push(now - std::mem::replace(&mut started, now));
        }
        Ok(times)
    }
}

/// Credits the newest entities to the stage that has just run.
fn sign(doc: &mut Doc, stage: &Arc<str>) {
    for entity in &mut doc.entities {
        entity.extractor.get_or_insert_with(|| Arc::clone(stage));
    }
}
