//! Precision, recall and confusions for things that each get one label.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Map, Value, json};

/// Counts that precision and recall follow from.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub right: usize,
    pub found: usize,
    pub gold: usize,
}

pub fn ratio(part: usize, whole: usize) -> f64 {
    if whole == 0 { 0.0 } else { part as f64 / whole as f64 }
}

impl Tally {
    pub fn of_sets<T: Ord>(
        gold: &std::collections::BTreeSet<T>,
        found: &std::collections::BTreeSet<T>,
    ) -> Self {
        Self { right: gold.intersection(found).count(), found: found.len(), gold: gold.len() }
    }

    pub fn precision(self) -> f64 {
        ratio(self.right, self.found)
    }

    pub fn recall(self) -> f64 {
        ratio(self.right, self.gold)
    }

    pub fn f1(self) -> f64 {
        ratio(2 * self.right, self.found + self.gold)
    }
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |a, b| Self {
            right: a.right + b.right,
            found: a.found + b.found,
            gold: a.gold + b.gold,
        })
    }
}

/// How often each true label was given each label. None is "no label".
pub struct Confusions(pub BTreeMap<(Option<String>, Option<String>), usize>);

impl Confusions {
    pub fn new<S: Into<String>>(pairs: impl Iterator<Item = (Option<S>, Option<S>)>) -> Self {
        Self(
            pairs
                .map(|(gold, found)| (gold.map(Into::into), found.map(Into::into)))
                .counts()
                .into_iter()
                .collect(),
        )
    }

    pub fn accuracy(&self) -> f64 {
        ratio(
            self.0.iter().filter(|((gold, found), _)| gold == found).map(|(_, count)| count).sum(),
            self.0.values().sum(),
        )
    }

    /// For each label that is true of something.
    pub fn tallies(&self) -> BTreeMap<&str, Tally> {
        let mut tallies: BTreeMap<&str, Tally> = BTreeMap::new();
        for ((gold, found), &count) in &self.0 {
            if let Some(label) = gold {
                let tally = tallies.entry(label).or_default();
                tally.gold += count;
                tally.right += if gold == found { count } else { 0 };
            }
            if let Some(label) = found {
                tallies.entry(label).or_default().found += count;
            }
        }
        tallies.retain(|_, tally| tally.gold > 0);
        tallies
    }

    /// The mean of `score` over the labels, each counting once or, if `weighted`, by its size.
    pub fn mean(&self, score: fn(Tally) -> f64, weighted: bool) -> f64 {
        let weight = |tally: &Tally| if weighted { tally.gold as f64 } else { 1.0 };
        let tallies = self.tallies();
        tallies.values().map(|tally| weight(tally) * score(*tally)).sum::<f64>()
            / tallies.values().map(weight).sum::<f64>().max(1.0)
    }

    /// Pairs of a true and a wrong label, commonest first.
    pub fn mistakes(&self) -> Vec<(&str, &str, usize)> {
        let named = self
            .0
            .iter()
            .filter_map(|((gold, found), &count)| Some((gold.as_deref()?, found.as_deref()?, count)));
        named.filter(|(gold, found, _)| gold != found).sorted_by_key(|&(.., count)| Reverse(count)).collect()
    }

    /// In the shape of Rasa's `*_report.json`.
    pub fn report(&self) -> Value {
        let (tallies, mistakes) = (self.tallies(), self.mistakes());
        let all: Tally = tallies.values().copied().sum();
        let row = |score: &dyn Fn(fn(Tally) -> f64) -> f64, support| json!({ "precision": score(Tally::precision), "recall": score(Tally::recall), "f1-score": score(Tally::f1), "support": support });
        let mut report = Map::new();
        for (&label, &tally) in &tallies {
            let mut entry = row(&|score| score(tally), tally.gold);
            entry["confused_with"] = mistakes
                .iter()
                .filter(|(gold, ..)| *gold == label)
                .take(3)
                .map(|&(_, found, count)| (found, count))
                .collect();
            report.insert(label.to_owned(), entry);
        }
        report.insert("accuracy".to_owned(), self.accuracy().into());
        report.insert("macro avg".to_owned(), row(&|score| self.mean(score, false), all.gold));
        report.insert("weighted avg".to_owned(), row(&|score| self.mean(score, true), all.gold));
        report.insert("micro avg".to_owned(), row(&|score| score(all), all.gold));
        report.into()
    }
}
