//! Around every request: its id, its metrics and its line in the log.
//!
//! The log has the route's pattern and never the path, the query or the body, which may hold
//! secrets and users' messages.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::Response;

use super::App;

const HEADER: HeaderName = HeaderName::from_static("x-request-id");

/// The caller's own, if it is plain enough to log; or else a random UUID.
#[derive(Clone)]
pub struct RequestId(HeaderValue);

impl Default for RequestId {
    fn default() -> Self {
        let id = uuid::Uuid::new_v4().to_string();
        Self(id.try_into().expect("hexadecimal digits are a valid header"))
    }
}

impl RequestId {
    pub fn as_str(&self) -> &str {
        self.0.to_str().unwrap_or_default()
    }
}

pub async fn observe(State(app): State<Arc<App>>, mut request: Request, next: Next) -> Response {
    let started = Instant::now();
    let is_plain = |id: &&HeaderValue| {
        (1..=128).contains(&id.len())
            && id.as_bytes().iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:".contains(byte))
    };
    let id =
        request.headers().get(HEADER).filter(is_plain).cloned().map_or_else(RequestId::default, RequestId);
    let (method, route) = (request.method().clone(), request.extensions().get::<MatchedPath>().cloned());
    request.extensions_mut().insert(id.clone());

    let mut response = next.run(request).await;
    let (route, status, took) =
        (route.as_ref().map_or("other", MatchedPath::as_str), response.status(), started.elapsed());
    app.parts.metrics.record_request(route, status.as_str(), took);
    let (request_id, ms) = (id.as_str(), took.as_secs_f64() * 1e3);
    if status.is_server_error() && status != StatusCode::SERVICE_UNAVAILABLE {
        tracing::error!(request_id, %method, route, status = status.as_u16(), ms, "request");
    } else if app.settings.access_log {
        tracing::info!(request_id, %method, route, status = status.as_u16(), ms, "request");
    }
    response.headers_mut().insert(HEADER, id.0);
    response
}
