//! Scores of examples that a model has not seen, and the softmax that fits them.

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::SliceRandom;

use crate::linear::{LinearModel, Point};
use crate::math;
use crate::nn::Random;

const FOLDS: usize = 5;
/// No more folds are run once this many examples are scored.
const ENOUGH: usize = 2000;

pub struct HeldOut {
    pub example: usize,
    /// One for each label, then the score for being in scope.
    pub scores: Vec<f32>,
}

/// `solve` trains on the examples that its argument accepts.
pub fn held_out_scores(
    points: &[Point],
    gold: &[usize],
    solve: impl Fn(&(dyn Fn(usize) -> bool + Sync)) -> LinearModel,
) -> Vec<HeldOut> {
    let mut dealt = (0..gold.len()).collect_vec();
    dealt.shuffle(&mut Random::seed_from_u64(0));
    dealt.sort_by_key(|&example| gold[example]);
    let mut fold_of = vec![0; gold.len()];
    dealt.iter().enumerate().for_each(|(at, &example)| fold_of[example] = at % FOLDS);

    let mut held_out = Vec::new();
    for fold in 0..FOLDS.min(gold.len()) {
        if held_out.len() < ENOUGH {
            let model = solve(&|example| fold_of[example] != fold);
            let examples = (0..gold.len()).filter(|&example| fold_of[example] == fold);
            let examples = examples.step_by((gold.len() / FOLDS / ENOUGH).max(1));
            held_out
                .extend(examples.map(|example| HeldOut { example, scores: model.scores(&points[example]) }));
        }
    }
    held_out
}

/// The factor from scores to logits under which the held-out labels are likeliest.
pub fn sharpness(held_out: &[HeldOut], gold: &[usize]) -> f32 {
    let counts = gold.iter().counts();
    // A label's only example cannot be predicted without itself.
    let fair = held_out.iter().filter(|case| counts[&gold[case.example]] > 1).collect_vec();
    let loss = |factor: f32| {
        let surprise = |case: &&HeldOut| {
            let mut logits =
                case.scores[..case.scores.len() - 1].iter().map(|score| score * factor).collect_vec();
            let own = logits[gold[case.example]];
            math::softmax(&mut logits) - own
        };
        // The second term decides when there are few examples, or none is wrong.
        fair.iter().map(surprise).sum::<f32>() + (factor / 5.0).ln().powi(2)
    };
    let factors = (4..=48).map(|quarters| quarters as f32 / 4.0);
    factors
        .map(|factor| (loss(factor), factor))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(5.0, |(_, factor)| factor)
}
