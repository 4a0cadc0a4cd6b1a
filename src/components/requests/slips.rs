//! Homophones, pinyin and misspellings, read as the bot's own words where the message then makes more sense.

use std::borrow::Cow;
use std::cell::LazyCell;

use itertools::Itertools;

use super::knowledge::{Knowledge, Term};
use super::reading::{LIKELY, Reader, Reading, SURE};
use crate::discourse::Edit;
use crate::error::Result;
use crate::lexical::segmenter::COMMON_WORDS;
use crate::text::{self, Span, is_han, keep_longest};

/// A reading this sure gains nothing from a mended word, unless that is a value.
const PLAIN: f32 = 2.5;
/// The gain in log odds that it takes to replace a word that exists.
const CLEAR_GAIN: f32 = 2.0;
/// Spelling is compared with this many terms, and in texts of up to this many characters.
const MOST_COMPARED: (usize, usize) = (3000, 400);
const MOST_NAMES: usize = 32;

struct Slip<'a> {
    span: Span,
    meant: Cow<'a, str>,
    /// The entity type of what was meant, if that is a value.
    value_of: Option<&'a str>,
    /// Whether what was typed is a word too, and so may be meant.
    is_word: bool,
}

impl<'a> Slip<'a> {
    fn new(span: Span, term: &'a Term, is_word: bool) -> Self {
        Self { span, meant: term.text.as_str().into(), value_of: term.value_of.as_deref(), is_word }
    }
}

pub fn mend(reader: &Reader, mut reading: Reading) -> Result<Reading> {
    for words_too in [false, true] {
        if reading.is_example {
            break;
        }
        let mut slips = find(reader.bot, &reading);
        slips.retain(|slip| {
            slip.is_word == words_too && (slip.value_of.is_some() || reading.log_odds() < PLAIN)
        });
        let slips =
            keep_longest(slips, |slip| slip.span).into_iter().dedup_by(|a, b| a.span == b.span).collect_vec();
        if slips.is_empty() {
            continue;
        }
        let edits = slips
            .iter()
            .map(|slip| Edit { span: slip.span, replacement: slip.meant.to_string() })
            .collect_vec();
        let mended = reader.read_one(reading.draft.edited(&edits), &reading)?;
        let is_found = |slip: &Slip| {
            let source = reading.draft.source(slip.span);
            mended.entities().any(|entity| entity.span == source && slip.value_of == Some(&entity.kind))
        };
        let gain = mended.log_odds().min(PLAIN + CLEAR_GAIN) - reading.log_odds().min(PLAIN + CLEAR_GAIN);
        let is_better = if words_too {
            // 背景 is 北京 only where the rest of the message already asks for something that takes a city.
            let takes = |slip: &Slip| {
                slip.value_of
                    .zip(mended.label())
                    .is_some_and(|(kind, label)| reader.bot.labels[label].entity_types.contains(kind))
            };
            let fills_a_slot = mended.label() == reading.label()
                && reading.log_odds() > LIKELY - 1.0
                && slips.iter().all(|slip| is_found(slip) && takes(slip));
            mended.log_odds() >= SURE
                && (fills_a_slot && mended.log_odds() > reading.log_odds()
                    || gain >= CLEAR_GAIN && slips.iter().all(|slip| shares_a_character(&reading, slip)))
        } else {
            gain > if slips.iter().any(is_found) { -1.0 } else { 0.3 }
        };
        if is_better {
            reading = mended;
        }
    }
    Ok(reading)
}

fn shares_a_character(reading: &Reading, slip: &Slip) -> bool {
    reading.doc.text.chars()[slip.span.range()].iter().any(|&c| slip.meant.contains(c))
}

