//! Runs a network on a packed batch, and records how to send gradients back through it.

use ndarray::linalg::general_mat_mul;
use ndarray::{Axis, s};
use rand::Rng;

use super::params::Gradients;
use super::{Batch, Embedding, Linear, Matrix, Ops, Params, Random, Recurrent, flat, flat_mut, recurrent};
use crate::math::{self, vectorized};

#[derive(Clone, Copy)]
pub struct Var(pub(super) usize);

/// Takes the gradient of a value, and passes it on to whatever that value was made from.
type Backward<'a> = Box<dyn FnOnce(Matrix, &[Matrix], &mut Sink) + 'a>;

pub struct Tape<'a> {
    pub(super) params: &'a Params,
    pub(super) batch: &'a Batch,
    pub(super) values: Vec<Matrix>,
    /// None for a value that no weight had a part in.
    backwards: Vec<Option<Backward<'a>>>,
    pub(super) sink: Sink<'a>,
    /// Without one, nothing is dropped.
    random: Option<&'a mut Random>,
    pub(super) loss: f32,
}

pub(super) struct Sink<'a> {
    values: Vec<Option<Matrix>>,
    pub params: &'a mut Gradients,
}

impl Sink<'_> {
    pub fn add(&mut self, var: Var, gradient: Matrix) {
        match &mut self.values[var.0] {
            Some(total) => *total += &gradient,
            empty => *empty = Some(gradient),
        }
    }
}

impl<'a> Tape<'a> {
    pub(super) fn new(
        params: &'a Params,
        gradients: &'a mut Gradients,
        batch: &'a Batch,
        random: Option<&'a mut Random>,
    ) -> Self {
        let sink = Sink { values: Vec::new(), params: gradients };
        Self { params, batch, values: Vec::new(), backwards: Vec::new(), sink, random, loss: 0.0 }
    }

    /// Adds the gradient of the losses to that of the weights, and returns their sum.
    pub(super) fn backward(mut self) -> f32 {
        while let Some(backward) = self.backwards.pop() {
            if let Some((backward, gradient)) = backward.zip(self.sink.values.pop().flatten()) {
                backward(gradient, &self.values, &mut self.sink);
            }
        }
        self.loss
    }

    pub(super) fn record(
        &mut self,
        value: Matrix,
        backward: impl FnOnce(Matrix, &[Matrix], &mut Sink) + 'a,
    ) -> Var {
        let var = self.constant(value);
        self.backwards[var.0] = Some(Box::new(backward));
        var
    }

    fn constant(&mut self, value: Matrix) -> Var {
        self.values.push(value);
        self.backwards.push(None);
        self.sink.values.push(None);
        Var(self.values.len() - 1)
    }

    fn is_learned(&self, var: Var) -> bool {
        self.backwards[var.0].is_some()
    }

    /// An activation whose slope follows from its output.
    fn activate(&mut self, x: Var, function: impl Fn(f32) -> f32, slope: impl Fn(f32) -> f32 + 'a) -> Var {
        let mut y = self.values[x.0].clone();
        map_in_place(flat_mut(&mut y), function);
        let own = self.values.len();
        self.record(y, move |mut gradient, values, sink| {
            gradient.zip_mut_with(&values[own], |gradient, &y| *gradient *= slope(y));
            sink.add(x, gradient);
        })
    }
}

vectorized! {
    fn map_in_place<F: Fn(f32) -> f32>(values: &mut [f32], function: F) {
        for value in values {
            *value = function(*value);
        }
    }

    /// Zeroes the values whose die is under `threshold`, and scales the rest to keep the mean.
    fn drop_out(values: &mut [f32], dice: &[u8], threshold: u8) {
        let gain = 256.0 / (256.0 - f32::from(threshold));
        for (value, &die) in values.iter_mut().zip(dice) {
            *value = if die < threshold { 0.0 } else { *value * gain };
        }
    }
}

/// Where each block of a window starts in the flat input, and in the flat output.
fn window_moves(batch: &Batch, dilation: usize, width: usize) -> impl Iterator<Item = (usize, usize)> {
    batch.sequences.iter().flat_map(move |sequence| {
        itertools::iproduct!(sequence.clone(), 0..3).filter_map(move |(row, block)| {
            let source =
                (row + block * dilation).checked_sub(dilation).filter(|source| sequence.contains(source))?;
            Some((source * width, (3 * row + block) * width))
        })
    })
}

