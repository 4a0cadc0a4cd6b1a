use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Digest, Encoding, Learned, damaged};
use crate::data::Domain;
use crate::error::{Error, Result};
use crate::text::Language;

/// The version of the container. Each stage has one of its own.
pub const FORMAT_VERSION: u32 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub format_version: u32,
    pub mingbai_version: String,
    pub language: Language,
    pub domain: Option<Domain>,
    /// The intents and entity types of the domain and the data together. None in a model of format 1.
    #[serde(default)]
    pub names: Option<Domain>,
    /// The domain as it was written. Empty in a model of format 1.
    #[serde(default)]
    pub whole_domain: serde_json::Map<String, serde_json::Value>,
    /// None in a model of format 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub learned: Option<Learned>,
    /// In the order in which they run.
    pub stages: Vec<StageRecord>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StageRecord {
    /// As the config spelled it, less any class path.
    pub name: String,
    /// The implementation behind that name.
    pub component: String,
    /// That of the component, as it wrote the files.
    pub version: u32,
    pub encoding: Encoding,
    /// Every option, defaults included, but for local paths and `references`.
    pub options: serde_json::Value,
    /// The options that name environment variables, as the config spelled them.
    pub references: BTreeMap<String, String>,
    /// The SHA-256 of each of the stage's files.
    pub files: BTreeMap<String, String>,
}

impl Manifest {
    /// The manifest as JSON, and its format, which this release can read.
    pub(super) fn open(bytes: &[u8]) -> Result<(serde_json::Value, u32)> {
        #[derive(Deserialize)]
        struct Stamp {
            format_version: u32,
            mingbai_version: String,
        }
        let json = serde_json::from_slice(bytes).map_err(damaged)?;
        let Stamp { format_version, mingbai_version } = Stamp::deserialize(&json).map_err(damaged)?;
        (format_version <= FORMAT_VERSION).ok_or_else(|| {
            Error::model(format!(
                "mingbai {mingbai_version} wrote it in format {format_version}, and this release reads formats up \
                 to {FORMAT_VERSION}; upgrade mingbai, or retrain"
            ))
        })?;
        Ok((json, format_version))
    }

    /// Equal for models that hold the same things.
    pub fn model_id(&self) -> String {
        let json = serde_json::to_vec(self).expect("a manifest has only string keys");
        hex::encode(&Digest::of(&json).0[..16])
    }
}
