//! BERT as an ONNX graph over packed word pieces, with int8 products.
//!
//! Activations get one scale a row, so that no message's numbers depend on another's.

use super::checkpoint::{BertConfig, Checkpoint};
use super::tensors::Tensors;
use crate::error::Result;
use crate::math;
use crate::onnx::{Attribute, Graph, PACKED_ATTENTION, QUANTIZE_ROWS, QUANTIZED_ZERO, Wire};

pub const IDS: &str = "ids";
pub const POSITIONS: &str = "positions";
pub const VECTORS: &str = "vectors";
pub const LENGTHS: &str = "lengths";

/// From `IDS` and `POSITIONS` to a vector for each piece.
pub fn embeddings(checkpoint: &Checkpoint) -> Result<Vec<u8>> {
    write(checkpoint, |writer| writer.embeddings(checkpoint.first_position))
}

/// From such `VECTORS` and `LENGTHS` to the output of the first `count` layers.
pub fn layers(checkpoint: &Checkpoint, count: usize) -> Result<Vec<u8>> {
    write(checkpoint, |writer| {
        let input = writer.graph.input::<f32>(VECTORS);
        (0..count.min(checkpoint.config.num_hidden_layers))
            .try_fold(input, |hidden, layer| writer.layer(hidden, &format!("encoder.layer.{layer}")))
    })
}

fn write<'a>(
    checkpoint: &'a Checkpoint,
    body: impl FnOnce(&mut Writer<'a>) -> Result<Wire>,
) -> Result<Vec<u8>> {
    let mut writer =
        Writer { graph: Graph::default(), tensors: &checkpoint.tensors, config: &checkpoint.config };
    let output = body(&mut writer)?;
    writer.graph.output("output", output);
    Ok(writer.graph.into_bytes())
}

struct Writer<'a> {
    graph: Graph,
    tensors: &'a Tensors,
    config: &'a BertConfig,
}

impl Writer<'_> {
    fn embeddings(&mut self, first_position: usize) -> Result<Wire> {
        let width = self.config.hidden_size;
        let table = |name| self.tensors.get(&format!("embeddings.{name}_embeddings.weight"), width);
        let (words, mut places) = (table("word")?, table("position")?);
        places.drain(..places.len().min(first_position * width));
        // Every piece is of the first segment, and of the first task.
        for kind in std::iter::once("token_type").chain(self.config.use_task_id.then_some("task_type")) {
            let first = table(kind)?;
            places.chunks_mut(width).for_each(|place| math::add_scaled(place, 1.0, &first));
        }
        let (ids, positions) = (self.graph.input::<i64>(IDS), self.graph.input::<i64>(POSITIONS));
        let (words, steps) = self.graph.embedding(&words, width, ids);
        let words = self.graph.op("Mul", &[words, steps]);

        let places = self.graph.constant(&[places.len() / width, width], &places);
        let places = self.graph.op("Gather", &[places, positions]);
        self.add_and_normalize(words, places, Wire::default(), "embeddings")
    }

    fn layer(&mut self, input: Wire, name: &str) -> Result<Wire> {
        let BertConfig { hidden_size: width, intermediate_size: inner, num_attention_heads: heads, .. } =
            *self.config;
        let projections = ["query", "key", "value"].map(|part| format!("{name}.attention.self.{part}"));
        let (packed, bias) = self.product(input, &projections, (width, width))?;
        let (lengths, heads) = (self.graph.input::<i64>(LENGTHS), self.graph.constant(&[], &[heads as i64]));
        let context = self.graph.op(PACKED_ATTENTION, &[packed, bias, lengths, heads]);
        let (mixed, bias) =
            self.product(context, &[format!("{name}.attention.output.dense")], (width, width))?;
        let attended = self.add_and_normalize(mixed, input, bias, &format!("{name}.attention.output"))?;

        let (wide, bias) = self.product(attended, &[format!("{name}.intermediate.dense")], (width, inner))?;
        let activated = if self.config.hidden_act == "relu" {
            let biased = self.graph.op("Add", &[wide, bias]);
            self.graph.op("Relu", &[biased])
        } else {
            self.graph.op("com.microsoft:BiasGelu", &[wide, bias])
        };
        let (narrow, bias) = self.product(activated, &[format!("{name}.output.dense")], (inner, width))?;
        self.add_and_normalize(narrow, attended, bias, &format!("{name}.output"))
    }

    /// `input` times the named layers side by side, and their bias, which the next operator adds.
    fn product(
        &mut self,
        input: Wire,
        layers: &[String],
        (inputs, outputs): (usize, usize),
    ) -> Result<(Wire, Wire)> {
        let (mut weights, mut bias) = (Vec::new(), Vec::new());
        for layer in layers {
            weights.extend(self.tensors.get(&format!("{layer}.weight"), inputs)?);
            bias.extend(self.tensors.get(&format!("{layer}.bias"), outputs)?);
        }
        let graph = &mut self.graph;
        let (weights, weight_steps) = graph.quantized_weights(&weights, inputs);
        let [bytes, row_steps] = graph.op_with_outputs(QUANTIZE_ROWS, &[input], &[]);
        let (one, zero) = (graph.constant(&[], &[1.0_f32]), graph.constant(&[], &[QUANTIZED_ZERO]));
        let product =
            graph.op("com.microsoft:MatMulIntegerToFloat", &[bytes, weights, one, weight_steps, zero]);
        Ok((graph.op("Mul", &[product, row_steps]), graph.vector(&bias)))
    }

    fn add_and_normalize(&mut self, input: Wire, skip: Wire, bias: Wire, owner: &str) -> Result<Wire> {
        let part = |part| self.tensors.get(&format!("{owner}.LayerNorm.{part}"), self.config.hidden_size);
        let (gain, shift) = (part("weight")?, part("bias")?);
        let inputs = [input, skip, self.graph.vector(&gain), self.graph.vector(&shift), bias];
        let epsilon = ("epsilon", Attribute::Float(self.config.layer_norm_eps));
        Ok(self.graph.op_with("com.microsoft:SkipLayerNormalization", &inputs, &[epsilon]))
    }
}
