//! What the readers of all formats add their findings to.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::Value;

use super::{Example, NamedRegex, RelationExample, Synonym, TrainingData, inline};
use crate::error::{Error, Note, Origin, Result};
use crate::source::Source;
use crate::text::Folding;

/// Gathers training data from any number of files, and notes on whatever is not sound.
#[derive(Debug, Default)]
pub struct Reader {
    pub data: TrainingData,
    pub notes: Vec<Note>,
    /// The examples that Chatito grammars set aside for testing.
    pub held_out: Vec<Example>,
    pub extras: Extras,
    /// Whether the labelled turns of stories count as examples, as they do in a test.
    pub reads_stories: bool,
    pub(super) seed: u64,
    pub(super) seen: HashSet<PathBuf>,
}

/// Files that are read only for a pipeline that uses them, since a lookup table can look alike.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extras {
    pub relations: bool,
    pub events: bool,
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

    /// Like [`Self::add_item`], for a line of `source`, which in a lookup table may name a file.
    pub(super) fn add_line(
        &mut self,
        heading: (Section, &str),
        item: &str,
        metadata: Option<Value>,
        source: &Source,
        origin: Origin,
    ) -> Result<()> {
        let item = item.trim();
        if heading.0 == Section::Lookup && matches!(&*extension(Path::new(item)), "txt" | "csv" | "tsv") {
            if lookup_file(item, source, &origin).is_some() {
                return self.add_lookup_file(heading.1, item, source, &origin);
            }
            self.notes
                .push(origin.note(format!("there is no file `{item}`, so that name is read as an entry")));
        }
        self.add_item(heading, item, metadata, origin)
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
            example.entities.shrink_to_fit();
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
        let Some(path) = lookup_file(file, source, origin) else {
            self.notes.push(
                origin.note(format!("lookup table `{name}` names the file `{file}`, which is missing")),
            );
            return Ok(());
        };
        let table = Source::read(&path)?;
        self.seen.insert(table.identity());
        let entries =
            table.lines().map(|(_, line)| lookup_entry(line)).filter(|entry| !entry.is_empty()).collect_vec();
        let with_columns = entries.iter().filter(|entry| entry.contains(SEPARATORS)).count();
        if 2 * with_columns > entries.len() {
            let place = table
                .lines()
                .find(|(_, line)| line.contains(SEPARATORS))
                .map_or(table.origin(), |(place, _)| place);
            self.notes.push(place.note(
                "each line is read as one entry, separators and all; keep one column, with an entry a line",
            ));
        }
        let entries = entries.into_iter().map(str::to_owned);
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

/// Such a path is written from the bot's folder, which is most often above the data's.
fn lookup_file(file: &str, source: &Source, origin: &Origin) -> Option<PathBuf> {
    let (named, locator) = (PathBuf::from(file.replace('\\', "/")), source.locator());
    locator.find(&named, origin).or_else(|_| locator.sibling(&Path::new("..").join(&named), origin)).ok()
}

const SEPARATORS: [char; 5] = [',', '，', ';', '、', '\t'];

/// A line of a lookup file, less what a pasted list or a spreadsheet's empty columns add.
fn lookup_entry(line: &str) -> &str {
    let entry = line.trim_prefix("- ").trim_prefix("* ").trim_matches(SEPARATORS).trim();
    entry.strip_circumfix('"', '"').unwrap_or(entry)
}

pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
