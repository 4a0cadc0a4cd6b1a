//! The loaded models. A new one is loaded and warmed aside, then published with one pointer swap;
//! requests that hold the old one finish on it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arc_swap::ArcSwap;

use super::metrics::{Metrics, ModelMetrics};
use crate::archive::{self, Archive, EXTENSION};
use crate::engine::{Engine, Model};
use crate::error::{Error, Result};

/// The name of the model that answers when a request names none.
pub const DEFAULT_MODEL: &str = "default";

#[derive(Clone, Copy, clap::Args)]
pub struct ModelLimits {
    /// The most models in memory at once
    #[arg(long, value_name = "N", default_value_t = 100, env = "MINGBAI_MAX_MODELS")]
    pub max_models: usize,
    /// The most bytes that a model may unpack to
    #[arg(long, value_name = "BYTES", default_value_t = archive::DEFAULT_SIZE_LIMIT, env = "MINGBAI_MAX_MODEL_BYTES")]
    pub max_model_bytes: u64,
}

pub struct Served {
    pub model: Model,
    /// The base name of its file.
    pub file: String,
    pub metrics: ModelMetrics,
}

pub struct Models {
    engine: Engine,
    /// None marks a name that was unloaded, and is not to come back by itself.
    loaded: ArcSwap<BTreeMap<String, Option<Arc<Served>>>>,
    /// One load at a time bounds the memory that loading takes.
    loading: Mutex<()>,
    /// Where a model is looked for by its name.
    folder: Option<PathBuf>,
    metrics: Arc<Metrics>,
    pub limits: ModelLimits,
}

impl Models {
    pub fn new(engine: Engine, folder: Option<PathBuf>, limits: ModelLimits, metrics: Arc<Metrics>) -> Self {
        Self { engine, loaded: ArcSwap::default(), loading: Mutex::default(), folder, metrics, limits }
    }

    /// A name is one plain part of a path, and is safe in a URL, a log and a metric's label.
    pub fn is_valid_name(name: &str) -> bool {
        (1..=128).contains(&name.len())
            && !name.starts_with('.')
            && name.chars().all(|c| c.is_alphanumeric() || "._-+".contains(c))
    }

    pub fn get(&self, name: &str) -> Option<Arc<Served>> {
        self.loaded.load().get(name)?.clone()
    }

    pub fn all(&self) -> Vec<(String, Arc<Served>)> {
        self.loaded.load().iter().filter_map(|(name, served)| Some((name.clone(), served.clone()?))).collect()
    }

    /// The names in the model folder: its model files, and its folders that hold some.
    pub fn stored_names(&self) -> Vec<String> {
        let entries = self.folder.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
        let names =
            entries.map(|entry| entry.file_name().to_string_lossy().trim_end_matches(EXTENSION).to_owned());
        itertools::sorted(names.filter(|name| self.stored(name).is_some())).collect()
    }

    fn stored(&self, name: &str) -> Option<PathBuf> {
        let folder = self.folder.as_ref().filter(|_| Self::is_valid_name(name))?.canonicalize().ok()?;
        let file = [folder.join(format!("{name}{EXTENSION}")), folder.join(name)]
            .iter()
            .find_map(|path| archive::newest(path).ok())?;
        (file.to_string_lossy().ends_with(EXTENSION) && file.canonicalize().ok()?.starts_with(folder))
            .then_some(file)
    }

    /// The model of this name, from the model folder if it is not loaded yet. This blocks.
    pub fn get_or_load(&self, name: &str) -> Result<Option<Arc<Served>>> {
        let Some(file) = self.stored(name) else { return Ok(self.get(name)) };
        let turn = self.take_turn();
        if !self.loaded.load().contains_key(name) {
            self.publish(name, &base_name(&file), Archive::open(&file, self.limits.max_model_bytes)?, &turn)?;
        }
        Ok(self.get(name))
    }

    /// This blocks. If it fails, the model that had the name stays.
    pub fn load_file(&self, name: &str, file: &Path) -> Result<()> {
        let turn = self.take_turn();
        self.publish(name, &base_name(file), Archive::open(file, self.limits.max_model_bytes)?, &turn)
    }

    /// Replaces the default model with a downloaded or freshly trained one.
    pub async fn load_bytes(self: &Arc<Self>, file: String, bytes: Vec<u8>) -> Result<()> {
        let models = Arc::clone(self);
        let load = move || {
            let turn = models.take_turn();
            models.publish(
                DEFAULT_MODEL,
                &file,
                Archive::read(std::io::Cursor::new(bytes), models.limits.max_model_bytes)?,
                &turn,
            )
        };
        tokio::task::spawn_blocking(load).await.map_err(Error::model)?
    }

    pub fn unload(&self, name: &str) {
        if self.get(name).is_some() {
            self.set(name, None);
            tracing::info!(model = name, "unloaded");
        }
    }

    fn take_turn(&self) -> MutexGuard<'_, ()> {
        self.loading.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn publish(&self, name: &str, file: &str, archive: Archive, _turn: &MutexGuard<()>) -> Result<()> {
        if self.get(name).is_none() && self.all().len() >= self.limits.max_models {
            return Err(Error::Limit {
                problem: format!(
                    "{} models are loaded, which is the limit of --max-models",
                    self.limits.max_models
                ),
            });
        }
        // The archive and the model that this one replaces are both freed inside.
        super::memory::frugally(move || {
            let model = self.engine.load(&archive)?;
            tracing::info!(model = name, file, id = model.id(), "loaded");
            let metrics = self.metrics.for_model(name, &model);
            self.set(name, Some(Arc::new(Served { metrics, file: file.to_owned(), model })));
            Ok(())
        })
    }

    fn set(&self, name: &str, served: Option<Arc<Served>>) {
        self.loaded.rcu(|loaded| {
            let mut loaded = BTreeMap::clone(loaded);
            loaded.insert(name.to_owned(), served.clone());
            loaded
        });
    }
}

fn base_name(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
