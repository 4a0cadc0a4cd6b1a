//! More examples from the same data: each sentence again, with other values in its entities.

use std::collections::BTreeMap;

use itertools::Itertools;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use crate::data::{Annotation, Example, TrainingData};
use crate::nn::Random;
use crate::text::{Folding, Span};

/// The most variants in all, and of one example.
const BUDGET: usize = 6000;
const MOST_OF_ONE: usize = 8;
/// How often an entity's value is replaced, and how often by one that is only listed.
const SWAPPED: f64 = 0.7;
const LISTED: f64 = 0.5;

pub struct Variant {
    /// The example that it is made from.
    pub of: usize,
    pub text: String,
    pub entities: Vec<Annotation>,
}

pub fn variants(data: &TrainingData, folding: Folding, seed: u64) -> Vec<Variant> {
    // A type can mean different things under different intents: the name of a film, or of a friend.
    let mut annotated: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for (example, annotation) in data.annotations() {
        annotated
            .entry((example.base_intent(), &*annotation.entity))
            .or_default()
            .push(annotation.span.of(&example.text));
    }
    annotated.values_mut().for_each(|values| *values = values.iter().copied().sorted().dedup().collect());
    let listed = data.listed_values(|value| folding.text(value));
    let listed: BTreeMap<&str, Vec<&str>> =
        listed.iter().map(|(&name, values)| (name, values.iter().map(String::as_str).collect())).collect();

    let mut random = Random::seed_from_u64(seed);
    let mut sources =
        data.examples.iter().enumerate().filter(|(_, example)| !example.entities.is_empty()).collect_vec();
    if sources.len() > BUDGET {
        sources.shuffle(&mut random);
    }
    let mut variants = Vec::new();
    let rounds = std::iter::repeat_n(&sources, MOST_OF_ONE).flatten();
    for &(of, example) in rounds.take(BUDGET) {
        let (text, entities) = rewrite(example, |annotation| {
            let pool = listed.get(&*annotation.entity).filter(|_| random.random_bool(LISTED));
            let pool = pool.unwrap_or(&annotated[&(example.base_intent(), &*annotation.entity)]);
            pool.choose(&mut random).copied().filter(|_| random.random_bool(SWAPPED))
        });
        if text != example.text {
            variants.push(Variant { of, text, entities });
        }
    }
    variants
}

fn rewrite<'a>(
    example: &'a Example,
    mut replace: impl FnMut(&Annotation) -> Option<&'a str>,
) -> (String, Vec<Annotation>) {
    let (mut text, mut entities, mut done) = (String::new(), Vec::new(), 0);
    for same in example.entities.chunk_by(|a, b| a.span == b.span) {
        let old = same[0].span;
        text += Span::new(done, old.start).of(&example.text);
        let value = replace(&same[0]).unwrap_or_else(|| old.of(&example.text));
        let start = text.chars().count();
        entities.extend(same.iter().map(|annotation| {
            Annotation::new(Span::new(start, start + value.chars().count()), &annotation.entity)
        }));
        text += value;
        done = old.end;
    }
    (text + Span::new(done, usize::MAX).of(&example.text), entities)
}
