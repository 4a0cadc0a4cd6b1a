//! BERT's layers, run over packed word pieces.
//!
//! A layer is two blocks, and each block is cut into shards of whole heads or neurons. Shards need
//! nothing from each other, and their outputs are added in order, so it changes no bit whether they
//! run side by side or in turn.

use serde::{Deserialize, Serialize};

use crate::archive::raw;
use crate::cores;
use crate::error::Result;
use crate::math::{self, vectorized};
use crate::onnx::{Product, QuantizedRows, StoredProduct};

/// `P` is a product, as it is stored or loaded.
#[derive(Serialize, Deserialize)]
pub struct Layers<P = Product> {
    pub blocks: Vec<Block<P>>,
    /// Whether attention has constants for the start and end marks, which are then not fed in.
    pub has_fixed_marks: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Block<P = Product> {
    pub mixer: Mixer,
    pub shards: Vec<Shard<P>>,
    pub norm: Norm,
}

/// What lies between a block's two products.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Mixer {
    Attention { head_size: usize },
    Gelu,
    Relu,
}

#[derive(Serialize, Deserialize)]
pub struct Shard<P> {
    /// For attention, it gives queries, keys and values side by side.
    pub up: P,
    #[serde(with = "raw")]
    pub up_bias: Vec<f32>,
    /// Rows such as `up` gives, that every piece attends to.
    #[serde(with = "raw")]
    pub marks: Vec<f32>,
    pub down: P,
}

/// A layer norm, and the bias that is added before it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Norm {
    #[serde(with = "raw")]
    pub bias: Vec<f32>,
    #[serde(with = "raw")]
    pub gain: Vec<f32>,
    #[serde(with = "raw")]
    pub shift: Vec<f32>,
    pub epsilon: f32,
}

impl Layers<StoredProduct> {
    pub fn loaded(self) -> Result<Layers> {
        let blocks = self.blocks.into_iter().map(Block::loaded).collect::<Result<_>>()?;
        Ok(Layers { blocks, has_fixed_marks: self.has_fixed_marks })
    }
}

impl Layers {
    /// `vectors` has the rows of sequences of these `lengths`, end to end.
    pub fn apply(&self, vectors: &mut [f32], lengths: &[usize]) -> Result<()> {
        cores::with_idle(|| self.blocks.iter().try_for_each(|block| block.apply(vectors, lengths).map(drop)))
    }
}

impl Block<StoredProduct> {
    pub fn loaded(self) -> Result<Block> {
        let load = |Shard { up, up_bias, marks, down }: Shard<StoredProduct>| {
            Ok(Shard { up: up.loaded()?, up_bias, marks, down: down.loaded()? })
        };
        let shards = self.shards.into_iter().map(load).collect::<Result<_>>()?;
        Ok(Block { mixer: self.mixer, shards, norm: self.norm })
    }
}

impl Block {
    /// Returns what each shard's heads or neurons gave.
    pub fn apply(&self, vectors: &mut [f32], lengths: &[usize]) -> Result<Vec<QuantizedRows>> {
        let width = self.norm.gain.len();
        let mut input = QuantizedRows::with_capacity(vectors.len() / width, width);
        input.extend(vectors);
        let outputs = cores::map(&self.shards, |shard| {
            let mixed = match self.mixer {
                Mixer::Attention { head_size } => shard.attend(&input, lengths, head_size),
                Mixer::Gelu => shard.activate(&input, gelu),
                Mixer::Relu => shard.activate(&input, relu),
            }?;
            Ok((shard.down.of(&mixed)?, mixed))
        });
        let (sums, mixed): (Vec<_>, _) = outputs.into_iter().collect::<Result<_>>()?;
        let mut shards = sums.iter().map(|sums| sums.rows()).collect::<Result<Vec<_>>>()?;
        for vector in vectors.chunks_mut(width) {
            shards.iter_mut().filter_map(Iterator::next).for_each(|add_to| add_to(vector));
            normalize(vector, &self.norm);
        }
        Ok(mixed)
    }
}

impl Shard<Product> {
    fn attend(&self, input: &QuantizedRows, lengths: &[usize], head_size: usize) -> Result<QuantizedRows> {
        let (sums, stride) = (self.up.of(input)?, self.up.outputs());
        let (mut rows, width) = (sums.rows()?, stride / 3);
        let mut mixed = QuantizedRows::with_capacity(input.len(), width);
        let (mut packed, mut context) = (self.marks.clone(), Vec::new());
        for &length in lengths {
            packed.truncate(self.marks.len());
            packed.resize(self.marks.len() + length * stride, 0.0);
            packed[self.marks.len()..]
                .chunks_mut(stride)
                .zip(&mut rows)
                .for_each(|(row, add_to)| add_to(row));
            context.resize(length * width, 0.0);
            math::attend(&packed, &self.up_bias, width / head_size, &mut context);
            mixed.extend(&context);
        }
        Ok(mixed)
    }

    fn activate(&self, input: &QuantizedRows, function: fn(&mut [f32])) -> Result<QuantizedRows> {
        let (sums, mut row) = (self.up.of(input)?, self.up_bias.clone());
        let mut mixed = QuantizedRows::with_capacity(input.len(), row.len());
        for add_to in sums.rows()? {
            row.copy_from_slice(&self.up_bias);
            add_to(&mut row);
            function(&mut row);
            mixed.extend(&row);
        }
        Ok(mixed)
    }
}

vectorized! {
    /// The normal distribution is a minimax polynomial here. GELU then errs by under 0.001, which is far less
    /// than rounding to a byte does.
    fn gelu(values: &mut [f32]) {
        const REACH: f32 = 3.75;
        const ODD_TERMS: [f32; 6] = [0.396_304_5, -6.238_512e-2, 7.772_715_5e-3, -6.053_197e-4, 2.601_607e-5, -4.670_054e-7];
        for x in values {
            let near = math::larger(-math::larger(-*x, -REACH), -REACH);
            let series = ODD_TERMS.into_iter().rev().reduce(|sum, term| sum * (near * near) + term);
            *x *= 0.5 + near * series.unwrap_or_default();
        }
    }

    fn relu(values: &mut [f32]) {
        for x in values {
            *x = math::larger(*x, 0.0);
        }
    }

    fn normalize(vector: &mut [f32], norm: &Norm) {
        math::add_scaled(vector, 1.0, &norm.bias);
        let count = vector.len() as f32;
        let mean = math::sum(vector) / count;
        vector.iter_mut().for_each(|x| *x -= mean);
        let scale = (math::dot(vector, vector) / count + norm.epsilon).sqrt().recip();
        for ((x, gain), shift) in vector.iter_mut().zip(&norm.gain).zip(&norm.shift) {
            *x = *x * scale * gain + shift;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gelu_is_near_the_exact_one() {
        let inputs = [-30.0, -3.0, -2.0, -1.0, -0.5, 0.0, 0.5, 1.0, 2.0, 3.0, 30.0];
        let exact =
            [0.0, -0.00405, -0.0455, -0.15866, -0.15427, 0.0, 0.34573, 0.84134, 1.9545, 2.99595, 30.0];
        let mut outputs = inputs;
        gelu(&mut outputs);
        for (output, exact) in outputs.into_iter().zip(exact) {
            assert!((output - exact).abs() < 0.001, "{output} for {exact}");
        }
    }
}
