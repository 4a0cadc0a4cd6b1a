use fst::raw::{Fst, Output};
use indexmap::IndexSet;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::archive::raw::{self, Raw};
use crate::text::Span;

/// Strings, each with the numbers of the lists that hold it. The automaton is used as it is
/// stored, and a search costs the same however many strings there are.
#[derive(Serialize, Deserialize)]
pub struct Lookups {
    #[serde(with = "raw")]
    automaton: Fst<Vec<u8>>,
    /// Each combination of lists that occurs. The automaton maps a string to its place here.
    holders: Vec<Vec<u32>>,
}

impl Raw for Fst<Vec<u8>> {
    fn to_bytes(&self) -> Vec<u8> {
        self.to_vec()
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        Self::new(bytes.to_vec()).ok()
    }
}

impl Lookups {
    pub fn new<'a>(entries: impl Iterator<Item = (&'a str, u32)>) -> Self {
        let entries = entries.sorted().dedup().collect_vec();
        let mut holders = IndexSet::new();
        let strings = entries.chunk_by(|a, b| a.0 == b.0).map(|same| {
            (same[0].0, holders.insert_full(same.iter().map(|&(_, list)| list).collect_vec()).0 as u64)
        });
        let automaton = Fst::from_iter_map(strings).expect("the strings are sorted and distinct");
        Self { automaton, holders: holders.into_iter().collect() }
    }

    /// Every occurrence that starts and ends at an edge, once for each list that holds it.
    pub fn find(&self, text: &str, is_edge: impl Fn(usize) -> bool) -> Vec<(Span, u32)> {
        let mut found = Vec::new();
        if self.holders.is_empty() {
            return found;
        }
        let root = self.automaton.root();
        for (start, (byte, _)) in text.char_indices().enumerate().filter(|&(start, _)| is_edge(start)) {
            let (mut node, mut output, mut end) = (root, Output::zero(), start);
            for (offset, next) in text[byte..].bytes().enumerate() {
                let Some(step) = node.find_input(next).map(|index| node.transition(index)) else { break };
                (node, output) = (self.automaton.node(step.addr), output.cat(step.out));
                end += usize::from(text.is_char_boundary(byte + offset));
                if node.is_final() && is_edge(end) {
                    let lists = &self.holders[output.cat(node.final_output()).value() as usize];
                    found.extend(lists.iter().map(|&list| (Span::new(start, end), list)));
                }
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_search_equals_trying_every_span(
            entries in prop::collection::btree_set(("[南京市a😀]{1,3}", 0..3_u32), 0..12),
            text in "[南京市a😀]{0,10}",
        ) {
            let lookups = Lookups::new(entries.iter().map(|(entry, list)| (entry.as_str(), *list)));
            let spans = (0..=text.chars().count()).array_combinations().map(|[start, end]| Span::new(start, end));
            let expected = spans.cartesian_product(0..3).filter(|(span, list)| entries.contains(&(span.of(&text).to_owned(), *list)));
            prop_assert_eq!(lookups.find(&text, |_| true), expected.collect_vec());
        }
    }
}