fn find<'a>(bot: &'a Knowledge, reading: &Reading) -> Vec<Slip<'a>> {
    let (text, chars) = (&reading.doc.text, reading.doc.text.chars());
    let words = LazyCell::new(|| COMMON_WORDS.tag(text.lower.as_str(), false));
    let word_at = |at: usize| &words[words.partition_point(|word| word.end <= at)];
    let mut is_settled = vec![false; chars.len()];
    reading.doc.features.patterns.iter().for_each(|found| is_settled[found.span.range()].fill(true));

    let names = reading.sure_entities().map(|entity| entity.span).take(MOST_NAMES).collect_vec();

    let by_sound = |(span, place): (Span, usize)| {
        let (term, typed) = (&bot.terms[place], text.lower.slice(span));
        if span.len() < 2
            || bot.has_spelling(typed)
            || is_settled[span.range()].iter().all(|&settled| settled)
        {
            return None;
        }
        if typed.contains(|c: char| c.is_ascii_alphabetic()) {
            return Some(Slip::new(span, term, false));
        }
        // A name that the tagger is sure of is mended whole or not at all.
        let is_broken = |name: Span| name.overlaps(span) && (name != span || term.value_of.is_none());
        (typed.chars().all(is_han)
            && !(reading.log_odds() >= SURE && names.iter().any(|&name| is_broken(name))))
        .then_some(())?;
        (span.len() == term.text.chars().count()).then_some(())?;
        let changed = span
            .range()
            .zip(term.text.chars())
            .filter(|&(at, c)| chars[at] != c)
            .map(|(at, _)| at)
            .collect_vec();
        // A character that the data has beside the same neighbour, or that is grammar, was meant.
        let is_attested = |at: usize| {
            [at, at + 1].iter().any(|&end| {
                (1..chars.len()).contains(&end)
                    && bot.has_spelling(text.lower.slice(Span::new(end - 1, end + 1)))
            })
        };
        let is_grammar = |at: usize| "的了是在我你他不没有要吗呢吧把给和就也都一个这那".contains(chars[at]);
        let is_meant = |&at: &usize| {
            is_settled[at] || span.len() < 3 && is_attested(at) || span.len() < 4 && is_grammar(at)
        };
        (!changed.is_empty() && !changed.iter().any(is_meant)).then_some(())?;
        let in_words =
            changed.iter().map(|&at| word_at(at)).filter(|word| word.end - word.start > 1).collect_vec();
        let is_name = in_words
            .iter()
            .any(|word| matches!(word.tag, "ns" | "nr" | "nt") && word.end - word.start == span.len())
            && term.value_of.is_some();
        let is_cut = in_words.iter().any(|word| word.start < span.start || word.end > span.end);
        let is_word = in_words.iter().any(|word| word.end - word.start == span.len()) || is_cut;
        let cuts_both = word_at(span.start).start < span.start && word_at(span.end - 1).end > span.end;
        (!(is_name || cuts_both || is_cut && changed.len() > 1)).then_some(Slip::new(span, term, is_word))
    };
    let mut slips = bot.sounds.find(text).into_iter().filter_map(by_sound).collect_vec();

    // Pinyin with no spaces may run over several words.
    let is_letters =
        |unit: &Span| chars[unit.start].is_ascii_alphabetic() && !bot.has_spelling(text.lower.slice(*unit));
    for span in text::units(chars).into_iter().filter(is_letters) {
        let meant = bot
            .sounds
            .spell_out(text.lower.slice(span))
            .map(|places| places.iter().map(|&place| &*bot.terms[place].text).collect());
        slips.extend(meant.map(|meant: String| Slip {
            span,
            meant: meant.into(),
            value_of: None,
            is_word: false,
        }));
    }

    // With no dictionary of a spaced script, any unknown word may be a real one.
    let is_unknown = |unit: &Span| unit.len() > 3 && is_letters(unit);
    for span in text::units(chars)
        .into_iter()
        .filter(|unit| chars.len() <= MOST_COMPARED.1 && reading.log_odds() < PLAIN && is_unknown(unit))
    {
        let typed = text.lower.slice(span);
        let is_near = |term: &&Term| {
            term.text.len() > 3
                && term.text.len().abs_diff(typed.len()) < 2
                && strsim::osa_distance(&term.text.to_lowercase(), typed) == 1
        };
        slips.extend(
            bot.terms.iter().take(MOST_COMPARED.0).find(is_near).map(|term| Slip::new(span, term, true)),
        );
    }
    slips
}
