//! From units to a network's first vectors.

use std::ops::Range;

use itertools::Itertools;
use rand::RngExt;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Pretrained;
use crate::archive::raw;
use crate::doc::{CharVectors, Doc};
use crate::features::units::{self, OUTSIDE, Unit};
use crate::nn::{Batch, Embedding, Linear, Ops, Params, Random};
use crate::text::Key;

const FEATURES: &str = "features";
const PLACES: &str = "places";
const VECTORS: &str = "vectors";
const PRETRAINED: &str = "pretrained";

const CUES: [&str; 3] = ["cue_0", "cue_1", "cue_2"];
const CUE_DIM: usize = 12;

/// Distances count up to this many units either way.
const REACH: usize = 60;
/// The values that a distance cue takes.
pub const DISTANCES: usize = 2 * REACH + 1;

const SLOTS: usize = 12;
/// Bounds a model's size; the commonest features are kept.
const MOST_FEATURES: usize = 100_000;
/// How often training hides a feature, so that unknown words are no surprise later.
const HIDDEN: f32 = 0.6;
pub const VECTOR_DROPOUT: f32 = 0.4;

fn features(units: &[Unit], at: usize) -> impl Iterator<Item = Key> {
    let unit = &units[at];
    let (place, form) = (unit.place as u64, |offset| units::near(units, at, offset, |unit| unit.form));
    let word = |direction| units::next_word(units, at, direction).map_or(OUTSIDE, |unit| unit.word);
    let own = [
        unit.form,
        form(-1).and(unit.form),
        unit.form.and(form(1)),
        unit.word.with(place),
        unit.part_of_speech.with(place),
        unit.shape,
    ];
    let words = [word(-1), word(1)];
    let numbered = own.into_iter().chain(words).chain(unit.affixes.into_iter().flatten()).zip(0..);
    numbered
        .map(|(key, number)| Key::of("input").with(number).and(key))
        .chain(unit.marks.iter().copied())
        .take(SLOTS)
}

/// What becomes of features that occur only once, which are about two in three.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rare {
    Kept,
    Dropped,
}

/// The features that a network has rows for.
#[derive(Serialize, Deserialize)]
pub struct Lexicon {
    #[serde(with = "raw")]
    rows: FxHashMap<Key, u32>,
    /// The width of the encoder's vectors, or 0 without one.
    vector_width: usize,
    /// The rows of the pretrained table, if there is one.
    pretrained: Option<FxHashMap<Key, u32>>,
}

impl Lexicon {
    /// Takes the features of `sequences`, and of `variants` the marks, which lookup tables may
    /// leave nowhere else. `any_doc` shows whether an encoder precedes.
    pub fn fit<'a>(
        sequences: impl Iterator<Item = &'a [Unit]>,
        variants: impl Iterator<Item = &'a [Unit]>,
        rare: Rare,
        any_doc: &Doc,
        pretrained: Option<&Pretrained>,
    ) -> Self {
        let mut counts: FxHashMap<Key, u32> = FxHashMap::default();
        for units in sequences {
            (0..units.len())
                .flat_map(|at| features(units, at))
                .for_each(|key| *counts.entry(key).or_default() += 1);
        }
        variants
            .flatten()
            .flat_map(|unit| &unit.marks)
            .for_each(|&mark| *counts.entry(mark).or_default() += 1);
        let commonest = counts
            .into_iter()
            .filter(|&(_, count)| count > 1 || rare == Rare::Kept)
            .sorted_unstable_by_key(|&(key, count)| (std::cmp::Reverse(count), key))
            .take(MOST_FEATURES);
        Self {
            rows: commonest.map(|(key, _)| key).zip(1..).collect(),
            vector_width: any_doc.features.char_vectors.as_ref().map_or_default(CharVectors::width),
            pretrained: pretrained.map(|pretrained| pretrained.rows.clone()),
        }
    }

    /// Starts a sequence of `batch` with these units of `doc`. Training passes its `noise`.
    pub fn write(&self, batch: &mut Batch, doc: &Doc, units: &[Unit], mut noise: Option<&mut Random>) {
        batch.begin(units.len());
        for (at, slots) in batch.ids(FEATURES, SLOTS).chunks_mut(SLOTS).enumerate() {
            for (slot, key) in slots.iter_mut().zip(features(units, at)) {
                if !noise.as_mut().is_some_and(|noise| noise.random::<f32>() < HIDDEN) {
                    *slot = self.rows.get(&key).copied().unwrap_or(0);
                }
            }
        }
        batch.ids(PLACES, 1).iter_mut().zip(units).for_each(|(slot, unit)| *slot = 1 + unit.place as u32);
        if let Some(vectors) = doc.features.char_vectors.as_ref().filter(|_| self.vector_width > 0) {
            vectors.write(units.iter().map(|unit| unit.span), batch.positions(VECTORS, self.vector_width));
        }
        if let Some(rows) = &self.pretrained {
            let ids = units
                .iter()
                .flat_map(|unit| [unit.form, unit.word])
                .map(|key| rows.get(&key).copied().unwrap_or(Pretrained::UNKNOWN));
            batch.ids(PRETRAINED, 2).iter_mut().zip(ids).for_each(|(slot, id)| *slot = id);
        }
    }
}

