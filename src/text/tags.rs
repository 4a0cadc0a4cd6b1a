//! The one codec between labelled stretches and a tag for each position.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TagScheme {
    #[serde(alias = "bio")]
    Iob,
    #[serde(alias = "bioes")]
    Iobes,
}

/// A labelled run of positions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chunk {
    pub positions: Range<usize>,
    pub label: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Begin,
    Inside,
    End,
    Single,
}

const ROLES: [Role; 4] = [Role::Begin, Role::Inside, Role::End, Role::Single];

/// Tag 0 is outside every chunk; then each label has two tags, or four.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TagSet {
    pub scheme: TagScheme,
    pub labels: usize,
}

impl TagSet {
    pub const OUTSIDE: usize = 0;

    pub fn count(self) -> usize {
        1 + self.labels * self.tags_per_label()
    }

    pub fn tags_per_label(self) -> usize {
        match self.scheme {
            TagScheme::Iob => 2,
            TagScheme::Iobes => 4,
        }
    }

    pub fn tags_of(self, label: usize) -> Range<usize> {
        self.tag(label, Role::Begin)..self.tag(label + 1, Role::Begin)
    }

    /// Reads tag names such as `B-city` and `S-city`; returns the set, its labels, and the tag that
    /// each name stands for. Fails with the first name that is no tag.
    pub fn from_names(names: &[String]) -> Result<(Self, Vec<String>, Vec<usize>), &str> {
        let mut labels = indexmap::IndexSet::new();
        let mut parts = Vec::new();
        for name in names {
            parts.push(match name.split_once('-') {
                None if name == "O" => None,
                Some(("B", label)) => Some((labels.insert_full(label).0, Role::Begin)),
                Some(("I" | "M", label)) => Some((labels.insert_full(label).0, Role::Inside)),
                Some(("E" | "L", label)) => Some((labels.insert_full(label).0, Role::End)),
                Some(("S" | "U", label)) => Some((labels.insert_full(label).0, Role::Single)),
                _ => return Err(name),
            });
        }
        let marks_ends = parts.iter().flatten().any(|(_, role)| matches!(role, Role::End | Role::Single));
        let scheme = if marks_ends { TagScheme::Iobes } else { TagScheme::Iob };
        let set = Self { scheme, labels: labels.len() };
        let tags = parts.iter().map(|part| part.map_or(Self::OUTSIDE, |(label, role)| set.tag(label, role)));
        Ok((set, labels.into_iter().map(str::to_owned).collect(), tags.collect()))
    }

    pub fn encode(self, chunks: &[Chunk], length: usize) -> Vec<usize> {
        let mut tags = vec![Self::OUTSIDE; length];
        for chunk in chunks {
            for (at, tag) in chunk.positions.clone().zip(self.spell(chunk)) {
                tags[at] = tag;
            }
        }
        tags
    }

    /// The tags of one chunk, in order.
    pub fn spell(self, chunk: &Chunk) -> impl Iterator<Item = usize> {
        let marks_ends = self.scheme == TagScheme::Iobes;
        chunk.positions.clone().map(move |at| {
            let role = match (at == chunk.positions.start, marks_ends && at + 1 == chunk.positions.end) {
                (true, true) => Role::Single,
                (true, false) => Role::Begin,
                (false, true) => Role::End,
                (false, false) => Role::Inside,
            };
            self.tag(chunk.label, role)
        })
    }

    /// Reads a sequence in which every step [`Self::allows`].
    pub fn decode(self, tags: &[usize]) -> Vec<Chunk> {
        let mut chunks: Vec<Chunk> = Vec::new();
        for (at, &tag) in tags.iter().enumerate() {
            match (self.parts(tag), chunks.last_mut()) {
                (None, _) => {}
                (Some((_, Role::Inside | Role::End)), Some(open)) => open.positions.end = at + 1,
                (Some((label, _)), _) => chunks.push(Chunk { positions: at..at + 1, label }),
            }
        }
        chunks
    }

    /// Whether `next` may follow `previous`. A sequence starts and ends as if outside.
    pub fn allows(self, previous: usize, next: usize) -> bool {
        let open = self.parts(previous).filter(|(_, role)| matches!(role, Role::Begin | Role::Inside));
        match self.parts(next) {
            Some((label, Role::Inside | Role::End)) => open.is_some_and(|(open, _)| open == label),
            _ => open.is_none() || self.scheme == TagScheme::Iob,
        }
    }

    fn tag(self, label: usize, role: Role) -> usize {
        1 + label * self.tags_per_label() + role as usize
    }

    fn parts(self, tag: usize) -> Option<(usize, Role)> {
        let index = tag.checked_sub(1)?;
        Some((index / self.tags_per_label(), ROLES[index % self.tags_per_label()]))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn chunks_survive_the_codec(
            layout in prop::collection::vec((0..3_usize, 1..4_usize, 0..3_usize), 0..6),
            scheme in prop::sample::select(&[TagScheme::Iob, TagScheme::Iobes]),
        ) {
            let mut end = 0;
            let chunks: Vec<_> = layout.into_iter().map(|(gap, length, label)| {
                end += gap + length;
                Chunk { positions: end - length..end, label }
            }).collect();
            let set = TagSet { scheme, labels: 3 };
            let tags = set.encode(&chunks, end);
            prop_assert_eq!(set.decode(&tags), chunks);
            let framed = [&[TagSet::OUTSIDE], &tags[..], &[TagSet::OUTSIDE]].concat();
            prop_assert!(framed.windows(2).all(|pair| set.allows(pair[0], pair[1])));
        }
    }

    #[test]
    fn a_chunk_continues_only_itself() {
        let names = ["O", "B-a", "E-a", "E-b"].map(String::from);
        let (set, labels, tags) = TagSet::from_names(&names).unwrap();
        assert_eq!(labels, ["a", "b"]);
        let allows = |previous: usize, next: usize| set.allows(tags[previous], tags[next]);
        assert!(allows(1, 2) && !allows(1, 3) && !allows(0, 2) && !allows(1, 0));
    }
}
