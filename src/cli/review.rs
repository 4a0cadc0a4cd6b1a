use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use clap::builder::NonEmptyStringValueParser;

use super::project::ProjectFlags;
use super::run::until_stopped;
use super::terminal;
use crate::archive;
use crate::engine::{Engine, ProjectPaths};
use crate::error::{Origin, Result};
use crate::http::{self, Settings};
use crate::review::{self, Inbox, Trainer};
use crate::serving::jobs::{JobLimits, Jobs};

const EXAMPLES: &str = "\
Examples:
  mingbai review messages.jsonl            what `mingbai run --message-log messages.jsonl` kept
  mingbai review logs/ questions.txt       several servers' logs, and a file of one message a line";

const LABELS: &str = "reviewed.yml";

/// Label real messages in a browser, then retrain, compare and publish
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Review {
    /// Message logs, files of one message a line, or folders of them
    #[arg(value_name = "PATH", required = true)]
    messages: Vec<PathBuf>,
    /// Of a log, take only the messages to the model of this name
    #[arg(long, value_name = "NAME")]
    served_as: Option<String>,
    /// A model, or a folder whose newest model is used. The new model is saved beside it, or under its name
    #[arg(short, long, default_value = "models", env = "MINGBAI_MODEL")]
    model: PathBuf,
    /// The file for the labels [default: reviewed.yml in the data's folder]
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// Test data to compare models on [default: tests, if there is such a folder]
    #[arg(long, value_name = "PATH", num_args = 1..)]
    tests: Vec<PathBuf>,
    #[command(flatten)]
    project: ProjectFlags,
    /// The address to listen on. Any but loopback needs --auth-token
    #[arg(short, long, default_value = "127.0.0.1")]
    interface: String,
    /// 0 picks a free port
    #[arg(short, long, default_value_t = 5006)]
    port: u16,
    /// A secret that the page asks for
    #[arg(short = 't', long, env = "MINGBAI_AUTH_TOKEN", hide_env_values = true, value_parser = NonEmptyStringValueParser::new())]
    auth_token: Option<String>,
    #[command(flatten)]
    job_limits: JobLimits,
}

impl Review {
    pub fn run(self, engine: Engine) -> Result<()> {
        let settings = Settings::for_review(self.interface.clone(), self.port, self.auth_token.clone());
        until_stopped(1, |stop| http::review::serve(settings, || self.open(engine), stop))
    }

    fn open(self, engine: Engine) -> Result<Arc<review::Review>> {
        let mut paths = ProjectPaths::from(self.project);
        let project = paths.read_for(&engine)?;
        engine.trust(&project.config);
        paths.data = paths.data_of(&project.config, &mut Vec::new())?;
        let folder = paths.data.iter().find(|path| path.is_dir());
        let labels = self.labels.unwrap_or_else(|| {
            folder.map_or_else(|| paths.data[0].with_file_name(LABELS), |folder| folder.join(LABELS))
        });
        let absolute = |path: &Path| std::path::absolute(path).unwrap_or_default();
        if labels.extension().is_none_or(|extension| extension != "yml" && extension != "yaml") {
            return Err(
                Origin::new("--labels").error("labels are written as YAML, so the name must end in .yml")
            );
        }
        if !paths.data.iter().any(|path| absolute(&labels).starts_with(absolute(path))) {
            terminal::note(format!(
                "{} lies outside the data, so `mingbai train` needs it named too",
                labels.display()
            ));
            paths.data.push(labels.clone());
        }

        let file = archive::newest(&self.model)?;
        let model = engine.open(&file)?;
        let inbox = Inbox::read(&self.messages, self.served_as.as_deref(), model.language().folding())?;
        inbox.notes.iter().for_each(terminal::note);
        let usual_tests =
            Some(PathBuf::from("tests")).filter(|folder| self.tests.is_empty() && folder.is_dir());
        let tests = self.tests.into_iter().chain(usual_tests).collect();
        let trainer = Trainer { engine, project: paths, tests, jobs: Jobs::new(self.job_limits) };
        review::Review::open(trainer, (model, file), inbox, project.data.examples, labels)
    }
}
