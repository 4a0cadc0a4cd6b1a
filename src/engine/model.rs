use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use futures_util::{StreamExt, stream};
use rayon::prelude::*;
use serde_json::{Map, Value, json};

use tokio::runtime::Runtime;

use super::shortcut;
use crate::archive::{Learned, Manifest};
use crate::cores::Busy;
use crate::data::{Domain, Extras};
use crate::doc::{Doc, Hints, Progress, Route};
use crate::error::{Origin, Result, suggestion};
use crate::pipeline::{Call, Component, Datum, Pipeline};
use crate::quantities::Dimension;
use crate::text::{Language, Text};

/// The docs that one thread takes at once.
const BATCH: usize = 32;

/// A loaded model. Any number of threads may use it at once.
pub struct Model {
    id: String,
    language: Language,
    domain: Option<Domain>,
    names: Option<Domain>,
    learned: Option<Learned>,
    whole_domain: Map<String, Value>,
    pipeline: Pipeline,
    extractors: Vec<String>,
    extras: Extras,
}

impl Model {
    pub(super) fn new(
        manifest: &Manifest,
        pipeline: Pipeline,
        components: &[Box<dyn Component>],
    ) -> Result<Self> {
        let extractors = manifest
            .stages
            .iter()
            .zip(components)
            .filter(|(_, component)| component.flow().may_give(Datum::Entities));
        let extractors = extractors.map(|(stage, _)| stage.name.clone()).collect();
        let model = Self {
            id: manifest.model_id(),
            language: manifest.language.clone(),
            domain: manifest.domain.clone(),
            names: manifest.names.clone(),
            learned: manifest.learned.clone(),
            whole_domain: manifest.whole_domain.clone(),
            pipeline,
            extractors,
            extras: super::project::extras(&Vec::from_iter(
                components.iter().flat_map(|component| component.learns_from()).copied(),
            )),
        };
        // Whatever is set up on first use is set up now, and a broken model never gets to serve.
        model.pipeline.rehearse(0..usize::MAX, &mut [model.doc("明白 ok 三点")])?;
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

    /// The intents and entity types of its domain and data. None for a model of format 1.
    pub fn names(&self) -> Option<&Domain> {
        self.names.as_ref()
    }

    /// Whether it was trained on this text. None for a model of format 1.
    pub fn has_learned(&self, text: &Text) -> Option<bool> {
        self.learned.as_ref().map(|learned| learned.has(text.lower.as_str()))
    }

    /// The domain as it was written. It has a `version`, `intents` and `entities` in any case.
    pub fn whole_domain(&self) -> Value {
        let Domain { intents, entities } = self.domain.clone().unwrap_or_default();
        let least = [("version", json!("3.1")), ("intents", json!(intents)), ("entities", json!(entities))];
        let written = self.whole_domain.iter().filter(|(_, section)| !section.is_null());
        least.into_iter().chain(written.map(|(key, section)| (key.as_str(), section.clone()))).collect()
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

    /// Refuses hints that name an intent or an entity type that this model does not know.
    pub fn check(&self, Hints { allowed_intents, expected_entities, lookups }: &Hints) -> Result<()> {
        let Some(names) = &self.names else { return Ok(()) };
        let unknown = |field, what, name: &str, known: &BTreeSet<String>| {
            Origin::new(field).error(format!(
                "this model has no {what} `{name}`{}",
                suggestion(name, known.iter().map(String::as_str))
            ))
        };
        if let Some(name) = allowed_intents.iter().find(|name| !names.has_intent(name)) {
            return Err(unknown("allowed_intents", "intent", name, &names.intents));
        }
        let entities = expected_entities.iter().map(|name| ("expected_entities", name));
        let mut entities = entities.chain(lookups.keys().map(|name| ("lookups", name)));
        let is_known =
            |name: &str| names.entities.contains(name) || Dimension::ALL.iter().any(|(_, own)| *own == name);
        entities
            .find(|(_, name)| !is_known(name))
            .map_or(Ok(()), |(field, name)| Err(unknown(field, "entity type", name, &names.entities)))
    }

    /// A doc to parse. As in Rasa, offsets count from the first character that is no space.
    pub fn doc(&self, text: &str) -> Doc {
        Doc::new(Text::new(text.trim(), self.language.folding()))
    }

    /// Blocks until the answer is there. In async code, call it on a blocking thread.
    pub fn parse(&self, text: &str) -> Result<Doc> {
        let mut docs = [self.doc(text)];
        self.process(&mut docs)?;
        let [doc] = docs;
        Ok(doc)
    }

    /// Parses a batch on this thread, which is faster than one by one and gives the same answers.
    /// Returns the time that each stage took.
    pub fn process(&self, docs: &mut [Doc]) -> Result<Vec<Duration>> {
        let mut times = self.no_times();
        let outcomes = self.finish(docs, |docs| self.advance(docs, &mut times));
        outcomes.into_iter().collect::<Result<()>>().map(|()| times)
    }

    /// Parses on all cores. Each doc has its own outcome.
    pub fn parse_all(&self, docs: &mut [Doc]) -> Vec<Result<()>> {
        self.finish(docs, |docs| {
            docs.par_chunks_mut(BATCH)
                .flat_map_iter(|docs| self.advance(docs, &mut self.no_times()))
                .collect()
        })
    }

    /// Computes and calls out by turns, until every doc is done.
    fn finish(
        &self,
        docs: &mut [Doc],
        mut advance: impl FnMut(&mut [Doc]) -> Vec<Result<()>>,
    ) -> Vec<Result<()>> {
        let mut outcomes = advance(docs);
        while docs.iter().any(Doc::is_waiting) {
            // The caller's thread may belong to another runtime, which cannot be blocked on.
            std::thread::scope(|scope| {
                drop(scope.spawn(|| calls_runtime().block_on(self.call_out(docs.iter_mut()))))
            });
            outcomes =
                outcomes.into_iter().zip(advance(docs)).map(|(earlier, later)| earlier.and(later)).collect();
        }
        outcomes
    }

    /// A zero for each stage, for [`Self::advance`] to add to.
    pub(crate) fn no_times(&self) -> Vec<Duration> {
        vec![Duration::ZERO; self.pipeline.stages().len()]
    }

    /// The one path of every message: computes until each doc is done, or waits for [`Self::call_out`].
    /// A doc that fails, even by a panic, fails alone.
    pub(crate) fn advance(&self, docs: &mut [Doc], times: &mut [Duration]) -> Vec<Result<()>> {
        match (self.advance_together(docs, times), docs) {
            (Ok(()), docs) => docs.iter().map(|_| Ok(())).collect(),
            (Err(error), [doc]) => {
                doc.progress = Progress::start(Route::Failed);
                vec![Err(error)]
            }
            (Err(_), docs) => {
                docs.iter_mut()
                    .filter(|doc| doc.progress.route != Route::Failed)
                    .for_each(|doc| *doc = doc.cleared());
                docs.chunks_mut(1).flat_map(|alone| self.advance(alone, times)).collect()
            }
        }
    }

    fn advance_together(&self, docs: &mut [Doc], times: &mut [Duration]) -> Result<()> {
        let _busy = Busy::begin();
        for doc in docs.iter_mut().filter(|doc| doc.progress.route == Route::Undecided) {
            self.check(&doc.context.hints)?;
            doc.progress = Progress::start(match shortcut::read(doc, self.domain.as_ref()) {
                Some(()) => Route::Shortcut,
                None => Route::Stages,
            });
        }
        self.pipeline.advance(docs, times)
    }

    /// Makes the calls that docs wait for, and tells how each went.
    pub(crate) async fn call_out(&self, docs: impl Iterator<Item = &mut Doc>) -> Vec<Call> {
        let calls: Vec<_> =
            docs.filter(|doc| doc.is_waiting()).map(|doc| self.pipeline.call_out(doc)).collect();
        stream::iter(calls).buffer_unordered(BATCH).collect().await
    }
}

/// Runs the calls to other servers for callers that block.
fn calls_runtime() -> &'static Runtime {
    static RUNTIME: Mutex<Option<(u32, &Runtime)>> = Mutex::new(None);
    let mut slot = RUNTIME.lock().unwrap_or_else(PoisonError::into_inner);
    // A forked process has none of its parent's threads.
    slot.take_if(|(owner, _)| *owner != std::process::id());
    let start = || {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
        (std::process::id(), &*Box::leak(Box::new(runtime.expect("a process can have one more thread"))))
    };
    slot.get_or_insert_with(start).1
}
