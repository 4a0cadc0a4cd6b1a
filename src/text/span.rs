use std::cmp::Reverse;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A stretch of text in code points; `end` is exclusive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub const fn len(self) -> usize {
        self.end - self.start
    }

    pub const fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub const fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub const fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    /// The number of code points between two spans.
    pub fn gap(self, other: Self) -> usize {
        self.start.max(other.start).saturating_sub(self.end.min(other.end))
    }

    /// The part of `text` that this covers. Linear in the text: a [`super::View`] is constant.
    pub fn of(self, text: &str) -> &str {
        let byte = |at| text.char_indices().nth(at).map_or(text.len(), |(byte, _)| byte);
        &text[byte(self.start)..byte(self.end)]
    }
}

/// Resolves overlaps: the longest item wins, then the earliest. Items on the very same span all
/// stay. The result is in text order.
pub fn keep_longest<T>(mut items: Vec<T>, span: impl Fn(&T) -> Span) -> Vec<T> {
    let length = items.iter().map(|item| span(item).end).max().unwrap_or(0);
    let mut taken = vec![false; length];
    let mut last_kept = None;
    items.sort_by_key(|item| (Reverse(span(item).len()), span(item).start));
    items.retain(|item| {
        let span = span(item);
        let keep = last_kept == Some(span) || !taken[span.range()].contains(&true);
        if keep {
            taken[span.range()].fill(true);
            last_kept = Some(span);
        }
        keep
    });
    items.sort_by_key(|item| span(item).start);
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_of_overlapping_spans_wins() {
        let spans = [(0, 2), (1, 4), (1, 4), (3, 5), (4, 6)].map(|(a, b)| Span::new(a, b));
        assert_eq!(keep_longest(spans.to_vec(), |&span| span), [spans[1], spans[2], spans[4]]);
    }
}
