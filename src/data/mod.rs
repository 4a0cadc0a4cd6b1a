//! Training data: its types, a reader and a writer for each format, and its checks.

pub mod chatito;
mod check;
mod domain;
mod events;
mod example;
pub(crate) mod inline;
mod json;
mod load;
mod markdown;
mod reader;
mod relation_lines;
mod relations;
mod sheet;
mod split;
mod stories;
mod write;
mod yaml;

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde_json::Value;

pub use domain::Domain;
pub use events::{EventAnnotation, EventExample};
pub use example::{Annotation, Example, WRITER_KEY};
pub use reader::{Extras, Reader};
pub use relations::{NO_RELATION, RelationExample};
pub use sheet::SheetFormat;
pub use write::Format;

use crate::error::Origin;

#[derive(Clone, Debug, Default)]
pub struct TrainingData {
    pub examples: Vec<Example>,
    pub synonyms: Vec<Synonym>,
    pub regexes: Vec<NamedRegex>,
    /// Each table's entries, by its name.
    pub lookups: IndexMap<String, Vec<String>>,
    /// By names such as `utter_faq/refund`.
    pub responses: IndexMap<String, Vec<Value>>,
    pub domain: Option<Domain>,
    /// The domain as it was written, its files merged.
    pub whole_domain: serde_json::Map<String, Value>,
    pub relations: Vec<RelationExample>,
    pub events: Vec<EventExample>,
}

/// `variant` is another way to say `value`.
#[derive(Clone, Debug, PartialEq)]
pub struct Synonym {
    pub value: String,
    pub variant: String,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NamedRegex {
    pub name: String,
    pub pattern: String,
    pub origin: Origin,
}

impl TrainingData {
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        itertools::chain!(
            self.examples.iter().map(|example| &*example.text),
            self.relations.iter().map(|example| &*example.text),
            self.events.iter().map(|example| &*example.text),
        )
    }

    /// A retrieval intent counts once, as `faq`.
    pub fn intents(&self) -> BTreeSet<&str> {
        self.examples.iter().filter_map(Example::base_intent).collect()
    }

    pub fn entity_types(&self) -> BTreeSet<&str> {
        self.annotations().map(|(_, annotation)| annotation.entity.as_str()).collect()
    }

    /// Every intent and entity type that the domain or the data names.
    pub fn names(&self) -> Domain {
        let mut names = self.domain.clone().unwrap_or_default();
        let keys = self.examples.iter().filter_map(Example::response_key);
        names.intents.extend(self.intents().into_iter().chain(keys).map(str::to_owned));
        let patterns = self.lookups.keys().chain(self.regexes.iter().map(|regex| &regex.name));
        names.entities.extend(self.entity_types().into_iter().map(str::to_owned).chain(patterns.cloned()));
        names
    }

    /// What a key such as `faq/refund` is answered with. As in Rasa, that is its name if it has no response.
    pub fn responses_to(&self, key: &str) -> Vec<Value> {
        let written = self.responses.get(&format!("utter_{key}"));
        written.cloned().unwrap_or_else(|| vec![serde_json::json!({ "text": key })])
    }

    pub fn annotations(&self) -> impl Iterator<Item = (&Example, &Annotation)> + Clone {
        self.examples.iter().flat_map(|example| example.entities.iter().map(move |entity| (example, entity)))
    }

    /// The listed synonyms, then those that annotations make by giving a value.
    pub fn all_synonyms(&self) -> Vec<Synonym> {
        let inline = self.annotations().filter_map(|(example, annotation)| {
            let variant = annotation.span.of(&example.text).to_owned();
            Some(Synonym { value: annotation.value.clone()?, variant, origin: example.origin.clone() })
        });
        self.synonyms.iter().cloned().chain(inline).collect()
    }

    /// What the data lists under each name, in `comparable` form: its lookup table, and the synonyms of every
    /// value that is in that table or annotated with that name.
    pub fn listed_values(&self, comparable: impl Fn(&str) -> String) -> BTreeMap<&str, BTreeSet<String>> {
        let mut families: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for synonym in &self.synonyms {
            let value = comparable(&synonym.value);
            families.entry(value.clone()).or_default().extend([value, comparable(&synonym.variant)]);
        }
        let family_of: BTreeMap<&String, &String> = families
            .iter()
            .flat_map(|(value, family)| family.iter().map(move |member| (member, value)))
            .collect();

        let mut listed: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
        let mut related = BTreeSet::new();
        for (name, entries) in &self.lookups {
            let entries: BTreeSet<_> = entries.iter().map(|entry| comparable(entry)).collect();
            related.extend(entries.iter().filter_map(|entry| Some((&**name, *family_of.get(entry)?))));
            listed.insert(name, entries);
        }
        related.extend(self.annotations().filter_map(|(example, annotation)| {
            Some((&*annotation.entity, *family_of.get(&comparable(annotation.value_in(&example.text)))?))
        }));
        for (name, value) in related {
            listed.entry(name).or_default().extend(families[value].iter().cloned());
        }
        listed.retain(|_, values| !values.is_empty());
        listed
    }
}

#[cfg(test)]
mod tests;
