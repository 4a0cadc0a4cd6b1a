//! Overlapping windows over a text that is too long to read at once.

use std::ops::Range;

/// BERT was mostly trained on this length, and attention costs its square.
const LONGEST: usize = 128;

pub struct Window {
    /// The pieces that the encoder sees.
    pub read: Range<usize>,
    /// Those whose vectors are taken from this window: the ones with context on both sides.
    pub kept: Range<usize>,
}

/// Windows whose kept parts tile `0..pieces`, for an encoder with `positions` positions. At each
/// end, one piece in `overlap` is read only as context.
pub fn cover(pieces: usize, positions: usize, overlap: usize) -> impl Iterator<Item = Window> {
    // Two positions go to the start and end marks.
    let size = positions.min(LONGEST).saturating_sub(2).max(1);
    let margin = size / overlap;
    let mut done = 0;
    std::iter::from_fn(move || {
        let start = usize::saturating_sub(done, margin);
        let end = pieces.min(start + size);
        let kept = done..if end == pieces { end } else { end - margin };
        done = kept.end;
        (!kept.is_empty()).then_some(Window { read: start..end, kept })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_piece_is_kept_once_by_a_window_that_fits() {
        for (pieces, positions) in itertools::iproduct!(0..400, [3, 16, 512]) {
            assert!(cover(pieces, positions, 10).flat_map(|window| window.kept).eq(0..pieces));
            assert!(cover(pieces, positions, 10).all(|Window { read, kept }| {
                read.len() + 2 <= positions && read.start <= kept.start && kept.end <= read.end
            }));
        }
    }
}
