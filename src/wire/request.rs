//! The keys that a caller may send beside a text.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::Value;

use crate::doc::{Context, Hints, Prefer};

/// What a request says about its messages.
#[derive(Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct RequestContext {
    /// What "tomorrow" counts from: RFC 3339 with an offset, or epoch milliseconds. By default, now.
    #[serde(default)]
    reference_time: Value,
    /// An IANA name, such as Asia/Shanghai.
    timezone: Option<String>,
    /// Which way a time lies, if the sentence does not say. By default, as the pipeline has it.
    prefer: Option<Prefer>,
    /// The pairs whose relations to judge, in place of the entities found.
    pairs: Option<Vec<Pair>>,
    /// The intents that would answer what the bot has just asked.
    allowed_intents: Option<Vec<String>>,
    /// The entity types that the bot has just asked for.
    expected_entities: Option<Vec<String>>,
    /// Further values of each entity type, for this request alone.
    lookups: Option<BTreeMap<String, Vec<String>>>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
struct Pair {
    head: String,
    tail: String,
}

impl RequestContext {
    pub const KEYS: [&str; 7] =
        ["reference_time", "timezone", "prefer", "pairs", "allowed_intents", "expected_entities", "lookups"];
}

impl TryFrom<RequestContext> for Context {
    type Error = &'static str;

    fn try_from(request: RequestContext) -> Result<Self, Self::Error> {
        let reference_time = match &request.reference_time {
            Value::Null => Some(None),
            Value::Number(milliseconds) => {
                milliseconds.as_f64().and_then(|ms| Timestamp::from_millisecond(ms as i64).ok()).map(Some)
            }
            Value::String(text) => {
                text.parse().ok().or_else(|| Timestamp::from_millisecond(text.parse().ok()?).ok()).map(Some)
            }
            _ => None,
        };
        let hints = Hints {
            allowed_intents: request.allowed_intents.unwrap_or_default(),
            expected_entities: request.expected_entities.unwrap_or_default(),
            lookups: request.lookups.unwrap_or_default(),
        };
        let timezone = request.timezone.as_deref().map(TimeZone::get).transpose();
        Ok(Self {
            hints: hints.into(),
            prefer: request.prefer,
            reference_time: reference_time.ok_or("`reference_time` must be RFC 3339 with an offset, such as 2027-03-10T10:30:00+08:00, or epoch milliseconds.")?,
            timezone: timezone.map_err(|_| "`timezone` must be an IANA name, such as Asia/Shanghai.")?,
            pairs: request.pairs.map(|pairs| pairs.into_iter().map(|pair| (pair.head, pair.tail)).collect()),
        })
    }
}
