//! A language model's second opinion on the messages that the classifier is unsure of.

mod catalogue;
mod question;

use std::time::Duration;

use futures_util::future::BoxFuture;
use serde_json::{Map, Value, json};

use self::catalogue::Catalogue;
use self::question::Question;
use crate::doc::Answerer;
use crate::error::Error;
use crate::intent::NO_INTENTS;
use crate::llm::{self, Chat, Endpoint};
use crate::pipeline::prelude::*;
use crate::text::Language;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct LlmIntentClassifier {
    url: Option<String>,
    model: Option<String>,
    /// Only ever a reference to the environment.
    api_key: Option<String>,
    /// The model is asked below this confidence, which its choice then gets.
    threshold: Fraction,
    /// How many intents it chooses among.
    candidates: Count<1, 20>,
    /// In seconds.
    timeout: Amount,
    /// Further fields of the request.
    parameters: Map<String, Value>,
}

impl Default for LlmIntentClassifier {
    fn default() -> Self {
        Self {
            url: None,
            model: None,
            api_key: None,
            threshold: Fraction(0.7),
            candidates: Count(5),
            timeout: Amount(5.0),
            parameters: Map::new(),
        }
    }
}

const FILE: &str = "catalogue.bin";

fn failure(problem: impl std::fmt::Display) -> Error {
    Error::backend("the language model", problem)
}

impl LlmIntentClassifier {
    /// A model file may name any URL, so the environment's key goes only to the environment's URL.
    fn endpoint(&self) -> Option<Result<Endpoint, &'static str>> {
        match llm::variable(llm::URL_VARIABLE) {
            Some(url) => Some(Endpoint::new(&url, llm::variable(llm::KEY_VARIABLE))),
            None => self.url.as_ref().map(|url| Endpoint::new(url, self.api_key.clone())),
        }
    }
}

impl Component for LlmIntentClassifier {
    fn flow(&self) -> Flow {
        use Datum::*;
        Flow { needs: &[Intent], uses: &[SentenceVector, Selection, Requests], gives: &[SecondOpinion] }
    }

    fn can_do_without(&self, option: &str, _: &Language) -> bool {
        matches!(option, "url" | "api_key") && llm::variable(llm::URL_VARIABLE).is_some()
    }

    fn train(&self, training: &Training) -> Result<Trained> {
        if self.api_key.is_some() && !training.is_reference("api_key") {
            let cure = "put it in an environment variable, and write `api_key: ${NAME}`";
            return Err(training.error("api_key", format!("the model would hold this key; {cure}")));
        }
        match &self.url {
            Some(_) if training.locator.is_confined() => {
                return Err(training.error("url", "a posted config cannot name a URL for the server to call"));
            }
            Some(url) => drop(Endpoint::new(url, None).map_err(|problem| training.error("url", problem))?),
            None if self.endpoint().is_none() => {
                training.note("url", format!("nothing is asked until `url` or {} is set", llm::URL_VARIABLE));
            }
            None => {}
        }
        if training.data.intents().is_empty() {
            return Ok(Trained::Skipped(NO_INTENTS));
        }
        Ok(Folder::of(FILE, &Catalogue::of(training.data, &training.docs()?)).into())
    }

    fn load(&self, folder: &Folder, _: &Loading) -> Result<Box<dyn Stage>> {
        let model = llm::variable(llm::MODEL_VARIABLE).or_else(|| self.model.clone());
        let usual = [("model", json!(model)), ("temperature", json!(0)), ("max_tokens", json!(16))];
        let fields = usual.into_iter().map(|(name, value)| (name.to_owned(), value));
        let fields = fields.chain(self.parameters.clone()).collect();
        let connect = |endpoint: Result<Endpoint, &str>| {
            Chat::new(endpoint.map_err(failure)?, fields, Duration::from_secs_f64(self.timeout.0))
                .map_err(failure)
        };
        Ok(Box::new(Consult {
            chat: self.endpoint().map(connect).transpose()?,
            catalogue: folder.get(FILE)?,
            threshold: self.threshold.0 as f32,
            candidates: self.candidates.0,
        }))
    }
}

struct Consult {
    chat: Option<Chat>,
    catalogue: Catalogue,
    threshold: f32,
    candidates: usize,
}

impl Stage for Consult {
    fn process(&self, docs: &mut [Doc]) -> Result<()> {
        docs.iter_mut().for_each(|doc| doc.answered_by = Some(Answerer::Classifier));
        Ok(())
    }

    fn call_out<'a>(&'a self, doc: &'a mut Doc) -> Option<BoxFuture<'a, Result<()>>> {
        let chat = self.chat.as_ref().filter(|_| question::is_open(doc, self.threshold))?;
        Some(Box::pin(async move {
            let question = Question::about(doc, &self.catalogue, self.candidates);
            let answer = chat.ask(&question.instructions, &question.message).await.map_err(failure)?;
            question
                .settle(&answer.text, doc, self.threshold)
                .ok_or_else(|| failure("its answer is none of the numbers that it was offered"))
        }))
    }
}
