//! Brings a model of format 1 up to format 2 as it is read.
//!
//! Format 1 wrote values by the order of their fields. The structs below are frozen copies of its
//! layouts: read by position and written by name, each gives version 1 of its stage.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Encoding, FORMAT_VERSION, Folder, Manifest, StageRecord, damaged, raw};
use crate::error::Result;
use crate::text::Key;

/// Format 1's `shallow`, a second pipeline that answered plain messages sooner, is left unread.
pub fn manifest(mut json: Value, format: u32) -> Result<Manifest> {
    if format == 1 {
        let stages = json.get_mut("stages").and_then(Value::as_array_mut).into_iter().flatten();
        for stage in stages.filter_map(Value::as_object_mut) {
            let added =
                [("version", json!(1)), ("encoding", json!(Encoding::Postcard)), ("references", json!({}))];
            stage.extend(added.map(|(key, value)| (key.to_owned(), value)));
        }
    }
    Ok(Manifest { format_version: FORMAT_VERSION, ..serde_json::from_value(json).map_err(damaged)? })
}

type Rewrite = fn(&Folder, &str, &mut Folder) -> Result<()>;

fn rewrite<T: Serialize + DeserializeOwned>(old: &Folder, file: &str, new: &mut Folder) -> Result<()> {
    old.get::<T>(file).map(|value| new.put(file, &value))
}

/// Each file of values, its layout, and the components that wrote it.
const FILES: [(&str, Rewrite, &[&str]); 14] = [
    (
        "dictionary.bin",
        rewrite::<Dictionary>,
        &["JiebaTokenizer", "JiebaPsegExtractor", "BilstmCRFEntityExtractor"],
    ),
    ("kept.bin", rewrite::<KeptFeatures>, &["CountVectorsFeaturizer"]),
    ("patterns.bin", rewrite::<Patterns>, &["RegexFeaturizer", "RegexEntityExtractor"]),
    ("keywords.bin", rewrite::<Keywords>, &["KeywordIntentClassifier"]),
    ("synonyms.bin", rewrite::<Synonyms>, &["EntitySynonymMapper"]),
    ("dimensions.bin", rewrite::<Dimensions>, &["DucklingEntityExtractor"]),
    ("shape.bin", rewrite::<EncoderSize>, &["BertVectorsFeaturizer"]),
    (
        "classifier.bin",
        rewrite::<Classifier>,
        &["LinearIntentClassifier", "DIETClassifier", "ResponseSelector"],
    ),
    ("crf.bin", rewrite::<Crf>, &["CRFEntityExtractor"]),
    ("tagger.bin", rewrite::<Tagger>, &["DIETClassifier", "BilstmCRFEntityExtractor"]),
    ("imported.bin", rewrite::<ImportedTables>, &["BilstmCRFEntityExtractor"]),
    ("relations.bin", rewrite::<Relations>, &["BiGRURelationExtractor"]),
    ("triggers.bin", rewrite::<SpanFinder>, &["DMCNNEventExtractor"]),
    ("arguments.bin", rewrite::<SpanFinder>, &["DMCNNEventExtractor"]),
];

/// A component from outside this crate has layouts that only it knows, so its folder stays as it is.
pub fn stage(record: &mut StageRecord, old: Folder) -> Result<Folder> {
    let mut files = FILES
        .iter()
        .filter(|(file, _, writers)| writers.contains(&&*record.component) && old.has(file))
        .peekable();
    if record.encoding != Encoding::Postcard || files.peek().is_none() {
        return Ok(old);
    }
    let mut new: Folder = old.files().map(|(name, blob)| (name.to_owned(), blob.clone())).collect();
    files.try_for_each(|(file, rewrite, _)| rewrite(&old, file, &mut new))?;
    (record.encoding, record.files) = (new.encoding, new.checksums());
    Ok(new)
}

#[derive(Clone, Copy, Pod, Zeroable, Deserialize)]
#[repr(C)]
struct ClassWeight(u32, f32);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum TagScheme {
    Iob,
    Iobes,
}

#[derive(Serialize, Deserialize)]
struct Word(String, Option<usize>, Option<String>);

#[derive(Serialize, Deserialize)]
struct Dictionary {
    main: Vec<Word>,
    user: Vec<Word>,
}

#[derive(Serialize, Deserialize)]
struct KeptFeatures {
    #[serde(serialize_with = "raw::serialize")]
    keys: Vec<Key>,
}

