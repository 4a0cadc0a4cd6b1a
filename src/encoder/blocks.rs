//! A checkpoint's layers in floats, on their way to being quantised.

use itertools::{Itertools, iproduct};
use ndarray::{Array1, Array2, Axis};

use super::checkpoint::Checkpoint;
use super::layers::{Block, Mixer, Norm, Shard};
use crate::error::Result;
use crate::onnx::StoredProduct;

/// The most cores that one short message can use. More shards would make for smaller, slower products.
const SHARDS: usize = 2;

/// Half of a layer. Its units are heads or neurons, and each matrix has a row for each output.
pub struct FloatBlock {
    pub mixer: Mixer,
    pub up: Array2<f32>,
    pub up_bias: Array1<f32>,
    pub down: Array2<f32>,
    pub norm: Norm,
    /// The inputs of the start and end marks, if they are fixed; else no rows.
    pub marks: Array2<f32>,
}

impl FloatBlock {
    /// The block at `index`, where each layer has attention and then its feed-forward part.
    pub fn read(Checkpoint { config, tensors, .. }: &Checkpoint, index: usize) -> Result<Self> {
        let width = config.hidden_size;
        let (mixer, inner, ups, output) = if index.is_multiple_of(2) {
            let parts = &["attention.self.query", "attention.self.key", "attention.self.value"][..];
            (
                Mixer::Attention { head_size: width / config.num_attention_heads },
                width,
                parts,
                "attention.output",
            )
        } else {
            let mixer = if config.hidden_act == "relu" { Mixer::Relu } else { Mixer::Gelu };
            (mixer, config.intermediate_size, &["intermediate.dense"][..], "output")
        };
        let name = |owner: &str, part: &str| format!("encoder.layer.{}.{owner}.{part}", index / 2);
        let vector = |part| tensors.get(&name(output, part), width);
        let (mut up, mut up_bias) = (Array2::zeros((0, width)), Vec::new());
        for owner in ups {
            let weights = tensors.matrix(&name(owner, "weight"), (inner, width))?;
            up.append(Axis(0), weights.view()).expect("the widths are equal");
            up_bias.extend(tensors.get(&name(owner, "bias"), inner)?);
        }
        Ok(Self {
            mixer,
            up,
            up_bias: up_bias.into(),
            down: tensors.matrix(&name(output, "dense.weight"), (width, inner))?,
            norm: Norm {
                bias: vector("dense.bias")?,
                gain: vector("LayerNorm.weight")?,
                shift: vector("LayerNorm.bias")?,
                epsilon: config.layer_norm_eps,
            },
            marks: Array2::zeros((0, width)),
        })
    }

    /// The columns of `down` that one unit has.
    pub fn unit_size(&self) -> usize {
        if let Mixer::Attention { head_size } = self.mixer { head_size } else { 1 }
    }

    pub fn units(&self) -> usize {
        self.down.ncols() / self.unit_size()
    }

    pub fn columns(&self, units: &[usize]) -> Vec<usize> {
        iproduct!(units, 0..self.unit_size()).map(|(unit, at)| unit * self.unit_size() + at).collect()
    }

    /// The block, with only these units.
    pub fn quantized(&self, units: &[usize]) -> Block<StoredProduct> {
        let shard = |units: &[usize]| {
            let (columns, sections) = (self.columns(units), (0..self.up.nrows()).step_by(self.down.ncols()));
            let rows = iproduct!(sections, &columns).map(|(section, column)| section + column).collect_vec();
            let up = self.up.select(Axis(0), &rows);
            Shard {
                up: StoredProduct::new(up.view()),
                up_bias: self.up_bias.select(Axis(0), &rows).to_vec(),
                marks: self.marks.dot(&up.t()).into_iter().collect(),
                down: StoredProduct::new(self.down.select(Axis(1), &columns).view()),
            }
        };
        let shards = units.chunks(units.len().div_ceil(SHARDS).max(1)).map(shard).collect();
        Block { mixer: self.mixer, shards, norm: self.norm.clone() }
    }

    pub fn whole(&self) -> Block<StoredProduct> {
        self.quantized(&(0..self.units()).collect_vec())
    }
}
