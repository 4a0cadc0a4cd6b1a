use super::{Datum, Flow};
use crate::archive::Shared;
use crate::text::Language;

/// What a stage is loaded for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Serving,
    Training,
    /// Training on what a caller sent, of which nothing may stay on the disk.
    PostedTraining,
}

/// What a component may know as it loads.
pub struct Loading<'a> {
    /// The component's [version](super::Component::version) when it wrote the files.
    pub version: u32,
    pub language: &'a Language,
    pub shared: &'a Shared,
    /// The stages that will run after this one.
    pub later: &'a [Flow],
    pub purpose: Purpose,
}

impl Loading<'_> {
    pub fn is_read_later(&self, datum: Datum) -> bool {
        self.later.iter().any(|flow| flow.reads(datum))
    }
}
