//! A small bot's classifier weighs a message's likeness to each example, and not a direction in the
//! encoder's space. That lets an intent be several clusters, and favours the nearest examples.

use serde::{Deserialize, Serialize};

use super::ByteRows;
use crate::linear::Point;
use crate::math;

/// Time and memory grow with the square of this, and with more examples a line does as well.
pub const MOST_POINTS: usize = 1800;
/// The weight of meaning, where that of the words is 1.
pub const WEIGHT: f32 = 3.3;

/// A Gaussian kernel around the sentence vectors of some points.
#[derive(Serialize, Deserialize)]
pub struct Kernel {
    centers: ByteRows,
}

impl Kernel {
    pub fn around(points: &[Point]) -> Self {
        let mut centers = ByteRows::default();
        points.iter().for_each(|point| centers.push(&point.dense));
        Self { centers }
    }

    /// `point`, with its likeness to each center in place of its vector.
    pub fn apply(&self, point: &Point) -> Point {
        let mut dense = self.centers.products(&ByteRows::of(&point.dense));
        dense.iter_mut().for_each(|cosine| *cosine = WEIGHT * math::exp(*cosine - 1.0));
        Point { keys: point.keys.clone(), dense }
    }
}
