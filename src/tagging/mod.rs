//! What every entity tagger shares: from annotations to tags, and from scores back to entities.

pub mod augment;
pub mod joint;
pub mod neural;
mod qualifier;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use self::qualifier::{Mention, Qualifier};
use crate::data::{Annotation, Example};
use crate::doc::{Doc, Entity};
use crate::features::units::{self, Spelling, Unit};
use crate::lexical::Lookups;
use crate::lexical::segmenter::straddles_words;
use crate::math;
use crate::nn::Chain;
use crate::text::{self, Chunk, Key, Span, TagScheme, TagSet, keep_longest, splits_word};

pub const NO_ENTITIES: &str = "no example has an entity";

/// How far a pattern that was always right in training tilts the scores of its span.
const PATTERN_TILT: f32 = 3.0;
/// How far a unit's scores are tilted against a type that no example of the intent has. With many
/// examples a tagger learns that by itself.
const FOREIGN_TILT: f32 = 2.0;
const AMPLE: usize = 1000;

#[derive(Serialize, Deserialize)]
pub struct Annotator {
    pub tags: TagSet,
    /// The entity types of each label: one, unless the data marks a span as several things.
    labels: Vec<Vec<Arc<str>>>,
    spelling: Spelling,
    /// Where annotations cut into a word of a spaced script.
    cuts: FxHashMap<Key, Vec<usize>>,
    /// Annotated values. List `2 * label` has them all, and the next those annotated twice.
    values: Lookups,
    /// For each label, how often a pattern of its name marked a true entity.
    pattern_precision: Vec<f32>,
    /// Whether a known value is passed over where it straddles two ordinary words.
    #[serde(default)]
    respects_words: bool,
    /// The labels that each intent's examples have, in a small bot.
    #[serde(default)]
    native_labels: BTreeMap<String, BTreeSet<usize>>,
    roles: Option<Qualifier>,
    groups: Option<Qualifier>,
}

/// A training example as a tagger takes it.
pub struct Tagged {
    pub units: Vec<Unit>,
    pub tags: Vec<usize>,
}

fn by_span(annotations: &[Annotation]) -> impl Iterator<Item = (Span, Vec<&str>)> {
    let spans = annotations.chunk_by(|a, b| a.span == b.span);
    spans.map(|same| {
        (same[0].span, same.iter().map(|annotation| annotation.entity.as_str()).dedup().collect())
    })
}

impl Annotator {
    /// `knows_intent` says whether docs will have an intent by the time they are tagged.
    pub fn fit(
        examples: &[Example],
        docs: &[Doc],
        scheme: TagScheme,
        spelling: Spelling,
        knows_intent: bool,
    ) -> Self {
        let labels = examples
            .iter()
            .flat_map(|example| by_span(&example.entities))
            .map(|(_, types)| types)
            .sorted()
            .dedup()
            .collect_vec();
        let mut cuts: FxHashMap<Key, Vec<usize>> = FxHashMap::default();
        let mut counts: BTreeMap<(&str, u32), usize> = BTreeMap::new();
        // Correct matches and all matches, smoothed with a prior of two correct ones.
        let mut record = vec![(2.0, 2.0); labels.len()];
        for (example, doc) in examples.iter().zip(docs) {
            for (span, types) in by_span(&example.entities) {
                let label = labels.partition_point(|known| *known < types) as u32;
                *counts.entry((doc.text.lower.slice(span), label)).or_default() += 1;
                for edge in
                    [span.start, span.end].into_iter().filter(|&edge| splits_word(doc.text.chars(), edge))
                {
                    let word = text::units(doc.text.chars())
                        .into_iter()
                        .find(|unit| unit.end > edge)
                        .unwrap_or(span);
                    cuts.entry(Key::of(doc.text.lower.slice(word))).or_default().push(edge - word.start);
                }
            }
            for found in &doc.features.patterns {
                if let Ok(label) = labels.binary_search(&vec![&*found.name]) {
                    let is_right = example
                        .entities
                        .iter()
                        .any(|gold| gold.span.overlaps(found.span) && gold.entity == *found.name);
                    record[label] = (record[label].0 + f32::from(is_right), record[label].1 + 1.0);
                }
            }
        }
        cuts.values_mut().for_each(|offsets| *offsets = offsets.iter().copied().sorted().dedup().collect());
        let lists = counts.into_iter().flat_map(|((value, label), count)| {
            (0..count.min(2) as u32).map(move |more| (value, 2 * label + more))
        });
        let mut native_labels = BTreeMap::<String, BTreeSet<usize>>::new();
        for example in examples.iter().filter(|_| knows_intent && examples.len() < AMPLE) {
            let own =
                by_span(&example.entities).map(|(_, types)| labels.partition_point(|known| *known < types));
            if let Some(intent) = example.base_intent() {
                native_labels.entry(intent.to_owned()).or_default().extend(own);
            }
        }
        let qualifier = |follows_cues, pick| Qualifier::fit(examples, docs, knows_intent, follows_cues, pick);
        Self {
            tags: TagSet { scheme, labels: labels.len() },
            labels: labels.into_iter().map(|types| types.into_iter().map(Arc::from).collect()).collect(),
            spelling,
            cuts,
            values: Lookups::new(lists),
            pattern_precision: record.into_iter().map(|(right, all)| right / all).collect(),
            respects_words: true,
            native_labels,
            roles: qualifier(true, |annotation| annotation.role.as_deref()),
            groups: qualifier(false, |annotation| annotation.group.as_deref()),
        }
    }

    pub fn units(&self, doc: &Doc) -> Vec<Unit> {
        self.units_hiding(doc, &[], |_, _| false)
    }

