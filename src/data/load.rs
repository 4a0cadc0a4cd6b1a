//! Finds the training files under some paths, and hands each to the reader of its format.

use std::path::{Path, PathBuf};

use super::reader::{Reader, extension};
use super::{chatito, events, json, markdown, relation_lines, yaml};
use crate::error::{AtPath, Error, Origin, Result};
use crate::source::{Source, files_under};

impl Reader {
    /// Reads files, and the files in folders. A file that is named twice is read once.
    pub fn read_paths(&mut self, paths: &[PathBuf]) -> Result<()> {
        let mut others = Vec::new();
        for path in paths {
            for file in files_under(path)? {
                let known = matches!(
                    extension(&file).as_str(),
                    "yml" | "yaml" | "json" | "md" | "markdown" | "chatito"
                );
                if !known && file != *path {
                    others.push(file);
                } else if self.seen.insert(file.canonicalize().at(&file)?) {
                    match Source::read(&file).and_then(|source| self.read(&source)) {
                        Err(Error::Input { origin, problem }) if file != *path && !looks_like_data(&file) => {
                            self.notes
                                .push(origin.note(format!("not read, as it holds no NLU data: {problem}")));
                        }
                        outcome => outcome?,
                    }
                }
            }
        }
        // These come last, so that those that lookup tables name are known by now.
        for file in others {
            if self.has_read(&file) || self.is_extra(&file) && relation_lines::is_id_table(&file) {
                continue;
            }
            if self.is_extra(&file) {
                self.seen.insert(file.canonicalize().at(&file)?);
                self.read(&Source::read(&file)?)?;
            } else {
                let why = "not read: it is not .yml, .json, .md or .chatito, and no lookup table or stage asks for it";
                self.notes.push(Origin::new(file.display()).note(why));
            }
        }
        Ok(())
    }

    fn is_extra(&self, file: &Path) -> bool {
        match extension(file).as_str() {
            "txt" | "tsv" => self.extras.relations,
            "jsonl" => self.extras.events,
            _ => false,
        }
    }

    /// Reads one file, in the format that its name gives, or failing that its text.
    pub fn read(&mut self, source: &Source) -> Result<()> {
        match extension(Path::new(&*source.origin().file)).as_str() {
            _ if source.text().trim().is_empty() => Ok(()),
            "yml" | "yaml" => yaml::read(source, self),
            "txt" | "tsv" if self.extras.relations => relation_lines::read(source, self),
            "json" | "jsonl" if self.extras.events && events::is_held_by(source.text()) => events::read(source, self),
            "jsonl" => Err(source.origin().error("JSON Lines are read as events, each with `text` and `events`, for a pipeline with DMCNNEventExtractor")),
            "json" => json::read(source, self),
            "md" | "markdown" => markdown::read(source, self),
            "chatito" => self.read_grammar(source),
            _ if source.text().trim_start().starts_with('{') => json::read(source, self),
            _ if markdown::has_sections(source.text()) && !yaml::has_sections(source.text()) => markdown::read(source, self),
            _ => yaml::read(source, self),
        }
    }

    fn read_grammar(&mut self, source: &Source) -> Result<()> {
        let generated = chatito::generate(source, self.seed)?;
        generated.training.into_iter().for_each(|example| self.add_example(example));
        self.held_out.extend(generated.testing);
        self.data.synonyms.extend(generated.synonyms);
        self.notes.extend(generated.notes);
        Ok(())
    }
}

/// Whether a file that cannot be read was meant as training data, and did not just lie beside it.
fn looks_like_data(file: &Path) -> bool {
    let signs = ["nlu", "intent", "synonym", "regex", "lookup", "responses", "relation", "events", "%["];
    let text = String::from_utf8_lossy(&std::fs::read(file).unwrap_or_default()).to_lowercase();
    signs.iter().any(|sign| text.contains(sign))
}
