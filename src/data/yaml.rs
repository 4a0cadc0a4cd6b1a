//! The YAML of Rasa 2 and 3.

use std::fmt::Write;

use itertools::Itertools;
use serde_json::{Value, json};

use super::reader::Section;
use super::{Example, Reader, TrainingData, inline};
use crate::error::{Result, suggestion};
use crate::source::Source;
use crate::source::yaml::{self, Node, NodeValue, Style};

/// Keys of files that rightly sit beside NLU data, or share a file with it.
const OTHER_KEYS: [&str; 21] = [
    "imports",
    "version",
    "stories",
    "rules",
    "test_cases",
    "intents",
    "entities",
    "slots",
    "actions",
    "forms",
    "session_config",
    "config",
    "templates",
    "e2e_actions",
    "language",
    "pipeline",
    "policies",
    "recipe",
    "assistant_id",
    "importers",
    // Release 0.1.0 read it.
    "adaptive_depth",
];

pub(super) fn has_sections(text: &str) -> bool {
    text.lines().any(|line| ["nlu:", "NLU:", "Nlu:", "responses:"].iter().any(|key| line.starts_with(key)))
}

pub(super) fn read(source: &Source, reader: &mut Reader) -> Result<()> {
    let is_dialogue = |line: &str| line.starts_with("stories:") || line.starts_with("rules:");
    if !reader.reads_stories && source.text().lines().any(is_dialogue) && !has_sections(source.text()) {
        return Ok(());
    }
    for document in yaml::parse(source)? {
        if matches!(document.kind, NodeValue::List(_)) {
            return Err(document.origin.error("this list belongs under a top-level `nlu:` key"));
        }
        for field in document.fields("a data file")? {
            match field.key.as_str() {
                "nlu" | "NLU" | "Nlu" => field
                    .value
                    .items("`nlu`")?
                    .iter()
                    .try_for_each(|block| read_block(block, source, reader))?,
                "responses" => read_responses(&field.value, reader, |_| true)?,
                "rasa_nlu_data" => return super::json::read(source, reader),
                "stories" | "test_cases" if reader.reads_stories => {
                    super::stories::read_yaml(&field.value, reader)?
                }
                key if OTHER_KEYS.contains(&key) => {}
                key => {
                    let hint = suggestion(key, ["nlu", "responses"]);
                    reader
                        .notes
                        .push(field.origin.note(format!("`{key}` is not NLU data, and is not read{hint}")));
                }
            }
        }
    }
    Ok(())
}

pub(super) fn read_responses(responses: &Node, reader: &mut Reader, wanted: fn(&str) -> bool) -> Result<()> {
    for field in responses.fields("`responses`")?.iter().filter(|field| wanted(&field.key)) {
        let variants = field.value.one_or_many().iter().map(|variant| match variant.text("") {
            Ok(text) => json!({ "text": text }),
            Err(_) => variant.to_json(),
        });
        reader.add_responses(&field.key, variants.collect(), &field.origin);
    }
    Ok(())
}

fn read_block(block: &Node, source: &Source, reader: &mut Reader) -> Result<()> {
    let known = || Section::NAMES.iter().map(|(key, _)| *key).chain(["examples", "metadata"]);
    let fields = block.fields("an item of `nlu`")?;
    if let Some(stray) = fields.iter().find(|field| !known().contains(&field.key.as_str())) {
        let hint = suggestion(&stray.key, known());
        return Err(stray.origin.error(format!(
            "`{}` is not `intent`, `synonym`, `regex`, `lookup`, `relation`, `examples` or `metadata`{hint}",
            stray.key
        )));
    }
    let headings =
        Section::NAMES.iter().filter_map(|&(key, section)| Some((section, &block.field(key)?.value)));
    let heading = match headings.collect_vec()[..] {
        [(section, name)] => (section, name.text("a name")?),
        [] => (Section::Intent, ""),
        _ => return Err(block.origin.error("this item has two headings; start each with its own `- `")),
    };
    let (section, name) = heading;
    if name.is_empty() && section != Section::Intent {
        return Err(block.origin.error("this list has no name; write one after the colon"));
    }
    let Some(examples) = block.get("examples").filter(|examples| !matches!(examples.text(""), Ok(""))) else {
        reader.notes.push(block.origin.note(format!("`{name}` has no examples")));
        return Ok(());
    };
    let metadata = |own: Option<&Node>| {
        let levels = [("intent", block.get("metadata")), ("example", own)];
        let present =
            levels.into_iter().filter_map(|(level, node)| Some((level, node?.to_json()))).collect_vec();
        (!present.is_empty()).then(|| Value::from_iter(present))
    };
    let NodeValue::Scalar { text, style } = &examples.kind else {
        return examples.items("`examples`")?.iter().try_for_each(|item| {
            let text = item.field("text").map_or(item, |field| &field.value);
            reader.add_line(
                heading,
                text.text("an example")?,
                metadata(item.get("metadata")),
                source,
                item.origin.clone(),
            )
        });
    };
    if matches!(style, Style::Folded { .. }) {
        return Err(block
            .origin
            .error("`examples: >` joins the examples into one line; write `examples: |`"));
    }
    // The parser places a block at its first line that is not blank.
    let first_line = examples.origin.line.unwrap_or(1);
    for (line, number) in text.trim_start().lines().map(str::trim).zip(first_line..) {
        let origin = examples.origin.at(number);
        match line.strip_prefix(['-', '－']) {
            Some(item) => reader.add_line(heading, item, metadata(None), source, origin)?,
            None if line.is_empty() || line.starts_with('#') => {}
            None if section == Section::Lookup && line.ends_with(".txt") => {
                reader.add_lookup_file(name, line, source, &origin)?;
            }
            None => reader.notes.push(origin.note("this line does not start with `- `, and is left out")),
        }
    }
    Ok(())
}

