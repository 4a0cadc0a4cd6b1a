use std::ops::Range;

use super::fold::lower;
use super::{Folding, Span};

/// A string that can be cut by code points in constant time.
#[derive(Clone, Debug)]
pub struct View {
    text: String,
    /// The byte at which each code point starts, and then the length.
    starts: Vec<u32>,
}

impl View {
    pub fn new(text: String) -> Self {
        let mut starts = Vec::with_capacity(text.len() + 1);
        starts.extend(text.char_indices().map(|(byte, _)| byte as u32));
        starts.push(text.len() as u32);
        Self { text, starts }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[self.starts[span.start] as usize..self.starts[span.end] as usize]
    }

    /// The span that covers a range of bytes.
    pub fn span(&self, bytes: Range<usize>) -> Span {
        let offset = |byte| self.starts.partition_point(|&start| (start as usize) < byte);
        Span::new(offset(bytes.start), offset(bytes.end))
    }
}

/// Three views of one message. A span means the same characters in each.
#[derive(Clone, Debug)]
pub struct Text {
    /// As the user typed it: the source of values.
    pub original: View,
    /// In ordinary forms, keeping case: for patterns, word shapes and cased encoders.
    pub folded: View,
    /// Folded, in lower case: for everything else.
    pub lower: View,
    chars: Vec<char>,
    folding: Folding,
}

impl Text {
    pub fn new(original: impl Into<String>, folding: Folding) -> Self {
        let original = original.into();
        let folded = folding.text(&original);
        let chars: Vec<char> = folded.chars().map(lower).collect();
        let lower = View::new(chars.iter().collect());
        Self { original: View::new(original), folded: View::new(folded), lower, chars, folding }
    }

    pub fn folding(&self) -> Folding {
        self.folding
    }

    /// The characters of the lower-case view.
    pub fn chars(&self) -> &[char] {
        &self.chars
    }

    pub fn len(&self) -> usize {
        self.chars.len()
    }

    pub fn is_empty(&self) -> bool {
        self.chars.is_empty()
    }

    pub fn is_blank(&self) -> bool {
        self.chars.iter().all(|c| c.is_whitespace())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_span_means_the_same_characters_in_every_view(
            typed in "[aİßＡ１氣气😀\u{0}\u{3000}\\PC]{0,12}",
            ends in (0..13_usize, 0..13_usize),
        ) {
            let folding = Folding::WidthAndTraditional;
            let text = Text::new(typed.as_str(), folding);
            let (a, b) = (ends.0.min(text.len()), ends.1.min(text.len()));
            let span = Span::new(a.min(b), a.max(b));
            prop_assert_eq!(text.original.slice(span), span.of(&typed));
            prop_assert_eq!(text.lower.slice(span), folding.lower(span.of(&typed)));
            let before = text.folded.slice(Span::new(0, span.start)).len();
            prop_assert_eq!(text.folded.span(before..before + text.folded.slice(span).len()), span);
        }
    }
}
