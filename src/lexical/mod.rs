//! Finding words and listed things in text: jieba, regexes, lookup tables and pinyin.

pub mod patterns;
pub mod segmenter;
pub mod sounds;
