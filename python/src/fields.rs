//! A doc as the fields of one of Rasa's messages, and the changes to those as changes to the doc.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use mingbai::data::Example;
use mingbai::doc::{Doc, Entity, FALLBACK_INTENT, Intent, Labelled, Token, Verdict};
use mingbai::text::{Key, Span, Text};
use mingbai::wire::{Reply, WireEntity};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

pub type Fields = Map<String, Value>;

pub fn of_doc(doc: &Doc) -> Fields {
    // By way of its text, a number compares equal when it comes back unchanged.
    let mut fields: Fields = serde_json::from_str(&Reply::from(doc).to_json()).expect("a reply is an object");
    let entities: Vec<_> = doc.entities.iter().map(|entity| WireEntity::new(entity, &doc.text)).collect();
    fields["entities"] = serde_json::to_string(&entities)
        .and_then(|text| serde_json::from_str(&text))
        .expect("entities are JSON");
    fields
}

/// `doc` is what the earlier stages made of the example.
pub fn of_example(example: &Example, doc: &Doc) -> Value {
    let entities = example.entities.iter().map(|marked| {
        let mut entity = json!({ "entity": marked.entity, "start": marked.span.start, "end": marked.span.end, "value": marked.value_in(&example.text) });
        for (key, label) in [("role", &marked.role), ("group", &marked.group)] {
            label.iter().for_each(|label| entity[key] = label.as_str().into());
        }
        entity
    });
    json!({
        "text": example.text,
        "text_tokens": Vec::from_iter(doc.tokens.iter().map(|token| [token.span.start, token.span.end])),
        "intent": example.base_intent(),
        "intent_response_key": example.response_key(),
        "entities": Vec::from_iter(entities),
        "metadata": example.metadata,
    })
}

#[derive(Deserialize)]
struct SetIntent {
    name: Option<String>,
    #[serde(default = "certain")]
    confidence: f32,
}

fn certain() -> f32 {
    1.0
}

impl SetIntent {
    fn named(self) -> Option<Intent> {
        Some(Intent { name: self.name?.into(), confidence: self.confidence })
    }
}

#[derive(Deserialize)]
struct SetEntity {
    entity: String,
    /// Without these it covers the whole message, as a sentiment does.
    start: Option<usize>,
    end: Option<usize>,
    value: Option<Value>,
    confidence_entity: Option<f32>,
    role: Option<String>,
    confidence_role: Option<f32>,
    group: Option<String>,
    confidence_group: Option<f32>,
    extractor: Option<String>,
    #[serde(default)]
    processors: Vec<String>,
    #[serde(flatten)]
    additions: Fields,
}

impl SetEntity {
    fn on(self, text: &Text) -> Result<Entity, String> {
        let labelled = |name: Option<String>, confidence: Option<f32>| {
            Some(Labelled { name: name?.into(), confidence: confidence.unwrap_or(1.0) })
        };
        let plain = Entity::new(
            self.entity.into(),
            span([self.start.unwrap_or(0), self.end.unwrap_or(text.len())], text)?,
            text,
        );
        Ok(Entity {
            value: self.value.unwrap_or(plain.value),
            confidence: self.confidence_entity,
            role: labelled(self.role, self.confidence_role),
            group: labelled(self.group, self.confidence_group),
            extractor: self.extractor.map(Into::into),
            processors: self.processors.iter().map(|name| interned(name)).collect(),
            additions: Some(self.additions.into()),
            ..plain
        })
    }
}

fn span([start, end]: [usize; 2], text: &Text) -> Result<Span, String> {
    (start <= end && end <= text.len())
        .then(|| Span::new(start, end))
        .ok_or_else(|| format!("{start} to {end} is no part of a text of {} characters", text.len()))
}

/// Processors are named after stages, so there are few.
fn interned(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    names.get(name).copied().unwrap_or_else(|| {
        let name = &*name.to_owned().leak();
        names.insert(name);
        name
    })
}

fn read<T: DeserializeOwned>(key: &str, value: &Value) -> Result<T, String> {
    T::deserialize(value).map_err(|error| format!("`{key}` cannot be set so: {error}"))
}

/// Makes in `doc` the changes from `before` to `after`.
pub fn apply(doc: &mut Doc, before: &Fields, after: Fields) -> Result<(), String> {
    let changed = |key: &str| after.get(key).filter(|&value| before.get(key) != Some(value));
    if let Some(text) = changed("text") {
        let text = Text::new(read::<String>("text", text)?, doc.text.folding());
        let has_offsets = !doc.tokens.is_empty()
            || !doc.entities.is_empty()
            || !doc.features.patterns.is_empty()
            || doc.features.char_vectors.is_some()
            || doc.requests.is_some();
        // An example's annotations, and a clause's place in its message, are offsets too.
        if text.len() != doc.text.len() && (has_offsets || doc.is_rehearsal()) {
            return Err("only a stage before the tokenizer can set a `text` of another length".to_owned());
        }
        let old = std::mem::replace(&mut doc.text, text);
        doc.replaced_text.get_or_insert_with(|| old.into());
    }
    if let Some(tokens) = changed("text_tokens") {
        let token =
            |offsets| span(offsets, &doc.text).map(|span| Token { span, part_of_speech: Key::default() });
        doc.tokens =
            read::<Vec<_>>("text_tokens", tokens)?.into_iter().map(token).collect::<Result<_, _>>()?;
    }
    if let Some(entities) = changed("entities") {
        let known = before["entities"].as_array().into_iter().flatten().zip(&doc.entities);
        let entity = |fields: &Value| match known.clone().find(|(old, _)| *old == fields) {
            Some((_, unchanged)) => Ok(unchanged.clone()),
            None => read::<SetEntity>("entities", fields)?.on(&doc.text),
        };
        doc.entities =
            read::<Vec<Value>>("entities", entities)?.iter().map(entity).collect::<Result<_, _>>()?;
    }
    if let Some(ranking) = changed("intent_ranking") {
        let intents =
            read::<Vec<SetIntent>>("intent_ranking", ranking)?.into_iter().filter_map(SetIntent::named);
        doc.ranking = intents.filter(|intent| &*intent.name != FALLBACK_INTENT).collect();
    }
    if let Some(intent) = changed("intent") {
        set_intent(doc, read::<SetIntent>("intent", intent)?.named());
    }
    if let Some(key) = Reply::KEYS.iter().find(|key| changed(key).is_some() && !SETTABLE.contains(key)) {
        return Err(format!("`{key}` can only be read"));
    }
    doc.additions.extend(after.into_iter().filter(|(key, _)| !Reply::KEYS.contains(&key.as_str())));
    Ok(())
}

const SETTABLE: [&str; 5] = ["text", "text_tokens", "entities", "intent_ranking", "intent"];

/// Before the stages that judge intents, it is a classifier's guess. After them it stands.
fn set_intent(doc: &mut Doc, intent: Option<Intent>) {
    match intent {
        None => (doc.ranking, doc.verdict, doc.requests) = (Vec::new(), None, None),
        Some(intent) if &*intent.name == FALLBACK_INTENT => doc.verdict = Some(Verdict::Fallback(intent)),
        Some(intent) if doc.verdict.is_some() || doc.requests.is_some() => {
            doc.verdict = Some(Verdict::Edited(intent))
        }
        Some(intent) => {
            doc.ranking.retain(|other| other.name != intent.name);
            doc.ranking.insert(0, intent);
        }
    }
}
