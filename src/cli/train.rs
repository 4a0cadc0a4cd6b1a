use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use itertools::Itertools;

use super::project::{ProjectFlags, summary};
use super::terminal::{self, Notes, safe};
use crate::archive::{EXTENSION, ModelName};
use crate::engine::{Engine, Project, ProjectPaths};
use crate::error::{AtPath, Error, Result};

const EXAMPLES: &str = "\
Examples:
  mingbai train
  mingbai train -c config.yml --data data/ more.md --fixed-model-name bot";

/// Train a model from a config and data
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Train {
    #[command(flatten)]
    project: ProjectFlags,
    /// The folder for the model
    #[arg(long, value_name = "DIR", default_value = "models", env = "MINGBAI_OUT")]
    out: PathBuf,
    /// The model's name [default: nlu-DATE-TIME-ID]
    #[arg(long, value_name = "NAME", env = "MINGBAI_FIXED_MODEL_NAME")]
    fixed_model_name: Option<String>,
    /// Threads to train on [default: one for each core]
    #[arg(long, value_name = "N", env = "MINGBAI_NUM_THREADS")]
    num_threads: Option<NonZeroUsize>,
}

impl Train {
    /// Gives the model's path.
    pub fn run(self, engine: &Engine) -> Result<PathBuf> {
        let started = Instant::now();
        let threads =
            rayon::ThreadPoolBuilder::new().num_threads(self.num_threads.map_or(0, NonZeroUsize::get));
        threads.build_global().map_err(|error| Error::backend("threads", error))?;
        let project = ProjectPaths::from(self.project).read_for(engine)?;
        let has_examples = project.check_not_all_left_out();
        let Project { config, data, notes: on_reading } = project;
        let (notes, summary) = (Notes::new(&config.origin.file), summary(&data));
        on_reading.into_iter().for_each(|note| notes.add(note));
        has_examples?;
        let archive = engine.train(&config, data, &|note| notes.add(note))?;
        notes.finish();

        let name = self.fixed_model_name.map_or_else(
            || ModelName::Trained.for_now(&archive.manifest.model_id()),
            |name| name.trim_end_matches(EXTENSION).to_owned() + EXTENSION,
        );
        let path = self.out.join(name);
        archive.save(&path)?;
        let megabytes = path.metadata().at(&path)?.len() as f64 / 1e6;
        terminal::print(format!("Trained on {summary} in {:.1} s.", started.elapsed().as_secs_f64()));
        terminal::print(format!(
            "Stages: {}",
            safe(archive.manifest.stages.iter().map(|stage| &stage.name).join(" > "))
        ));
        terminal::print(format!("Model: {} ({megabytes:.1} MB)", safe(path.display())));
        Ok(path)
    }
}
