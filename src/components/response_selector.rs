use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::data::Example;
use crate::doc::Selection;
use crate::error::Error;
use crate::intent::{Classifier, Reading};
use crate::pipeline::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct ResponseSelector {
    /// Without one, the selector serves every retrieval intent.
    retrieval_intent: Option<String>,
    ranking_length: usize,
}

impl Default for ResponseSelector {
    fn default() -> Self {
        Self { retrieval_intent: None, ranking_length: 10 }
    }
}

const CLASSIFIER_FILE: &str = "classifier.bin";
const RESPONSES_FILE: &str = "responses.json";

#[derive(Serialize, Deserialize)]
struct Responses {
    all_retrieval_intents: Arc<[String]>,
    by_key: BTreeMap<String, Arc<[Value]>>,
}

impl Component for ResponseSelector {
    fn flow(&self) -> Flow {
        Flow {
            uses: &[Datum::SparseFeatures, Datum::Patterns, Datum::SentenceVector, Datum::Intent],
            gives: &[Datum::Selection],
            ..Flow::default()
        }
    }

    fn learns_from(&self) -> &'static [Material] {
        &[Material::RetrievalIntents]
    }

    fn train(&self, training: &Training) -> Result<Trained> {
        let is_served = |example: &Example| {
            self.retrieval_intent.as_deref().is_none_or(|own| example.base_intent() == Some(own))
        };
        let Some(classifier) = Classifier::train(
            training,
            |example| example.response_key().filter(|_| is_served(example)),
            true,
        )?
        else {
            return Ok(Trained::Skipped("the data has no retrieval intent, such as `faq/refund`, for it"));
        };
        let retrieval = training.data.examples.iter().filter(|example| example.response_key().is_some());
        let responses = Responses {
            all_retrieval_intents: retrieval
                .filter_map(Example::base_intent)
                .sorted()
                .dedup()
                .map(str::to_owned)
                .collect(),
            by_key: classifier
                .labels()
                .iter()
                .map(|key| (key.to_string(), training.data.responses_to(key).into()))
                .collect(),
        };
        let mut folder = Folder::of(CLASSIFIER_FILE, &classifier);
        folder.put_bytes(RESPONSES_FILE, json!(responses).to_string().into_bytes());
        Ok(folder.into())
    }

    fn load(&self, folder: &Folder, _: &Loading) -> Result<Box<dyn Stage>> {
        let classifier: Classifier = folder.get(CLASSIFIER_FILE)?;
        let responses: Responses =
            serde_json::from_slice(folder.blob(RESPONSES_FILE)?.bytes()).map_err(Error::model)?;
        let (selector, length) = (self.retrieval_intent.as_deref().map(Arc::from), self.ranking_length);
        Ok(Box::new(move |doc: &mut Doc| {
            let mut logits = classifier.read(doc).logits;
            // The answer must belong to the intent that the classifier chose, when it can.
            let is_of_intent = |key: &Arc<str>| {
                doc.ranking.first().is_some_and(|intent| key.split('/').next() == Some(&intent.name))
            };
            logits
                .iter_mut()
                .zip(classifier.labels())
                .filter(|(_, key)| is_of_intent(key))
                .for_each(|(logit, _)| *logit += 100.0);
            // Whether the message is in scope is the intent's question; this one is only which key.
            let ranking = classifier.rank(Reading { logits, familiarity: 1.0 }, length);
            doc.selections.push(Selection {
                selector: selector.clone(),
                all_retrieval_intents: Arc::clone(&responses.all_retrieval_intents),
                responses: responses.by_key.get(&*ranking[0].name).cloned().unwrap_or_default(),
                ranking,
            });
        }))
    }
}
