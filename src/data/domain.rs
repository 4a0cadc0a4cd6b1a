//! The part of a bot's domain that bears on understanding.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Reader;
use super::reader::extension;
use crate::error::Result;
use crate::source::yaml::{self, Node, NodeValue};
use crate::source::{Source, files_under};

/// Every Rasa bot has these without listing them.
const BUILT_IN_INTENTS: [&str; 5] = ["restart", "back", "out_of_scope", "session_start", "nlu_fallback"];

/// A posted document has the config and the data beside these.
const SECTIONS: [&str; 11] = [
    "version",
    "intents",
    "entities",
    "slots",
    "responses",
    "templates",
    "actions",
    "e2e_actions",
    "forms",
    "session_config",
    "config",
];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Domain {
    pub intents: BTreeSet<String>,
    pub entities: BTreeSet<String>,
}

impl Domain {
    pub fn has_intent(&self, name: &str) -> bool {
        self.intents.contains(name) || BUILT_IN_INTENTS.contains(&name)
    }
}

impl Reader {
    /// Reads a domain file, or the YAML files of a domain folder.
    pub fn read_domain_path(&mut self, path: &Path) -> Result<()> {
        let is_domain = |file: &Path| file == path || matches!(extension(file).as_str(), "yml" | "yaml");
        files_under(path)?
            .iter()
            .filter(|file| is_domain(file))
            .try_for_each(|file| self.read_domain(&Source::read(file)?))
    }

    pub fn read_domain(&mut self, source: &Source) -> Result<()> {
        for document in yaml::parse(source)? {
            for field in document.fields("a domain")?.iter().filter(|field| SECTIONS.contains(&&*field.key)) {
                merge(self.data.whole_domain.entry(&field.key).or_insert(Value::Null), field.value.to_json());
            }
            let (intents, entities) = (names(document.get("intents"))?, names(document.get("entities"))?);
            if !intents.is_empty() || !entities.is_empty() {
                let domain = self.data.domain.get_or_insert_default();
                domain.intents.extend(intents);
                domain.entities.extend(entities);
            }
            for responses in ["responses", "templates"].iter().filter_map(|key| document.get(key)) {
                super::yaml::read_responses(responses, self, |name| name.contains('/'))?;
            }
        }
        Ok(())
    }
}

fn merge(section: &mut Value, more: Value) {
    match (section, more) {
        (Value::Array(items), Value::Array(mut more)) => {
            more.retain(|item| !items.contains(item));
            items.extend(more);
        }
        (Value::Object(fields), Value::Object(more)) => fields.extend(more),
        (_, Value::Null) => {}
        (section, more) => *section = more,
    }
}

/// Each item is a name, or maps names to their settings.
fn names(list: Option<&Node>) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for item in list.map_or(&[][..], Node::one_or_many) {
        match &item.kind {
            NodeValue::Map(fields) => names.extend(fields.iter().map(|field| field.key.clone())),
            _ => names.push(item.text("a name")?.to_owned()),
        }
    }
    Ok(names)
}
