//! Examples whose label the rest of the data speaks against.

use itertools::Itertools;

use super::Evaluation;
use super::trial::Trial;

const MOST: usize = 50;
const LEAST_SUSPICION: f32 = 0.5;

impl Trial {
    /// The reply's confidence in an intent or an FAQ key.
    fn confidence_in(&self, label: &str) -> f32 {
        let keys = self.doc.selections.iter().flat_map(|selection| &selection.ranking);
        let of =
            |name: &str| self.doc.ranking.iter().chain(keys.clone()).find(|intent| *intent.name == *name);
        let names = label.split('/').next().into_iter().chain(label.contains('/').then_some(label));
        names.map(|name| of(name).map_or(0.0, |intent| intent.confidence)).product()
    }
}

impl Evaluation {
    /// The surest first. Only cross-validation has any.
    pub(super) fn suspects(&self) -> Vec<&Trial> {
        let suspicion = |trial: &Trial| {
            let (label, guess) = trial.label().zip(trial.guess()).filter(|_| trial.has_wrong_intent())?;
            Some(trial.confidence_in(guess) - trial.confidence_in(label))
        };
        let scored = self.examples.iter().filter_map(|trial| Some((suspicion(trial)?, trial)));
        let strong =
            scored.filter(|(suspicion, _)| self.is_cross_validation && *suspicion >= LEAST_SUSPICION);
        strong.k_largest_by(MOST, |a, b| a.0.total_cmp(&b.0)).map(|(_, trial)| trial).collect()
    }
}
