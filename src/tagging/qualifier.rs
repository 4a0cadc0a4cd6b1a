//! Gives entities their roles, or their groups, from the words around them.
//!
//! This is a step after tagging, so a tagger learns `city` from departures and destinations alike.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::data::{Annotation, Example};
use crate::doc::{Doc, Labelled};
use crate::features::units::OUTSIDE;
use crate::linear::{LinearModel, Point, Problem};
use crate::math;
use crate::text::{Key, Span};

const COST: f32 = 10.0;
/// Turns scores into logits; about what calibration finds for intents.
const SHARPNESS: f32 = 4.0;
/// Examples nearly always name the departure first, so a cue word must outweigh the order.
const CUE_WEIGHT: f32 = 3.0;
/// How many earlier entities are looked at.
const MEMORY: usize = 8;

pub struct Mention<'a> {
    pub span: Span,
    pub kind: &'a str,
}

#[derive(Serialize, Deserialize)]
pub struct Qualifier {
    /// Sorted, so that "none" comes first.
    classes: Vec<Option<Arc<str>>>,
    /// The classes that each entity type was seen with.
    choices: BTreeMap<String, BTreeSet<usize>>,
    model: LinearModel,
    /// The classes that a type has always had after a word: `to` after 去.
    #[serde(default)]
    cues: BTreeMap<Key, usize>,
    /// Whether a value with no words around it gets no class, since no example shows one that has.
    #[serde(default)]
    leaves_bare_values: bool,
}

impl Qualifier {
    /// None if no annotation has what `pick` picks.
    pub fn fit(
        examples: &[Example],
        docs: &[Doc],
        knows_intent: bool,
        follows_cues: bool,
        pick: fn(&Annotation) -> Option<&str>,
    ) -> Option<Self> {
        let annotations = || examples.iter().flat_map(|example| &example.entities);
        let qualified: BTreeSet<&str> = annotations()
            .filter(|annotation| pick(annotation).is_some())
            .map(|annotation| &*annotation.entity)
            .collect();
        qualified.first()?;
        let classes = annotations().map(pick).chain([None]).sorted().dedup().collect_vec();
        let (mut points, mut gold, mut choices) =
            (Vec::new(), Vec::new(), BTreeMap::<String, BTreeSet<usize>>::new());
        let (mut cued, mut leaves_bare_values) = (Vec::new(), follows_cues);
        for (example, doc) in examples.iter().zip(docs) {
            let mentions = example
                .entities
                .iter()
                .map(|annotation| Mention { span: annotation.span, kind: &annotation.entity })
                .collect_vec();
            let truth = example
                .entities
                .iter()
                .map(|annotation| classes.partition_point(|class| *class < pick(annotation)))
                .collect_vec();
            let context = Context::new(doc, example.base_intent().filter(|_| knows_intent), &mentions);
            for (at, mention) in
                mentions.iter().enumerate().filter(|(_, mention)| qualified.contains(mention.kind))
            {
                points.push(context.point(&truth[..at]));
                gold.push(truth[at]);
                leaves_bare_values &= !context.is_bare() || truth[at] == 0;
                cued.extend(context.cue(at).filter(|_| follows_cues).map(|cue| (cue, truth[at])));
                choices.entry(mention.kind.to_owned()).or_default().insert(truth[at]);
            }
        }
        let model =
            Problem::new(&points, COST).solve(classes.len(), |class, point| Some(gold[point] == class));
        cued.sort();
        let cues = cued
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|same| same.len() > 1 && same.iter().all_equal() && same[0].1 != 0)
            .map(|same| same[0])
            .collect();
        Some(Self {
            cues,
            leaves_bare_values,
            classes: classes.into_iter().map(|class| class.map(Arc::from)).collect(),
            choices,
            model,
        })
    }

    /// Goes from left to right, since a second group is told by the first.
    pub fn predict(&self, doc: &Doc, intent: Option<&str>, mentions: &[Mention]) -> Vec<Option<Labelled>> {
        let (context, mut chosen) = (Context::new(doc, intent, mentions), Vec::new());
        let predict = |mention: &Mention| {
            let is_left = |choices: &BTreeSet<usize>| {
                self.leaves_bare_values && context.is_bare() && choices.contains(&0)
            };
            let (class, confidence) = self
                .choices
                .get(mention.kind)
                .filter(|choices| !is_left(choices))
                .map_or((0, 1.0), |choices| {
                    let mut scores = self.model.scores(&context.point(&chosen));
                    if let Some(&class) = context.cue(chosen.len()).and_then(|cue| self.cues.get(&cue)) {
                        scores[class] += CUE_WEIGHT;
                    }
                    let mut odds = choices.iter().map(|&class| SHARPNESS * scores[class]).collect_vec();
                    math::softmax(&mut odds);
                    choices.iter().copied().zip(odds).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, 1.0))
                });
            chosen.push(class);
            self.classes[class].clone().map(|name| Labelled { name, confidence })
        };
        mentions.iter().map(predict).collect()
    }
}

