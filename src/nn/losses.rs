//! Losses. Each is a mean over the batch, and starts the gradient on its way back.

use std::ops::Range;

use ndarray::ArrayView2;

use super::{Chain, Matrix, ParamId, Tape, Var, flat, flat_mut};
use crate::math;
use crate::text::TagSet;

impl Tape<'_> {
    /// Cross-entropy of each row that has a label. `smoothing` of the truth is spread over all.
    pub fn cross_entropy(&mut self, scores: Var, labels: &[Option<usize>], smoothing: f32) {
        let mut gradient = self.values[scores.0].clone();
        let (classes, share) = (gradient.ncols(), 1.0 / labels.len() as f32);
        for (row, label) in flat_mut(&mut gradient).chunks_mut(classes).zip(labels) {
            let Some(label) = *label else {
                row.fill(0.0);
                continue;
            };
            let floor = smoothing / classes as f32;
            let expected = (1.0 - smoothing) * row[label] + floor * math::sum(row);
            self.loss += share * (math::softmax(row) - expected);
            row[label] -= 1.0 - smoothing;
            row.iter_mut().for_each(|slope| *slope = (*slope - floor) * share);
        }
        self.sink.add(scores, gradient);
    }

    /// The CRF's negative log-likelihood of `gold`, which has a tag for each position.
    pub fn chain_loss(&mut self, scores: Var, set: TagSet, transitions: ParamId, gold: &[usize]) {
        let (tags, share) = (set.count(), 1.0 / self.batch.sequences.len() as f32);
        let chain = Chain::new(set, flat(&self.params[transitions]));
        let of_transitions = &mut self.sink.params.tensors[transitions.0];
        let (mut gradient, mut before, mut after) = (Vec::new(), Vec::new(), Vec::new());
        for rows in &self.batch.sequences {
            let (own, path) =
                (&flat(&self.values[scores.0])[rows.start * tags..rows.end * tags], &gold[rows.clone()]);
            let mut posterior = chain.posterior(own);
            self.loss += share * (posterior.log_normalizer - chain.path_score(own, path));
            path.iter().enumerate().for_each(|(at, tag)| posterior.marginals[at * tags + tag] -= 1.0);
            path.array_windows().for_each(|&pair| of_transitions[pair] -= share);
            gradient.extend(posterior.marginals.iter().map(|&slope| negligible_to_zero(slope) * share));
            before.extend_from_slice(&posterior.before[..own.len() - tags]);
            after.extend_from_slice(&posterior.after[tags..]);
        }
        let table =
            |values| ArrayView2::from_shape((<[f32]>::len(values) / tags, tags), values).expect("whole rows");
        let pairs = table(&before).t().dot(&table(&after));
        for ((slope, pair), factor) in of_transitions.iter_mut().zip(&pairs).zip(chain.factors()) {
            *slope += negligible_to_zero(pair * factor) * share;
        }
        self.sink.add(
            scores,
            Matrix::from_shape_vec((gold.len(), tags), gradient).expect("a row for each position"),
        );
    }

    /// Cross-entropy of bags of sequences under selective attention: each bag's rows are mixed in
    /// proportion to how well they score its label, and the mix is what is judged.
    pub fn bag_loss(&mut self, scores: Var, bags: &[(Range<usize>, usize)], smoothing: f32) {
        let rows = &self.values[scores.0];
        let mut mixed = Matrix::zeros((bags.len(), rows.ncols()));
        let mut attention = Vec::new();
        for (mut mix, (members, label)) in mixed.rows_mut().into_iter().zip(bags) {
            attention.extend(members.clone().map(|row| rows[[row, *label]]));
            math::softmax(&mut attention[members.clone()]);
            members.clone().for_each(|row| mix.scaled_add(attention[row], &rows.row(row)));
        }
        let (own, labels) =
            (self.values.len(), bags.iter().map(|(_, label)| Some(*label)).collect::<Vec<_>>());
        let bags = bags.to_vec();
        let mixed = self.record(mixed, move |gradient, values, sink| {
            let mut input = Matrix::zeros(values[scores.0].dim());
            for (bag, (members, label)) in bags.into_iter().enumerate() {
                let gradient = gradient.row(bag);
                for row in members {
                    input.row_mut(row).scaled_add(attention[row], &gradient);
                    input[[row, label]] +=
                        attention[row] * gradient.dot(&(&values[scores.0].row(row) - &values[own].row(bag)));
                }
            }
            sink.add(scores, input);
        });
        self.cross_entropy(mixed, &labels, smoothing);
    }
}

/// Left alone, these would shrink into subnormal numbers, which many processors handle slowly.
fn negligible_to_zero(slope: f32) -> f32 {
    if slope.abs() < 1e-7 { 0.0 } else { slope }
}
