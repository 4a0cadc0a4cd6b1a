//! N-grams as feature keys.

use std::ops::RangeInclusive;

use crate::text::{self, CharClass, Key, Text};

const EDGE: Key = Key::of("edge");
/// The kind of runs of tokens, and of units: a token of one unit is the same feature as that unit.
pub const WORDS: Key = Key::of("words");

/// Every run of `parts` with one of the `lengths`. `kind` keeps kinds of n-gram apart.
pub fn push_runs(kind: Key, parts: &[Key], lengths: RangeInclusive<usize>, features: &mut Vec<Key>) {
    for start in 0..parts.len() {
        let runs = parts[start..].iter().take(*lengths.end()).scan(kind, |run, &part| {
            *run = run.and(part);
            Some(*run)
        });
        features.extend(runs.skip(lengths.start().saturating_sub(1)));
    }
}

/// Character n-grams of a word, with its two edges as characters.
pub fn push_spelling(word: &[char], lengths: RangeInclusive<usize>, features: &mut Vec<Key>) {
    let characters = word.iter().map(|&c| Key(c.into()));
    let parts: Vec<_> = itertools::chain!([EDGE], characters, [EDGE]).collect();
    push_runs(Key::of("spelling"), &parts, lengths, features);
}

/// What suits any language: each ideograph or word, each pair of neighbours, and for longer words
/// of spaced scripts their spelling, which carries over to typos and inflections.
pub fn push_standard(text: &Text, features: &mut Vec<Key>) {
    let mut parts = vec![EDGE];
    for unit in text::units(text.chars()) {
        parts.push(Key::of(text.lower.slice(unit)));
        if unit.len() > 3 && CharClass::of(text.chars()[unit.start]) == CharClass::Letter {
            push_spelling(&text.chars()[unit.range()], 4..=4, features);
        }
    }
    parts.push(EDGE);
    push_runs(WORDS, &parts[1..parts.len() - 1], 1..=1, features);
    push_runs(WORDS, &parts, 2..=2, features);
}
