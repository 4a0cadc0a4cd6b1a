//! Reads one file, line by line, into imports and definitions.

use super::arguments::Arguments;
use super::sentence;
use super::syntax::{Definition, DefinitionKind, Import, Name};
use crate::error::{Note, Origin, Result};
use crate::source::Source;

#[derive(Default)]
pub struct File {
    pub imports: Vec<Import>,
    pub definitions: Vec<Definition>,
}

pub fn parse(source: &Source, notes: &mut Vec<Note>) -> Result<File> {
    let mut file = File::default();
    let mut block_indent = None;
    for (index, line) in source.text().lines().enumerate() {
        let line = line.trim_end();
        if line.is_empty() || line.starts_with("//") || line.starts_with('#') {
            continue;
        }
        let origin = source.origin().at(index + 1);
        let content = line.trim_start();
        let indent = &line[..line.len() - content.len()];

        if !indent.is_empty() {
            let Some(definition) = file.definitions.last_mut() else {
                return Err(origin.error(
                    "this indented line belongs to no definition; put `%[intent]`, `@[slot]` \
                     or `~[alias]` above it, or remove the indentation",
                ));
            };
            if *block_indent.get_or_insert(indent) != indent {
                return Err(origin
                    .error("this sentence is indented differently from the one above; indent them alike"));
            }
            if content.starts_with("//") || content.starts_with("# ") {
                notes
                    .push(origin.note(
                        "this line is read as a sentence; remove its indentation to make it a comment",
                    ));
            }
            definition.sentences.push(sentence::parse(content, origin)?);
        } else if let Some(path) = import_path(content) {
            file.imports.push(Import { path: path.to_owned(), origin });
        } else {
            file.definitions.push(header(content, origin, notes)?);
            block_indent = None;
        }
    }

    if let Some(empty) = file.definitions.iter().find(|it| it.sentences.is_empty()) {
        return Err(empty
            .origin
            .error(format!("`{}` has no sentences; indent at least one below it", empty.name)));
    }
    Ok(file)
}

fn import_path(line: &str) -> Option<&str> {
    let (keyword, path) = line.split_once(char::is_whitespace)?;
    (keyword == "import").then(|| path.trim().trim_matches(['\'', '"']))
}

fn header(line: &str, origin: Origin, notes: &mut Vec<Note>) -> Result<Definition> {
    let opened =
        DefinitionKind::ALL.into_iter().find_map(|kind| Some((kind, line.strip_prefix(kind.opener())?)));
    let Some((kind, rest)) = opened else {
        return Err(origin.error(
            "expected `%[intent]`, `@[slot]`, `~[alias]`, an import or a comment; \
             indent the line if it is a sentence",
        ));
    };
    let (name, rest) = sentence::until_bracket(kind, rest, &origin)?;
    let name = Name::parse(kind, name, &origin)?;
    let Some(arguments) = Arguments::parse(rest) else {
        return Err(origin.error(format!(
            "cannot read the arguments of `{name}`; write them as `('key': 'value', ...)`, \
             or indent the line if it is a sentence"
        )));
    };
    let known = known_arguments(kind);
    for key in arguments.keys().filter(|key| !known.contains(key)) {
        notes.push(origin.note(format!(
            "the argument '{key}' of `{name}` is ignored; the known ones are {}",
            known.join(", ")
        )));
    }
    Ok(Definition { name, arguments, sentences: Vec::new(), origin })
}

fn known_arguments(kind: DefinitionKind) -> &'static [&'static str] {
    match kind {
        DefinitionKind::Intent => &["training", "testing", "distribution"],
        DefinitionKind::Slot => &["entity", "role", "group", "synonym", "distribution"],
        DefinitionKind::Alias => &["synonym", "distribution"],
    }
}
