//! Messages that name their own intent: `/intent@confidence{"entity": "value"}`.

use serde_json::{Map, Value};

use crate::data::Domain;
use crate::doc::{Entity, Intent};
use crate::text::{Folding, Text};

#[derive(Clone, Debug)]
pub struct Shortcut {
    pub text: Text,
    pub intent: Intent,
    pub entities: Vec<Entity>,
}

impl Shortcut {
    /// As in Rasa, an intent outside the domain makes it ordinary text, and whatever else is
    /// malformed or outside the domain is dropped.
    pub(super) fn parse(typed: &str, domain: Option<&Domain>) -> Option<Self> {
        let body = typed.strip_prefix('/')?;
        let (head, json) = body.split_at(body.find('{').unwrap_or(body.len()));
        let (name, confidence) = head.split_once('@').unwrap_or((head, ""));
        let name = name.trim();
        if name.is_empty()
            || domain.is_some_and(|domain| !domain.intents.is_empty() && !domain.has_intent(name))
        {
            return None;
        }
        let confidence = confidence
            .trim()
            .parse()
            .ok()
            .filter(|confidence: &f32| *confidence >= 0.0)
            .map_or(1.0, |given| given.min(1.0));

        let text = Text::new(typed, Folding::Width);
        let mut stream = serde_json::Deserializer::from_str(json).into_iter::<Map<String, Value>>();
        let fields = stream.next().and_then(Result::ok).unwrap_or_default();
        let start = typed.len() - json.len();
        let span = text.original.span(start..start + stream.byte_offset());
        let mut entities = Vec::new();
        for (kind, value) in
            fields.into_iter().filter(|(kind, _)| domain.is_none_or(|domain| domain.entities.contains(kind)))
        {
            let blank = Entity {
                value: Value::Null,
                extractor: Some("RegexMessageHandler".into()),
                ..Entity::new(kind.into(), span, &text)
            };
            let values = if let Value::Array(values) = value { values } else { vec![value] };
            entities.extend(values.into_iter().map(|value| Entity { value, ..blank.clone() }));
        }
        Some(Self { intent: Intent { name: name.into(), confidence }, entities, text })
    }
}
