use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use clap::builder::BoolishValueParser;
use futures_util::future::BoxFuture;

use super::project::ProjectFlags;
use crate::archive::{self, ModelName};
use crate::config::Config;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::http::{self, Parts, Settings};
use crate::message_log::LogSettings;
use crate::serving::jobs::{JobLimits, Jobs};
use crate::serving::remote::RemoteModel;
use crate::serving::watch::{WatchState, Watcher, saved_model};
use crate::serving::{DEFAULT_MODEL, Metrics, ModelLimits, Models};

const EXAMPLES: &str = "\
Examples:
  mingbai run                              serve the newest model in models/
  mingbai run --watch                      retrain whenever the project changes
  mingbai run --models bots -i 0.0.0.0     serve every model in bots/ under its name";

/// Serve Rasa's HTTP API, and a playground at /ui
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    /// The same as --model
    #[arg(value_name = "MODEL")]
    model_as_argument: Option<PathBuf>,
    /// A model, or a folder: its newest model is the default, and the others load when named
    #[arg(short, long, default_value = "models", env = "MINGBAI_MODEL")]
    model: PathBuf,
    /// A folder whose models all load at the start, each under its name
    #[arg(long, value_name = "DIR", env = "MINGBAI_MODELS")]
    models: Option<PathBuf>,
    /// Rasa's endpoints file, whose `models:` names a model server [default: endpoints.yml]
    #[arg(long, value_name = "FILE", env = "MINGBAI_ENDPOINTS")]
    endpoints: Option<PathBuf>,
    /// Take --model from the bucket that BUCKET_NAME and the AWS_* variables describe
    #[arg(long, value_parser = ["aws"], env = "MINGBAI_REMOTE_STORAGE")]
    remote_storage: Option<String>,
    /// How often to look for a new model in the bucket; 0 for never
    #[arg(long, value_name = "SECONDS", default_value_t = 100, env = "MINGBAI_REMOTE_INTERVAL")]
    remote_interval: u32,
    /// Train the project, and again whenever its files change
    #[arg(long, env = "MINGBAI_WATCH", value_parser = BoolishValueParser::new())]
    watch: bool,
    /// [default: text on a terminal, and otherwise json]
    #[arg(long, value_parser = ["text", "json"], env = "MINGBAI_LOG_FORMAT")]
    log_format: Option<String>,
    /// Append the log to this file
    #[arg(long, value_name = "FILE", env = "MINGBAI_LOG_FILE")]
    log_file: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    model_limits: ModelLimits,
    #[command(flatten)]
    job_limits: JobLimits,
    #[command(flatten)]
    message_log: LogSettings,
    #[command(flatten, next_help_heading = "With --watch")]
    project: ProjectFlags,
}

impl Run {
    pub fn start_log(&self, level: tracing::Level) -> Result<()> {
        super::terminal::log_for_server(level, self.log_format.as_deref(), self.log_file.as_deref())
    }

    pub fn run(mut self, engine: Engine) -> Result<()> {
        self.settings.access_log |= tracing::enabled!(tracing::Level::DEBUG);
        // HTTP is a small share of the work; the other cores belong to the workers.
        until_stopped(self.settings.workers().div_ceil(4), |stop| self.serve(engine, stop))
    }

    async fn serve(self, engine: Engine, stop: Stop) -> Result<()> {
        if let Some(Ok(config)) = self.project.config.as_deref().map(Config::read) {
            engine.trust(&config);
        }

        let path = self.model_as_argument.as_ref().unwrap_or(&self.model);
        let is_folder =
            path.is_dir() || !path.to_string_lossy().ends_with(archive::EXTENSION) && !path.exists();
        let named_from = self.models.clone().or_else(|| is_folder.then(|| path.clone()));
        let model_folder = named_from.clone().unwrap_or_else(|| path.with_file_name("."));
        let (metrics, jobs) = (Arc::new(Metrics::default()), Arc::new(Jobs::new(self.job_limits)));
        let models = Arc::new(Models::new(engine, named_from, self.model_limits, Arc::clone(&metrics)));

        let remote = self.remote(path)?;
        let message_log = self.message_log.start(metrics.unlogged.clone())?;
        let can_start_empty =
            remote.is_some() || self.watch || self.models.is_some() || self.settings.enable_api && is_folder;
        let load = |file: &Path| {
            // Following the folder could put an older model in place of the watcher's.
            if is_folder && !self.watch {
                models.load_default_of_folder(file)
            } else {
                models.load_file(DEFAULT_MODEL, file)
            }
        };
        let newest = archive::newest(path);
        let watched = if self.watch { saved_model(&model_folder, newest.as_deref().ok()) } else { None };
        match watched.map_or(newest, Ok) {
            // A replica must not report ready with whatever model its image happens to hold.
            Ok(_) if remote.is_some() => {}
            Ok(file) => match load(&file) {
                Err(error) if self.watch => tracing::info!(%error, "starting without the newest model"),
                outcome => outcome?,
            },
            Err(_) if can_start_empty => tracing::info!("there is no default model yet"),
            Err(error) => return Err(error),
        }
        if let Some(folder) = &self.models {
            let names = models.stored_names();
            if names.is_empty() {
                archive::newest(folder)?;
            }
            names
                .iter()
                .filter(|name| !ModelName::Posted.is_of(name.as_ref()))
                .try_for_each(|name| models.get_or_load(name).map(drop))?;
        }
        tokio::spawn(Arc::clone(&models).follow_files(path.clone()));
        remote.map(|remote| tokio::spawn(remote.follow(Arc::clone(&models))));
        let watching = self.watch.then(|| {
            let (state, watching) = tokio::sync::watch::channel(WatchState::default());
            let (models, jobs) = (Arc::clone(&models), Arc::clone(&jobs));
            tokio::spawn(
                Watcher {
                    project: self.project.into(),
                    model_folder: model_folder.clone(),
                    models,
                    jobs,
                    state,
                }
                .run(),
            );
            watching
        });
        http::serve(self.settings, Parts { models, metrics, jobs, model_folder, watching, message_log }, stop)
            .await
    }

    fn remote(&self, model: &Path) -> Result<Option<RemoteModel>> {
        if self.remote_storage.is_some() {
            let interval =
                (self.remote_interval > 0).then(|| Duration::from_secs(self.remote_interval.into()));
            return RemoteModel::from_bucket(&model.to_string_lossy(), interval).map(Some);
        }
        let usual = Some(Path::new("endpoints.yml")).filter(|path| path.exists());
        self.endpoints.as_deref().or(usual).map_or(Ok(None), RemoteModel::from_endpoints)
    }
}

/// Completes on SIGTERM or Ctrl-C.
type Stop = BoxFuture<'static, ()>;

pub(super) fn until_stopped<F: Future<Output = Result<()>>>(
    threads: usize,
    serve: impl FnOnce(Stop) -> F,
) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(threads).enable_all().build();
    let runtime = runtime.map_err(|error| Error::backend("tokio", error))?;
    let outcome = runtime.block_on(async {
        serve(Box::pin(stop_signal().map_err(|error| Error::backend("signals", error))?)).await
    });
    runtime.shutdown_timeout(Duration::from_secs(1));
    outcome
}

fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut terminate = tokio::signal::windows::ctrl_shutdown()?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = tokio::signal::ctrl_c() => {}
        }
    })
}
