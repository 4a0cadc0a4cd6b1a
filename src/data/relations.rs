//! Examples of relations.

use itertools::Itertools;

use super::{Annotation, Example};
use crate::error::{Origin, Result};
use crate::text::Span;

/// The relation of a pair that has none. `NA` is read as this.
pub const NO_RELATION: &str = "unknown";
const ENDS: [&str; 2] = ["head", "tail"];

#[derive(Clone, Debug, PartialEq)]
pub struct RelationExample {
    pub text: String,
    pub relation: String,
    /// The head and the tail, each with its entity type if the data gives one.
    pub ends: [(Span, Option<String>); 2],
    pub origin: Origin,
}

pub(super) fn relation_name(name: &str) -> String {
    if name.eq_ignore_ascii_case("NA") || name.eq_ignore_ascii_case(NO_RELATION) { NO_RELATION } else { name }
        .to_owned()
}

impl RelationExample {
    /// An end is marked `[李四](head)`, or `[李四]{"entity": "person", "role": "head"}`.
    pub(super) fn from_annotations(
        text: String,
        annotations: &[Annotation],
        relation: &str,
        origin: Origin,
    ) -> Result<Self> {
        let end = |name: &str| {
            let marked = annotations
                .iter()
                .filter(|annotation| annotation.role.as_deref().unwrap_or(&annotation.entity) == name);
            let marked = marked
                .exactly_one()
                .ok()
                .filter(|annotation| !annotation.span.of(&text).trim().is_empty() && annotations.len() == 2);
            let marked = marked.ok_or_else(|| {
                origin.error(
                    "mark one head, one tail and nothing else, as in `[李四](head)的父亲是[张三](tail)`",
                )
            })?;
            Ok((marked.span, marked.role.as_ref().map(|_| marked.entity.clone())))
        };
        let [head, tail]: [Result<_>; 2] = ENDS.map(end);
        Ok(Self { ends: [head?, tail?], relation: relation_name(relation), text, origin })
    }

    pub fn identity(&self) -> (&str, &[(Span, Option<String>); 2], &str) {
        (&self.text, &self.ends, &self.relation)
    }

    /// The texts of the head and the tail.
    pub fn names(&self) -> [&str; 2] {
        self.ends.each_ref().map(|(span, _)| span.of(&self.text))
    }

    /// The ends that have a type.
    pub fn entities(&self) -> impl Iterator<Item = Annotation> {
        self.ends.iter().filter_map(|(span, kind)| Some(Annotation::new(*span, kind.as_ref()?)))
    }

    pub(super) fn annotated(&self) -> Example {
        let mark = |((span, kind), name): (&(Span, Option<String>), &str)| Annotation {
            role: kind.as_ref().map(|_| name.to_owned()),
            ..Annotation::new(*span, kind.as_deref().unwrap_or(name))
        };
        let entities = self.ends.iter().zip(ENDS).map(mark).sorted().collect();
        Example {
            text: self.text.clone(),
            intent: None,
            entities,
            metadata: None,
            origin: self.origin.clone(),
        }
    }
}
