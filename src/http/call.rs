//! A request that has been admitted, and whose body is within its limits.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{FromRequest, FromRequestParts, RawPathParams, Request};
use axum::http::StatusCode;
use futures_util::StreamExt;
use serde::Deserialize;
use tokio::sync::OwnedSemaphorePermit;

use super::App;
use super::error::{ApiError, ApiResult};
use super::observe::RequestId;
use crate::serving::{DEFAULT_MODEL, Models, Overloaded, Served};

/// A body up to this size takes nothing from the shared budget, so stalled uploads cannot shut out parses.
const SMALL_BODY: usize = 16 << 10;

/// How long the rest of a refused body is read, so that a client that is still sending sees why.
const LINGER: Duration = Duration::from_secs(1);

pub struct Call {
    pub app: Arc<App>,
    pub id: RequestId,
    pub body: Vec<u8>,
    query: Vec<(String, String)>,
    /// From the path or the query.
    model: Option<String>,
    _held: Option<OwnedSemaphorePermit>,
}

/// A call to a route that changes or trains models.
pub struct AdminCall(pub Call);

impl FromRequest<Arc<App>> for Call {
    type Rejection = ApiError;

    async fn from_request(request: Request, app: &Arc<App>) -> ApiResult<Self> {
        Self::read(request, app, (app.settings.limits.max_body_bytes, "--max-body-bytes")).await
    }
}

impl FromRequest<Arc<App>> for AdminCall {
    type Rejection = ApiError;

    async fn from_request(request: Request, app: &Arc<App>) -> ApiResult<Self> {
        if let Err(refusal) = app.gate.admit_admin(request.headers()) {
            discard(request.into_body()).await;
            return Err(refusal);
        }
        Call::read(request, app, (app.settings.limits.max_data_bytes, "--max-data-bytes")).await.map(Self)
    }
}

impl Call {
    async fn read(request: Request, app: &Arc<App>, limit: (u32, &str)) -> ApiResult<Self> {
        let (mut head, body) = request.into_parts();
        let query =
            form_urlencoded::parse(head.uri.query().unwrap_or_default().as_bytes()).into_owned().collect();
        let in_path = RawPathParams::from_request_parts(&mut head, &())
            .await
            .map_err(|_| ApiError::bad_request("The path is not UTF-8."))?;
        let id = head.extensions.remove().unwrap_or_default();
        let mut call = Self { app: Arc::clone(app), id, body: Vec::new(), query, model: None, _held: None };
        call.model = in_path.iter().next().map(|(_, name)| name).or(call.query("model")).map(str::to_owned);

        let admission = app.gate.admit(&head.headers, call.query("token"));
        // The token may yet come in the body, where Rasa Core puts it; until then, no large bodies.
        let limit =
            if admission.is_ok() { limit } else { (app.settings.limits.max_body_bytes, "--max-body-bytes") };
        let reading =
            tokio::time::timeout(app.settings.limits.request_timeout, call.read_body(body, limit)).await;
        let reading = reading.unwrap_or_else(|_| {
            Err(ApiError::new(
                StatusCode::REQUEST_TIMEOUT,
                "RequestTimeout",
                "The body took longer than --request-timeout.",
            ))
        });
        admission.or_else(|refusal| {
            #[derive(Deserialize)]
            struct WithToken<'a> {
                #[serde(borrow)]
                token: Cow<'a, str>,
            }
            call.json()
                .ok()
                .filter(|body: &WithToken| app.gate.is_token(&body.token))
                .map(drop)
                .ok_or(refusal)
        })?;
        reading.map(|()| call)
    }

    async fn read_body(&mut self, body: Body, (limit, flag): (u32, &str)) -> ApiResult<()> {
        let is_announced_too_large = axum::body::HttpBody::size_hint(&body).lower() > limit.into();
        let mut chunks = body.into_data_stream();
        while !is_announced_too_large && self.body.len() <= limit as usize {
            let Some(chunk) = chunks.next().await else { return Ok(()) };
            let chunk = chunk.map_err(|_| ApiError::bad_request("The body was cut off."))?;
            self.body.extend_from_slice(&chunk);
            if self.body.len() > SMALL_BODY {
                let room = Arc::clone(&self.app.body_budget)
                    .try_acquire_many_owned(chunk.len() as u32)
                    .map_err(|_| Overloaded)?;
                match &mut self._held {
                    Some(held) => held.merge(room),
                    none => *none = Some(room),
                }
            }
        }
        discard(Body::from_stream(chunks)).await;
        Err(ApiError::too_large("The body", format!("{limit} bytes"), flag))
    }

    pub fn query(&self, key: &str) -> Option<&str> {
        self.query.iter().find(|(name, _)| name == key).map(|(_, value)| &**value)
    }

    /// The body as JSON, whatever its content type says.
    pub fn json<'a, T: Deserialize<'a>>(&'a self) -> ApiResult<T> {
        let (body, deepest) =
            (self.body.trim_prefix("\u{FEFF}".as_bytes()), self.app.settings.limits.max_depth);
        if !body.trim_ascii_start().starts_with(b"{") {
            return Err(ApiError::bad_request(
                r#"The body must be a JSON object, such as {"text": "你好"}."#,
            ));
        }
        if nesting(body) > deepest.into() {
            return Err(ApiError::bad_request(format!(
                "The body's nesting is past the limit of {deepest}, which --max-depth sets."
            )));
        }
        serde_json::from_slice(body).map_err(|error| {
            ApiError::bad_request(format!(
                "The body is not the JSON, in UTF-8, that this route takes: {error}."
            ))
        })
    }

    pub fn model_name(&self) -> ApiResult<&str> {
        let name = self.model.as_deref().unwrap_or(DEFAULT_MODEL);
        Models::is_valid_name(name).then_some(name).ok_or_else(|| {
            ApiError::bad_request(
                "A model's name has only letters, digits and `._-+`, and does not start with a dot.",
            )
        })
    }

    pub async fn served(&self) -> ApiResult<Arc<Served>> {
        let (name, models) = (self.model_name()?, &self.app.parts.models);
        if let Some(served) = models.get(name) {
            return Ok(served);
        }
        if name == DEFAULT_MODEL {
            return Err(ApiError::conflict(
                "No agent loaded. To continue processing, a model of a trained agent needs to be loaded.",
            ));
        }
        let (owned, models) = (name.to_owned(), Arc::clone(models));
        let served = tokio::task::spawn_blocking(move || models.get_or_load(&owned)).await??;
        served.ok_or_else(|| {
            ApiError::not_found(format!("There is no model named '{name}'. GET /models lists them."))
        })
    }
}

async fn discard(body: Body) {
    let _ = tokio::time::timeout(
        LINGER,
        body.into_data_stream().take_while(|chunk| std::future::ready(chunk.is_ok())).count(),
    )
    .await;
}

/// The depth of the deepest bracket outside a string.
fn nesting(json: &[u8]) -> usize {
    let (mut depth, mut deepest, mut in_string, mut bytes) = (0_usize, 0, false, json.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}
