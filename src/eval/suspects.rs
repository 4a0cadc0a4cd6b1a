//! Examples whose label the rest of the data speaks against.
//!
//! A wrong answer in cross-validation mostly marks a hard example, such as 解冻 beside 冻结. A mislabelled
//! one is also unlike the others that have its label.

use itertools::Itertools;

use super::Evaluation;
use super::trial::Trial;
use crate::features::likeness::{self, Traits};

const MOST: usize = 50;
const LEAST_SUSPICION: f32 = 0.23;
/// The weight of the log odds against the label, and the most of them that count.
const ODDS_WEIGHT: f32 = 0.02;
const MOST_LOG_ODDS: f32 = 6.0;
const MEANING: f32 = 0.7;
/// The examples that are compared with each other at once.
const MOST_COMPARED: usize = 2500;

impl Trial {
    /// The reply's confidence in an intent or an FAQ key. One that it does not rank has at most the last's.
    fn confidence_in(&self, label: &str) -> f32 {
        let keys = self.doc.selections.iter().flat_map(|selection| &selection.ranking);
        let last = self.doc.ranking.last().map_or(0.0, |intent| intent.confidence);
        let of =
            |name: &str| self.doc.ranking.iter().chain(keys.clone()).find(|intent| *intent.name == *name);
        let names = label.split('/').next().into_iter().chain(label.contains('/').then_some(label));
        names.map(|name| of(name).map_or(last, |intent| intent.confidence)).product()
    }

    /// None if the best guess is the label.
    fn log_odds_against_label(&self) -> Option<f32> {
        let (label, guess) = self.label().zip(self.guess()).filter(|(label, guess)| label != guess)?;
        Some(
            (self.confidence_in(guess).max(1e-9) / self.confidence_in(label).max(1e-9))
                .ln()
                .min(MOST_LOG_ODDS),
        )
    }
}

/// For each, how much more it is like another label's examples than like its own label's, and how much
/// less like those than they are like each other. None for a label's only example. `trials` are in
/// the order of their labels.
fn strangeness(trials: &[&Trial]) -> Vec<Option<f32>> {
    let traits = trials.iter().map(|trial| Traits::of(&trial.doc)).collect_vec();
    let likeness = likeness::matrix(&traits.iter().collect_vec(), MEANING);
    let places = (0..trials.len()).collect_vec();
    let groups = places.chunk_by(|&a, &b| trials[a].label() == trials[b].label()).collect_vec();
    let mean = |one: usize, group: &[usize]| {
        let others = group.iter().filter(|&&other| other != one);
        others.clone().map(|&other| likeness[[one, other]]).sum::<f32>() / others.count().max(1) as f32
    };
    let of_group = |group: &[usize]| {
        let typical =
            group.iter().map(|&one| mean(one, group)).sorted_by(f32::total_cmp).nth(group.len() / 2);
        let of_one = |&one: &usize| {
            let rival = groups
                .iter()
                .filter(|other| other[0] != group[0])
                .map(|other| mean(one, other))
                .reduce(f32::max)?;
            Some(rival + typical.filter(|_| group.len() > 1)? - 2.0 * mean(one, group))
        };
        group.iter().map(of_one).collect_vec()
    };
    groups.iter().copied().flat_map(of_group).collect()
}

impl Evaluation {
    /// The surest first. Only cross-validation has any.
    pub(super) fn suspects(&self) -> Vec<&Trial> {
        let is_plain =
            |trial: &&Trial| self.is_cross_validation && !trial.should_fall_back() && trial.parts().is_none();
        let trials = self.with_intents().filter(is_plain).sorted_by_key(|trial| trial.label()).collect_vec();
        let parts = trials.len().div_ceil(MOST_COMPARED);
        let scored = (0..parts).flat_map(|first| {
            let part = trials[first..].iter().step_by(parts).copied().collect_vec();
            strangeness(&part).into_iter().zip(part)
        });
        let scored = scored.filter_map(|(strangeness, trial)| {
            Some((strangeness? + ODDS_WEIGHT * trial.log_odds_against_label()?, trial))
        });
        let strong = scored.filter(|(suspicion, _)| *suspicion >= LEAST_SUSPICION);
        strong.k_largest_by(MOST, |a, b| a.0.total_cmp(&b.0)).map(|(_, trial)| trial).collect()
    }
}
