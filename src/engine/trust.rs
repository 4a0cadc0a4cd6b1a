//! What only the operator may ask for: environment variables, and Python classes.
//!
//! A model file may come from anyone. So an option such as `url: http://me:${PASS}@duckling` is never
//! expanded from it: the stage is configured from the operator's own config instead, and only if that
//! sets it exactly as the model does. Nor is a class imported that the operator has not named.

use std::path::Path;
use std::sync::PoisonError;

use serde_json::Value;

use super::{Engine, ProjectPaths};
use crate::archive::StageRecord;
use crate::config::{Config, Entry};
use crate::error::{Error, Result};
use crate::pipeline::{Component, Kind};
use crate::text::Language;

const ALLOWED_CLASSES: &str = "MINGBAI_ALLOWED_CLASSES";

impl Engine {
    /// Lets models read the environment variables, and import the classes, that `config` names.
    /// The configs that this engine trains from, and the working folder's, are trusted already.
    pub fn trust(&self, config: &Config) {
        let entries = config.entries.iter().filter(|entry| {
            entry.name.contains('.') || entry.options.iter().any(|setting| setting.is_reference)
        });
        if !config.locator.is_confined() {
            self.trusted.lock().unwrap_or_else(PoisonError::into_inner).extend(entries.cloned());
        }
    }

    /// Lets models import this Python class, or any in this package.
    pub fn allow_class(&mut self, path: &str) {
        self.allowed_classes.push(path.to_owned());
    }

    fn trusted_entries(&self) -> Vec<Entry> {
        let own = ProjectPaths {
            config: std::env::var_os("MINGBAI_CONFIG").map(Into::into),
            ..ProjectPaths::default()
        };
        let mut entries = self.trusted.lock().unwrap_or_else(PoisonError::into_inner).clone();
        // A config that is found further down may have come with a download.
        let is_own = |config: &Config| {
            own.config.is_some() || Path::new(&*config.origin.file).components().count() == 1
        };
        entries
            .extend(own.config(&mut Vec::new()).ok().filter(is_own).map_or_default(|config| config.entries));
        entries
    }

    /// Refuses a Python stage whose class the operator has not named.
    pub(super) fn check_class(&self, kind: Kind, options: &Value) -> Result<(), String> {
        if kind.name != Kind::PYTHON {
            return Ok(());
        }
        let class = options[Kind::CLASS_OPTION].as_str().unwrap_or_default();
        let listed = std::env::var(ALLOWED_CLASSES).unwrap_or_default();
        let mut allowed =
            listed.split(',').map(str::trim).chain(self.allowed_classes.iter().map(String::as_str));
        let covers = |path: &str| {
            !path.is_empty()
                && class.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        (allowed.any(covers) || self.trusted_entries().iter().any(|entry| entry.name == class)).ok_or_else(|| {
            format!("the Python class `{class}` is not allowed here; run beside a config that has it, or name it in {ALLOWED_CLASSES}")
        })
    }

    /// `stored` is the stage's component, less the options that are references.
    pub(super) fn resolve(
        &self,
        stage: &StageRecord,
        stored: Box<dyn Component>,
        language: &Language,
    ) -> Result<Box<dyn Component>> {
        if stage.references.keys().all(|option| stored.can_do_without(option, language)) {
            return Ok(stored);
        }
        let has_the_references = |entry: &Entry| {
            stage.references.iter().all(|(option, reference)| {
                entry
                    .options
                    .iter()
                    .any(|setting| setting.key == *option && setting.reference() == Some(reference))
            })
        };
        for entry in self.trusted_entries().into_iter().filter(has_the_references) {
            let Some(planned) = self.planner().stage(entry, language, &drop)? else { continue };
            let (options, references) = planned.stored_options();
            let is_same = planned.kind.name == stage.component
                && references == stage.references
                && stage
                    .options
                    .as_object()
                    .into_iter()
                    .flatten()
                    .all(|(option, value)| options[option] == *value);
            if is_same {
                return Ok(planned.component);
            }
        }
        let (option, reference) = stage.references.first_key_value().expect("the stage has references");
        Err(Error::model(format!(
            "its {} has `{option}: {reference}`, and a model alone may not read the environment; run it beside \
             the config that it was trained from, or name that file in MINGBAI_CONFIG",
            stage.name
        )))
    }
}
