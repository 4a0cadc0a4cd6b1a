//! Sentences with events: by offsets, or as the word lists that DMCNN tutorials use.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::json::{Places, parse};
use super::{Annotation, Reader};
use crate::error::{Note, Origin, Result};
use crate::source::Source;
use crate::text::{Span, View};

/// The role of an argument that a word list gives none.
const PLAIN_ROLE: &str = "argument";

#[derive(Clone, Debug, PartialEq)]
pub struct EventExample {
    pub text: String,
    pub events: Vec<EventAnnotation>,
    pub origin: Origin,
}

/// The trigger's `entity` is the type of the event, and an argument's is its role.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EventAnnotation {
    pub trigger: Annotation,
    pub arguments: Vec<Annotation>,
}

#[derive(Deserialize)]
struct ByOffsets {
    text: String,
    #[serde(default)]
    events: Vec<OffsetEvent>,
}

#[derive(Deserialize)]
struct OffsetEvent {
    r#type: String,
    trigger: JsonSpan,
    #[serde(default)]
    arguments: Vec<JsonSpan>,
}

#[derive(Deserialize)]
struct JsonSpan {
    start: usize,
    end: usize,
    value: Option<String>,
    role: Option<String>,
}

#[derive(Deserialize)]
struct ByWords {
    sentence_words: Words,
    #[serde(default)]
    triggers: Vec<WordEvent>,
}

#[derive(Deserialize)]
struct WordEvent {
    event: String,
    event_trigger: String,
    event_arguments: Option<Words>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a list of words, or words with spaces between")]
enum Words {
    Spaced(String),
    Listed(Vec<String>),
}

impl Words {
    fn each(&self) -> Vec<&str> {
        match self {
            Self::Spaced(words) => words.split_whitespace().collect(),
            Self::Listed(words) => {
                words.iter().map(|word| word.trim()).filter(|word| !word.is_empty()).collect()
            }
        }
    }
}

pub(super) fn is_held_by(text: &str) -> bool {
    !text.contains("\"rasa_nlu_data\"")
        && ["\"events\"", "\"sentence_words\""].iter().any(|key| text.contains(key))
}

/// Takes one object a line, or one list of them.
pub(super) fn read(source: &Source, reader: &mut Reader) -> Result<()> {
    let items: Vec<(Origin, &str)> = if source.text().trim_start().starts_with('[') {
        let mut places = Places::new(source);
        parse::<Vec<&RawValue>>(source.text(), &source.origin().at(1))?
            .into_iter()
            .map(|item| (places.of(item), item.get()))
            .collect()
    } else if serde_json::from_str::<&RawValue>(source.text()).is_ok() {
        vec![(source.origin().at(1), source.text())]
    } else {
        source.lines().collect()
    };
    for (origin, item) in items {
        let (text, mut events) = if item.contains("\"sentence_words\"") {
            parse::<ByWords>(item, &origin)?.place(&origin, &mut reader.notes)
        } else {
            parse::<ByOffsets>(item, &origin)?.place(&origin, &mut reader.notes)
        };
        events.sort();
        if text.trim().is_empty() {
            reader.notes.push(origin.note("a blank sentence is left out"));
        } else {
            reader.data.events.push(EventExample { text, events, origin });
        }
    }
    Ok(())
}

/// The annotation at `span`, or a note that `word` was not found.
fn mark(
    span: Option<Span>,
    label: &str,
    word: &str,
    origin: &Origin,
    notes: &mut Vec<Note>,
) -> Option<Annotation> {
    if span.is_none() {
        notes.push(
            origin.note(format!("the `{label}` mark `{word}` is not where the data says, and is left out")),
        );
    }
    span.map(|span| Annotation::new(span, label.trim()))
}

impl ByOffsets {
    fn place(self, origin: &Origin, notes: &mut Vec<Note>) -> (String, Vec<EventAnnotation>) {
        // Parsing trims a message, so offsets count from the first character that is no space.
        let lead = self.text.chars().take_while(|c| c.is_whitespace()).count();
        let text = self.text.trim();
        let mut check = |place: &JsonSpan, label: &str| {
            let span = Span::new(place.start.saturating_sub(lead), place.end.saturating_sub(lead));
            let fits =
                span.start < span.end && span.end <= text.chars().count() && !span.of(text).trim().is_empty();
            let is_right =
                fits && place.value.as_ref().is_none_or(|value| value.trim() == span.of(text).trim());
            mark(is_right.then_some(span), label, place.value.as_deref().unwrap_or_default(), origin, notes)
        };
        let events = self.events.iter().filter_map(|event| {
            let trigger = check(&event.trigger, &event.r#type)?;
            let arguments = event
                .arguments
                .iter()
                .filter_map(|place| check(place, place.role.as_deref().unwrap_or(PLAIN_ROLE)));
            Some(EventAnnotation { trigger, arguments: arguments.sorted().collect() })
        });
        (text.to_owned(), events.collect())
    }
}

impl ByWords {
    fn place(self, origin: &Origin, notes: &mut Vec<Note>) -> (String, Vec<EventAnnotation>) {
        let (mut text, mut starts) = (String::new(), Vec::new());
        for word in self.sentence_words.each() {
            let is_spaced = |c: char| crate::text::CharClass::of(c).forms_words();
            text.extend((text.ends_with(is_spaced) && word.starts_with(is_spaced)).then_some(' '));
            starts.push((text.len(), word));
            text += word;
        }
        let view = View::new(text.clone());
        // Whole words if there are any, and otherwise parts of words.
        let find = |word: &str| {
            let whole =
                starts.iter().filter(|(_, listed)| *listed == word).map(|&(byte, _)| byte).collect_vec();
            let bytes = if whole.is_empty() {
                text.match_indices(word).map(|(byte, _)| byte).collect()
            } else {
                whole
            };
            bytes
                .into_iter()
                .map(|byte| view.span(byte..byte + word.len()))
                .filter(|span| !span.is_empty())
                .collect_vec()
        };
        let mut events: Vec<EventAnnotation> = Vec::new();
        for WordEvent { event, event_trigger, event_arguments } in &self.triggers {
            // A word that is listed twice means its first two occurrences.
            let span = find(event_trigger.trim())
                .into_iter()
                .min_by_key(|span| events.iter().any(|earlier| earlier.trigger.span == *span));
            let Some(trigger) = mark(span, event, event_trigger, origin, notes) else { continue };
            let arguments = event_arguments.iter().flat_map(Words::each).filter_map(|word| {
                mark(
                    find(word).into_iter().min_by_key(|span| span.gap(trigger.span)),
                    PLAIN_ROLE,
                    word,
                    origin,
                    notes,
                )
            });
            events.push(EventAnnotation { arguments: arguments.sorted().collect(), trigger });
        }
        (text, events)
    }
}
