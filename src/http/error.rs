//! Every failure, in Rasa's one JSON shape.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::RASA_VERSION;
use crate::error::Error;
use crate::serving::Overloaded;
use crate::serving::child::JobError;

pub type ApiResult<T = Response> = Result<T, ApiError>;

pub struct ApiError {
    status: StatusCode,
    reason: &'static str,
    message: String,
}

impl ApiError {
    pub fn new(status: StatusCode, reason: &'static str, message: impl Into<String>) -> Self {
        Self { status, reason, message: message.into() }
    }

    pub fn bad_request(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "BadRequest", message)
    }

    pub fn forbidden(message: impl Into<String>) -> Self {
        Self::new(StatusCode::FORBIDDEN, "NotAuthorized", message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, "NotFound", message)
    }

    pub fn conflict(message: impl Into<String>) -> Self {
        Self::new(StatusCode::CONFLICT, "Conflict", message)
    }

    /// `flag` sets the limit.
    pub fn too_large(what: &str, limit: impl std::fmt::Display, flag: &str) -> Self {
        Self::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            "PayloadTooLarge",
            format!("{what} is past the limit of {limit}, which {flag} sets."),
        )
    }

    pub fn internal(reason: &'static str, message: impl Into<String>) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, reason, message)
    }

    pub fn body(&self) -> Value {
        let Self { status, reason, message } = self;
        json!(Failure {
            version: RASA_VERSION,
            status: "failure",
            message,
            reason,
            details: json!({}),
            help: None,
            code: status.as_u16()
        })
    }
}

/// Rasa's body for every failure.
#[derive(serde::Serialize, utoipa::ToSchema)]
pub struct Failure<'a> {
    version: &'a str,
    status: &'a str,
    /// What to change.
    message: &'a str,
    reason: &'a str,
    details: Value,
    help: Option<&'a str>,
    code: u16,
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let mut response = (self.status, Json(self.body())).into_response();
        if matches!(self.status, StatusCode::SERVICE_UNAVAILABLE | StatusCode::TOO_MANY_REQUESTS) {
            response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from_static("1"));
        }
        response
    }
}

impl From<Error> for ApiError {
    fn from(error: Error) -> Self {
        match error {
            Error::Input { .. } | Error::Model { .. } | Error::Limit { .. } => {
                Self::bad_request(error.to_string())
            }
            _ => Self::internal("ParsingError", error.to_string()),
        }
    }
}

impl From<Overloaded> for ApiError {
    fn from(Overloaded: Overloaded) -> Self {
        Self::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "Overloaded",
            "The server has more work than it can do in time. Try again.",
        )
    }
}

impl From<JobError> for ApiError {
    fn from(error: JobError) -> Self {
        match error {
            JobError::BadInput(problem) => Self::bad_request(problem),
            JobError::Failed(problem) => Self::internal("TrainingError", problem),
        }
    }
}

impl From<tokio::task::JoinError> for ApiError {
    fn from(_: tokio::task::JoinError) -> Self {
        Self::internal("InternalError", "The server failed on this request.")
    }
}