#[derive(Serialize, Deserialize)]
struct Lookups {
    #[serde(serialize_with = "raw::serialize")]
    automaton: Vec<u8>,
    holders: Vec<Vec<u32>>,
}

#[derive(Serialize, Deserialize)]
struct Patterns {
    regexes: Vec<(String, String)>,
    tables: Vec<String>,
    lookups: Lookups,
}

#[derive(Serialize, Deserialize)]
struct Keywords {
    intents: Vec<String>,
    keywords: Lookups,
}

#[derive(Serialize, Deserialize)]
struct Synonyms {
    table: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct Dimensions {
    names: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct EncoderSize {
    width: usize,
    positions: usize,
}

#[derive(Serialize, Deserialize)]
struct SparseWeights {
    #[serde(serialize_with = "raw::serialize")]
    rows: FxHashMap<Key, [u32; 2]>,
    #[serde(serialize_with = "raw::serialize")]
    weights: Vec<ClassWeight>,
}

#[derive(Serialize, Deserialize)]
struct LinearModel {
    sparse: SparseWeights,
    #[serde(serialize_with = "raw::serialize")]
    dense: Vec<f32>,
    bias: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
struct Vectorizer {
    own_ngrams: bool,
    #[serde(serialize_with = "raw::serialize")]
    center: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
struct Exemplar {
    example: usize,
    step: f32,
    #[serde(serialize_with = "raw::serialize")]
    bytes: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct Familiarity {
    #[serde(serialize_with = "raw::serialize")]
    seen: FxHashSet<Key>,
    exemplars: Vec<Vec<Exemplar>>,
    middle: f32,
}

#[derive(Serialize, Deserialize)]
struct Classifier {
    labels: Vec<String>,
    vectorizer: Vectorizer,
    model: LinearModel,
    sharpness: f32,
    familiarity: Familiarity,
    examples: FxHashMap<Key, Vec<u32>>,
}

#[derive(Serialize, Deserialize)]
struct TagSet {
    scheme: TagScheme,
    labels: usize,
}

#[derive(Serialize, Deserialize)]
struct Spelling {
    lower: bool,
    zeros: bool,
}

#[derive(Serialize, Deserialize)]
struct Qualifier {
    classes: Vec<Option<String>>,
    choices: BTreeMap<String, Vec<usize>>,
    model: LinearModel,
}

#[derive(Serialize, Deserialize)]
struct Annotator {
    tags: TagSet,
    labels: Vec<Vec<String>>,
    spelling: Spelling,
    cuts: FxHashMap<Key, Vec<usize>>,
    values: Lookups,
    pattern_precision: Vec<f32>,
    roles: Option<Qualifier>,
    groups: Option<Qualifier>,
}

#[derive(Serialize, Deserialize)]
struct CrfWeights {
    states: SparseWeights,
    bias: Vec<f32>,
    #[serde(serialize_with = "raw::serialize")]
    transitions: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
struct Crf {
    annotator: Annotator,
    weights: CrfWeights,
}

#[derive(Serialize, Deserialize)]
struct Lexicon {
    #[serde(serialize_with = "raw::serialize")]
    rows: FxHashMap<Key, u32>,
    vector_width: usize,
    pretrained: Option<FxHashMap<Key, u32>>,
}

#[derive(Serialize, Deserialize)]
struct Tagger {
    annotator: Annotator,
    lexicon: Lexicon,
    intents: Vec<String>,
    #[serde(serialize_with = "raw::serialize")]
    transitions: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
struct ImportedTables {
    ids: FxHashMap<char, i64>,
    unknown: i64,
    tags: TagSet,
    labels: Vec<String>,
    columns: Vec<usize>,
    #[serde(serialize_with = "raw::serialize")]
    transitions: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
struct RelationInputs {
    known: FxHashMap<Key, BTreeMap<usize, usize>>,
    lexicon: Lexicon,
    #[serde(serialize_with = "raw::serialize")]
    facts: FxHashMap<Key, u32>,
}

#[derive(Serialize, Deserialize)]
struct RelationSet {
    names: Vec<String>,
    threshold: f32,
    sentence_attention: bool,
}

#[derive(Serialize, Deserialize)]
struct Relations {
    inputs: RelationInputs,
    set: RelationSet,
    entity_types: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct SpanFinder {
    labels: Vec<String>,
    kinds: usize,
    lexicon: Lexicon,
    #[serde(serialize_with = "raw::serialize")]
    transitions: Vec<f32>,
}
