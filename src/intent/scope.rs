//! Whether a message really asks for a label, or only for something near it.
//!
//! A classifier says which label is nearest. 把灯调成蓝色 is nearest to turning the light on, so this
//! also asks how much of the message that label's examples explain, how much of them it has, and
//! whether it is more like the requests that other bots get.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::vectorizer::Vectorizer;
use super::{ByteRows, familiarity};
use crate::archive::raw;
use crate::doc::{Doc, Entity};
use crate::features::ngrams;
use crate::linear::{LinearModel, Point, Problem};
use crate::math;
use crate::text::{self, CharClass, Key, Language, Span};

const COST: f32 = 2.0;
/// The examples whose words are kept for comparing, in all; and those that one message is compared with.
const MOST_EXEMPLARS: usize = 600;
const COMPARED: usize = 3;
/// Of a longer text, the words past these are not compared.
const MOST_UNITS: usize = 32;
/// The weight of a mark, a digit or a part of an entity, where a rare word has about 1.
const FILLER: f32 = 0.05;
/// The classifier's total confidence under which a tagger's entities are no evidence.
const FAMILIAR: f32 = 0.2;
/// The confidence that a tagger needs in a value with no words around it.
const SURE_OF_BARE_VALUE: f32 = 0.9;
/// Other bots' requests that are this like an example may well be this bot's too.
const TOO_LIKE: f32 = 0.72;

/// The numbers of examples between which trust passes to the classifier.
const TRUSTED_SIZES: [f32; 2] = [250.0, 1000.0];

/// The weights of [`Scope::evidence`] with no encoder, with a plain one, and with a sentence encoder: a
/// logistic regression, fitted across small bots of several trades. Its intercept puts the default
/// fallback threshold where a guess is right about two times in five. The second row was then moved by
/// hand towards a fit that also had unrelated sentences, so that a bot acts on fewer of those.
const WEIGHTS: [[f32; 12]; 3] = [
    [-3.96, 2.36, 2.61, 0.0, 0.0, 0.0, 0.0, 1.1, 1.93, 0.31, 0.06, -0.27],
    [-5.5, 1.55, 1.23, 2.5, -9.0, 1.7, 0.7, 2.3, 1.7, 2.0, -0.08, -0.33],
    [-2.7, 1.48, 1.33, -0.24, -0.81, 0.11, 2.06, -0.2, 2.6, 0.99, 0.03, 0.0],
];

/// Model-written requests to bots of many trades, and small talk.
pub fn background(language: &Language) -> impl Iterator<Item = &'static str> {
    let requests = if language.is_chinese() {
        include_str!("background/requests-zh.txt")
    } else {
        include_str!("background/requests-en.txt")
    };
    familiarity::background(language).chain(requests.lines())
}

/// A text's units, as vectors of length one, each with its weight. The weights add up to one.
#[derive(Default, Serialize, Deserialize)]
struct Wording {
    vectors: ByteRows,
    weights: Vec<f32>,
}

#[derive(Default, Serialize, Deserialize)]
struct Exemplars {
    sentences: ByteRows,
    wordings: Vec<Wording>,
}

#[derive(Serialize, Deserialize)]
pub struct Scope {
    /// Sorted. A retrieval intent has one for each key.
    pub labels: Vec<Arc<str>>,
    examples: usize,
    vectorizer: Vectorizer,
    model: LinearModel,
    /// For each label.
    exemplars: Vec<Exemplars>,
    background: ByteRows,
    /// The inverse document frequency, up to 1, of the units that the background has.
    #[serde(with = "raw")]
    rarity: FxHashMap<Key, f32>,
}

/// A message, ready to be judged for any label.
pub struct Assessment {
    /// For each label.
    pub scores: Vec<f32>,
    pub point: Point,
}

impl Assessment {
    pub fn best(&self, labels: impl Iterator<Item = usize>) -> Option<usize> {
        labels.max_by(|&a, &b| self.scores[a].total_cmp(&self.scores[b]))
    }
}

