//! BERT's embedding table, as an ONNX graph over packed word pieces.

use super::checkpoint::Checkpoint;
use crate::error::Result;
use crate::math;
use crate::onnx::{Attribute, Graph};

pub const IDS: &str = "ids";
pub const POSITIONS: &str = "positions";

/// From `IDS` and `POSITIONS` to a vector for each piece.
pub fn graph(Checkpoint { config, tensors, first_position }: &Checkpoint) -> Result<Vec<u8>> {
    let (mut graph, width) = (Graph::default(), config.hidden_size);
    let get = |name: &str| tensors.get(&format!("embeddings.{name}"), width);
    let table = |name| get(&format!("{name}_embeddings.weight"));
    let (words, mut places) = (table("word")?, table("position")?);
    places.drain(..places.len().min(first_position * width));
    // Every piece is of the first segment, and of the first task.
    for kind in std::iter::once("token_type").chain(config.use_task_id.then_some("task_type")) {
        let first = table(kind)?;
        places.chunks_mut(width).for_each(|place| math::add_scaled(place, 1.0, &first));
    }
    let (ids, positions) = (graph.input::<i64>(IDS), graph.input::<i64>(POSITIONS));
    let (words, steps) = graph.embedding(&words, width, ids);
    let places = graph.constant(&[places.len() / width, width], &places);
    let inputs = [
        graph.op("Mul", &[words, steps]),
        graph.op("Gather", &[places, positions]),
        graph.vector(&get("LayerNorm.weight")?),
        graph.vector(&get("LayerNorm.bias")?),
    ];
    let epsilon = ("epsilon", Attribute::Float(config.layer_norm_eps));
    let output = graph.op_with("com.microsoft:SkipLayerNormalization", &inputs, &[epsilon]);
    graph.output("output", output);
    Ok(graph.into_bytes())
}
