use std::sync::Arc;

use serde_json::{Map, Value};

use crate::text::{Span, Text};

#[derive(Clone, Debug, PartialEq)]
pub struct Entity {
    pub kind: Arc<str>,
    pub span: Span,
    /// The user's own text, unless a stage has mapped or resolved it.
    pub value: Value,
    /// Rules give none.
    pub confidence: Option<f32>,
    pub role: Option<Labelled>,
    pub group: Option<Labelled>,
    /// The stage that found it; the pipeline fills this in.
    pub extractor: Option<Arc<str>>,
    /// The components that have changed its value, by Rasa's names for them.
    pub processors: Vec<&'static str>,
    /// For a number, a time and the like: all that is known of it, as Duckling gives it.
    pub resolution: Option<Value>,
    /// Further fields for the reply.
    pub additions: Option<Box<Map<String, Value>>>,
}

/// A role, a group, a relation or a type of event.
#[derive(Clone, Debug, PartialEq)]
pub struct Labelled {
    pub name: Arc<str>,
    pub confidence: f32,
}

impl Entity {
    pub fn new(kind: Arc<str>, span: Span, text: &Text) -> Self {
        let value = text.original.slice(span).into();
        Self {
            kind,
            span,
            value,
            confidence: None,
            role: None,
            group: None,
            extractor: None,
            processors: Vec::new(),
            resolution: None,
            additions: None,
        }
    }
}
