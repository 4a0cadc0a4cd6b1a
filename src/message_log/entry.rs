//! One line of a log. Released logs must open for ever, so a new field needs a default.

use std::borrow::Cow;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::mask;
use crate::doc::{Doc, Intent};
use crate::text::Span;
use crate::wire::WireEntity;

pub const VERSION: u32 = 1;
/// Every line starts so, which tells a log from any other file.
pub const OPENING: &str = r#"{"mingbai_log":"#;

#[derive(Serialize, Deserialize)]
pub struct Entry<'a> {
    #[serde(rename = "mingbai_log")]
    pub version: u32,
    pub time: Timestamp,
    /// The name that it was served under.
    pub model: Cow<'a, str>,
    pub model_id: Cow<'a, str>,
    pub text: Cow<'a, str>,
    /// What the bot acted on, with its FAQ key.
    pub intent: Option<Guess<'a>>,
    /// The classifier's first two choices.
    pub ranking: Vec<Guess<'a>>,
    pub entities: Vec<LoggedEntity<'a>>,
}

#[derive(Serialize, Deserialize)]
pub struct Guess<'a> {
    pub name: Cow<'a, str>,
    pub confidence: f32,
}

#[derive(Serialize, Deserialize)]
pub struct LoggedEntity<'a> {
    pub entity: Cow<'a, str>,
    pub start: usize,
    pub end: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Cow<'a, str>>,
    /// None where the text is masked.
    pub value: Option<Cow<'a, Value>>,
}

impl<'a> Entry<'a> {
    pub fn new(doc: &'a Doc, model: &'a str, model_id: &'a str, is_masked: bool) -> Self {
        let private = if is_masked { mask::private_spans(&doc.text.lower) } else { Vec::new() };
        let text = doc.text.original.as_str();
        let guess = |intent: &'a Intent| Guess {
            name: (*doc.response_key(&intent.name).unwrap_or(intent).name).into(),
            confidence: intent.confidence,
        };
        let entity = |found: WireEntity<'a>| {
            let is_private = private.iter().any(|span| span.overlaps(Span::new(found.start, found.end)));
            LoggedEntity {
                entity: found.entity.into(),
                start: found.start,
                end: found.end,
                role: found.role.map(Cow::from),
                value: (!is_private).then_some(Cow::Borrowed(found.value)),
            }
        };
        // A shortcut such as `/13800138000` names its own intent and entities.
        let has_answer = private.is_empty() || !doc.is_shortcut();
        Self {
            version: VERSION,
            time: Timestamp::now(),
            model: model.into(),
            model_id: model_id.into(),
            text: if private.is_empty() { text.into() } else { mask::masked(text, &private).into() },
            intent: doc.intent().filter(|_| has_answer).map(guess),
            ranking: doc.ranking.iter().filter(|_| has_answer).take(2).map(guess).collect(),
            entities: WireEntity::merged(doc).into_iter().filter(|_| has_answer).map(entity).collect(),
        }
    }
}
