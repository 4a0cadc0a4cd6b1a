//! Pipelines that a config names instead of listing.

use super::{Config, Entry};
use crate::error::{Origin, Result, suggestion};
use crate::source::Source;
use crate::text::Language;

/// The demo bot's config, and the pattern of the default pipeline.
pub const DEFAULT_CONFIG: &str = include_str!("../../config.yml");

const SPACY: &str = "SpacyTokenizer SpacyFeaturizer RegexFeaturizer CRFEntityExtractor EntitySynonymMapper SklearnIntentClassifier";
const SUPERVISED: &str = "WhitespaceTokenizer RegexFeaturizer CRFEntityExtractor EntitySynonymMapper CountVectorsFeaturizer EmbeddingIntentClassifier";

const TEMPLATES: [(&str, &str); 8] = [
    ("spacy_sklearn", SPACY),
    ("pretrained_embeddings_spacy", SPACY),
    ("tensorflow_embedding", SUPERVISED),
    ("supervised_embeddings", SUPERVISED),
    ("pretrained_embeddings_convert", "ConveRTTokenizer ConveRTFeaturizer EmbeddingIntentClassifier"),
    ("keyword", "KeywordIntentClassifier"),
    (
        "mitie",
        "MitieTokenizer MitieEntityExtractor EntitySynonymMapper RegexFeaturizer MitieIntentClassifier",
    ),
    (
        "mitie_sklearn",
        "MitieTokenizer MitieEntityExtractor EntitySynonymMapper RegexFeaturizer MitieFeaturizer SklearnIntentClassifier",
    ),
];

pub(super) fn expand(template: &str, origin: &Origin) -> Result<Vec<Entry>> {
    // Rasa's test template held every component at once; the default pipeline does all their jobs.
    if matches!(template, "" | "None" | "all_components") {
        return Ok(Vec::new());
    }
    let listed = TEMPLATES.iter().find(|(name, _)| *name == template).map(|&(_, names)| names);
    // Rasa 0.x also took names with commas between them.
    let Some(names) = listed.or(template.contains(',').then_some(template)) else {
        let hint = suggestion(template, TEMPLATES.map(|(name, _)| name));
        return Err(origin
            .error(format!("`{template}` is no pipeline template; list components as `- name: ...`{hint}")));
    };
    Ok(names
        .split([' ', ','])
        .filter(|name| !name.is_empty())
        .map(|name| Entry { name: name.to_owned(), options: Vec::new(), origin: origin.clone() })
        .collect())
}

pub(super) fn default_pipeline(language: &Language, origin: &Origin) -> Result<Vec<Entry>> {
    let mut entries = Config::parse(&Source::inline("the default pipeline", DEFAULT_CONFIG))?.entries;
    for entry in &mut entries {
        entry.origin = origin.clone();
        if entry.name == "JiebaTokenizer" {
            // The dictionary is the demo bot's own.
            entry.options.clear();
            if !language.is_chinese() {
                entry.name = "WhitespaceTokenizer".to_owned();
            }
        }
    }
    Ok(entries)
}
