//! Numbers, times and amounts: in process for Chinese, and from a Duckling server otherwise.

mod address;
#[cfg(feature = "remote")]
mod remote;

use std::sync::Arc;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use crate::doc::{Entity, Prefer};
use crate::error::{Error, suggestion};
use crate::pipeline::prelude::*;
use crate::quantities::{self, Dimension, Viewpoint};
use crate::text::{Language, Span, Text};

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct DucklingEntityExtractor {
    /// None means all, and `domain` those that the domain lists as entities and no example teaches.
    dimensions: Names,
    timezone: Option<String>,
    prefer: Prefer,
    url: Option<String>,
    locale: Option<String>,
    /// Seconds to wait for the server.
    timeout: Amount,
}

impl Default for DucklingEntityExtractor {
    fn default() -> Self {
        Self {
            dimensions: Names::default(),
            timezone: None,
            prefer: Prefer::Future,
            url: None,
            locale: None,
            timeout: Amount(3.0),
        }
    }
}

const FILE: &str = "dimensions.bin";
/// Rasa Core sends no time zone, and a container's own is UTC.
const CHINA: &str = "Asia/Shanghai";

#[derive(Serialize, Deserialize)]
struct Dimensions {
    /// Empty means all.
    names: Vec<String>,
}

impl Component for DucklingEntityExtractor {
    fn flow(&self) -> Flow {
        Flow { gives: &[Datum::Entities], ..Flow::default() }
    }

    fn can_do_without(&self, option: &str, language: &Language) -> bool {
        option == "url" && (language.is_chinese() || address::url_from_environment().is_some())
    }

    fn train(&self, training: &Training) -> Result<Trained> {
        if let Some(zone) = self.timezone.as_ref().filter(|zone| TimeZone::get(zone).is_err()) {
            return Err(training
                .error("timezone", format!("`{zone}` is no time zone; use an IANA name, such as {CHINA}")));
        }
        let (known, is_local) = (Dimension::ALL.map(|(_, name)| name), training.language.is_chinese());
        let mut names: Vec<&str> = self.dimensions.0.iter().map(String::as_str).collect();
        if names == ["domain"] {
            let (listed, taught) = (training.data.domain.as_ref(), training.data.entity_types());
            names = known
                .into_iter()
                .filter(|name| {
                    listed.is_some_and(|domain| domain.entities.contains(*name)) && !taught.contains(name)
                })
                .collect();
            if names.is_empty() {
                return Ok(Trained::Skipped(
                    "the domain lists none of its entities, such as `time` or `number`",
                ));
            }
        }
        for name in names.iter().filter(|name| is_local && !known.contains(name)) {
            training.note(
                "dimensions",
                format!("`{name}` is not extracted in Chinese{}", suggestion(name, known)),
            );
        }
        if self.url.as_deref().is_some_and(address::has_credentials) && !training.is_reference("url") {
            return Err(training.error("url", "the model would hold this password; put it in an environment variable, as in `http://me:${PASSWORD}@host`"));
        }
        match &self.url {
            Some(_) if is_local => training.note("url", "`url` has no effect: Chinese is read in process"),
            Some(_) if training.locator.is_confined() => {
                return Err(training.error("url", "a posted config cannot name a URL for the server to call"));
            }
            Some(url) => address::check(url).map_err(|problem| training.error("url", problem))?,
            None if !is_local && address::url_from_environment().is_none() => {
                return Ok(Trained::Skipped("outside Chinese it needs a Duckling server; set `url`"));
            }
            None => {}
        }
        Ok(Folder::of(FILE, &Dimensions { names: names.into_iter().map(str::to_owned).collect() }).into())
    }

    fn load(&self, folder: &Folder, loading: &Loading) -> Result<Box<dyn Stage>> {
        let Dimensions { names } = folder.get(FILE)?;
        if !loading.language.is_chinese() {
            return cfg_select! {
                feature = "remote" => Ok(Box::new(remote::DucklingServer::new(self, names, loading.language)?)),
                _ => Err(Error::model("it asks a Duckling server, and this program was built without the `remote` feature")),
            };
        }
        let wanted = Dimension::ALL
            .into_iter()
            .filter(|(_, name)| names.is_empty() || names.iter().any(|wanted| wanted == name));
        let dimensions: Vec<_> = wanted.map(|(dimension, _)| dimension).collect();
        let zone = TimeZone::get(self.timezone.as_deref().unwrap_or(CHINA)).map_err(Error::model)?;
        let prefer = self.prefer;
        Ok(Box::new(move |doc: &mut Doc| {
            let zone = doc.context.timezone.as_ref().unwrap_or(&zone).clone();
            let now = doc.context.reference_time.unwrap_or_else(Timestamp::now).to_zoned_datetime(zone);
            let view = Viewpoint { now, prefer: doc.context.prefer.unwrap_or(prefer) };
            for found in quantities::find(&doc.text, &dimensions, &view) {
                doc.entities.push(entity(
                    found.dimension.name().into(),
                    found.span,
                    found.resolution,
                    &doc.text,
                ));
            }
        }))
    }
}

/// Rasa takes the value out of Duckling's resolution: for an interval, its two ends.
fn entity(dimension: Arc<str>, span: Span, resolution: Value, text: &Text) -> Entity {
    let value = match resolution["type"].as_str() {
        Some("interval") => json!({ "to": resolution["to"]["value"], "from": resolution["from"]["value"] }),
        _ => resolution["value"].clone(),
    };
    Entity { value, resolution: Some(resolution), ..Entity::new(dimension, span, text) }
}
