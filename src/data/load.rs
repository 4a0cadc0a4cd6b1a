//! Finds the training files under some paths, and hands each to the reader of its format.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{
    Example, NamedRegex, RelationExample, Synonym, TrainingData, chatito, events, inline, json, markdown,
    relations, yaml,
};
use crate::error::{AtPath, Error, Note, Origin, Result};
use crate::source::{Source, files_under};
use crate::text::Folding;

/// Gathers training data from any number of files, and notes on whatever is not sound.
#[derive(Debug, Default)]
pub struct Reader {
    pub data: TrainingData,
    pub notes: Vec<Note>,
    /// The examples that Chatito grammars set aside for testing.
    pub held_out: Vec<Example>,
    pub extras: Extras,
    seed: u64,
    seen: HashSet<PathBuf>,
}

/// Files that are read only for a pipeline that uses them, since a lookup table can look alike.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extras {
    pub relations: bool,
    pub events: bool,
}

impl Extras {
    /// For a pipeline with stages of these names.
    pub fn for_stages<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Self {
        let has = |stage| names.clone().any(|name| name == stage);
        Self { relations: has("BiGRURelationExtractor"), events: has("DMCNNEventExtractor") }
    }
}

/// The kinds of list that YAML and Markdown have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Intent,
    Synonym,
    Regex,
    Lookup,
    Relation,
}

impl Section {
    pub const NAMES: [(&str, Self); 5] = [
        ("intent", Self::Intent),
        ("synonym", Self::Synonym),
        ("regex", Self::Regex),
        ("lookup", Self::Lookup),
        ("relation", Self::Relation),
    ];
}

impl Reader {
    /// The seed is for sampling Chatito grammars.
    pub fn with_seed(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Puts the examples that grammars set aside back among the others.
    pub fn keep_held_out(&mut self) {
        self.data.examples.append(&mut self.held_out);
    }

    pub fn has_read(&self, file: &Path) -> bool {
        file.canonicalize().is_ok_and(|file| self.seen.contains(&file))
    }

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
            if self.has_read(&file) || self.is_extra(&file) && relations::is_id_table(&file) {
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
            "txt" | "tsv" if self.extras.relations => relations::read(source, self),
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

    /// Adds one item of a YAML or Markdown list.
    pub(super) fn add_item(
        &mut self,
        (section, name): (Section, &str),
        item: &str,
        metadata: Option<Value>,
        origin: Origin,
    ) -> Result<()> {
        let (name, item) = (name.to_owned(), item.trim());
        match section {
            _ if item.is_empty() => self.notes.push(origin.note("a blank item is left out")),
            Section::Intent => {
                let intent = Some(name).filter(|name| !name.is_empty());
                match inline::parse(item, &origin, &mut self.notes) {
                    Ok((text, entities)) => {
                        self.add_example(Example { text, intent, entities, metadata, origin })
                    }
                    Err(Error::Input { problem, .. }) => {
                        self.notes.push(origin.note(format!("this example is left out: {problem}")))
                    }
                    Err(other) => return Err(other),
                }
            }
            Section::Relation => {
                let (text, entities) = inline::parse(item, &origin, &mut self.notes)?;
                self.data.relations.push(RelationExample::from_annotations(text, &entities, &name, origin)?);
            }
            Section::Synonym => {
                self.data.synonyms.push(Synonym { value: name, variant: item.to_owned(), origin })
            }
            Section::Regex => self.data.regexes.push(NamedRegex { name, pattern: item.to_owned(), origin }),
            Section::Lookup => self.data.lookups.entry(name).or_default().push(item.to_owned()),
        }
        Ok(())
    }

    pub(super) fn add_example(&mut self, mut example: Example) {
        example.trim();
        for blank in example.entities.extract_if(.., |annotation| annotation.span.is_empty()) {
            self.notes.push(
                example
                    .origin
                    .note(format!("a `{}` annotation covers no text, and is left out", blank.entity)),
            );
        }
        if example.text.chars().all(|c| Folding::Width.char(c).is_whitespace()) {
            self.notes.push(example.origin.note("a blank example is left out"));
        } else {
            self.data.examples.push(example);
        }
    }

    /// Adds the lines of a file to a lookup table. A missing file is only noted.
    pub(super) fn add_lookup_file(
        &mut self,
        name: &str,
        file: &str,
        source: &Source,
        origin: &Origin,
    ) -> Result<()> {
        // Such a path is written from the bot's folder, which is most often above the data's.
        let (named, locator) = (PathBuf::from(file.replace('\\', "/")), source.locator());
        let Ok(path) =
            locator.find(&named, origin).or_else(|_| locator.sibling(&Path::new("..").join(&named), origin))
        else {
            self.notes.push(
                origin.note(format!("lookup table `{name}` names the file `{file}`, which is missing")),
            );
            return Ok(());
        };
        let table = Source::read(&path)?;
        self.seen.insert(table.identity());
        let entries = table.lines().map(|(_, entry)| entry.to_owned());
        self.data.lookups.entry(name.to_owned()).or_default().extend(entries);
        Ok(())
    }

    pub(super) fn add_responses(&mut self, name: &str, responses: Vec<Value>, origin: &Origin) {
        let name = if name.starts_with("utter_") { name.to_owned() } else { format!("utter_{name}") };
        let known = self.data.responses.entry(name.clone()).or_default();
        if !known.is_empty() && *known != responses {
            self.notes
                .push(origin.note(format!("`{name}` is defined twice; the responses of both are kept")));
            known.extend(responses);
            // Whichever file came first, the model is the same.
            known.sort_by_cached_key(Value::to_string);
            known.dedup();
        } else {
            *known = responses;
        }
    }
}

/// Whether a file that cannot be read was meant as training data, and did not just lie beside it.
fn looks_like_data(file: &Path) -> bool {
    let signs = ["nlu", "intent", "synonym", "regex", "lookup", "responses", "relation", "events", "%["];
    let text = String::from_utf8_lossy(&std::fs::read(file).unwrap_or_default()).to_lowercase();
    signs.iter().any(|sign| text.contains(sign))
}

pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
