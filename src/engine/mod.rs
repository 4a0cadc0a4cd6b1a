//! From a config and data to a model file, and from that to a model that parses.

mod model;
mod project;
mod shortcut;
mod train;
mod trust;

use std::path::Path;
use std::sync::Mutex;

pub use model::Model;
pub use project::{Project, ProjectPaths};

use crate::archive::{self, Archive, Shared, StageRecord};
use crate::components::BUILT_IN;
use crate::config::Entry;
use crate::error::{Error, Result};
use crate::pipeline::{Component, Kind, Loading, Pipeline, Purpose};
use crate::rasa::{Planner, USE_THE_WHEEL};
use crate::text::Language;

/// Trains and loads models. Those loaded by one engine share equal encoders and dictionaries.
pub struct Engine {
    kinds: Vec<Kind>,
    shared: Shared,
    /// The entries of the operator's own configs that name environment variables or classes.
    trusted: Mutex<Vec<Entry>>,
    allowed_classes: Vec<String>,
}

impl Default for Engine {
    fn default() -> Self {
        Self {
            kinds: BUILT_IN.to_vec(),
            shared: Shared::default(),
            trusted: Mutex::default(),
            allowed_classes: Vec::new(),
        }
    }
}

impl Engine {
    /// Lets configs and model files name a component of your own.
    pub fn register(&mut self, kind: Kind) {
        self.kinds.push(kind);
    }

    /// Loads a model file, or the newest one in a folder.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Model> {
        self.load(&Archive::open(&archive::newest(path.as_ref())?, archive::DEFAULT_SIZE_LIMIT)?)
    }

    pub fn load(&self, Archive { manifest, folders }: &Archive) -> Result<Model> {
        let (stages, language) = (&manifest.stages, &manifest.language);
        let components =
            stages.iter().map(|stage| self.component_of(stage, language)).collect::<Result<Vec<_>>>()?;
        let flows: Vec<_> = components.iter().map(|component| component.flow()).collect();
        let mut pipeline = Pipeline::default();
        for (index, ((component, stage), folder)) in components.iter().zip(stages).zip(folders).enumerate() {
            let loading = Loading {
                version: stage.version,
                language,
                shared: &self.shared,
                later: &flows[index + 1..],
                purpose: Purpose::Serving,
            };
            pipeline.push(&stage.name, component.load(folder, &loading)?);
        }
        Model::new(manifest, pipeline, &components)
    }

    fn component_of(&self, stage: &StageRecord, language: &Language) -> Result<Box<dyn Component>> {
        let StageRecord { component: name, version, .. } = stage;
        let unknown = || match stage.options[Kind::CLASS_OPTION].as_str() {
            Some(class) => Error::model(format!("it has the Python class `{class}`; {USE_THE_WHEEL}")),
            None => Error::model(format!("it needs the component {name}, which this program lacks")),
        };
        let kind = self.planner().kind(name).ok_or_else(unknown)?;
        self.check_class(kind, &stage.options).map_err(Error::model)?;
        let known = kind.configure(serde_json::json!({})).map_or(*version, |plain| plain.component.version());
        (*version <= known).ok_or_else(|| {
            Error::model(format!(
                "its {name} is of version {version}, and this release reads up to {known}; upgrade mingbai, or retrain"
            ))
        })?;
        let stored = kind.configure(stage.options.clone()).map_err(Error::model)?.component;
        if stage.references.is_empty() { Ok(stored) } else { self.resolve(stage, stored, language) }
    }

    fn planner(&self) -> Planner<'_> {
        Planner(&self.kinds)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use itertools::iproduct;

    use super::*;
    use crate::error::Origin;
    use crate::rasa::NAMES;

    #[test]
    fn every_name_of_every_generation_is_a_stage_or_is_left_out_with_a_note() {
        let (engine, mut left_out) = (Engine::default(), Vec::new());
        let spellings = NAMES.iter().flat_map(|name| name.spellings.split(' '));
        for (language, spelling) in iproduct!(["zh", "en"], spellings) {
            let entry = Entry {
                name: format!("rasa.nlu.{spelling}"),
                options: Vec::new(),
                origin: Origin::default(),
            };
            let notes = RefCell::new(String::new());
            let stage = engine
                .planner()
                .stage(entry, &Language::new(language), &|note| *notes.borrow_mut() += &note.message);
            match stage.unwrap() {
                None => left_out.push(format!("{language}:{spelling}")),
                Some(stage) if spelling == "SpacyTokenizer" => {
                    assert_eq!(
                        stage.kind.name,
                        if language == "zh" { "JiebaTokenizer" } else { "WhitespaceTokenizer" }
                    );
                }
                Some(stage) => assert!(!notes.borrow().contains("left out"), "{}", stage.kind.name),
            }
        }
        let everywhere = ["SpacyNLP", "nlp_spacy", "MitieNLP", "nlp_mitie", "LexicalSyntacticFeaturizer"];
        let expected = itertools::chain!(
            everywhere.into_iter().chain(["RegexMessageHandler"]).map(|name| format!("zh:{name}")),
            everywhere
                .into_iter()
                .chain(["RegexMessageHandler", "SpacyEntityExtractor", "ner_spacy"])
                .map(|name| format!("en:{name}")),
        );
        assert_eq!(left_out, Vec::from_iter(expected));
    }
}
