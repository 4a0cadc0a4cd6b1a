use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::archive::raw;
use crate::features::ngrams;
use crate::pipeline::prelude::*;
use crate::text::{CharClass, Key};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Analyzer {
    /// Words, and the n-grams that suit any language.
    Auto,
    Word,
    Char,
    /// Characters within words.
    CharWb,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct CountVectorsFeaturizer {
    analyzer: Analyzer,
    min_ngram: Count<1, 10>,
    max_ngram: Count<1, 50>,
    /// A feature must be in at least, and at most, this many examples; below 1 it is a share.
    min_df: Amount,
    max_df: Option<Amount>,
    max_features: Option<Count<1, 1_000_000_000>>,
    stop_words: Names,
}

impl Default for CountVectorsFeaturizer {
    fn default() -> Self {
        Self {
            analyzer: Analyzer::Auto,
            min_ngram: Count(1),
            max_ngram: Count(1),
            min_df: Amount(1.0),
            max_df: None,
            max_features: None,
            stop_words: Names::default(),
        }
    }
}

const KEPT_FILE: &str = "kept.bin";

#[derive(Serialize, Deserialize)]
struct Kept {
    #[serde(with = "raw")]
    keys: FxHashSet<Key>,
}

impl CountVectorsFeaturizer {
    fn features(&self, doc: &Doc, stop_words: &FxHashSet<String>, features: &mut Vec<Key>) {
        let (lengths, chars) = (self.min_ngram.0..=self.max_ngram.0, doc.text.chars());
        match self.analyzer {
            Analyzer::Auto | Analyzer::Word => {
                let words = doc
                    .words()
                    .filter(|(_, word)| !stop_words.contains(*word))
                    .map(|(_, word)| Key::of(word));
                ngrams::push_runs(ngrams::WORDS, &words.collect_vec(), lengths, features);
                if self.analyzer == Analyzer::Auto {
                    ngrams::push_standard(&doc.text, features);
                }
            }
            Analyzer::Char => ngrams::push_spelling(chars, lengths, features),
            // Text without spaces counts as one word, since jieba's edges are only guesses.
            Analyzer::CharWb => {
                for word in
                    chars.split(|&c| CharClass::of(c) == CharClass::Space).filter(|word| !word.is_empty())
                {
                    ngrams::push_spelling(word, lengths.clone(), features);
                }
            }
        }
    }

    fn stop_words(&self, language: &crate::text::Language) -> FxHashSet<String> {
        self.stop_words.0.iter().map(|word| language.folding().lower(word)).collect()
    }
}

impl Component for CountVectorsFeaturizer {
    fn flow(&self) -> Flow {
        Flow { needs: &[Datum::Tokens], gives: &[Datum::SparseFeatures], ..Flow::default() }
    }

    fn train(&self, training: &Training) -> Result<Trained> {
        if self.min_ngram.0 > self.max_ngram.0 {
            return Err(training.error("min_ngram", "`min_ngram` is above `max_ngram`; raise `max_ngram`"));
        }
        // scikit-learn's default `max_df` of 1.0 means all examples.
        let max_df = self.max_df.map(|amount| amount.0).filter(|&amount| amount != 1.0);
        if self.min_df.0 == 1.0 && max_df.is_none() && self.max_features.is_none() {
            return Ok(Folder::default().into());
        }
        let (docs, stop_words) = (training.docs()?, self.stop_words(training.language));
        let distinct = |doc| {
            let mut features = Vec::new();
            self.features(doc, &stop_words, &mut features);
            features.into_iter().sorted().dedup()
        };
        let examples = |amount: f64| if amount < 1.0 { amount * docs.len() as f64 } else { amount };
        let allowed = examples(self.min_df.0)..=max_df.map_or(f64::INFINITY, examples);
        let counts = docs
            .iter()
            .flat_map(distinct)
            .counts()
            .into_iter()
            .filter(|&(_, count)| allowed.contains(&(count as f64)));
        let commonest =
            counts.sorted_by_key(|&(key, count)| (std::cmp::Reverse(count), key)).map(|(key, _)| key);
        Ok(Folder::of(
            KEPT_FILE,
            &Kept { keys: commonest.take(self.max_features.map_or(usize::MAX, |most| most.0)).collect() },
        )
        .into())
    }

    fn load(&self, folder: &Folder, loading: &Loading) -> Result<Box<dyn Stage>> {
        let kept: Option<Kept> = folder.has(KEPT_FILE).then(|| folder.get(KEPT_FILE)).transpose()?;
        let (options, stop_words) = (self.clone(), self.stop_words(loading.language));
        Ok(Box::new(move |doc: &mut Doc| {
            let mut features = Vec::with_capacity(4 * doc.text.len());
            options.features(doc, &stop_words, &mut features);
            features.retain(|key| kept.as_ref().is_none_or(|kept| kept.keys.contains(key)));
            doc.features.sparse.append(&mut features);
        }))
    }
}