    /// The units and gold tags of an example.
    pub fn tagged(&self, doc: &Doc, annotations: &[Annotation]) -> Tagged {
        let label_of = |types: &[&str]| {
            self.labels.iter().position(|label| label.iter().map(|name| &**name).eq(types.iter().copied()))
        };
        let gold =
            by_span(annotations).filter_map(|(span, types)| Some((span, label_of(&types)?))).collect_vec();
        let edges = gold.iter().flat_map(|(span, _)| [span.start, span.end]).collect_vec();
        // An example must not find itself in the list, or the tagger would trust nothing else.
        let units = self.units_hiding(doc, &edges, |span, label| gold.contains(&(span, label)));
        let chunks = gold
            .iter()
            .map(|&(span, label)| Chunk { positions: units::under(&units, span), label })
            .collect_vec();
        Tagged { tags: self.tags.encode(&chunks, units.len()), units }
    }

    fn units_hiding(&self, doc: &Doc, edges: &[usize], is_own: impl Fn(Span, usize) -> bool) -> Vec<Unit> {
        let mut spans = Vec::with_capacity(doc.text.len());
        for mut rest in text::units(doc.text.chars()) {
            if rest.len() > 1 {
                let learned = self
                    .cuts
                    .get(&Key::of(doc.text.lower.slice(rest)))
                    .into_iter()
                    .flatten()
                    .map(|offset| rest.start + offset);
                for cut in learned.chain(edges.iter().copied()).sorted() {
                    if rest.start < cut && cut < rest.end {
                        spans.push(Span::new(std::mem::replace(&mut rest.start, cut), cut));
                    }
                }
            }
            spans.push(rest);
        }
        let mut units = Unit::describe(doc, spans, self.spelling);
        let mut known = self.values.find(doc.text.lower.as_str(), |at| !splits_word(doc.text.chars(), at));
        known.retain(|&(span, list)| list % 2 == u32::from(is_own(span, list as usize / 2)));
        known.retain(|&(span, _)| !(self.respects_words && straddles_words(&doc.text, span)));
        for (span, list) in keep_longest(known, |&(span, _)| span) {
            units::mark(&mut units, span, Key::of("annotated").with((list / 2).into()));
        }
        units
    }

    /// Adds to `doc` the entities that `scores`, a row for each unit, spell out.
    pub fn extract(&self, doc: &mut Doc, units: &[Unit], mut scores: Vec<f32>, chain: &Chain) {
        self.tilt_to_patterns(doc, units, &mut scores);
        self.tilt_to_intent(doc, &mut scores);
        let mut found = Vec::new();
        for (Chunk { positions, label }, confidence) in decode(self.tags, chain, &scores) {
            let entity = |kind| Entity {
                confidence: Some(confidence),
                ..Entity::new(kind, units::cover(&units[positions.clone()]), &doc.text)
            };
            found.extend(self.labels[label].iter().cloned().map(entity));
        }
        let mentions =
            found.iter().map(|entity| Mention { span: entity.span, kind: &entity.kind }).collect_vec();
        let intent = doc.ranking.first().map(|intent| &*intent.name);
        let [roles, groups] = [&self.roles, &self.groups].map(|qualifier| {
            qualifier.as_ref().map(|qualifier| qualifier.predict(doc, intent, &mentions)).unwrap_or_default()
        });
        found.iter_mut().zip(roles).for_each(|(entity, role)| entity.role = role);
        found.iter_mut().zip(groups).for_each(|(entity, group)| entity.group = group);
        doc.entities.extend(found);
    }

    fn tilt_to_intent(&self, doc: &Doc, scores: &mut [f32]) {
        let total = doc.ranking.iter().map(|intent| intent.confidence).sum::<f32>().max(f32::MIN_POSITIVE);
        let mut tilts = vec![0.0; self.tags.count()];

        for intent in &doc.ranking {
            let Some(native) = self.native_labels.get(&*intent.name) else { continue };
            for label in (0..self.labels.len()).filter(|label| !native.contains(label)) {
                tilts[self.tags.tags_of(label)]
                    .iter_mut()
                    .for_each(|own| *own -= FOREIGN_TILT * intent.confidence / total);
            }
        }
        scores.chunks_mut(tilts.len()).for_each(|row| math::add_scaled(row, 1.0, &tilts));
    }

    /// Lets a listed value through in a sentence unlike any example, unless the tagger is against it.
    fn tilt_to_patterns(&self, doc: &Doc, units: &[Unit], scores: &mut [f32]) {
        for found in &doc.features.patterns {
            let Some(label) = self.labels.iter().position(|types| *types == [Arc::clone(&found.name)]) else {
                continue;
            };
            let chunk = Chunk { positions: units::under(units, found.span), label };
            let tilt = PATTERN_TILT * self.pattern_precision[label] / chunk.positions.len() as f32;
            for (at, tag) in chunk.positions.clone().zip(self.tags.spell(&chunk)) {
                scores[at * self.tags.count() + tag] += tilt;
            }
        }
    }
}

/// The best chunks, each with the least probability that any of its positions has its label.
pub fn decode(tags: TagSet, chain: &Chain, scores: &[f32]) -> Vec<(Chunk, f32)> {
    let (path, posterior) = (chain.best_path(scores), chain.posterior(scores));
    let (chunks, marginals) = (tags.decode(&path), posterior.marginals);
    let with_confidence = |chunk: Chunk| {
        let at_position =
            |at: usize| marginals[at * tags.count()..][tags.tags_of(chunk.label)].iter().sum::<f32>();
        let confidence = chunk.positions.clone().map(at_position).fold(1.0, f32::min);
        (chunk, confidence)
    };
    chunks.into_iter().map(with_confidence).collect()
}
