use std::path::Path;

use crate::encoder::{Access, Depth, Encoder, Weights};
use crate::pipeline::Purpose;
use crate::pipeline::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct BertVectorsFeaturizer {
    /// Rasa's name for the architecture.
    model_name: String,
    /// A model on the hub, or a local folder.
    #[serde(serialize_with = "unstored")]
    model_weights: Option<String>,
    /// How many of the checkpoint's layers to keep.
    layers: Option<Count<0, 48>>,
}

impl Default for BertVectorsFeaturizer {
    fn default() -> Self {
        Self { model_name: "bert".to_owned(), model_weights: None, layers: None }
    }
}

const WEIGHTS: &str = "model_weights";
/// Rasa's default: 1.8 GB, nearly all of it for other languages.
const LABSE: &str = "rasa/LaBSE";

impl BertVectorsFeaturizer {
    fn depth(&self) -> Depth {
        self.layers.map_or(Depth::Natural, |layers| Depth::AtMost(layers.0))
    }

    /// The checkpoint that the config chooses, if it chooses one that can be used.
    fn chosen(&self, training: &Training) -> Result<Option<Weights>> {
        let replace = |option, what: String| {
            training.note(
                option,
                format!("{what}, so {} takes its place", Weights::default_for(training.language)),
            );
            Ok(None)
        };
        let name = match (self.model_name.as_str(), &self.model_weights) {
            ("bert", None) => return Ok(None),
            ("bert" | "roberta" | "camembert", Some(name)) => name,
            ("roberta" | "camembert", None) => {
                return replace("model_name", format!("no `{WEIGHTS}` are named"));
            }
            (other, _) => return replace("model_name", format!("`{other}` models do not run here")),
        };
        let is_path = name.starts_with(['.', '/', '~'])
            || name.ends_with('/')
            || name.contains('\\')
            || name.matches('/').count() > 1;
        let weights = match training.locator.find(Path::new(name), training.origin(WEIGHTS)) {
            Ok(folder) => Weights::Folder(folder),
            Err(missing) if is_path => return Err(missing),
            Err(_) if name == LABSE => {
                return replace(WEIGHTS, format!("{LABSE} is not needed for one language"));
            }
            Err(_) => Weights::on_hub(name),
        };
        if training.locator.is_confined()
            && !weights.is_at_hand(self.depth())
            && weights != Weights::default_for(training.language)
        {
            return Err(training.error(
                WEIGHTS,
                "a posted config cannot make the server download a model; train with it once on the server",
            ));
        }
        if weights.lacks_tensors(self.depth())? {
            return replace(
                WEIGHTS,
                format!(
                    "{weights} has no model.safetensors or pytorch_model.bin (`save_pretrained` writes one)"
                ),
            );
        }
        Ok(Some(weights))
    }
}

impl Component for BertVectorsFeaturizer {
    fn flow(&self) -> Flow {
        Flow { gives: &[Datum::SentenceVector, Datum::CharVectors], ..Flow::default() }
    }

    fn train(&self, training: &Training) -> Result<Trained> {
        let weights = self.chosen(training)?.unwrap_or_else(|| Weights::default_for(training.language));
        let is_prose = !(training.data.relations.is_empty() && training.data.events.is_empty());
        let depth = if is_prose && self.layers.is_none() { weights.unpruned_depth() } else { self.depth() };
        Ok(weights.convert(depth)?.into())
    }

    fn load(&self, folder: &Folder, loading: &Loading) -> Result<Box<dyn Stage>> {
        let mut encoder = Encoder::load(folder, loading.shared)?;
        match loading.purpose {
            Purpose::Serving => (),
            Purpose::Training => encoder.use_cache(folder, Access::ReadAndWrite)?,
            Purpose::PostedTraining => encoder.use_cache(folder, Access::Read)?,
        }
        Ok(Box::new(Encode { encoder, keep_chars: loading.is_read_later(Datum::CharVectors) }))
    }
}

struct Encode {
    encoder: Encoder,
    keep_chars: bool,
}

impl Stage for Encode {
    fn process(&self, docs: &mut [Doc]) -> Result<()> {
        self.encoder.encode(docs, self.keep_chars)
    }
}
