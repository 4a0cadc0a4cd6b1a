//! Rasa's HTTP API, and our additions to it.

mod auth;
mod call;
mod error;
mod listener;
mod observe;
mod pages;
pub mod review;
mod routes;
mod settings;

use std::path::PathBuf;
use std::sync::Arc;

use axum::Router;
use axum::http::{HeaderName, HeaderValue};
use axum::response::IntoResponse;
use tokio::sync::{Semaphore, watch};
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::cors::{AllowHeaders, AllowMethods, AllowOrigin, CorsLayer};

use self::auth::Gate;
use self::error::ApiError;
pub use self::settings::Settings;
use crate::error::{Origin, Result};
use crate::message_log::MessageLog;
use crate::serving::jobs::Jobs;
use crate::serving::watch::WatchState;
use crate::serving::{Metrics, Models, Workers};

/// The release of Rasa whose API this is. Its clients compare against this number.
const RASA_VERSION: &str = "3.6.21";

/// What a server is made of, apart from its settings.
pub struct Parts {
    pub models: Arc<Models>,
    pub metrics: Arc<Metrics>,
    pub jobs: Arc<Jobs>,
    /// Where trained models are saved, and may be loaded from.
    pub model_folder: PathBuf,
    pub watching: Option<watch::Receiver<WatchState>>,
    pub message_log: Option<MessageLog>,
}

struct App {
    parts: Parts,
    settings: Settings,
    gate: Gate,
    workers: Workers,
    /// Bytes of request bodies that may be in memory at once.
    body_budget: Arc<Semaphore>,
}

/// Serves until `stop` completes, then finishes the requests that have begun.
pub async fn serve(settings: Settings, parts: Parts, stop: impl Future<Output = ()>) -> Result<()> {
    let (listener, address) = listener::open(listener::resolve(&settings).await?)?;
    let (limits, gate) = (settings.limits, Gate::new(&settings, address.ip())?);
    let workers = Workers::start(settings.workers(), limits.max_wait, &parts.metrics)?;
    let body_budget = Arc::new(Semaphore::new(limits.body_budget()));
    let app = Arc::new(App { parts, settings, gate, workers, body_budget });
    let router = router(Arc::clone(&app))?;
    tracing::info!("listening on http://{address}; the playground is at http://{address}/ui");
    listener::serve(listener, router, limits, stop).await;
    app.parts.message_log.iter().for_each(MessageLog::flush);
    Ok(())
}

fn router(app: Arc<App>) -> Result<Router> {
    let on_panic =
        |_| ApiError::internal("InternalError", "The server failed on this request.").into_response();
    let mut router = routes::all().layer(CatchPanicLayer::custom(on_panic));
    if let Some(origins) = &app.settings.cors {
        router = router.layer(cors(origins)?);
    }
    Ok(router.layer(axum::middleware::from_fn_with_state(Arc::clone(&app), observe::observe)).with_state(app))
}

/// As in Rasa, `*` echoes the caller's origin, and so does `--cors` with no origin at all.
fn cors(origins: &[String]) -> Result<CorsLayer> {
    let origin = |origin: &String| {
        HeaderValue::from_str(origin.trim_end_matches('/'))
            .map_err(|_| Origin::new("--cors").error(format!("{origin:?} is no origin")))
    };
    let allowed = if origins.is_empty() || origins.iter().any(|origin| origin == "*") {
        AllowOrigin::mirror_request()
    } else {
        AllowOrigin::list(origins.iter().map(origin).collect::<Result<Vec<_>>>()?)
    };
    let layer = CorsLayer::new()
        .allow_origin(allowed)
        .allow_credentials(true)
        .allow_methods(AllowMethods::mirror_request());
    Ok(layer
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers(["filename", "x-request-id", "retry-after"].map(HeaderName::from_static)))
}