/// Gives each unit of the batch's last sequence its value of a cue.
pub fn write_cue(batch: &mut Batch, cue: usize, value: impl Fn(usize) -> usize) {
    batch.ids(CUES[cue], 1).iter_mut().enumerate().for_each(|(at, slot)| *slot = 1 + value(at) as u32);
}

/// A cue's value for how far `at` lies before or after `target`.
pub fn distance(at: usize, target: &Range<usize>) -> usize {
    REACH - target.start.saturating_sub(at).min(REACH) + (at + 1).saturating_sub(target.end).min(REACH)
}

#[derive(Clone, Copy)]
pub struct InputSize<'a> {
    /// The width for a unit's features, and that for its place in its word, which may be 0.
    pub char_dim: usize,
    pub seg_dim: usize,
    pub pretrained: Option<&'a Pretrained>,
    /// How many values each cue has: a further fact about a unit, such as its distance to another.
    pub cues: &'a [usize],
    /// The dropout on the encoder's and the pretrained vectors.
    pub vector_dropout: f32,
}

/// Embeds a unit's features, and adds projections of the encoder's and the pretrained vectors.
#[derive(Clone, Copy)]
pub struct InputLayer {
    pub width: usize,
    features: Embedding,
    /// The place in the word, then the cues.
    extras: [Option<Embedding>; 4],
    vectors: Option<Linear>,
    pretrained: Option<(Embedding, Linear)>,
    vector_dropout: f32,
}

impl InputLayer {
    pub fn new(
        params: &mut Params,
        lexicon: &Lexicon,
        InputSize { char_dim, seg_dim, pretrained, cues, vector_dropout }: InputSize,
    ) -> Self {
        let width = char_dim + seg_dim + cues.len() * CUE_DIM;
        Self {
            width,
            vector_dropout,
            features: params.embedding(lexicon.rows.len() + 1, char_dim),
            extras: std::array::from_fn(|extra| match extra.checked_sub(1) {
                None => (seg_dim > 0).then(|| params.embedding(5, seg_dim)),
                Some(cue) => cues.get(cue).map(|values| params.embedding(values + 1, CUE_DIM)),
            }),
            vectors: (lexicon.vector_width > 0).then(|| params.linear(lexicon.vector_width, width)),
            pretrained: pretrained.map(|Pretrained { table, .. }| {
                let embedding = params.embedding(table.nrows(), table.ncols());
                params[embedding.0].assign(table);
                (embedding, params.linear(table.ncols(), width))
            }),
        }
    }

    pub fn apply<O: Ops>(&self, ops: &mut O) -> O::Value {
        let tables = [Some(self.features)]
            .into_iter()
            .chain(self.extras)
            .zip([FEATURES, PLACES].into_iter().chain(CUES));
        let parts = tables.filter_map(|(table, name)| Some(ops.embed(table?, name))).collect_vec();
        let mut x = ops.concat(&parts);
        let vectors = self.vectors.map(|layer| (ops.positions(VECTORS), layer));
        let pretrained = self.pretrained.map(|(table, layer)| (ops.embed(table, PRETRAINED), layer));
        for (source, layer) in vectors.into_iter().chain(pretrained) {
            let source = ops.dropout(source, self.vector_dropout);
            let projected = ops.linear(source, layer);
            x = ops.add(x, projected);
        }
        x
    }
}
