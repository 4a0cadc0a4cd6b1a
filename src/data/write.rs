//! Writes training data, and proves by reading it back that nothing is lost.

use indexmap::IndexSet;
use itertools::Itertools;

use super::{Reader, RelationExample, TrainingData, json, markdown, yaml};
use crate::error::{Origin, Result};
use crate::source::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Yaml,
    Json,
    Markdown,
}

impl Format {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Yaml => "yml",
            Self::Json => "json",
            Self::Markdown => "md",
        }
    }
}

impl TrainingData {
    /// Moves each intent's examples up to its first one, so that a file has one block for it.
    pub fn group_by_intent(&mut self) {
        let mut intents = IndexSet::new();
        self.examples.sort_by_cached_key(|example| intents.insert_full(example.intent.clone()).0);
    }

    /// The text of one file that holds all this but the domain; or an error that names the first
    /// thing that the format cannot hold.
    pub fn render(&self, format: Format) -> Result<String> {
        let text = match format {
            Format::Yaml => yaml::write(self),
            Format::Json => json::write(self),
            Format::Markdown => markdown::write(self),
        };
        let name = format!("converted.{}", format.extension());
        let mut reader = Reader::default();
        let outcome = reader.read(&Source::inline(&name, &text));
        match self.first_difference(&reader.data) {
            Some((origin, what)) => {
                let cure = if format == Format::Json { "convert to YAML" } else { "convert to JSON" };
                Err(origin
                    .unwrap_or(&Origin::new(name))
                    .error(format!("{format:?} cannot hold {what}; {cure}")))
            }
            None => outcome.map(|()| text),
        }
    }

    pub(super) fn first_difference(&self, other: &Self) -> Option<(Option<&Origin>, &'static str)> {
        fn lost<'a, T, K: PartialEq>(
            ours: &'a [T],
            theirs: &'a [T],
            content: fn(&'a T) -> K,
        ) -> Option<usize> {
            (0..ours.len()).find(|&at| theirs.get(at).map(content) != Some(content(&ours[at])))
        }
        if let Some(at) =
            lost(&self.examples, &other.examples, |example| (example.identity(), &example.metadata))
        {
            return Some((
                Some(&self.examples[at].origin),
                "this example (its brackets, line ends, overlaps or metadata)",
            ));
        }
        if let Some(at) = lost(&self.synonyms, &other.synonyms, |synonym| (&synonym.value, &synonym.variant))
        {
            return Some((Some(&self.synonyms[at].origin), "this synonym"));
        }
        if let Some(at) = lost(&self.regexes, &other.regexes, |regex| (&regex.name, &regex.pattern)) {
            return Some((Some(&self.regexes[at].origin), "this regex"));
        }
        if let Some(at) = lost(&self.relations, &other.relations, RelationExample::identity) {
            return Some((Some(&self.relations[at].origin), "this relation, which only YAML can"));
        }
        let filled = |data: &Self| {
            data.lookups.clone().into_iter().filter(|(_, entries)| !entries.is_empty()).collect_vec()
        };
        let lookups = (filled(self) != filled(other)).then_some((None, "the lookup tables"));
        lookups.or((self.responses != other.responses).then_some((None, "the responses")))
    }
}
