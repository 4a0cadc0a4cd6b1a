//! The built-in components, one file or folder each. None imports another.

mod bert;
mod bilstm;
mod count_vectors;
mod crf;
mod diet;
mod duckling;
mod edit_intent;
mod events;
mod fallback;
mod jieba;
mod keyword;
mod linear_intent;
#[cfg(feature = "remote")]
mod llm_intent;
mod part_of_speech;
mod regex_entities;
mod regex_features;
mod relations;
mod requests;
mod response_selector;
mod synonyms;
mod whitespace;

use crate::pipeline::Kind;

/// Model files refer to a component by the name that it has here.
pub const BUILT_IN: &[Kind] = &[
    Kind::of::<jieba::JiebaTokenizer>("JiebaTokenizer"),
    Kind::of::<whitespace::WhitespaceTokenizer>("WhitespaceTokenizer"),
    Kind::of::<bert::BertVectorsFeaturizer>("BertVectorsFeaturizer"),
    Kind::of::<count_vectors::CountVectorsFeaturizer>("CountVectorsFeaturizer"),
    Kind::of::<regex_features::RegexFeaturizer>("RegexFeaturizer"),
    Kind::of::<linear_intent::LinearIntentClassifier>("LinearIntentClassifier"),
    Kind::of::<keyword::KeywordIntentClassifier>("KeywordIntentClassifier"),
    Kind::of::<diet::DietClassifier>("DIETClassifier"),
    Kind::of::<response_selector::ResponseSelector>("ResponseSelector"),
    Kind::of::<requests::RequestFinder>("RequestFinder"),
    #[cfg(feature = "remote")]
    Kind::of::<llm_intent::LlmIntentClassifier>("LLMIntentClassifier"),
    Kind::of::<fallback::FallbackClassifier>("FallbackClassifier"),
    Kind::of::<edit_intent::EntityEditIntent>("EntityEditIntent"),
    Kind::of::<crf::CrfEntityExtractor>("CRFEntityExtractor"),
    Kind::of::<bilstm::BilstmCrfEntityExtractor>("BilstmCRFEntityExtractor"),
    Kind::of::<regex_entities::RegexEntityExtractor>("RegexEntityExtractor"),
    Kind::of::<part_of_speech::JiebaPsegExtractor>("JiebaPsegExtractor"),
    Kind::of::<duckling::DucklingEntityExtractor>("DucklingEntityExtractor"),
    Kind::of::<relations::BiGruRelationExtractor>("BiGRURelationExtractor"),
    Kind::of::<events::DmcnnEventExtractor>("DMCNNEventExtractor"),
    Kind::of::<synonyms::EntitySynonymMapper>(synonyms::NAME),
];
