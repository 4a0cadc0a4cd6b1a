//! What the OpenAPI document says of all routes alike. The rest stands at each handler.

use utoipa::openapi::path::{Operation, ParameterBuilder, ParameterIn};
use utoipa::openapi::security::{ApiKey, ApiKeyValue, Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, OpenApi, Ref, Required, ResponseBuilder};
use utoipa::{OpenApi as _, PartialSchema};
use utoipa_axum::router::OpenApiRouter;

use crate::http::error::Failure;

#[derive(utoipa::OpenApi)]
#[openapi(
    info(description = "Rasa 3.6's NLU API, with batches, named models, relations and probes. Every answer \
        has an X-Request-Id. Routes that change or test models need --enable-api, and off loopback a token too."),
    components(schemas(Failure)),
    security((), ("Token" = []), ("Bearer" = [])),
)]
struct Common;

const FAILURES: [(&str, &str); 2] = [
    (
        "4XX",
        "400: the request, or the model or data that it names, is not valid. 401, 403: it lacks a secret or a \
         permission. 404: there is no such model. 408: the body was too slow. 409: no model is loaded, or it \
         lacks a stage. 413: the request is past a limit. 429: too many trainings are waiting.",
    ),
    ("5XX", "500: the server failed. 503: it is overloaded, or has no model yet; see Retry-After."),
];

fn operations(api: &mut OpenApi) -> impl Iterator<Item = &mut Operation> {
    let items = api.paths.paths.values_mut();
    items.flat_map(|item| [&mut item.get, &mut item.post, &mut item.put, &mut item.delete]).flatten()
}

pub fn by_query<S: Clone + Send + Sync + 'static>(routes: OpenApiRouter<S>) -> OpenApiRouter<S> {
    with_model(routes, "model", ParameterIn::Query, Required::False)
}

pub fn by_path<S: Clone + Send + Sync + 'static>(routes: OpenApiRouter<S>) -> OpenApiRouter<S> {
    let mut routes = with_model(routes, "name", ParameterIn::Path, Required::True);
    for id in operations(routes.get_openapi_mut()).filter_map(|operation| operation.operation_id.as_mut()) {
        *id += "_by_name";
    }
    routes
}

fn with_model<S: Clone + Send + Sync + 'static>(
    mut routes: OpenApiRouter<S>,
    name: &str,
    place: ParameterIn,
    required: Required,
) -> OpenApiRouter<S> {
    let parameter = ParameterBuilder::new()
        .name(name)
        .parameter_in(place)
        .required(required)
        .description(Some("The model. One from the model folder loads on first use."))
        .schema(Some(String::schema()))
        .example(Some("demo".into()))
        .build();
    for operation in operations(routes.get_openapi_mut()) {
        operation.parameters.get_or_insert_default().push(parameter.clone().into());
    }
    routes
}

/// The whole document, as JSON.
pub fn complete(routes: OpenApi) -> String {
    let mut api = Common::openapi().merge_from(routes);
    for operation in operations(&mut api) {
        for (status, description) in FAILURES {
            let body = Content::new(Some(Ref::from_schema_name("Failure")));
            let response = ResponseBuilder::new().description(description).content("application/json", body);
            operation.responses.responses.insert(status.to_owned(), response.into());
        }
    }
    let components = api.components.get_or_insert_default();
    components.add_security_scheme("Token", SecurityScheme::ApiKey(ApiKey::Query(ApiKeyValue::new("token"))));
    components.add_security_scheme("Bearer", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    api.to_json().expect("the document has only string keys")
}
