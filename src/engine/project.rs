//! A bot's folder: its config, data and domain, wherever its generation of Rasa kept them.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::WalkDir;

use super::Engine;
use crate::config::Config;
use crate::data::{Extras, Reader, TrainingData};
use crate::error::{AtPath, Note, Origin, Result};
use crate::pipeline::Material;
use crate::source::{Source, trail};

/// What is not given is looked for in the working folder.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct ProjectPaths {
    pub config: Option<PathBuf>,
    pub domain: Option<PathBuf>,
    pub data: Vec<PathBuf>,
}

pub struct Project {
    pub config: Config,
    pub data: TrainingData,
    pub notes: Vec<Note>,
}

impl Project {
    /// Fails at the first line that was left out, if no example remains. The engine sees no notes, so it
    /// could only blame the config.
    pub fn check_not_all_left_out(&self) -> Result<()> {
        match self.notes.iter().find(|note| note.origin.line.is_some()) {
            Some(note) if self.data.texts().next().is_none() => {
                Err(note.origin.error(format!("there are no training examples: {}", note.message)))
            }
            _ => Ok(()),
        }
    }
}

impl ProjectPaths {
    /// Reads the project for the built-in components.
    pub fn read(&self) -> Result<Project> {
        self.read_for(&Engine::default())
    }

    pub(super) fn config(&self, notes: &mut Vec<Note>) -> Result<Config> {
        match self.config.clone().map_or_else(|| find_config(notes), |path| Ok(Some(path)))? {
            Some(path) => Config::read(&path),
            None => Config::parse(&Source::inline("the default config", "")),
        }
    }

    /// The files and folders of its data.
    pub(crate) fn data_of(&self, config: &Config, notes: &mut Vec<Note>) -> Result<Vec<PathBuf>> {
        Ok(match &self.data[..] {
            [] => {
                let own = config.data.as_deref().unwrap_or(Path::new("data"));
                let own = config.locator.find(own, &config.origin).unwrap_or_else(|_| {
                    notes.extend(config.data.iter().map(|named| {
                        config.origin.note(format!("`{}` does not exist, so `data` is read", named.display()))
                    }));
                    "data".into()
                });
                let imported = imported_data(config, &mut Vec::new())?;
                itertools::chain(Some(own).filter(|own| imported.is_empty() || own.exists()), imported)
                    .collect()
            }
            given => given.to_vec(),
        })
    }

    /// Reads the project for the components of `engine`, which decide whether some files are data.
    pub fn read_for(&self, engine: &Engine) -> Result<Project> {
        let mut reader = Reader::default();
        let config = self.config(&mut reader.notes)?;
        let data = self.data_of(&config, &mut reader.notes)?;
        reader.extras = extras(&engine.planner().materials(&config));
        reader.read_paths(&data)?;
        match &self.domain {
            Some(domain) => reader.read_domain_path(domain)?,
            None if !config.imports.is_empty() => {
                let domains = data.iter().map(|data| data.with_file_name("domain.yml"));
                domains
                    .filter(|domain| domain.exists())
                    .try_for_each(|domain| reader.read_domain_path(&domain))?;
            }
            None => read_own_domain(&data[0], &mut reader)?,
        }
        Ok(Project { config, data: reader.data, notes: reader.notes })
    }
}

pub(super) fn extras(materials: &[Material]) -> Extras {
    Extras {
        relations: materials.contains(&Material::Relations),
        events: materials.contains(&Material::Events),
    }
}

/// The data of the bots that a config imports, and of those that they import.
fn imported_data(config: &Config, seen: &mut Vec<PathBuf>) -> Result<Vec<PathBuf>> {
    let mut data = Vec::new();
    for import in &config.imports {
        let folder = config.locator.sibling(import, &config.origin)?;
        let identity = folder.canonicalize().at(&folder)?;
        if !seen.contains(&identity) {
            seen.push(identity);
            data.extend(Some(folder.join("data")).filter(|data| data.exists()));
            if folder.join("config.yml").exists() {
                data.extend(imported_data(&Config::read(&folder.join("config.yml"))?, seen)?);
            }
        }
    }
    Ok(data)
}

/// `config.yml`, or else the one file near by that has a pipeline.
fn find_config(notes: &mut Vec<Note>) -> Result<Option<PathBuf>> {
    let usual =
        Some(PathBuf::from("config.yml")).inspect(|path| trail::consult(path)).filter(|path| path.exists());
    // Rasa 0.x kept Core's policies there, and the pipeline in a file of its own.
    let is_for_dialogue = |source: Source| {
        source.text().contains("policies")
            && !source.text().contains("language")
            && !source.text().contains("pipeline")
    };
    if usual.as_ref().is_some_and(|path| !Source::read(path).is_ok_and(is_for_dialogue)) {
        return Ok(usual);
    }
    let lack = if usual.is_some() { "it has no pipeline" } else { "there is none" };
    let is_own = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !(name.starts_with('.')
                || ["models", "projects", "node_modules", "venv", "target"].contains(&&*name))
    };
    let has_pipeline = |path: &PathBuf| {
        let is_small = path.metadata().is_ok_and(|file| file.is_file() && file.len() < 1 << 16);
        let is_config = path
            .extension()
            .is_some_and(|extension| ["yml", "yaml", "json"].iter().any(|known| extension == *known));
        let mentions_one = |source: Source| {
            source.text().contains("\"pipeline\"")
                || source.text().lines().any(|line| line.starts_with("pipeline:"))
        };
        is_small && is_config && Source::read(path).is_ok_and(mentions_one)
    };
    let files = WalkDir::new(".").max_depth(4).sort_by_file_name().into_iter().filter_entry(is_own).flatten();
    let found = files
        .map(|entry| entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned())
        .filter(has_pipeline)
        .collect_vec();
    let missing = Origin::new("config.yml");
    match &found[..] {
        [] => notes.push(missing.note(format!("{lack}, so the default pipeline is used"))),
        [only] => notes.push(missing.note(format!("{lack}, so {} is used", only.display()))),
        several => {
            let names = several.iter().take(10).map(|path| path.display()).join(", ");
            return Err(missing
                .error(format!("{lack}, and several files have a pipeline; choose one with `-c`: {names}")));
        }
    }
    Ok(found.into_iter().next().or(usual))
}

/// Reads the domain in the working folder or beside the data, unless it is another bot's.
fn read_own_domain(data: &Path, reader: &mut Reader) -> Result<()> {
    let folders = [Path::new(""), data.parent().unwrap_or(Path::new(""))];
    let candidates = folders
        .into_iter()
        .cartesian_product(["domain.yml", "domain.yaml", "domain"])
        .map(|(folder, name)| folder.join(name));
    for path in candidates.unique().inspect(|path| trail::consult(path)).filter(|path| path.exists()) {
        let mut trial = Reader::default();
        trial.read_domain_path(&path)?;
        let (domain, intents) = (trial.data.domain.unwrap_or_default(), reader.data.intents());
        let listed = intents.iter().filter(|intent| domain.intents.contains(**intent)).count();
        if domain.intents.is_empty() || 2 * listed >= intents.len().max(1) {
            return reader.read_domain_path(&path);
        }
        reader.notes.push(
            Origin::new(path.display())
                .note("not used, as it lists few of the data's intents; name it with `-d` to use it"),
        );
    }
    Ok(())
}
