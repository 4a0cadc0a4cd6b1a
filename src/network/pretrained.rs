//! Word vectors in word2vec's text format.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::doc::Doc;
use crate::error::{AtPath, Origin, Result};
use crate::math;
use crate::nn::Matrix;
use crate::pipeline::Training;
use crate::text::{self, Folding, Key};

pub const OPTION: &str = "pretrained_embeddings";

/// Row 0 is for padding and row 1 for unknown words.
pub struct Pretrained {
    pub(super) rows: FxHashMap<Key, u32>,
    pub(super) table: Matrix,
}

impl Pretrained {
    pub(super) const UNKNOWN: u32 = 1;

    /// The vectors for the words of `docs` and for single characters, if the option names a file.
    pub fn for_option(path: Option<&Path>, docs: &[Doc], training: &Training) -> Result<Option<Self>> {
        let Some(path) = path else { return Ok(None) };
        let needed = docs.iter().flat_map(|doc| {
            let spans = doc.tokens.iter().map(|token| token.span).chain(text::units(doc.text.chars()));
            spans.map(|span| Key::of(doc.text.lower.slice(span)))
        });
        let path = training.locator.find(path, training.origin(OPTION))?;
        Self::read(&path, &needed.collect(), training.language.folding()).map(Some)
    }

    /// Such files run to gigabytes, so this takes one line at a time.
    fn read(path: &Path, needed: &FxHashSet<Key>, folding: Folding) -> Result<Self> {
        let (mut rows, mut values, mut width) = (FxHashMap::default(), Vec::new(), None);
        let file = Origin::new(path.display());
        for (line, number) in BufReader::new(File::open(path).at(path)?).split(b'\n').zip(1..) {
            let line = line.at(path)?;
            // Published files hold a few words that were cut inside a character.
            let line = String::from_utf8_lossy(&line);
            let mut fields = line.trim_start_matches('\u{FEFF}').split_ascii_whitespace();
            let Some(word) = fields.next().map(|word| folding.lower(word)) else { continue };
            let is_header = number == 1 && word.parse::<u64>().is_ok() && fields.clone().count() == 1;
            let is_wanted = word.chars().count() == 1 || needed.contains(&Key::of(&word));
            if is_header || !is_wanted || word.trim().is_empty() || rows.contains_key(&Key::of(&word)) {
                continue;
            }
            let vector: Option<Vec<f32>> =
                fields.map(|field| field.parse().ok().filter(|value: &f32| value.is_finite())).collect();
            let mut vector = vector.filter(|vector| !vector.is_empty() && vector.len() == *width.get_or_insert(vector.len())).ok_or_else(|| {
                file.at(number).error("expected a word and its numbers, as many as on the lines before; this must be word2vec's text format")
            })?;
            // Files differ in scale; this gives numbers the size of the encoder's.
            math::normalize(&mut vector);
            let size = (vector.len() as f32).sqrt() / 2.0;
            values.extend(vector.iter().map(|value| value * size));
            rows.insert(Key::of(&word), rows.len() as u32 + 2);
        }
        let width = width.ok_or_else(|| {
            file.error(
                "no word here occurs in the training data; check the file's language, and that it is UTF-8",
            )
        })?;
        let mut special = vec![0.0; 2 * width];
        values
            .chunks(width)
            .for_each(|row| math::add_scaled(&mut special[width..], 1.0 / rows.len() as f32, row));
        let table =
            Matrix::from_shape_vec((rows.len() + 2, width), [special, values].concat()).expect("whole rows");
        Ok(Self { rows, table })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_needed_words_and_characters_are_kept() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "3 2\r\n天气 3 0 \r\n股票 1 1\r\n雨 0 5\r\n").unwrap();
        let needed = [Key::of("天气")].into_iter().collect();
        let Pretrained { rows, table } = Pretrained::read(file.path(), &needed, Folding::Width).unwrap();
        assert_eq!((rows.len(), rows[&Key::of("天气")], rows[&Key::of("雨")]), (2, 2, 3));
        let long = 0.5_f32.sqrt();
        assert_eq!(table, ndarray::array![[0.0, 0.0], [long / 2.0, long / 2.0], [long, 0.0], [0.0, long]]);
    }
}
