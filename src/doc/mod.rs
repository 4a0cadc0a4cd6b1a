//! One message, and everything that the stages of a pipeline have found in it.
//!
//! A `Doc` never holds gold labels, so no stage can read them while predicting.

mod context;
mod entity;
mod event;
mod features;
mod intent;
mod progress;
mod relation;
mod shelf;

use std::any::Any;
use std::sync::Arc;

pub use context::{Context, Hints, Prefer};
pub use entity::{Entity, Labelled};
pub use event::{Event, Mark};
pub use features::{CharVectors, Features, PatternKind, PatternMatch};
pub use intent::{Answerer, FALLBACK_INTENT, FallbackRule, Intent, Request, Selection, Verdict};
pub use progress::Progress;
pub(crate) use progress::Route;
pub use relation::{BagRelation, Judgement, RelationSet, closest_mentions};
pub(crate) use shelf::Shelf;

use crate::text::{Key, Span, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub span: Span,
    /// The key of jieba's tag, such as `nr`; the default where the tokenizer gives none.
    pub part_of_speech: Key,
}

#[derive(Clone, Debug)]
pub struct Doc {
    pub text: Text,
    /// What the caller sent, if a stage has replaced it.
    pub replaced_text: Option<Box<Text>>,
    pub context: Context,
    pub tokens: Vec<Token>,
    pub features: Features,
    /// The classifier's own prediction, best first. Taggers read this, never the verdict.
    pub ranking: Vec<Intent>,
    /// What a later stage put in place of the classifier's first choice.
    pub verdict: Option<Verdict>,
    /// The rule that chose between the ranking and a fallback, if that was left to a rule.
    pub fallback_rule: Option<FallbackRule>,
    /// None unless the pipeline has a stage that may ask a language model.
    pub answered_by: Option<Answerer>,
    /// In the order of the text. None unless a stage has looked for several.
    pub requests: Option<Vec<Request>>,
    /// Extractors only append; a reply merges those of equal span and type.
    pub entities: Vec<Entity>,
    pub selections: Vec<Selection>,
    /// None unless the pipeline has a stage for them.
    pub relations: Option<Vec<Judgement>>,
    pub events: Option<Vec<Event>>,
    /// Further fields for the reply, under keys that it does not have.
    pub additions: serde_json::Map<String, serde_json::Value>,
    /// What stages from outside this crate pass to each other.
    pub attachment: Option<Arc<dyn Any + Send + Sync>>,
    pub progress: Progress,
}

impl Doc {
    pub fn new(text: Text) -> Self {
        Self {
            text,
            replaced_text: None,
            context: Context::default(),
            tokens: Vec::new(),
            features: Features::default(),
            ranking: Vec::new(),
            verdict: None,
            fallback_rule: None,
            answered_by: None,
            requests: None,
            entities: Vec::new(),
            selections: Vec::new(),
            relations: None,
            events: None,
            additions: serde_json::Map::new(),
            attachment: None,
            progress: Progress::default(),
        }
    }

    /// As it was before any stage ran.
    pub fn cleared(&self) -> Self {
        Self {
            context: self.context.clone(),
            ..Self::new(self.replaced_text.as_deref().unwrap_or(&self.text).clone())
        }
    }

    /// The intent to act on.
    pub fn intent(&self) -> Option<&Intent> {
        match &self.verdict {
            Some(Verdict::Fallback(intent) | Verdict::Edited(intent)) => Some(intent),
            None => self.ranking.first(),
        }
    }

    /// What the message asks for or turns down. A request that is made is listed only if `intent` is one.
    pub fn requests(&self) -> Vec<Request> {
        let whole = |intent: &Intent| Request {
            intent: intent.clone(),
            span: Span::new(0, self.text.len()),
            negated: false,
        };
        match (&self.requests, &self.verdict) {
            (requests, Some(Verdict::Fallback(_))) => {
                requests.iter().flatten().filter(|request| request.negated).cloned().collect()
            }
            (Some(requests), None) => requests.clone(),
            _ => self.intent().map(whole).into_iter().collect(),
        }
    }

    /// Whether the message named its own intent, as a button's `/greet` does.
    pub fn is_shortcut(&self) -> bool {
        self.progress.route == Route::Shortcut
    }

    /// Whether no caller sent it: it is an example, a warm-up, or a part of another message.
    pub fn is_rehearsal(&self) -> bool {
        self.progress.route == Route::Undecided
    }

    /// Whether the parse has stopped to ask another server.
    pub fn is_waiting(&self) -> bool {
        self.progress.is_waiting
    }

    pub fn fell_back(&self) -> bool {
        matches!(self.verdict, Some(Verdict::Fallback(_)))
    }

    /// The key, such as `faq/refund`, that a selector chose for a retrieval intent.
    pub fn response_key(&self, intent: &str) -> Option<&Intent> {
        let mut choices = self.selections.iter().filter_map(|selection| selection.ranking.first());
        choices.rfind(|key| key.name.split('/').next() == Some(intent))
    }

    /// The tokens that are not blank, each with its folded lower-case text.
    pub fn words(&self) -> impl Iterator<Item = (Token, &str)> {
        let words = self.tokens.iter().map(|&token| (token, self.text.lower.slice(token.span)));
        words.filter(|(_, word)| !word.trim_start().is_empty())
    }
}
