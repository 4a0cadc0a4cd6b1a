//! Two models on the same examples: what the second mended and broke, and whether that is chance.

use itertools::Itertools;
use serde::Serialize;

use super::trial::Outcome;
use super::{Evaluation, Row};

pub const CHANGES_FILE: &str = "changes.json";
/// The usual level of significance.
const CHANCE: f64 = 0.05;

#[derive(Clone, Serialize)]
pub struct Change {
    pub text: String,
    /// The file and the line.
    pub place: String,
    pub label: String,
    pub old: Answer,
    pub new: Answer,
}

#[derive(Clone, Serialize)]
pub struct Answer {
    pub answer: String,
    pub outcome: Outcome,
}

/// A right answer is better than a fallback, and a fallback than a wrong answer.
#[derive(Clone, Serialize)]
pub struct Comparison {
    pub fixed: Vec<Change>,
    pub broke: Vec<Change>,
    /// How often equally good models would differ by this much: a two-sided sign test.
    pub p_value: f64,
    pub could_be_chance: bool,
}

impl Comparison {
    /// Both must have been tested on the same data.
    pub fn of(old: &Evaluation, new: &Evaluation) -> Self {
        let answer = |row: &Row| Answer { answer: row.answer.clone(), outcome: row.outcome };
        let changed = old.rows().zip(new.rows()).filter(|(old, new)| old.outcome != new.outcome);
        let changes = changed.map(|(old, new)| Change {
            old: answer(&old),
            new: answer(&new),
            text: new.text,
            place: new.place,
            label: new.label,
        });
        let worst_first = changes.sorted_by_key(|change| change.new.outcome);
        let (fixed, broke): (Vec<_>, Vec<_>) =
            worst_first.partition(|change| change.new.outcome > change.old.outcome);
        let p_value = sign_test(fixed.len(), broke.len());
        Self { fixed, broke, p_value, could_be_chance: p_value >= CHANCE }
    }

    pub fn is_regression(&self) -> bool {
        self.broke.len() > self.fixed.len() && !self.could_be_chance
    }
}

/// The probability that a fair coin's tosses fall at least this unevenly.
fn sign_test(heads: usize, tails: usize) -> f64 {
    let tosses = (heads + tails) as f64;
    // In logarithms, since half to the power of a few thousand is zero.
    let terms = (0..=heads.min(tails)).scan(-tosses * std::f64::consts::LN_2, |log_term, count| {
        let term = log_term.exp();
        *log_term += ((tosses - count as f64) / (count as f64 + 1.0)).ln();
        Some(term)
    });
    (2.0 * terms.sum::<f64>()).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sign_test_gives_the_binomial_tail() {
        for (heads, tails, expected) in
            [(0, 0, 1.0), (6, 0, 2.0 / 64.0), (2, 8, 112.0 / 1024.0), (5000, 5000, 1.0)]
        {
            assert!((sign_test(heads, tails) - expected).abs() < 1e-9, "{heads} and {tails}");
        }
        // 1.96 standard deviations.
        assert!((sign_test(5098, 4902) - 0.05).abs() < 0.002);
    }
}
