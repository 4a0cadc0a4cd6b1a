//! YAML as a tree that remembers lines and spelling, so that an intent may be named `no` or `1.0`.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;
pub use serde_saphyr::granit_parser::ScalarStyle as Style;
use serde_saphyr::granit_parser::{Event, Parser};

use super::Source;
use crate::error::{Origin, Result};

const MAX_DEPTH: usize = 64;
/// How many bytes anchors and aliases may copy; a few lines can otherwise ask for terabytes.
const ALIAS_BUDGET: usize = 16 << 20;

#[derive(Clone, Debug)]
pub struct Node {
    pub origin: Origin,
    pub kind: NodeValue,
}

#[derive(Clone, Debug)]
pub enum NodeValue {
    Scalar { text: String, style: Style },
    List(Vec<Node>),
    Map(Vec<Field>),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub key: String,
    pub origin: Origin,
    pub value: Node,
}

/// The documents of a file, less empty ones. JSON is YAML too.
pub fn parse(source: &Source) -> Result<Vec<Node>> {
    let text = tidy(source.text());
    let mut builder = Builder { origin: source.origin(), ..Builder::default() };
    for step in Parser::new_from_str(&text) {
        let (event, span) = step.map_err(|error| {
            let (origin, line) = (builder.origin.at(error.marker().line()), error.marker().line());
            let is_forbidden = |c: &char| c.is_control() && !"\t\u{85}".contains(*c) || ('\u{FFFE}'..='\u{FFFF}').contains(c);
            // Inside a block of examples, the parser tells only where the block begins.
            let mut onward = text.lines().zip(1..).skip(line.saturating_sub(1));
            let forbidden = onward.find_map(|(text, line)| Some((text.chars().find(is_forbidden)?, line)));
            let origin = forbidden.map_or(origin, |(_, line)| builder.origin.at(line));
            origin.error(match forbidden {
                Some((c, _)) => format!("this line has the invisible character U+{:04X}, which YAML forbids; delete it, or type the line again", u32::from(c)),
                None => format!("this is not valid YAML: {}; check the indentation (spaces, not tabs), quotes and colons here", error.info()),
            })
        })?;
        builder.take(event, span.start.line())?;
    }
    builder.documents.retain(|document| !document.is_null());
    Ok(builder.documents)
}

/// Undoes what an input method or a web page does to the spaces that YAML gives meaning.
fn tidy(text: &str) -> String {
    static STRUCTURE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^\s*(-\s+)?([A-Za-z_]+:\s)?").expect("a valid pattern"));
    let mut tidied = String::with_capacity(text.len() + 1);
    for line in text.lines().map(str::trim_end) {
        tidied += &if line.contains(['\u{3000}', '\u{A0}']) {
            STRUCTURE.replace(line, |found: &Captures| {
                let body = found[0].trim_start();
                let indent = found[0][..found[0].len() - body.len()].replace('\u{3000}', "  ");
                (indent + body).replace(['\u{3000}', '\u{A0}'], " ")
            })
        } else {
            Cow::Borrowed(line)
        };
        tidied.push('\n');
    }
    tidied
}

#[derive(Default)]
struct Builder {
    origin: Origin,
    documents: Vec<Node>,
    open: Vec<Collection>,
    anchors: HashMap<usize, Node>,
    copied: usize,
}

struct Collection {
    origin: Origin,
    anchor: usize,
    children: Vec<Node>,
}

impl Builder {
    fn take(&mut self, event: Event, line: usize) -> Result<()> {
        let origin = self.origin.at(line);
        let (node, anchor) = match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let kind = NodeValue::Scalar { text: value.into_owned(), style };
                (Node { origin, kind }, anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                let node = self.anchors.get(&anchor_id).cloned();
                let node = node.ok_or_else(|| origin.error("an alias cannot stand inside its own anchor"))?;
                self.charge(&node)?;
                (node, 0)
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                if self.open.len() == MAX_DEPTH {
                    return Err(origin.error(format!("nesting is limited to {MAX_DEPTH} levels")));
                }
                self.open.push(Collection { origin, anchor: anchor_id, children: Vec::new() });
                return Ok(());
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(Collection { origin, anchor, children }) = self.open.pop() else { return Ok(()) };
                let is_list = matches!(event, Event::SequenceEnd { .. });
                let kind =
                    if is_list { NodeValue::List(children) } else { NodeValue::Map(pair_up(children)?) };
                (Node { origin, kind }, anchor)
            }
            _ => return Ok(()),
        };
        if anchor != 0 {
            self.charge(&node)?;
            self.anchors.insert(anchor, node.clone());
        }
        self.open.last_mut().map_or(&mut self.documents, |parent| &mut parent.children).push(node);
        Ok(())
    }

    fn charge(&mut self, copy: &Node) -> Result<()> {
        self.copied = self.copied.saturating_add(copy.weight(self.open.len()));
        if self.copied > ALIAS_BUDGET {
            return Err(copy.origin.error("anchors and aliases expand to too much; write the values out"));
        }
        Ok(())
    }
}

fn pair_up(children: Vec<Node>) -> Result<Vec<Field>> {
    let mut fields = indexmap::IndexMap::new();
    let mut merged = Vec::new();
    for (key, value) in itertools::Itertools::tuples(children.into_iter()) {
        let name = key.text("a key")?.to_owned();
        if name == "<<" {
            for map in value.one_or_many() {
                merged.extend_from_slice(map.fields("what `<<` merges")?);
            }
        } else if let Some(Field { origin, key: name, .. }) =
            fields.insert(name.clone(), Field { key: name, origin: key.origin.clone(), value })
        {
            return Err(key
                .origin
                .error(format!("`{name}` is already set at {origin}; join the two, or remove one")));
        }
    }
    for field in merged {
        fields.entry(field.key.clone()).or_insert(field);
    }
    Ok(fields.into_values().collect())
}

