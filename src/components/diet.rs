//! Intents and entities from one network. It takes DIET's place, and is not DIET's architecture.

use crate::features::units::Spelling;
use crate::intent::{Classifier, Reading};
use crate::network::{InputSize, Rare, VECTOR_DROPOUT, usual_epochs};
use crate::nn::Schedule;
use crate::pipeline::prelude::*;
use crate::tagging::Annotator;
use crate::tagging::neural::{BodyKind, Intents, NeuralTagger, Recipe, TaggerSize};
use crate::text::TagScheme;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct DietClassifier {
    intent_classification: bool,
    entity_recognition: bool,
    /// 0 means all intents.
    ranking_length: usize,
    random_seed: u64,
    /// How many networks vote.
    ensemble: Count<1, 16>,
    /// Times over the data. DIET's `epochs` suit another network, so they are not read.
    passes: Option<Count<1, 10_000>>,
}

impl Default for DietClassifier {
    fn default() -> Self {
        Self {
            intent_classification: true,
            entity_recognition: true,
            ranking_length: 10,
            random_seed: 1,
            ensemble: Count(2),
            passes: None,
        }
    }
}

const CLASSIFIER_FILE: &str = "classifier.bin";
/// With this many examples, features that occur once take most of the memory and add no accuracy. With
/// fewer, a narrow LSTM does as well as a wide one.
const AMPLE: usize = 1000;
/// Passes beyond fifty help only a bot so small that it has read fewer examples than this by then.
const SMALL_BOT_READINGS: usize = 7500;

impl DietClassifier {
    fn recipe(&self, annotator: Annotator, intents: Intents, examples: usize) -> Recipe<'static> {
        let usual_passes = usual_epochs(examples, 30.0).min((SMALL_BOT_READINGS / examples.max(1)).max(50));
        let passes = self.passes.map_or(usual_passes, |passes| passes.0);
        // A few examples are soon learned by heart from the encoder's wide vectors.
        let vector_dropout = if examples < AMPLE { 0.6 } else { VECTOR_DROPOUT };
        let input = InputSize { char_dim: 128, seg_dim: 0, pretrained: None, cues: &[], vector_dropout };
        Recipe {
            annotator,
            // Networks of different kinds make different mistakes.
            bodies: [BodyKind::Dilated, BodyKind::Bilstm].into_iter().cycle().take(self.ensemble.0).collect(),
            shape: TaggerSize { input, lstm_dim: if examples < AMPLE { 64 } else { 96 }, dropout: 0.2 },
            rare: if examples < AMPLE { Rare::Kept } else { Rare::Dropped },
            intents,
            schedule: Schedule::new(examples, passes, (examples / 16).clamp(8, 32)),
            seed: self.random_seed,
        }
    }
}

impl Component for DietClassifier {
    fn flow(&self) -> Flow {
        use Datum::*;
        let (uses, gives): (&[_], &[_]) = match (self.intent_classification, self.entity_recognition) {
            (true, true) => (&[SparseFeatures, Patterns, SentenceVector, CharVectors], &[Intent, Entities]),
            (true, false) => (&[SparseFeatures, Patterns, SentenceVector, CharVectors], &[Intent]),
            (false, _) => (&[Patterns, CharVectors, Intent], &[Entities]),
        };
        Flow { needs: &[Tokens], uses, gives }
    }

    fn train(&self, training: &Training) -> Result<Trained> {
        let examples = &training.data.examples;
        let classifier = Classifier::train(
            training,
            |example| example.base_intent().filter(|_| self.intent_classification),
            true,
        )?;
        let tagged = if self.entity_recognition { &examples[..] } else { &[] };
        if classifier.is_none() && tagged.iter().all(|example| example.entities.is_empty()) {
            return Ok(Trained::Skipped("the data has nothing for it to learn"));
        }
        // An FAQ alone has one intent, which leaves the networks nothing to learn.
        if let Some(classifier) = &classifier
            && classifier.labels().len() == 1
            && tagged.iter().all(|example| example.entities.is_empty())
        {
            return Ok(Folder::of(CLASSIFIER_FILE, classifier).into());
        }
        let docs = training.docs()?;
        let intents = if classifier.is_some() { Intents::Refined } else { Intents::of(&docs) };
        let annotator =
            Annotator::fit(tagged, &docs, TagScheme::Iob, Spelling::default(), intents != Intents::Unknown);
        let mut folder =
            classifier.map(|classifier| Folder::of(CLASSIFIER_FILE, &classifier)).unwrap_or_default();
        self.recipe(annotator, intents, examples.len()).train(&docs, training, |_| (), &mut folder)?;
        Ok(folder.into())
    }

    fn load(&self, folder: &Folder, _: &Loading) -> Result<Box<dyn Stage>> {
        if !NeuralTagger::is_stored_in(folder) {
            return Ok(Box::new(folder.get::<Classifier>(CLASSIFIER_FILE)?.into_stage(self.ranking_length)));
        }
        let tagger = NeuralTagger::load(folder)?;
        if !folder.has(CLASSIFIER_FILE) {
            return Ok(Box::new(tagger));
        }
        Ok(Box::new(Joint {
            classifier: folder.get(CLASSIFIER_FILE)?,
            tagger,
            ranking_length: self.ranking_length,
        }))
    }
}

struct Joint {
    classifier: Classifier,
    tagger: NeuralTagger,
    ranking_length: usize,
}

impl Stage for Joint {
    fn process(&self, docs: &mut [Doc]) -> Result<()> {
        self.tagger.run(
            docs,
            |doc, logits| {
                let reading = self.classifier.read(doc);
                logits.copy_from_slice(&reading.logits);
                reading.familiarity
            },
            |doc, familiarity, logits| {
                doc.ranking = self
                    .classifier
                    .rank(Reading { logits: logits.to_vec(), familiarity }, self.ranking_length)
            },
        )
    }
}
