//! Where a checkpoint is, and its conversion into the files of an encoder.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::blocks::FloatBlock;
use super::checkpoint::{CONFIG_FILE, Checkpoint};
use super::layers::Layers;
use super::pooling::Pooling;
use super::tensors::TENSOR_FILES;
use super::{
    EMBEDDINGS_FILE, Encoder, EncoderSize, LAYERS_FILE, POOLING_FILE, SHAPE_FILE, TOKENIZER_FILE, embeddings,
    hub, pieces, pruning,
};
use crate::archive::{FORMAT_VERSION, Folder, Shared, write_atomically};
use crate::cache;
use crate::error::{Origin, Result};
use crate::source::Source;
use crate::text::Language;

const CHECKSUM: &str = "sha256";
const CHINESE_BERT: &str = "bert-base-chinese";
/// A plain BERT's later layers add little to a classifier that cannot tune them.
const PLAIN_LAYERS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// All of a sentence encoder, whose last layer is the trained one; the first few of any other,
    /// which for Chinese BERT are pruned.
    Natural,
    AtMost(usize),
}

/// Each file of an encoder, and its name in the cache, where all depths share the first three.
fn files(depth: Depth) -> impl Iterator<Item = (&'static str, String)> {
    let shared = [SHAPE_FILE, TOKENIZER_FILE, EMBEDDINGS_FILE].map(|name| (name, name.to_owned()));
    let own = [LAYERS_FILE, POOLING_FILE].into_iter().filter_map(move |name| match depth {
        Depth::Natural => Some((name, name.to_owned())),
        Depth::AtMost(0) => None,
        Depth::AtMost(layers) => Some((name, format!("{layers}-{name}"))),
    });
    shared.into_iter().chain(own)
}

#[derive(PartialEq, Eq)]
pub enum Weights {
    Hub(String),
    Folder(PathBuf),
}

