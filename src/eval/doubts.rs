//! What makes a test's figures mean less than they seem to.

use itertools::Itertools;

use super::Evaluation;
use super::trial::{Marking, Trial};
use crate::data::Domain;
use crate::error::{Note, Origin, suggestion};

/// Notes on `trials`, for a model that knows these `names`.
pub fn about(trials: &[Trial], names: Option<&Domain>) -> Vec<Note> {
    let mut notes = Vec::new();
    for file in trials.chunk_by(|a, b| a.gold.origin.file == b.gold.origin.file) {
        let has_found = file.iter().any(|trial| !trial.doc.entities.is_empty());
        if has_found && !Marking::of(file.iter().map(|trial| &trial.gold)).entities {
            let note = "this file marks no entities, so those that are found in it are not judged";
            notes.push(Origin::new(&file[0].gold.origin.file).note(note));
        }
    }
    let Some(names) = names else { return notes };
    let unknown = |what, name: &str, known: &std::collections::BTreeSet<String>| {
        format!("the model has no {what} `{name}`{}", suggestion(name, known.iter().map(String::as_str)))
    };
    let strangers = trials.iter().flat_map(|trial| {
        let is_known =
            |label: &&str| names.has_intent(label) || label.split('+').all(|part| names.has_intent(part));
        let intents = trial.label().into_iter().chain(trial.refused()).filter(move |label| !is_known(label));
        let is_found =
            |kind: &str| trials.iter().flat_map(|trial| &trial.found).any(|found| found.entity == kind);
        let kinds = trial.gold.entities.iter().map(|entity| &*entity.entity);
        let kinds = kinds.filter(move |&kind| !names.entities.contains(kind) && !is_found(kind));
        intents
            .map(|label| unknown("intent", label, &names.intents))
            .chain(kinds.map(|kind| unknown("entity type", kind, &names.entities)))
            .map(|message| trial.gold.origin.note(message))
    });
    notes.extend(strangers.unique_by(|note| note.message.clone()));
    notes
}

impl Evaluation {
    /// What the reader of the figures should know, such as that the model has learned some examples.
    pub fn notes(&self) -> Vec<Note> {
        let (learned, all) = (self.learned().collect_vec(), self.size());
        let on_learned = learned.first().map(|origin| {
            origin.note(format!(
                "the model was trained on this and on {} of the {all} test examples in all, so the figures flatter it; \
                 test on other messages, or use --cross-validation",
                learned.len()
            ))
        });
        on_learned.into_iter().chain(self.doubts.iter().cloned()).collect()
    }
}
