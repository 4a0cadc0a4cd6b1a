//! BERT: fetched, cut to its first layers, quantised, and run on word pieces aligned to characters.

mod blocks;
mod checkpoint;
mod embeddings;
mod hub;
mod layers;
mod pieces;
mod pooling;
mod pruning;
mod tensors;
mod vector_cache;
mod weights;
mod window;

use std::sync::Arc;

use half::f16;
use half::vec::HalfFloatVecExt;
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::layers::Layers;
use self::pieces::{Pieces, WordPieces};
use self::pooling::Pooling;
pub use self::vector_cache::Access;
use self::vector_cache::VectorCache;
pub use self::weights::{Depth, Weights};
use self::window::Window;
use crate::archive::{Digest, Folder, Shared};
use crate::cache;
use crate::doc::{CharVectors, Doc};
use crate::error::{Error, Result};
use crate::onnx::{Input, Output, Session, StoredProduct};
use crate::text::{Folding, Span, Text};

// Two files, so that encoders of different depths share the embeddings.
const EMBEDDINGS_FILE: &str = "embeddings.onnx";
const LAYERS_FILE: &str = "layers.bin";
/// All the layers as one graph, as model format 1 has them.
const LAYER_GRAPH_FILE: &str = "layers.onnx";
const TOKENIZER_FILE: &str = "tokenizer.json";
const SHAPE_FILE: &str = "shape.bin";
const POOLING_FILE: &str = "pooling.bin";

/// Word pieces in one run of the layers: enough to amortise the weights, few enough for the cache.
const RUN_SIZE: usize = 240;
/// Bounds the memory that one message takes.
const RUNS_AT_ONCE: usize = 8;

#[derive(Serialize, Deserialize)]
struct EncoderSize {
    width: usize,
    positions: usize,
}

enum Body {
    None,
    Layers(Arc<Layers>),
    Graph(Arc<Session>),
}

pub struct Encoder {
    embeddings: Arc<Session>,
    body: Body,
    pieces: Arc<WordPieces>,
    shape: EncoderSize,
    pooling: Pooling,
    cache: Option<VectorCache>,
}

/// One message's vectors, as a doc gets them.
#[derive(Debug, PartialEq)]
struct Encoded {
    sentence: Vec<f32>,
    pieces: Vec<f16>,
}

/// The last layer's output for one message.
struct Rows {
    pieces: Vec<f32>,
    /// Those of each window's start and end marks, unless they are fixed.
    marks: Vec<f32>,
}

impl Encoder {
    pub fn load(folder: &Folder, shared: &Shared) -> Result<Self> {
        let session = |file| {
            folder
                .blob(file)
                .and_then(|blob| shared.get_or_load(blob.digest(), || Session::new(blob.bytes())))
        };
        let body = || match folder.blob(LAYERS_FILE) {
            Ok(blob) => shared
                .get_or_load(blob.digest(), || folder.get::<Layers<StoredProduct>>(LAYERS_FILE)?.loaded())
                .map(Body::Layers),
            Err(_) if folder.has(LAYER_GRAPH_FILE) => session(LAYER_GRAPH_FILE).map(Body::Graph),
            Err(_) => Ok(Body::None),
        };
        let tokenizer = folder.blob(TOKENIZER_FILE)?;
        let ((embeddings, body), pieces) = rayon::join(
            || (session(EMBEDDINGS_FILE), body()),
            || shared.get_or_load(tokenizer.digest(), || WordPieces::new(tokenizer.bytes())),
        );
        let pooling = if folder.has(POOLING_FILE) { folder.get(POOLING_FILE)? } else { Pooling::default() };
        Ok(Self {
            embeddings: embeddings?,
            body: body?,
            pieces: pieces?,
            shape: folder.get(SHAPE_FILE)?,
            pooling,
            cache: None,
        })
    }

    /// `folder` is the one that it was loaded from.
    pub fn use_cache(&mut self, folder: &Folder, access: Access) -> Result<()> {
        // One vector as computed now stands for whatever else bears on the numbers, such as the processor.
        let sample = self.pieces.cut(&Text::new("明白 ok", Folding::Width))?;
        let sample = self.encode_anew(&[&sample.ids])?.remove(0).sentence;
        let identity = format!("{:?} {sample:?}", folder.checksums());
        self.cache =
            Some(VectorCache::new(cache::folder().join("vectors"), Digest::of(identity.as_bytes()), access));
        Ok(())
    }

    /// Gives each doc a sentence vector and, if `keep_chars`, a vector for each character.
    pub fn encode(&self, docs: &mut [Doc], keep_chars: bool) -> Result<()> {
        let width = self.shape.width;
        let docs = docs.iter_mut().filter_map(|doc| (!self.pool_lent(doc)).then_some(doc)).collect_vec();
        let pieces = docs.iter().map(|doc| self.pieces.cut(&doc.text)).collect::<Result<Vec<_>>>()?;
        let cached = pieces.iter().map(|pieces| self.cache.as_ref()?.read(&pieces.ids, width)).collect_vec();
        let missing = pieces.iter().zip(&cached).filter(|(_, cached)| cached.is_none());
        let mut fresh =
            self.encode_anew(&missing.map(|(pieces, _)| &pieces.ids[..]).collect_vec())?.into_iter();
        for (doc, Pieces { spans, .. }, cached) in itertools::izip!(docs, &pieces, cached) {
            let Encoded { sentence, pieces } =
                cached.or_else(|| fresh.next()).expect("one for each missing text");
            doc.features.sentence_vector = sentence;
            doc.features.is_from_sentence_encoder = self.pooling != Pooling::Pieces;
            doc.features.char_vectors =
                keep_chars.then(|| CharVectors::of_halves(pieces, width, spans, doc.text.len()));
        }
        Ok(())
    }

