//! The routes that load, train and test models.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::body::Bytes;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use reqwest::Url;
use serde::Deserialize;
use serde_json::Value;
use tokio::task::spawn_blocking;

use crate::archive::{self, Digest, ModelName};
use crate::data::Reader;
use crate::error::{Origin, Result};
use crate::eval::Evaluation;
use crate::http::call::{AdminCall, Call};
use crate::http::error::{ApiError, ApiResult};
use crate::serving::child::Order;
use crate::serving::jobs::Ticket;
use crate::source::{Locator, Source};

const JSON: &str = "application/json";
const CALLBACK_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Deserialize, utoipa::ToSchema)]
struct LoadRequest {
    /// A model in the model folder or the project folder. A folder means its newest.
    #[schema(value_type = String, examples("models/demo.tar.gz"))]
    model_file: PathBuf,
    #[schema(ignore)]
    model_server: Option<Value>,
    #[schema(ignore)]
    remote_storage: Option<Value>,
}

/// Load or replace a model
///
/// If loading fails, the old model stays.
#[utoipa::path(
    put, path = "/model", tag = "Models", request_body = LoadRequest,
    responses((status = 204, description = "The model is serving.")),
)]
pub async fn load(AdminCall(call): AdminCall) -> ApiResult<StatusCode> {
    let no_path = || ApiError::bad_request("No path to model file defined in request_body.");
    let request: LoadRequest = if call.body.is_empty() { Err(no_path()) } else { call.json() }?;
    if request.model_server.is_some() || request.remote_storage.is_some() {
        return Err(ApiError::bad_request(
            "A request cannot name a model server or a bucket; start the server with --endpoints or --remote-storage.",
        ));
    }
    let (name, app) = (call.model_name()?.to_owned(), call.app);
    spawn_blocking(move || {
        let refuse = |why: &dyn std::fmt::Display| {
            ApiError::bad_request(format!(
                "Agent with name '{}' could not be loaded: {why}.",
                request.model_file.display()
            ))
        };
        let file = own_model(&request.model_file, &app.parts.model_folder)
            .ok_or_else(|| refuse(&"there is no such model in the model folder or the project folder"))?;
        app.parts
            .models
            .load_file(&name, &file)
            .map(|()| StatusCode::NO_CONTENT)
            .map_err(|error| refuse(&error))
    })
    .await?
}

/// The model at `path`, from the project folder or the model folder, if it truly lies in one of them.
fn own_model(path: &Path, model_folder: &Path) -> Option<PathBuf> {
    let roots: Vec<_> =
        [Path::new("."), model_folder].iter().filter_map(|root| root.canonicalize().ok()).collect();
    let is_own = |path: &PathBuf| {
        path.canonicalize().is_ok_and(|real| roots.iter().any(|root| real.starts_with(root)))
    };
    let named = [path.to_owned(), model_folder.join(path)].into_iter().find(is_own)?;
    // Whoever has just trained through the API means that model too.
    archive::all_in(&named)
        .map_or(Some(named), |mut files| files.pop())
        .filter(|file| file.is_file() && is_own(file))
}

/// Unload a model
#[utoipa::path(
    delete, path = "/model", tag = "Models",
    responses((status = 204, description = "No model of that name is loaded now.")),
)]
pub async fn unload(AdminCall(call): AdminCall) -> ApiResult<StatusCode> {
    call.app.parts.models.unload(call.model_name()?);
    Ok(StatusCode::NO_CONTENT)
}

fn example_project() -> Value {
    serde_json::json!({
        "pipeline": ["JiebaTokenizer", "CountVectorsFeaturizer", "LogisticRegressionClassifier"],
        "nlu": [{ "intent": "greet", "examples": "- 你好\n- 您好" }, { "intent": "bye", "examples": "- 再见\n- 拜拜" }],
    })
}

