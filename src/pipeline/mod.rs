//! What a component is, how stages are ordered, and the loop that runs them.

mod component;
mod flow;
mod loading;
pub mod prelude;
mod training;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::OptionFuture;
use itertools::Itertools;

pub use component::{Component, Configured, Earlier, Kind, Stage, Trained};
pub use flow::{Datum, Flow, Material, run_order};
pub use loading::{Loading, Purpose};
pub use training::{Corpus, Training};

pub use crate::config::options;
use crate::doc::{Doc, Progress, Route};
use crate::error::{Error, Result};

/// How a stage's call to another server went.
#[cfg_attr(not(feature = "server"), expect(dead_code, reason = "only a server counts calls"))]
pub(crate) struct Call {
    pub stage: Arc<str>,
    pub has_failed: bool,
}

/// Loaded stages, in the order in which they run.
#[derive(Default)]
pub struct Pipeline {
    stages: Vec<(Arc<str>, Box<dyn Stage>)>,
}

impl Pipeline {
    pub fn push(&mut self, name: &str, stage: Box<dyn Stage>) {
        self.stages.push((name.into(), stage));
    }

    pub fn stages(&self) -> impl ExactSizeIterator<Item = (&Arc<str>, &dyn Stage)> {
        self.stages.iter().map(|(name, stage)| (name, &**stage))
    }

    /// Runs the docs until each is done or waits for another server, and adds to each stage's time.
    pub(crate) fn advance(&self, docs: &mut [Doc], times: &mut [Duration]) -> Result<()> {
        let mut started = Instant::now();
        for (index, ((name, stage), time)) in self.stages().zip(times).enumerate() {
            let due = Progress { route: Route::Stages, stage: index, is_waiting: false };
            if docs.iter().all(|doc| doc.progress != due) {
                continue;
            }
            with_gathered(
                docs,
                |doc| doc.progress == due,
                |docs| {
                    stage.process_with(docs, &|parts| self.rehearse(0..index, parts))?;
                    for doc in docs {
                        sign(doc, name);
                        let is_waiting = stage.call_out(doc).is_some();
                        doc.progress =
                            Progress { stage: index + usize::from(!is_waiting), is_waiting, ..due };
                    }
                    Ok(())
                },
            )?;
            let now = Instant::now();
            *time += now - std::mem::replace(&mut started, now);
        }
        Ok(())
    }

    /// Makes the call that a doc waits for. A failure is logged.
    pub(crate) async fn call_out(&self, doc: &mut Doc) -> Call {
        let (name, stage) = &self.stages[doc.progress.stage];
        let outcome = OptionFuture::from(stage.call_out(doc)).await.transpose();
        sign(doc, name);
        (doc.progress.stage, doc.progress.is_waiting) = (doc.progress.stage + 1, false);
        let outcome = outcome.inspect_err(|error| tracing::warn!("{name} gave nothing: {error}"));
        Call { stage: Arc::clone(name), has_failed: outcome.is_err() }
    }

    /// Runs some stages and asks no other server: for training, warming up, and the parts of a message.
    pub(crate) fn rehearse(&self, stages: Range<usize>, docs: &mut [Doc]) -> Result<()> {
        for (index, (name, stage)) in self.stages().enumerate().take(stages.end).skip(stages.start) {
            stage.process_with(docs, &|parts| self.rehearse(0..index, parts))?;
            docs.iter_mut().for_each(|doc| sign(doc, name));
        }
        Ok(())
    }
}

/// Calls `run` on the docs that are `wanted`, as one slice, and leaves all in their old places.
fn with_gathered(
    docs: &mut [Doc],
    wanted: impl Fn(&Doc) -> bool,
    run: impl FnOnce(&mut [Doc]) -> Result<()>,
) -> Result<()> {
    let swaps = docs.iter().positions(wanted).enumerate().collect_vec();
    let moved = || swaps.iter().filter(|(to, from)| to != from);
    moved().for_each(|&(to, from)| docs.swap(to, from));
    let outcome = catch_unwind(AssertUnwindSafe(|| run(&mut docs[..swaps.len()])));
    moved().rev().for_each(|&(to, from)| docs.swap(to, from));
    outcome.unwrap_or_else(|_| Err(Error::backend("the pipeline", "a stage panicked")))
}

/// Credits the newest entities to the stage that has just run.
fn sign(doc: &mut Doc, stage: &Arc<str>) {
    for entity in &mut doc.entities {
        entity.extractor.get_or_insert_with(|| Arc::clone(stage));
    }
}
