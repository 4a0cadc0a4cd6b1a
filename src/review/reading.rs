//! What the model under review makes of a message.

use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::doc::{Doc, Entity};
use crate::text::keep_longest;

/// The intents that a key press can choose among.
const MOST_GUESSES: usize = 5;

#[derive(Clone, Serialize)]
pub struct Reading {
    /// Best first, with their FAQ keys.
    pub guesses: Vec<Guess>,
    pub entities: Vec<Mark>,
    pub fell_back: bool,
    /// From 0 to 1.
    pub doubt: f32,
}

#[derive(Clone, Serialize)]
pub struct Guess {
    pub intent: Arc<str>,
    pub confidence: f32,
}

/// An entity, as the page shows and edits it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Mark {
    pub start: usize,
    pub end: usize,
    pub entity: String,
    pub role: Option<String>,
    pub group: Option<String>,
}

impl Reading {
    pub fn of(doc: &Doc) -> Self {
        let keys = || doc.selections.iter().flat_map(|selection| &selection.ranking);
        let guesses = doc.ranking.iter().flat_map(|intent| {
            let own = keys().filter(|key| key.name.split('/').next() == Some(&intent.name));
            let own = own.map(|key| Guess {
                intent: key.name.clone(),
                confidence: intent.confidence * key.confidence,
            });
            own.pad_using(1, |_| Guess { intent: intent.name.clone(), confidence: intent.confidence })
        });
        let mut guesses = guesses.unique_by(|guess| guess.intent.clone()).collect_vec();
        // What the bot would act on stays first.
        guesses.get_mut(1..).unwrap_or_default().sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        guesses.truncate(MOST_GUESSES);
        let confidence = |rank: usize| guesses.get(rank).map_or(0.0, |guess| guess.confidence);
        // Nobody annotates what Duckling finds.
        let learned =
            doc.entities.iter().filter(|entity| entity.resolution.is_none()).unique_by(|entity| entity.span);
        let mark = |entity: &Entity| Mark {
            start: entity.span.start,
            end: entity.span.end,
            entity: entity.kind.to_string(),
            role: entity.role.as_ref().map(|role| role.name.to_string()),
            group: entity.group.as_ref().map(|group| group.name.to_string()),
        };
        Self {
            entities: keep_longest(learned.collect(), |entity| entity.span).into_iter().map(mark).collect(),
            fell_back: doc.fell_back(),
            doubt: if doc.fell_back() { 1.0 } else { (1.0 - confidence(0) + confidence(1)).min(1.0) },
            guesses,
        }
    }

    pub fn answer(&self) -> &str {
        self.guesses
            .first()
            .filter(|_| !self.fell_back)
            .map_or(crate::doc::FALLBACK_INTENT, |guess| &guess.intent)
    }
}
