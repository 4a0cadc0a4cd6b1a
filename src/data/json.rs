//! Rasa's JSON, in which entities are given by their offsets.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::inline::{Label, scalar};
use super::reader::Section;
use super::{Annotation, Example, Reader, TrainingData};
use crate::error::{Error, Note, Origin, Result, suggestion};
use crate::source::Source;
use crate::text::{Span, View};

const LISTS: [&str; 7] = [
    "common_examples",
    "intent_examples",
    "entity_examples",
    "entity_synonyms",
    "regex_features",
    "lookup_tables",
    "responses",
];

#[derive(Deserialize)]
struct JsonExample {
    text: Option<String>,
    #[serde(default, deserialize_with = "scalar")]
    intent: Option<String>,
    entities: Option<Vec<JsonEntity>>,
    metadata: Option<Value>,
    #[serde(flatten)]
    unknown: IndexMap<String, Value>,
}

#[derive(Deserialize)]
struct JsonEntity {
    #[serde(default, deserialize_with = "scalar")]
    start: Option<String>,
    #[serde(default, deserialize_with = "scalar")]
    end: Option<String>,
    #[serde(flatten)]
    label: Label,
}

/// A synonym, a regex or a lookup table.
#[derive(Deserialize)]
struct JsonList {
    #[serde(alias = "value", deserialize_with = "scalar")]
    name: Option<String>,
    #[serde(alias = "synonyms", alias = "pattern")]
    elements: Value,
}

pub(super) fn read(source: &Source, reader: &mut Reader) -> Result<()> {
    let mut places = Places::new(source);
    let root: &RawValue = parse(source.text(), &source.origin().at(1))?;
    let root: IndexMap<String, &RawValue> = serde_json::from_str(root.get()).unwrap_or_default();
    let Some(body) = root.get("rasa_nlu_data") else {
        reader.notes.push(source.origin().note("not read: Rasa's JSON has its data under `rasa_nlu_data`"));
        return Ok(());
    };
    for (key, list) in parse::<IndexMap<String, &RawValue>>(body.get(), &places.of(body))? {
        let origin = places.of(list);
        let section = match key.as_str() {
            "common_examples" | "intent_examples" | "entity_examples" => Section::Intent,
            "entity_synonyms" => Section::Synonym,
            "regex_features" => Section::Regex,
            "lookup_tables" => Section::Lookup,
            "responses" => {
                for (name, responses) in parse::<IndexMap<String, _>>(list.get(), &origin)? {
                    reader.add_responses(&name, responses, &origin);
                }
                continue;
            }
            _ => {
                reader.notes.push(origin.note(format!("`{key}` is not read{}", suggestion(&key, LISTS))));
                continue;
            }
        };
        for item in parse::<Option<Vec<&RawValue>>>(list.get(), &origin)?.unwrap_or_default() {
            let origin = places.of(item);
            if section == Section::Intent {
                let example = place_entities(parse(item.get(), &origin)?, origin, &mut reader.notes);
                reader.add_example(example);
            } else {
                read_list(section, parse(item.get(), &origin)?, &origin, source, reader)?;
            }
        }
    }
    Ok(())
}

fn read_list(
    section: Section,
    list: JsonList,
    origin: &Origin,
    source: &Source,
    reader: &mut Reader,
) -> Result<()> {
    let name = list.name.ok_or_else(|| origin.error("this list has no name; give it one"))?;
    let items = match list.elements {
        Value::String(file) if section == Section::Lookup => {
            return reader.add_lookup_file(&name, &file, source, origin);
        }
        Value::Array(items) => items,
        item => vec![item],
    };
    items.into_iter().try_for_each(|item| {
        let item = scalar(item).ok().flatten().unwrap_or_default();
        reader.add_item((section, &name), &item, None, origin.clone())
    })
}

/// Parses a piece of the file that starts at `origin`.
pub(super) fn parse<'a, T: Deserialize<'a>>(piece: &'a str, origin: &Origin) -> Result<T> {
    serde_json::from_str(piece).map_err(|error| -> Error {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let cure =
            if error.is_data() { "correct this item" } else { "check the commas, quotes and brackets here" };
        origin
            .at(origin.line.unwrap_or(1) + error.line().max(1) - 1)
            .error(format!("invalid JSON data: {cause}; {cure}"))
    })
}

/// Finds the lines of pieces of a file, asked for in order.
pub(super) struct Places<'a> {
    source: &'a Source,
    byte: usize,
    line: usize,
}

impl<'a> Places<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, byte: 0, line: 1 }
    }

    pub fn of(&mut self, piece: &RawValue) -> Origin {
        let text = self.source.text();
        let byte = text.substr_range(piece.get()).map_or(self.byte, |range| range.start);
        self.line += text.get(self.byte..byte).unwrap_or_default().matches('\n').count();
        self.byte = byte;
        self.source.origin().at(self.line)
    }
}