impl Scope {
    /// `examples` are docs with their labels, and the spans of their entities.
    pub fn fit(examples: &[(&Doc, &str, Vec<Span>)], background: &[Doc]) -> Self {
        let labels = examples.iter().map(|&(_, label, _)| label).sorted().dedup().collect_vec();
        let vectorizer = Vectorizer::fit(&examples.iter().map(|&(doc, ..)| doc).collect_vec(), true);
        let points = examples.iter().map(|(doc, ..)| vectorizer.point(doc)).collect_vec();
        let model = Problem::new(&points, COST)
            .solve(labels.len(), |class, point| Some(examples[point].1 == labels[class]));
        let counts =
            background.iter().flat_map(|doc| unit_keys(doc).into_iter().unique()).sorted().dedup_with_count();
        let rarity = counts.map(|(count, key)| {
            (key, ((background.len() as f32 / (count + 3) as f32).ln() / 6.0).clamp(FILLER, 1.0))
        });
        let mut scope = Self {
            labels: labels.iter().map(|&label| label.into()).collect(),
            examples: examples.len(),
            vectorizer,
            model,
            exemplars: Vec::new(),
            background: ByteRows::default(),
            rarity: rarity.collect(),
        };
        if scope.vectorizer.center.is_empty() {
            return scope;
        }
        let members = (0..examples.len()).into_group_map_by(|&example| examples[example].1);
        let exemplars = |label| {
            let (members, mut exemplars): (&Vec<usize>, _) = (&members[label], Exemplars::default());
            for &example in
                members.iter().step_by(members.len().div_ceil((MOST_EXEMPLARS / labels.len()).max(COMPARED)))
            {
                exemplars.sentences.push(&points[example].dense);
                exemplars.wordings.push(scope.wording(examples[example].0, &examples[example].2));
            }
            exemplars
        };
        scope.exemplars = labels.iter().map(exemplars).collect();
        let some = || points.iter().step_by(points.len().div_ceil(2000));
        for point in background.iter().map(|doc| scope.vectorizer.point(doc)) {
            if some().all(|example| math::dot(&example.dense, &point.dense) < TOO_LIKE) {
                scope.background.push(&point.dense);
            }
        }
        scope
    }

    /// How far to trust this estimate over the classifier's own, from 0 to 1. The classifier's is fitted
    /// on held-out examples, and does better the more of them a bot has.
    pub fn trust(&self) -> f32 {
        let [few, many] = TRUSTED_SIZES.map(f32::ln);
        ((many - (self.examples as f32).ln()) / (many - few)).clamp(0.0, 1.0)
    }

    pub fn point(&self, doc: &Doc) -> Point {
        self.vectorizer.point(doc)
    }

    pub fn assess(&self, doc: &Doc) -> Assessment {
        let point = self.point(doc);
        Assessment { scores: self.model.scores(&point), point }
    }

    /// The log of the odds that `doc` asks for `label`, when the labels that `is_rival` are the alternatives.
    pub fn log_odds(
        &self,
        doc: &Doc,
        assessment: &Assessment,
        label: usize,
        is_rival: impl Fn(usize) -> bool,
    ) -> f32 {
        let encoder =
            usize::from(!self.exemplars.is_empty()) + usize::from(doc.features.is_from_sentence_encoder);
        math::dot(&WEIGHTS[encoder], &self.evidence(doc, assessment, label, is_rival))
    }

    fn evidence(
        &self,
        doc: &Doc,
        Assessment { scores, point }: &Assessment,
        label: usize,
        is_rival: impl Fn(usize) -> bool,
    ) -> [f32; 12] {
        let rival = (0..scores.len())
            .filter(|&other| other != label && is_rival(other))
            .map(|other| scores[other])
            .fold(-1.0, f32::max);
        let units = text::units(doc.text.chars());
        // A word of a spaced script says about as much as one and a half ideographs.
        let length: f32 = units.iter().map(|unit| if unit.len() > 1 { 1.5 } else { 1.0 }).sum();
        let total: f32 = doc.ranking.iter().map(|intent| intent.confidence).sum();
        // In talk that is unlike the examples, a tagger takes any words for a title or a name.
        let is_credible = |entity: &&Entity| {
            let is_listed = || doc.features.patterns.iter().any(|found| found.span == entity.span);
            let is_plausible = |confidence| {
                total >= FAMILIAR && (entity.span.len() < doc.text.len() || confidence > SURE_OF_BARE_VALUE)
            };
            entity
                .confidence
                .is_none_or(|confidence| confidence > 0.5 && (is_plausible(confidence) || is_listed()))
        };
        let entities = doc.entities.iter().filter(is_credible);
        let entities = entities.take(MOST_UNITS).map(|entity| entity.span).collect_vec();
        let in_entities =
            units.iter().filter(|unit| entities.iter().any(|entity| entity.overlaps(**unit))).count();
        let [nearest, foreign, explained, recalled] =
            self.exemplars.get(label).map_or_default(|own| self.compare(doc, point, &entities, own));
        let base = self.labels[label].split('/').next();
        let share = doc
            .ranking
            .iter()
            .find(|intent| Some(&*intent.name) == base)
            .map_or(0.0, |intent| intent.confidence / total.max(f32::MIN_POSITIVE));
        [
            1.0,
            scores[label],
            (scores[label] - rival).min(2.0),
            nearest,
            foreign,
            explained,
            recalled,
            length.clamp(2.0, 16.0).ln(),
            in_entities as f32 / units.len().max(1) as f32,
            share,
            (total / (1.0 - total).max(1e-6)).ln().clamp(-6.0, 6.0),
            units.iter().filter(|unit| doc.text.chars()[unit.start].is_ascii_alphabetic()).count() as f32
                / units.len().max(1) as f32,
        ]
    }

