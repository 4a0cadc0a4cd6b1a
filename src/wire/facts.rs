//! Relations and events, which Rasa does not have.

use std::sync::Arc;

use serde::Serialize;

use crate::doc::{Event, Judgement};
use crate::text::{Span, Text};

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
struct Mention<'a> {
    start: usize,
    end: usize,
    value: &'a str,
}

impl<'a> Mention<'a> {
    fn new(span: Span, text: &'a Text) -> Self {
        Self { start: span.start, end: span.end, value: text.original.slice(span) }
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub(super) struct WireRelation<'a> {
    relation: Arc<str>,
    confidence: f32,
    head: Mention<'a>,
    tail: Mention<'a>,
}

impl<'a> WireRelation<'a> {
    pub fn all(pair: &Judgement, text: &'a Text) -> impl Iterator<Item = Self> {
        pair.relations().into_iter().map(|found| Self {
            relation: found.name,
            confidence: found.confidence,
            head: Mention::new(pair.head, text),
            tail: Mention::new(pair.tail, text),
        })
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub(super) struct WireEvent<'a> {
    r#type: &'a str,
    confidence: f32,
    trigger: Mention<'a>,
    arguments: Vec<Argument<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
struct Argument<'a> {
    role: &'a str,
    #[serde(flatten)]
    mention: Mention<'a>,
    confidence: f32,
}

impl<'a> WireEvent<'a> {
    pub fn new(Event { trigger, arguments }: &'a Event, text: &'a Text) -> Self {
        let arguments = arguments.iter().map(|argument| Argument {
            role: &argument.label.name,
            mention: Mention::new(argument.span, text),
            confidence: argument.label.confidence,
        });
        Self {
            r#type: &trigger.label.name,
            confidence: trigger.label.confidence,
            trigger: Mention::new(trigger.span, text),
            arguments: arguments.collect(),
        }
    }
}