impl Weights {
    pub fn default_for(language: &Language) -> Self {
        Self::on_hub(match language.code() {
            "zh" => CHINESE_BERT,
            "en" => "sentence-transformers/all-MiniLM-L12-v2",
            _ => "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        })
    }

    /// The hub has given an owner to the models that once had none.
    pub fn on_hub(name: &str) -> Self {
        let owners =
            [("bert-", "google-bert/"), ("roberta-", "FacebookAI/"), ("xlm-roberta-", "FacebookAI/")];
        let owner = owners.iter().find(|(start, _)| name.starts_with(start) && !name.contains('/'));
        Self::Hub(format!("{}{name}", owner.map_or_default(|(_, owner)| *owner)))
    }

    /// The depth for prose. Pruning goes by short messages, and costs relations and events a point or more.
    pub fn unpruned_depth(&self) -> Depth {
        if self.is_pruned() { Depth::AtMost(PLAIN_LAYERS) } else { Depth::Natural }
    }

    fn is_pruned(&self) -> bool {
        *self == Self::on_hub(CHINESE_BERT)
    }

    /// Whether [`Self::convert`] can do without the network.
    pub fn is_at_hand(&self, depth: Depth) -> bool {
        self.cache().is_none_or(|cached| files(depth).all(|(_, name)| cached.join(name).exists()))
    }

    /// Whether this is a checkpoint, but one saved only for TensorFlow.
    pub fn lacks_tensors(&self, depth: Depth) -> Result<bool> {
        if self.cache().is_some() && self.is_at_hand(depth) {
            return Ok(false);
        }
        let has_config = self.find(CONFIG_FILE)?.is_some() || self.find("bert_config.json")?.is_some();
        Ok(has_config && self.tensor_file()?.is_none())
    }

    /// The files of an encoder.
    pub fn convert(&self, depth: Depth) -> Result<Folder> {
        let cached = self.cache();
        if let Some(folder) = cached.as_deref().and_then(|cached| read_cached(cached, depth)) {
            return Ok(folder);
        }
        let checkpoint = Checkpoint::open(self)?;
        let shape = EncoderSize { width: checkpoint.config.hidden_size, positions: checkpoint.positions() };
        let mut folder = Folder::of(SHAPE_FILE, &shape);
        folder.put_bytes(TOKENIZER_FILE, pieces::definition(self)?);
        folder.put_bytes(EMBEDDINGS_FILE, embeddings::graph(&checkpoint)?);
        let all = checkpoint.config.num_hidden_layers;
        let (layers, pooling) = match depth {
            Depth::AtMost(layers) if layers < all => (layers, None),
            Depth::AtMost(_) => (all, self.pooling()?),
            Depth::Natural => self.pooling()?.map_or((PLAIN_LAYERS, None), |pooling| (all, Some(pooling))),
        };
        if depth != Depth::AtMost(0) {
            let layers = if depth == Depth::Natural && self.is_pruned() {
                pruning::thin_layers(&checkpoint, &Encoder::load(&folder, &Shared::default())?)?
            } else {
                let whole = |index| FloatBlock::read(&checkpoint, index).map(|block| block.whole());
                Layers {
                    blocks: (0..2 * layers.min(all)).map(whole).collect::<Result<_>>()?,
                    has_fixed_marks: false,
                }
            };
            folder.put(LAYERS_FILE, &layers);
            folder.put(POOLING_FILE, &pooling.unwrap_or_default());
        }
        if let Some(Err(error)) = cached.map(|cached| write_cached(&cached, depth, &folder)) {
            tracing::warn!("the converted encoder is not cached: {error}");
        }
        Ok(folder)
    }

    /// The hub is not asked about Google's own BERTs, so that a copy in its cache works offline.
    fn pooling(&self) -> Result<Option<Pooling>> {
        match self {
            Self::Hub(name) if name.starts_with("google-bert/") => Ok(None),
            _ => Pooling::of(self),
        }
    }

    pub(super) fn tensor_file(&self) -> Result<Option<PathBuf>> {
        TENSOR_FILES.iter().find_map(|file| self.find(file).transpose()).transpose()
    }

    pub(super) fn json<T: DeserializeOwned>(&self, file: &str) -> Result<Option<T>> {
        let read = |path: PathBuf| {
            serde_json::from_str(Source::read(&path)?.text())
                .map_err(|error| Origin::new(path.display()).error(error.to_string()))
        };
        self.find(file)?.map(read).transpose()
    }

    pub(super) fn find(&self, file: &str) -> Result<Option<PathBuf>> {
        match self {
            Self::Hub(name) => hub::fetch(name, file),
            Self::Folder(folder) => Ok(Some(folder.join(file))
                .inspect(|path| crate::source::trail::consult(path))
                .filter(|path| path.exists())),
        }
    }

    /// A local folder may change, so only hub models are cached.
    fn cache(&self) -> Option<PathBuf> {
        let Self::Hub(name) = self else { return None };
        Some(cache::folder().join(format!("encoders-{FORMAT_VERSION}")).join(name.replace('/', "--")))
    }
}

impl fmt::Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hub(name) => name.fmt(f),
            Self::Folder(folder) => folder.display().fmt(f),
        }
    }
}

/// None unless every file is there, with the checksum that was written beside it.
fn read_cached(cached: &Path, depth: Depth) -> Option<Folder> {
    let mut folder = Folder::default();
    for (name, cached_name) in files(depth) {
        let path = cached.join(cached_name);
        folder.put_bytes(name, std::fs::read(&path).ok()?);
        let checksum = std::fs::read_to_string(path.with_added_extension(CHECKSUM)).ok()?;
        (checksum == folder.blob(name).ok()?.digest().to_string()).then_some(())?;
    }
    Some(folder)
}

fn write_cached(cached: &Path, depth: Depth, folder: &Folder) -> Result<()> {
    files(depth).try_for_each(|(name, cached_name)| {
        let (blob, path) = (folder.blob(name)?, cached.join(cached_name));
        write_atomically(&path, |file| file.write_all(blob.bytes()))?;
        write_atomically(&path.with_added_extension(CHECKSUM), |file| write!(file, "{}", blob.digest()))
    })
}
