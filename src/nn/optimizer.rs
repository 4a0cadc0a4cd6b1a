use serde::{Deserialize, Serialize};

use super::params::Gradients;
use super::{Params, flat, flat_mut};
use crate::math::{self, vectorized};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Optimizer {
    /// AdamW; embedding tables take Adagrad, which suits rows that are seldom touched.
    Adam,
    /// rasa-nlu-gao spells it `adgrad`.
    #[serde(alias = "adgrad")]
    Adagrad,
    Sgd,
}

impl Optimizer {
    pub fn usual_rate(self) -> f32 {
        match self {
            Self::Adam => 0.003,
            Self::Adagrad => 0.04,
            Self::Sgd => 0.2,
        }
    }
}

/// Weights decay at this rate in a short training. A longer one spreads the same decay over its steps.
const WEIGHT_DECAY: f32 = 0.5;
const SHORT_TRAINING: f32 = 1800.0;
const DECAYS: (f32, f32) = (0.9, 0.99);
/// Beside Adam, the tables' Adagrad takes steps this many times as long.
const TABLE_RATE: f32 = 12.0;

/// An optimizer, and what it remembers of each weight.
pub(super) struct Descent {
    optimizer: Optimizer,
    means: Vec<Vec<f32>>,
    squares: Vec<Vec<f32>>,
    steps: i32,
    decay: f32,
}

impl Descent {
    pub fn new(optimizer: Optimizer, params: &Params, total_steps: usize) -> Self {
        let decay = WEIGHT_DECAY * (SHORT_TRAINING / total_steps as f32).min(1.0);
        let squares: Vec<_> = params.tensors.iter().map(|tensor| vec![0.0; tensor.len()]).collect();
        let means = squares
            .iter()
            .zip(&params.is_table)
            .map(|(zeros, &table)| if table { Vec::new() } else { zeros.clone() });
        Self { optimizer, means: means.collect(), squares, steps: 0, decay }
    }

    /// Takes a step down the gradient, cut to the length `clip`, and zeroes the gradient.
    pub fn step(&mut self, params: &mut Params, gradients: &mut Gradients, rate: f32, clip: f32) {
        self.steps += 1;
        let mut parts = Vec::new();
        for (index, (tensor, rows)) in params.tensors.iter().zip(&mut gradients.touched).enumerate() {
            rows.sort_unstable();
            rows.dedup();
            let width = tensor.ncols();
            parts.extend(rows.drain(..).map(|row| (index, row as usize * width..(row as usize + 1) * width)));
            parts.extend((!params.is_table[index]).then_some((index, 0..tensor.len())));
        }
        let squared: f32 = parts
            .iter()
            .map(|(index, part)| squared_length(&flat(&gradients.tensors[*index])[part.clone()]))
            .sum();
        let gain = (clip / squared.sqrt()).min(1.0);

        for (index, part) in parts {
            let weights = &mut flat_mut(&mut params.tensors[index])[part.clone()];
            let gradient = &mut flat_mut(&mut gradients.tensors[index])[part.clone()];
            let squares = &mut self.squares[index][part];
            match (self.optimizer, params.is_table[index]) {
                (Optimizer::Adam, false) => adam(
                    weights,
                    gradient,
                    &mut self.means[index],
                    squares,
                    [rate, gain, self.decay],
                    self.steps,
                ),
                (Optimizer::Adam, true) => adagrad(weights, gradient, squares, rate * TABLE_RATE, gain),
                (Optimizer::Adagrad, _) => adagrad(weights, gradient, squares, rate, gain),
                (Optimizer::Sgd, _) => math::add_scaled(weights, -rate * gain, gradient),
            }
            gradient.fill(0.0);
        }
    }
}

vectorized! {
    fn squared_length(values: &[f32]) -> f32 {
        math::dot(values, values)
    }

    fn adam(weights: &mut [f32], gradient: &[f32], means: &mut [f32], squares: &mut [f32], pace: [f32; 3], steps: i32) {
        let [rate, gain, decay] = pace;
        let step = rate * (1.0 - DECAYS.1.powi(steps)).sqrt() / (1.0 - DECAYS.0.powi(steps));
        let keep = 1.0 - rate * decay;
        for (((weight, slope), mean), square) in weights.iter_mut().zip(gradient).zip(means).zip(squares) {
            // The small term keeps the averages of an idle weight from going subnormal.
            let slope = slope * gain + 1e-15;
            *mean += (1.0 - DECAYS.0) * (slope - *mean);
            *square += (1.0 - DECAYS.1) * (slope * slope - *square);
            *weight = *weight * keep - step * *mean / (square.sqrt() + 1e-8);
        }
    }

    fn adagrad(weights: &mut [f32], gradient: &[f32], squares: &mut [f32], rate: f32, gain: f32) {
        for ((weight, slope), square) in weights.iter_mut().zip(gradient).zip(squares) {
            let slope = slope * gain;
            *square += slope * slope;
            *weight -= rate * slope / (square.sqrt() + 1e-6);
        }
    }
}
