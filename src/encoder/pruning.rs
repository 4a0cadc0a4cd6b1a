//! Chinese BERT, made thin. Six layers with half their heads and neurons tell about as much of a
//! short message as four whole ones.
//!
//! The whole layers read a sample of messages. The units that vary their output least are dropped, and
//! their mean goes into the bias. The start and end marks hardly depend on the text, so each becomes its
//! mean too, which saves a short message a fifth of its rows.

use itertools::Itertools;
use ndarray::{Array1, Array2, ArrayView2, Axis};

use super::Encoder;
use super::blocks::FloatBlock;
use super::checkpoint::Checkpoint;
use super::layers::{Block, Layers, Mixer};
use crate::error::Result;
use crate::onnx::StoredProduct;
use crate::text::{Folding, Text};
use crate::{cores, math};

/// Model-written requests of many trades, with as many different characters as could be had.
const SAMPLE: &str = include_str!("sample-zh.txt");
/// The heads and the neurons that each layer keeps, by turns, of 12 and 3,072.
const KEPT: [usize; 12] = [6, 2048, 6, 1792, 6, 1536, 6, 1280, 6, 1024, 6, 0];

/// `embedder` is the checkpoint's encoder with no layers.
pub fn thin_layers(checkpoint: &Checkpoint, embedder: &Encoder) -> Result<Layers<StoredProduct>> {
    let _busy = crate::progress::spinner("pruning the encoder, once");
    let pieces =
        SAMPLE.lines().map(|line| embedder.pieces.cut(&Text::new(line, Folding::WidthAndTraditional)));
    let pieces = pieces.collect::<Result<Vec<_>>>()?;
    let (mut vectors, lengths) = embedder.embed(pieces.iter().map(|pieces| &pieces.ids[..]))?;
    let ends = lengths.iter().scan(0, |end, length| {
        *end += length;
        Some(*end)
    });
    let sequences = ends.zip(&lengths).map(|(end, length)| (end - length, end - 1)).collect_vec();
    let own_rows = sequences.iter().flat_map(|&(first, last)| first + 1..last).collect_vec();

    let mut blocks = Vec::new();
    for (index, kept) in KEPT.into_iter().enumerate() {
        let mut block = FloatBlock::read(checkpoint, index)?;
        let (whole, width) = (block.whole().loaded()?, block.down.nrows());
        if let Mixer::Attention { .. } = block.mixer {
            block.marks = mean_marks(&vectors, width, &sequences);
        }
        let shards = cores::with_idle(|| whole.apply(&mut vectors, &lengths))?;
        let activity = own_rows.iter().flat_map(|&row| shards.iter().flat_map(move |shard| shard.row(row)));
        let activity = Array2::from_shape_vec((own_rows.len(), block.down.ncols()), activity.collect());
        blocks.push(thin(block, activity.expect("the shards cover every unit"), kept));
    }
    Ok(Layers { blocks, has_fixed_marks: true })
}

/// `sequences` has the rows of each text's two marks.
fn mean_marks(vectors: &[f32], width: usize, sequences: &[(usize, usize)]) -> Array2<f32> {
    let mut means = vec![0.0; 2 * width];
    for &(first, last) in sequences {
        for (mean, row) in means.chunks_mut(width).zip([first, last]) {
            math::add_scaled(mean, 1.0 / sequences.len() as f32, &vectors[row * width..][..width]);
        }
    }
    Array2::from_shape_vec((2, width), means).expect("two rows")
}

/// `activity` has what the units gave for each piece of the sample.
fn thin(mut block: FloatBlock, mut activity: Array2<f32>, kept: usize) -> Block<StoredProduct> {
    let mut means = activity.mean_axis(Axis(0)).unwrap_or_default();
    activity -= &means;
    let effects = &block.down * &Array1::from(block.norm.gain.clone()).insert_axis(Axis(1));
    let gram = |columns: ArrayView2<f32>| columns.t().dot(&columns);
    let size = block.unit_size();
    let variances = activity.axis_chunks_iter(Axis(1), size).zip(effects.axis_chunks_iter(Axis(1), size));
    let variances = variances.map(|(activity, effects)| (gram(activity) * gram(effects)).sum()).collect_vec();
    let units = (0..block.units()).k_largest_by(kept, |&a, &b| variances[a].total_cmp(&variances[b]));
    let units = units.sorted().collect_vec();

    block.columns(&units).into_iter().for_each(|column| means[column] = 0.0);
    math::add_scaled(&mut block.norm.bias, 1.0, &block.down.dot(&means).to_vec());
    block.quantized(&units)
}
