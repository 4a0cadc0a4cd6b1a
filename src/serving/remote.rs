//! Gets the default model from elsewhere: Rasa's model server protocol, or S3-compatible storage.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use reqwest::header::{ETAG, IF_NONE_MATCH};
use reqwest::{Client, RequestBuilder, StatusCode};

use super::Models;
#[cfg(feature = "s3")]
use super::bucket::Bucket;
use super::download::{Download, TIMEOUT, check_size, failure};
use crate::error::{Error, Result};
use crate::source::Source;
use crate::source::yaml::{self, Node};

/// Rasa's default.
const USUAL_INTERVAL: Duration = Duration::from_secs(100);
/// Until there is a model, asking again cannot wait that long.
const RETRY: Duration = Duration::from_secs(2);

pub struct RemoteModel {
    place: ModelLocation,
    /// None to fetch just once.
    interval: Option<Duration>,
}

enum ModelLocation {
    Server(Box<RequestBuilder>),
    #[cfg(feature = "s3")]
    Bucket(Bucket),
}

impl RemoteModel {
    /// The model server under `models:` in an `endpoints.yml`, if there is one.
    pub fn from_endpoints(path: &Path) -> Result<Option<Self>> {
        let documents = yaml::parse(&Source::read(path)?)?;
        let Some(models) = documents.iter().find_map(|document| document.get("models")) else {
            return Ok(None);
        };
        let value = |node: &Node, key| node.get(key).map(Node::expanded).transpose();
        let pairs = |key| {
            let fields = models.get(key).map_or(Ok(&[][..]), |map| map.fields(key))?;
            fields
                .iter()
                .map(|field| Ok((field.key.clone(), field.value.expanded()?)))
                .collect::<Result<Vec<_>>>()
        };
        let url = value(models, "url")?.ok_or_else(|| models.origin.error("`models` needs a `url`"))?;
        let mut query = pairs("params")?;
        query.extend(
            value(models, "token")?
                .map(|token| {
                    Ok::<_, Error>((
                        value(models, "token_name")?.unwrap_or_else(|| "token".to_owned()),
                        token,
                    ))
                })
                .transpose()?,
        );
        let request = Client::builder().timeout(TIMEOUT).build().map_err(failure)?.get(url).query(&query);
        let mut request =
            pairs("headers")?.into_iter().fold(request, |request, (name, value)| request.header(name, value));
        if let Some(login) = models.get("basic_auth") {
            request =
                request.basic_auth(value(login, "username")?.unwrap_or_default(), value(login, "password")?);
        }
        if request.try_clone().is_none() {
            return Err(models.origin.error(
                "the `url` or a header of `models` is not valid; write the URL as `http://host/path`",
            ));
        }
        let interval = match models.field("wait_time_between_pulls").map(|field| &field.value) {
            None => Some(USUAL_INTERVAL),
            Some(node) if node.is_null() => None,
            Some(node) => {
                let seconds = node
                    .expanded()?
                    .parse()
                    .ok()
                    .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
                Some(seconds.ok_or_else(|| {
                    node.origin.error("`wait_time_between_pulls` must be a number of seconds, or null")
                })?)
                .filter(|wait| !wait.is_zero())
            }
        };
        Ok(Some(Self { place: ModelLocation::Server(Box::new(request)), interval }))
    }

    /// The object `key` in the bucket that Rasa's variables, `BUCKET_NAME` and `AWS_*`, describe.
    pub fn from_bucket(key: &str, interval: Option<Duration>) -> Result<Self> {
        cfg_select! {
            feature = "s3" => Ok(Self { place: ModelLocation::Bucket(Bucket::from_environment(key)?), interval }),
            _ => Err(failure(format!("`{key}` needs the `s3` feature, to be pulled every {interval:?}"))),
        }
    }

    /// Keeps the default model up to date. A failure is logged, and leaves the last good model serving.
    pub async fn follow(self, models: Arc<Models>) {
        let (mut known_tag, mut has_model) = (None, false);
        loop {
            let outcome = match self.place.fetch(known_tag.as_deref(), models.limits.max_model_bytes).await {
                Ok(Some(Download { file, tag, bytes })) => {
                    let outcome = models.load_bytes(file, bytes).await;
                    // A damaged model is not fetched again until it changes; other failures may pass.
                    if matches!(outcome, Ok(()) | Err(Error::Model { .. })) {
                        known_tag = tag;
                    }
                    outcome.map(|()| has_model = true)
                }
                other => other.map(drop),
            };
            if let Err(error) = outcome {
                tracing::warn!("{error}");
            }
            match self.interval {
                None if has_model => return,
                Some(interval) if has_model => tokio::time::sleep(interval).await,
                _ => tokio::time::sleep(RETRY).await,
            }
        }
    }
}

impl ModelLocation {
    /// None if the model is still the one tagged `known`.
    async fn fetch(&self, known: Option<&str>, limit: u64) -> Result<Option<Download>> {
        match self {
            Self::Server(request) => {
                // The URL may hold a token, so it stays out of the log.
                let failed = |error: reqwest::Error| failure(error.without_url());
                let request = known
                    .into_iter()
                    .fold(request.try_clone().expect("checked when it was made"), |request, tag| {
                        request.header(IF_NONE_MATCH, tag)
                    });
                let mut response =
                    request.send().await.and_then(reqwest::Response::error_for_status).map_err(failed)?;
                if response.status() != StatusCode::OK {
                    return Ok(None);
                }
                let header = |name: &str| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
                let mut download = Download {
                    file: header("filename").unwrap_or_else(|| "model.tar.gz".to_owned()),
                    tag: header(ETAG.as_str()),
                    bytes: Vec::new(),
                };
                while let Some(chunk) = response.chunk().await.map_err(failed)? {
                    download.bytes.extend_from_slice(&chunk);
                    check_size(download.bytes.len() as u64, limit)?;
                }
                Ok(Some(download))
            }
            #[cfg(feature = "s3")]
            Self::Bucket(bucket) => bucket.fetch(known, limit).await,
        }
    }
}
