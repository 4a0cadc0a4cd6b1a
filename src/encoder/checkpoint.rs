//! A BERT checkpoint as `transformers` saves it.

use std::fs;

use half::{bf16, f16};
use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;

use super::Weights;
use crate::error::{AtPath, Error, Origin, Result};

pub const CONFIG_FILE: &str = "config.json";
pub const TENSORS_FILE: &str = "model.safetensors";

#[derive(Deserialize)]
#[serde(default)]
pub struct BertConfig {
    pub model_type: String,
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub max_position_embeddings: usize,
    pub layer_norm_eps: f32,
    pub hidden_act: String,
    pub position_embedding_type: String,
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
        }
    }
}

pub struct Checkpoint {
    pub config: BertConfig,
    weights: Vec<u8>,
    origin: Origin,
}

impl Checkpoint {
    pub fn open(weights: &Weights) -> Result<Self> {
        let read = |file: &str| {
            let path = weights.find(file)?.ok_or_else(|| {
                Origin::new(weights).error(format!("this is no BERT checkpoint: it has no {file}"))
            })?;
            Ok::<_, Error>((fs::read(&path).at(&path)?, Origin::new(path.display())))
        };
        let (config, origin) = read(CONFIG_FILE)?;
        let config: BertConfig =
            serde_json::from_slice(&config).map_err(|error| origin.error(error.to_string()))?;
        let BertConfig { model_type, hidden_act, position_embedding_type: positions, .. } = &config;
        if model_type != "bert"
            || positions != "absolute"
            || !(hidden_act.starts_with("gelu") || hidden_act == "relu")
        {
            return Err(origin.error(format!(
                "this is a `{model_type}` model with `{hidden_act}` and {positions} positions; choose a plain BERT"
            )));
        }
        let (weights, origin) = read(TENSORS_FILE)?;
        Ok(Self { config, weights, origin })
    }

    pub fn tensors(&self) -> Result<Tensors<'_>> {
        let tensors =
            SafeTensors::deserialize(&self.weights).map_err(|error| self.origin.error(error.to_string()))?;
        Ok(Tensors { tensors, origin: &self.origin })
    }
}

pub struct Tensors<'a> {
    tensors: SafeTensors<'a>,
    origin: &'a Origin,
}

impl Tensors<'_> {
    /// The tensor `name`, whose last dimension must be `width`.
    pub fn get(&self, name: &str, width: usize) -> Result<Vec<f32>> {
        // Checkpoints differ in their prefix, and old ones in what they call a norm's parts.
        let old_name = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta");
        let mut names = itertools::iproduct!(["", "bert."], [name, &old_name]);
        let tensor = names.find_map(|(prefix, name)| self.tensors.tensor(&format!("{prefix}{name}")).ok());
        let tensor = tensor.filter(|tensor| width > 0 && tensor.shape().last() == Some(&width));
        let tensor =
            tensor.ok_or_else(|| self.origin.error(format!("there is no `{name}` of width {width}")))?;
        let halves = || tensor.data().as_chunks().0.iter();
        match tensor.dtype() {
            Dtype::F32 => Ok(bytemuck::pod_collect_to_vec(tensor.data())),
            Dtype::F16 => Ok(halves().map(|&bytes| f16::from_le_bytes(bytes).to_f32()).collect()),
            Dtype::BF16 => Ok(halves().map(|&bytes| bf16::from_le_bytes(bytes).to_f32()).collect()),
            other => Err(self.origin.error(format!("`{name}` is {other:?}; save the checkpoint in floats"))),
        }
    }
}
