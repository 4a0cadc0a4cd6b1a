//! Matrix products in int8, which are nearly all of an encoder's arithmetic.
//!
//! Activations get one scale a row and the sums are integers, so that no message's numbers depend on
//! another's.

use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use super::kernels::QUANTIZED_ZERO;
use super::{Graph, Output, Session};
use crate::archive::raw;
use crate::error::Result;
use crate::math::{self, vectorized};

/// Without VNNI, x86 sums two products in sixteen bits, which weights of eight bits would overflow.
const LARGEST_WEIGHT: f32 = 63.0;

/// Rows of a byte a number, each with its own scale.
pub struct QuantizedRows {
    bytes: Vec<u8>,
    steps: Vec<f32>,
    width: usize,
}

impl QuantizedRows {
    pub fn with_capacity(rows: usize, width: usize) -> Self {
        Self { bytes: Vec::with_capacity(rows * width), steps: Vec::with_capacity(rows), width }
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Adds whole rows.
    pub fn extend(&mut self, rows: &[f32]) {
        let start = self.bytes.len();
        self.bytes.resize(start + rows.len(), 0);
        let pairs = rows.chunks(self.width).zip(self.bytes[start..].chunks_mut(self.width));
        self.steps.extend(pairs.map(|(row, bytes)| math::quantize(row, QUANTIZED_ZERO, bytes)));
    }

    pub fn row(&self, row: usize) -> impl Iterator<Item = f32> {
        let bytes = self.bytes[row * self.width..][..self.width].iter();
        bytes.map(move |&byte| (f32::from(byte) - f32::from(QUANTIZED_ZERO)) * self.steps[row])
    }
}

/// A weight matrix, as it is stored: a graph that multiplies by it, and a scale for each output.
#[derive(Serialize, Deserialize)]
pub struct StoredProduct {
    #[serde(with = "raw")]
    graph: Vec<u8>,
    #[serde(with = "raw")]
    steps: Vec<f32>,
}

impl StoredProduct {
    /// `weights` has a row for each output.
    pub fn new(weights: ArrayView2<f32>) -> Self {
        let largest =
            weights.rows().into_iter().map(|row| row.fold(1e-12_f32, |most, weight| most.max(weight.abs())));
        let steps: Vec<_> = largest.map(|largest| largest / LARGEST_WEIGHT).collect();
        let columns = weights.t().into_iter().zip(steps.iter().cycle());
        let columns: Vec<_> = columns.map(|(weight, step)| (weight / step).round() as i8).collect();
        let mut graph = Graph::default();
        let inputs = [
            graph.input::<u8>("rows"),
            graph.constant(&[weights.ncols(), weights.nrows()], &columns),
            graph.constant(&[], &[QUANTIZED_ZERO]),
        ];
        let sums = graph.op("MatMulInteger", &inputs);
        graph.output_of::<i32>("sums", sums);
        Self { graph: graph.into_bytes(), steps }
    }

    pub fn loaded(self) -> Result<Product> {
        Ok(Product { session: Session::with_narrow_weights(&self.graph)?, steps: self.steps })
    }
}

pub struct Product {
    session: Session,
    steps: Vec<f32>,
}

impl Product {
    pub fn outputs(&self) -> usize {
        self.steps.len()
    }

    pub fn of(&self, rows: &QuantizedRows) -> Result<Sums<'_>> {
        let integers = self.session.run_on_bytes([rows.len(), rows.width], &rows.bytes)?;
        Ok(Sums { integers, row_steps: rows.steps.clone(), column_steps: &self.steps })
    }
}

/// A product that is still in integers. Its reader scales each row as it needs it, in the first-level cache.
pub struct Sums<'a> {
    integers: Output,
    row_steps: Vec<f32>,
    column_steps: &'a [f32],
}

impl Sums<'_> {
    /// For each row in turn, a function that adds it to a target.
    pub fn rows(&self) -> Result<impl Iterator<Item = impl Fn(&mut [f32])>> {
        let rows = self.integers.integers()?.chunks(self.column_steps.len()).zip(&self.row_steps);
        Ok(rows.map(move |(sums, &step)| {
            move |target: &mut [f32]| add_sums(target, sums, step, self.column_steps)
        }))
    }
}

vectorized! {
    fn add_sums(target: &mut [f32], sums: &[i32], row_step: f32, column_steps: &[f32]) {
        for ((target, &sum), step) in target.iter_mut().zip(sums).zip(column_steps) {
            *target += sum as f32 * step * row_step;
        }
    }
}
