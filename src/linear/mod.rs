//! One-against-rest linear classifiers over sparse and dense features.
//!
//! Each class is a squared-hinge SVM, solved by dual coordinate descent with shrinking. That needs
//! no learning rate, and leaves weights only on the features of hard examples.

mod neighbours;

use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use indexmap::IndexSet;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use crate::archive::raw;
use crate::math::{self, vectorized};
use crate::nn::Random;
use crate::text::Key;

const TOLERANCE: f32 = 0.05;
const MAX_PASSES: usize = 200;
/// Sparse weights smaller than this are not stored.
const NEGLIGIBLE: f32 = 2e-3;

/// With this many classes, most of them small, each is only told apart from the points near its own.
const MANY_CLASSES: usize = 256;
const SMALL_CLASS: usize = 40;
/// The points from all over that are added to those.
const STRANGERS: usize = 48;

/// Something to classify.
pub struct Point {
    /// Sorted, with no repeats. Together they have length one, so unknown ones dilute the rest.
    pub keys: Vec<Key>,
    pub dense: Vec<f32>,
}

impl Point {
    pub fn new(mut keys: Vec<Key>, dense: Vec<f32>) -> Self {
        keys.sort_unstable();
        keys.dedup();
        Self { keys, dense }
    }

    fn key_value(&self) -> f32 {
        (self.keys.len().max(1) as f32).sqrt().recip()
    }
}

/// For each feature, its weight for the few classes that have one.
#[derive(Default, Serialize, Deserialize)]
pub struct SparseWeights {
    #[serde(with = "raw")]
    rows: FxHashMap<Key, [u32; 2]>,
    #[serde(with = "raw")]
    weights: Vec<ClassWeight>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ClassWeight(u32, f32);

impl SparseWeights {
    pub fn new(mut entries: Vec<(Key, u32, f32)>) -> Self {
        entries.sort_unstable_by_key(|&(key, class, _)| (key, class));
        let mut table = Self::default();
        for row in entries.chunk_by(|a, b| a.0 == b.0) {
            let start = table.weights.len() as u32;
            table.weights.extend(row.iter().map(|&(_, class, weight)| ClassWeight(class, weight)));
            table.rows.insert(row[0].0, [start, table.weights.len() as u32]);
        }
        table
    }

