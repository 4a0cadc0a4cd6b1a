//! How likely each sentence of a definition is.

use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::syntax::{Definition, Probability};
use crate::error::Result;

/// Percentages that add up to 100 on paper may exceed it slightly in binary.
const MAX_PERCENT: f64 = 100.0 + 1e-9;

pub struct Odds {
    /// Running totals of the sentences' shares, rising to 1.
    thresholds: Vec<f64>,
    /// The chance that an optional reference to the definition is left out.
    pub omission: f64,
}

impl Odds {
    /// The odds that the author asked for, given the combinations of each sentence.
    pub fn written(definition: &Definition, combinations: &[f64]) -> Result<Self> {
        let mut weights = match definition.arguments.get("distribution") {
            None | Some("regular") => combinations.to_vec(),
            Some("even") => vec![1.0; combinations.len()],
            Some(other) => {
                return Err(definition
                    .origin
                    .error(format!("there is no distribution '{other}'; use 'regular' or 'even'")));
            }
        };

        // With percentages, the sentences that have none share what is left over.
        let mut unmarked_scale = 1.0;
        if let Some(claimed) = claimed_percent(definition)? {
            let unmarked: f64 = definition
                .sentences
                .iter()
                .zip(&weights)
                .filter(|(sentence, _)| sentence.probability.is_none())
                .map(|(_, weight)| weight)
                .sum();
            unmarked_scale = (100.0 - claimed).max(0.0) / unmarked.max(1.0);
        }
        for (weight, sentence) in weights.iter_mut().zip(&definition.sentences) {
            match sentence.probability {
                Some(Probability::Percent(percent)) => *weight = percent,
                Some(Probability::Weight(factor)) => *weight *= factor,
                None => *weight *= unmarked_scale,
            }
        }
        Ok(Self::new(&weights, 1.0 / (weights.len() + 1) as f64))
    }

    /// The odds under which no combination is likelier than another.
    pub fn uniform(combinations: &[f64]) -> Self {
        Self::new(combinations, 1.0 / (combinations.iter().sum::<f64>() + 1.0))
    }

    fn new(weights: &[f64], omission: f64) -> Self {
        let total: f64 = weights.iter().sum();
        let thresholds = weights.iter().scan(0.0_f64, |so_far, weight| {
            *so_far += weight;
            Some(*so_far / total)
        });
        Self { thresholds: thresholds.collect(), omission }
    }

    /// The chance of each sentence, in order.
    pub fn shares(&self) -> impl Iterator<Item = f64> {
        let floors = std::iter::once(0.0_f64).chain(self.thresholds.iter().copied());
        self.thresholds.iter().zip(floors).map(|(ceiling, floor)| ceiling - floor)
    }

    /// The index of a random sentence.
    pub fn pick(&self, rng: &mut Xoshiro256PlusPlus) -> usize {
        let roll: f64 = rng.random();
        let index = self.thresholds.partition_point(|&threshold| threshold <= roll);
        index.min(self.thresholds.len().saturating_sub(1))
    }

    pub fn omits(&self, rng: &mut Xoshiro256PlusPlus) -> bool {
        rng.random::<f64>() < self.omission
    }
}

/// The sum of a definition's percentages, if it uses any.
fn claimed_percent(definition: &Definition) -> Result<Option<f64>> {
    let name = &definition.name;
    let mut claimed: Option<f64> = None;
    let mut has_weight = false;
    for sentence in &definition.sentences {
        match sentence.probability {
            Some(Probability::Percent(percent)) => claimed = Some(claimed.unwrap_or(0.0) + percent),
            Some(Probability::Weight(_)) => has_weight = true,
            None => {}
        }
        if has_weight && claimed.is_some() {
            return Err(sentence.origin.error(format!(
                "`{name}` mixes weights and percentages; use one kind for all its sentences"
            )));
        }
        if claimed.is_some_and(|sum| sum > MAX_PERCENT) {
            return Err(sentence
                .origin
                .error(format!("the percentages of `{name}` add up to more than 100; lower them")));
        }
    }
    Ok(claimed)
}
