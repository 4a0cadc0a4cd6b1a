//! The routes that parse.

use std::sync::Arc;

use axum::Json;
use axum::http::{HeaderValue, header};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, TryStreamExt, stream};
use itertools::Itertools;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::doc::{Context, Doc, Judgement};
use crate::error::Result;
use crate::http::call::Call;
use crate::http::error::{ApiError, ApiResult};
use crate::serving::{BATCH_CHARS, Parsed, Served};
use crate::wire::{Emulation, Reply};

/// Other keys are ignored, as in Rasa.
#[derive(Deserialize)]
struct ParseRequest {
    #[serde(default)]
    text: Value,
    texts: Option<Vec<String>>,
    #[serde(default)]
    reference_time: Value,
    timezone: Option<String>,
    pairs: Option<Vec<Pair>>,
}

#[derive(Deserialize)]
struct Pair {
    head: String,
    tail: String,
}

#[derive(Deserialize)]
struct BagRequest {
    head: String,
    tail: String,
    sentences: Vec<String>,
    threshold: Option<f32>,
}

impl ParseRequest {
    fn context(&self, call: &Call) -> ApiResult<Context> {
        let reference_time = match &self.reference_time {
            Value::Null => Some(None),
            Value::Number(milliseconds) => {
                milliseconds.as_f64().and_then(|ms| Timestamp::from_millisecond(ms as i64).ok()).map(Some)
            }
            Value::String(text) => {
                text.parse().ok().or_else(|| Timestamp::from_millisecond(text.parse().ok()?).ok()).map(Some)
            }
            _ => None,
        };
        let bad_time = || {
            ApiError::bad_request(
                "`reference_time` must be RFC 3339 with an offset, such as 2027-03-10T10:30:00+08:00, or epoch milliseconds.",
            )
        };
        let bad_zone = |_| ApiError::bad_request("`timezone` must be an IANA name, such as Asia/Shanghai.");
        call.check_count(
            "The number of pairs",
            self.pairs.as_ref().map_or_default(Vec::len) * self.texts.as_ref().map_or(1, Vec::len),
        )?;
        Ok(Context {
            reference_time: reference_time.ok_or_else(bad_time)?,
            timezone: self.timezone.as_deref().map(TimeZone::get).transpose().map_err(bad_zone)?,
            pairs: self
                .pairs
                .as_ref()
                .map(|pairs| pairs.iter().map(|pair| (pair.head.clone(), pair.tail.clone())).collect()),
        })
    }
}

impl Call {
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

    fn render(&self, reply: &Reply, emulation: Option<Emulation>) -> String {
        emulation.map_or_else(
            || reply.to_json(),
            |emulation| reply.emulate(emulation, self.id.as_str()).to_string(),
        )
    }

    /// A few small jobs at a time, so that others' messages get in between.
    pub(super) async fn parse_many(
        &self,
        served: &Arc<Served>,
        docs: Vec<Doc>,
    ) -> ApiResult<Vec<Result<Doc>>> {
        let jobs = docs.into_iter().batching(|docs| {
            let mut chars = 0;
            let has_room = |doc: &Doc| {
                chars += doc.text.len() + 1;
                chars < BATCH_CHARS
            };
            Some(docs.take_while_inclusive(has_room).collect_vec()).filter(|job| !job.is_empty())
        });
        let workers = &self.app.workers;
        let parsed = stream::iter(jobs.collect_vec())
            .map(|job| workers.parse(served, job))
            .buffered(2 * workers.count);
        Ok(parsed.map_ok(|parsed| parsed.docs).try_concat().await?)
    }
}

fn json_text(body: String) -> Response {
    ([(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))], body).into_response()
}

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
    let doc = call.doc(&served, text, &request.context(&call)?)?;
    let Parsed { mut docs, stage_times } = call.app.workers.parse(&served, vec![doc]).await?;
    let mut response = json_text(call.render(&Reply::from(&docs.remove(0)?), emulation));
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

/// Each item of `results` is a parse, or the error that its message alone would have got.
pub async fn batch(call: Call) -> ApiResult {
    let (served, emulation, request) =
        (call.served().await?, call.emulation()?, call.json::<ParseRequest>()?);
    let texts = request.texts.as_ref().ok_or_else(|| {
        ApiError::bad_request(r#"The body needs a list of `texts`, such as {"texts": ["你好", "再见"]}."#)
    })?;
    call.check_count("The number of texts", texts.len())?;
    let context = request.context(&call)?;
    // None stands for an answer that a worker has yet to give.
    let (mut answers, mut docs) = (Vec::new(), Vec::new());
    for text in texts {
        answers.push(call.doc(&served, text, &context).map(|doc| docs.push(doc)).err().map(Err));
    }
    let mut parsed = call
        .parse_many(&served, docs)
        .await?
        .into_iter()
        .map(|doc| Ok(call.render(&Reply::from(&doc?), emulation)));
    let answers = answers.into_iter().filter_map(|answer| answer.or_else(|| parsed.next()));
    let results =
        answers.map(|answer| answer.unwrap_or_else(|refusal: ApiError| refusal.body().to_string())).join(",");
    Ok(json_text(format!(r#"{{"results":[{results}]}}"#)))
}

pub async fn relations(call: Call) -> ApiResult<Json<Value>> {
    let (served, BagRequest { head, tail, sentences, threshold }) = (call.served().await?, call.json()?);
    call.check_count("The number of sentences", sentences.len())?;
    let context = Context { pairs: Some(vec![(head.clone(), tail.clone())]), ..Context::default() };
    let docs = sentences.iter().map(|sentence| call.doc(&served, sentence, &context)).try_collect()?;
    let docs: Vec<Doc> = call.parse_many(&served, docs).await?.into_iter().try_collect()?;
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
        let attention = judgements.iter().map(|judgement| judgement.and_then(|_| weights.next()).unwrap_or(0.0)).collect_vec();
        json!({ "relation": found.relation.name, "confidence": found.relation.confidence, "attention": attention })
    });
    Ok(Json(json!({ "head": head, "tail": tail, "relations": relations.collect_vec() })))
}
