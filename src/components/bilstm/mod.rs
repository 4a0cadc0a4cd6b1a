//! rasa-nlu-gao's neural tagger: a BiLSTM or an IDCNN under a CRF.

mod imported;

use std::path::PathBuf;
use std::sync::Arc;

use self::imported::{ImportedFiles, ImportedTagger};
use crate::features::units::Spelling;
use crate::lexical::segmenter::{Dictionary, Segmenter, Word};
use crate::network::{InputSize, Pretrained, Rare, VECTOR_DROPOUT, usual_epochs};
use crate::nn::{Optimizer, Schedule};
use crate::pipeline::prelude::*;
use crate::tagging::neural::{BodyKind, Intents, NeuralTagger, Recipe, TaggerSize};
use crate::tagging::{Annotator, NO_ENTITIES};
use crate::text::TagScheme;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct BilstmCrfEntityExtractor {
    model_type: BodyKind,
    char_dim: Count<1, 2048>,
    seg_dim: Count<0, 512>,
    lstm_dim: Count<1, 2048>,
    tag_schema: TagScheme,
    /// Without one, the optimizer's usual rate.
    lr: Option<Amount>,
    batch_size: Count<1, 100_000>,
    /// Epochs, despite the name. Without it, the size of the data decides.
    batches_per_epoch: Option<Count<1, 100_000>>,
    dropout_keep: Fraction,
    clip: Amount,
    optimizer: Optimizer,
    zeros: bool,
    lower: bool,
    /// A jieba dictionary for this stage alone.
    #[serde(serialize_with = "unstored")]
    dictionary_path: Option<PathBuf>,
    #[serde(serialize_with = "unstored")]
    pretrained_embeddings: Option<PathBuf>,
    ensemble: Count<1, 16>,
    random_seed: u64,
    #[serde(flatten)]
    imported: ImportedFiles,
}

impl Default for BilstmCrfEntityExtractor {
    fn default() -> Self {
        Self {
            model_type: BodyKind::Idcnn,
            char_dim: Count(100),
            seg_dim: Count(20),
            lstm_dim: Count(100),
            tag_schema: TagScheme::Iobes,
            lr: None,
            batch_size: Count(20),
            batches_per_epoch: None,
            dropout_keep: Fraction(0.75),
            clip: Amount(5.0),
            optimizer: Optimizer::Adam,
            zeros: true,
            lower: true,
            dictionary_path: None,
            pretrained_embeddings: None,
            ensemble: Count(2),
            random_seed: 1,
            imported: ImportedFiles::default(),
        }
    }
}

impl BilstmCrfEntityExtractor {
    fn schedule(&self, examples: usize) -> Schedule {
        let epochs = self.batches_per_epoch.map_or_else(|| usual_epochs(examples, 15.0), |epochs| epochs.0);
        Schedule {
            optimizer: self.optimizer,
            rate: self.lr.map_or(self.optimizer.usual_rate(), |rate| rate.0 as f32),
            clip: self.clip.0 as f32,
            ..Schedule::new(examples, epochs, self.batch_size.0)
        }
    }
}

impl Component for BilstmCrfEntityExtractor {
    fn flow(&self) -> Flow {
        Flow {
            uses: &[Datum::Tokens, Datum::Patterns, Datum::CharVectors, Datum::Intent],
            gives: &[Datum::Entities],
            ..Flow::default()
        }
    }

    fn train(&self, training: &Training) -> Result<Trained> {
        let mut folder = Folder::default();
        let mut segmenter = None;
        if let Some(path) = &self.dictionary_path {
            let user =
                Word::read_all(&training.files("dictionary_path", path)?, training.language.folding())?;
            let dictionary = Dictionary { main: Vec::new(), user };
            dictionary.store(&mut folder);
            segmenter = Some(Segmenter::new(dictionary));
        }
        if self.imported.store(training, &mut folder)? {
            return Ok(folder.into());
        }
        if training.data.annotations().next().is_none() {
            return Ok(Trained::Skipped(NO_ENTITIES));
        }
        for (option, value) in [
            ("dropout_keep", self.dropout_keep.0),
            ("clip", self.clip.0),
            ("lr", self.lr.map_or(1.0, |rate| rate.0)),
        ] {
            if value == 0.0 {
                return Err(
                    training.error(option, format!("with `{option}: 0` nothing can be learned; raise it"))
                );
            }
        }
        let recut = |docs: &mut [Doc]| {
            segmenter
                .iter()
                .for_each(|segmenter| docs.iter_mut().for_each(|doc| doc.tokens = segmenter.cut(&doc.text)))
        };
        let mut docs = training.docs()?;
        if segmenter.is_some() {
            recut(&mut Arc::make_mut(&mut docs)[..]);
        }
        let (intents, spelling) = (Intents::of(&docs), Spelling { lower: self.lower, zeros: self.zeros });
        let pretrained = Pretrained::for_option(self.pretrained_embeddings.as_deref(), &docs, training)?;
        let input = InputSize {
            vector_dropout: VECTOR_DROPOUT,
            char_dim: self.char_dim.0,
            seg_dim: self.seg_dim.0,
            pretrained: pretrained.as_ref(),
            cues: &[],
        };
        let recipe = Recipe {
            annotator: Annotator::fit(
                &training.data.examples,
                &docs,
                self.tag_schema,
                spelling,
                intents == Intents::Given,
            ),
            bodies: vec![self.model_type; self.ensemble.0],
            shape: TaggerSize { input, lstm_dim: self.lstm_dim.0, dropout: 1.0 - self.dropout_keep.0 as f32 },
            rare: Rare::Kept,
            intents,
            schedule: self.schedule(docs.len()),
            seed: self.random_seed,
        };
        recipe.train(&docs, training, recut, &mut folder)?;
        Ok(folder.into())
    }

    fn load(&self, folder: &Folder, loading: &Loading) -> Result<Box<dyn Stage>> {
        let tagger: Box<dyn Stage> = if NeuralTagger::is_stored_in(folder) {
            Box::new(NeuralTagger::load(folder)?)
        } else {
            Box::new(ImportedTagger::load(folder)?)
        };
        Ok(match Segmenter::load_if_stored(folder, loading.shared)? {
            Some(segmenter) => Box::new(WithOwnWords { segmenter, tagger }),
            None => tagger,
        })
    }
}

/// Shows the tagger its own dictionary's words, and leaves the tokenizer's for everyone else.
struct WithOwnWords {
    segmenter: Arc<Segmenter>,
    tagger: Box<dyn Stage>,
}

impl Stage for WithOwnWords {
    fn process(&self, docs: &mut [Doc]) -> Result<()> {
        let tokens: Vec<_> = docs
            .iter_mut()
            .map(|doc| std::mem::replace(&mut doc.tokens, self.segmenter.cut(&doc.text)))
            .collect();
        let outcome = self.tagger.process(docs);
        docs.iter_mut().zip(tokens).for_each(|(doc, tokens)| doc.tokens = tokens);
        outcome
    }
}
