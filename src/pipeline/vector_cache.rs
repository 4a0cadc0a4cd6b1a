//! The sentence vectors of built-in texts. They are the same in every training with one encoder, and
//! would be most of a small bot's.

use std::fs;
use std::path::PathBuf;

use itertools::Itertools;

use crate::archive::{Digest, write_atomically};
use crate::cache;
use crate::doc::Doc;

/// Each is a few megabytes.
const MOST_FILES: usize = 16;

pub struct VectorCache(PathBuf);

impl VectorCache {
    /// `encoder` names the stage's files. `sample` is the first doc's vector as computed now, which stands
    /// for whatever else bears on the numbers, such as the processor.
    pub fn new(encoder: Digest, sample: &[f32], docs: &[Doc]) -> Self {
        let texts = docs.iter().map(|doc| doc.text.folded.as_str()).join("\n");
        let key = [&encoder.0[..], bytemuck::cast_slice(sample), texts.as_bytes()].concat();
        Self(cache::folder().join("vectors").join(Digest::of(&key).to_string()))
    }

    /// All the vectors, end to end. None if the file is missing or damaged.
    pub fn read(&self) -> Option<Vec<f32>> {
        let bytes = fs::read(&self.0).ok()?;
        let (checksum, vectors) = bytes.split_first_chunk()?;
        (Digest::of(vectors).0 == *checksum).then(|| bytemuck::pod_collect_to_vec(vectors))
    }

    /// A failure costs the next training only time.
    pub fn write(&self, docs: &[Doc]) {
        let vectors = docs.iter().flat_map(|doc| &doc.features.sentence_vector).copied().collect_vec();
        let bytes = bytemuck::cast_slice(&vectors);
        let _ = write_atomically(&self.0, |file| {
            file.write_all(&Digest::of(bytes).0).and_then(|()| file.write_all(bytes))
        });
        let files = fs::read_dir(self.0.with_file_name("")).into_iter().flatten().flatten();
        let dated = files.filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file.path())));
        dated.sorted().rev().skip(MOST_FILES).for_each(|(_, oldest)| drop(fs::remove_file(oldest)));
    }
}