struct Context<'a> {
    mentions: &'a [Mention<'a>],
    intent: Key,
    /// The message's units, with each entity replaced by its type.
    outline: Vec<Key>,
    /// Each mention's place in the outline.
    places: Vec<usize>,
    counts: std::collections::HashMap<&'a str, usize>,
}

impl<'a> Context<'a> {
    fn new(doc: &Doc, intent: Option<&str>, mentions: &'a [Mention<'a>]) -> Self {
        let (mut outline, mut places) = (Vec::new(), Vec::new());
        let mut units = crate::text::units(doc.text.chars()).into_iter().peekable();
        let form = |unit| Key::of(doc.text.lower.slice(unit));
        for mention in mentions {
            outline.extend(units.peeking_take_while(|unit| unit.end <= mention.span.start).map(form));
            units.peeking_take_while(|unit| unit.end <= mention.span.end).for_each(drop);
            places.push(outline.len());
            outline.push(Key::of(mention.kind));
        }
        outline.extend(units.map(form));
        let counts = mentions.iter().map(|mention| mention.kind).counts();
        Self { mentions, intent: Key::of(intent.unwrap_or_default()), outline, places, counts }
    }

    fn is_bare(&self) -> bool {
        self.outline.len() == 1
    }

    /// The mention's type with the unit before it, if there is one.
    fn cue(&self, mention: usize) -> Option<Key> {
        Some(Key::of(self.mentions[mention].kind).and(self.outline[self.places[mention].checked_sub(1)?]))
    }

    /// The mention that follows those with the `earlier` classes.
    fn point(&self, earlier: &[usize]) -> Point {
        let (at, kind) = (earlier.len(), self.mentions[earlier.len()].kind);
        let near = |offset| {
            self.places[at]
                .checked_add_signed(offset)
                .and_then(|at| self.outline.get(at))
                .copied()
                .unwrap_or(OUTSIDE)
        };
        let recent = || self.mentions.iter().zip(earlier).rev().take(MEMORY);
        let last_class = earlier.last().map_or(OUTSIDE, |&class| Key(class as u64));
        let twin_class =
            recent().find(|(other, _)| other.kind == kind).map_or(OUTSIDE, |(_, &class)| Key(class as u64));
        let ordinal = Key(recent().filter(|(other, _)| other.kind == kind).count() as u64);
        let crowd = Key(self.counts[kind].min(3) as u64)
            .with(self.counts.values().copied().max().unwrap_or(0).min(3) as u64);
        let facts = [
            Key::of(kind),
            self.intent,
            self.intent.and(Key::of(kind)),
            near(-1),
            near(-1).and(self.intent),
            near(-1).and(near(-2)),
            near(-2),
            near(1),
            near(1).and(self.intent),
            near(1).and(near(2)),
            near(2),
            ordinal.and(crowd),
            twin_class,
            last_class.and(twin_class),
            last_class.and(near(-1)),
            crowd,
        ];
        let numbered =
            facts.into_iter().zip(0..).map(|(fact, number)| Key::of("fact").with(number).and(fact));
        let sides = [-4, -3, -2, -1, 1, 2, 3]
            .map(|offset| Key::of("side").with(u64::from(offset < 0)).and(near(offset)));
        Point::new(numbered.chain(sides).collect(), Vec::new())
    }
}
