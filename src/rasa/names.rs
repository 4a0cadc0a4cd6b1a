//! Every component name of Rasa 0.x to 3.6 and rasa-nlu-gao, and what stands behind it here.

use crate::text::Language;

const ENCODER: &str = "BertVectorsFeaturizer";
/// A name that becomes our tokenizer for the language.
pub const ANY_TOKENIZER: &str = "LanguageModelTokenizer";
/// Of several tokenizers in one config, this one stays: the others cannot cut Chinese.
pub const PREFERRED: &str = "JiebaTokenizer";

/// What a name becomes.
#[derive(Clone, Copy)]
pub enum Target {
    /// A registered component.
    Component(&'static str),
    /// jieba for Chinese, and otherwise whitespace.
    Tokenizer,
    /// A component for Chinese; for other languages there is nothing, for this reason.
    ForChinese(&'static str, &'static str),
    /// No stage, for this reason.
    Nothing(&'static str),
}

pub struct Name {
    /// Its spellings, with spaces between.
    pub spellings: &'static str,
    pub target: Target,
    /// What does its job, if that is not what Rasa ran.
    pub replacement: Option<&'static str>,
    /// Options that the name implies, as JSON.
    pub preset: &'static str,
    /// A stage that comes with it, such as the pretrained encoder that the original had inside.
    pub brings: Option<&'static str>,
    /// Rasa's options for it, with spaces between. Those that the target lacks have no effect.
    pub options: &'static [&'static str],
}

const fn name(spellings: &'static str, target: Target, options: &'static [&'static str]) -> Name {
    Name { spellings, target, replacement: None, preset: "{}", brings: None, options }
}

impl Name {
    const fn replaced_by(self, replacement: &'static str) -> Self {
        Self { replacement: Some(replacement), ..self }
    }

    const fn preset(self, preset: &'static str) -> Self {
        Self { preset, ..self }
    }

    const fn bringing(self, component: &'static str) -> Self {
        Self { brings: Some(component), ..self }
    }

    /// The component behind this name, or why there is none.
    pub fn component(&self, language: &Language) -> Result<&'static str, &'static str> {
        match self.target {
            Component(component) => Ok(component),
            ForChinese(component, _) if language.is_chinese() => Ok(component),
            Tokenizer if language.is_chinese() => Ok("JiebaTokenizer"),
            Tokenizer => Ok("WhitespaceTokenizer"),
            Nothing(reason) | ForChinese(_, reason) => Err(reason),
        }
    }

    pub fn find(spelling: &str) -> Option<&'static Self> {
        NAMES.iter().find(|name| name.spellings.split(' ').any(|known| known == spelling))
    }
}

const TOKENIZER: &str =
    "intent_tokenization_flag intent_split_symbol token_pattern prefix_separator_symbol case_sensitive";
const NETWORK: &str = "hidden_layers_sizes share_hidden_layers transformer_size number_of_transformer_layers \
    number_of_attention_heads use_key_relative_attention use_value_relative_attention max_relative_position \
    unidirectional_encoder batch_size batch_strategy epochs random_seed learning_rate embedding_dimension dense_dimension \
    concat_dimension number_of_negative_examples similarity_type loss_type maximum_positive_similarity \
    maximum_negative_similarity use_maximum_negative_similarity scale_loss regularization_constant negative_margin_scale \
    drop_rate drop_rate_attention weight_sparsity connection_density use_sparse_input_dropout use_dense_input_dropout \
    evaluate_every_number_of_epochs evaluate_on_number_of_examples intent_classification entity_recognition \
    use_masked_language_model BILOU_flag tensorboard_log_directory tensorboard_log_level checkpoint_model featurizers \
    split_entities_by_comma constrain_similarities model_confidence renormalize_confidences run_eagerly drop_small_last_batch";
const OLD_NETWORK: &str = "hidden_layers_sizes_a hidden_layers_sizes_b dense_dim embed_dim num_neg mu_pos mu_neg use_max_sim_neg \
    C2 C_emb droprate droprate_a droprate_b num_transformer_layers num_heads evaluate_every_num_epochs \
    evaluate_on_num_examples num_hidden_layers num_hidden_layers_a num_hidden_layers_b hidden_layer_size \
    hidden_layer_size_a hidden_layer_size_b config_proto intent_tokenization_flag intent_split_symbol";
const KASHGARI: &str = "bert_model_path sequence_length layer_nums trainable use_cudnn_cell epochs batch_size validation_split \
    patience factor verbose classifier_model labeling_model";

const BERT: Target = Component(ENCODER);
const LINEAR: Target = Component("LinearIntentClassifier");
const CRF: Target = Component("CRFEntityExtractor");
const NEURAL: Target = Component("BilstmCRFEntityExtractor");
const LINEAR_CLASSIFIER: &str = "the linear intent classifier";
const OWN_NGRAMS: &str = r#"{"own_ngrams": true}"#;

use Target::{Component, ForChinese, Nothing, Tokenizer};

#[rustfmt::skip]
pub const NAMES: &[Name] = &[
    name("SpacyNLP nlp_spacy", Nothing("no spaCy model is needed"), &["model case_sensitive"]),
    name("MitieNLP nlp_mitie", Nothing("no MITIE model is needed"), &["model"]),

    name("JiebaTokenizer tokenizer_jieba", Component("JiebaTokenizer"), &[TOKENIZER]),
    name("WhitespaceTokenizer tokenizer_whitespace", Component("WhitespaceTokenizer"), &[TOKENIZER]),
    name("SpacyTokenizer tokenizer_spacy MitieTokenizer tokenizer_mitie ConveRTTokenizer LanguageModelTokenizer", Tokenizer, &[TOKENIZER, "model_url"])
        .replaced_by("our tokenizer for the language"),

    name("BertVectorsFeaturizer bert_vectors_featurizer", BERT, &["ip port port_out show_server_config output_fmt check_version timeout identity batch_size alias"]),
    name("LanguageModelFeaturizer HFTransformersNLP", BERT, &["cache_dir alias"]),
    name("SpacyFeaturizer intent_featurizer_spacy MitieFeaturizer intent_featurizer_mitie ConveRTFeaturizer", BERT, &["pooling model_url alias"])
        .replaced_by("BERT"),
    name("WordVectorsFeaturizer intent_featurizer_wordvector", BERT, &["vector elmo limit bert bert_type"])
        .replaced_by("BERT"),
    name("CountVectorsFeaturizer intent_featurizer_count_vectors", Component("CountVectorsFeaturizer"),
        &["token_pattern strip_accents lowercase OOV_token OOV_words use_shared_vocab use_lemma additional_vocabulary_size alias"]),
    name("NGramFeaturizer intent_featurizer_ngrams", Component("CountVectorsFeaturizer"),
        &["max_number_of_ngrams ngram_min_length ngram_max_length ngram_min_occurrences min_intent_examples"])
        .replaced_by("CountVectorsFeaturizer"),
    name("RegexFeaturizer intent_entity_featurizer_regex", Component("RegexFeaturizer"), &["number_additional_patterns alias"]),
    name("LexicalSyntacticFeaturizer", Nothing("every tagger reads the shape and the neighbours of a word by itself"),
        &["features prefix_suffix_case_sensitive alias"]),

    name("LogisticRegressionClassifier", LINEAR, &["max_iter solver tol random_state featurizers"]),
    name("EmbeddingBertIntentClassifier intent_classifier_tensorflow_embedding_bert \
          EmbeddingBertIntentEstimatorClassifier intent_estimator_classifier_tensorflow_embedding_bert", LINEAR, &[NETWORK, OLD_NETWORK]),
    name("EmbeddingIntentClassifier intent_classifier_tensorflow_embedding", LINEAR, &[NETWORK, OLD_NETWORK])
        .preset(OWN_NGRAMS).replaced_by(LINEAR_CLASSIFIER),
    name("SklearnIntentClassifier intent_classifier_sklearn", LINEAR, &["C gamma kernels kernel max_cross_validation_folds scoring_function num_threads featurizers"])
        .preset(OWN_NGRAMS).replaced_by(LINEAR_CLASSIFIER),
    name("MitieIntentClassifier intent_classifier_mitie", LINEAR, &["num_threads"])
        .preset(OWN_NGRAMS).replaced_by(LINEAR_CLASSIFIER),
    name("KashgariIntentClassifier", LINEAR, &[KASHGARI])
        .preset(OWN_NGRAMS).bringing(ENCODER).replaced_by("BERT and the linear intent classifier"),
    name("KeywordIntentClassifier intent_classifier_keyword", Component("KeywordIntentClassifier"), &[]),
    name("DIETClassifier", Component("DIETClassifier"), &[NETWORK, OLD_NETWORK]),
    name("ResponseSelector", Component("ResponseSelector"), &[NETWORK, OLD_NETWORK, "use_text_as_label"]),
    // A bot that handles `nlu_fallback` can be spared the actions that nobody asked for.
    name("FallbackClassifier", Component("FallbackClassifier"), &[]).bringing("RequestFinder"),
    name("EntityEditIntent entity_edit_intent", Component("EntityEditIntent"), &[]),
    name("RegexMessageHandler", Nothing("shortcuts such as `/greet` are always read"), &[]),

    name("CRFEntityExtractor ner_crf", CRF, &["BILOU_flag features featurizers split_entities_by_comma"]),
    name("MitieEntityExtractor ner_mitie", CRF, &["num_threads"])
        .replaced_by("CRFEntityExtractor"),
    name("BilstmCRFEntityExtractor ner_bilstm_crf", NEURAL, &["num_segs steps_check config_proto"]),
    name("KashgariEntityExtractor", NEURAL, &[KASHGARI])
        .preset(r#"{"model_type": "bilstm"}"#).bringing(ENCODER).replaced_by("BERT and a BiLSTM"),
    name("JiebaPsegExtractor jieba_pseg_extractor", Component("JiebaPsegExtractor"), &[]),
    name("PyLTPEntityExtractor PyLTP_entity_extractor", Component("JiebaPsegExtractor"), &["model_path"])
        .preset(r#"{"part_of_speech": ["nh"]}"#).replaced_by("jieba's tags"),
    name("SpacyEntityExtractor ner_spacy", ForChinese("JiebaPsegExtractor", "there is nothing here for spaCy's pretrained entities, except in Chinese"), &["dimensions"])
        .preset(r#"{"part_of_speech": ["nr", "nrt", "nrfg", "ns", "nt"], "rename_to_entity": ["PERSON", "PERSON", "PERSON", "GPE", "ORG"]}"#)
        .replaced_by("jieba's tags for people (PERSON), places (GPE) and organisations (ORG)"),
    name("DucklingEntityExtractor DucklingHTTPExtractor DucklingExtractor ner_duckling_http ner_duckling", Component("DucklingEntityExtractor"), &[]),
    name("EntitySynonymMapper ner_synonyms", Component("EntitySynonymMapper"), &[]),
];
