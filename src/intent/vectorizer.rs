use serde::{Deserialize, Serialize};

use crate::archive::raw;
use crate::doc::Doc;
use crate::features::ngrams;
use crate::linear::Point;
use crate::math;

/// Turns a doc into a point.
#[derive(Serialize, Deserialize)]
pub struct Vectorizer {
    /// Whether to add the standard n-grams to whatever featurizers gave.
    own_ngrams: bool,
    /// The mean sentence vector. Most of BERT's vector is the same for every sentence.
    #[serde(with = "raw")]
    pub center: Vec<f32>,
}

impl Vectorizer {
    pub fn fit(docs: &[&Doc], own_ngrams: bool) -> Self {
        let mut center = vec![0.0; docs.first().map_or_default(|doc| doc.features.sentence_vector.len())];
        docs.iter().for_each(|doc| {
            math::add_scaled(&mut center, 1.0 / docs.len() as f32, &doc.features.sentence_vector)
        });
        Self { own_ngrams, center }
    }

    pub fn point(&self, doc: &Doc) -> Point {
        let (mut keys, mut dense) = (doc.features.sparse.clone(), doc.features.sentence_vector.clone());
        if self.own_ngrams {
            ngrams::push_standard(&doc.text, &mut keys);
        }
        math::add_scaled(&mut dense, -1.0, &self.center);
        math::normalize(&mut dense);
        Point::new(keys, dense)
    }
}
