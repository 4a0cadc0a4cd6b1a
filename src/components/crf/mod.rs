//! A CRF that crfsuite trains. Its weights are served by our own Viterbi, which threads can share.

mod features;
mod suite;

use crate::archive::raw;
use crate::features::units::{Spelling, Unit};
use crate::linear::SparseWeights;
use crate::nn::Chain;
use crate::pipeline::prelude::*;
use crate::tagging::neural::Intents;
use crate::tagging::{Annotator, NO_ENTITIES, augment};
use crate::text::{Key, TagScheme};

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct CrfEntityExtractor {
    max_iterations: Count<1, 100_000>,
    #[serde(rename = "L1_c")]
    l1: Amount,
    #[serde(rename = "L2_c")]
    l2: Amount,
}

impl Default for CrfEntityExtractor {
    fn default() -> Self {
        Self { max_iterations: Count(50), l1: Amount(0.02), l2: Amount(0.05) }
    }
}

const MOST_VARIANTS: usize = 500;
const FILE: &str = "crf.bin";

#[derive(Serialize, Deserialize)]
struct Weights {
    states: SparseWeights,
    /// Forbids the tags that no example has.
    bias: Vec<f32>,
    #[serde(with = "raw")]
    transitions: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
struct Crf {
    annotator: Annotator,
    weights: Weights,
}

impl Weights {
    fn scores(&self, units: &[Unit], intent: Option<Key>) -> Vec<f32> {
        let mut scores = self.bias.repeat(units.len());
        for (at, row) in scores.chunks_mut(self.bias.len()).enumerate() {
            features::visit(units, at, intent, |key| self.states.add_to(row, key, 1.0));
        }
        scores
    }
}

impl Component for CrfEntityExtractor {
    fn flow(&self) -> Flow {
        Flow { needs: &[Datum::Tokens], uses: &[Datum::Patterns, Datum::Intent], gives: &[Datum::Entities] }
    }

    fn train(&self, training: &Training) -> Result<Trained> {
        if training.data.annotations().next().is_none() {
            return Ok(Trained::Skipped(NO_ENTITIES));
        }
        let (examples, docs) = (&training.data.examples, training.docs()?);
        let knows_intent = Intents::of(&docs) == Intents::Given;
        let annotator = Annotator::fit(examples, &docs, TagScheme::Iob, Spelling::default(), knows_intent);
        // Every annotated value is a feature of its own. Values that are only listed teach it to trust the lists.
        let listed = training.data.listed_values(str::to_owned);
        let mut variants = if listed.is_empty() {
            Vec::new()
        } else {
            augment::variants(training.data, training.language.folding(), 1)
        };
        variants.retain(|variant| variant.entities.iter().any(|entity| listed.contains_key(&*entity.entity)));
        variants.truncate(MOST_VARIANTS);
        let variant_docs = training.analyse(variants.iter().map(|variant| &*variant.text))?;
        let originals =
            examples.iter().zip(docs.iter()).map(|(example, doc)| (example, doc, &example.entities));
        let varied = variants
            .iter()
            .zip(&variant_docs)
            .map(|(variant, doc)| (&examples[variant.of], doc, &variant.entities));
        let sequences = originals.chain(varied).map(|(example, doc, entities)| {
            (annotator.tagged(doc, entities), example.base_intent().filter(|_| knows_intent).map(Key::of))
        });
        let _busy = crate::progress::spinner(training.name());
        let weights = suite::weights(&suite::train(self, sequences)?, annotator.tags.count())?;
        Ok(Folder::of(FILE, &Crf { annotator, weights }).into())
    }

    fn load(&self, folder: &Folder, _: &Loading) -> Result<Box<dyn Stage>> {
        let Crf { annotator, weights } = folder.get(FILE)?;
        let chain = Chain::new(annotator.tags, &weights.transitions);
        Ok(Box::new(move |doc: &mut Doc| {
            let units = annotator.units(doc);
            let scores = weights.scores(&units, doc.ranking.first().map(|intent| Key::of(&intent.name)));
            annotator.extract(doc, &units, scores, &chain);
        }))
    }
}
