//! What learners see of a message: n-grams for classifiers, and described units for taggers.

pub mod likeness;
pub mod ngrams;
pub mod units;