    pub fn add_to(&self, scores: &mut [f32], key: Key, value: f32) {
        if let Some(&[start, end]) = self.rows.get(&key) {
            for &ClassWeight(class, weight) in &self.weights[start as usize..end as usize] {
                scores[class as usize] += value * weight;
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct LinearModel {
    pub sparse: SparseWeights,
    /// A row for each class.
    #[serde(with = "raw")]
    dense: Vec<f32>,
    bias: Vec<f32>,
}

impl LinearModel {
    /// About 1 for a class's own points, and -1 or less for the others.
    pub fn scores(&self, point: &Point) -> Vec<f32> {
        let (mut scores, value) = (self.bias.clone(), point.key_value());
        point.keys.iter().for_each(|&key| self.sparse.add_to(&mut scores, key, value));
        if !point.dense.is_empty() {
            add_products(&mut scores, &self.dense, &point.dense);
        }
        scores
    }
}

/// Points, indexed for training on any subsets of them.
pub struct Problem<'a> {
    points: &'a [Point],
    columns: Vec<Vec<u32>>,
    keys: IndexSet<Key, FxBuildHasher>,
    /// How much a misplaced point costs against the size of the weights: an SVM's `C`.
    cost: f32,
    /// Whether each point's dense part is its row of a kernel matrix.
    has_kernel: bool,
    /// For each point.
    neighbours: OnceLock<Vec<Vec<u32>>>,
}

struct Separator {
    sparse: Vec<f32>,
    dense: Vec<f32>,
    bias: f32,
}

impl<'a> Problem<'a> {
    pub fn new(points: &'a [Point], cost: f32) -> Self {
        let mut keys = IndexSet::default();
        let columns = points
            .iter()
            .map(|point| point.keys.iter().map(|&key| keys.insert_full(key).0 as u32).collect())
            .collect();
        Self { points, columns, keys, cost, has_kernel: false, neighbours: OnceLock::new() }
    }

    /// The dense part of each point, here and when the model is used, is its likeness to each of `points`.
    pub fn with_kernel(points: &'a [Point], cost: f32) -> Self {
        Self { has_kernel: true, ..Self::new(points, cost) }
    }

    /// `side(class, point)` says whether the point is in the class; none leaves it out.
    pub fn solve(&self, classes: usize, side: impl Fn(usize, usize) -> Option<bool> + Sync) -> LinearModel {
        let is_crowded = classes >= MANY_CLASSES && self.points.len() <= SMALL_CLASS * classes;
        let neighbours = is_crowded.then(|| {
            self.neighbours.get_or_init(|| neighbours::of(self.points, &self.columns, self.has_kernel))
        });
        let negligible = if is_crowded { 5.0 * NEGLIGIBLE } else { NEGLIGIBLE };
        let solve_class = |class| {
            let members = (0..self.points.len())
                .filter_map(|point| Some((point, if side(class, point)? { 1.0 } else { -1.0 })));
            let mut members: Vec<(usize, f32)> = members.collect();
            if let Some(neighbours) = neighbours {
                let (mut is_near, stride) =
                    (vec![false; self.points.len()], self.points.len().div_ceil(STRANGERS));
                let own = members.iter().filter(|(_, sign)| *sign > 0.0);
                own.flat_map(|&(point, _)| &neighbours[point])
                    .for_each(|&near| is_near[near as usize] = true);
                members.retain(|&(point, sign)| {
                    sign > 0.0 || is_near[point] || point % stride == class % stride
                });
            }
            let Separator { sparse, dense, bias } = separate(self, &members);
            let kept = self.keys.iter().zip(sparse).filter(|(_, weight)| weight.abs() > negligible);
            (kept.map(|(&key, weight)| (key, class as u32, weight)).collect(), (dense, bias))
        };
        let (sparse, (dense, bias)): (Vec<Vec<_>>, (Vec<_>, _)) =
            (0..classes).into_par_iter().map(solve_class).unzip();
        LinearModel { sparse: SparseWeights::new(sparse.concat()), dense: dense.concat(), bias }
    }
}

vectorized! {
    fn add_products(scores: &mut [f32], rows: &[f32], vector: &[f32]) {
        for (score, row) in scores.iter_mut().zip(rows.chunks_exact(vector.len())) {
            *score += math::dot(row, vector);
        }
    }

    /// `members` are points with their signs.
    fn separate(problem: &Problem, members: &[(usize, f32)]) -> Separator {
        let width = problem.points.first().map_or(0, |point| point.dense.len());
        let mut line = Separator { sparse: vec![0.0; problem.keys.len()], dense: vec![0.0; width], bias: 0.0 };
        let diagonal = 0.5 / problem.cost;
        let mut duals = vec![0.0_f32; members.len()];
        let mut active: Vec<usize> = (0..members.len()).collect();
        let mut random = Random::seed_from_u64(0);
        // Shrinking: until the final pass, skip points whose dual variable is zero and whose gradient exceeds this.
        let mut shrink_above = f32::INFINITY;
        for _ in 0..MAX_PASSES {
            active.shuffle(&mut random);
            let (mut worst, mut kept) = (0.0_f32, 0);
            for at in 0..active.len() {
                let member = active[at];
                let (index, sign) = members[member];
                let (point, columns) = (&problem.points[index], &problem.columns[index]);
                let sparse: f32 = columns.iter().map(|&column| line.sparse[column as usize]).sum();
                // Under a kernel, the sum of weighted rows is every point's score.
                let dense = if problem.has_kernel { line.dense[index] } else { math::dot(&line.dense, &point.dense) };
                let score = sparse * point.key_value() + dense + line.bias;
                let gradient = sign * score - 1.0 + diagonal * duals[member];
                if duals[member] == 0.0 && gradient > shrink_above {
                    continue;
                }
                active[kept] = member;
                kept += 1;
                if duals[member] == 0.0 && gradient >= 0.0 {
                    continue;
                }
                worst = worst.max(gradient.abs());
                let own = if problem.has_kernel { point.dense[index] } else { math::dot(&point.dense, &point.dense) };
                let curvature = 2.0 + own + diagonal;
                let change = (-gradient / curvature).max(-duals[member]);
                duals[member] += change;
                let step = sign * change * point.key_value();
                columns.iter().for_each(|&column| line.sparse[column as usize] += step);
                math::add_scaled(&mut line.dense, sign * change, &point.dense);
                line.bias += sign * change;
            }
            let saw_all = active.len() == members.len();
            active.truncate(kept);
            shrink_above = (worst * 0.5).min(0.3);
            if worst < TOLERANCE {
                if saw_all {
                    break;
                }
                active = (0..members.len()).collect();
            }
        }
        if problem.has_kernel {
            line.dense.fill(0.0);
            members.iter().zip(duals).for_each(|(&(index, sign), dual)| line.dense[index] = sign * dual);
        }
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_opposite_points_get_the_known_optimum() {
        // By symmetry each dual variable is 1 / (1 + 1 / 2C), which is also its score.
        let points = ["yes", "no"].map(|word| Point::new(vec![Key::of(word)], Vec::new()));
        let model = Problem::new(&points, 2.0).solve(1, |_, point| Some(point == 0));
        assert!((model.scores(&points[0])[0] - 0.8).abs() < TOLERANCE);
        assert!((model.scores(&points[1])[0] + 0.8).abs() < TOLERANCE);
    }

    #[test]
    fn a_kernel_separates_what_no_line_can() {
        let places = [-1.0_f32, 0.0, 1.0];
        let point =
            |at: f32| Point::new(Vec::new(), places.map(|other| (-4.0 * (at - other).powi(2)).exp()).into());
        let points = places.map(point);
        let model = Problem::with_kernel(&points, 2.0).solve(1, |_, point| Some(point == 1));
        assert_eq!([-0.9, 0.1, 0.9].map(|at| model.scores(&point(at))[0] > 0.0), [false, true, false]);
    }
}
