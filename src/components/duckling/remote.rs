//! Asks a Duckling server, as Rasa does.

use std::time::Duration;

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use reqwest::Client;
use serde_json::{Value, json};

use super::DucklingEntityExtractor;
use super::address::url_from_environment;
use crate::error::Error;
use crate::pipeline::prelude::*;
use crate::text::{Language, Span};

fn failure(problem: impl std::fmt::Display) -> Error {
    Error::backend("Duckling", problem)
}

pub struct DucklingServer {
    client: Client,
    url: Option<String>,
    locale: String,
    timezone: Option<String>,
    /// Empty means all.
    dimensions: Vec<String>,
}

#[derive(Deserialize)]
struct Match {
    start: usize,
    end: usize,
    dim: String,
    value: Value,
}

impl DucklingServer {
    pub fn new(
        options: &DucklingEntityExtractor,
        dimensions: Vec<String>,
        language: &Language,
    ) -> Result<Self> {
        let locale = || format!("{language}_{}", if language.code() == "en" { "US" } else { "XX" });
        let client = Client::builder().timeout(Duration::from_secs_f64(options.timeout.0));
        Ok(Self {
            client: client.build().map_err(failure)?,
            url: url_from_environment().or_else(|| options.url.clone()),
            locale: options.locale.clone().unwrap_or_else(locale),
            timezone: options.timezone.clone(),
            dimensions,
        })
    }

    async fn ask(&self, doc: &mut Doc) -> Result<()> {
        let url = self.url.as_ref().ok_or_else(|| failure("RASA_DUCKLING_HTTP_URL is not set"))?;
        let zone =
            doc.context.timezone.as_ref().and_then(|zone| zone.iana_name()).or(self.timezone.as_deref());
        let reference =
            doc.context.reference_time.unwrap_or_else(Timestamp::now).as_millisecond().to_string();
        let dimensions = json!(self.dimensions).to_string();
        let fields = [
            ("text", doc.text.original.as_str()),
            ("locale", &self.locale),
            ("dims", &dimensions),
            ("reftime", &reference),
        ];
        let form = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(fields)
            .extend_pairs(zone.map(|zone| ("tz", zone)))
            .finish();

        let request = self
            .client
            .post(format!("{}/parse", url.trim_end_matches('/')))
            .header("content-type", "application/x-www-form-urlencoded");
        let answer =
            async { request.body(form).send().await?.error_for_status()?.json::<Vec<Match>>().await };
        for Match { start, end, dim, value } in answer.await.map_err(|error| failure(error.without_url()))? {
            if start < end
                && end <= doc.text.len()
                && (self.dimensions.is_empty() || self.dimensions.contains(&dim))
            {
                doc.entities.push(super::entity(dim.into(), Span::new(start, end), value, &doc.text));
            }
        }
        Ok(())
    }
}

impl Stage for DucklingServer {
    fn process(&self, _: &mut [Doc]) -> Result<()> {
        Ok(())
    }

    fn call_out<'a>(&'a self, doc: &'a mut Doc) -> Option<BoxFuture<'a, Result<()>>> {
        Some(Box::pin(self.ask(doc)))
    }
}
