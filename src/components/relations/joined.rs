//! Sentences with more people in them, made by joining two examples.
//!
//! Most examples name just two people, and a network that saw only those would judge the sentence
//! and not the pair. In a joined sentence each half keeps its relation, and other pairs have none.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::data::{NO_RELATION, RelationExample};
use crate::nn::Random;
use crate::text::Span;

/// Joined sentences for each example, and the most in all.
const PER_EXAMPLE: usize = 3;
const MOST: usize = 600;

pub fn examples(originals: &[RelationExample], is_chinese: bool, seed: u64) -> Vec<RelationExample> {
    let mut random = Random::seed_from_u64(seed);
    let mut joined = Vec::new();
    for _ in 0..MOST.min(PER_EXAMPLE * originals.len()) {
        if let Some([first, second]) =
            [(); 2].map(|()| originals.choose(&mut random)).into_iter().collect::<Option<Vec<_>>>().as_deref()
        {
            let shares_a_name = first.names().iter().any(|name| second.text.contains(name))
                || second.names().iter().any(|name| first.text.contains(name));
            if !shares_a_name {
                joined.extend(join(first, second, is_chinese, &mut random));
            }
        }
    }
    joined
}

fn join(
    first: &RelationExample,
    second: &RelationExample,
    is_chinese: bool,
    random: &mut Random,
) -> Vec<RelationExample> {
    let [left, right] = [first, second].map(|example| example.ends.each_ref().map(|(span, _)| *span));
    let mut text =
        first.text.trim_end_matches(['。', '.', '，']).to_owned() + if is_chinese { "，" } else { ", " };
    let offset = text.chars().count();
    if left.iter().any(|end| end.end >= offset) {
        return Vec::new();
    }
    // Where both halves open with a name, the second may go on about the same person: 他的老师是…
    let opening = |ends: [Span; 2]| ends.iter().position(|end| end.start == 0);
    let topic = opening(left).zip(opening(right)).filter(|_| is_chinese && random.random_bool(0.5));
    let dropped = topic.map_or(0, |(_, end)| right[end].end);
    let pronoun = topic.map_or("", |_| ["他", "她", ""][random.random_range(0..3)]);
    text += pronoun;
    text += Span::new(dropped, usize::MAX).of(&second.text);
    let shift = |at: usize| (at + offset + pronoun.chars().count()).saturating_sub(dropped);
    let mut right = right.map(|end| Span::new(shift(end.start), shift(end.end)));
    if let Some((theirs, own)) = topic {
        right[own] = left[theirs];
    }

    let example = |ends: [Span; 2], relation: &str| RelationExample {
        text: text.clone(),
        relation: relation.to_owned(),
        ends: ends.map(|span| (span, None)),
        origin: first.origin.clone(),
    };
    let strangers =
        itertools::iproduct!(left, right).filter(|(a, b)| !right.contains(a) && !left.contains(b));
    let strangers: Vec<_> = strangers.flat_map(|(a, b)| [[a, b], [b, a]]).collect();
    let unrelated = strangers.sample(random, 2).map(|&ends| example(ends, NO_RELATION));
    [example(left, &first.relation), example(right, &second.relation)].into_iter().chain(unrelated).collect()
}

/// The pairs of a sentence's labelled people that the data gives no relation.
pub fn unlabelled_pairs(same_text: &[RelationExample]) -> Vec<RelationExample> {
    let people = itertools::sorted(
        same_text.iter().flat_map(|example| example.ends.each_ref().map(|(span, _)| *span)),
    );
    let people: Vec<_> = itertools::Itertools::dedup(people).collect();
    let text = &same_text[0].text;
    let is_labelled = |names: [&str; 2]| {
        same_text.iter().any(|example| names.iter().all(|name| example.names().contains(name)))
    };
    let pairs = itertools::iproduct!(&people, &people)
        .filter(|(a, b)| !a.overlaps(**b) && !is_labelled([a.of(text), b.of(text)]));
    let example = |(&a, &b)| RelationExample {
        relation: NO_RELATION.to_owned(),
        ends: [(a, None), (b, None)],
        ..same_text[0].clone()
    };
    pairs.take(2 * same_text.len()).map(example).collect()
}
