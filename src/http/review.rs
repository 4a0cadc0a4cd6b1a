//! The server of `mingbai review`. It writes files, so every route has the admin routes' guards.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Query, Request, State};
use axum::middleware::{self, Next};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use tokio::task::spawn_blocking;

use super::auth::Gate;
use super::error::{ApiError, ApiResult};
use super::{Settings, listener, pages};
use crate::error::{Origin, Result};
use crate::review::{Decision, Overview, Review, Row};

type Shared = State<Arc<Review>>;

#[derive(Deserialize)]
#[serde(default)]
struct View {
    rows: usize,
}

impl Default for View {
    fn default() -> Self {
        Self { rows: 12 }
    }
}

/// `open` is called once the address is known to be free and safe.
pub async fn serve(
    settings: Settings,
    open: impl FnOnce() -> Result<Arc<Review>>,
    stop: impl Future<Output = ()>,
) -> Result<()> {
    let address = listener::resolve(&settings).await?;
    if !address.ip().is_loopback() && settings.auth_token.is_none() {
        return Err(Origin::new("-i").error("off loopback, the review page needs --auth-token"));
    }
    let (listener, address) = listener::open(address)?;
    let gate = Arc::new(Gate::new(&settings, address.ip())?);
    let router = Router::new()
        .route(
            "/api/overview",
            get(async |State(review): Shared, Query(view): Query<View>| act(review, view, |_| Ok(())).await),
        )
        .route("/api/groups", get(groups))
        .route("/api/decisions", post(decide))
        .route(
            "/api/undo",
            post(async |State(review): Shared| act(review, View::default(), Review::undo).await),
        )
        .route("/api/retrain", post(retrain))
        .route(
            "/api/publish",
            post(async |State(review): Shared| act(review, View::default(), Review::publish).await),
        )
        .layer(middleware::from_fn_with_state(gate, guard))
        .merge(pages::review())
        .with_state(open()?);
    tracing::info!("listening on http://{address}; open that to review");
    listener::serve(listener, router, settings.limits, stop).await;
    Ok(())
}

async fn guard(State(gate): State<Arc<Gate>>, request: Request, next: Next) -> ApiResult {
    gate.admit_admin(request.headers())?;
    gate.admit(request.headers(), None)?;
    Ok(next.run(request).await)
}

/// Does something, and answers with how things then stand.
async fn act(
    review: Arc<Review>,
    view: View,
    action: impl FnOnce(&Arc<Review>) -> Result<()> + Send + 'static,
) -> ApiResult<Json<Overview>> {
    Ok(Json(spawn_blocking(move || action(&review).map(|()| review.overview(view.rows))).await??))
}

async fn groups(State(review): Shared) -> ApiResult<Json<Vec<Vec<Row>>>> {
    Ok(Json(spawn_blocking(move || review.groups()).await?))
}

async fn decide(State(review): Shared, body: Bytes) -> ApiResult<Json<Overview>> {
    let decisions: Vec<Decision> = serde_json::from_slice(&body)
        .map_err(|error| ApiError::bad_request(format!("The body is not a list of decisions: {error}.")))?;
    act(review, View::default(), |review| review.decide(decisions)).await
}

async fn retrain(State(review): Shared) -> ApiResult<Json<Overview>> {
    review.retrain();
    act(review, View::default(), |_| Ok(())).await
}
