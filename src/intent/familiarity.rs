//! Whether a message is like the training data at all.
//!
//! The evidence is a sum of the best label's score, the score against a built-in list of unrelated
//! sentences, the share of features seen in training, and the likeness to the nearest example.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::byte_rows::likeness;
use super::calibration::HeldOut;
use crate::archive::raw;
use crate::linear::Point;
use crate::math;
use crate::text::{Key, Language};

/// The share of held-out examples that count as more strange than familiar.
const STRANGE_SHARE: f32 = 0.03;
/// Near-copies in the data make held-out examples look more familiar than real messages will, so
/// no bot asks for more evidence than this: without an encoder, and with one.
const STRICTEST: [f32; 2] = [0.5, 1.8];
/// How much evidence takes the odds up by a factor of e.
const SOFTNESS: f32 = 0.12;
const EXEMPLARS_PER_LABEL: usize = 128;

/// Model-written sentences that few bots are built for.
pub fn background(language: &Language) -> impl Iterator<Item = &'static str> {
    if language.is_chinese() { include_str!("background/zh.txt") } else { include_str!("background/en.txt") }
        .lines()
}

/// The candidates that resemble no example, since a chatty bot may well cover some of them.
pub fn unlike(candidates: impl Iterator<Item = Point>, examples: &[Point]) -> Vec<Point> {
    let candidates = candidates.collect_vec();
    let holders = candidates
        .iter()
        .enumerate()
        .flat_map(|(at, point)| point.keys.iter().map(move |&key| (key, at)))
        .into_group_map();
    let mut is_covered = vec![false; candidates.len()];
    for example in examples {
        let mut shared = vec![0; candidates.len()];
        example.keys.iter().filter_map(|key| holders.get(key)).flatten().for_each(|&at| shared[at] += 1);
        for ((covered, candidate), shared) in is_covered.iter_mut().zip(&candidates).zip(shared) {
            // A cosine of more than one half.
            *covered |= 4 * shared * shared > candidate.keys.len() * example.keys.len();
            *covered |= candidate.keys.is_empty() && math::dot(&candidate.dense, &example.dense) > 0.7;
        }
    }
    candidates.into_iter().zip(is_covered).filter(|(_, covered)| !covered).map(|(point, _)| point).collect()
}

#[derive(Serialize, Deserialize)]
pub struct Familiarity {
    #[serde(with = "raw")]
    seen: FxHashSet<Key>,
    /// Some of each label's sentence vectors.
    exemplars: Vec<Vec<Exemplar>>,
    /// The evidence at which the odds are even.
    middle: f32,
}

#[derive(Serialize, Deserialize)]
struct Exemplar {
    example: usize,
    step: f32,
    #[serde(with = "raw")]
    bytes: Vec<u8>,
}

impl Familiarity {
    pub fn fit(points: &[Point], gold: &[usize], held_out: &[HeldOut]) -> Self {
        let mut counts: FxHashMap<Key, u32> = FxHashMap::default();
        points.iter().flat_map(|point| &point.keys).for_each(|&key| *counts.entry(key).or_default() += 1);
        let has_vectors = points.iter().any(|point| !point.dense.is_empty());
        let exemplar = |example: usize| {
            let mut bytes = vec![0; points[example].dense.len()];
            Exemplar { example, step: math::quantize(&points[example].dense, 0, &mut bytes), bytes }
        };
        let by_label = (0..gold.len()).filter(|_| has_vectors).into_group_map_by(|&example| gold[example]);
        let exemplars = by_label.into_iter().sorted().map(|(_, examples)| {
            examples
                .iter()
                .copied()
                .step_by(examples.len().div_ceil(EXEMPLARS_PER_LABEL))
                .map(exemplar)
                .collect()
        });
        let mut fitted =
            Self { seen: counts.keys().copied().collect(), exemplars: exemplars.collect(), middle: 0.0 };

        // Skip labels with one example: held out, it looks out of scope and would lower the threshold.
        let sizes = gold.iter().counts();
        let mut fair = held_out.iter().filter(|case| sizes[&gold[case.example]] > 1).collect_vec();
        if fair.is_empty() {
            fair = held_out.iter().collect();
        }
        let evidence = fair.into_iter().map(|HeldOut { example, scores }| {
            fitted.evidence(&points[*example], scores, |key| counts[key] > 1, Some(*example))
        });
        let evidence = evidence.sorted_by(f32::total_cmp).collect_vec();
        fitted.middle = evidence[(evidence.len() as f32 * STRANGE_SHARE) as usize]
            .min(STRICTEST[usize::from(has_vectors)]);
        fitted
    }

    /// From 0 to 1. `scores` are the linear model's.
    pub fn of(&self, point: &Point, scores: &[f32]) -> f32 {
        math::sigmoid(
            (self.evidence(point, scores, |key| self.seen.contains(key), None) - self.middle) / SOFTNESS,
        )
    }

    fn evidence(
        &self,
        point: &Point,
        scores: &[f32],
        is_seen: impl Fn(&Key) -> bool,
        itself: Option<usize>,
    ) -> f32 {
        let Some((in_scope, scores)) = scores.split_last() else { return 0.0 };
        let best = math::argmax(scores);
        let seen =
            point.keys.iter().filter(|key| is_seen(key)).count() as f32 / point.keys.len().max(1) as f32;
        let exemplars = self
            .exemplars
            .get(best)
            .into_iter()
            .flatten()
            .filter(|exemplar| Some(exemplar.example) != itself);
        let nearest = exemplars
            .map(|exemplar| exemplar.step * likeness(&exemplar.bytes, &point.dense))
            .fold(0.0, f32::max);
        scores[best].max(-1.0) + in_scope + seen + 2.0 * nearest
    }
}
