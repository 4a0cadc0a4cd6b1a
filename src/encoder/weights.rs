//! Where a checkpoint is, and its conversion into the files of an encoder.

use std::fmt;
use std::path::{Path, PathBuf};

use super::checkpoint::{CONFIG_FILE, Checkpoint, TENSORS_FILE};
use super::{EMBEDDINGS_FILE, EncoderSize, LAYERS_FILE, SHAPE_FILE, TOKENIZER_FILE, graph, hub, pieces};
use crate::archive::{FORMAT_VERSION, Folder, write_atomically};
use crate::cache;
use crate::error::Result;
use crate::text::Language;

const CHECKSUM: &str = "sha256";

/// Each file of an encoder, and its name in the cache, where all depths share the first three.
fn files(layers: usize) -> impl Iterator<Item = (&'static str, String)> {
    let shared = [SHAPE_FILE, TOKENIZER_FILE, EMBEDDINGS_FILE].map(|name| (name, name.to_owned()));
    shared.into_iter().chain((layers > 0).then(|| (LAYERS_FILE, format!("{layers}-{LAYERS_FILE}"))))
}

#[derive(PartialEq, Eq)]
pub enum Weights {
    Hub(String),
    Folder(PathBuf),
}

impl Weights {
    pub fn default_for(language: &Language) -> Self {
        Self::on_hub(match language.code() {
            "zh" => "bert-base-chinese",
            "en" => "bert-base-uncased",
            _ => "bert-base-multilingual-cased",
        })
    }

    /// The hub has given an owner to the models that once had none.
    pub fn on_hub(name: &str) -> Self {
        Self::Hub(if name.starts_with("bert-") && !name.contains('/') {
            format!("google-bert/{name}")
        } else {
            name.to_owned()
        })
    }

    /// Whether [`Self::convert`] can do without the network.
    pub fn is_at_hand(&self, layers: usize) -> bool {
        self.cache().is_none_or(|cached| files(layers).all(|(_, name)| cached.join(name).exists()))
    }

    /// Whether this is a checkpoint, but one saved only for TensorFlow or by pickle.
    pub fn lacks_safetensors(&self, layers: usize) -> Result<bool> {
        if self.cache().is_some() && self.is_at_hand(layers) {
            return Ok(false);
        }
        let has_config = self.find(CONFIG_FILE)?.is_some() || self.find("bert_config.json")?.is_some();
        Ok(has_config && self.find(TENSORS_FILE)?.is_none())
    }

    /// The files of an encoder with at most `layers` layers.
    pub fn convert(&self, layers: usize) -> Result<Folder> {
        let cached = self.cache();
        if let Some(folder) = cached.as_deref().and_then(|cached| read_cached(cached, layers)) {
            return Ok(folder);
        }
        let checkpoint = Checkpoint::open(self)?;
        let shape = EncoderSize {
            width: checkpoint.config.hidden_size,
            positions: checkpoint.config.max_position_embeddings,
        };
        let mut folder = Folder::of(SHAPE_FILE, &shape);
        folder.put_bytes(TOKENIZER_FILE, pieces::definition(self)?);
        folder.put_bytes(EMBEDDINGS_FILE, graph::embeddings(&checkpoint)?);
        if layers > 0 {
            folder.put_bytes(LAYERS_FILE, graph::layers(&checkpoint, layers)?);
        }
        if let Some(Err(error)) = cached.map(|cached| write_cached(&cached, layers, &folder)) {
            tracing::warn!("the converted encoder is not cached: {error}");
        }
        Ok(folder)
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
fn read_cached(cached: &Path, layers: usize) -> Option<Folder> {
    let mut folder = Folder::default();
    for (name, cached_name) in files(layers) {
        let path = cached.join(cached_name);
        folder.put_bytes(name, std::fs::read(&path).ok()?);
        let checksum = std::fs::read_to_string(path.with_added_extension(CHECKSUM)).ok()?;
        (checksum == folder.blob(name).ok()?.digest().to_string()).then_some(())?;
    }
    Some(folder)
}

fn write_cached(cached: &Path, layers: usize, folder: &Folder) -> Result<()> {
    files(layers).try_for_each(|(name, cached_name)| {
        let (blob, path) = (folder.blob(name)?, cached.join(cached_name));
        write_atomically(&path, |file| file.write_all(blob.bytes()))?;
        write_atomically(&path.with_added_extension(CHECKSUM), |file| write!(file, "{}", blob.digest()))
    })
}