/// The result of long work: its type, its name if it is a file, and its bytes.
struct Product(&'static str, Option<String>, Bytes);

impl Call {
    fn ticket(&self) -> ApiResult<Ticket> {
        let busy = || {
            ApiError::new(
                StatusCode::TOO_MANY_REQUESTS,
                "TooManyRequests",
                "Too many trainings are waiting. Try again later.",
            )
        };
        self.app.parts.jobs.ticket().ok_or_else(busy)
    }

    fn callback(&self) -> ApiResult<Option<Url>> {
        let url = |url: &str| Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        self.query("callback_url")
            .map(|given| {
                url(given)
                    .ok_or_else(|| ApiError::bad_request("`callback_url` must be an http or https URL."))
            })
            .transpose()
    }

    fn require_body(&self, message: &str) -> ApiResult<()> {
        if self.body.trim_ascii().is_empty() { Err(ApiError::bad_request(message)) } else { Ok(()) }
    }
}

/// Answers with what `work` gives; or at once, and posts that or its error to `callback` later.
async fn deliver(
    callback: Option<Url>,
    work: impl Future<Output = ApiResult<Product>> + Send + 'static,
) -> ApiResult {
    let Some(url) = callback else {
        let Product(kind, file, bytes) = work.await?;
        let names = file.map(|file| {
            [
                (header::CONTENT_DISPOSITION.as_str(), format!("attachment; filename=\"{file}\"")),
                ("filename", file),
            ]
        });
        return Ok(([(header::CONTENT_TYPE, kind)], names, bytes).into_response());
    };
    tokio::spawn(async move {
        let Product(kind, _, bytes) =
            work.await.unwrap_or_else(|error| Product(JSON, None, error.body().to_string().into()));
        let client =
            reqwest::Client::builder().timeout(CALLBACK_TIMEOUT).redirect(reqwest::redirect::Policy::none());
        let post = async {
            client
                .build()?
                .post(url)
                .header(header::CONTENT_TYPE, kind)
                .body(bytes)
                .send()
                .await?
                .error_for_status()
        };
        if let Err(error) = post.await {
            tracing::warn!("the callback failed: {}", error.without_url());
        }
    });
    Ok(StatusCode::NO_CONTENT.into_response())
}

/// Train a model
///
/// The body is one YAML document with config, domain and data. It can name no URL, and no path
/// outside the project folder.
#[utoipa::path(
    post, path = "/model/train", tag = "Models",
    request_body(content = Object, content_type = "application/x-yaml", example = json!(example_project())),
    params(
        ("callback_url" = Option<String>, Query, description = "Answer 204 at once, and post the result here."),
        ("save_to_default_model_directory" = Option<bool>, Query, description = "True by default."),
    ),
    responses(
        (status = 200, description = "The model, which is not loaded.", content_type = "application/x-tar"),
        (status = 204, description = "With callback_url: the work has begun."),
    ),
)]
pub async fn train(AdminCall(mut call): AdminCall) -> ApiResult {
    call.require_body("You must provide training data in the request body in order to train your model.")?;
    let (callback, ticket) = (call.callback()?, call.ticket()?);
    let is_saved =
        !call.query("save_to_default_model_directory").is_some_and(|save| save.eq_ignore_ascii_case("false"));
    deliver(callback, async move {
        let bytes = Bytes::from(
            ticket.run(Order::TrainPosted(std::mem::take(&mut call.body).into())).await?.outcome?.into_vec(),
        );
        spawn_blocking(move || {
            let name = ModelName::Posted.for_now(&Digest::of(&bytes).to_string());
            if is_saved {
                let saving = archive::write_atomically(&call.app.parts.model_folder.join(&name), |file| {
                    file.write_all(&bytes)
                });
                saving.map_err(|error| ApiError::internal("TrainingError", error.to_string()))?;
            }
            Ok(Product("application/x-tar", Some(name), bytes))
        })
        .await?
    })
    .await
}

/// Score a model on labelled data
///
/// The body is data as YAML, JSON, Markdown or a spreadsheet; for cross-validation, YAML with the config too.
#[utoipa::path(
    post, path = "/model/test/intents", tag = "Models",
    request_body(content = Object, content_type = "application/x-yaml", example = json!(example_project())),
    params(
        ("callback_url" = Option<String>, Query, description = "Answer 204 at once, and post the result here."),
        ("cross_validation_folds" = Option<u8>, Query, description = "Cross-validate the posted config."),
    ),
    responses(
        (status = 200, description = "Rasa's evaluations, and a summary.", body = Object),
        (status = 204, description = "With callback_url: the work has begun."),
    ),
)]
pub async fn test(AdminCall(call): AdminCall) -> ApiResult {
    call.require_body("You must provide some nlu data in the request body in order to evaluate your model.")?;
    let callback = call.callback()?;
    if let Some(folds) = call.query("cross_validation_folds") {
        let folds: u8 = folds
            .parse()
            .map_err(|_| ApiError::bad_request("`cross_validation_folds` must be a number from 2 to 255."))?;
        let ticket = call.ticket()?;
        return deliver(callback, async move {
            Ok(Product(
                JSON,
                None,
                ticket
                    .run(Order::CrossValidatePosted(call.body.clone().into(), folds.into()))
                    .await?
                    .outcome?
                    .into_vec()
                    .into(),
            ))
        })
        .await;
    }
    deliver(callback, async move { Ok(Product(JSON, None, evaluate(call).await?.0.to_string().into())) })
        .await
}

async fn evaluate(mut call: Call) -> ApiResult<Json<Value>> {
    let (served, body) = (call.served().await?, std::mem::take(&mut call.body));
    let model = Arc::clone(&served);
    let read = move || -> Result<_> {
        let (origin, mut reader) = (Origin::new("the request"), Reader::default());
        reader.reads_stories = true;
        Source::decode(origin.clone(), &body, Locator::confined_to(Path::new(".")))
            .and_then(|source| reader.read(&source))
            .or_else(|error| reader.read_sheet(origin.clone(), &body)?.ok_or(error))?;
        reader.data.examples.retain(|example| !example.is_model_written());
        reader.data.texts().next().ok_or_else(|| origin.error("there are no examples"))?;
        Ok((Evaluation::docs_for(&model.model, &reader.data), reader.data))
    };
    let (docs, data) = spawn_blocking(read).await??;
    data.texts().try_for_each(|text| call.check_length(text))?;
    let docs = call.app.workers.parse_many(&served, docs).await?.into_iter().collect::<Result<_>>()?;
    let score = move || {
        let mut evaluation = Evaluation::default();
        evaluation.add(&served.model, data, docs);
        Json(evaluation.to_api_json())
    };
    Ok(spawn_blocking(score).await?)
}
