//! Files of the Hugging Face hub, kept in the cache that its own clients use.

#[cfg(feature = "download")]
mod download;

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn home() -> PathBuf {
    let cache = || {
        variable("XDG_CACHE_HOME")
            .map_or_else(|| dirs::home_dir().unwrap_or_default().join(".cache"), PathBuf::from)
    };
    variable("HF_HOME").map_or_else(|| cache().join("huggingface"), PathBuf::from)
}

/// One model's folder in the cache.
struct Repository(PathBuf);

impl Repository {
    fn new(model: &str) -> Self {
        let cache = variable("HF_HUB_CACHE").map_or_else(|| home().join("hub"), PathBuf::from);
        Self(cache.join(format!("models--{}", model.replace('/', "--"))))
    }

    fn commit(&self) -> Option<String> {
        fs::read_to_string(self.0.join("refs/main")).ok().map(|commit| commit.trim().to_owned())
    }

    fn path(&self, commit: &str, file: &str) -> PathBuf {
        self.0.join("snapshots").join(commit).join(file)
    }
}

/// The path of a model's file in the cache; none if the model has no such file.
pub fn fetch(model: &str, file: &str) -> Result<Option<PathBuf>> {
    let repository = Repository::new(model);
    let cached = repository.commit().map(|commit| repository.path(&commit, file));
    if let Some(cached) = cached.filter(|path| has_its_format(path, file)) {
        return Ok(Some(cached));
    }
    let outcome = cfg_select! {
        feature = "download" => download::fetch(model, file, &repository),
        _ => Err("this program was built without the `download` feature"),
    };
    outcome.map_err(|problem| {
        let cure = "check the name and the network, set HF_ENDPOINT to a mirror, or give a local folder as `model_weights`";
        Error::download(format!("{file} of {model}"), format!("{problem}; {cure}"))
    })
}

/// Whether the file at `path` can be what its name says, and is no error page or fragment.
fn has_its_format(path: &Path, name: &str) -> bool {
    let check = || {
        let mut file = File::open(path).ok()?;
        if name.ends_with(".bin") {
            return Some(pytorch_reader::PytorchReader::new(path).is_ok());
        }
        if name.ends_with(".safetensors") {
            let mut length = [0; 8];
            file.read_exact(&mut length).ok()?;
            let length = u64::from_le_bytes(length);
            let size = file.metadata().ok()?.len();
            let header: safetensors::tensor::Metadata =
                serde_json::from_reader(std::io::BufReader::new(file.take(length))).ok()?;
            return Some(8 + length + header.data_len() as u64 == size);
        }
        let text = std::io::read_to_string(file).ok()?;
        Some(if name.ends_with(".json") {
            serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok()
        } else {
            !text.is_empty() && !text.to_lowercase().contains("<html")
        })
    };
    check().unwrap_or(false)
}
