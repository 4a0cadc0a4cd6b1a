//! The headline figures of the whole pipeline. Spans count only if they are exact.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

use super::labels::{Confusions, Tally, ratio};
use super::{Case, Evaluation};
use crate::data::{EventExample, NO_RELATION, RelationExample};
use crate::doc::Labelled;
use crate::text::Span;

/// Percentages by name, for those that the data can show. The first is the main one.
#[derive(Serialize)]
pub struct Summary {
    pub examples: usize,
    #[serde(flatten)]
    pub figures: IndexMap<&'static str, f64>,
}

impl Case<RelationExample> {
    fn predicted(&self) -> Option<Labelled> {
        self.doc.relations.as_ref()?.first()?.relations().into_iter().next()
    }

    pub(super) fn predicted_name(&self) -> String {
        self.predicted().map_or_else(|| NO_RELATION.to_owned(), |relation| relation.name.to_string())
    }
}

/// A trigger has no role; an argument has its own and its event's type.
pub(super) type EventMark<'a> = (Span, &'a str, Option<&'a str>);

impl Case<EventExample> {
    /// The gold marks and the found ones.
    pub(super) fn marks(&self) -> [BTreeSet<EventMark<'_>>; 2] {
        let gold = self.gold.events.iter().flat_map(|event| {
            let kind = &*event.trigger.entity;
            event
                .arguments
                .iter()
                .map(move |argument| (argument.span, kind, Some(&*argument.entity)))
                .chain([(event.trigger.span, kind, None)])
        });
        let found = self.doc.events.iter().flatten().flat_map(|event| {
            let kind = &*event.trigger.label.name;
            event
                .arguments
                .iter()
                .map(move |argument| (argument.span, kind, Some(&*argument.label.name)))
                .chain([(event.trigger.span, kind, None)])
        });
        [gold.collect(), found.collect()]
    }
}

impl Evaluation {
    pub fn summary(&self) -> Summary {
        let mut figures = Vec::new();
        let (intents, spans) = (self.intent_confusions(), self.entity_tallies().into_values().sum::<Tally>());
        if !intents.0.is_empty() {
            figures.extend([
                ("intent_accuracy", intents.accuracy()),
                ("intent_macro_f1", intents.mean(Tally::f1, false)),
            ]);
        }
        if spans.gold > 0 {
            figures.extend([
                ("entity_f1", spans.f1()),
                ("entity_precision", spans.precision()),
                ("entity_recall", spans.recall()),
            ]);
        }
        if !intents.0.is_empty() {
            let share = |test: fn(&Case<_>) -> bool| {
                ratio(self.examples.iter().filter(|case| test(case)).count(), self.examples.len())
            };
            figures.extend([
                ("sentence_accuracy", share(Case::is_wholly_right)),
                ("fallback_rate", share(|case| case.doc.fell_back())),
            ]);
        }
        if !self.relations.is_empty() {
            let relations = self.relation_confusions();
            figures.extend([
                ("relation_accuracy", relations.accuracy()),
                ("relation_macro_f1", relations.mean(Tally::f1, false)),
            ]);
        }
        for (name, is_argument) in
            [("trigger_f1", false), ("argument_f1", true)].into_iter().filter(|_| !self.events.is_empty())
        {
            let tally = |case: &Case<EventExample>| {
                let [gold, found] = case
                    .marks()
                    .map(|marks| marks.into_iter().filter(|mark| mark.2.is_some() == is_argument).collect());
                Tally::of_sets(&gold, &found)
            };
            figures.push((name, self.events.iter().map(tally).sum::<Tally>().f1()));
        }
        let figures =
            figures.into_iter().map(|(name, share)| (name, (share * 1000.0).round_ties_even() / 10.0));
        Summary {
            examples: self.examples.len() + self.relations.len() + self.events.len(),
            figures: figures.collect(),
        }
    }

    pub(super) fn intent_confusions(&self) -> Confusions {
        Confusions::new(self.with_intents().map(|case| (case.gold.base_intent(), case.predicted_name())))
    }

    pub(super) fn relation_confusions(&self) -> Confusions {
        Confusions::new(
            self.relations.iter().map(|case| (Some(case.gold.relation.clone()), Some(case.predicted_name()))),
        )
    }

    pub(super) fn entity_tallies(&self) -> std::collections::BTreeMap<&str, Tally> {
        let mut tallies = std::collections::BTreeMap::<&str, Tally>::new();
        for case in &self.examples {
            let (gold, found) = (case.gold_spans(), case.found_spans());
            for mark in gold.union(&found) {
                let (tally, is_gold, is_found) =
                    (tallies.entry(mark.1).or_default(), gold.contains(mark), found.contains(mark));
                tally.gold += usize::from(is_gold);
                tally.found += usize::from(is_found);
                tally.right += usize::from(is_gold && is_found);
            }
        }
        tallies
    }

    /// Each confidence at which a relation was given, with the tally of all those at least as sure.
    pub(super) fn relation_curve(&self) -> Vec<(f32, Tally)> {
        let gold = self.relations.iter().filter(|case| case.gold.relation != NO_RELATION).count();
        let given = self.relations.iter().filter_map(|case| {
            case.predicted().map(|found| (found.confidence, *found.name == *case.gold.relation))
        });
        let mut tally = Tally { gold, ..Tally::default() };
        let point = |(confidence, is_right): (f32, bool)| {
            (tally.found, tally.right) = (tally.found + 1, tally.right + usize::from(is_right));
            (confidence, tally)
        };
        given.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(point).collect()
    }
}
