mod admin;
mod parse;
mod playground;
mod status;

use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::routing::{get, post, put};

use super::App;
use super::error::ApiError;

pub fn all() -> Router<Arc<App>> {
    // Each of these is also served under `/models/NAME`, which is how Rasa Core's `url` picks a model.
    let of_a_model = [
        ("/model/parse", post(parse::parse)),
        ("/model/parse/", post(parse::parse)),
        ("/model/parse/batch", post(parse::batch)),
        ("/model/relations", post(parse::relations)),
        ("/model/test/intents", post(admin::test)),
        ("/model", put(admin::load).delete(admin::unload)),
        ("/status", get(status::status)),
        ("/domain", get(status::domain)),
    ];
    let router = of_a_model.into_iter().fold(Router::new(), |router, (path, handlers)| {
        router.route(path, handlers.clone()).route(&format!("/models/{{name}}{path}"), handlers)
    });
    router
        .route("/", get(status::hello))
        .route("/version", get(status::version))
        .route("/models", get(status::models))
        .route("/model/train", post(admin::train))
        .route("/health/live", get(status::live))
        .route("/health/ready", get(status::ready))
        .route("/metrics", get(status::metrics))
        .route("/openapi.json", get(status::openapi))
        .merge(playground::routes())
        .fallback(async || ApiError::not_found("There is no such route. /openapi.json lists them."))
        .method_not_allowed_fallback(async || {
            ApiError::new(
                StatusCode::METHOD_NOT_ALLOWED,
                "MethodNotAllowed",
                "This route does not take that method.",
            )
        })
}
