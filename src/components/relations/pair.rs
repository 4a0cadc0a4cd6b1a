//! A sentence as the network sees it for one head and one tail.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;
use rand::RngExt;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::archive::raw;
use crate::doc::Doc;
use crate::features::units::{self, Unit};
use crate::network::{Lexicon, Pretrained, Rare, distance, write_cue};
use crate::nn::{Batch, Random};
use crate::text::{Key, Span};

/// Facts that vote for relations directly, beside the GRU: ids for each position.
pub const FACTS: &str = "facts";
const FACT_SLOTS: usize = 8;
/// How often training hides the names, so that the network also learns to do without them.
const NAMES_HIDDEN: f32 = 0.7;
const WORDING_HIDDEN: f32 = 0.5;
/// A known relation counts as this many facts, so that its weight can grow as large as it deserves.
const KNOWN_WEIGHT: u64 = 3;
/// The units that are read on either side of the head and of the tail.
const MARGIN: usize = 50;

pub struct Pair<'a> {
    doc: &'a Doc,
    /// Those near the head or the tail, however long the sentence.
    units: Vec<Unit>,
    ends: [Range<usize>; 2],
    names: [Key; 2],
    /// The relation that the example gives, while it is being learned.
    pub own_class: Option<usize>,
    /// For an example that was made from another, whose relation its names would give away.
    pub hides_names: bool,
    /// For each unit, the number of its clause. Without them, clauses are not learned from.
    pub clauses: Vec<usize>,
}

impl<'a> Pair<'a> {
    /// None if an end covers nothing but spaces.
    pub fn new(doc: &'a Doc, all: &[Unit], head: Span, tail: Span) -> Option<Self> {
        let [a, b] = [head, tail]
            .map(|end| units::under(all, end))
            .map(|end| end.start.saturating_sub(MARGIN)..all.len().min(end.end + MARGIN));
        let units = a.chain(b).sorted().dedup().map(|at| all[at].clone()).collect_vec();
        let ends = [head, tail].map(|end| units::under(&units, end));
        let names = [head, tail].map(|end| Key::of(doc.text.lower.slice(end)));
        let is_break = |unit: &Unit| ",;。!?".contains(doc.text.chars()[unit.span.start]);
        let clauses = units
            .iter()
            .scan(0, |clause, unit| Some(std::mem::replace(clause, *clause + usize::from(is_break(unit)))))
            .collect();
        ends.iter().all(|end| !end.is_empty()).then_some(Self {
            doc,
            units,
            ends,
            names,
            own_class: None,
            hides_names: false,
            clauses,
        })
    }

    fn identity(&self) -> Key {
        self.names[0].and(self.names[1])
    }

    /// What the unit at `at` says by its place, and at the first unit what the two names say.
    fn facts(&self, at: usize, known: Option<&KnownPairs>) -> impl Iterator<Item = Key> {
        let [head, tail] = &self.ends;
        let zone = |end: &Range<usize>| u64::from(at >= end.start) + u64::from(at >= end.end);
        let is_outside = !head.contains(&at) && !tail.contains(&at);
        let nearness = [head, tail]
            .map(|end| Span::new(end.start, end.end).gap(Span::new(at, at + 1)))
            .into_iter()
            .min()
            .unwrap_or(0);
        let own = is_outside.then(|| {
            let place = Key::of("place").with(zone(head)).with(zone(tail)).with(u64::from(nearness < 4));
            [
                place.and(self.units[at].word),
                Key::of("pair")
                    .and(self.units[at].form)
                    .and(units::near(&self.units, at, 1, |unit| unit.form)),
            ]
        });
        let whole = (at == 0).then(|| {
            let same_surname = self.units[head.start].form == self.units[tail.start].form;
            let names = known.map(|known| {
                self.names.map(|name| Key::of("name").and(name)).into_iter().chain(known.facts(self))
            });
            [Key::of("surname").with(same_surname.into())].into_iter().chain(names.into_iter().flatten())
        });
        // A word says most about the pair if it shares a clause with both of them.
        let shares = |end: &Range<usize>| u64::from(self.clauses[end.start] == self.clauses[at]);
        let in_clause = (is_outside && !self.clauses.is_empty())
            .then(|| Key::of("clause").with(shares(head)).with(shares(tail)).and(self.units[at].word));
        own.into_iter().flatten().chain(whole.into_iter().flatten()).chain(in_clause)
    }
}