fn sum_sequences(batch: &Batch, x: &Matrix) -> Matrix {
    let mut sums = Matrix::zeros((batch.sequences.len(), x.ncols()));
    for (mut sum, rows) in sums.rows_mut().into_iter().zip(&batch.sequences) {
        rows.clone().for_each(|row| sum += &x.row(row));
    }
    sums
}

fn add_to_sequences(batch: &Batch, x: &mut Matrix, rows: &Matrix) {
    for (row, positions) in rows.rows().into_iter().zip(&batch.sequences) {
        x.slice_mut(s![positions.clone(), ..]).scaled_add(1.0, &row);
    }
}

impl Ops for Tape<'_> {
    type Value = Var;

    fn positions(&mut self, name: &str) -> Var {
        self.constant(self.batch.matrix(name).to_owned())
    }

    fn sequences(&mut self, name: &str) -> Var {
        self.positions(name)
    }

    fn embed(&mut self, Embedding(id): Embedding, name: &str) -> Var {
        let (table, ids) = (&self.params[id], self.batch.id_column(name));
        let width = table.ncols();
        let used = move || {
            (ids.values.iter().enumerate())
                .filter(|(_, row)| **row != 0)
                .map(move |(at, &row)| (at / ids.width * width, row))
        };
        let mut sums = Matrix::zeros((ids.values.len() / ids.width, width));
        for (position, row) in used() {
            math::add_scaled(
                &mut flat_mut(&mut sums)[position..][..width],
                1.0,
                &flat(table)[row as usize * width..],
            );
        }
        self.record(sums, move |gradient, _, sink| {
            for (position, row) in used() {
                let total = &mut flat_mut(&mut sink.params.tensors[id.0])[row as usize * width..][..width];
                math::add_scaled(total, 1.0, &flat(&gradient)[position..]);
                sink.params.touched[id.0].push(row);
            }
        })
    }

    fn linear(&mut self, x: Var, layer: Linear) -> Var {
        let (weight, learned) = (&self.params[layer.weight], self.is_learned(x));
        let rows = self.values[x.0].nrows();
        let biases = flat(&self.params[layer.bias]).repeat(rows);
        let mut y = Matrix::from_shape_vec((rows, weight.ncols()), biases).expect("a bias for each output");
        general_mat_mul(1.0, &self.values[x.0], weight, 1.0, &mut y);
        self.record(y, move |gradient, values, sink| {
            general_mat_mul(1.0, &values[x.0].t(), &gradient, 1.0, &mut sink.params.tensors[layer.weight.0]);
            sink.params.tensors[layer.bias.0] += &gradient.sum_axis(Axis(0));
            if learned {
                let mut input = Matrix::zeros(values[x.0].dim());
                general_mat_mul(1.0, &gradient, &weight.t(), 0.0, &mut input);
                sink.add(x, input);
            }
        })
    }

    fn recurrent(&mut self, x: Var, layer: Recurrent) -> Var {
        let outputs = [0, 1].map(|direction| {
            let (input, hidden) = layer.directions[direction];
            let gates = self.linear(x, input);
            recurrent::record(self, gates, layer.cell, hidden, direction == 1)
        });
        self.concat(&outputs)
    }

    fn window(&mut self, x: Var, dilation: usize) -> Var {
        let (batch, (rows, width)) = (self.batch, self.values[x.0].dim());
        let mut y = Matrix::zeros((rows, 3 * width));
        for (source, target) in window_moves(batch, dilation, width) {
            flat_mut(&mut y)[target..][..width].copy_from_slice(&flat(&self.values[x.0])[source..][..width]);
        }
        self.record(y, move |gradient, _, sink| {
            let mut input = Matrix::zeros((rows, width));
            for (source, target) in window_moves(batch, dilation, width) {
                math::add_scaled(
                    &mut flat_mut(&mut input)[source..][..width],
                    1.0,
                    &flat(&gradient)[target..],
                );
            }
            sink.add(x, input);
        })
    }

    fn relu(&mut self, x: Var) -> Var {
        self.activate(x, |x| math::larger(x, 0.0), |y| f32::from(y > 0.0))
    }

    fn tanh(&mut self, x: Var) -> Var {
        self.activate(x, math::tanh, |y| 1.0 - y * y)
    }

    fn dropout(&mut self, x: Var, rate: f32) -> Var {
        let threshold = (rate * 256.0) as u8;
        let Some(random) = self.random.as_mut().filter(|_| threshold > 0) else { return x };
        let mut y = self.values[x.0].clone();
        let mut dice = vec![0; y.len()];
        random.fill_bytes(&mut dice);
        drop_out(flat_mut(&mut y), &dice, threshold);
        if !self.is_learned(x) {
            return self.constant(y);
        }
        self.record(y, move |mut gradient, _, sink| {
            drop_out(flat_mut(&mut gradient), &dice, threshold);
            sink.add(x, gradient);
        })
    }

    fn add(&mut self, a: Var, b: Var) -> Var {
        self.record(&self.values[a.0] + &self.values[b.0], move |gradient, _, sink| {
            sink.add(a, gradient.clone());
            sink.add(b, gradient);
        })
    }

    fn add_to_each(&mut self, positions: Var, sequences: Var) -> Var {
        let (batch, mut y) = (self.batch, self.values[positions.0].clone());
        add_to_sequences(batch, &mut y, &self.values[sequences.0]);
        self.record(y, move |gradient, _, sink| {
            sink.add(sequences, sum_sequences(batch, &gradient));
            sink.add(positions, gradient);
        })
    }

    fn weigh(&mut self, x: Var, weights: Var) -> Var {
        let scaled = |mut rows: Matrix, weights: &Matrix| {
            rows.rows_mut().into_iter().zip(weights).for_each(|(mut row, &weight)| row *= weight);
            rows
        };
        let learned = self.is_learned(weights);
        self.record(
            scaled(self.values[x.0].clone(), &self.values[weights.0]),
            move |gradient, values, sink| {
                if learned {
                    let slope = |(row, _)| gradient.row(row).dot(&values[x.0].row(row));
                    sink.add(weights, Matrix::from_shape_fn((gradient.nrows(), 1), slope));
                }
                sink.add(x, scaled(gradient, &values[weights.0]));
            },
        )
    }

    fn concat(&mut self, parts: &[Var]) -> Var {
        let mut width = 0;
        let place = |&part: &Var| {
            width += self.values[part.0].ncols();
            (part, width - self.values[part.0].ncols()..width)
        };
        let places: Vec<_> = parts.iter().map(place).collect();
        let mut y = Matrix::zeros((self.values[parts[0].0].nrows(), width));
        for (part, columns) in &places {
            y.slice_mut(s![.., columns.clone()]).assign(&self.values[part.0]);
        }
        self.record(y, move |gradient, values, sink| {
            for (part, columns) in places {
                let mut share = Matrix::zeros(values[part.0].dim());
                share.assign(&gradient.slice(s![.., columns]));
                sink.add(part, share);
            }
        })
    }

    fn softmax_along(&mut self, scores: Var) -> Var {
        let (batch, own, mut y) = (self.batch, self.values.len(), self.values[scores.0].clone());
        batch.sequences.iter().for_each(|rows| _ = math::softmax(&mut flat_mut(&mut y)[rows.clone()]));
        self.record(y, move |mut gradient, values, sink| {
            for rows in &batch.sequences {
                let (gradient, y) =
                    (&mut flat_mut(&mut gradient)[rows.clone()], &flat(&values[own])[rows.clone()]);
                let mean = math::dot(gradient, y);
                gradient.iter_mut().zip(y).for_each(|(gradient, y)| *gradient = (*gradient - mean) * y);
            }
            sink.add(scores, gradient);
        })
    }

    fn sum_pool(&mut self, x: Var) -> Var {
        let batch = self.batch;
        self.record(sum_sequences(batch, &self.values[x.0]), move |gradient, values, sink| {
            let mut input = Matrix::zeros(values[x.0].dim());
            add_to_sequences(batch, &mut input, &gradient);
            sink.add(x, input);
        })
    }

    fn max_pool(&mut self, x: Var) -> Var {
        let (input, sequences) = (&self.values[x.0], &self.batch.sequences);
        let width = input.ncols();
        let mut y = Matrix::from_elem((sequences.len(), width), f32::NEG_INFINITY);
        let mut winners = vec![0_u32; y.len()];
        for ((tops, winners), rows) in
            flat_mut(&mut y).chunks_mut(width).zip(winners.chunks_mut(width)).zip(sequences)
        {
            for row in rows.clone() {
                for ((top, winner), &value) in
                    tops.iter_mut().zip(&mut *winners).zip(&flat(input)[row * width..])
                {
                    (*top, *winner) = if value > *top { (value, row as u32) } else { (*top, *winner) };
                }
            }
        }
        self.record(y, move |gradient, values, sink| {
            let mut input = Matrix::zeros(values[x.0].dim());
            for ((&share, &row), column) in gradient.iter().zip(&winners).zip((0..width).cycle()) {
                input[[row as usize, column]] = share;
            }
            sink.add(x, input);
        })
    }
}
