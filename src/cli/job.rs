//! The child's side of [`crate::serving::jobs`].

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::Subcommand;

use super::project::ProjectFlags;
use super::terminal;
use crate::config::Config;
use crate::data::Reader;
use crate::engine::{Engine, Project, ProjectPaths};
use crate::error::{AtPath, Error, Origin, Result};
use crate::eval::Evaluation;
use crate::serving::jobs::BAD_INPUT;
use crate::source::{Locator, Source};

#[derive(Subcommand)]
pub enum JobCommand {
    /// One YAML document with config, domain and data, on standard input.
    Posted {
        /// Cross-validate instead of training.
        #[arg(long)]
        folds: Option<usize>,
    },
    Project(ProjectFlags),
}

impl JobCommand {
    pub fn run(self) -> Result<ExitCode> {
        #[cfg(unix)]
        #[expect(unsafe_code)]
        // SAFETY: `nice` takes a number and touches no memory. Threads that start later inherit it.
        unsafe {
            libc::nice(19);
        }
        match self.work() {
            Err(error @ (Error::Input { .. } | Error::Limit { .. })) => {
                terminal::error(error);
                Ok(ExitCode::from(BAD_INPUT))
            }
            outcome => outcome.map(|()| ExitCode::SUCCESS),
        }
    }

    fn work(self) -> Result<()> {
        let (Project { config, data, notes }, folds) = match self {
            Self::Posted { folds } => (posted()?, folds),
            Self::Project(flags) => (ProjectPaths::from(flags).read()?, None),
        };
        notes.iter().for_each(terminal::note);
        let (engine, mut out) = (Engine::default(), io::BufWriter::new(io::stdout().lock()));
        match folds {
            Some(folds) => write!(
                out,
                "{}",
                Evaluation::cross_validate(&engine, &config, &data, folds, &drop)?.to_api_json()
            ),
            None => engine.train(&config, data, &terminal::note)?.write(&mut out),
        }
        .and_then(|()| out.flush())
        .at("standard output")
    }
}

fn posted() -> Result<Project> {
    let mut body = Vec::new();
    io::stdin().read_to_end(&mut body).at("standard input")?;
    let source = Source::decode(Origin::new("request.yml"), &body, Locator::confined_to(Path::new(".")))?;
    let (config, mut reader) = (Config::parse(&source)?, Reader::default());
    reader.read(&source)?;
    reader.read_domain(&source)?;
    Ok(Project { config, data: reader.data, notes: reader.notes })
}