    /// The likeness to the nearest example and to the nearest of the background; then how much of the
    /// message's wording is in the nearest examples, and how much of one of theirs is in the message.
    fn compare(&self, doc: &Doc, point: &Point, entities: &[Span], own: &Exemplars) -> [f32; 4] {
        let sentence = ByteRows::of(&point.dense);
        let nearest = own
            .sentences
            .products(&sentence)
            .into_iter()
            .zip(&own.wordings)
            .k_largest_by(COMPARED, |a, b| a.0.total_cmp(&b.0))
            .collect_vec();
        let foreign: f32 =
            self.background.products(&sentence).into_iter().k_largest_by(COMPARED, f32::total_cmp).sum();

        let wording = self.wording(doc, entities);
        let (mut explained, mut recalled) = (vec![0.0_f32; wording.weights.len()], 0.0_f32);
        for (_, example) in &nearest {
            let products = wording.vectors.products(&example.vectors);
            let rows = products.chunks(wording.weights.len().max(1));
            recalled = recalled
                .max(rows.clone().zip(&example.weights).map(|(row, weight)| weight * math::max(row)).sum());
            rows.for_each(|row| {
                explained.iter_mut().zip(row).for_each(|(best, product)| *best = best.max(*product))
            });
        }
        [
            nearest.first().map_or(0.0, |(likeness, _)| *likeness),
            foreign / COMPARED as f32,
            math::dot(&explained, &wording.weights),
            recalled,
        ]
    }

    fn wording(&self, doc: &Doc, entities: &[Span]) -> Wording {
        let (mut wording, center) = (Wording::default(), &self.vectorizer.center);
        let Some(vectors) = &doc.features.char_vectors else { return wording };
        let units = text::units(doc.text.chars()).into_iter().take(MOST_UNITS).collect_vec();
        let mut rows = vec![0.0; units.len() * center.len()];
        vectors.write(units.iter().copied(), &mut rows);
        for (unit, row) in units.into_iter().zip(rows.chunks_mut(center.len())) {
            math::add_scaled(row, -1.0, center);
            math::normalize(row);
            wording.vectors.push(row);
            let is_word = matches!(
                CharClass::of(doc.text.chars()[unit.start]),
                CharClass::Letter | CharClass::Unspaced
            );
            let is_filler = !is_word || entities.iter().any(|entity| entity.overlaps(unit));
            wording.weights.push(if is_filler {
                FILLER
            } else {
                self.rarity.get(&Key::of(doc.text.lower.slice(unit))).copied().unwrap_or(1.0)
            });
        }
        let total = math::sum(&wording.weights);
        math::scale(&mut wording.weights, total.max(FILLER).recip());
        wording
    }

    /// For each unit of `doc`, what it and its pair with the next say for each label.
    pub fn votes(&self, doc: &Doc) -> Vec<Vec<f32>> {
        let keys = unit_keys(doc);
        let vote = |at: usize| {
            let (mut scores, mut features) = (vec![0.0; self.labels.len()], Vec::new());
            ngrams::push_runs(ngrams::WORDS, &keys[at..keys.len().min(at + 2)], 1..=2, &mut features);
            features.into_iter().take(2).for_each(|key| self.model.sparse.add_to(&mut scores, key, 1.0));
            scores
        };
        (0..keys.len()).map(vote).collect()
    }
}

fn unit_keys(doc: &Doc) -> Vec<Key> {
    text::units(doc.text.chars()).into_iter().map(|unit| Key::of(doc.text.lower.slice(unit))).collect()
}
