//! The loaded models. A new one is loaded and warmed aside, then published with one pointer swap;
//! requests that hold the old one finish on it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use arc_swap::ArcSwap;

use super::metrics::{Metrics, ModelMetrics};
use super::stamp::Stamp;
use crate::archive::{self, Archive, EXTENSION, ModelName};
use crate::engine::{Engine, Model};
use crate::error::{Error, Result};

/// The name of the model that answers when a request names none.
pub const DEFAULT_MODEL: &str = "default";
const FOLLOW_INTERVAL: Duration = Duration::from_millis(250);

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
    /// When its file was written, or when it arrived if it came as bytes.
    pub modified: SystemTime,
    pub metrics: ModelMetrics,
    /// The file that it follows. One that was loaded by its path stays as it is.
    source: Option<Stamp>,
}

pub struct Models {
    engine: Engine,
    /// None marks a name that was unloaded, and is not to come back by itself.
    loaded: ArcSwap<BTreeMap<String, Option<Arc<Served>>>>,
    /// One load at a time bounds the memory that loading takes.
    loading: Mutex<()>,
    /// For each name, the file that last failed to load, and why. It is not read again until it changes.
    broken: Mutex<BTreeMap<String, (Stamp, String)>>,
    /// Where a model is looked for by its name.
    folder: Option<PathBuf>,
    metrics: Arc<Metrics>,
    pub limits: ModelLimits,
}

impl Models {
    pub fn new(engine: Engine, folder: Option<PathBuf>, limits: ModelLimits, metrics: Arc<Metrics>) -> Self {
        Self {
            engine,
            loaded: ArcSwap::default(),
            loading: Mutex::default(),
            broken: Mutex::default(),
            folder,
            metrics,
            limits,
        }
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
        if let Some(file) = self.stored(name) {
            self.load_and_follow(name, &file, || !self.loaded.load().contains_key(name))?;
        }
        Ok(self.get(name))
    }

    /// Loads the default model from a folder, whose files it will follow. This blocks.
    pub fn load_default_of_folder(&self, file: &Path) -> Result<()> {
        self.load_and_follow(DEFAULT_MODEL, file, || true)
    }

    /// `is_wanted` is asked once it is this load's turn, since an earlier one may have done the job.
    fn load_and_follow(&self, name: &str, file: &Path, is_wanted: impl Fn() -> bool) -> Result<()> {
        let broken = || self.broken.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(stamp) = Stamp::of(file).filter(|_| is_wanted()) else { return Ok(()) };
        let check = || match broken().get(name) {
            Some((known, problem)) if *known == stamp => Err(Error::model(problem)),
            _ => Ok(()),
        };
        check()?;
        let turn = self.take_turn();
        check()?;
        if !is_wanted() {
            return Ok(());
        }
        self.check_room(name)?;
        let archive = Archive::open(file, self.limits.max_model_bytes);
        archive
            .and_then(|archive| {
                self.publish(name, &base_name(file), stamp.modified, archive, Some(stamp.clone()), &turn)
            })
            .inspect_err(|error| {
                tracing::warn!(model = name, "{error}");
                let problem =
                    if let Error::Model { problem } = error { problem.clone() } else { error.to_string() };
                broken().insert(name.to_owned(), (stamp, problem));
            })
    }

    /// Loads models again as their files change. `default_folder` is where the default one came from.
    pub async fn follow_files(self: Arc<Self>, default_folder: PathBuf) {
        loop {
            tokio::time::sleep(FOLLOW_INTERVAL).await;
            let (models, folder) = (Arc::clone(&self), default_folder.clone());
            let _ = tokio::task::spawn_blocking(move || models.catch_up(&folder)).await;
        }
    }

    fn catch_up(&self, default_folder: &Path) {
        // The old model is not held meanwhile, so that it is freed as its successor is published.
        let sources =
            self.all().into_iter().filter_map(|(name, served)| Some((name, served.source.clone()?)));
        for (name, source) in &Vec::from_iter(sources) {
            let file = if name == DEFAULT_MODEL {
                // A file with a name of its own is another bot's, however new it is.
                let files = archive::all_in(default_folder).unwrap_or_default();
                files.into_iter().rfind(|file| *file == source.path || ModelName::Trained.is_of(file))
            } else {
                self.stored(name)
            };
            if let Some(now) = file.as_deref().and_then(Stamp::of).filter(|now| now != source) {
                let is_unchanged =
                    || self.get(name).is_some_and(|current| current.source.as_ref() == Some(source));
                // A half-written file fails its checksums. That is logged, and the old model serves on.
                let _ = self.load_and_follow(name, &now.path, is_unchanged);
            }
        }
    }

    /// This blocks. If it fails, the model that had the name stays.
    pub fn load_file(&self, name: &str, file: &Path) -> Result<()> {
        let turn = self.take_turn();
        self.check_room(name)?;
        let modified = Stamp::of(file).map_or_else(SystemTime::now, |stamp| stamp.modified);
        let archive = Archive::open(file, self.limits.max_model_bytes)?;
        self.publish(name, &base_name(file), modified, archive, None, &turn)
    }

    /// Replaces the default model with a downloaded or freshly trained one.
    pub async fn load_bytes(self: &Arc<Self>, file: String, bytes: Vec<u8>) -> Result<()> {
        let models = Arc::clone(self);
        let load = move || {
            let turn = models.take_turn();
            models.publish(
                DEFAULT_MODEL,
                &file,
                SystemTime::now(),
                Archive::read(std::io::Cursor::new(bytes), models.limits.max_model_bytes)?,
                None,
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

    fn check_room(&self, name: &str) -> Result<()> {
        if self.get(name).is_none() && self.all().len() >= self.limits.max_models {
            return Err(Error::Limit {
                problem: format!(
                    "{} models are loaded, which is the limit of --max-models",
                    self.limits.max_models
                ),
            });
        }
        Ok(())
    }

    fn publish(
        &self,
        name: &str,
        file: &str,
        modified: SystemTime,
        archive: Archive,
        source: Option<Stamp>,
        _turn: &MutexGuard<()>,
    ) -> Result<()> {
        // The archive and the model that this one replaces are both freed inside.
        super::memory::frugally(move || {
            let model = self.engine.load(&archive)?;
            tracing::info!(model = name, file, id = model.id(), "loaded");
            let metrics = self.metrics.for_model(name, &model);
            self.set(
                name,
                Some(Arc::new(Served { metrics, file: file.to_owned(), modified, model, source })),
            );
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
