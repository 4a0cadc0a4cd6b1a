//! Finding words and listed things in text: jieba, regexes, lookup tables and pinyin.

mod lookups;
pub mod patterns;
pub mod segmenter;
pub mod sounds;

pub use lookups::Lookups;
