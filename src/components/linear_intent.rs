use crate::intent::{Classifier, NO_INTENTS};
use crate::pipeline::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct LinearIntentClassifier {
    /// 0 means all intents.
    ranking_length: usize,
    /// Whether to add n-grams of its own to what the featurizers give.
    own_ngrams: bool,
}

impl Default for LinearIntentClassifier {
    fn default() -> Self {
        Self { ranking_length: 10, own_ngrams: false }
    }
}

const FILE: &str = "classifier.bin";

impl Component for LinearIntentClassifier {
    fn flow(&self) -> Flow {
        Flow {
            needs: if self.own_ngrams { &[] } else { &[Datum::SparseFeatures, Datum::SentenceVector] },
            uses: Datum::MESSAGE_FEATURES,
            gives: &[Datum::Intent],
        }
    }

    fn train(&self, training: &Training) -> Result<Trained> {
        let classifier = Classifier::train(training, |example| example.base_intent(), self.own_ngrams)?;
        Ok(classifier.map_or(Trained::Skipped(NO_INTENTS), |classifier| Folder::of(FILE, &classifier).into()))
    }

    fn load(&self, folder: &Folder, _: &Loading) -> Result<Box<dyn Stage>> {
        Ok(Box::new(folder.get::<Classifier>(FILE)?.into_stage(self.ranking_length)))
    }
}
