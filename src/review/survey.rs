//! Has the model read the messages, and ranks and groups those that are worth the most.

use std::collections::HashMap;

use itertools::Itertools;
use ndarray::s;

use super::groups;
use super::inbox::Message;
use super::learner::Learner;
use super::queue::Queue;
use super::reading::Reading;
use crate::data::Example;
use crate::engine::Model;
use crate::features::likeness::{self, Traits};
use crate::math;

/// Comparing messages and examples takes the square of these together.
const MOST_RANKED: usize = 2000;
const MOST_EXAMPLES: usize = 600;
const MEANING: f32 = 0.5;
/// The doubt past which a message is grouped. A missing intent is often taken, unsurely, for its neighbour.
const CLOSE_CALL: f32 = 0.3;
/// How fast a message loses worth as the learner's margin on it grows.
const STEEPNESS: f32 = 8.0;

/// What a message is worth before it is ranked. Even a sure answer is worth a look if it is given often.
pub fn promise(doubt: f32, count: usize) -> f32 {
    (doubt + 0.02) * count as f32
}

/// The messages that promise the most, of those that are read so far.
#[derive(Default)]
pub struct Survey {
    /// Each with its place in the inbox, in that order. The queue and the groups hold places in this list.
    pub ranked: Vec<(usize, Reading)>,
    /// Of the fallbacks and the close calls.
    pub groups: Vec<Vec<usize>>,
    queue: Queue,
    /// Its messages are the ranked ones, and then some of the project's examples.
    learner: Learner,
    intents_of_examples: Vec<String>,
    /// The share of the project's examples that the learner has.
    coverage: f32,
}

impl Survey {
    /// `labels` are all that have been given, by places in the inbox, oldest first.
    pub fn heed(&mut self, labels: &[(usize, String)]) {
        let examples = (self.ranked.len()..).zip(self.intents_of_examples.iter().map(String::as_str));
        let rank = |place: &usize| self.ranked.binary_search_by_key(place, |(place, _)| *place).ok();
        let labels = labels.iter().filter_map(|(place, intent)| Some((rank(place)?, intent.as_str())));
        self.learner.know(&examples.chain(labels).collect_vec());
    }

    /// The ranks of the open messages, best first.
    pub fn order(
        &self,
        messages: &[Message],
        is_open: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = usize> {
        // The less the learner knows of what the model does, the more it is the model's doubt that counts.
        let worth = |((place, reading), margin): (&(usize, Reading), f32)| {
            let worth = promise(reading.doubt + self.coverage.powi(2), messages[*place].count)
                * math::exp(-STEEPNESS * margin);
            is_open(*place).then_some(worth)
        };
        self.queue.order(&self.ranked.iter().zip(self.learner.margins()).map(worth).collect_vec())
    }
}

/// Keeps what a survey needs of the messages that it has read.
pub struct Surveyor {
    kept: HashMap<usize, (Reading, Traits)>,
    examples: Vec<(String, Traits)>,
    coverage: f32,
}

impl Surveyor {
    pub fn new<'a>(model: &Model, examples: impl Iterator<Item = &'a Example>) -> Self {
        let by_intent =
            examples.filter_map(|example| Some((example.intent.as_ref()?, &example.text))).into_group_map();
        let turns = by_intent.iter().flat_map(|(intent, texts)| {
            texts.iter().enumerate().map(move |(turn, text)| (turn, intent, text))
        });
        let chosen = turns.k_smallest(MOST_EXAMPLES).collect_vec();
        let mut docs = chosen.iter().map(|(.., text)| model.doc(text)).collect_vec();
        model.parse_all(&mut docs);
        Self {
            kept: HashMap::new(),
            examples: chosen
                .iter()
                .zip(&docs)
                .map(|((_, intent, _), doc)| (intent.to_string(), Traits::of(doc)))
                .collect(),
            coverage: chosen.len() as f32 / by_intent.values().map(Vec::len).sum::<usize>().max(1) as f32,
        }
    }

    /// Reads the messages at `places`. One that the model fails on is passed over.
    pub fn read(&mut self, model: &Model, messages: &[Message], places: &[usize]) {
        let mut docs = places.iter().map(|&place| model.doc(&messages[place].text)).collect_vec();
        let outcomes = model.parse_all(&mut docs);
        let read = places.iter().zip(&docs).zip(outcomes).filter(|(_, outcome)| outcome.is_ok());
        self.kept.extend(read.map(|((&place, doc), _)| (place, (Reading::of(doc), Traits::of(doc)))));
        let promises = self
            .kept
            .iter()
            .map(|(&place, (reading, _))| (promise(reading.doubt, messages[place].count), place));
        let surplus = self.kept.len().saturating_sub(MOST_RANKED);
        let least = promises.k_smallest_by(surplus, |a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        least.collect_vec().into_iter().for_each(|(_, place)| drop(self.kept.remove(&place)));
    }

    pub fn survey(&self) -> Survey {
        let kept = self.kept.iter().sorted_by_key(|(place, _)| **place).collect_vec();
        let traits =
            kept.iter().map(|(_, (_, traits))| traits).chain(self.examples.iter().map(|(_, traits)| traits));
        let likeness = likeness::matrix(&traits.collect_vec(), MEANING);
        let ranked = kept.into_iter().map(|(&place, (reading, _))| (place, reading.clone())).collect_vec();
        let unsure = ranked.iter().positions(|(_, reading)| reading.doubt > CLOSE_CALL).collect_vec();
        Survey {
            queue: Queue::new(likeness.slice(s![..ranked.len(), ..ranked.len()])),
            groups: groups::of(&unsure, &likeness),
            learner: Learner::new(likeness),
            intents_of_examples: self.examples.iter().map(|(intent, _)| intent.clone()).collect(),
            coverage: self.coverage,
            ranked,
        }
    }
}
