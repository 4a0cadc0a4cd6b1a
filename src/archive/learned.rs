//! Which texts a model was trained on, so that a test can point them out.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::text::Key;

/// Of a hash, in hexadecimal.
const DIGITS: usize = 8;

/// The texts' hashes in sorted order, as one string, which costs nothing to load.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Learned(String);

fn hash(text: &str) -> String {
    format!("{:0DIGITS$x}", Key::of(text).0 >> 32)
}

impl Learned {
    pub fn of(texts: impl Iterator<Item = String>) -> Self {
        Self(texts.map(|text| hash(&text)).sorted_unstable().dedup().collect())
    }

    pub fn has(&self, text: &str) -> bool {
        let (hashes, wanted) = (self.0.as_bytes().as_chunks::<DIGITS>().0, hash(text));
        hashes.binary_search_by(|hash| hash[..].cmp(wanted.as_bytes())).is_ok()
    }
}