pub(super) fn write(data: &TrainingData) -> String {
    let mut blocks = String::new();
    let level = |example: &Example, level: &str| example.metadata.as_ref()?.get(level).cloned();
    for ((intent, shared), examples) in
        &data.examples.iter().chunk_by(|example| (&example.intent, level(example, "intent")))
    {
        let items = examples.map(|example| (inline::render(example), level(example, "example")));
        write_block(&mut blocks, ("intent", intent.as_deref().unwrap_or_default()), shared, items.collect());
    }
    let plain = |item: &String| (item.clone(), None);
    for (value, synonyms) in &data.synonyms.iter().chunk_by(|synonym| &synonym.value) {
        write_block(
            &mut blocks,
            ("synonym", value),
            None,
            synonyms.map(|synonym| plain(&synonym.variant)).collect(),
        );
    }
    for (name, regexes) in &data.regexes.iter().chunk_by(|regex| &regex.name) {
        write_block(&mut blocks, ("regex", name), None, regexes.map(|regex| plain(&regex.pattern)).collect());
    }
    for (name, entries) in &data.lookups {
        write_block(&mut blocks, ("lookup", name), None, entries.iter().map(plain).collect());
    }

    for (name, examples) in &data.relations.iter().chunk_by(|example| &example.relation) {
        write_block(
            &mut blocks,
            ("relation", name),
            None,
            examples.map(|example| (inline::render(&example.annotated()), None)).collect(),
        );
    }

    let mut file = String::from("version: \"3.1\"\n");
    if !blocks.is_empty() {
        file += &format!("nlu:\n{blocks}");
    }
    if !data.responses.is_empty() {
        file += "responses:\n";
    }
    for (name, variants) in &data.responses {
        let _ = writeln!(file, "  {}:", scalar(name));
        variants.iter().for_each(|variant| _ = writeln!(file, "  - {}", flow(variant)));
    }
    file
}

fn write_block(
    out: &mut String,
    (key, name): (&str, &str),
    shared: Option<Value>,
    items: Vec<(String, Option<Value>)>,
) {
    let _ = writeln!(out, "- {key}: {}", scalar(name));
    if let Some(metadata) = shared {
        let _ = writeln!(out, "  metadata: {}", flow(&metadata));
    }
    let fits_a_block =
        items.iter().all(|(text, metadata)| metadata.is_none() && !text.contains(needs_escape));
    *out += if fits_a_block { "  examples: |\n" } else { "  examples:\n" };
    for (text, metadata) in items {
        let _ = if fits_a_block {
            writeln!(out, "    - {text}")
        } else {
            writeln!(out, "  - text: {}", flow(&json!(text)))
        };
        if let Some(metadata) = metadata {
            let _ = writeln!(out, "    metadata: {}", flow(&metadata));
        }
    }
}

fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}

/// JSON is YAML, once the few characters that only JSON allows are escaped.
fn flow(value: &Value) -> String {
    let escape = |c: char| if needs_escape(c) { format!("\\u{:04x}", c as u32) } else { c.to_string() };
    value.to_string().chars().map(escape).collect()
}

/// A name, in quotes if any YAML reader could take it for something else.
fn scalar(name: &str) -> String {
    let is_word = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || "_/+-.".contains(c));
    let is_keyword =
        ["y", "n", "yes", "no", "on", "off", "true", "false", "null"].contains(&name.to_lowercase().as_str());
    if is_word && !is_keyword { name.to_owned() } else { flow(&json!(name)) }
}
