//! The routes that parse.

use axum::Json;
use axum::http::{HeaderValue, header};
use axum::response::{IntoResponse, Response};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::openapi::schema::AnyOfBuilder;
use utoipa::openapi::{ObjectBuilder, RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use crate::doc::{Context, Doc, Judgement};
use crate::http::call::Call;
use crate::http::error::{ApiError, ApiResult};
use crate::serving::{Parsed, Served};
use crate::wire::{Emulation, Reply, RequestContext};

/// Other keys are ignored, as in Rasa.
#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({ "text": "帮我订明天下午三点从北京到上海的高铁" })))]
struct ParseRequest {
    /// Of a list, only the first is parsed.
    #[serde(default)]
    #[schema(value_type = String, required)]
    text: Value,
    #[serde(flatten)]
    context: RequestContext,
}

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({ "texts": ["怎么开发票", "/greet", ""] })))]
struct BatchRequest {
    #[schema(value_type = Vec<String>, required)]
    texts: Option<Vec<String>>,
    #[serde(flatten)]
    context: RequestContext,
}

#[derive(Deserialize, ToSchema)]
struct BagRequest {
    head: String,
    tail: String,
    sentences: Vec<String>,
    /// By default, the model's own.
    threshold: Option<f32>,
}

#[derive(Serialize, ToSchema)]
pub struct Bag {
    head: String,
    tail: String,
    relations: Vec<BagRelation>,
}

#[derive(Serialize, ToSchema)]
struct BagRelation {
    relation: String,
    confidence: f32,
    /// Each sentence's weight.
    attention: Vec<f32>,
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "the route joins replies that are JSON already")]
struct BatchReply {
    /// For each text, in order, its parse or the failure that it alone would have got.
    #[schema(value_type = Vec<Object>)]
    results: Vec<Value>,
}

/// A parse, or under `emulation_mode` that service's shape.
struct Answer;

impl PartialSchema for Answer {
    fn schema() -> RefOr<Schema> {
        let with_key = |key| ObjectBuilder::new().property(key, Value::schema()).required(key);
        let emulations = ["prediction", "intents", "queryResult"].map(with_key);
        let emulations = emulations.map(|shape| shape.max_properties(Some(3)));
        Schema::AnyOf(
            emulations
                .into_iter()
                .fold(AnyOfBuilder::new().item(Reply::schema()), AnyOfBuilder::item)
                .build(),
        )
        .into()
    }
}

impl ToSchema for Answer {
    fn schemas(schemas: &mut Vec<(String, RefOr<Schema>)>) {
        Reply::schemas(schemas);
    }
}

impl Call {
    fn context(&self, request: RequestContext, served: &Served, texts: usize) -> ApiResult<Context> {
        let context = Context::try_from(request).map_err(ApiError::bad_request)?;
        self.check_count("The number of pairs", context.pairs.as_ref().map_or_default(Vec::len) * texts)?;
        let (values, limit) = (
            context.hints.lookups.values().map(Vec::len).sum::<usize>(),
            self.app.settings.limits.max_lookup_values,
        );
        (values <= limit).ok_or_else(|| {
            ApiError::too_large("The number of values in `lookups`", limit, "--max-lookup-values")
        })?;
        served.model.check(&context.hints)?;
        Ok(context)
    }

    fn check_count(&self, what: &str, count: usize) -> ApiResult<()> {
        let limit = self.app.settings.limits.max_batch_size;
        (count <= limit).ok_or_else(|| ApiError::too_large(what, limit, "--max-batch-size"))
    }

    pub(super) fn check_length(&self, text: &str) -> ApiResult<()> {
        let limit = self.app.settings.limits.max_text_length;
        text.chars().nth(limit).map_or(Ok(()), |_| {
            Err(ApiError::too_large("A text", format!("{limit} characters"), "--max-text-length"))
        })
    }

    fn doc(&self, served: &Served, text: &str, context: &Context) -> ApiResult<Doc> {
        self.check_length(text)?;
        Ok(Doc { context: context.clone(), ..served.model.doc(text) })
    }

    fn emulation(&self) -> ApiResult<Option<Emulation>> {
        self.query("emulation_mode").map(str::parse).transpose().map_err(ApiError::bad_request)
    }

    /// Logs a parse, and gives its reply.
    fn answer(&self, served: &Served, doc: &Doc, emulation: Option<Emulation>) -> Vec<u8> {
        if let (Some(log), Ok(name)) = (&self.app.parts.message_log, self.model_name()) {
            log.record(doc, name, served.model.id());
        }
        match emulation {
            Some(emulation) => to_json(&Reply::from(doc).emulate(emulation, self.id.as_str())),
            None => to_json(&Reply::from(doc)),
        }
    }
}

fn to_json(value: &impl Serialize) -> Vec<u8> {
    // Room for the usual reply.
    let mut json = Vec::with_capacity(1024);
    serde_json::to_writer(&mut json, value).expect("replies have only string keys");
    json
}

fn json_response(json: Vec<u8>) -> Response {
    ([(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))], json).into_response()
}

