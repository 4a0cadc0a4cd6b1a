//! Which of Rasa's components to suggest when a config falls short.

use super::names::NAMES;
use crate::config::Entry;
use crate::data::TrainingData;
use crate::error::{Error, suggestion};
use crate::pipeline::{Component, Datum, Flow, Kind, Material};

pub const USE_THE_WHEEL: &str = "run it with the `mingbai` of the Python wheel (docs/python.md)";

pub fn unknown(entry: &Entry, kinds: &[Kind]) -> Error {
    let known = || {
        NAMES
            .iter()
            .flat_map(|name| name.spellings.split(' '))
            .chain(kinds.iter().map(|kind| kind.name).filter(|&name| name != Kind::PYTHON))
    };
    let short = entry.short_name();
    if short == entry.name {
        return entry.origin.error(format!("there is no component `{short}`{}", suggestion(short, known())));
    }
    const BY_JOB: [(&str, &str); 7] = [
        ("tokenizer", "JiebaTokenizer"),
        ("featurizer", "BertVectorsFeaturizer"),
        ("match", "RegexEntityExtractor"),
        ("lookup", "RegexEntityExtractor"),
        ("regex", "RegexEntityExtractor"),
        ("extractor", "CRFEntityExtractor"),
        ("classifier", "DIETClassifier"),
    ];
    let by_job = BY_JOB.iter().find(|(job, _)| short.to_lowercase().contains(job)).map(|(_, stage)| *stage);
    let cure = match known().find(|name| *name == short).or(by_job) {
        Some(stage) => format!("try the built-in `{stage}` in its place"),
        None => "remove it, as no built-in stage seems to do its job".to_owned(),
    };
    entry.origin.error(format!("`{}` is a Python class; {USE_THE_WHEEL}, or {cure}", entry.name))
}

pub fn unfed(entry: &Entry, flow: &Flow) -> Error {
    let (what, cure) = match flow.needs.first() {
        Some(Datum::Tokens) => ("tokens", "JiebaTokenizer or WhitespaceTokenizer"),
        Some(Datum::Intent | Datum::Verdict | Datum::Requests) => {
            ("an intent", "a classifier, such as DIETClassifier")
        }
        Some(Datum::Entities) => ("entities", "an extractor, such as CRFEntityExtractor"),
        Some(Datum::Patterns) => ("pattern matches", "RegexFeaturizer"),
        _ => ("features", "CountVectorsFeaturizer or BertVectorsFeaturizer"),
    };
    entry.origin.error(format!("{} needs {what}, which no other stage gives; add {cure}", entry.short_name()))
}

/// What the data has that no component learns from, each with the component that would.
pub fn unused_data(
    data: &TrainingData,
    components: &[&dyn Component],
) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
    let gives = |datum| components.iter().any(|component| component.flow().may_give(datum));
    let learns = |material| components.iter().any(|component| component.learns_from().contains(&material));
    let has_patterns = !data.regexes.is_empty() || !data.lookups.is_empty();
    let has_retrieval = data.examples.iter().any(|example| example.response_key().is_some());
    let checks = [
        (!data.intents().is_empty() && !gives(Datum::Intent), "intents", "DIETClassifier"),
        (data.annotations().next().is_some() && !gives(Datum::Entities), "entities", "CRFEntityExtractor"),
        (!data.all_synonyms().is_empty() && !learns(Material::Synonyms), "synonyms", "EntitySynonymMapper"),
        (has_patterns && !learns(Material::Patterns), "regexes or lookup tables", "RegexFeaturizer"),
        (!data.relations.is_empty() && !learns(Material::Relations), "relations", "BiGRURelationExtractor"),
        (has_retrieval && !learns(Material::RetrievalIntents), "retrieval intents", "ResponseSelector"),
    ];
    checks.into_iter().filter(|(is_unused, ..)| *is_unused).map(|(_, what, cure)| (what, cure))
}
