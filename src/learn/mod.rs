//! The learners and matchers that several components are built from.

pub mod intent;
pub mod linear;
pub mod network;
pub mod ngrams;
pub mod patterns;
pub mod segmenter;
pub mod tagging;
pub mod units;
