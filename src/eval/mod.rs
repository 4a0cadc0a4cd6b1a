//! A model's answers beside the right ones: scores, Rasa's report files, and a page to read.

mod comparison;
mod doubts;
mod html;
mod labels;
mod rasa;
mod summary;
mod suspects;
mod trial;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

pub use self::comparison::{CHANGES_FILE, Change, Comparison};
pub use self::summary::Summary;
pub use self::trial::Outcome;
use self::trial::{Marking, Trial};
use crate::config::Config;
use crate::data::{EventExample, Example, RelationExample, TrainingData, inline};
use crate::doc::{Doc, Entity, Features};
use crate::engine::{Engine, Model};
use crate::error::{Note, Origin, Result};

/// An example of relations or events, and what a model made of its text.
struct Case<T> {
    gold: T,
    doc: Doc,
    is_learned: bool,
}

/// An example of any kind, with its answer, in words.
#[derive(Serialize)]
struct Row {
    text: String,
    place: String,
    label: String,
    answer: String,
    outcome: Outcome,
}

#[derive(Default)]
pub struct Evaluation {
    examples: Vec<Trial>,
    relations: Vec<Case<RelationExample>>,
    events: Vec<Case<EventExample>>,
    /// The stages that give entities.
    extractors: BTreeSet<String>,
    /// Whether the examples are training data, each judged by a model that had not seen it.
    is_cross_validation: bool,
    /// What the whole training data marks, in a cross-validation. A test file speaks for itself.
    marking: Option<Marking>,
    doubts: Vec<Note>,
    is_chinese: bool,
}

impl Trial {
    fn row(&self) -> Row {
        let entities = self.found.iter().cloned().collect_vec();
        let found = (entities != self.gold.entities && !self.fell_back())
            .then(|| format!(": {}", inline::render(&Example { entities, ..self.gold.clone() })));
        Row {
            text: inline::render(&self.gold),
            place: self.gold.origin.to_string(),
            label: self.label().unwrap_or_default().to_owned(),
            answer: format!("{}{}", self.answer(), found.unwrap_or_default()),
            outcome: self.outcome(),
        }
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
        if folds < 2
            || folds
                > data.texts().count()
                    - data.examples.iter().filter(|example| example.is_model_written()).count()
        {
            return Err(config.origin.error(format!(
                "{folds} folds cannot be made; ask for at least 2, and no more than there are examples"
            )));
        }
        let mut evaluation =
            Self { is_cross_validation: true, marking: Some(Marking::of(&data.examples)), ..Self::default() };
        for (fold, (training, test)) in data.folds(folds, 0).enumerate() {
            tracing::info!("fold {} of {folds}", fold + 1);
            let archive = engine.train(config, training, if fold == 0 { report } else { &drop })?;
            evaluation.test(&engine.load(&archive)?, test)?;
        }
        let model_written = data.examples.iter().find(|example| example.is_model_written());
        evaluation.doubts.extend(model_written.map(|example| {
            example.origin.note(
                "model-written examples are learned in every fold and never scored; they may echo the scored ones, \
                 so judge what they add on a test file",
            )
        }));
        Ok(evaluation)
    }

    /// Adds these examples, as `model` answers them.
    pub fn test(&mut self, model: &Model, data: TrainingData) -> Result<()> {
        let mut docs = Self::docs_for(model, &data);
        let bar = crate::progress::bar("testing", docs.len());
        for docs in docs.chunks_mut(512) {
            model.parse_all(docs).into_iter().collect::<Result<()>>()?;
            for Doc { features, .. } in &mut *docs {
                // The search for mislabelled examples compares these.
                let sentence_vector = if self.is_cross_validation {
                    std::mem::take(&mut features.sentence_vector)
                } else {
                    Vec::new()
                };
                *features = Features { sentence_vector, ..Features::default() };
            }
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

        self.is_chinese = model.language().is_chinese();

        let by_file = data.examples.iter().into_group_map_by(|example| Arc::clone(&example.origin.file));
        let markings: HashMap<_, _> =
            by_file.into_iter().map(|(file, own)| (file, Marking::of(own))).collect();
        let is_learned = |doc: &Doc| !self.is_cross_validation && model.has_learned(&doc.text) == Some(true);
        let mut docs = docs.into_iter().map(|doc| (is_learned(&doc), doc));
        let trials = data.examples.into_iter().zip(&mut docs).map(|(gold, (is_learned, doc))| {
            let marking = self.marking.unwrap_or(markings[&gold.origin.file]);
            Trial::new(gold, doc, marking, is_learned)
        });
        let trials = trials.collect_vec();
        self.relations.extend(data.relations.into_iter().zip(&mut docs).map(Case::new));
        self.events.extend(data.events.into_iter().zip(&mut docs).map(Case::new));
        if !self.is_cross_validation {
            self.doubts.extend(doubts::about(&trials, model.names()));
            let warning = "it is too old to tell which examples it has learned; if it has any of these, the figures flatter it";
            self.doubts.extend(model.names().is_none().then(|| Origin::new("the model").note(warning)));
        }
        self.examples.extend(trials);
    }

    pub fn right_count(&self) -> usize {
        self.rows().filter(|row| row.outcome == Outcome::Right).count()
    }

    fn size(&self) -> usize {
        self.examples.len() + self.relations.len() + self.events.len()
    }

    fn with_intents(&self) -> impl Iterator<Item = &Trial> + Clone {
        self.examples.iter().filter(|trial| trial.label().is_some())
    }

    /// The places of the examples that the model was trained on.
    fn learned(&self) -> impl Iterator<Item = &Origin> {
        itertools::chain!(
            self.examples.iter().filter(|trial| trial.is_learned).map(|trial| &trial.gold.origin),
            self.relations.iter().filter(|case| case.is_learned).map(|case| &case.gold.origin),
            self.events.iter().filter(|case| case.is_learned).map(|case| &case.gold.origin),
        )
    }

    fn rows(&self) -> impl Iterator<Item = Row> {
        let row = |text: &str, origin: &Origin, label: String, answer: String| Row {
            text: text.to_owned(),
            place: origin.to_string(),
            outcome: if label == answer { Outcome::Right } else { Outcome::Wrong },
            label,
            answer,
        };
        let relations = self.relations.iter().map(move |case| {
            row(&case.gold.text, &case.gold.origin, case.gold.relation.clone(), case.predicted_name())
        });
        let events = self.events.iter().map(move |case| {
            let [label, answer] = case.marks().map(|marks| {
                let spell = |(span, kind, role): summary::EventMark| {
                    format!("{} ({})", span.of(&case.gold.text), role.unwrap_or(kind))
                };
                marks.into_iter().map(spell).join(", ")
            });
            row(&case.gold.text, &case.gold.origin, label, answer)
        });
        itertools::chain!(self.examples.iter().map(Trial::row), relations, events)
    }
}

impl<T> Case<T> {
    fn new((gold, (is_learned, doc)): (T, (bool, Doc))) -> Self {
        Self { gold, doc, is_learned }
    }
}
