//! The order in which messages are most worth a label.
//!
//! A label also teaches the model about the messages that are like its own. So the next one is the
//! message that covers the most worth, among its neighbours, that none ahead of it covers.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use ndarray::ArrayView2;

const NEIGHBOURS: usize = 5;
/// Messages that are less alike teach nothing about each other.
const LEAST_LIKENESS: f32 = 0.2;

#[derive(Default)]
pub struct Queue {
    /// For each message, those that it covers, itself among them, and by what share.
    covered: Vec<Vec<(usize, f32)>>,
}

impl Queue {
    pub fn new(likeness: ArrayView2<f32>) -> Self {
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
        Self { covered: covered.collect() }
    }

    /// The messages that have a worth, best first.
    pub fn order(&self, worths: &[Option<f32>]) -> impl Iterator<Item = usize> + use<'_> {
        let mut uncovered = worths.iter().map(|worth| worth.unwrap_or_default()).collect_vec();
        // The bits of positive numbers sort as the numbers do.
        let gain = |uncovered: &[f32], message: usize| {
            let gains = self.covered[message].iter().map(|&(other, share)| uncovered[other] * share);
            (gains.sum::<f32>().to_bits(), Reverse(message))
        };
        let mut bounds: BinaryHeap<_> =
            worths.iter().positions(Option::is_some).map(|message| gain(&uncovered, message)).collect();
        // Gains only fall, so one that is still on top once it is refreshed is the best.
        std::iter::from_fn(move || {
            loop {
                let fresh @ (_, Reverse(message)) = gain(&uncovered, bounds.pop()?.1.0);
                if bounds.peek().is_none_or(|next| fresh >= *next) {
                    self.covered[message]
                        .iter()
                        .for_each(|&(other, share)| uncovered[other] *= (1.0 - share).max(0.0));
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
    fn a_message_covers_those_like_it() {
        let queue = Queue::new(ndarray::array![[1.0, 0.9, 0.0], [0.9, 1.0, 0.0], [0.0, 0.0, 1.0]].view());
        assert_eq!(queue.order(&[Some(1.0), Some(0.9), Some(0.5)]).collect_vec(), [0, 2, 1]);
        assert_eq!(queue.order(&[None, Some(0.9), Some(0.5)]).collect_vec(), [1, 2]);
    }
}
