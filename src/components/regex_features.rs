use crate::lexical::patterns::{PatternOptions, Patterns, StoredPatterns};
use crate::pipeline::prelude::*;
use crate::text::Key;

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct RegexFeaturizer(PatternOptions);

const FILE: &str = "patterns.bin";
/// A match counts as this many n-grams: someone listed it because it matters.
const WEIGHT: u64 = 2;

impl Component for RegexFeaturizer {
    fn flow(&self) -> Flow {
        Flow { gives: &[Datum::Patterns], ..Flow::default() }
    }

    fn learns_from(&self) -> &'static [Material] {
        &[Material::Patterns]
    }

    fn train(&self, training: &Training) -> Result<Trained> {
        let patterns =
            StoredPatterns::collect(training.data, training.language.folding(), &self.0, |_| true)?;
        Ok(patterns.map_or(Trained::Skipped("the data has no regexes or lookup tables"), |patterns| {
            Folder::of(FILE, &patterns).into()
        }))
    }

    fn load(&self, folder: &Folder, _: &Loading) -> Result<Box<dyn Stage>> {
        Ok(Box::new(MatchPatterns(folder.get::<StoredPatterns>(FILE)?.compile(self.0)?)))
    }
}

struct MatchPatterns(Patterns);

impl Stage for MatchPatterns {
    fn process(&self, docs: &mut [Doc]) -> Result<()> {
        for doc in docs {
            for found in self.0.find(&doc.text)? {
                let name = Key::of("pattern").and(Key::of(&found.name));
                doc.features.sparse.extend((0..WEIGHT).map(|copy| name.with(copy)));
                doc.features.patterns.push(found);
            }
        }
        Ok(())
    }
}