/// Parse a message
///
/// The body is read as JSON, whatever its content type. The text is trimmed first.
#[utoipa::path(
    post, path = "/model/parse", tag = "Parsing", request_body = ParseRequest,
    params(
        ("emulation_mode" = Option<String>, Query, description = "Answer as LUIS, WIT or DIALOGFLOW would."),
        ("timing" = Option<String>, Query, description = "With any value, adds a Server-Timing header."),
    ),
    responses((status = 200, description = "The parse.", body = Answer)),
)]
pub async fn parse(call: Call) -> ApiResult {
    let (served, emulation) = (call.served().await?, call.emulation()?);
    let no_text = || {
        ApiError::bad_request(
            "No text message defined in request_body. Add text message to request body in order to obtain the intent and extracted entities.",
        )
    };
    let request: ParseRequest = if call.body.is_empty() { Err(no_text()) } else { call.json() }?;
    // Of a list, Rasa parses the first item.
    let text = request.text.as_str().or_else(|| request.text.get(0)?.as_str()).ok_or_else(no_text)?;
    let doc = call.doc(&served, text, &call.context(request.context, &served, 1)?)?;
    let Parsed { mut docs, stage_times } = call.app.workers.parse(&served, doc).await?;
    let mut response = json_response(call.answer(&served, &docs.remove(0)?, emulation));
    if call.query("timing").is_some() {
        let stages = served
            .model
            .pipeline()
            .stages()
            .zip(&*stage_times)
            .map(|((name, _), time)| format!("{name};dur={:.3}", time.as_secs_f64() * 1e3));
        response.headers_mut().extend(
            HeaderValue::try_from(stages.collect_vec().join(", "))
                .map(|times| (header::HeaderName::from_static("server-timing"), times)),
        );
    }
    Ok(response)
}

/// Parse many messages
#[utoipa::path(
    post, path = "/model/parse/batch", tag = "Parsing", request_body = BatchRequest,
    params(("emulation_mode" = Option<String>, Query, description = "Answer as LUIS, WIT or DIALOGFLOW would.")),
    responses((status = 200, description = "The parses.", body = BatchReply)),
)]
pub async fn batch(call: Call) -> ApiResult {
    let (served, emulation, request) =
        (call.served().await?, call.emulation()?, call.json::<BatchRequest>()?);
    let texts = request.texts.as_ref().ok_or_else(|| {
        ApiError::bad_request(r#"The body needs a list of `texts`, such as {"texts": ["你好", "再见"]}."#)
    })?;
    call.check_count("The number of texts", texts.len())?;
    let context = call.context(request.context, &served, texts.len())?;
    // None stands for an answer that a worker has yet to give.
    let (mut answers, mut docs) = (Vec::new(), Vec::new());
    for text in texts {
        answers.push(call.doc(&served, text, &context).map(|doc| docs.push(doc)).err().map(Err));
    }
    let mut parsed = call
        .app
        .workers
        .parse_many(&served, docs)
        .await?
        .into_iter()
        .map(|doc| Ok(call.answer(&served, &doc?, emulation)));
    let answers = answers.into_iter().filter_map(|answer| answer.or_else(|| parsed.next()));
    let results = answers.map(|answer| answer.unwrap_or_else(|refusal: ApiError| to_json(&refusal.body())));
    Ok(json_response([&b"{\"results\":["[..], &results.collect_vec().join(&b','), b"]}"].concat()))
}

/// Judge a pair from a bag of sentences
#[utoipa::path(
    post, path = "/model/relations", tag = "Parsing", request_body = BagRequest,
    responses((status = 200, description = "The relations that pass the threshold, best first.", body = Bag)),
)]
pub async fn relations(call: Call) -> ApiResult<Json<Bag>> {
    let (served, BagRequest { head, tail, sentences, threshold }) = (call.served().await?, call.json()?);
    call.check_count("The number of sentences", sentences.len())?;
    let context = Context { pairs: Some(vec![(head.clone(), tail.clone())]), ..Context::default() };
    let docs = sentences.iter().map(|sentence| call.doc(&served, sentence, &context)).try_collect()?;
    let docs: Vec<Doc> = call.app.workers.parse_many(&served, docs).await?.into_iter().try_collect()?;
    if docs.iter().any(|doc| doc.relations.is_none()) {
        return Err(ApiError::conflict("This model has no BiGRURelationExtractor."));
    }
    let judgements =
        docs.iter().map(|doc| doc.relations.as_ref().and_then(|pairs| pairs.first())).collect_vec();
    let bag = judgements.iter().flatten().copied().collect_vec();
    if bag.is_empty() {
        return Err(ApiError::bad_request("No sentence holds both the head and the tail."));
    }
    let relations = Judgement::of_bag(&bag, threshold).into_iter().map(|found| {
        // A sentence that lacks a name has no say.
        let mut weights = found.attention.into_iter();
        let attention = judgements
            .iter()
            .map(|judgement| judgement.and_then(|_| weights.next()).unwrap_or(0.0))
            .collect_vec();
        BagRelation {
            relation: found.relation.name.to_string(),
            confidence: found.relation.confidence,
            attention,
        }
    });
    Ok(Json(Bag { head, tail, relations: relations.collect() }))
}
