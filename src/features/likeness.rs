//! How alike messages are: in meaning, if the model has an encoder, and in their rarer words.

use itertools::Itertools;
use ndarray::{Array2, Axis};

use super::ngrams;
use crate::doc::Doc;
use crate::math;
use crate::text::Key;

pub struct Traits {
    vector: Vec<f32>,
    words: Vec<Key>,
}

impl Traits {
    pub fn of(doc: &Doc) -> Self {
        let mut words = Vec::new();
        ngrams::push_standard(&doc.text, &mut words);
        Self {
            vector: doc.features.sentence_vector.clone(),
            words: words.into_iter().sorted().dedup().collect(),
        }
    }
}

/// The cosine of each pair. `meaning` is the encoder's share in it.
pub fn matrix(messages: &[&Traits], meaning: f32) -> Array2<f32> {
    let width = messages.iter().map(|message| message.vector.len()).max().unwrap_or_default();
    let mut vectors = Array2::from_shape_fn((messages.len(), width), |(row, column)| {
        messages[row].vector.get(column).copied().unwrap_or_default()
    });
    // Most of an encoder's vector is the same for every sentence.
    vectors -= &vectors.mean_axis(Axis(0)).unwrap_or_else(|| ndarray::Array1::zeros(width));
    vectors.rows_mut().into_iter().filter_map(|row| row.into_slice()).for_each(math::normalize);
    let meaning = if width > 0 { meaning } else { 0.0 };
    let mut likeness = vectors.dot(&vectors.t()) * meaning;

    let holdings = messages
        .iter()
        .enumerate()
        .flat_map(|(at, message)| message.words.iter().map(move |&word| (word, at)));
    let holdings = holdings.sorted_unstable().collect_vec();
    let words = holdings
        .chunk_by(|a, b| a.0 == b.0)
        .map(|holders| (holders, (1.0 + messages.len() as f32 / holders.len() as f32).ln().powi(2)));
    let mut squares = vec![0.0_f32; messages.len()];
    words.clone().for_each(|(holders, weight)| holders.iter().for_each(|&(_, at)| squares[at] += weight));
    let scales = squares.into_iter().map(|square| square.sqrt().recip()).collect_vec();
    for (holders, weight) in words {
        for &(_, row) in holders {
            let (share, mut row) = ((1.0 - meaning) * weight * scales[row], likeness.row_mut(row));
            holders.iter().for_each(|&(_, column)| row[column] += share * scales[column]);
        }
    }
    likeness
}
