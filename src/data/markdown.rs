//! The Markdown of Rasa 0.x and 1.x.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Captures, Regex};
use serde_json::json;

use super::reader::Section;
use super::{Reader, TrainingData, inline, stories};
use crate::error::{Result, suggestion};
use crate::source::Source;

static COMMENT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?s)<!--.*?--!?>").expect("a valid pattern"));

pub(super) fn has_sections(text: &str) -> bool {
    text.lines().any(|line| heading(line.trim()).is_some())
}

/// Rasa wants `## intent:name`; any depth of heading, and a plural, mean the same to a reader.
fn heading(line: &str) -> Option<(Section, &str)> {
    let (kind, name) = line.strip_prefix('#')?.trim_start_matches('#').split_once([':', '：'])?;
    let kind = kind.trim().trim_end_matches('s');
    let &(_, section) = Section::NAMES.iter().find(|(key, _)| kind.eq_ignore_ascii_case(key))?;
    Some((section, name.trim()))
}

pub(super) fn read(source: &Source, reader: &mut Reader) -> Result<()> {
    // Comments give way to their line ends, so that line numbers stay true.
    let text = COMMENT
        .replace_all(source.text(), |comment: &Captures| "\n".repeat(comment[0].matches('\n').count()));
    let lines = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !is_blank(line)).collect_vec();
    if !has_sections(&text) && !lines.iter().any(|(line, _)| line.starts_with("## intent ")) {
        read_responses(&lines, source, reader);
        return if reader.reads_stories { stories::read_markdown(&lines, source, reader) } else { Ok(()) };
    }
    for block in lines.chunk_by(|_, (next, _)| !next.starts_with("##") && heading(next).is_none()) {
        let (first, number) = block[0];
        let origin = source.origin().at(number);
        match heading(first) {
            Some((section, "")) if section != Section::Intent => {
                return Err(origin.error("this list has no name; write one after the colon"));
            }
            Some((_, name)) if block.len() == 1 => {
                reader.notes.push(origin.note(format!("`{name}` has no examples")))
            }
            Some(heading) => read_section(heading, &block[1..], source, reader)?,
            None if block.iter().all(|(line, _)| item(line).is_none()) => {}
            None => {
                let kind = first.trim_start_matches('#').split([':', '：']).next().unwrap_or_default();
                let hint = suggestion(kind.trim(), Section::NAMES.map(|(key, _)| key));
                reader.notes.push(origin.note(format!(
                    "these items are under no `## intent:`, `## synonym:`, `## regex:` or `## lookup:`, and are left out{hint}"
                )));
            }
        }
    }
    Ok(())
}

/// Empty, or a rule such as `---`.
fn is_blank(line: &str) -> bool {
    line.is_empty() || (line.len() > 2 && line.chars().all(|c| matches!(c, '-' | '*' | '_')))
}

fn item(line: &str) -> Option<&str> {
    line.strip_prefix(['-', '*', '+', '－'])
}

fn read_section(
    heading: (Section, &str),
    lines: &[(&str, usize)],
    source: &Source,
    reader: &mut Reader,
) -> Result<()> {
    for &(line, number) in lines {
        let origin = source.origin().at(number);
        match item(line) {
            Some(item) => reader.add_line(heading, item, None, source, origin)?,
            None if line.starts_with('#') => {}
            None if heading.0 == Section::Lookup => {
                reader.add_lookup_file(heading.1, line, source, &origin)?
            }
            None => reader.notes.push(origin.note("this line does not start with `- `, and is left out")),
        }
    }
    Ok(())
}

/// Responses look like stories whose one turn is a key such as `faq/refund`. Stories give nothing.
fn read_responses(lines: &[(&str, usize)], source: &Source, reader: &mut Reader) {
    for turn in lines.chunk_by(|_, (next, _)| next.starts_with('-')) {
        let key = turn[0].0.strip_prefix('*').map(str::trim);
        let Some(key) =
            key.filter(|key| key.contains('/') && !key.contains([':', '{', ' ']) && !key.starts_with('/'))
        else {
            continue;
        };
        let texts =
            turn[1..].iter().map(|(line, _)| json!({ "text": line[1..].trim().replace("\\n", "\n") }));
        reader.add_responses(key, texts.collect(), &source.origin().at(turn[0].1));
    }
}

pub(super) fn write(data: &TrainingData) -> String {
    let examples = data
        .examples
        .iter()
        .map(|example| ("intent", example.intent.as_deref().unwrap_or_default(), inline::render(example)));
    let synonyms = data.synonyms.iter().map(|synonym| ("synonym", &*synonym.value, synonym.variant.clone()));
    let regexes = data.regexes.iter().map(|regex| ("regex", &*regex.name, regex.pattern.clone()));
    let lookups = data
        .lookups
        .iter()
        .flat_map(|(name, entries)| entries.iter().map(move |entry| ("lookup", &**name, entry.clone())));
    let sections =
        examples.chain(synonyms).chain(regexes).chain(lookups).chunk_by(|&(kind, name, _)| (kind, name));
    let section = |((kind, name), items): (_, itertools::Group<_, _, _>)| {
        format!(
            "## {kind}:{name}\n{}",
            items.map(|(_, _, item): (&str, &str, String)| format!("- {item}\n")).join("")
        )
    };
    sections.into_iter().map(section).join("\n")
}
