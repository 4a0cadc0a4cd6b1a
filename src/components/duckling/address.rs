//! Where a Duckling server is.

use url::Url;

/// As in Rasa, this overrides the config.
pub fn url_from_environment() -> Option<String> {
    std::env::var("RASA_DUCKLING_HTTP_URL").ok().filter(|url| !url.is_empty())
}

pub fn has_credentials(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| url.password().is_some() || !url.username().is_empty())
}

pub fn check(url: &str) -> Result<(), String> {
    let is_http = Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
    is_http.ok_or_else(|| format!("`{url}` is no address; write it as `http://localhost:8000`"))
}
