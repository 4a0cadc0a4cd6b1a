use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::trail;
use crate::error::{AtPath, Origin, Result};

/// Finds the files that another file names.
#[derive(Clone, Debug, Default)]
pub struct Locator {
    /// The folder of the naming file.
    folder: PathBuf,
    /// Set for text from a stranger, which may name nothing outside `folder`.
    confined: bool,
}

impl Locator {
    pub fn beside(file: &Path) -> Self {
        Self { folder: file.parent().unwrap_or(Path::new("")).to_owned(), confined: false }
    }

    pub fn confined_to(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), confined: true }
    }

    pub fn is_confined(&self) -> bool {
        self.confined
    }

    /// Tries the working folder, then the naming file's.
    pub fn find(&self, path: &Path, named_at: &Origin) -> Result<PathBuf> {
        if self.confined {
            return self.sibling(path, named_at);
        }
        let folders = [Path::new(""), &self.folder].into_iter();
        folders.map(|folder| folder.join(path)).inspect(|candidate| trail::consult(candidate)).find(|candidate| candidate.exists()).ok_or_else(|| {
            named_at.error(format!(
                "`{}` does not exist; a relative path is tried from the working folder, then from this file's",
                path.display()
            ))
        })
    }

    /// Tries the naming file's folder alone.
    pub fn sibling(&self, path: &Path, named_at: &Origin) -> Result<PathBuf> {
        let joined = self.folder.join(path);
        trail::consult(&joined);
        // One answer for "outside" and "missing", so that a stranger cannot probe the disk.
        if !joined.exists() || (self.confined && !self.holds(path, &joined)?) {
            let place = if self.confined { "in the project folder" } else { "beside this file" };
            return Err(named_at.error(format!("there is no `{}` {place}", path.display())));
        }
        Ok(joined)
    }

    /// The file at `path`, or all the files in that folder.
    pub fn files(&self, path: &Path, named_at: &Origin) -> Result<Vec<PathBuf>> {
        let files = files_under(&self.find(path, named_at)?)?;
        for file in &files {
            if self.confined && !self.holds(path, file)? {
                return Err(named_at.error(format!("`{}` links out of the project folder", path.display())));
            }
        }
        Ok(files)
    }

    fn holds(&self, named: &Path, found: &Path) -> Result<bool> {
        let root = self.folder.canonicalize().at(&self.folder)?;
        let stays_inside = named.components().all(|part| part != Component::ParentDir);
        Ok(stays_inside && found.canonicalize().at(found)?.starts_with(root))
    }
}

/// The files in a folder and below it, in name order, less hidden ones; or the file itself.
pub fn files_under(path: &Path) -> Result<Vec<PathBuf>> {
    trail::consult(path);
    path.metadata().at(path)?;
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in
        walk.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.'))
    {
        let entry = entry.map_err(std::io::Error::other).at(path)?;
        if !entry.file_type().is_dir() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}
