//! Adaptive depth: most messages are plain enough to be understood without BERT's layers.
//!
//! The pipeline is trained a second time on BERT's embedding table alone. That shallow twin answers
//! first, and only the messages that it is unsure of go through the full one.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::Engine;
use super::train::{Course, Stages};
use crate::data::{Example, TrainingData};
use crate::doc::Doc;
use crate::error::Result;
use crate::pipeline::Datum;
use crate::rasa::PlannedStage;
use crate::text::Text;

/// A smaller bot has too few examples to set a gate by, and more to gain from BERT.
const FEWEST_EXAMPLES: usize = 1000;
/// The share of examples that a trial twin learns from, and the most; the rest set the gate.
const TRIAL_SHARE: f64 = 0.8;
const MOST_IN_TRIAL: f64 = 4000.0;
const MOST_HELD_OUT: usize = 2000;
/// However well the twin does, it must be this sure.
const LOWEST_GATE: f32 = 0.9;
/// The twin may answer while its error rate stays under this share of its rate on all messages.
/// What it then gets wrong is mostly what the full pipeline gets wrong too.
const ERROR_SHARE: f32 = 0.4;

/// The largest share that the twin answers. In cross-validation, more began to cost entities.
const MOST_PASSED: f32 = 0.6;

/// The probability that every learned part of a doc's answer is right.
pub(super) fn certainty(doc: &Doc) -> f32 {
    let Some(intent) = doc.ranking.first().filter(|_| !doc.fell_back()) else { return 0.0 };
    intent.confidence
        * doc.response_key(&intent.name).map_or(1.0, |key| key.confidence)
        * doc.tagging_confidence
}

impl Engine {
    /// The shallow twin of `steps` and the certainty that it needs; none if it would not pay.
    pub(super) fn train_shallow(
        &self,
        course: Course,
        steps: &[PlannedStage],
        data: &TrainingData,
    ) -> Result<Option<(Stages, f32)>> {
        let is_deep = |step: &PlannedStage| step.component.shallow_options().is_some();
        let gives_intent = steps.iter().any(|step| step.component.flow().gives.contains(&Datum::Intent));
        // Relations and events have no say in the certainty.
        let is_judged = data.relations.is_empty() && data.events.is_empty();
        if data.examples.len() < FEWEST_EXAMPLES
            || !steps.iter().any(is_deep)
            || !gives_intent
            || !is_judged
            || data.intents().is_empty()
        {
            return Ok(None);
        }
        let shallow = |step: &PlannedStage| step.with(step.component.shallow_options().unwrap_or_default());
        let (steps, course) =
            (steps.iter().map(shallow).collect::<Result<Vec<_>>>()?, Course { report: &drop, ..course });

        tracing::info!("training a shallow twin, to answer plain messages sooner");
        let (mut learned, held_out) =
            data.split(TRIAL_SHARE.min(MOST_IN_TRIAL / data.examples.len() as f64), 0);
        learned.settle(course.language.folding());
        let trial = self.train_stages(course, &steps, &learned)?.pipeline;
        let held_out =
            held_out.examples.iter().step_by(held_out.examples.len().div_ceil(MOST_HELD_OUT).max(1));
        let outcome = |example: &Example| {
            let mut docs = [Doc::new(Text::new(&*example.text, course.language.folding()))];
            trial
                .rehearse(0..usize::MAX, &mut docs)
                .map(|()| (certainty(&docs[0]), is_right(&docs[0], example)))
        };
        let Some(gate) = gate(held_out.map(outcome).try_collect()?) else { return Ok(None) };
        Ok(Some((self.train_stages(course, &steps, data)?, gate)))
    }
}

fn is_right(doc: &Doc, example: &Example) -> bool {
    let gold: BTreeSet<_> =
        example.entities.iter().map(|annotation| (annotation.span, &*annotation.entity)).collect();
    let learned = doc
        .entities
        .iter()
        .filter(|entity| entity.confidence.is_some())
        .map(|entity| (entity.span, &*entity.kind));
    doc.ranking.first().map(|intent| &*intent.name) == example.base_intent() && gold == learned.collect()
}

/// The lowest certainty that is safe, from held-out certainties and whether each answer was right.
/// None if that lets so few through that two pipelines would be slower than one.
fn gate(mut outcomes: Vec<(f32, bool)>) -> Option<f32> {
    outcomes.sort_by(|a, b| b.0.total_cmp(&a.0));
    let allowed = ERROR_SHARE * outcomes.iter().filter(|(_, is_right)| !is_right).count() as f32
        / outcomes.len() as f32;
    let errors = outcomes.iter().scan(0.0, |errors, (_, is_right)| {
        *errors += f32::from(!is_right);
        Some(*errors)
    });
    let sure = outcomes.iter().zip(errors).zip(1..).take_while(|((outcome, _), _)| outcome.0 >= LOWEST_GATE);
    let sure = sure.take((MOST_PASSED * outcomes.len() as f32) as usize);
    let (_, passed) = sure.filter(|&((_, errors), passed)| errors <= allowed * passed as f32).last()?;
    (3 * passed >= outcomes.len()).then(|| outcomes[passed - 1].0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gate_stops_where_errors_grow_and_stays_shut_if_certainty_tells_nothing() {
        let outcomes = |is_right: fn(u8) -> bool| {
            (0..100).map(|rank| (1.0 - f32::from(rank) / 1024.0, is_right(rank))).collect()
        };
        // 60 are wrong, so 24% of those let through may be: 12 of the first 52.
        assert_eq!(gate(outcomes(|rank| rank < 40)), Some(1.0 - 51.0 / 1024.0));
        assert_eq!(gate(outcomes(|_| true)), Some(1.0 - 59.0 / 1024.0));
        assert_eq!(gate(outcomes(|rank| rank % 2 == 0)), None);
    }
}
