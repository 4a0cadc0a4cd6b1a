//! Vectors that are kept only to be compared with, at a byte for each number.

use serde::{Deserialize, Serialize};

use crate::archive::raw;
use crate::math::{self, vectorized};

#[derive(Default, Serialize, Deserialize)]
pub struct ByteRows {
    #[serde(with = "raw")]
    steps: Vec<f32>,
    #[serde(with = "raw")]
    bytes: Vec<u8>,
}

impl ByteRows {
    pub fn of(row: &[f32]) -> Self {
        let mut rows = Self::default();
        rows.push(row);
        rows
    }

    pub fn push(&mut self, row: &[f32]) {
        let start = self.bytes.len();
        self.bytes.resize(start + row.len(), 0);
        self.steps.push(math::quantize(row, 0, &mut self.bytes[start..]));
    }

    /// Each row's product with each of `others`, of which the rows change fastest.
    pub fn products(&self, others: &Self) -> Vec<f32> {
        let mut products = Vec::with_capacity(self.steps.len() * others.steps.len());
        let width = self.bytes.len() / self.steps.len().max(1);
        for (other, step) in others.bytes.chunks(width.max(1)).zip(&others.steps) {
            push_products(self, other, *step, &mut products);
        }
        products
    }
}

vectorized! {
    fn push_products(rows: &ByteRows, other: &[u8], other_step: f32, products: &mut Vec<f32>) {
        for (row, step) in rows.bytes.chunks_exact(other.len()).zip(&rows.steps) {
            let mut sum = 0_i32;
            for (a, b) in row.iter().zip(other) {
                sum += i32::from(a.cast_signed()) * i32::from(b.cast_signed());
            }
            products.push(sum as f32 * step * other_step);
        }
    }
}

vectorized! {
    pub fn likeness(bytes: &[u8], vector: &[f32]) -> f32 {
        let mut widened = [0.0; 128];
        let mut total = 0.0;
        for (bytes, vector) in bytes.chunks(widened.len()).zip(vector.chunks(widened.len())) {
            widened.iter_mut().zip(bytes).for_each(|(wide, byte)| *wide = byte.cast_signed().into());
            total += math::dot(&widened[..bytes.len()], vector);
        }
        total
    }
}
