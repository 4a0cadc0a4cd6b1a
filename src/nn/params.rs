//! Weights, and the layers that point into them.

use std::ops::{Index, IndexMut};

use rand::{RngExt, SeedableRng};

use super::{Matrix, Random};

#[derive(Clone, Copy, Debug)]
pub struct ParamId(pub(super) usize);

#[derive(Clone, Copy, Debug)]
pub struct Linear {
    /// A row for each input.
    pub weight: ParamId,
    pub bias: ParamId,
}

/// A table whose row 0 stays zero: it stands for padding, and for whatever is unknown.
#[derive(Clone, Copy, Debug)]
pub struct Embedding(pub ParamId);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Lstm,
    Gru,
}

impl Cell {
    pub(super) fn gates(self) -> usize {
        match self {
            Self::Lstm => 4,
            Self::Gru => 3,
        }
    }
}

/// A bidirectional layer. Each direction has weights for its input and for its last output, with
/// the gates in ONNX's order.
#[derive(Clone, Copy, Debug)]
pub struct Recurrent {
    pub cell: Cell,
    pub size: usize,
    pub directions: [(Linear, ParamId); 2],
}

#[derive(Clone)]
pub struct Params {
    pub(super) tensors: Vec<Matrix>,
    /// Tables are updated only in the rows that a batch touches.
    pub(super) is_table: Vec<bool>,
    random: Random,
}

impl Params {
    pub fn new(seed: u64) -> Self {
        Self { tensors: Vec::new(), is_table: Vec::new(), random: Random::seed_from_u64(seed) }
    }

    pub fn zeros(&mut self, rows: usize, columns: usize) -> ParamId {
        self.uniform(rows, columns, 0.0)
    }

    pub fn linear(&mut self, inputs: usize, outputs: usize) -> Linear {
        Linear { weight: self.weight(inputs, outputs), bias: self.zeros(1, outputs) }
    }

    /// Rows start small, so that a rare feature adds little noise.
    pub fn embedding(&mut self, rows: usize, width: usize) -> Embedding {
        let table = self.uniform(rows, width, 0.05);
        self[table].row_mut(0).fill(0.0);
        self.is_table[table.0] = true;
        Embedding(table)
    }

    pub fn recurrent(&mut self, cell: Cell, inputs: usize, size: usize) -> Recurrent {
        let directions = [(); 2].map(|()| {
            let input = self.linear(inputs, cell.gates() * size);
            if cell == Cell::Lstm {
                // The forget gate starts open.
                self[input.bias].slice_mut(ndarray::s![.., 2 * size..3 * size]).fill(1.0);
            }
            (input, self.weight(size, cell.gates() * size))
        });
        Recurrent { cell, size, directions }
    }

    fn weight(&mut self, inputs: usize, outputs: usize) -> ParamId {
        self.uniform(inputs, outputs, (inputs as f32).sqrt().recip())
    }

    fn uniform(&mut self, rows: usize, columns: usize, bound: f32) -> ParamId {
        let draw = || bound * (2.0 * self.random.random::<f32>() - 1.0);
        self.tensors.push(Matrix::from_shape_simple_fn((rows, columns), draw));
        self.is_table.push(false);
        ParamId(self.tensors.len() - 1)
    }
}

impl Index<ParamId> for Params {
    type Output = Matrix;

    fn index(&self, id: ParamId) -> &Matrix {
        &self.tensors[id.0]
    }
}

impl IndexMut<ParamId> for Params {
    fn index_mut(&mut self, id: ParamId) -> &mut Matrix {
        &mut self.tensors[id.0]
    }
}

/// The gradient of each tensor of a [`Params`].
pub(super) struct Gradients {
    pub tensors: Vec<Matrix>,
    /// For each table, the rows that are not zero, with repeats.
    pub touched: Vec<Vec<u32>>,
}

impl Gradients {
    pub fn for_params(params: &Params) -> Self {
        let tensors: Vec<_> = params.tensors.iter().map(|tensor| Matrix::zeros(tensor.dim())).collect();
        Self { touched: vec![Vec::new(); tensors.len()], tensors }
    }
}
