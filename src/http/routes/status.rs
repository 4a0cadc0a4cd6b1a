//! The routes that only tell.

use std::sync::Arc;

use crate::serving::watch::WatchState;
use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::http::call::Call;
use crate::http::error::{ApiError, ApiResult};
use crate::http::{App, RASA_VERSION};

const SERVER: (header::HeaderName, &str) = (header::SERVER, concat!("mingbai/", env!("CARGO_PKG_VERSION")));

/// Greet as Rasa does
#[utoipa::path(
    get, path = "/", tag = "Server", security(()),
    responses((status = 200, description = "A greeting.", body = String)),
)]
pub async fn hello() -> impl IntoResponse {
    ([SERVER], format!("Hello from Rasa: {RASA_VERSION}"))
}

/// Tell the release of Rasa whose API this is
#[utoipa::path(
    get, path = "/version", tag = "Server", security(()),
    responses((status = 200, description = "The Server header has mingbai's own version.", body = Object)),
)]
pub async fn version() -> impl IntoResponse {
    ([SERVER], Json(json!({ "version": RASA_VERSION, "minimum_compatible_version": RASA_VERSION })))
}

#[derive(Serialize, ToSchema)]
pub struct Status {
    /// The file's base name.
    model_file: String,
    model_id: String,
    num_active_training_jobs: usize,
}

/// Tell which model is serving
#[utoipa::path(
    get, path = "/status", tag = "Models",
    responses((status = 200, description = "The model.", body = Status)),
)]
pub async fn status(call: Call) -> ApiResult<Json<Status>> {
    let (served, num_active_training_jobs) = (call.served().await?, call.app.parts.jobs.active());
    Ok(Json(Status {
        model_file: served.file.clone(),
        model_id: served.model.id().to_owned(),
        num_active_training_jobs,
    }))
}

/// Give a model's domain
#[utoipa::path(
    get, path = "/domain", tag = "Models",
    responses((status = 200, description = "The domain; as YAML if Accept names that.", body = Object)),
)]
pub async fn domain(headers: HeaderMap, call: Call) -> ApiResult {
    let domain = call.served().await?.model.whole_domain();
    let accepted = headers.get(header::ACCEPT).and_then(|types| types.to_str().ok()).unwrap_or_default();
    if !accepted.contains("yaml") && !accepted.contains("yml") {
        return Ok(Json(domain).into_response());
    }
    let yaml = serde_saphyr::to_string(&domain)
        .map_err(|error| ApiError::internal("InternalError", error.to_string()))?;
    Ok(([(header::CONTENT_TYPE, "application/x-yml")], yaml).into_response())
}

#[derive(Serialize, ToSchema)]
pub struct ModelList {
    /// Those that are loaded.
    models: Vec<LoadedModel>,
    /// The names in the model folder.
    stored: Vec<String>,
    /// Null without --watch.
    watch: Option<WatchState>,
}

#[derive(Serialize, ToSchema)]
struct LoadedModel {
    name: String,
    model_file: String,
    model_id: String,
    /// When its file was written or downloaded, in RFC 3339.
    modified_at: Option<String>,
    language: String,
    stages: Vec<String>,
}

/// List the models
#[utoipa::path(
    get, path = "/models", tag = "Models",
    responses((status = 200, description = "The models.", body = ModelList)),
)]
pub async fn models(call: Call) -> Json<ModelList> {
    let parts = &call.app.parts;
    let loaded = parts.models.all().into_iter().map(|(name, served)| LoadedModel {
        name,
        model_file: served.file.clone(),
        model_id: served.model.id().to_owned(),
        modified_at: Timestamp::try_from(served.modified).ok().map(|time| time.to_string()),
        language: served.model.language().to_string(),
        stages: served.model.pipeline().stages().map(|(stage, _)| stage.to_string()).collect(),
    });
    let watch = parts.watching.as_ref().map(|state| state.borrow().clone());
    Json(ModelList { models: loaded.collect(), stored: parts.models.stored_names(), watch })
}

/// Liveness
#[utoipa::path(
    get, path = "/health/live", tag = "Server", security(()),
    responses((status = 200, description = "The server is running.", body = Object)),
)]
pub async fn live() -> Json<Value> {
    Json(json!({ "status": "ok" }))
}

/// Readiness
#[utoipa::path(
    get, path = "/health/ready", tag = "Server", security(()),
    responses((status = 200, description = "At least one model is loaded.", body = Object)),
)]
pub async fn ready(State(app): State<Arc<App>>) -> ApiResult<Json<Value>> {
    if app.parts.models.all().is_empty() {
        return Err(ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "NotReady", "No model is loaded."));
    }
    Ok(live().await)
}

/// Prometheus metrics
#[utoipa::path(
    get, path = "/metrics", tag = "Server",
    responses((status = 200, description = "The metrics.", body = String, content_type = "application/openmetrics-text")),
)]
pub async fn metrics(call: Call) -> impl IntoResponse {
    (
        [(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")],
        call.app.parts.metrics.encode(),
    )
}
