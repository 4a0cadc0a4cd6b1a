//! The routes that only tell.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::http::call::Call;
use crate::http::error::{ApiError, ApiResult};
use crate::http::{App, RASA_VERSION};

const SERVER: (header::HeaderName, &str) = (header::SERVER, concat!("mingbai/", env!("CARGO_PKG_VERSION")));

pub async fn hello() -> impl IntoResponse {
    ([SERVER], format!("Hello from Rasa: {RASA_VERSION}"))
}

pub async fn version() -> impl IntoResponse {
    ([SERVER], Json(json!({ "version": RASA_VERSION, "minimum_compatible_version": RASA_VERSION })))
}

pub async fn status(call: Call) -> ApiResult<Json<Value>> {
    let served = call.served().await?;
    Ok(Json(
        json!({ "model_file": served.file, "model_id": served.model.id(), "num_active_training_jobs": call.app.parts.jobs.active() }),
    ))
}

pub async fn domain(call: Call) -> ApiResult<Json<Value>> {
    let domain = call.served().await?.model.domain().cloned().unwrap_or_default();
    Ok(Json(json!({ "version": "3.1", "intents": domain.intents, "entities": domain.entities })))
}

pub async fn models(call: Call) -> Json<Value> {
    let parts = &call.app.parts;
    let loaded = parts.models.all().into_iter().map(|(name, served)| {
        let stages = served.model.pipeline().stages().map(|(stage, _)| stage).collect_vec();
        json!({ "name": name, "model_file": served.file, "model_id": served.model.id(), "language": served.model.language(), "stages": stages })
    });
    let watch = parts.watching.as_ref().map(|state| state.borrow().clone());
    Json(json!({ "models": loaded.collect_vec(), "stored": parts.models.stored_names(), "watch": watch }))
}

pub async fn live() -> Json<Value> {
    Json(json!({ "status": "ok" }))
}

pub async fn ready(State(app): State<Arc<App>>) -> ApiResult<Json<Value>> {
    if app.parts.models.all().is_empty() {
        return Err(ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "NotReady", "No model is loaded."));
    }
    Ok(live().await)
}

pub async fn metrics(call: Call) -> impl IntoResponse {
    (
        [(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")],
        call.app.parts.metrics.encode(),
    )
}

pub async fn openapi() -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/json")], include_str!("../openapi.json"))
}
