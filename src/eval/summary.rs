//! The headline figures of the whole pipeline. An entity counts only if all that is marked of it is exact.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

use super::labels::{Confusions, Tally, ratio};
use super::trial::Trial;
use super::{Case, Evaluation, Outcome};
use crate::data::{EventExample, NO_RELATION, RelationExample};
use crate::doc::Labelled;
use crate::text::Span;

/// Percentages by name, for those that the data can show. The first is the main one.
#[derive(Serialize)]
pub struct Summary {
    pub examples: usize,
    /// How many of them the model was trained on.
    pub learned_examples: usize,
    #[serde(flatten)]
    pub figures: IndexMap<&'static str, f64>,
}

impl Summary {
    /// The figures for which less is better.
    pub const COSTS: [&str; 4] = ["fell_back", "wrong", "wrong_intent", "fallback_rate"];
}

/// The shares of right answers, fallbacks and wrong answers, in thousandths that add up to 1,000.
pub(super) fn thousandths(outcomes: impl Iterator<Item = Outcome>) -> [usize; 3] {
    let counts = outcomes.counts();
    let total = counts.values().sum::<usize>().max(1);
    let scaled = [Outcome::Right, Outcome::FellBack, Outcome::Wrong]
        .map(|outcome| 1000 * counts.get(&outcome).unwrap_or(&0));
    let mut shares = scaled.map(|scaled| scaled / total);
    let lacking = scaled.iter().map(|scaled| scaled % total).sum::<usize>() / total;
    (0..3).k_largest_by_key(lacking, |&at| scaled[at] % total).for_each(|at| shares[at] += 1);
    shares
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
        let (intents, spans) =
            (self.confusions(Trial::scored_guess), self.entity_tallies().into_values().sum::<Tally>());
        let share = |test: fn(&Trial) -> bool| {
            ratio(self.examples.iter().filter(|trial| test(trial)).count(), self.examples.len())
        };
        if !intents.0.is_empty() {
            let headline =
                thousandths(self.examples.iter().map(Trial::outcome)).map(|share| ratio(share, 1000));
            figures.extend(["right", "fell_back", "wrong"].into_iter().zip(headline));
            figures.extend([
                ("wrong_intent", share(Trial::has_wrong_intent)),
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
            figures.extend([
                ("sentence_accuracy", share(Trial::is_sentence_right)),
                ("fallback_rate", share(|trial| trial.doc.fell_back())),
            ]);
        }
        let among = |name, verdicts: Vec<bool>| {
            let right = verdicts.iter().filter(|&&is_right| is_right).count();
            (!verdicts.is_empty()).then(|| (name, ratio(right, verdicts.len())))
        };
        let several = self.examples.iter().filter(|trial| trial.parts().is_some());
        figures.extend(among(
            "several_requests",
            several.map(|trial| Some(trial.answer()) == trial.label()).collect(),
        ));
        let refusals = self
            .examples
            .iter()
            .flat_map(|trial| trial.refused().map(|name| trial.requests(true).contains(name)));
        figures.extend(among("refusals", refusals.collect()));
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
            examples: self.size(),
            learned_examples: self.learned().count(),
            figures: figures.collect(),
        }
    }

    /// Each label beside what `taken_for` gives.
    pub(super) fn confusions(&self, taken_for: fn(&Trial) -> Option<&str>) -> Confusions {
        Confusions::new(self.with_intents().map(|trial| (trial.label(), taken_for(trial))))
    }

    pub(super) fn relation_confusions(&self) -> Confusions {
        Confusions::new(
            self.relations.iter().map(|case| (Some(case.gold.relation.clone()), Some(case.predicted_name()))),
        )
    }

    pub(super) fn entity_tallies(&self) -> std::collections::BTreeMap<&str, Tally> {
        let mut tallies = std::collections::BTreeMap::<&str, Tally>::new();
        for trial in &self.examples {
            for marked in &trial.gold.entities {
                let tally = tallies.entry(&marked.entity).or_default();
                tally.gold += 1;
                tally.right += usize::from(trial.found.contains(marked));
            }
            trial.found.iter().for_each(|found| tallies.entry(&found.entity).or_default().found += 1);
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