/// `text`, in which `${NAME}` stands for an environment variable.
pub fn expand(text: &str, origin: &Origin) -> Result<String> {
    static VARIABLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$\{(\w+)\}").expect("a valid pattern"));
    match VARIABLE.captures_iter(text).find(|found| std::env::var(&found[1]).is_err()) {
        Some(unset) => Err(origin.error(format!("the environment variable {} is not set", &unset[1]))),
        None => Ok(VARIABLE
            .replace_all(text, |found: &Captures| std::env::var(&found[1]).unwrap_or_default())
            .into_owned()),
    }
}

impl Node {
    /// The text, in which `${NAME}` stands for an environment variable.
    pub fn expanded(&self) -> Result<String> {
        expand(self.text("this value")?, &self.origin)
    }

    pub fn is_null(&self) -> bool {
        matches!(&self.kind, NodeValue::Scalar { text, style: Style::Plain { .. } } if matches!(&**text, "" | "~" | "null" | "Null" | "NULL"))
    }

    /// A map's value for `key`, unless it is missing or null.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.field(key).map(|field| &field.value).filter(|value| !value.is_null())
    }

    pub fn field(&self, key: &str) -> Option<&Field> {
        let NodeValue::Map(fields) = &self.kind else { return None };
        fields.iter().find(|field| field.key == key)
    }

    /// A scalar as it was spelled, trimmed. `what` names the node in the error.
    pub fn text(&self, what: &str) -> Result<&str> {
        match &self.kind {
            NodeValue::Scalar { text, .. } => Ok(text.trim()),
            _ => Err(self.origin.error(format!("{what} must be text; put it in quotes"))),
        }
    }

    pub fn items(&self, what: &str) -> Result<&[Self]> {
        match &self.kind {
            NodeValue::List(items) => Ok(items),
            _ if self.is_null() => Ok(&[]),
            _ => Err(self.origin.error(format!("{what} must be a list, each item starting with `- `"))),
        }
    }

    pub fn one_or_many(&self) -> &[Self] {
        self.items("").unwrap_or(std::slice::from_ref(self))
    }

    pub fn fields(&self, what: &str) -> Result<&[Field]> {
        match &self.kind {
            NodeValue::Map(fields) => Ok(fields),
            _ if self.is_null() => Ok(&[]),
            _ => Err(self.origin.error(format!(
                "{what} must be `key: value` pairs, with an ASCII colon and a space after each key"
            ))),
        }
    }

    /// The value that YAML 1.2 gives this node.
    pub fn to_json(&self) -> Value {
        match &self.kind {
            _ if self.is_null() => Value::Null,
            NodeValue::Scalar { text, style: Style::Plain { .. } } => match text.as_str() {
                "true" | "True" | "TRUE" => true.into(),
                "false" | "False" | "FALSE" => false.into(),
                _ => number(text).unwrap_or_else(|| text.as_str().into()),
            },
            NodeValue::Scalar { text, .. } => text.as_str().into(),
            NodeValue::List(items) => items.iter().map(Self::to_json).collect(),
            NodeValue::Map(fields) => {
                fields.iter().map(|field| (field.key.clone(), field.value.to_json())).collect()
            }
        }
    }

    /// Roughly the bytes of a copy placed at `depth`; endless if it would nest too deep.
    fn weight(&self, depth: usize) -> usize {
        let total = |total: usize, child: &Self| total.saturating_add(child.weight(depth + 1));
        match &self.kind {
            _ if depth > MAX_DEPTH => usize::MAX,
            NodeValue::Scalar { text, .. } => size_of::<Self>() + text.len(),
            NodeValue::List(items) => items.iter().fold(size_of::<Self>(), total),
            NodeValue::Map(fields) => {
                let keys: usize = fields.iter().map(|field| field.key.len()).sum();
                fields.iter().map(|field| &field.value).fold(size_of::<Self>() + keys, total)
            }
        }
    }
}

fn number(text: &str) -> Option<Value> {
    let float = || text.parse().ok().and_then(serde_json::Number::from_f64).map(Value::Number);
    text.parse::<i64>().map(Value::from).ok().or_else(float)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(text: &str) -> Result<Node> {
        parse(&Source::inline("a.yml", text)).map(|mut documents| documents.remove(0))
    }

    #[test]
    fn scalars_keep_their_spelling_and_their_line() {
        let root = read("a: no\nb: 1.0\nc: &c {x: 1}\nd: {<<: *c, y: '2'}").unwrap();
        assert_eq!(root.get("b").unwrap().text("b").unwrap(), "1.0");
        assert_eq!(root.get("b").unwrap().origin.line, Some(2));
        assert_eq!(root.to_json(), json!({"a": "no", "b": 1.0, "c": {"x": 1}, "d": {"y": "2", "x": 1}}));
    }

    #[test]
    fn full_width_spaces_serve_as_spaces() {
        let root = read("a:　\n　-　b:　你　好　\n").unwrap();
        assert_eq!(root.to_json(), json!({"a": [{"b": "你　好"}]}));
    }

    #[test]
    fn an_alias_bomb_is_refused() {
        let levels = (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9)));
        let bomb = format!("a0: &a0 x\n{}", levels.collect::<String>());
        assert!(read(&bomb).unwrap_err().to_string().contains("too much"));
    }
}
