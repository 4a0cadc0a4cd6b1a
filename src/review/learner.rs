//! A classifier that takes in a label at once, so that the queue need not wait for a retraining to know
//! what is still in doubt.
//!
//! It is kernel ridge regression over a fixed set of messages. A label adds one row to a Cholesky factor.

use indexmap::IndexMap;
use ndarray::Array2;

use crate::math::{self, vectorized};

const RIDGE: f32 = 0.1;

#[derive(Default)]
pub struct Learner {
    likeness: Array2<f32>,
    /// For each intent, each message's score: near 1 for its own, and near 0 for the others.
    scores: IndexMap<String, Vec<f32>>,
    lessons: Vec<Lesson>,
}

struct Lesson {
    message: usize,
    intent: String,
    /// How each message's scores moved, for one of `surprises`.
    reach: Vec<f32>,
    /// For each intent that was known by then.
    surprises: Vec<f32>,
}

impl Learner {
    pub fn new(likeness: Array2<f32>) -> Self {
        Self { likeness, ..Self::default() }
    }

    /// Makes these the labels that it knows. Those that it starts with already cost nothing.
    pub fn know(&mut self, labels: &[(usize, &str)]) {
        let known = self
            .lessons
            .iter()
            .zip(labels)
            .take_while(|(lesson, label)| (lesson.message, &*lesson.intent) == **label)
            .count();
        for lesson in self.lessons.split_off(known) {
            add_lesson(&mut self.scores, &lesson, -1.0);
        }
        labels[known..].iter().for_each(|&(message, intent)| self.learn(message, intent));
    }

    fn learn(&mut self, message: usize, intent: &str) {
        let mut reach = self.likeness.row(message).mapv(|likeness| math::exp(likeness - 1.0)).to_vec();
        remove_explained(&mut reach, &self.lessons, message);
        let scale = (reach[message].max(0.0) + RIDGE).sqrt().recip();
        math::scale(&mut reach, scale);
        self.scores.entry(intent.to_owned()).or_insert_with(|| vec![0.0; reach.len()]);
        let surprises = self
            .scores
            .iter()
            .map(|(name, scores)| (f32::from(name == intent) - scores[message]) * scale)
            .collect();
        let lesson = self.lessons.push_mut(Lesson { message, intent: intent.to_owned(), reach, surprises });
        add_lesson(&mut self.scores, lesson, 1.0);
    }

    /// For each message, the lead of its best intent over the second.
    pub fn margins(&self) -> Vec<f32> {
        let mut tops = vec![[0.0_f32; 2]; self.likeness.nrows()];
        for scores in self.scores.values() {
            for ([best, second], &score) in tops.iter_mut().zip(scores) {
                (*best, *second) = (best.max(score), second.max(best.min(score)));
            }
        }
        tops.into_iter().map(|[best, second]| best - second).collect()
    }
}

vectorized! {
    fn remove_explained(reach: &mut [f32], lessons: &[Lesson], message: usize) {
        for lesson in lessons {
            math::add_scaled(reach, -lesson.reach[message], &lesson.reach);
        }
    }

    fn add_lesson(scores: &mut IndexMap<String, Vec<f32>>, lesson: &Lesson, sign: f32) {
        for (scores, surprise) in scores.values_mut().zip(&lesson.surprises) {
            math::add_scaled(scores, sign * surprise, &lesson.reach);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_the_ridge_solution_and_can_unlearn() {
        let mut learner = Learner::new(ndarray::array![[1.0, 0.0, 0.5], [0.0, 1.0, 0.5], [0.5, 0.5, 1.0]]);
        learner.know(&[(0, "a"), (2, "a"), (1, "b")]);
        assert!(learner.margins()[2] > 0.5);
        learner.know(&[(0, "a"), (1, "b")]);
        // The difference of the two labels is an eigenvector of their kernel, with this eigenvalue.
        let eigenvalue = 1.0 - (-1.0_f32).exp();
        for (margin, expected) in learner.margins().into_iter().zip([1.0, 1.0, 0.0]) {
            assert!((margin - expected * eigenvalue / (eigenvalue + RIDGE)).abs() < 1e-4);
        }
    }
}
