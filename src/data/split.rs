//! Seeded splits that keep each intent's share.

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Example, TrainingData};
use crate::text::Key;

impl TrainingData {
    /// A training part and a test part; both have all the synonyms, patterns and responses.
    ///
    /// Every intent keeps an example for training, and gives one to the test if it has two.
    pub fn split(&self, training_fraction: f64, seed: u64) -> (Self, Self) {
        let (mut training, mut test) = (Vec::new(), Vec::new());
        for examples in self.shuffled_by_intent(seed) {
            // Rounding errors carry over to the next intent, so that the total comes out right.
            let due = ((training.len() + test.len() + examples.len()) as f64 * training_fraction) as usize;
            let share = due.saturating_sub(training.len()).min(examples.len() - 1).max(1);
            training.extend_from_slice(&examples[..share]);
            test.extend_from_slice(&examples[share..]);
        }
        training.extend(self.model_written());
        let is_trained = |place: f64| place < training_fraction;
        (self.part(training, seed, is_trained), self.part(test, seed, |place| !is_trained(place)))
    }

    /// Pairs of a training part and a test part, in which each example is tested once.
    pub fn folds(&self, count: usize, seed: u64) -> impl Iterator<Item = (Self, Self)> {
        let dealt = self.shuffled_by_intent(seed).concat();
        (0..count).map(move |fold| {
            let part = |tested: bool| {
                let chosen = dealt.iter().enumerate().filter(|(at, _)| (at % count == fold) == tested);
                let is_here = |place: f64| ((place * count as f64) as usize == fold) == tested;
                let untested = self.model_written().filter(|_| !tested);
                self.part(chosen.map(|(_, &example)| example).chain(untested).collect(), seed, is_here)
            };
            (part(false), part(true))
        })
    }

    /// These are on the training side of every split.
    fn model_written(&self) -> impl Iterator<Item = &Example> {
        self.examples.iter().filter(|example| example.is_model_written())
    }

    /// Repeats are dropped, or one text could be on both sides.
    fn shuffled_by_intent(&self, seed: u64) -> Vec<Vec<&Example>> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let sorted = self
            .examples
            .iter()
            .filter(|example| !example.is_model_written())
            .sorted_by_key(|example| (&example.intent, example.identity()));
        let unique = sorted.dedup_by(|a, b| a.identity() == b.identity()).collect_vec();
        let mut groups = unique.chunk_by(|a, b| a.intent == b.intent).map(<[_]>::to_vec).collect_vec();
        groups.sort_by_key(Vec::len);
        groups.iter_mut().for_each(|group| group.shuffle(&mut random));
        groups
    }

    /// Relations and events go by a number from 0 to 1 that follows from their sentence, so that
    /// all those of one sentence stay together.
    fn part(&self, examples: Vec<&Example>, seed: u64, is_here: impl Fn(f64) -> bool) -> Self {
        let keep =
            |text: &str| is_here(f64::from((Key::of(text).with(seed).0 >> 32) as u32) / 2_f64.powi(32));
        Self {
            relations: self.relations.iter().filter(|example| keep(&example.text)).cloned().collect(),
            events: self.events.iter().filter(|example| keep(&example.text)).cloned().collect(),
            ..self.with_examples(examples)
        }
    }

    /// The same synonyms, patterns, responses and domain, with only these examples.
    pub fn with_examples(&self, examples: Vec<&Example>) -> Self {
        Self {
            examples: examples.into_iter().cloned().collect(),
            synonyms: self.synonyms.clone(),
            regexes: self.regexes.clone(),
            lookups: self.lookups.clone(),
            responses: self.responses.clone(),
            domain: self.domain.clone(),
            whole_domain: self.whole_domain.clone(),
            relations: Vec::new(),
            events: Vec::new(),
        }
    }
}
