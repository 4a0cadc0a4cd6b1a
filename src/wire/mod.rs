//! A parse as Rasa's JSON, and as the services that Rasa emulates would give it.

mod emulation;
mod facts;
mod request;
mod selector;

use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Map, Value};

pub use self::emulation::Emulation;
use self::facts::{WireEvent, WireRelation};
pub use self::request::RequestContext;
use self::selector::Selectors;
use crate::doc::{Answerer, Context, Doc, Entity, Intent, Request, Verdict};
use crate::engine::Model;
use crate::text::Text;

/// The body of an answer from `POST /model/parse`.
#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Reply<'a> {
    text: &'a str,
    intent: WireIntent<'a>,
    /// `classifier` or `llm`, in a pipeline that may ask a language model.
    #[serde(skip_serializing_if = "Option::is_none")]
    answered_by: Option<&'static str>,
    /// Each request that the text makes or turns down, in its order.
    intents: Vec<WireRequest>,
    entities: Vec<WireEntity<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "server", schema(value_type = Option<Vec<Vec<usize>>>))]
    text_tokens: Option<Vec<[usize; 2]>>,
    intent_ranking: Vec<WireIntent<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    response_selector: Option<Selectors<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    relations: Option<Vec<WireRelation<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    events: Option<Vec<WireEvent<'a>>>,
    #[serde(flatten)]
    #[cfg_attr(feature = "server", schema(ignore))]
    additions: Option<&'a Map<String, Value>>,
}

#[derive(Default, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
struct WireIntent<'a> {
    name: Option<&'a str>,
    confidence: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    full_retrieval_intent_name: Option<&'a str>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct WireEntity<'a> {
    pub(crate) entity: &'a str,
    /// In code points of the trimmed text; `end` is exclusive.
    pub(crate) start: usize,
    pub(crate) end: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    confidence_entity: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) role: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    confidence_role: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) group: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    confidence_group: Option<f32>,
    pub(crate) value: &'a Value,
    /// This key and the next two are those of a resolved entity, such as a time.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    confidence: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    additional_info: Option<&'a Value>,
    extractor: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    #[cfg_attr(feature = "server", schema(value_type = Vec<String>, required = false))]
    processors: &'a [&'a str],
    #[serde(flatten)]
    #[cfg_attr(feature = "server", schema(ignore))]
    additions: Option<&'a Map<String, Value>>,
    #[serde(skip)]
    covered: &'a str,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
struct WireRequest {
    name: Arc<str>,
    confidence: f32,
    start: usize,
    end: usize,
    negated: bool,
}

impl From<Request> for WireRequest {
    fn from(Request { intent, span, negated }: Request) -> Self {
        Self { name: intent.name, confidence: intent.confidence, start: span.start, end: span.end, negated }
    }
}

impl<'a> From<&'a Intent> for WireIntent<'a> {
    fn from(intent: &'a Intent) -> Self {
        Self { name: Some(&intent.name), confidence: intent.confidence, full_retrieval_intent_name: None }
    }
}

impl<'a> WireEntity<'a> {
    pub fn new(entity: &'a Entity, text: &'a Text) -> Self {
        Self {
            entity: &entity.kind,
            start: entity.span.start,
            end: entity.span.end,
            confidence_entity: entity.confidence,
            role: entity.role.as_ref().map(|role| &*role.name),
            confidence_role: entity.role.as_ref().map(|role| role.confidence),
            group: entity.group.as_ref().map(|group| &*group.name),
            confidence_group: entity.group.as_ref().map(|group| group.confidence),
            value: &entity.value,
            text: entity.resolution.as_ref().map(|_| text.original.slice(entity.span)),
            confidence: entity.resolution.as_ref().map(|_| 1.0),
            additional_info: entity.resolution.as_ref(),
            extractor: entity.extractor.as_deref(),
            processors: &entity.processors,
            additions: entity.additions.as_deref(),
            covered: text.original.slice(entity.span),
        }
    }

