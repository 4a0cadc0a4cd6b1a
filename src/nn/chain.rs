//! A linear-chain CRF over given scores: the best path, marginals and the likelihood.

use crate::math::{self, vectorized};
use crate::text::TagSet;

/// The score of a step that may not be taken.
pub const FORBIDDEN: f32 = -1e4;

/// A tag with less forward weight than this counts as out of reach, which keeps every factor finite.
const UNREACHABLE: f32 = 1e-24;

/// Square tables have a row for each earlier tag, or if `_into`, for each later one.
pub struct Chain {
    tags: usize,
    start: Vec<f32>,
    end: Vec<f32>,
    scores_into: Vec<f32>,
    factors: Vec<f32>,
    factors_into: Vec<f32>,
}

/// What forward-backward finds; each table has a row for each position.
pub struct Posterior {
    /// The probability of each tag.
    pub marginals: Vec<f32>,
    pub log_normalizer: f32,
    /// A pair of neighbouring tags has probability `before[t][i] * factor(i, j) * after[t + 1][j]`.
    pub(super) before: Vec<f32>,
    pub(super) after: Vec<f32>,
}

impl Chain {
    /// `transitions` has a row for each earlier tag. What `set` does not allow is forbidden.
    pub fn new(set: TagSet, transitions: &[f32]) -> Self {
        let tags = set.count();
        let gate = |previous, next| if set.allows(previous, next) { 0.0 } else { FORBIDDEN };
        let (mut scores_into, mut factors) = (vec![0.0; tags * tags], Vec::with_capacity(tags * tags));
        let mut factors_into = scores_into.clone();
        for (previous, row) in transitions.chunks(tags).enumerate() {
            for (next, &learned) in row.iter().enumerate() {
                let score = learned + gate(previous, next);
                scores_into[next * tags + previous] = score;
                factors.push(math::exp(score));
                factors_into[next * tags + previous] = factors[previous * tags + next];
            }
        }
        let start = (0..tags).map(|tag| gate(TagSet::OUTSIDE, tag)).collect();
        let end = (0..tags).map(|tag| gate(tag, TagSet::OUTSIDE)).collect();
        Self { tags, start, end, scores_into, factors, factors_into }
    }

    /// The best tags for `scores`, which has a row for each position.
    pub fn best_path(&self, scores: &[f32]) -> Vec<usize> {
        viterbi(self, scores)
    }

    pub fn posterior(&self, scores: &[f32]) -> Posterior {
        forward_backward(self, scores)
    }

    pub fn path_score(&self, scores: &[f32], path: &[usize]) -> f32 {
        let own: f32 = scores.chunks(self.tags).zip(path).map(|(row, &tag)| row[tag]).sum();
        own + path
            .array_windows()
            .map(|[previous, next]| self.scores_into[next * self.tags + previous])
            .sum::<f32>()
    }

    pub(super) fn factors(&self) -> &[f32] {
        &self.factors
    }
}

/// Within 0.06, read off the float's exponent.
#[inline(always)]
fn rough_ln(x: f32) -> f32 {
    (x.to_bits() as i32 as f32 / (1 << 23) as f32 - 127.0) * std::f32::consts::LN_2
}

vectorized! {
    fn viterbi(chain: &Chain, scores: &[f32]) -> Vec<usize> {
        let tags = chain.tags;
        let mut best = scores.to_vec();
        math::add_scaled(&mut best, 1.0, &chain.start);
        for at in (tags..best.len()).step_by(tags) {
            let (done, row) = best[at - tags..at + tags].split_at_mut(tags);
            for (score, into) in row.iter_mut().zip(chain.scores_into.chunks_exact(tags)) {
                *score += math::fold_pairs(done, into, f32::NEG_INFINITY, |a, b| a + b, math::larger);
            }
        }
        // Finding the choices again on the way back is cheaper than recording them all.
        let mut into = &chain.end[..];
        let mut path = vec![0; best.len() / tags];
        for (tag, row) in path.iter_mut().zip(best.chunks_exact_mut(tags)).rev() {
            math::add_scaled(row, 1.0, into);
            *tag = math::argmax(row);
            into = &chain.scores_into[*tag * tags..][..tags];
        }
        path
    }

    /// Works on probabilities, rescaled at each position, so that a step is one matrix product.
    fn forward_backward(chain: &Chain, scores: &[f32]) -> Posterior {
        let tags = chain.tags;
        let mut log_normalizer = 0.0;
        let mut after = scores.to_vec();
        let mut before = vec![0.0; scores.len()];
        for at in (0..scores.len()).step_by(tags) {
            let (done, row) = before[..at + tags].split_at_mut(at);
            match at {
                0 => row.iter_mut().zip(&chain.start).for_each(|(weight, &start)| *weight = math::exp(start)),
                _ => math::add_rows(row, &done[at - tags..], &chain.factors, tags),
            }
            let own = &mut after[at..][..tags];
            if at + tags == scores.len() {
                math::add_scaled(own, 1.0, &chain.end);
            }
            // Training never lowers the score of a tag that cannot be reached, so it may be huge.
            own.iter_mut().zip(&*row).for_each(|(score, &weight)| *score = if weight < UNREACHABLE { f32::MIN } else { *score });
            let top = math::fold_pairs(own, row, f32::MIN, |score, weight| score + rough_ln(weight), math::larger);
            for (score, weight) in own.iter_mut().zip(&mut *row) {
                *score = math::exp(*score - top);
                *weight *= *score;
            }
            let total = math::sum(row).max(f32::MIN_POSITIVE);
            math::scale(row, total.recip());
            math::scale(own, total.recip());
            log_normalizer += top + total.ln();
        }
        let mut marginals = before.clone();
        let mut onward = vec![1.0; tags];
        for (marginals, after) in marginals.chunks_exact_mut(tags).zip(after.chunks_exact_mut(tags)).rev() {
            for ((marginal, after), onward) in marginals.iter_mut().zip(&mut *after).zip(&mut onward) {
                *marginal *= *onward;
                *after *= std::mem::take(onward);
            }
            math::add_rows(&mut onward, after, &chain.factors_into, tags);
        }
        Posterior { marginals, log_normalizer, before, after }
    }
}
