use std::sync::Arc;

use half::f16;
use half::slice::HalfFloatSliceExt;
use serde::{Deserialize, Serialize};

use crate::text::{Key, Span};

/// What featurizers leave for the stages that learn.
#[derive(Clone, Debug, Default)]
pub struct Features {
    /// Features of the whole message. Repeats count once.
    pub sparse: Vec<Key>,
    pub patterns: Vec<PatternMatch>,
    /// Empty without an encoder.
    pub sentence_vector: Vec<f32>,
    /// Kept only when a later stage reads them.
    pub char_vectors: Option<CharVectors>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum PatternKind {
    Regex,
    Lookup,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PatternMatch {
    pub name: Arc<str>,
    pub kind: PatternKind,
    pub span: Span,
}

/// An encoder's output, in half precision, and the word piece that each character belongs to.
#[derive(Clone, Debug)]
pub struct CharVectors {
    width: usize,
    pieces: Vec<f16>,
    piece_of_char: Vec<Option<u32>>,
}

impl CharVectors {
    /// `vectors` has a row of `width` for each of `spans`.
    pub fn new(vectors: &[f32], width: usize, spans: &[Span], chars: usize) -> Self {
        let mut pieces = vec![f16::ZERO; vectors.len()];
        pieces.convert_from_f32_slice(vectors);
        let mut piece_of_char = vec![None; chars];
        for (piece, span) in spans.iter().enumerate() {
            piece_of_char[span.range()].fill(Some(piece as u32));
        }
        Self { width, pieces, piece_of_char }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// Writes the mean of the pieces under `span`; zeros if the encoder skipped them all.
    pub fn write(&self, span: Span, target: &mut [f32]) {
        let mut under = self.piece_of_char[span.range()].iter().flatten().map(|&piece| piece as usize);
        let Some(first) = under.next() else { return target.fill(0.0) };
        let last = under.next_back().unwrap_or(first);
        let mut rows = self.pieces[first * self.width..(last + 1) * self.width].chunks(self.width);
        rows.next().unwrap_or_default().convert_to_f32_slice(target);
        if last > first {
            rows.for_each(|row| crate::math::add_scaled(target, 1.0, &row.to_f32_vec()));
            crate::math::scale(target, 1.0 / (last - first + 1) as f32);
        }
    }
}
