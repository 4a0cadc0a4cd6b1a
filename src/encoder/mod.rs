//! BERT: fetched, cut to its first layers, quantised, and run on word pieces aligned to characters.

mod checkpoint;
mod graph;
mod hub;
mod pieces;
mod pooling;
mod tensors;
mod weights;
mod window;

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::pieces::{Pieces, WordPieces};
use self::pooling::Pooling;
pub use self::weights::{Depth, Weights};
use self::window::Window;
use crate::archive::{Folder, Shared};
use crate::doc::{CharVectors, Doc};
use crate::error::{Error, Result};
use crate::onnx::{Input, Session};

// Two graphs, so that encoders of different depths share the larger one.
const EMBEDDINGS_FILE: &str = "embeddings.onnx";
const LAYERS_FILE: &str = "narrow-layers.onnx";
/// With weights of eight bits, as model format 1 has them.
const WIDE_LAYERS_FILE: &str = "layers.onnx";
const TOKENIZER_FILE: &str = "tokenizer.json";
const SHAPE_FILE: &str = "shape.bin";
const POOLING_FILE: &str = "pooling.bin";

/// Word pieces in one run of the graph: enough to amortise the weights, few enough for the cache.
const RUN_SIZE: usize = 256;
/// Bounds the memory that one message takes.
const RUNS_AT_ONCE: usize = 8;

#[derive(Serialize, Deserialize)]
struct EncoderSize {
    width: usize,
    positions: usize,
}

pub struct Encoder {
    embeddings: Arc<Session>,
    layers: Option<Arc<Session>>,
    pieces: Arc<WordPieces>,
    shape: EncoderSize,
    pooling: Pooling,
}

/// The encoder's output for one message.
struct Rows {
    pieces: Vec<f32>,
    /// Those of each window's start and end marks.
    marks: Vec<f32>,
}

impl Encoder {
    pub fn load(folder: &Folder, shared: &Shared) -> Result<Self> {
        let session = |file, open: fn(&[u8]) -> Result<Session>| {
            folder.blob(file).and_then(|blob| shared.get_or_load(blob.digest(), || open(blob.bytes())))
        };
        let layers = || match () {
            () if folder.has(LAYERS_FILE) => session(LAYERS_FILE, Session::with_narrow_weights).map(Some),
            () if folder.has(WIDE_LAYERS_FILE) => session(WIDE_LAYERS_FILE, Session::new).map(Some),
            () => Ok(None),
        };
        let tokenizer = folder.blob(TOKENIZER_FILE)?;
        let ((embeddings, layers), pieces) = rayon::join(
            || (session(EMBEDDINGS_FILE, Session::new), layers()),
            || shared.get_or_load(tokenizer.digest(), || WordPieces::new(tokenizer.bytes())),
        );
        let pooling = if folder.has(POOLING_FILE) { folder.get(POOLING_FILE)? } else { Pooling::default() };
        Ok(Self {
            embeddings: embeddings?,
            layers: layers?,
            pieces: pieces?,
            shape: folder.get(SHAPE_FILE)?,
            pooling,
        })
    }

    /// Gives each doc a sentence vector and, if `keep_chars`, a vector for each character.
    pub fn encode(&self, docs: &mut [Doc], keep_chars: bool) -> Result<()> {
        let width = self.shape.width;
        let pieces = docs.iter().map(|doc| self.pieces.cut(&doc.text)).collect::<Result<Vec<_>>>()?;
        for ((doc, pieces), rows) in docs.iter_mut().zip(&pieces).zip(self.rows(&pieces)?) {
            doc.features.sentence_vector = self.pooling.pool(&rows.pieces, &rows.marks, width);
            doc.features.is_from_sentence_encoder = self.pooling != Pooling::Pieces;
            doc.features.char_vectors =
                keep_chars.then(|| CharVectors::new(&rows.pieces, width, &pieces.spans, doc.text.len()));
        }
        Ok(())
    }

    fn rows(&self, messages: &[Pieces]) -> Result<Vec<Rows>> {
        let windows = messages.iter().enumerate().flat_map(|(message, pieces)| {
            window::cover(pieces.ids.len(), self.shape.positions).map(move |window| (message, window))
        });
        let runs = windows.batching(|windows| {
            let mut size = 0;
            let has_room = |(_, window): &(usize, Window)| {
                size += window.read.len() + 2;
                size < RUN_SIZE
            };
            Some(windows.take_while_inclusive(has_room).collect_vec()).filter(|run| !run.is_empty())
        });
        let room = |pieces: &Pieces| Vec::with_capacity(pieces.ids.len() * self.shape.width);
        let mut vectors =
            messages.iter().map(|pieces| Rows { pieces: room(pieces), marks: Vec::new() }).collect_vec();
        // A lone run stays on this thread. A long message's runs go to whatever cores are idle.
        for wave in runs.collect_vec().chunks(RUNS_AT_ONCE) {
            let outputs: Vec<_> =
                wave.par_iter().map(|run| self.run(messages, run)).collect::<Result<_>>()?;
            for (message, mut rows) in outputs.into_iter().flatten() {
                vectors[message].pieces.append(&mut rows.pieces);
                vectors[message].marks.append(&mut rows.marks);
            }
        }
        Ok(vectors)
    }

    /// Encodes windows, each of the message at its index, in one run of the graph.
    fn run(&self, messages: &[Pieces], windows: &[(usize, Window)]) -> Result<Vec<(usize, Rows)>> {
        let lengths = windows.iter().map(|(_, window)| window.read.len() as i64 + 2);
        let ids = windows
            .iter()
            .flat_map(|(message, window)| self.pieces.framed(&messages[*message].ids[window.read.clone()]));
        let mut inputs = [
            (graph::IDS, ids.collect_vec()),
            (graph::POSITIONS, lengths.clone().flat_map(|length| 0..length).collect()),
            (graph::LENGTHS, lengths.collect()),
        ];
        let mut integers = |name: &str| {
            let (_, values) = inputs.iter_mut().find(|(known, _)| *known == name)?;
            Some(Input::Integers(vec![values.len()], std::mem::take(values)))
        };
        let mut output = self.embeddings.run(&mut integers)?.pop();
        if let Some(layers) = &self.layers {
            output = layers.run(|name| integers(name).or_else(|| output.take().map(Input::Passed)))?.pop();
        }
        let output = output.ok_or_else(|| Error::model("the encoder gives no output"))?;
        let (mut rest, width) = (output.floats()?, self.shape.width);
        let rows_of = |(message, Window { read, kept }): &(usize, Window)| {
            let own = rest.split_off(..(read.len() + 2) * width).unwrap_or_default();
            let pieces = own[(1 + kept.start - read.start) * width..][..kept.len() * width].to_vec();
            (*message, Rows { pieces, marks: [&own[..width], &own[own.len() - width..]].concat() })
        };
        Ok(windows.iter().map(rows_of).collect())
    }
}

#[cfg(test)]
mod tests;
