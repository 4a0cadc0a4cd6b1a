//! Messages that name their own intent: `/intent@confidence{"entity": "value"}`.

use serde_json::{Map, Value};

use crate::data::Domain;
use crate::doc::{Doc, Entity, Intent};

/// Gives `doc` the intent and entities that it names; none if it is ordinary text. As in Rasa, an
/// intent outside the domain makes it so, and whatever else is malformed or outside it is dropped.
pub fn read(doc: &mut Doc, domain: Option<&Domain>) -> Option<()> {
    let (text, typed) = (&doc.text, doc.text.original.as_str());
    let body = typed.strip_prefix('/')?;
    let (head, json) = body.split_at(body.find('{').unwrap_or(body.len()));
    let (name, confidence) = head.split_once('@').unwrap_or((head, ""));
    let name = name.trim();
    if name.is_empty() || domain.is_some_and(|domain| !domain.intents.is_empty() && !domain.has_intent(name))
    {
        return None;
    }
    let confidence = confidence
        .trim()
        .parse()
        .ok()
        .filter(|confidence: &f32| *confidence >= 0.0)
        .map_or(1.0, |given| given.min(1.0));

    let mut stream = serde_json::Deserializer::from_str(json).into_iter::<Map<String, Value>>();
    let fields = stream.next().and_then(Result::ok).unwrap_or_default();
    let start = typed.len() - json.len();
    let span = text.original.span(start..start + stream.byte_offset());
    for (kind, value) in
        fields.into_iter().filter(|(kind, _)| domain.is_none_or(|domain| domain.entities.contains(kind)))
    {
        let blank = Entity {
            value: Value::Null,
            extractor: Some("RegexMessageHandler".into()),
            ..Entity::new(kind.into(), span, text)
        };
        let values = if let Value::Array(values) = value { values } else { vec![value] };
        doc.entities.extend(values.into_iter().map(|value| Entity { value, ..blank.clone() }));
    }
    doc.ranking = vec![Intent { name: name.into(), confidence }];
    Some(())
}
