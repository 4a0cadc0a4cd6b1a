use super::Labelled;
use crate::text::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// Its label is the type of the event.
    pub trigger: Mark,
    /// Their labels are roles.
    pub arguments: Vec<Mark>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub span: Span,
    pub label: Labelled,
}
