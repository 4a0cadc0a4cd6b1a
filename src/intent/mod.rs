//! A classifier of whole messages whose confidence can be trusted.
//!
//! Confidence is the product of two things: which label, from calibrated linear scores; and
//! whether any, from how familiar the message is. Both are fitted on held-out predictions.

mod byte_rows;
mod calibration;
mod familiarity;
mod hints;
mod kernel;
pub mod scope;
mod vectorizer;

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use self::byte_rows::ByteRows;
use self::familiarity::Familiarity;
use self::kernel::Kernel;
pub use self::vectorizer::Vectorizer;
use crate::data::Example;
use crate::doc::{Doc, Intent};
use crate::error::Result;
use crate::linear::{LinearModel, Problem};
use crate::math;
use crate::pipeline::Training;
use crate::text::Key;

pub const NO_INTENTS: &str = "no example has an intent";

const COST: f32 = 2.0;
/// Added to the label of a message that is a training example; nothing outweighs it.
const CERTAIN: f32 = 60.0;

#[derive(Serialize, Deserialize)]
pub struct Classifier {
    labels: Vec<Arc<str>>,
    vectorizer: Vectorizer,
    #[serde(default)]
    kernel: Option<Kernel>,
    /// A class for each label, and a last one for "in scope at all".
    model: LinearModel,
    /// Turns scores into logits.
    sharpness: f32,
    familiarity: Familiarity,
    /// The labels of each training text.
    examples: FxHashMap<Key, Vec<u32>>,
}

/// What the classifier makes of a message.
pub struct Reading {
    /// A softmax of these gives each label's probability, if the message has any.
    pub logits: Vec<f32>,
    /// The probability that it has.
    pub familiarity: f32,
}

impl Classifier {
    /// Learns from the examples that have a `label`; none if no example has.
    pub fn train(
        training: &Training,
        label: impl Fn(&Example) -> Option<&str>,
        own_ngrams: bool,
    ) -> Result<Option<Self>> {
        if training.data.examples.iter().all(|example| label(example).is_none()) {
            return Ok(None);
        }
        let all_docs = training.docs()?;
        let examples = all_docs
            .iter()
            .zip(&training.data.examples)
            .filter_map(|(doc, example)| Some((doc, label(example)?)))
            .collect_vec();
        let labels = examples.iter().map(|&(_, label)| label).sorted().dedup().collect_vec();
        let (docs, gold): (Vec<&Doc>, Vec<usize>) =
            examples.iter().map(|(doc, label)| (*doc, labels.partition_point(|known| known < label))).unzip();
        let vectorizer = Vectorizer::fit(&docs, own_ngrams);
        let mut points = docs.iter().map(|doc| vectorizer.point(doc)).collect_vec();
        let hints = labels.iter().enumerate().filter(|_| points.len() <= kernel::MOST_POINTS).flat_map(
            |(index, label)| {
                hints::of(label, training.data, training.language).map(move |hint| (hint, index))
            },
        );
        let (hints, hinted): (Vec<_>, Vec<_>) = hints.unzip();
        let hints = training.analyse(hints.iter().map(String::as_str))?;
        points.extend(hints.iter().map(|doc| vectorizer.point(doc)));
        let background = training.featurize(familiarity::background(training.language))?;
        let background = familiarity::unlike(background.iter().map(|doc| vectorizer.point(doc)), &points);
        points.extend(background);

        let is_small = points.len() <= kernel::MOST_POINTS && !vectorizer.center.is_empty();
        let kernel = is_small.then(|| Kernel::around(&points));
        let rows: Option<Vec<_>> =
            kernel.as_ref().map(|kernel| points.par_iter().map(|point| kernel.apply(point)).collect());
        let problem = match &rows {
            Some(rows) => Problem::with_kernel(rows, COST / kernel::WEIGHT),
            None => Problem::new(&points, COST),
        };
        let taught = [&gold[..], &hinted].concat();
        let solve = |is_used: &(dyn Fn(usize) -> bool + Sync)| {
            problem.solve(labels.len() + 1, |class, point| match taught.get(point) {
                Some(&label) => {
                    (point >= gold.len() || is_used(point)).then_some(class == label || class == labels.len())
                }
                // Background sentences are negatives for the in-scope class alone, so they never change a ranking.
                None => (class == labels.len()).then_some(false),
            })
        };
        let held_out = calibration::held_out_scores(rows.as_ref().unwrap_or(&points), &gold, solve);
        let mut by_text: FxHashMap<Key, Vec<u32>> = FxHashMap::default();
        for (doc, &label) in docs.iter().zip(&gold) {
            by_text.entry(Key::of(doc.text.lower.as_str())).or_default().push(label as u32);
        }
        by_text.values_mut().for_each(Vec::dedup);
        Ok(Some(Self {
            model: solve(&|_| true),
            sharpness: calibration::sharpness(&held_out, &gold),
            familiarity: Familiarity::fit(&points[..gold.len()], &gold, &held_out),
            labels: labels.into_iter().map(Arc::from).collect(),
            vectorizer,
            kernel,
            examples: by_text,
        }))
    }

    /// In sorted order, which is that of the logits.
    pub fn labels(&self) -> &[Arc<str>] {
        &self.labels
    }

    pub fn read(&self, doc: &Doc) -> Reading {
        let point = self.vectorizer.point(doc);
        let row = self.kernel.as_ref().map(|kernel| kernel.apply(&point));
        let mut logits = self.model.scores(row.as_ref().unwrap_or(&point));
        let mut familiarity = self.familiarity.of(&point, &logits);
        logits.pop();
        math::scale(&mut logits, self.sharpness);
        for &label in self.examples.get(&Key::of(doc.text.lower.as_str())).into_iter().flatten() {
            logits[label as usize] += CERTAIN;
            familiarity = 1.0;
        }
        Reading { logits, familiarity }
    }

    /// A stage that ranks intents by this classifier alone.
    pub fn into_stage(self, length: usize) -> impl Fn(&mut Doc) {
        move |doc| {
            if !doc.text.is_blank() {
                doc.ranking = self.rank(self.read(doc), length);
            }
        }
    }

    /// The best `length` labels, or all of them for a length of 0.
    pub fn rank(&self, Reading { mut logits, familiarity }: Reading, length: usize) -> Vec<Intent> {
        let order = (0..logits.len())
            .k_smallest_by(if length == 0 { logits.len() } else { length }, |&a, &b| {
                logits[b].total_cmp(&logits[a]).then(a.cmp(&b))
            });
        math::softmax(&mut logits);
        order
            .map(|label| Intent {
                name: Arc::clone(&self.labels[label]),
                confidence: logits[label] * familiarity,
            })
            .collect()
    }
}
