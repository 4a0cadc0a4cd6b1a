//! What model files are called, and which one a folder stands for.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{AtPath, Error, Result};

pub const EXTENSION: &str = ".tar.gz";

/// The names that mingbai gives, such as `nlu-20270102-153000-1a2b3c.tar.gz`.
#[derive(Clone, Copy)]
pub enum ModelName {
    /// By `mingbai train`.
    Trained,
    /// By a request to a server. It may be any bot's, so it is used only where it is named.
    Posted,
}

impl ModelName {
    fn prefix(self) -> &'static str {
        match self {
            Self::Trained => "nlu-",
            Self::Posted => "posted-",
        }
    }

    pub fn for_now(self, id: &str) -> String {
        format!(
            "{}{}-{}{EXTENSION}",
            self.prefix(),
            jiff::ZonedDateTime::now().strftime("%Y%m%d-%H%M%S"),
            &id[..6]
        )
    }

    pub fn is_of(self, file: &Path) -> bool {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let date = name.strip_prefix(self.prefix()).and_then(|rest| rest.get(..8));
        date.is_some_and(|date| date.bytes().all(|byte| byte.is_ascii_digit()))
    }
}

/// `path` itself if it is a file, or else the newest model in that folder that no request trained.
pub fn newest(path: &Path) -> Result<PathBuf> {
    if !path.exists() {
        return Err(Error::model(format!(
            "there is no {}; run `mingbai train` first, or name a model with `-m`",
            path.display()
        )));
    }
    if !path.is_dir() {
        return Ok(path.to_owned());
    }
    let (posted, mut own): (Vec<_>, Vec<_>) =
        all_in(path)?.into_iter().partition(|file| ModelName::Posted.is_of(file));
    own.pop().ok_or_else(|| {
        Error::model(match posted.last() {
            Some(file) => format!(
                "{} holds only models that requests trained; name one, as in `-m {}`",
                path.display(),
                file.display()
            ),
            None => format!("{} holds no model; run `mingbai train` first", path.display()),
        })
    })
}

/// The model files directly in a folder, oldest first.
pub fn all_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let files = fs::read_dir(folder).at(folder)?.filter_map(|entry| Some(entry.ok()?.path()));
    let models = files.filter(|file| file.to_string_lossy().ends_with(EXTENSION) && file.is_file());
    let dated = models.filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file)));
    Ok(itertools::sorted(dated).map(|(_, file)| file).collect())
}
