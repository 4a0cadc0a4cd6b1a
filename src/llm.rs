//! A client for chat models behind the OpenAI-compatible API.
//!
//! An [`Endpoint`] ties a key to the one URL that it may go to.

use std::fmt;
use std::time::Duration;

use reqwest::header::RETRY_AFTER;
use reqwest::redirect::Policy;
use reqwest::{Client, Response, StatusCode};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use url::Url;

pub const URL_VARIABLE: &str = "MINGBAI_LLM_URL";
pub const MODEL_VARIABLE: &str = "MINGBAI_LLM_MODEL";
pub const KEY_VARIABLE: &str = "MINGBAI_LLM_KEY";

const MOST_BYTES: usize = 1 << 20;
/// Of a server's own words in an error.
const MOST_QUOTED: usize = 200;

pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

pub struct Endpoint {
    url: Url,
    key: Option<String>,
}

impl Endpoint {
    /// `base` is what providers call the base URL, such as `https://api.deepseek.com/v1`.
    pub fn new(base: &str, key: Option<String>) -> Result<Self, &'static str> {
        let url = Url::parse(base).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.ok_or("this is no address; write it as `http://localhost:8080/v1`")?;
        if url.password().is_some() || !url.username().is_empty() {
            return Err("the address may hold no password; give the key apart from it");
        }
        let path = url.path().trim_end_matches('/').trim_suffix("/chat/completions");
        url.set_path(&format!("{}/chat/completions", if path.is_empty() { "/v1" } else { path }));
        Ok(Self { url, key })
    }
}

pub struct Chat {
    client: Client,
    endpoint: Endpoint,
    /// Each request's fields, but for its messages.
    fields: Map<String, Value>,
}

/// Why a model gave no answer. It never holds the key or the URL.
#[derive(Debug)]
pub struct Failure {
    problem: String,
    /// Whether the same request may succeed later.
    pub is_transient: bool,
    pub retry_after: Option<Duration>,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.problem)
    }
}

impl Failure {
    fn lasting(problem: impl Into<String>) -> Self {
        Self { problem: problem.into(), is_transient: false, retry_after: None }
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        let problem = match () {
            () if error.is_builder() => {
                return Self::lasting("the key has a character that no header can hold");
            }
            () if error.is_timeout() => "it did not answer in time",
            () if error.is_connect() => "it cannot be reached; check its address, and that it is running",
            () => "the connection was lost",
        };
        Self { is_transient: true, ..Self::lasting(problem) }
    }
}

#[derive(Deserialize)]
struct Completion {
    choices: Vec<Choice>,
}

#[derive(Deserialize)]
struct Choice {
    message: Message,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    content: Option<String>,
}

pub struct Answer {
    /// Less any reasoning that came before it.
    pub text: String,
    /// Whether the model was stopped at the limit on tokens.
    pub is_cut: bool,
}

impl Chat {
    /// Null `fields` are not sent.
    pub fn new(
        endpoint: Endpoint,
        mut fields: Map<String, Value>,
        timeout: Duration,
    ) -> Result<Self, Failure> {
        fields.retain(|_, value| !value.is_null());
        // A redirect could lead messages to a host that nobody named.
        let client = Client::builder().timeout(timeout).redirect(Policy::none()).build();
        Ok(Self { client: client.map_err(|error| Failure::lasting(error.to_string()))?, endpoint, fields })
    }

    pub async fn ask(&self, instructions: &str, message: &str) -> Result<Answer, Failure> {
        let mut body = self.fields.clone();
        let messages =
            json!([{ "role": "system", "content": instructions }, { "role": "user", "content": message }]);
        body.insert("messages".to_owned(), messages);
        let mut request = self.client.post(self.endpoint.url.clone()).json(&body);
        if let Some(key) = &self.endpoint.key {
            request = request.bearer_auth(key);
        }
        let response = request.send().await?;
        if !response.status().is_success() {
            return Err(self.refusal(response).await);
        }
        let completion = serde_json::from_slice::<Completion>(&read(response).await?).ok();
        let Choice { message, finish_reason } = completion
            .and_then(|completion| completion.choices.into_iter().next())
            .ok_or_else(|| Failure::lasting("its answer is no chat completion; check its address"))?;
        let content = message.content.unwrap_or_default();
        let text = content.rsplit("</think>").next().filter(|text| !text.contains("<think>"));
        Ok(Answer {
            text: text.unwrap_or_default().trim().to_owned(),
            is_cut: finish_reason.as_deref() == Some("length"),
        })
    }

    async fn refusal(&self, response: Response) -> Failure {
        let status = response.status();
        let seconds = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
        let detail = match (status, &self.endpoint.key) {
            // Servers quote a part of the key that they refuse, so their words are left out.
            (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN, Some(_)) => "the key is refused".to_owned(),
            (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN, None) => "it needs a key".to_owned(),
            (_, key) => {
                let body: Value =
                    serde_json::from_slice(&read(response).await.unwrap_or_default()).unwrap_or_default();
                let said =
                    body["error"]["message"].as_str().or(body["error"].as_str()).unwrap_or("no reason given");
                let said = key.as_ref().map_or_else(|| said.to_owned(), |key| said.replace(key, "…"));
                said.chars().filter(|c| !c.is_control()).take(MOST_QUOTED).collect()
            }
        };
        Failure {
            problem: format!("it answered {status}: {detail}"),
            is_transient: status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error(),
            retry_after: seconds.map(Duration::from_secs),
        }
    }
}

async fn read(mut response: Response) -> Result<Vec<u8>, Failure> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        body.extend_from_slice(&chunk);
        if body.len() > MOST_BYTES {
            return Err(Failure::lasting("its answer is longer than a megabyte"));
        }
    }
    Ok(body)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_taken_as_providers_print_it() {
        for base in
            ["http://host:1", "http://host:1/v1", "http://host:1/v1/", "http://host:1/v1/chat/completions"]
        {
            assert_eq!(Endpoint::new(base, None).unwrap().url.as_str(), "http://host:1/v1/chat/completions");
        }
        assert!(["host:1", "http://me:secret@host"].iter().all(|base| Endpoint::new(base, None).is_err()));
    }
}
