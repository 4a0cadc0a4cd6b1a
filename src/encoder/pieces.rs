//! The checkpoint's own tokenizer, with the span of each word piece.

use serde_json::{Map, Value, json};
use tokenizers::Tokenizer;

use super::Weights;
use crate::error::{AtPath, Error, Result};
use crate::source::Source;
use crate::text::{Span, Text};

fn failure(problem: impl std::fmt::Display) -> Error {
    Error::backend("the BERT tokenizer", problem)
}

/// A checkpoint's `tokenizer.json`, or one made from its `vocab.txt`.
pub fn definition(weights: &Weights) -> Result<Vec<u8>> {
    if let Some(path) = weights.find("tokenizer.json")? {
        return std::fs::read(&path).at(&path);
    }
    let path = weights
        .find("vocab.txt")?
        .ok_or_else(|| failure("the checkpoint has neither tokenizer.json nor vocab.txt; `AutoTokenizer` writes the first with `save_pretrained`"))?;
    let vocab: Map<String, Value> = Source::read(&path)?
        .text()
        .lines()
        .zip(0..)
        .map(|(piece, id)| (piece.to_owned(), id.into()))
        .collect();
    let uncased = !is_cased(vocab.keys().map(String::as_str));
    let mark = |name: &str| json!([name, vocab.get(name)]);
    let definition = json!({
        "normalizer": { "type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": uncased },
        "pre_tokenizer": { "type": "BertPreTokenizer" },
        "post_processor": { "type": "BertProcessing", "cls": mark("[CLS]"), "sep": mark("[SEP]") },
        "model": {
            "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100, "vocab": vocab,
        },
    });
    Ok(definition.to_string().into_bytes())
}

/// The vocabulary tells better than the settings: Chinese BERT's say "keep case", yet it knows no
/// capital letter.
fn is_cased<'a>(vocabulary: impl Iterator<Item = &'a str>) -> bool {
    vocabulary.filter(|piece| piece.bytes().all(|byte| byte.is_ascii_uppercase())).count() >= 26
}

pub struct WordPieces {
    tokenizer: Tokenizer,
    cased: bool,
    marks: [i64; 2],
}

pub struct Pieces {
    pub ids: Vec<i64>,
    pub spans: Vec<Span>,
}

impl WordPieces {
    pub fn new(definition: &[u8]) -> Result<Self> {
        let mut tokenizer = Tokenizer::from_bytes(definition).map_err(failure)?;
        tokenizer.with_padding(None).with_truncation(None).map_err(failure)?;
        // A user who types `[SEP]` has typed five characters.
        tokenizer.set_encode_special_tokens(true);
        let &[start, end] = tokenizer.encode("", true).map_err(failure)?.get_ids() else {
            return Err(failure("it does not put a start and an end mark around a text"));
        };
        let cased = is_cased(tokenizer.get_vocab(false).keys().map(String::as_str));
        Ok(Self { tokenizer, cased, marks: [start.into(), end.into()] })
    }

    pub fn cut(&self, text: &Text) -> Result<Pieces> {
        let view = if self.cased { &text.folded } else { &text.lower };
        let encoding = self.tokenizer.encode(view.as_str(), false).map_err(failure)?;
        Ok(Pieces {
            ids: encoding.get_ids().iter().map(|&id| id.into()).collect(),
            spans: encoding.get_offsets().iter().map(|&(start, end)| view.span(start..end)).collect(),
        })
    }

    pub fn framed(&self, ids: &[i64]) -> impl Iterator<Item = i64> {
        itertools::chain!([self.marks[0]], ids.iter().copied(), [self.marks[1]])
    }
}
