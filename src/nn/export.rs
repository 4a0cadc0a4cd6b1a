//! Writes a network as an ONNX graph. Values are `[sequences, positions, width]`, padded with
//! zeros on the way in; a pooled value has one position.

use super::batch::{LENGTHS, MASK};
use super::{Cell, Embedding, Linear, Matrix, Ops, Params, Recurrent, flat};
use crate::onnx::{Attribute, Graph, Wire};

pub struct Export<'a> {
    pub graph: &'a mut Graph,
    pub params: &'a Params,
}

impl Export<'_> {
    fn matrix(&mut self, matrix: &Matrix) -> Wire {
        self.graph.constant(matrix.shape(), flat(matrix))
    }

    fn zero_padding(&mut self, x: Wire) -> Wire {
        let mask = self.positions(MASK);
        self.weigh(x, mask)
    }

    /// Makes the padding lose every comparison.
    fn sink_padding(&mut self, x: Wire) -> Wire {
        let (mask, one, depth) =
            (self.positions(MASK), self.graph.vector(&[1.0_f32]), self.graph.vector(&[1e9_f32]));
        let padding = self.graph.op("Sub", &[mask, one]);
        let penalty = self.graph.op("Mul", &[padding, depth]);
        self.add(x, penalty)
    }

    fn transpose(&mut self, x: Wire, order: &[i64]) -> Wire {
        self.graph.op_with("Transpose", &[x], &[("perm", Attribute::Ints(order))])
    }
}

impl Graph {
    /// The sum of `values`, times `weight`.
    pub fn scaled_sum(&mut self, values: &[Wire], weight: f32) -> Wire {
        let (sum, weight) = (self.op("Sum", values), self.vector(&[weight]));
        self.op("Mul", &[sum, weight])
    }
}

impl Ops for Export<'_> {
    type Value = Wire;

    fn positions(&mut self, name: &str) -> Wire {
        self.graph.input::<f32>(name)
    }

    fn sequences(&mut self, name: &str) -> Wire {
        self.graph.input::<f32>(name)
    }

    fn embed(&mut self, Embedding(table): Embedding, name: &str) -> Wire {
        let (table, ids) = (&self.params[table], self.graph.input::<i64>(name));
        let (rows, steps) = self.graph.embedding(flat(table), table.ncols(), ids);
        // One small product for each position both scales its rows and sums them.
        let steps = self.graph.op_along("Reshape", steps, &[0, 0, 1, -1]);
        let sum = self.graph.op("MatMul", &[steps, rows]);
        self.graph.op_along("Squeeze", sum, &[2])
    }

    fn linear(&mut self, x: Wire, layer: Linear) -> Wire {
        let (weight, bias) = (self.matrix(&self.params[layer.weight]), self.matrix(&self.params[layer.bias]));
        let product = self.graph.op("MatMul", &[x, weight]);
        self.add(product, bias)
    }

    fn recurrent(&mut self, x: Wire, Recurrent { cell, size, directions }: Recurrent) -> Wire {
        let (params, gates) = (self.params, cell.gates() * size);
        let mut both = |matrices: [&Matrix; 2]| {
            let values: Vec<f32> =
                matrices.iter().flat_map(|matrix| matrix.t().into_iter().copied()).collect();
            self.graph.constant(&[2, gates, matrices[0].nrows()], &values)
        };
        let weights = both(directions.map(|(input, _)| &params[input.weight]));
        let recurrence = both(directions.map(|(_, hidden)| &params[hidden]));
        // ONNX has a second bias, for the recurrent share.
        let biases = directions.map(|(input, _)| [flat(&params[input.bias]), &vec![0.0; gates]].concat());
        let biases = self.graph.constant(&[2, 2 * gates], &biases.concat());
        let lengths = self.graph.input::<i64>(LENGTHS);
        let inputs =
            [self.transpose(x, &[1, 0, 2]), weights, recurrence, biases, self.graph.cast::<i32>(lengths)];
        let mut attributes = vec![
            ("direction", Attribute::Text("bidirectional")),
            ("hidden_size", Attribute::Int(size as i64)),
        ];
        attributes.extend((cell == Cell::Gru).then_some(("linear_before_reset", Attribute::Int(1))));
        let steps = self.graph.op_with(if cell == Cell::Gru { "GRU" } else { "LSTM" }, &inputs, &attributes);
        let steps = self.transpose(steps, &[2, 0, 1, 3]);
        self.graph.op_along("Reshape", steps, &[0, 0, -1])
    }

    fn window(&mut self, x: Wire, dilation: usize) -> Wire {
        let (x, reach) = (self.zero_padding(x), dilation as i64);
        let padded = self.graph.op_along("Pad", x, &[0, reach, 0, 0, reach, 0]);
        let [before, after] = [(0, -2 * reach), (2 * reach, i64::MAX)].map(|(start, end)| {
            let [start, end, axis] = [start, end, 1].map(|number| self.graph.vector(&[number]));
            self.graph.op("Slice", &[padded, start, end, axis])
        });
        self.concat(&[before, x, after])
    }

    fn relu(&mut self, x: Wire) -> Wire {
        self.graph.op("Relu", &[x])
    }

    fn tanh(&mut self, x: Wire) -> Wire {
        self.graph.op("Tanh", &[x])
    }

    fn dropout(&mut self, x: Wire, _: f32) -> Wire {
        x
    }

    fn add(&mut self, a: Wire, b: Wire) -> Wire {
        self.graph.op("Add", &[a, b])
    }

    fn add_to_each(&mut self, positions: Wire, sequences: Wire) -> Wire {
        self.add(positions, sequences)
    }

    fn weigh(&mut self, x: Wire, weights: Wire) -> Wire {
        self.graph.op("Mul", &[x, weights])
    }

    fn concat(&mut self, parts: &[Wire]) -> Wire {
        self.graph.op_with("Concat", parts, &[("axis", Attribute::Int(2))])
    }

    fn softmax_along(&mut self, scores: Wire) -> Wire {
        let scores = self.sink_padding(scores);
        self.graph.op_with("Softmax", &[scores], &[("axis", Attribute::Int(1))])
    }

    fn sum_pool(&mut self, x: Wire) -> Wire {
        let x = self.zero_padding(x);
        // `ReduceSum` promises no order, so padding could change a message's last bits.
        let (along, last) = (self.graph.constant(&[], &[1_i64]), self.graph.vector(&[-1_i64]));
        let running = self.graph.op("CumSum", &[x, along]);
        self.graph.op_with("Gather", &[running, last], &[("axis", Attribute::Int(1))])
    }

    fn max_pool(&mut self, x: Wire) -> Wire {
        let x = self.sink_padding(x);
        self.graph.op_along("ReduceMax", x, &[1])
    }
}
