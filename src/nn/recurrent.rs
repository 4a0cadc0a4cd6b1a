//! One direction of an LSTM or a GRU, with ONNX's equations, and its gradient.

use std::ops::Range;

use ndarray::linalg::general_mat_mul;

use super::{Cell, Matrix, ParamId, Tape, Var, flat, flat_mut};
use crate::math::{self, sigmoid, tanh, vectorized};

/// What a step leaves for the way back, in blocks of the layer's size: an LSTM's four gates, its
/// old memory and the `tanh` of its new; a GRU's three gates and its recurrent candidate term.
const SAVED_BLOCKS: usize = 6;

struct Pass<'a> {
    cell: Cell,
    size: usize,
    sequences: &'a [Range<usize>],
    reversed: bool,
    /// For each position, the output of the step before.
    previous: Matrix,
    saved: Matrix,
}

/// `gates` is the input's share of every gate; `hidden` gives the last output's share.
pub(super) fn record(tape: &mut Tape, gates: Var, cell: Cell, hidden: ParamId, reversed: bool) -> Var {
    let weights = &tape.params[hidden];
    let (rows, size) = (tape.values[gates.0].nrows(), weights.nrows());
    let (previous, saved) = (Matrix::zeros((rows, size)), Matrix::zeros((rows, SAVED_BLOCKS * size)));
    let mut pass = Pass { cell, size, sequences: &tape.batch.sequences, reversed, previous, saved };
    let outputs = forward(&mut pass, flat(&tape.values[gates.0]), flat(weights));
    tape.record(outputs, move |gradient, _, sink| {
        let (of_input, of_hidden) =
            backward(&pass, flat(&gradient), flat(&weights.t().as_standard_layout().into_owned()));
        general_mat_mul(1.0, &pass.previous.t(), &of_hidden, 1.0, &mut sink.params.tensors[hidden.0]);
        sink.add(gates, of_input);
    })
}

fn steps(rows: &Range<usize>, reversed: bool) -> impl Iterator<Item = usize> {
    (0..rows.len()).map(move |step| if reversed { rows.end - 1 - step } else { rows.start + step })
}

#[inline(always)]
fn blocks<const N: usize>(values: &[f32], size: usize) -> [&[f32]; N] {
    std::array::from_fn(|block| &values[block * size..][..size])
}

#[inline(always)]
fn blocks_mut<const N: usize>(mut values: &mut [f32], size: usize) -> [&mut [f32]; N] {
    std::array::from_fn(|_| values.split_off_mut(..size).expect("room for every block"))
}

vectorized! {
    fn forward(pass: &mut Pass, inputs: &[f32], weights: &[f32]) -> Matrix {
        let (size, width) = (pass.size, pass.size * pass.cell.gates());
        let mut outputs = Matrix::zeros(pass.previous.dim());
        let mut recurrent = vec![0.0; width];
        for rows in pass.sequences {
            let (mut output, mut memory) = (vec![0.0; size], vec![0.0; size]);
            for (row, step) in steps(rows, pass.reversed).zip(0..) {
                flat_mut(&mut pass.previous)[row * size..][..size].copy_from_slice(&output);
                recurrent.fill(0.0);
                if step > 0 {
                    math::add_rows(&mut recurrent, &output, weights, width);
                }
                let input = &inputs[row * width..][..width];
                let saved = &mut flat_mut(&mut pass.saved)[row * SAVED_BLOCKS * size..];
                // Every gate but the last is a sigmoid of the two shares.
                for ((gate, input), recurrent) in saved[..width - size].iter_mut().zip(input).zip(&recurrent) {
                    *gate = sigmoid(input + recurrent);
                }
                let last = (&input[width - size..][..size], &recurrent[width - size..][..size]);
                match pass.cell {
                    Cell::Lstm => lstm_step(last, blocks_mut(saved, size), &mut memory, &mut output),
                    Cell::Gru => gru_step(last, blocks_mut(saved, size), &mut output),
                }
                flat_mut(&mut outputs)[row * size..][..size].copy_from_slice(&output);
            }
        }
        outputs
    }

    /// The gradients of the input's share of the gates, and of the last output's share.
    fn backward(pass: &Pass, gradient: &[f32], transposed: &[f32]) -> (Matrix, Matrix) {
        let (size, width) = (pass.size, pass.size * pass.cell.gates());
        let mut of_inputs = Matrix::zeros((pass.previous.nrows(), width));
        let mut of_hiddens = of_inputs.clone();
        for rows in pass.sequences {
            let (mut of_output, mut of_memory) = (vec![0.0; size], vec![0.0; size]);
            for (row, steps_left) in steps(rows, !pass.reversed).zip((0..rows.len()).rev()) {
                math::add_scaled(&mut of_output, 1.0, &gradient[row * size..]);
                let saved = &flat(&pass.saved)[row * SAVED_BLOCKS * size..];
                let of_input = &mut flat_mut(&mut of_inputs)[row * width..][..width];
                let of_hidden = &mut flat_mut(&mut of_hiddens)[row * width..][..width];
                match pass.cell {
                    Cell::Lstm => {
                        lstm_step_back(blocks(saved, size), &mut of_output, &mut of_memory, blocks_mut(of_input, size));
                        of_hidden.copy_from_slice(of_input);
                    }
                    Cell::Gru => {
                        let previous = &flat(&pass.previous)[row * size..][..size];
                        gru_step_back(blocks(saved, size), previous, &mut of_output, blocks_mut(of_input, size));
                        of_hidden.copy_from_slice(of_input);
                        of_hidden[2 * size..].iter_mut().zip(&saved[size..]).for_each(|(slope, reset)| *slope *= reset);
                    }
                }
                if steps_left > 0 {
                    math::add_rows(&mut of_output, of_hidden, transposed, size);
                }
            }
        }
        (of_inputs, of_hiddens)
    }
}

