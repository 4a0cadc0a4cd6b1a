//! Finds the training files under some paths, and hands each to the reader of its format.

use std::path::{Path, PathBuf};

use super::reader::{Reader, extension};
use super::{chatito, events, json, markdown, relation_lines, sheet, yaml};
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
                    match self.read_file(&file) {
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
            // Excel and WPS keep such a file beside one that is open.
            let is_lock = file.file_name().is_some_and(|name| name.to_string_lossy().starts_with("~$"));
            if is_lock || self.has_read(&file) || self.is_extra(&file) && relation_lines::is_id_table(&file) {
                continue;
            }
            let is_sheet = sheet::is_named_as_one(&file);
            if !(is_sheet && self.read_sheet_file(&file)?) {
                if !self.is_extra(&file) {
                    self.notes
                        .push(Origin::new(file.display()).note(format!("not read: {}", why_not_read(&file))));
                    continue;
                }
                self.read(&Source::read(&file)?)?;
            }
            self.seen.insert(file.canonicalize().at(&file)?);
        }
        Ok(())
    }

    fn read_file(&mut self, file: &Path) -> Result<()> {
        let is_sheet = sheet::is_named_as_one(file);
        if is_sheet && self.read_sheet_file(file)? {
            Ok(())
        } else if is_sheet && !self.is_extra(file) || is_other_workbook(file) {
            Err(Origin::new(file.display()).error(why_not_read(file)))
        } else {
            self.read(&Source::read(file)?)
        }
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

fn is_other_workbook(file: &Path) -> bool {
    matches!(&*extension(file), "xls" | "xlsb" | "et" | "ods" | "numbers")
}

fn why_not_read(file: &Path) -> String {
    match () {
        () if sheet::is_named_as_one(file) => sheet::no_header(),
        () if is_other_workbook(file) => "save this workbook as .xlsx or CSV".to_owned(),
        () => {
            "it is not .yml, .json, .md, .chatito or a spreadsheet, and no lookup table or stage asks for it"
                .to_owned()
        }
    }
}

/// Whether a file that cannot be read was meant as training data, and did not just lie beside it.
fn looks_like_data(file: &Path) -> bool {
    let signs = ["nlu", "intent", "synonym", "regex", "lookup", "responses", "relation", "events", "%["];
    let text = String::from_utf8_lossy(&std::fs::read(file).unwrap_or_default()).to_lowercase();
    signs.iter().any(|sign| text.contains(sign))
}
