//! The examples that a language model is shown.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value;

use crate::data::TrainingData;
use crate::intent::{ByteRows, Vectorizer};
use crate::linear::Point;
use crate::pipeline::prelude::*;
use crate::text::Key;

/// Of each label: the examples that are kept, and those that are shown with one message.
const KEPT: usize = 64;
const SHOWN: usize = 3;

#[derive(Serialize, Deserialize)]
pub struct Catalogue {
    vectorizer: Vectorizer,
    /// A retrieval intent has an entry for each key.
    pub entries: BTreeMap<Arc<str>, Entry>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Entry {
    texts: Vec<String>,
    keys: Vec<Vec<Key>>,
    vectors: ByteRows,
    /// Those of a retrieval intent's key.
    pub responses: Option<Arc<[Value]>>,
}

impl Catalogue {
    pub fn of(data: &TrainingData, docs: &[Doc]) -> Self {
        let vectorizer = Vectorizer::fit(&docs.iter().collect_vec(), true);
        let labelled = data
            .examples
            .iter()
            .zip(docs)
            .filter_map(|(example, doc)| Some((example.intent.as_deref()?, doc)));
        let entry = |(label, docs): (&str, Vec<&Doc>)| {
            let responses = label.contains('/').then(|| data.responses_to(label).into());
            let mut entry = Entry { responses, ..Entry::default() };
            for doc in docs.iter().step_by(docs.len().div_ceil(KEPT)) {
                let Point { keys, dense } = vectorizer.point(doc);
                entry.texts.push(doc.text.original.as_str().to_owned());
                entry.keys.push(keys);
                entry.vectors.push(&dense);
            }
            (label.into(), entry)
        };
        Self { entries: labelled.into_group_map().into_iter().map(entry).collect(), vectorizer }
    }

    pub fn point(&self, doc: &Doc) -> Point {
        self.vectorizer.point(doc)
    }
}

impl Entry {
    pub fn nearest(&self, point: &Point) -> Vec<&str> {
        let meanings =
            self.vectors.products(&ByteRows::of(&point.dense)).into_iter().chain(std::iter::repeat(0.0));
        let likeness = self.keys.iter().zip(meanings).map(|(keys, meaning)| {
            let shared = keys.iter().filter(|key| point.keys.binary_search(key).is_ok()).count();
            meaning + shared as f32 / ((keys.len() * point.keys.len()).max(1) as f32).sqrt()
        });
        let nearest = likeness.zip(&self.texts).k_largest_by(SHOWN, |a, b| a.0.total_cmp(&b.0));
        nearest.map(|(_, text)| text.as_str()).collect()
    }
}
