use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

/// What a request says about its message.
#[derive(Clone, Debug, Default)]
pub struct Context {
    /// The moment that "tomorrow" counts from; without one, now.
    pub reference_time: Option<Timestamp>,
    pub timezone: Option<TimeZone>,
    /// In place of the pipeline's own choice.
    pub prefer: Option<Prefer>,
    /// Heads and tails to judge, in place of the entities that stages find.
    pub pairs: Option<Vec<(String, String)>>,
    pub hints: Arc<Hints>,
}

/// What the dialogue leads the caller to expect. It guides the answer, and never forces it.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub allowed_intents: Vec<String>,
    pub expected_entities: Vec<String>,
    /// Further values of each entity type, such as this user's contacts.
    pub lookups: BTreeMap<String, Vec<String>>,
}

/// Which 周五 or 28号 is meant, if the sentence does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Prefer {
    #[default]
    Future,
    Past,
    Nearest,
}
