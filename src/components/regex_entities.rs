use std::collections::BTreeSet;

use crate::doc::Entity;
use crate::lexical::patterns::{PatternOptions, Patterns, StoredPatterns};
use crate::pipeline::prelude::*;
use crate::text::keep_longest;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RegexEntityExtractor {
    #[serde(flatten)]
    patterns: PatternOptions,
    /// Leave to the taggers every type that they have examples of, and every span that they took.
    defer_to_taggers: bool,
}

const FILE: &str = "patterns.bin";

impl Component for RegexEntityExtractor {
    fn flow(&self) -> Flow {
        Flow {
            uses: if self.defer_to_taggers { &[Datum::Entities] } else { &[] },
            gives: &[Datum::Entities],
            ..Flow::default()
        }
    }

    fn learns_from(&self) -> &'static [Material] {
        &[Material::Patterns]
    }

    fn train(&self, training: &Training) -> Result<Trained> {
        let (data, annotated) = (training.data, training.data.entity_types());
        // Other patterns are hints for the intent. With no domain to ask, a table lists entities.
        let is_entity = |name: &str| {
            annotated.contains(name)
                || data
                    .domain
                    .as_ref()
                    .map_or(data.lookups.contains_key(name), |domain| domain.entities.contains(name))
        };
        let names: BTreeSet<&String> =
            data.lookups.keys().chain(data.regexes.iter().map(|regex| &regex.name)).collect();
        for name in names.into_iter().filter(|name| !is_entity(name)) {
            training.note("", format!("`{name}` is not extracted; annotate it in an example, or list it in the domain's entities"));
        }
        let wanted = |name: &str| is_entity(name) && !(self.defer_to_taggers && annotated.contains(name));
        let patterns = StoredPatterns::collect(data, training.language.folding(), &self.patterns, wanted)?;
        Ok(patterns.map_or(Trained::Skipped("no regex or lookup table is left for it"), |patterns| {
            Folder::of(FILE, &patterns).into()
        }))
    }

    fn load(&self, folder: &Folder, _: &Loading) -> Result<Box<dyn Stage>> {
        Ok(Box::new(Extract {
            patterns: folder.get::<StoredPatterns>(FILE)?.compile(self.patterns)?,
            defers: self.defer_to_taggers,
        }))
    }
}

struct Extract {
    patterns: Patterns,
    defers: bool,
}

impl Stage for Extract {
    fn process(&self, docs: &mut [Doc]) -> Result<()> {
        for doc in docs {
            let mut matches = self.patterns.find(&doc.text)?;
            // The built-in reading of a number or a time is no tagger's claim.
            let tagged = || doc.entities.iter().filter(|entity| self.defers && entity.resolution.is_none());
            matches.retain(|found| !tagged().any(|entity| entity.span.overlaps(found.span)));
            let longest = keep_longest(matches, |found| found.span);
            doc.entities
                .extend(longest.into_iter().map(|found| Entity::new(found.name, found.span, &doc.text)));
        }
        Ok(())
    }
}
