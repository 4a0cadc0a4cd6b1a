use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use half::f16;
use half::slice::HalfFloatSliceExt;
use half::vec::HalfFloatVecExt;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::shelf::{Shelf, Shelved};
use crate::text::{Key, Span};

/// What featurizers leave for the stages that learn.
#[derive(Clone, Debug, Default)]
pub struct Features {
    /// Features of the whole message. Repeats count once.
    pub sparse: Vec<Key>,
    pub patterns: Vec<PatternMatch>,
    /// Empty without an encoder.
    pub sentence_vector: Vec<f32>,
    /// Whether the encoder was trained to give that vector.
    pub is_from_sentence_encoder: bool,
    /// Kept only when a later stage reads them.
    pub char_vectors: Option<CharVectors>,
    /// Those of the long message that this doc is a part of, which spare the encoder reading it again.
    pub lent_vectors: Option<CharVectors>,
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
    pieces: Pieces,
    piece_of_char: Vec<Option<u32>>,
}

#[derive(Clone, Debug)]
enum Pieces {
    Held(Vec<f16>),
    Shelved(Shelved),
}

impl CharVectors {
    /// `vectors` has a row of `width` for each of `spans`.
    pub fn new(vectors: &[f32], width: usize, spans: &[Span], chars: usize) -> Self {
        Self::of_halves(Vec::from_f32_slice(vectors), width, spans, chars)
    }

    pub(crate) fn of_halves(pieces: Vec<f16>, width: usize, spans: &[Span], chars: usize) -> Self {
        let mut piece_of_char = vec![None; chars];
        for (piece, span) in spans.iter().enumerate() {
            piece_of_char[span.range()].fill(Some(piece as u32));
        }
        Self { width, pieces: Pieces::Held(pieces), piece_of_char }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// Moves the numbers out of memory.
    pub(crate) fn shelve(&mut self, shelf: &Shelf) -> io::Result<()> {
        if let Pieces::Held(pieces) = &self.pieces {
            self.pieces = Pieces::Shelved(shelf.put(pieces)?);
        }
        Ok(())
    }

    /// Writes a row for each span: the mean of the pieces under it, or zeros if the encoder skipped them all.
    pub fn write(&self, spans: impl IntoIterator<Item = Span>, rows: &mut [f32]) {
        let pieces = self.pieces();
        for (span, row) in spans.into_iter().zip(rows.chunks_mut(self.width)) {
            self.write_mean(&pieces, span, row);
        }
    }

    /// The vectors of another text, whose characters stand for those at `sources`.
    pub(crate) fn part(&self, sources: impl Iterator<Item = usize>) -> Self {
        let sources = sources.map(|at| self.piece_of_char[at]).collect_vec();
        let (first, last) = sources.iter().flatten().copied().minmax().into_option().unwrap_or_default();
        let rows = first as usize * self.width..(last as usize + 1) * self.width;
        Self {
            width: self.width,
            pieces: Pieces::Held(self.pieces().get(rows).unwrap_or_default().to_vec()),
            piece_of_char: sources.into_iter().map(|piece| Some(piece? - first)).collect(),
        }
    }

    fn pieces(&self) -> Cow<'_, [f16]> {
        match &self.pieces {
            Pieces::Held(pieces) => pieces.into(),
            Pieces::Shelved(shelved) => shelved.get().into(),
        }
    }

    fn write_mean(&self, pieces: &[f16], span: Span, target: &mut [f32]) {
        let mut under = self.piece_of_char[span.range()].iter().flatten().map(|&piece| piece as usize);
        let Some(first) = under.next() else { return target.fill(0.0) };
        let last = under.next_back().unwrap_or(first);
        let mut rows = pieces[first * self.width..(last + 1) * self.width].chunks(self.width);
        rows.next().unwrap_or_default().convert_to_f32_slice(target);
        if last > first {
            rows.for_each(|row| crate::math::add_scaled(target, 1.0, &row.to_f32_vec()));
            crate::math::scale(target, 1.0 / (last - first + 1) as f32);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shelved_vectors_read_as_held_ones_do() {
        let shelf = Shelf::new().unwrap();
        let pieces = [Span::new(0, 1), Span::new(2, 3)];
        let mut all =
            [[1.0, 2.0, 3.0, 6.0], [0.0, -2.0, 4.0, 8.0]].map(|rows| CharVectors::new(&rows, 2, &pieces, 3));
        let read = |vectors: &CharVectors| {
            let mut rows = [f32::NAN; 6];
            vectors.write([Span::new(2, 3), Span::new(1, 2), Span::new(0, 3)], &mut rows);
            rows
        };
        let expected = [[3.0, 6.0, 0.0, 0.0, 2.0, 4.0], [4.0, 8.0, 0.0, 0.0, 2.0, 3.0]];
        assert_eq!(all.each_ref().map(read), expected);
        for vectors in &mut all {
            vectors.shelve(&shelf).unwrap();
            std::assert_matches!(vectors.pieces, Pieces::Shelved(_));
            read(vectors);
        }
        assert_eq!(all.each_ref().map(read), expected);
    }
}
