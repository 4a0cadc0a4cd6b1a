//! What is general in how people ask: clauses, refusals, and the signs of a request.
//!
//! Each function reads folded lower-case text, in Chinese or English, and knows nothing of any bot.

pub mod clauses;
mod draft;
pub mod refusal;
pub mod signs;

pub use draft::{Draft, Edit};

/// A regex that is compiled on first use.
macro_rules! pattern {
    ($($part:expr),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new(concat!($($part),+)).expect("a valid pattern"));
        &*PATTERN
    }};
}
pub(crate) use pattern;
