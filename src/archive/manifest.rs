use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Digest, damaged};
use crate::data::Domain;
use crate::error::{Error, Result};
use crate::text::Language;

/// Raised whenever the stored form of a stage, or a feature that it was trained on, changes.
pub const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub format_version: u32,
    pub mingbai_version: String,
    pub language: Language,
    pub domain: Option<Domain>,
    /// In the order in which they run.
    pub stages: Vec<StageRecord>,
    pub shallow: Option<ShallowRecord>,
}

/// The same stages with no BERT layers. Their answer stands if its certainty reaches `gate`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShallowRecord {
    pub gate: f32,
    pub stages: Vec<StageRecord>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StageRecord {
    /// As the config spelled it, less any class path.
    pub name: String,
    /// The implementation behind that name.
    pub component: String,
    /// Every option, defaults included.
    pub options: serde_json::Value,
    /// The SHA-256 of each of the stage's files.
    pub files: BTreeMap<String, String>,
}

impl Manifest {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Stamp {
            format_version: u32,
            mingbai_version: String,
        }
        let Stamp { format_version, mingbai_version } = serde_json::from_slice(bytes).map_err(damaged)?;
        if format_version != FORMAT_VERSION {
            return Err(Error::model(format!(
                "mingbai {mingbai_version} wrote it in format {format_version}, and this release reads format \
                 {FORMAT_VERSION}; upgrade mingbai, or retrain"
            )));
        }
        serde_json::from_slice(bytes).map_err(damaged)
    }

    /// In the order of an archive's folders.
    pub(super) fn all_stages(&self) -> impl Iterator<Item = &StageRecord> {
        self.stages.iter().chain(self.shallow.iter().flat_map(|twin| &twin.stages))
    }

    /// Equal for models that hold the same things.
    pub fn model_id(&self) -> String {
        let json = serde_json::to_vec(self).expect("a manifest has only string keys");
        hex::encode(&Digest::of(&json).0[..16])
    }
}
