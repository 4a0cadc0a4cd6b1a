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

use serde::{Deserialize, Serialize};

use self::pieces::{Pieces, WordPieces};
use self::pooling::Pooling;
pub use self::weights::{Depth, Weights};
use crate::archive::{Folder, Shared};
use crate::doc::{CharVectors, Doc};
use crate::error::{Error, Result};
use crate::onnx::{Input, Session};

// Two graphs, so that encoders of different depths share the larger one.
const EMBEDDINGS_FILE: &str = "embeddings.onnx";
const LAYERS_FILE: &str = "layers.onnx";
const TOKENIZER_FILE: &str = "tokenizer.json";
const SHAPE_FILE: &str = "shape.bin";
const POOLING_FILE: &str = "pooling.bin";

/// Word pieces in one run of the graph: enough to amortise the weights, few enough for the cache.
const RUN_SIZE: usize = 384;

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
#[derive(Clone, Default)]
struct Rows {
    pieces: Vec<f32>,
    /// Those of each window's start and end marks.
    marks: Vec<f32>,
}

impl Encoder {
    pub fn load(folder: &Folder, shared: &Shared) -> Result<Self> {
        let session = |file| {
            folder
                .blob(file)
                .and_then(|blob| shared.get_or_load(blob.digest(), || Session::new(blob.bytes())))
        };
        let tokenizer = folder.blob(TOKENIZER_FILE)?;
        let ((embeddings, layers), pieces) = rayon::join(
            || (session(EMBEDDINGS_FILE), folder.has(LAYERS_FILE).then(|| session(LAYERS_FILE)).transpose()),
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
        let width = self.shape.width;
        let mut vectors = vec![Rows::default(); messages.len()];
        let windows = messages.iter().enumerate().flat_map(|(message, pieces)| {
            window::cover(pieces.ids.len(), self.shape.positions).map(move |window| (message, window))
        });
        let mut windows = windows.peekable();
        while windows.peek().is_some() {
            let (mut ids, mut positions, mut lengths, mut kept) =
                (Vec::new(), Vec::new(), Vec::new(), Vec::new());
            while let Some((message, window)) = windows.next_if(|_| ids.len() < RUN_SIZE) {
                let first_row = ids.len() + 1 + window.kept.start - window.read.start;
                let marks = [ids.len(), ids.len() + 1 + window.read.len()];
                kept.push((message, first_row * width..(first_row + window.kept.len()) * width, marks));
                let length = window.read.len() as i64 + 2;
                ids.extend(self.pieces.framed(&messages[message].ids[window.read]));
                positions.extend(0..length);
                lengths.push(length);
            }
            let mut inputs = [(graph::IDS, ids), (graph::POSITIONS, positions), (graph::LENGTHS, lengths)];
            let mut integers = |name: &str| {
                let (_, values) = inputs.iter_mut().find(|(known, _)| *known == name)?;
                Some(Input::Integers(vec![values.len()], std::mem::take(values)))
            };
            let mut output = self.embeddings.run(&mut integers)?.pop();
            if let Some(layers) = &self.layers {
                output =
                    layers.run(|name| integers(name).or_else(|| output.take().map(Input::Passed)))?.pop();
            }
            let output = output.ok_or_else(|| Error::model("the encoder gives no output"))?;
            let rows = output.floats()?;
            for (message, pieces, marks) in kept {
                vectors[message].pieces.extend_from_slice(&rows[pieces]);
                vectors[message].marks.extend(marks.iter().flat_map(|row| &rows[row * width..][..width]));
            }
        }
        Ok(vectors)
    }
}

#[cfg(test)]
mod tests;
