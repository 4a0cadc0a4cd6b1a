//! How a text's pieces become one vector.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Weights;
use crate::error::Result;
use crate::math;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pooling {
    /// The mean of the text's own pieces, which suits a layer that was not trained to be pooled.
    #[default]
    Pieces,
    /// The mean of those and of the start and end marks.
    Mean,
    /// The start mark, `[CLS]`.
    Start,
}

/// A step of a sentence-transformers model.
#[derive(Deserialize)]
struct Module {
    path: String,
    #[serde(rename = "type")]
    class: String,
}

impl Pooling {
    /// What a sentence encoder was trained with. None for any other checkpoint.
    pub(super) fn of(weights: &Weights) -> Result<Option<Self>> {
        let Some(modules) = weights.json::<Vec<Module>>("modules.json")? else { return Ok(None) };
        let class = |module: &Module| module.class.rsplit('.').next().unwrap_or_default().to_owned();
        let unsupported = |what: &str| {
            tracing::warn!("{weights} ends in {what}, which is not run; it is used as a plain BERT");
            Ok(None)
        };
        if let Some(other) = modules
            .iter()
            .map(class)
            .find(|class| !["Transformer", "Pooling", "Normalize"].contains(&&**class))
        {
            return unsupported(&format!("a {other} module"));
        }
        // The name comes from the checkpoint, so it may only be that of a folder inside it.
        let is_inside =
            |path: &str| !path.is_empty() && path.chars().all(|c| c.is_alphanumeric() || c == '_');
        let settings = match modules
            .iter()
            .find(|module| class(module) == "Pooling" && is_inside(&module.path))
        {
            Some(module) => weights.json::<Map<String, Value>>(&format!("{}/config.json", module.path))?,
            None => None,
        };
        // Older files have a switch for each mode, and newer ones name it.
        let modes =
            settings.iter().flatten().filter_map(|(key, value)| match key.strip_prefix("pooling_mode")? {
                "" => value.as_str(),
                switch => (*value == true).then(|| switch.trim_start_matches('_')),
            });
        match modes.collect::<Vec<_>>()[..] {
            [] | ["mean" | "mean_tokens" | "mean_sqrt_len_tokens"] => Ok(Some(Self::Mean)),
            ["cls" | "cls_token"] => Ok(Some(Self::Start)),
            ref other => unsupported(&format!("{} pooling", other.join(" and "))),
        }
    }

    /// `marks` has the rows of the start and the end mark, for each window in which the text was read.
    pub(super) fn pool(self, pieces: &[f32], marks: &[f32], width: usize) -> Vec<f32> {
        let (pieces, marks) = (pieces.chunks(width), marks.chunks(width));
        let rows: Vec<_> = match self {
            Self::Pieces => pieces.collect(),
            Self::Mean => pieces.chain(marks).collect(),
            Self::Start => marks.step_by(2).collect(),
        };
        let mut mean = vec![0.0; width];
        rows.iter().for_each(|row| math::add_scaled(&mut mean, 1.0 / rows.len() as f32, row));
        mean
    }
}