/// How often the training data gives each pair of names each relation.
///
/// An example never sees its own count, so the network learns how far other sentences about a pair
/// can be trusted: wholly where names are real people, and not at all where they are placeholders.
#[derive(Default, Serialize, Deserialize)]
struct KnownPairs(FxHashMap<Key, BTreeMap<usize, usize>>);

impl KnownPairs {
    fn facts(&self, pair: &Pair) -> Vec<Key> {
        let said = |kind, names: Key, own_class: Option<usize>| {
            let counts = self.0.get(&names).into_iter().flatten();
            let others =
                counts.map(|(&class, &count)| (count - usize::from(own_class == Some(class)), class));
            // Use a unanimous class only: leave-one-out counts that differ would leak the example's label.
            let (_, class) = others.filter(|&(count, _)| count > 0).exactly_one().ok()?;
            Some((0..KNOWN_WEIGHT).map(move |copy| Key::of(kind).with(class as u64).with(copy)))
        };
        // What the other order says has keys of its own: a child's parent is not the parent's parent.
        let [head, tail] = pair.names;
        let reversed = || said("reversed", tail.and(head), None).filter(|_| head != tail);
        said("known", pair.identity(), pair.own_class).or_else(reversed).into_iter().flatten().collect()
    }
}

#[derive(Serialize, Deserialize)]
pub struct Inputs {
    known: KnownPairs,
    pub lexicon: Lexicon,
    #[serde(with = "raw")]
    facts: FxHashMap<Key, u32>,
}

impl Inputs {
    pub fn fit(pairs: &[&Pair], any_doc: &Doc, pretrained: Option<&Pretrained>) -> Self {
        let mut known = KnownPairs::default();
        for (pair, class) in pairs.iter().filter_map(|pair| Some((pair.identity(), pair.own_class?))) {
            *known.0.entry(pair).or_default().entry(class).or_default() += 1;
        }
        let mut counts: FxHashMap<Key, usize> = FxHashMap::default();
        for pair in pairs {
            (0..pair.units.len())
                .flat_map(|at| pair.facts(at, (!pair.hides_names).then_some(&known)))
                .for_each(|key| *counts.entry(key).or_default() += 1);
        }
        let facts = counts
            .into_iter()
            .filter(|&(_, count)| count > 1)
            .map(|(key, _)| key)
            .sorted()
            .zip(1..)
            .collect();
        Self {
            lexicon: Lexicon::fit(
                pairs.iter().map(|pair| &pair.units[..]),
                std::iter::empty(),
                Rare::Kept,
                any_doc,
                pretrained,
            ),
            facts,
            known,
        }
    }

    pub fn fact_rows(&self) -> usize {
        self.facts.len() + 1
    }

    pub fn write(&self, batch: &mut Batch, pair: &Pair, mut noise: Option<&mut Random>) {
        self.lexicon.write(batch, pair.doc, &pair.units, noise.as_deref_mut());
        for (cue, end) in pair.ends.iter().enumerate() {
            write_cue(batch, cue, |at| distance(at, end));
        }
        let mut is_hidden = |rate| noise.as_mut().is_some_and(|noise| noise.random::<f32>() < rate);
        let known = (!is_hidden(NAMES_HIDDEN) && !pair.hides_names).then_some(&self.known);
        for (at, slots) in batch.ids(FACTS, FACT_SLOTS).chunks_mut(FACT_SLOTS).enumerate() {
            if at == 0 || !is_hidden(WORDING_HIDDEN) {
                slots
                    .iter_mut()
                    .zip(pair.facts(at, known))
                    .for_each(|(slot, key)| *slot = self.facts.get(&key).copied().unwrap_or(0));
            }
        }
    }
}