    fn encode_anew(&self, messages: &[&[i64]]) -> Result<Vec<Encoded>> {
        let encoded = |(Rows { pieces, marks }, ids): (Rows, &&[i64])| {
            let sentence = self.pooling.pool(&pieces, &marks, self.shape.width);
            let encoded = Encoded { sentence, pieces: Vec::from_f32_slice(&pieces) };
            self.cache.iter().for_each(|cache| cache.write(ids, &encoded));
            encoded
        };
        Ok(self.rows(messages)?.into_iter().zip(messages).map(encoded).collect())
    }

    /// Whether the doc has come with vectors that will do, and now has their mean.
    fn pool_lent(&self, Doc { features, text, .. }: &mut Doc) -> bool {
        let will_do =
            |vectors: &CharVectors| vectors.width() == self.shape.width && self.pooling != Pooling::Start;
        let Some(vectors) = features.lent_vectors.take().filter(will_do) else { return false };
        features.sentence_vector = vec![0.0; self.shape.width];
        vectors.write([Span::new(0, text.len())], &mut features.sentence_vector);
        features.is_from_sentence_encoder = self.pooling != Pooling::Pieces;
        features.char_vectors = Some(vectors);
        true
    }

    fn rows(&self, messages: &[&[i64]]) -> Result<Vec<Rows>> {
        // A model of format 1 learned from windows that overlap more.
        let overlap = if matches!(self.body, Body::Graph(_)) { 10 } else { 20 };
        let windows = messages.iter().enumerate().flat_map(|(message, ids)| {
            window::cover(ids.len(), self.shape.positions, overlap).map(move |window| (message, window))
        });
        let runs = windows.batching(|windows| {
            let mut size = 0;
            let has_room = |(_, window): &(usize, Window)| {
                size += window.read.len() + 2 * self.mark_rows();
                size < RUN_SIZE
            };
            Some(windows.take_while_inclusive(has_room).collect_vec()).filter(|run| !run.is_empty())
        });
        let room = |ids: &[i64]| Vec::with_capacity(ids.len() * self.shape.width);
        let mut vectors =
            messages.iter().map(|ids| Rows { pieces: room(ids), marks: Vec::new() }).collect_vec();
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

    /// The rows that a mark takes at each end of a window.
    fn mark_rows(&self) -> usize {
        usize::from(!matches!(&self.body, Body::Layers(layers) if layers.has_fixed_marks))
    }

    /// The table's rows for some windows, end to end, and how many each has.
    fn embed<'a>(&self, windows: impl Iterator<Item = &'a [i64]>) -> Result<(Vec<f32>, Vec<usize>)> {
        let (mut ids, mut positions, mut lengths) = (Vec::new(), Vec::new(), Vec::new());
        for window in windows {
            let length = window.len() + 2 * self.mark_rows();
            let framed = self.pieces.framed(window).zip(0..);
            for (id, position) in framed.skip(1 - self.mark_rows()).take(length) {
                ids.push(id);
                positions.push(position);
            }
            lengths.push(length);
        }
        let outputs = self.embeddings.run(|name| {
            let values = match name {
                embeddings::IDS => &mut ids,
                embeddings::POSITIONS => &mut positions,
                _ => return None,
            };
            Some(Input::Integers(vec![values.len()], std::mem::take(values)))
        })?;
        Ok((last_of(&outputs)?, lengths))
    }

    /// Encodes windows together, each of the message at its index.
    fn run(&self, messages: &[&[i64]], windows: &[(usize, Window)]) -> Result<Vec<(usize, Rows)>> {
        let ids = windows.iter().map(|(message, window)| &messages[*message][window.read.clone()]);
        let ((mut vectors, lengths), width) = (self.embed(ids)?, self.shape.width);
        match &self.body {
            Body::None => (),
            Body::Layers(layers) => layers.apply(&mut vectors, &lengths)?,
            Body::Graph(graph) => {
                vectors = last_of(&graph.run(|name| match name {
                    "vectors" => Some(Input::Floats(vec![vectors.len() / width, width], vectors.clone())),
                    "lengths" => Some(Input::Integers(
                        vec![lengths.len()],
                        lengths.iter().map(|&length| length as i64).collect(),
                    )),
                    _ => None,
                })?)?
            }
        }
        let (mut rest, margin) = (&vectors[..], self.mark_rows() * width);
        let rows_of = |((message, Window { read, kept }), length): (&(usize, Window), usize)| {
            let own = rest.split_off(..length * width).unwrap_or_default();
            let pieces = own[margin + (kept.start - read.start) * width..][..kept.len() * width].to_vec();
            (*message, Rows { pieces, marks: [&own[..margin], &own[own.len() - margin..]].concat() })
        };
        Ok(windows.iter().zip(lengths).map(rows_of).collect())
    }
}

fn last_of(outputs: &[Output]) -> Result<Vec<f32>> {
    outputs.last().ok_or_else(|| Error::model("the encoder gives no output"))?.floats().map(<[f32]>::to_vec)
}

#[cfg(test)]
mod tests;
