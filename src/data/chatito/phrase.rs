//! Text expanded from a template, with the places of its slots.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use super::grammar::{Tag, Template};
use crate::data::{Annotation, Example, Synonym};
use crate::error::Origin;
use crate::text::Span;

/// Two phrases are equal when their texts are: one text must not be labelled in two ways.
#[derive(Clone)]
pub struct Phrase<'g> {
    template: &'g Template,
    text: String,
    marks: Vec<SlotUse<'g>>,
}

#[derive(Clone)]
struct SlotUse<'g> {
    bytes: Range<usize>,
    tag: &'g Tag,
    origin: &'g Origin,
}

impl<'g> Phrase<'g> {
    pub fn start(template: &'g Template) -> Self {
        Self { template, text: String::new(), marks: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Adds text without the stray space that an omitted reference would leave before it.
    pub fn push_text(&mut self, text: &str) {
        let at_gap = self.text.is_empty() || self.text.ends_with(' ');
        self.text.push_str(if at_gap { text.trim_start() } else { text });
    }

    /// Adds a finished phrase.
    pub fn push_phrase(&mut self, inner: &Self) {
        let offset = self.text.len();
        self.text.push_str(&inner.text);
        self.marks.extend(
            inner
                .marks
                .iter()
                .map(|mark| SlotUse { bytes: mark.bytes.start + offset..mark.bytes.end + offset, ..*mark }),
        );
    }

    /// Trims the text, and marks all of it if the template belongs to a slot.
    pub fn finish(mut self) -> Self {
        if self.text.ends_with(' ') {
            self.text.pop();
        }
        let Template { tag, origin, .. } = self.template;
        if let Some(tag) = tag
            && !self.text.is_empty()
        {
            self.marks.push(SlotUse { bytes: 0..self.text.len(), tag, origin });
        }
        self
    }

    pub fn synonyms(&self) -> Vec<Synonym> {
        let synonym = |mark: &SlotUse<'g>| {
            Some(Synonym {
                value: self.value(mark)?,
                variant: self.text[mark.bytes.clone()].to_owned(),
                origin: mark.origin.clone(),
            })
        };
        self.marks.iter().filter_map(synonym).collect()
    }

    pub fn into_example(self, intent: &str) -> Example {
        let entities = self.marks.iter().map(|mark| self.annotation(mark)).collect();
        Example {
            text: self.text,
            intent: Some(intent.to_owned()),
            entities,
            metadata: None,
            origin: self.template.origin.clone(),
        }
    }

    fn annotation(&self, mark: &SlotUse<'g>) -> Annotation {
        let code_points = |bytes: usize| self.text[..bytes].chars().count();
        Annotation {
            span: Span::new(code_points(mark.bytes.start), code_points(mark.bytes.end)),
            entity: mark.tag.entity.clone(),
            value: self.value(mark),
            role: mark.tag.role.clone(),
            group: mark.tag.group.clone(),
        }
    }

    /// The value of a slot, where it is not the text itself.
    fn value(&self, mark: &SlotUse<'g>) -> Option<String> {
        let text = &self.text[mark.bytes.clone()];
        mark.tag.value.clone().filter(|value| value.as_str() != text)
    }
}

impl PartialEq for Phrase<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Phrase<'_> {}

impl Hash for Phrase<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}
