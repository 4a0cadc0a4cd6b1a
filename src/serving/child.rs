//! The process that trains for a server: what it is asked, what it answers, and its work.
//!
//! It is this program's hidden `job` command. One MessagePack message comes on standard input and one
//! leaves on standard output, so a killed job leaves nothing on the disk.

use std::cell::RefCell;
use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::config::Config;
use crate::data::Reader;
use crate::engine::{Engine, Project, ProjectPaths};
use crate::error::{AtPath, Error, Note, Origin, Result};
use crate::eval::Evaluation;
use crate::source::{Locator, Source, trail};

#[derive(Serialize, Deserialize)]
pub enum Order {
    TrainProject(ProjectPaths),
    /// The same, less the examples that have these texts.
    TrainProjectWithout(ProjectPaths, HashSet<String>),
    /// One YAML document with config, domain and data.
    TrainPosted(ByteBuf),
    CrossValidatePosted(ByteBuf, usize),
}

#[derive(Serialize, Deserialize)]
pub struct Report {
    /// Those from reading the files come first.
    pub notes: Vec<Note>,
    /// The files and folders that it read, or looked for.
    pub consulted: Vec<PathBuf>,
    /// A model file, or an evaluation as JSON.
    pub outcome: Result<ByteBuf, JobError>,
}

#[derive(Debug, thiserror::Error, Serialize, Deserialize)]
pub enum JobError {
    /// The user's files must be corrected.
    #[error("{0}")]
    BadInput(String),
    #[error("{0}")]
    Failed(String),
}

impl From<Error> for JobError {
    fn from(error: Error) -> Self {
        match error {
            Error::Input { .. } | Error::Limit { .. } => Self::BadInput(error.to_string()),
            _ => Self::Failed(error.to_string()),
        }
    }
}

/// Lowers the priority, and keeps standard output for the report: a component may print.
fn step_back() -> io::Result<impl Write> {
    cfg_select! {
        unix => {
            let own = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
            #[expect(unsafe_code)]
            // SAFETY: both take numbers and touch no memory, and standard output stays open. Threads
            // that start later inherit the priority.
            unsafe {
                libc::nice(19);
                libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO);
            }
            Ok(std::fs::File::from(own))
        }
        _ => Ok(io::stdout()),
    }
}

pub fn work(engine: &Engine) -> Result<()> {
    let mut out = BufWriter::new(step_back().at("standard output")?);
    let order = rmp_serde::from_read(io::stdin().lock()).map_err(io::Error::other).at("standard input")?;
    trail::start();
    let notes = RefCell::new(Vec::new());
    let outcome = fulfil(engine, order, &|note| notes.borrow_mut().push(note));
    let report = Report {
        notes: notes.into_inner(),
        consulted: trail::take(),
        outcome: outcome.map(ByteBuf::from).map_err(JobError::from),
    };
    rmp_serde::encode::write(&mut out, &report)
        .map_err(io::Error::other)
        .and_then(|()| out.flush())
        .at("standard output")
}

fn fulfil(engine: &Engine, order: Order, report: &dyn Fn(Note)) -> Result<Vec<u8>> {
    let project = match &order {
        Order::TrainProject(paths) | Order::TrainProjectWithout(paths, _) => paths.read_for(engine)?,
        Order::TrainPosted(body) | Order::CrossValidatePosted(body, _) => posted(body)?,
    };
    project.notes.iter().cloned().for_each(report);
    project.check_not_all_left_out()?;
    let Project { config, mut data, .. } = project;
    if let Order::TrainProjectWithout(_, texts) = &order {
        data.examples.retain(|example| !texts.contains(&example.text));
    }
    if let Order::CrossValidatePosted(_, folds) = order {
        return Ok(Evaluation::cross_validate(engine, &config, &data, folds, &drop)?
            .to_api_json()
            .to_string()
            .into());
    }
    let mut file = Vec::new();
    engine.train(&config, data, report)?.write(&mut file).at("the model")?;
    Ok(file)
}

fn posted(body: &[u8]) -> Result<Project> {
    let source = Source::decode(Origin::new("request.yml"), body, Locator::confined_to(Path::new(".")))?;
    let (config, mut reader) = (Config::parse(&source)?, Reader::default());
    reader.read(&source)?;
    reader.read_domain(&source)?;
    Ok(Project { config, data: reader.data, notes: reader.notes })
}
