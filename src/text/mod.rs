//! Text, and positions in it. Every offset counts Unicode code points.

mod fold;
mod key;
mod language;
mod script;
mod span;
mod tags;
mod views;

pub use fold::Folding;
pub use key::Key;
pub use language::Language;
pub use script::{CharClass, is_han, splits_word, units};
pub use span::{Span, keep_longest};
pub use tags::{Chunk, TagScheme, TagSet};
pub use views::{Text, View};
