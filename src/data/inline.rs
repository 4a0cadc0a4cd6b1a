//! Annotations inside a text, as YAML and Markdown write them: `[北京](city)`.

use std::borrow::Cow;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Captures, Regex};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::{Annotation, Example};
use crate::error::{Note, Origin, Result};
use crate::text::Span;

const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

/// A marked text in a Chinese keyboard's brackets, and the first character of what may be its label.
static WIDE_MARK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"[\[【［]([^\[\]【】［］]+)[\]】］](\{\s*"|[(（]\s*["'“]?.)"#).expect("a valid pattern")
});

/// `【上海】(city)` is an annotation. `【通知】（重要）` may as well be text, so it only gets a note.
fn with_plain_brackets<'a>(annotated: &'a str, origin: &Origin, notes: &mut Vec<Note>) -> Cow<'a, str> {
    if !annotated.contains(['【', '】', '［', '］']) {
        return annotated.into();
    }
    WIDE_MARK.replace_all(annotated, |mark: &Captures| {
        let (covered, opening) = (&mark[1], &mark[2]);
        let plain = format!("[{covered}]{opening}");
        if plain == mark[0]
            || opening.starts_with('{')
            || opening.ends_with(|c: char| c.is_ascii_alphabetic())
        {
            return plain;
        }
        notes.push(origin.note(format!(
            "the brackets around `{covered}` are read as text; write `[{covered}](entity)` to mark an entity"
        )));
        mark[0].to_owned()
    })
}

/// The JSON form of a label: `{"entity": "city", "role": "from"}`.
#[derive(Deserialize, Serialize)]
pub(super) struct Label {
    #[serde(default, deserialize_with = "scalar")]
    pub entity: Option<String>,
    #[serde(default, deserialize_with = "scalar", skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(default, deserialize_with = "scalar", skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    #[serde(default, deserialize_with = "scalar", skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    #[serde(flatten, skip_serializing)]
    pub unknown: serde_json::Map<String, Value>,
}

/// A label may be written as a number: `"group": 1`. A blank one is none.
pub(super) fn scalar<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(match Value::deserialize(deserializer)? {
        Value::Null => None,
        Value::String(text) => non_blank(&text),
        other => Some(other.to_string()),
    })
}

fn non_blank(text: &str) -> Option<String> {
    Some(text.trim()).filter(|text| !text.is_empty()).map(str::to_owned)
}

impl Label {
    pub fn of(annotation: &Annotation) -> Self {
        let Annotation { entity, value, role, group, .. } = annotation.clone();
        Self { entity: Some(entity), value, role, group, unknown: serde_json::Map::new() }
    }

    pub fn on(self, span: Span) -> Option<Annotation> {
        Some(Annotation { span, entity: self.entity?, value: self.value, role: self.role, group: self.group })
    }

    /// `city`, or `city:北京`.
    fn short(inside: &str) -> Self {
        let (entity, value) = inside.split_once([':', '：']).unwrap_or((inside, ""));
        let unknown = serde_json::Map::new();
        let unquoted = |part: &str| {
            non_blank(
                QUOTES
                    .iter()
                    .find_map(|&(open, close)| part.trim().strip_circumfix(open, close))
                    .unwrap_or(part),
            )
        };
        Self { entity: unquoted(entity), value: unquoted(value), role: None, group: None, unknown }
    }
}

/// Splits an annotated text into the plain text and its annotations.
pub fn parse(annotated: &str, origin: &Origin, notes: &mut Vec<Note>) -> Result<(String, Vec<Annotation>)> {
    let (mut text, mut annotations) = (String::new(), Vec::new());
    let annotated = with_plain_brackets(annotated, origin, notes);
    let (mut rest, mut length) = (&*annotated, 0);
    let mut push = |piece: &str| {
        text.push_str(piece);
        let start = length;
        length += piece.chars().count();
        Span::new(start, length)
    };
    while let Some((head, tail)) = rest.split_once(']') {
        let Some((before, covered)) = head.rsplit_once('[') else {
            push(&rest[..=head.len()]);
            rest = tail;
            continue;
        };
        let Some((labels, after)) = labels(tail, origin)? else {
            notes.push(origin.note(format!(
                "`[{covered}]` has no label, so it is read as plain text; write `[{covered}](entity)` to mark an entity"
            )));
            push(&rest[..=head.len()]);
            rest = tail;
            continue;
        };
        push(before);
        let span = push(covered);
        for label in labels {
            notes.extend(label.unknown.keys().map(|key| {
                origin.note(format!("`{key}` is ignored: a label has `entity`, `value`, `role` and `group`"))
            }));
            match label.on(span) {
                Some(annotation) => annotations.push(annotation),
                None => notes.push(
                    origin.note(format!("the label of `[{covered}]` names no entity, so it is plain text")),
                ),
            }
        }
        rest = after;
    }
    if rest.contains('[') {
        notes.push(origin.note("a `[` is never closed, so it is read as plain text"));
    }
    push(rest);
    Ok((text, annotations))
}

/// The labels at the start of `tail`, which follows a `]`, and the text after them.
fn labels<'a>(tail: &'a str, origin: &Origin) -> Result<Option<(Vec<Label>, &'a str)>> {
    if let Some(inside) = tail.strip_prefix('(') {
        let Some((label, after)) = inside
            .split_once(')')
            .filter(|(label, _)| !label.contains("]("))
            .or_else(|| inside.split_once('）'))
        else {
            return Err(origin.error("a label is never closed; add the `)`, as in `[北京](city)`"));
        };
        return Ok(Some((vec![Label::short(label)], after)));
    }
    // A Chinese keyboard types these by itself.
    if let Some((label, after)) = tail.strip_prefix('（').and_then(|inside| inside.split_once(['）', ')']))
    {
        return Ok(Some((vec![Label::short(label)], after)));
    }
    if tail.starts_with('{') {
        return json_prefix(tail, origin).map(|(label, after)| Some((vec![label], after)));
    }
    let is_list = tail.strip_prefix('[').is_some_and(|inside| inside.trim_start().starts_with('{'));
    is_list.then(|| json_prefix(tail, origin)).transpose()
}

fn json_prefix<'a, T: Deserialize<'a>>(text: &'a str, origin: &Origin) -> Result<(T, &'a str)> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter();
    match stream.next() {
        Some(Ok(value)) => Ok((value, &text[stream.byte_offset()..])),
        _ => Err(origin.error(
            r#"a label is not valid JSON; write it with ASCII quotes, colons and commas, as in `[北京]{"entity": "city", "role": "from"}`"#,
        )),
    }
}

/// The inverse of [`parse`], for annotations that do not overlap.
pub fn render(example: &Example) -> String {
    let mut annotated = String::new();
    let mut done = 0;
    for (span, annotations) in &example.entities.iter().chunk_by(|annotation| annotation.span) {
        annotated += Span::new(done.min(span.start), span.start).of(&example.text);
        let labels = annotations.map(Label::of).collect_vec();
        let label = match labels.as_slice() {
            [Label { entity: Some(entity), value: None, role: None, group: None, .. }]
                if !entity.contains([':', '：', ')', ']']) =>
            {
                format!("({entity})")
            }
            [label] => serde_json::json!(label).to_string(),
            labels => serde_json::json!(labels).to_string(),
        };
        annotated += &format!("[{}]{label}", span.of(&example.text));
        done = span.end;
    }
    annotated + Span::new(done, usize::MAX).of(&example.text)
}
