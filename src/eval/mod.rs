//! A model's answers beside the right ones: scores, Rasa's report files, and a page to read.

mod html;
mod labels;
mod rasa;
mod summary;

use std::collections::BTreeSet;

pub use self::summary::Summary;
use crate::config::Config;
use crate::data::{EventExample, Example, RelationExample, TrainingData};
use crate::doc::{Doc, Entity, FALLBACK_INTENT, Features, Intent};
use crate::engine::{Engine, Model};
use crate::error::{Note, Result};
use crate::text::Span;

/// An example, and what a model made of its text.
struct Case<T> {
    gold: T,
    doc: Doc,
}

#[derive(Default)]
pub struct Evaluation {
    examples: Vec<Case<Example>>,
    relations: Vec<Case<RelationExample>>,
    events: Vec<Case<EventExample>>,
    /// The stages that give entities.
    extractors: BTreeSet<String>,
    /// Whether the examples are training data, each judged by a model that had not seen it.
    is_cross_validation: bool,
}

impl Case<Example> {
    /// As in Rasa, a fallback is scored by the best real intent.
    fn predicted(&self) -> Option<&Intent> {
        self.doc.intent().into_iter().chain(&self.doc.ranking).find(|intent| &*intent.name != FALLBACK_INTENT)
    }

    fn predicted_name(&self) -> Option<&str> {
        self.predicted().map(|intent| &*intent.name)
    }

    fn confidence(&self) -> f32 {
        self.predicted().map_or(0.0, |intent| intent.confidence)
    }

    fn has_right_intent(&self) -> bool {
        self.gold.intent.is_none() || self.gold.base_intent() == self.predicted_name()
    }

    fn gold_spans(&self) -> BTreeSet<(Span, &str)> {
        self.gold.entities.iter().map(|annotation| (annotation.span, &*annotation.entity)).collect()
    }

    fn found_spans(&self) -> BTreeSet<(Span, &str)> {
        self.doc.entities.iter().map(|entity| (entity.span, &*entity.kind)).collect()
    }

    fn is_wholly_right(&self) -> bool {
        self.has_right_intent() && self.gold_spans() == self.found_spans()
    }
}

impl Evaluation {
    pub fn of(model: &Model, data: TrainingData) -> Result<Self> {
        let mut evaluation = Self::default();
        evaluation.test(model, data)?;
        Ok(evaluation)
    }

    /// `report` hears the notes of the first fold; the others' would repeat them.
    pub fn cross_validate(
        engine: &Engine,
        config: &Config,
        data: &TrainingData,
        folds: usize,
        report: &dyn Fn(Note),
    ) -> Result<Self> {
        if folds < 2 || folds > data.texts().count() {
            return Err(config.origin.error(format!(
                "{folds} folds cannot be made; ask for at least 2, and no more than there are examples"
            )));
        }
        let mut evaluation = Self { is_cross_validation: true, ..Self::default() };
        for (fold, (training, test)) in data.folds(folds, 0).enumerate() {
            tracing::info!("fold {} of {folds}", fold + 1);
            let archive = engine.train(config, training, if fold == 0 { report } else { &drop })?;
            evaluation.test(&engine.load(&archive)?, test)?;
        }
        Ok(evaluation)
    }

    fn test(&mut self, model: &Model, data: TrainingData) -> Result<()> {
        let mut docs = Self::docs_for(model, &data);
        let bar = crate::progress::bar("testing", docs.len());
        for docs in docs.chunks_mut(512) {
            model.parse_all(docs).into_iter().collect::<Result<()>>()?;
            docs.iter_mut().for_each(|doc| doc.features = Features::default());
            bar.inc(docs.len() as u64);
        }
        self.add(model, data, docs);
        Ok(())
    }

    /// The docs that `model` must process for [`Self::add`].
    pub fn docs_for(model: &Model, data: &TrainingData) -> Vec<Doc> {
        let mut docs: Vec<Doc> = data.texts().map(|text| model.doc(text)).collect();
        for (doc, example) in docs[data.examples.len()..].iter_mut().zip(&data.relations) {
            doc.context.pairs = Some(vec![example.names().map(str::to_owned).into()]);
        }
        docs
    }

    pub fn add(&mut self, model: &Model, data: TrainingData, mut docs: Vec<Doc>) {
        // Nobody annotates what Duckling finds, so that is no mistake unless the data does.
        let annotated = data.entity_types();
        let is_judged = |entity: &Entity| entity.resolution.is_none() || annotated.contains(&*entity.kind);
        docs.iter_mut().for_each(|doc| doc.entities.retain(is_judged));
        self.extractors.extend(model.extractors().map(str::to_owned));

        let mut docs = docs.into_iter();
        self.examples.extend(data.examples.into_iter().zip(&mut docs).map(|(gold, doc)| Case { gold, doc }));
        self.relations
            .extend(data.relations.into_iter().zip(&mut docs).map(|(gold, doc)| Case { gold, doc }));
        self.events.extend(data.events.into_iter().zip(&mut docs).map(|(gold, doc)| Case { gold, doc }));
    }

    fn with_intents(&self) -> impl Iterator<Item = &Case<Example>> + Clone {
        self.examples.iter().filter(|case| case.gold.intent.is_some())
    }
}