/// Keeps the annotations whose offsets are right, and moves those that just miss their value.
fn place_entities(example: JsonExample, origin: Origin, notes: &mut Vec<Note>) -> Example {
    for key in example.unknown.keys() {
        let hint = suggestion(key, ["text", "intent", "entities", "metadata"]);
        notes.extend((!hint.is_empty()).then(|| origin.note(format!("`{key}` is not read{hint}"))));
    }
    let text = example.text.unwrap_or_default();
    let length = text.chars().count();
    let view = View::new(text.clone());
    let claims = example.entities.unwrap_or_default().into_iter().map(|entity| {
        // Spreadsheets export 2 as 2.0 or "2".
        let offset = |offset: Option<String>| offset?.trim_end_matches(".0").parse().ok();
        let span = offset(entity.start).zip(offset(entity.end)).map(|(start, end)| Span::new(start, end));
        (span, entity.label)
    });
    let claims = claims.collect_vec();
    let fits = |span: &Span| span.start < span.end && span.end <= length;
    let is_exact = |span: &Span, label: &Label| {
        fits(span) && label.value.as_ref().is_none_or(|value| view.slice(*span).trim() == value)
    };
    let exact =
        claims.iter().filter_map(|(span, label)| span.filter(|span| is_exact(span, label))).collect_vec();

    let mut entities = Vec::new();
    for (claimed, label) in claims {
        let value = label.value.clone().unwrap_or_default();
        let span = claimed.filter(fits);
        // JavaScript counts an emoji as two. A value that stands in the text settles which was meant.
        let in_utf16 =
            claimed.and_then(|span| from_utf16(&text, span)).filter(|other| claimed != Some(*other));
        if let Some((span, other)) = span.zip(in_utf16).filter(|_| value.is_empty() || !text.contains(&value))
        {
            notes.push(origin.note(format!(
                "offsets count characters, so these mark `{}`; if they count UTF-16 units and mean `{}`, write {} and {}",
                view.slice(span), view.slice(other), other.start, other.end
            )));
        }
        let span = in_utf16
            .filter(|&other| view.slice(other) == value && span.is_none_or(|span| view.slice(span) != value))
            .or(span);
        // A value that differs from its text is a synonym, unless it stands unclaimed right there.
        let holds_value = span.is_some_and(|span| view.slice(span).contains(&value));
        let places = text.match_indices(&value).map(|(byte, _)| view.span(byte..byte + value.len()));
        let free = places.filter(|place| {
            !holds_value && !place.is_empty() && !exact.iter().any(|taken| taken.overlaps(*place))
        });
        let elsewhere = free.min_by_key(|place| place.start.abs_diff(claimed.unwrap_or_default().start));
        let moved = elsewhere.filter(|place| span.is_none_or(|span| span.gap(*place) == 0));
        match (elsewhere, span) {
            (Some(Span { start, end }), _) if moved.is_some() => notes.push(origin.note(format!(
                "the offsets of `{value}` miss it; it is taken to be at {start} to {end}"
            ))),
            (Some(Span { start, end }), Some(span)) => notes.push(origin.note(format!(
                "`{}` is learned as a synonym of `{value}`; if the `{value}` at {start} to {end} was meant, correct the offsets",
                view.slice(span)
            ))),
            _ => {}
        }
        match moved.or(span).and_then(|span| label.on(span)) {
            Some(annotation) => entities.push(annotation),
            None => notes.push(origin.note(format!(
                "the annotation `{value}` is left out: it needs an `entity`, and a `start` and `end` within the text's {length} characters"
            ))),
        }
    }
    Example { text, intent: example.intent, entities, metadata: example.metadata, origin }
}

fn from_utf16(text: &str, span: Span) -> Option<Span> {
    let offset = |units: usize| {
        Some(String::from_utf16(text.encode_utf16().collect_vec().get(..units)?).ok()?.chars().count())
    };
    (span.start < span.end && text.contains(|c: char| c.len_utf16() > 1))
        .then(|| Some(Span::new(offset(span.start)?, offset(span.end)?)))?
}

pub(super) fn write(data: &TrainingData) -> String {
    let synonyms = data.synonyms.chunk_by(|a, b| a.value == b.value).map(|family| {
        json!({ "value": family[0].value, "synonyms": family.iter().map(|synonym| &synonym.variant).collect_vec() })
    });
    let mut body = json!({
        "common_examples": data.examples.iter().map(example_json).collect_vec(),
        "entity_synonyms": synonyms.collect_vec(),
        "regex_features": data.regexes.iter().map(|regex| json!({ "name": regex.name, "pattern": regex.pattern })).collect_vec(),
        "lookup_tables": data.lookups.iter().map(|(name, entries)| json!({ "name": name, "elements": entries })).collect_vec(),
    });
    if !data.responses.is_empty() {
        body["responses"] = json!(data.responses);
    }
    format!("{:#}\n", json!({ "rasa_nlu_data": body }))
}

fn example_json(example: &Example) -> Value {
    let entities = example.entities.iter().map(|annotation| annotation.to_json(&example.text)).collect_vec();
    let fields = [
        ("text", Some(json!(example.text))),
        ("intent", example.intent.clone().map(Value::from)),
        ("entities", Some(entities.into())),
        ("metadata", example.metadata.clone()),
    ];
    fields.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

impl Annotation {
    /// As Rasa writes an entity of training data.
    pub fn to_json(&self, text: &str) -> Value {
        let mut entity = json!({ "start": self.span.start, "end": self.span.end, "value": self.value_in(text), "entity": self.entity });
        for (key, label) in [("role", &self.role), ("group", &self.group)] {
            if let Some(label) = label {
                entity[key] = json!(label);
            }
        }
        entity
    }
}
