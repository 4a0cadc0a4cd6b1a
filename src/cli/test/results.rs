//! The folder of results. It holds one run's files, and whatever the user has put beside them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;
use serde::Serialize;

use crate::archive::write_atomically;
use crate::error::Result;

/// Names the files of the last run, which alone may be deleted.
const LIST: &str = ".written";

/// Files, by their paths inside the folder.
#[derive(Default)]
pub struct Results(BTreeMap<PathBuf, String>);

impl Results {
    pub fn add(&mut self, path: impl Into<PathBuf>, content: String) {
        self.0.insert(path.into(), content);
    }

    pub fn add_json(&mut self, path: impl Into<PathBuf>, content: &impl Serialize) {
        self.add(path, format!("{:#}\n", serde_json::json!(content)));
    }

    pub fn write(self, folder: &Path) -> Result<()> {
        let earlier = fs::read_to_string(folder.join(LIST)).unwrap_or_default();
        let is_inside = |path: &&Path| path.components().all(|part| matches!(part, Component::Normal(_)));
        for stale in
            earlier.lines().map(Path::new).filter(is_inside).filter(|path| !self.0.contains_key(*path))
        {
            // The user may have removed it. Its folder goes too, once that is empty.
            let _ = fs::remove_file(folder.join(stale));
            let _ = stale
                .parent()
                .filter(|parent| !parent.is_empty())
                .map(|parent| fs::remove_dir(folder.join(parent)));
        }
        let list = self.0.keys().map(|path| path.display()).join("\n");
        let mut files =
            [(Path::new(LIST), &list)].into_iter().chain(self.0.iter().map(|(path, text)| (&**path, text)));
        files.try_for_each(|(path, text)| {
            write_atomically(&folder.join(path), |file| file.write_all(text.as_bytes()))
        })
    }
}
