//! One example beside the reply that `parse` gives for it, and the judgement of that reply.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;

use crate::data::{Annotation, Example};
use crate::doc::{Doc, FALLBACK_INTENT, FallbackRule, Intent, Verdict};
use crate::text::Span;
use crate::wire::WireEntity;

/// The key of metadata that lists the intents which an example turns down.
const REFUSED_KEY: &str = "refused";

/// From the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Wrong,
    FellBack,
    Right,
}

/// What some examples mark anywhere. What they never mark is not held against a reply.
#[derive(Clone, Copy, Default)]
pub struct Marking {
    pub entities: bool,
    roles: bool,
    groups: bool,
}

impl Marking {
    pub fn of<'a>(examples: impl IntoIterator<Item = &'a Example>) -> Self {
        examples.into_iter().flat_map(|example| &example.entities).fold(Self::default(), |seen, entity| {
            Self {
                entities: true,
                roles: seen.roles || entity.role.is_some(),
                groups: seen.groups || entity.group.is_some(),
            }
        })
    }
}

pub struct Trial {
    pub gold: Example,
    pub doc: Doc,
    /// The reply's entities, with as much of each as the data states.
    pub found: BTreeSet<Annotation>,
    pub is_learned: bool,
    /// Whether the reply is right, or would be if it had not fallen back.
    is_guess_right: bool,
}

impl Trial {
    pub fn new(gold: Example, doc: Doc, marking: Marking, is_learned: bool) -> Self {
        let annotation = |entity: WireEntity| {
            let span = Span::new(entity.start, entity.end);
            let has_stated_value = gold
                .entities
                .iter()
                .any(|own| (own.span, &*own.entity) == (span, entity.entity) && own.value.is_some());
            let value = || entity.value.as_str().map_or_else(|| entity.value.to_string(), str::to_owned);
            Annotation {
                value: has_stated_value.then(value),
                role: entity.role.filter(|_| marking.roles).map(str::to_owned),
                group: entity.group.filter(|_| marking.groups).map(str::to_owned),
                ..Annotation::new(span, entity.entity)
            }
        };
        let found =
            WireEntity::merged(&doc).into_iter().filter(|_| marking.entities).map(annotation).collect();
        let mut trial = Self { gold, doc, found, is_learned, is_guess_right: false };
        let is_made = |refused: &str| trial.requests(false).contains(refused);
        trial.is_guess_right =
            trial.has_right_guess() && trial.found == trial.marked() && !trial.refused().any(is_made);
        trial
    }

    pub fn marked(&self) -> BTreeSet<Annotation> {
        self.gold.entities.iter().cloned().collect()
    }

    pub fn label(&self) -> Option<&str> {
        self.gold.intent.as_deref()
    }

    pub fn should_fall_back(&self) -> bool {
        self.label() == Some(FALLBACK_INTENT)
    }

    pub fn fell_back(&self) -> bool {
        self.doc.intent().is_none_or(|intent| &*intent.name == FALLBACK_INTENT)
    }

    /// The best real intent, whether or not the reply fell back.
    pub fn best(&self) -> Option<&Intent> {
        self.doc.intent().into_iter().chain(&self.doc.ranking).find(|intent| &*intent.name != FALLBACK_INTENT)
    }

    /// The best real intent in the label's terms: with its FAQ key unless the label has none, and as
    /// `a+b` if the reply makes just those requests.
    pub fn guess(&self) -> Option<&str> {
        let best = &*self.best()?.name;
        let is_label =
            self.label() == Some(best) || self.parts().is_some_and(|parts| parts == self.requests(false));
        if is_label { self.label() } else { Some(self.doc.response_key(best).map_or(best, |key| &key.name)) }
    }

    /// The guess, except that a fallback which the label asks for stands.
    pub fn scored_guess(&self) -> Option<&str> {
        if self.should_fall_back() && self.fell_back() { self.label() } else { self.guess() }
    }

    /// What the bot acts on.
    pub fn answer(&self) -> &str {
        self.guess().filter(|_| !self.fell_back()).unwrap_or(FALLBACK_INTENT)
    }

    pub fn confidence(&self) -> f32 {
        self.best().map_or(0.0, |best| best.confidence)
    }

    pub fn has_right_guess(&self) -> bool {
        self.label().is_none() || self.label() == self.guess()
    }

    /// Whether the bot acts on an intent that the message does not have.
    pub fn has_wrong_intent(&self) -> bool {
        let is_one_part =
            self.parts().zip(self.best()).is_some_and(|(parts, best)| parts.contains(&*best.name));
        !self.fell_back() && !self.has_right_guess() && !is_one_part
    }

    /// As papers count it, with a fallback scored by its guess.
    pub fn is_sentence_right(&self) -> bool {
        self.is_guess_right || self.should_fall_back() && self.fell_back()
    }

    pub fn outcome(&self) -> Outcome {
        self.judge(self.fell_back())
    }

    /// The outcome if the fallback rule had this threshold.
    pub fn outcome_at(&self, threshold: f32) -> Outcome {
        let rule = self.doc.fallback_rule.filter(|_| !matches!(self.doc.verdict, Some(Verdict::Edited(_))));
        self.judge(
            rule.map_or(self.fell_back(), |rule| {
                !FallbackRule { threshold, ..rule }.accepts(&self.doc.ranking)
            }),
        )
    }

    fn judge(&self, falls_back: bool) -> Outcome {
        match (falls_back && self.label().is_some(), self.is_guess_right) {
            (true, _) if self.should_fall_back() => Outcome::Right,
            (true, _) => Outcome::FellBack,
            (false, true) => Outcome::Right,
            (false, false) => Outcome::Wrong,
        }
    }

    /// The intents of a label such as `a+b`.
    pub fn parts(&self) -> Option<BTreeSet<String>> {
        let label = self.label().filter(|label| label.contains('+'))?;
        Some(label.split('+').map(|part| part.split('/').next().unwrap_or_default().to_owned()).collect())
    }

    /// The intents that the example's metadata says it turns down.
    pub fn refused(&self) -> impl Iterator<Item = &str> {
        let levels =
            self.gold.metadata.iter().flat_map(|metadata| [&metadata["intent"], &metadata["example"]]);
        let stated = levels.map(|level| &level[REFUSED_KEY]);
        stated
            .flat_map(|one| one.as_array().map_or(std::slice::from_ref(one), Vec::as_slice))
            .filter_map(Value::as_str)
    }

    /// The names in the reply's `intents` that are, or are not, negated.
    pub fn requests(&self, negated: bool) -> BTreeSet<String> {
        let requests = self.doc.requests().into_iter().filter(|request| request.negated == negated);
        requests.map(|request| request.intent.name.to_string()).collect()
    }
}