    /// The first finder of an entity keeps it, and takes from the others what it lacks.
    pub fn merged(doc: &'a Doc) -> Vec<Self> {
        // A shortcut's list of values is several entities on one span.
        if doc.is_shortcut() {
            return doc.entities.iter().map(|entity| Self::new(entity, &doc.text)).collect();
        }
        let mut merged = indexmap::IndexMap::<_, Self, rustc_hash::FxBuildHasher>::default();
        for entity in &doc.entities {
            let found = Self::new(entity, &doc.text);
            // A stage from outside may give several values for the whole message.
            let key = (entity.span, &entity.kind, entity.additions.as_ref().map(|_| &entity.value));
            let Some(first) = merged.get_mut(&key) else {
                merged.insert(key, found);
                continue;
            };
            if found.additional_info.is_some() {
                (first.value, first.additional_info) = (found.value, found.additional_info);
                (first.text, first.confidence, first.additions) =
                    (found.text, found.confidence, found.additions);
            }
            first.confidence_entity = first.confidence_entity.or(found.confidence_entity);
            (first.role, first.confidence_role) =
                (first.role.or(found.role), first.confidence_role.or(found.confidence_role));
            (first.group, first.confidence_group) =
                (first.group.or(found.group), first.confidence_group.or(found.confidence_group));
        }
        merged.into_values().collect()
    }
}

impl Reply<'_> {
    /// The keys that are the reply's own.
    pub const KEYS: [&'static str; 10] = [
        "text",
        "intent",
        "answered_by",
        "intents",
        "entities",
        "text_tokens",
        "intent_ranking",
        "response_selector",
        "relations",
        "events",
    ];

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a reply has only string keys")
    }
}

impl<'a> From<&'a Doc> for Reply<'a> {
    fn from(doc: &'a Doc) -> Self {
        let fallback = doc.verdict.iter().filter_map(|verdict| match verdict {
            Verdict::Fallback(intent) => Some(intent),
            Verdict::Edited(_) => None,
        });
        let full_retrieval_intent_name =
            doc.intent().and_then(|intent| doc.response_key(&intent.name)).map(|key| &*key.name);
        Self {
            text: doc.text.original.as_str(),
            intent: WireIntent {
                full_retrieval_intent_name,
                ..doc.intent().map(WireIntent::from).unwrap_or_default()
            },
            answered_by: doc.answered_by.map(|answerer| match answerer {
                Answerer::Classifier => "classifier",
                Answerer::LanguageModel => "llm",
            }),
            intents: doc.requests().into_iter().map(WireRequest::from).collect(),
            entities: WireEntity::merged(doc),
            text_tokens: (!doc.is_shortcut())
                .then(|| doc.tokens.iter().map(|token| [token.span.start, token.span.end]).collect()),
            intent_ranking: fallback.chain(&doc.ranking).map(WireIntent::from).collect(),
            additions: Some(&doc.additions),
            response_selector: Selectors::new(&doc.selections),
            relations: doc
                .relations
                .as_ref()
                .map(|pairs| pairs.iter().flat_map(|pair| WireRelation::all(pair, &doc.text)).collect()),
            events: doc
                .events
                .as_ref()
                .map(|events| events.iter().map(|event| WireEvent::new(event, &doc.text)).collect()),
        }
    }
}

/// A line of JSON for each text, parsed on all cores: its reply, or why it has none.
pub fn answer_all(model: &Model, texts: &[String], context: &Context) -> Vec<Result<String, String>> {
    let mut docs: Vec<_> =
        texts.iter().map(|text| Doc { context: context.clone(), ..model.doc(text) }).collect();
    let outcomes = model.parse_all(&mut docs);
    let line = |((text, doc), outcome): ((&String, Doc), crate::Result<()>)| match outcome {
        Ok(()) => Ok(Reply::from(&doc).to_json()),
        Err(error) => Err(serde_json::json!({ "text": text, "error": error.to_string() }).to_string()),
    };
    texts.par_iter().zip(docs).zip(outcomes).map(line).collect()
}
