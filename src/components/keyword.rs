use std::sync::Arc;

use itertools::Itertools;

use crate::doc::Intent;
use crate::intent::NO_INTENTS;
use crate::lexical::Lookups;
use crate::pipeline::prelude::*;
use crate::text::splits_word;

/// Every example is a keyword for its intent, and the longest in a message wins.
#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct KeywordIntentClassifier {
    case_sensitive: bool,
}

impl Default for KeywordIntentClassifier {
    fn default() -> Self {
        Self { case_sensitive: true }
    }
}

const FILE: &str = "keywords.bin";

#[derive(Serialize, Deserialize)]
struct Keywords {
    intents: Vec<Arc<str>>,
    keywords: Lookups,
}

impl Component for KeywordIntentClassifier {
    fn flow(&self) -> Flow {
        Flow { gives: &[Datum::Intent], ..Flow::default() }
    }

    fn train(&self, training: &Training) -> Result<Trained> {
        let (intents, folding) = (Vec::from_iter(training.data.intents()), training.language.folding());
        if intents.is_empty() {
            return Ok(Trained::Skipped(NO_INTENTS));
        }
        let keywords = training.data.examples.iter().filter_map(|example| {
            let keyword =
                if self.case_sensitive { folding.text(&example.text) } else { folding.lower(&example.text) };
            Some((keyword, intents.binary_search(&example.base_intent()?).ok()? as u32))
        });
        let keywords = keywords.collect_vec();
        let keywords = Lookups::new(keywords.iter().map(|(keyword, intent)| (keyword.as_str(), *intent)));
        Ok(Folder::of(FILE, &Keywords { intents: intents.into_iter().map(Arc::from).collect(), keywords })
            .into())
    }

    fn load(&self, folder: &Folder, _: &Loading) -> Result<Box<dyn Stage>> {
        let Keywords { intents, keywords } = folder.get(FILE)?;
        let case_sensitive = self.case_sensitive;
        Ok(Box::new(move |doc: &mut Doc| {
            let view = if case_sensitive { &doc.text.folded } else { &doc.text.lower };
            let found = keywords.find(view.as_str(), |at| !splits_word(doc.text.chars(), at));
            // With no keyword, an earlier classifier's answer stands.
            if let Some((_, intent)) = found.into_iter().min_by_key(|(span, _)| std::cmp::Reverse(span.len()))
            {
                doc.ranking = vec![Intent { name: Arc::clone(&intents[intent as usize]), confidence: 1.0 }];
            }
        }))
    }
}
