//! Every route, each registered once for both the router and the OpenAPI document.

mod admin;
mod document;
mod parse;
mod status;

use std::sync::Arc;

use axum::Router;
use axum::http::{StatusCode, header};
use axum::routing::get;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::error::ApiError;
use super::{App, pages};

pub fn all() -> Router<Arc<App>> {
    // Each of these is also served under `/models/NAME`, which is how Rasa Core's `url` picks a model.
    let of_a_model = OpenApiRouter::new()
        .routes(routes!(parse::parse))
        .route("/model/parse/", axum::routing::post(parse::parse))
        .routes(routes!(parse::batch))
        .routes(routes!(parse::relations))
        .routes(routes!(admin::test))
        .routes(routes!(admin::load, admin::unload))
        .routes(routes!(status::status))
        .routes(routes!(status::domain));
    let (router, api) = OpenApiRouter::new()
        .merge(document::by_query(of_a_model.clone()))
        .nest("/models/{name}", document::by_path(of_a_model))
        .routes(routes!(admin::train))
        .routes(routes!(status::models))
        .routes(routes!(status::hello))
        .routes(routes!(status::version))
        .routes(routes!(status::live))
        .routes(routes!(status::ready))
        .routes(routes!(status::metrics))
        .split_for_parts();
    let document = axum::body::Bytes::from(document::complete(api));
    router
        .route("/openapi.json", get(async move || ([(header::CONTENT_TYPE, "application/json")], document)))
        .merge(pages::playground())
        .fallback(async || ApiError::not_found("There is no such route. /openapi.json lists them."))
        .method_not_allowed_fallback(async || {
            ApiError::new(
                StatusCode::METHOD_NOT_ALLOWED,
                "MethodNotAllowed",
                "This route does not take that method.",
            )
        })
}
