//! Options that name environment variables, such as `url: http://me:${PASS}@duckling`.
//!
//! A model file may come from anyone, so nothing in it is ever expanded. Such a stage is configured
//! from the operator's own config instead, and only if that sets it exactly as the model does.

use std::sync::PoisonError;

use super::{Engine, ProjectPaths};
use crate::archive::StageRecord;
use crate::config::{Config, Entry};
use crate::error::{Error, Result};
use crate::pipeline::Component;
use crate::text::Language;

impl Engine {
    /// Lets models that were trained from `config` read the environment variables that it names.
    /// The configs that this engine trains from, and the working folder's, are trusted already.
    pub fn trust(&self, config: &Config) {
        let entries =
            config.entries.iter().filter(|entry| entry.options.iter().any(|setting| setting.is_reference));
        self.trusted.lock().unwrap_or_else(PoisonError::into_inner).extend(entries.cloned());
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
        let own = ProjectPaths {
            config: std::env::var_os("MINGBAI_CONFIG").map(Into::into),
            ..ProjectPaths::default()
        };
        let mut entries = self.trusted.lock().unwrap_or_else(PoisonError::into_inner).clone();
        entries.extend(own.config(&mut Vec::new()).map_or_default(|config| config.entries));
        let has_the_references = |entry: &Entry| {
            stage.references.iter().all(|(option, reference)| {
                entry
                    .options
                    .iter()
                    .any(|setting| setting.key == *option && setting.reference() == Some(reference))
            })
        };
        for entry in entries.into_iter().filter(has_the_references) {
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
