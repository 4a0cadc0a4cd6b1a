//! A checkpoint of the BERT family, as `transformers` saves it.

use serde::Deserialize;

use super::Weights;
use super::tensors::{TENSOR_FILES, Tensors};
use crate::error::{Origin, Result};

pub const CONFIG_FILE: &str = "config.json";

#[derive(Deserialize)]
#[serde(default)]
pub struct BertConfig {
    model_type: String,
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    max_position_embeddings: usize,
    pub layer_norm_eps: f32,
    pub hidden_act: String,
    position_embedding_type: String,
    pad_token_id: Option<usize>,
    /// ERNIE 3 adds the embedding of a task to each piece.
    pub use_task_id: bool,
}

impl Default for BertConfig {
    fn default() -> Self {
        Self {
            model_type: "bert".to_owned(),
            hidden_size: 768,
            intermediate_size: 3072,
            num_hidden_layers: 12,
            num_attention_heads: 12,
            max_position_embeddings: 512,
            layer_norm_eps: 1e-12,
            hidden_act: "gelu".to_owned(),
            position_embedding_type: "absolute".to_owned(),
            pad_token_id: None,
            use_task_id: false,
        }
    }
}

pub struct Checkpoint {
    pub config: BertConfig,
    pub tensors: Tensors,
    /// The row of the position table for a text's start mark.
    pub first_position: usize,
}

impl Checkpoint {
    pub fn open(weights: &Weights) -> Result<Self> {
        let lacks =
            |file: &str| Origin::new(weights).error(format!("this is no BERT checkpoint: it has no {file}"));
        let config: BertConfig = weights.json(CONFIG_FILE)?.ok_or_else(|| lacks(CONFIG_FILE))?;
        let refuse = |what: String| {
            let cure = "choose a BERT, RoBERTa, XLM-R or ERNIE as `model_weights`";
            Err(Origin::new(weights).error(format!("{what} cannot be run; {cure}")))
        };
        let (prefix, first_position) = match config.model_type.as_str() {
            "bert" => ("bert.", 0),
            "ernie" => ("ernie.", 0),
            // These count positions from the one after the padding's.
            "roberta" | "xlm-roberta" | "camembert" => ("roberta.", config.pad_token_id.unwrap_or(1) + 1),
            other => return refuse(format!("a model of type `{other}`")),
        };
        if config.position_embedding_type != "absolute" {
            return refuse(format!("a model with {} positions", config.position_embedding_type));
        }
        if !config.hidden_act.starts_with("gelu") && config.hidden_act != "relu" {
            return refuse(format!("a model with the activation `{}`", config.hidden_act));
        }
        if !(1..=config.hidden_size).contains(&config.num_attention_heads)
            || !config.hidden_size.is_multiple_of(config.num_attention_heads)
        {
            return refuse(format!(
                "a model of width {} with {} heads",
                config.hidden_size, config.num_attention_heads
            ));
        }
        let path = weights.tensor_file()?.ok_or_else(|| lacks(&TENSOR_FILES.join(" or ")))?;
        Ok(Self { tensors: Tensors::open(&path, prefix)?, config, first_position })
    }

    /// How many pieces it can read at once.
    pub fn positions(&self) -> usize {
        self.config.max_position_embeddings.saturating_sub(self.first_position)
    }
}
