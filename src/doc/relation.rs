use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Labelled;
use crate::math;
use crate::text::{Span, View};

/// What a relation model tells apart.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct RelationSet {
    /// The first stands for no relation.
    pub names: Vec<Arc<str>>,
    /// The confidence that a relation needs, unless it is a sentence's best.
    pub threshold: f32,
    /// Whether a bag's sentences are weighed, or all count alike.
    pub sentence_attention: bool,
}

/// What one sentence says about one pair.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    pub head: Span,
    pub tail: Span,
    pub set: Arc<RelationSet>,
    /// One for each of the set's names.
    pub logits: Vec<f32>,
}

/// What several sentences say about one pair.
pub struct BagRelation {
    pub relation: Labelled,
    /// Each sentence's weight.
    pub attention: Vec<f32>,
}

impl Judgement {
    pub fn probabilities(&self) -> Vec<f32> {
        let mut probabilities = self.logits.clone();
        math::softmax(&mut probabilities);
        probabilities
    }

    /// Best first; none if the pair is most likely unrelated.
    pub fn relations(&self) -> Vec<Labelled> {
        let ranked = self.probabilities().into_iter().enumerate().sorted_by(|a, b| b.1.total_cmp(&a.1));
        let likely = ranked.enumerate().take_while(|&(rank, (class, confidence))| {
            class != 0 && (rank == 0 || confidence >= self.set.threshold)
        });
        likely
            .map(|(_, (class, confidence))| Labelled { name: Arc::clone(&self.set.names[class]), confidence })
            .collect()
    }

    /// Judges a bag, best first. Each relation is judged on the mix of sentences that suits it, so
    /// one telling sentence is enough, and a pair may have several relations.
    pub fn of_bag(bag: &[&Self], threshold: Option<f32>) -> Vec<BagRelation> {
        let Some(set) = bag.first().map(|first| &first.set) else { return Vec::new() };
        let judge = |(class, name): (usize, &Arc<str>)| {
            let mut attention = bag
                .iter()
                .map(|sentence| if set.sentence_attention { sentence.logits[class] } else { 0.0 })
                .collect_vec();
            math::softmax(&mut attention);
            let mut mixed = vec![0.0; set.names.len()];
            bag.iter()
                .zip(&attention)
                .for_each(|(sentence, &weight)| math::add_scaled(&mut mixed, weight, &sentence.logits));
            math::softmax(&mut mixed);
            BagRelation { relation: Labelled { name: Arc::clone(name), confidence: mixed[class] }, attention }
        };
        let likely = set
            .names
            .iter()
            .enumerate()
            .skip(1)
            .map(judge)
            .filter(|found| found.relation.confidence >= threshold.unwrap_or(set.threshold));
        likely.sorted_by(|a, b| b.relation.confidence.total_cmp(&a.relation.confidence)).collect()
    }
}

/// The occurrences of two names that are nearest each other without overlapping.
pub fn closest_mentions(text: &View, head: &str, tail: &str) -> Option<(Span, Span)> {
    let find = |name: &str| {
        let places = text.as_str().match_indices(name).map(|(byte, _)| text.span(byte..byte + name.len()));
        places.filter(|place| !place.is_empty()).collect_vec()
    };
    let (heads, tails) = (find(head), find(tail));
    // The tails are in order, so each head has only the two beside it to try.
    let beside = |&head: &Span| {
        let (before, after) = (
            tails.partition_point(|tail| tail.end <= head.start),
            tails.partition_point(|tail| tail.start < head.end),
        );
        [tails[..before].last(), tails.get(after)].into_iter().flatten().map(move |&tail| (head, tail))
    };
    heads.iter().flat_map(beside).min_by_key(|(head, tail)| head.gap(*tail))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_repeated_names_the_closest_two_are_taken() {
        let text = View::new("张三说，李四和张三丰都认识张三".to_owned());
        assert_eq!(closest_mentions(&text, "张三", "李四"), Some((Span::new(7, 9), Span::new(4, 6))));
        assert_eq!(closest_mentions(&text, "张三丰", "张三"), Some((Span::new(7, 10), Span::new(13, 15))));
        assert_eq!(closest_mentions(&text, "李四", "李四"), None);
    }
}
