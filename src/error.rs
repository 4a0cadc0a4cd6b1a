//! What can go wrong, and where in the user's files.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A config or data file must be corrected.
    #[error("{origin}: {problem}")]
    Input { origin: Origin, problem: String },

    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },

    /// A model file is damaged, foreign or too new.
    #[error("the model cannot be loaded: {problem}")]
    Model { problem: String },

    /// A message is past a stated limit.
    #[error("{problem}")]
    Limit { problem: String },

    #[error("could not fetch {what}: {problem}")]
    Download { what: String, problem: String },

    /// A library that does the computing refused.
    #[error("{library}: {problem}")]
    Backend { library: &'static str, problem: String },
}

impl Error {
    pub fn model(problem: impl fmt::Display) -> Self {
        Self::Model { problem: problem.to_string() }
    }

    pub fn backend(library: &'static str, problem: impl fmt::Display) -> Self {
        Self::Backend { library, problem: problem.to_string() }
    }

    pub fn download(what: impl fmt::Display, problem: impl fmt::Display) -> Self {
        Self::Download { what: what.to_string(), problem: problem.to_string() }
    }
}

/// Names the file that an I/O error is about.
pub trait AtPath<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|source| Error::Io { path: path.as_ref().to_owned(), source })
    }
}

/// A file, and a one-based line in it when one is known.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Origin {
    pub file: Arc<str>,
    pub line: Option<usize>,
}

impl Origin {
    pub fn new(file: impl fmt::Display) -> Self {
        Self { file: file.to_string().into(), line: None }
    }

    pub fn at(&self, line: usize) -> Self {
        Self { file: Arc::clone(&self.file), line: Some(line) }
    }

    pub fn error(&self, problem: impl Into<String>) -> Error {
        Error::Input { origin: self.clone(), problem: problem.into() }
    }

    pub fn note(&self, message: impl Into<String>) -> Note {
        Note { origin: self.clone(), message: message.into() }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}", self.file),
            None => f.write_str(&self.file),
        }
    }
}

/// Something the user should know that does not stop the work.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Note {
    pub origin: Origin,
    pub message: String,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.origin, self.message)
    }
}

/// "; did you mean `x`?" when one of `known` is close to `typed`, and otherwise nothing.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let typed = typed.to_lowercase();
    known
        .into_iter()
        .map(|name| (strsim::normalized_damerau_levenshtein(&typed, &name.to_lowercase()), name))
        .filter(|(similarity, _)| *similarity >= 0.5)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or_default(|(_, name)| format!("; did you mean `{name}`?"))
}
