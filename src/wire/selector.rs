use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use crate::doc::Selection;

/// The value of `response_selector`.
#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub(super) struct Selectors<'a> {
    all_retrieval_intents: &'a [String],
    #[serde(flatten)]
    by_name: IndexMap<&'a str, Selector<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
struct Selector<'a> {
    response: Response<'a>,
    ranking: Vec<Ranked<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
struct Response<'a> {
    responses: &'a [Value],
    confidence: f32,
    intent_response_key: &'a str,
    utter_action: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
struct Ranked<'a> {
    confidence: f32,
    intent_response_key: &'a str,
}

impl<'a> Selectors<'a> {
    pub fn new(selections: &'a [Selection]) -> Option<Self> {
        let selector = |selection: &'a Selection| {
            let best = selection.ranking.first()?;
            let response = Response {
                responses: &selection.responses,
                confidence: best.confidence,
                intent_response_key: &best.name,
                utter_action: format!("utter_{}", best.name),
            };
            let ranking = selection
                .ranking
                .iter()
                .map(|key| Ranked { confidence: key.confidence, intent_response_key: &key.name });
            Some((
                selection.selector.as_deref().unwrap_or("default"),
                Selector { response, ranking: ranking.collect() },
            ))
        };
        Some(Self {
            all_retrieval_intents: &selections.first()?.all_retrieval_intents,
            by_name: selections.iter().filter_map(selector).collect(),
        })
    }
}
