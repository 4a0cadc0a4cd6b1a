use std::sync::Arc;

use serde_json::Value;

use crate::text::Span;

pub const FALLBACK_INTENT: &str = "nlu_fallback";

#[derive(Clone, Debug, PartialEq)]
pub struct Intent {
    pub name: Arc<str>,
    pub confidence: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// The classifier was not sure enough.
    Fallback(Intent),
    /// A rule chose the intent.
    Edited(Intent),
}

/// A response selector's choice among keys such as `faq/refund`.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// The one retrieval intent that the selector serves, if it does not serve them all.
    pub selector: Option<Arc<str>>,
    pub all_retrieval_intents: Arc<[String]>,
    /// Never empty; best first.
    pub ranking: Vec<Intent>,
    /// The responses of the best key.
    pub responses: Arc<[Value]>,
}

/// One thing that a message asks for, or turns down.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub intent: Intent,
    pub span: Span,
    pub negated: bool,
}

/// Who chose a message's intent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answerer {
    Classifier,
    LanguageModel,
}

/// When a ranking is sure enough to act on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FallbackRule {
    /// The least confidence, and the least lead over the second intent.
    pub threshold: f32,
    pub least_lead: f32,
}

impl FallbackRule {
    pub fn accepts(&self, ranking: &[Intent]) -> bool {
        ranking.split_first().is_some_and(|(best, rest)| {
            best.confidence >= self.threshold
                && rest.first().is_none_or(|second| best.confidence - second.confidence >= self.least_lead)
        })
    }
}
