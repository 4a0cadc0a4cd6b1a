//! What sequence models see of a message: its units, each described by keys.

use serde::{Deserialize, Serialize};

use crate::doc::Doc;
use crate::text::{self, CharClass, Key, Span};

/// Where a unit stands in something longer. The numbers are rasa-nlu-gao's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordPosition {
    Whole = 0,
    First = 1,
    Middle = 2,
    Last = 3,
}

impl WordPosition {
    pub fn of(unit: Span, outer: Span) -> Self {
        match (unit.start <= outer.start, unit.end >= outer.end) {
            (true, true) => Self::Whole,
            (true, false) => Self::First,
            (false, false) => Self::Middle,
            (false, true) => Self::Last,
        }
    }
}

/// How a unit's own text is read.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Spelling {
    pub lower: bool,
    /// Whether all numbers of one length are alike.
    pub zeros: bool,
}

impl Default for Spelling {
    fn default() -> Self {
        Self { lower: true, zeros: false }
    }
}

/// An ideograph, a symbol, or a run of letters or digits.
#[derive(Clone, Debug)]
pub struct Unit {
    pub span: Span,
    pub form: Key,
    /// Its class, capitals and length, and whether a space precedes it.
    pub shape: Key,
    /// The first and last three letters of a longer word.
    pub affixes: Option<[Key; 2]>,
    /// The token that it lies in, that token's part of speech, and its place in it.
    pub word: Key,
    pub part_of_speech: Key,
    pub place: WordPosition,
    /// The patterns and known values that cover it, each with its place in them.
    pub marks: Vec<Key>,
}

/// Stands for what lies beyond either end of the message.
pub const OUTSIDE: Key = Key::of("outside");

impl Unit {
    pub fn all(doc: &Doc) -> Vec<Self> {
        Self::describe(doc, text::units(doc.text.chars()), Spelling::default())
    }

    pub fn describe(doc: &Doc, spans: Vec<Span>, spelling: Spelling) -> Vec<Self> {
        let (text, chars) = (&doc.text, doc.text.chars());
        let describe = |span: Span| {
            let (class, cased) = (CharClass::of(chars[span.start]), text.folded.slice(span));
            let capitals = u64::from(cased.starts_with(char::is_uppercase))
                + 2 * u64::from(cased.ends_with(char::is_uppercase));
            let length = span.len().min(if class == CharClass::Digit { 20 } else { 4 }) as u64;
            let shape = Key::of("shape").with(class as u64).with(capitals).with(length);
            let key = |span| Key::of(if spelling.lower { &text.lower } else { &text.folded }.slice(span));
            let form = if spelling.zeros && class == CharClass::Digit { shape } else { key(span) };
            let token = doc.tokens.get(doc.tokens.partition_point(|token| token.span.end <= span.start));
            let token = token.filter(|token| token.span.overlaps(span));
            let word = token.map_or(span, |token| token.span);
            Self {
                span,
                form,
                shape: shape.with(u64::from(span.start > 0 && chars[span.start - 1].is_whitespace())),
                affixes: (span.len() > 3 && class == CharClass::Letter).then(|| {
                    [Span::new(span.start, span.start + 3), Span::new(span.end - 3, span.end)].map(key)
                }),
                word: if word == span { form } else { key(word) },
                part_of_speech: token.map(|token| token.part_of_speech).unwrap_or_default(),
                place: WordPosition::of(span, word),
                marks: Vec::new(),
            }
        };
        let mut units: Vec<_> = spans.into_iter().map(describe).collect();
        for found in &doc.features.patterns {
            mark(&mut units, found.span, Key::of(&found.name).with(found.kind as u64));
        }
        units
    }
}

pub fn mark(units: &mut [Unit], span: Span, name: Key) {
    let positions = under(units, span);
    for unit in &mut units[positions] {
        unit.marks.push(name.with(WordPosition::of(unit.span, span) as u64));
    }
}

/// The positions of the units that `span` touches.
pub fn under(units: &[Unit], span: Span) -> std::ops::Range<usize> {
    let first = units.partition_point(|unit| unit.span.end <= span.start);
    first..first + units[first..].partition_point(|unit| unit.span.start < span.end)
}

/// The span from the first to the last of some units, of which there must be one.
pub fn cover(units: &[Unit]) -> Span {
    Span::new(units[0].span.start, units[units.len() - 1].span.end)
}

/// Something about the unit `offset` places from `at`.
pub fn near(units: &[Unit], at: usize, offset: isize, about: impl Fn(&Unit) -> Key) -> Key {
    at.checked_add_signed(offset).and_then(|at| units.get(at)).map_or(OUTSIDE, about)
}

/// The nearest unit of the word before the one at `at` (direction -1), or of the word after (1).
pub fn next_word(units: &[Unit], at: usize, direction: isize) -> Option<&Unit> {
    /// Bounds the search, so that one endless token costs no more than ordinary text.
    const LONGEST_WORD: isize = 8;
    let edge = if direction < 0 { WordPosition::Last } else { WordPosition::First };
    let onward = (1..=LONGEST_WORD).map_while(|step| units.get(at.checked_add_signed(step * direction)?));
    onward.into_iter().find(|unit| unit.place == edge || unit.place == WordPosition::Whole)
}
