//! A Rasa config of any generation, as a language and an ordered list of names with options.

pub mod options;
mod templates;

use std::path::{Path, PathBuf};

use serde_json::Value;

pub use templates::DEFAULT_CONFIG;

use crate::error::{Origin, Result, suggestion};
use crate::source::yaml::{self, Field, Node, NodeValue};
use crate::source::{Locator, Source};
use crate::text::Language;

#[derive(Clone, Debug)]
pub struct Config {
    pub origin: Origin,
    /// Without one, the data decides.
    pub language: Option<Language>,
    /// Empty means the default pipeline.
    pub entries: Vec<Entry>,
    /// A Rasa 0.x config names its own data.
    pub data: Option<PathBuf>,
    /// The folders of other bots, whose data this one takes in.
    pub imports: Vec<PathBuf>,
    pub locator: Locator,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// As written, perhaps with a class path.
    pub name: String,
    pub options: Vec<Setting>,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub struct Setting {
    pub key: String,
    pub value: Value,
    /// A scalar as it was spelled, for an option that wants text and was given `1.0`.
    pub spelling: Option<String>,
    /// Whether `${NAME}` in its spelling stands for an environment variable.
    pub is_reference: bool,
    pub origin: Origin,
}

impl Config {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&Source::read(path)?)
    }

    /// Reads YAML or JSON. Keys for dialogue, such as `policies`, are left alone.
    pub fn parse(source: &Source) -> Result<Self> {
        let (origin, locator) = (source.origin(), source.locator().clone());
        let mut config =
            Self { origin, language: None, entries: Vec::new(), data: None, imports: Vec::new(), locator };
        for root in yaml::parse(source)? {
            for field in root.fields("a config")? {
                refuse_misspelling(field)?;
            }
            if let Some(node) = root.get("language").filter(|node| !matches!(node.text(""), Ok("None" | "")))
            {
                let language = Some(Language::new(node.text("`language`")?))
                    .filter(|language| matches!(language.code().len(), 2 | 3));
                config.language =
                    Some(language.ok_or_else(|| {
                        node.origin.error("`language` must be a code, such as `zh` or `en`")
                    })?);
            }
            for import in root.get("imports").map_or(Ok(&[][..]), |node| node.items("`imports`"))? {
                config.imports.push(import.text("an import")?.into());
            }
            config.data = root.get("data").and_then(|node| node.text("").ok()).map(PathBuf::from);
            config.entries.extend(
                root.get("pipeline")
                    .map_or(Ok(Vec::new()), |pipeline| entries(pipeline, &root, source.locator()))?,
            );
        }
        Ok(config)
    }

    /// The entries, or for an empty pipeline the default ones for the language.
    pub fn pipeline(&self, language: &Language) -> Result<Vec<Entry>> {
        if self.entries.is_empty() {
            templates::default_pipeline(language, &self.origin)
        } else {
            Ok(self.entries.clone())
        }
    }
}

/// A misspelt `pipeline` would otherwise train the default one without a word.
fn refuse_misspelling(field: &Field) -> Result<()> {
    let close =
        |key: &&str| field.key != *key && strsim::damerau_levenshtein(&field.key.to_lowercase(), key) <= 2;
    match ["pipeline", "language"].into_iter().find(close) {
        Some(key) => {
            Err(field.origin.error(format!("unknown key `{}`{}", field.key, suggestion(&field.key, [key]))))
        }
        None => Ok(()),
    }
}

fn entries(pipeline: &Node, root: &Node, locator: &Locator) -> Result<Vec<Entry>> {
    if matches!(pipeline.kind, NodeValue::Scalar { .. }) {
        return templates::expand(pipeline.text("`pipeline`")?, &pipeline.origin);
    }
    let entry = |item: &Node| {
        let (name, holder) = match item.kind {
            // Rasa 0.x lists names, and keeps a component's options under its name at the top.
            NodeValue::Scalar { .. } => item.text("a name").map(|name| (name, root.get(name)))?,
            _ => {
                let missing =
                    || item.origin.error("this component has no name; write `- name: JiebaTokenizer`");
                (item.get("name").ok_or_else(missing)?.text("`name`")?, Some(item))
            }
        };
        let fields = holder.map_or(Ok(&[][..]), |holder| holder.fields("a component's options"))?;
        let options = fields
            .iter()
            .filter(|field| field.key != "name")
            .filter_map(|field| Setting::new(field, locator))
            .collect();
        Ok(Entry { name: name.to_owned(), options, origin: item.origin.clone() })
    };
    pipeline.items("`pipeline`")?.iter().filter(|item| !item.is_null()).map(entry).collect()
}

impl Entry {
    /// The name less any class path.
    pub fn short_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }
}

impl Setting {
    /// Null, or Python's `None`, leaves an option at its default.
    fn new(field: &Field, locator: &Locator) -> Option<Self> {
        let spelling = field.value.text("").ok().map(str::to_owned);
        let is_unset = field.value.is_null() || spelling.as_deref() == Some("None");
        (!is_unset).then(|| Self {
            key: field.key.clone(),
            value: field.value.to_json(),
            // A stranger's config must not read the server's environment.
            is_reference: !locator.is_confined() && spelling.as_ref().is_some_and(|text| text.contains("${")),
            spelling,
            origin: field.origin.clone(),
        })
    }

    /// As it was written, if it names environment variables.
    pub fn reference(&self) -> Option<&str> {
        self.spelling.as_deref().filter(|_| self.is_reference)
    }

    /// With its variables filled in; none if they make it `None`.
    pub fn expanded(&self) -> Result<Option<Self>> {
        let Some(reference) = self.reference() else { return Ok(Some(self.clone())) };
        let text = yaml::expand(reference, &self.origin)?;
        Ok((text != "None").then(|| Self {
            value: text.as_str().into(),
            spelling: Some(text),
            is_reference: false,
            ..self.clone()
        }))
    }
}
