//! The order in which messages are most worth a label.
//!
//! A label also teaches the model about the messages that are like its own. So the next one is the
//! message that covers the most doubt, among its neighbours, that no earlier label has covered.

use std::collections::BinaryHeap;

use itertools::Itertools;
use ndarray::Array2;

const NEIGHBOURS: usize = 20;
/// Messages that are less alike teach nothing about each other.
const LEAST_LIKENESS: f32 = 0.2;

/// A message's own worth. Even a sure answer is worth a look if it is given often.
pub fn worth(doubt: f32, count: usize) -> f32 {
    (doubt + 0.02) * count as f32
}

#[derive(Default)]
pub struct Queue {
    /// For each message, those that it covers, itself among them, and by what share.
    covered: Vec<Vec<(usize, f32)>>,
    worths: Vec<f32>,
}

impl Queue {
    pub fn new(likeness: &Array2<f32>, worths: Vec<f32>) -> Self {
        let covered = likeness.rows().into_iter().enumerate().map(|(own, row)| {
            let others = row
                .into_iter()
                .enumerate()
                .filter(|&(other, &likeness)| other != own && likeness > LEAST_LIKENESS);
            let nearest = others.k_largest_by(NEIGHBOURS, |a, b| a.1.total_cmp(b.1));
            let shares = nearest
                .map(|(other, likeness)| (other, (likeness - LEAST_LIKENESS) / (1.0 - LEAST_LIKENESS)));
            shares.chain([(own, 1.0)]).collect()
        });
        Self { covered: covered.collect(), worths }
    }

    /// The messages that are `is_open`, best first, given those that have a label.
    pub fn order(
        &self,
        is_labelled: impl Fn(usize) -> bool,
        is_open: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = usize> {
        let mut uncovered = vec![1.0_f32; self.worths.len()];
        let cover = move |uncovered: &mut [f32], message: usize| {
            self.covered[message]
                .iter()
                .for_each(|&(other, share)| uncovered[other] *= (1.0 - share).max(0.0));
        };
        // The bits of positive numbers sort as the numbers do.
        let gain = move |uncovered: &[f32], message: usize| {
            let gains = self.covered[message]
                .iter()
                .map(|&(other, share)| self.worths[other] * uncovered[other] * share);
            (gains.sum::<f32>().to_bits(), std::cmp::Reverse(message))
        };
        let all = 0..self.worths.len();
        all.clone()
            .filter(|&message| is_labelled(message))
            .for_each(|message| cover(&mut uncovered, message));
        let mut bounds: BinaryHeap<_> =
            all.filter(|&message| is_open(message)).map(|message| gain(&uncovered, message)).collect();
        // Gains only fall, so one that is still on top once it is refreshed is the best.
        std::iter::from_fn(move || {
            loop {
                let fresh @ (_, std::cmp::Reverse(message)) = gain(&uncovered, bounds.pop()?.1.0);
                if bounds.peek().is_none_or(|next| fresh >= *next) {
                    cover(&mut uncovered, message);
                    return Some(message);
                }
                bounds.push(fresh);
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_covers_the_messages_like_it() {
        let likeness = ndarray::array![[1.0, 0.9, 0.0], [0.9, 1.0, 0.0], [0.0, 0.0, 1.0]];
        let queue = Queue::new(&likeness, vec![1.0, 0.9, 0.5]);
        assert_eq!(queue.order(|_| false, |_| true).collect_vec(), [0, 2, 1]);
        assert_eq!(queue.order(|at| at == 1, |at| at != 1).collect_vec(), [2, 0]);
        // A skipped message has taught nothing.
        assert_eq!(queue.order(|_| false, |at| at != 0).collect_vec(), [1, 2]);
    }
}
