use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use futures_util::{FutureExt, StreamExt, stream};
use rayon::prelude::*;

use super::Shortcut;
use super::depth::certainty;
use crate::archive::Manifest;
use crate::data::{Domain, Extras};
use crate::doc::Doc;
use crate::error::{Error, Result};
use crate::pipeline::{Component, Datum, Pipeline};
use crate::text::{Language, Text};

/// The docs that one thread takes at once.
const BATCH: usize = 32;

/// A loaded model. Any number of threads may use it at once.
pub struct Model {
    id: String,
    language: Language,
    domain: Option<Domain>,
    pipeline: Pipeline,
    /// A faster twin of the pipeline, and the certainty at which its answer stands.
    shallow: Option<(Pipeline, f32)>,
    extractors: Vec<String>,
    extras: Extras,
}

impl Model {
    pub(super) fn new(
        manifest: &Manifest,
        pipeline: Pipeline,
        components: &[Box<dyn Component>],
        shallow: Option<(Pipeline, f32)>,
    ) -> Result<Self> {
        let extractors = manifest
            .stages
            .iter()
            .zip(components)
            .filter(|(_, component)| component.flow().gives.contains(&Datum::Entities));
        let extractors = extractors.map(|(stage, _)| stage.name.clone()).collect();
        let model = Self {
            id: manifest.model_id(),
            language: manifest.language.clone(),
            domain: manifest.domain.clone(),
            pipeline,
            shallow,
            extractors,
            extras: super::project::extras(&Vec::from_iter(
                components.iter().flat_map(|component| component.learns_from()).copied(),
            )),
        };
        // Whatever is set up on first use is set up now, and a broken model never gets to serve.
        for pipeline in model.shallow.iter().map(|(twin, _)| twin).chain([&model.pipeline]) {
            pipeline.process(&mut [model.doc("明白 ok 三点")])?;
        }
        Ok(model)
    }

    /// Equal for models that hold the same things.
    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn language(&self) -> &Language {
        &self.language
    }

    pub fn domain(&self) -> Option<&Domain> {
        self.domain.as_ref()
    }

    /// The names of the stages that find entities.
    pub fn extractors(&self) -> impl Iterator<Item = &str> {
        self.extractors.iter().map(String::as_str)
    }

    /// The further kinds of data that it can be tested on.
    pub fn extras(&self) -> Extras {
        self.extras
    }

    pub fn pipeline(&self) -> &Pipeline {
        &self.pipeline
    }

    /// Blocks until the answer is there. In async code, use [`Self::process`] on a blocking thread.
    pub fn parse(&self, text: &str) -> Result<Doc> {
        let mut docs = [self.doc(text)];
        self.process(&mut docs)?;
        self.call_out(&mut docs);
        let [doc] = docs;
        Ok(doc)
    }

    /// Parses on all cores. Each doc has its own outcome.
    pub fn parse_all(&self, docs: &mut [Doc]) -> Vec<Result<()>> {
        let outcomes =
            docs.par_chunks_mut(BATCH).flat_map_iter(|docs| self.process_each(docs, &|_, _| ())).collect();
        self.call_out(docs);
        outcomes
    }

    /// [`Pipeline::call_out`], for callers that have no runtime.
    fn call_out(&self, docs: &mut [Doc]) {
        if !docs.first_mut().is_some_and(|doc| self.pipeline.calls_out(doc)) {
            return;
        }
        let calls =
            stream::iter(docs).for_each_concurrent(BATCH, |doc| self.pipeline.call_out(doc).map(drop));
        match tokio::runtime::Builder::new_current_thread().enable_all().build() {
            Ok(runtime) => runtime.block_on(calls),
            Err(error) => tracing::warn!("no other server can be asked: {error}"),
        }
    }

    /// A doc for [`Self::process`]. As in Rasa, offsets count from the first character that is no space.
    pub fn doc(&self, text: &str) -> Doc {
        Doc::new(Text::new(text.trim(), self.language.folding()))
    }

    /// Parses a batch, which is faster than one by one and gives the same answers. Returns the time
    /// that each stage took.
    pub fn process(&self, docs: &mut [Doc]) -> Result<Vec<Duration>> {
        let Some((twin, gate)) = &self.shallow else { return self.pipeline.process(docs) };
        let mut times = twin.process(docs)?;
        let mut unsure: Vec<_> = docs.iter_mut().filter(|doc| certainty(doc) < *gate).collect();
        if !unsure.is_empty() {
            let mut afresh: Vec<_> = unsure.iter().map(|doc| doc.cleared()).collect();
            times.iter_mut().zip(self.pipeline.process(&mut afresh)?).for_each(|(time, more)| *time += more);
            unsure.iter_mut().zip(afresh).for_each(|(doc, answered)| **doc = answered);
        }
        Ok(times)
    }

    /// Like [`Self::process`], but a message that fails, even by a panic, fails alone. `timed`
    /// hears the stages' times for each run that succeeds.
    pub fn process_each(&self, docs: &mut [Doc], timed: &dyn Fn(&[Duration], usize)) -> Vec<Result<()>> {
        let attempt = |docs: &mut [Doc]| {
            let outcome = catch_unwind(AssertUnwindSafe(|| self.process(docs)));
            outcome
                .unwrap_or_else(|_| Err(Error::backend("the pipeline", "a stage panicked")))
                .map(|times| timed(&times, docs.len()))
        };
        match attempt(docs) {
            Ok(()) => docs.iter().map(|_| Ok(())).collect(),
            Err(error) if docs.len() == 1 => vec![Err(error)],
            Err(_) => {
                docs.iter_mut().for_each(|doc| *doc = doc.cleared());
                docs.chunks_mut(1).map(attempt).collect()
            }
        }
    }

    /// What `text` says outright, if it is a button's payload such as `/greet`.
    pub fn shortcut(&self, text: &str) -> Option<Shortcut> {
        Shortcut::parse(text.trim(), self.domain.as_ref())
    }
}
