//! Finding words and listed things in text: jieba, regexes and lookup tables.

pub mod patterns;
pub mod segmenter;
