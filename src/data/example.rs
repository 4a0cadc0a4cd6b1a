use serde_json::Value;

use crate::error::Origin;
use crate::text::Span;

/// The key of an intent's metadata that names the model which wrote its examples.
pub const WRITER_KEY: &str = "written_by_model";

#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    pub text: String,
    /// In full: `faq/refund` for a retrieval intent.
    pub intent: Option<String>,
    pub entities: Vec<Annotation>,
    /// Not used in training, but kept through conversions.
    pub metadata: Option<Value>,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Annotation {
    pub span: Span,
    pub entity: String,
    /// Only when it differs from the text.
    pub value: Option<String>,
    pub role: Option<String>,
    pub group: Option<String>,
}

impl Annotation {
    pub fn new(span: Span, entity: &str) -> Self {
        Self { span, entity: entity.to_owned(), value: None, role: None, group: None }
    }

    pub fn value_in<'a>(&'a self, text: &'a str) -> &'a str {
        self.value.as_deref().unwrap_or_else(|| self.span.of(text))
    }
}

impl Example {
    /// The intent less any response key: `faq` for `faq/refund`.
    pub fn base_intent(&self) -> Option<&str> {
        self.intent.as_deref().and_then(|intent| intent.split('/').next())
    }

    /// `faq/refund`, if this is an example of a retrieval intent.
    pub fn response_key(&self) -> Option<&str> {
        self.intent.as_deref().filter(|intent| intent.contains('/'))
    }

    /// Whether a language model wrote it. Such an example is learned from, and never scored on.
    pub fn is_model_written(&self) -> bool {
        self.metadata.as_ref().is_some_and(|metadata| metadata["intent"][WRITER_KEY].is_string())
    }

    /// What makes two examples the same.
    pub fn identity(&self) -> (&str, &Option<String>, &[Annotation]) {
        (&self.text, &self.intent, &self.entities)
    }

    /// Takes spaces off the ends of the text and of each annotation, as parsing does off a
    /// message. An annotation of nothing but spaces comes out empty.
    pub(crate) fn trim(&mut self) {
        let lead = |text: &str| text.chars().take_while(|c| c.is_whitespace()).count();
        let shift = lead(&self.text);
        for annotation in &mut self.entities {
            let covered = annotation.span.of(&self.text);
            let start = (annotation.span.start + lead(covered)).saturating_sub(shift);
            annotation.span = Span::new(start, start + covered.trim().chars().count());
            annotation.value.take_if(|value| value.trim() == covered.trim());
        }
        self.entities.sort();
        self.entities.dedup();
        self.text = self.text.trim().to_owned();
    }
}