#[inline(always)]
fn lstm_step(
    (input, recurrent): (&[f32], &[f32]),
    saved: [&mut [f32]; 6],
    memory: &mut [f32],
    output: &mut [f32],
) {
    let [write, read, keep, candidate, old_memory, squashed] = saved;
    for j in 0..output.len() {
        candidate[j] = tanh(input[j] + recurrent[j]);
        old_memory[j] = memory[j];
        memory[j] = keep[j] * memory[j] + write[j] * candidate[j];
        squashed[j] = tanh(memory[j]);
        output[j] = read[j] * squashed[j];
    }
}

/// Leaves in `of_output` what reaches the last output other than through the gates: nothing.
#[inline(always)]
fn lstm_step_back(
    saved: [&[f32]; 6],
    of_output: &mut [f32],
    of_memory: &mut [f32],
    of_gates: [&mut [f32]; 4],
) {
    let [write, read, keep, candidate, old_memory, squashed] = saved;
    let [of_write, of_read, of_keep, of_candidate] = of_gates;
    for j in 0..of_output.len() {
        let memory = of_memory[j] + of_output[j] * read[j] * (1.0 - squashed[j] * squashed[j]);
        of_write[j] = memory * candidate[j] * write[j] * (1.0 - write[j]);
        of_read[j] = of_output[j] * squashed[j] * read[j] * (1.0 - read[j]);
        of_keep[j] = memory * old_memory[j] * keep[j] * (1.0 - keep[j]);
        of_candidate[j] = memory * write[j] * (1.0 - candidate[j] * candidate[j]);
        of_memory[j] = memory * keep[j];
        of_output[j] = 0.0;
    }
}

#[inline(always)]
fn gru_step((input, recurrent): (&[f32], &[f32]), saved: [&mut [f32]; 4], output: &mut [f32]) {
    let [keep, reset, candidate, recalled] = saved;
    for j in 0..output.len() {
        recalled[j] = recurrent[j];
        candidate[j] = tanh(input[j] + reset[j] * recurrent[j]);
        output[j] = candidate[j] + keep[j] * (output[j] - candidate[j]);
    }
}

/// Leaves in `of_output` what reaches the last output other than through the gates.
#[inline(always)]
fn gru_step_back(saved: [&[f32]; 4], previous: &[f32], of_output: &mut [f32], of_gates: [&mut [f32]; 3]) {
    let [keep, reset, candidate, recalled] = saved;
    let [of_keep, of_reset, of_candidate] = of_gates;
    for j in 0..of_output.len() {
        of_candidate[j] = of_output[j] * (1.0 - keep[j]) * (1.0 - candidate[j] * candidate[j]);
        of_keep[j] = of_output[j] * (previous[j] - candidate[j]) * keep[j] * (1.0 - keep[j]);
        of_reset[j] = of_candidate[j] * recalled[j] * reset[j] * (1.0 - reset[j]);
        of_output[j] *= keep[j];
    }
}
