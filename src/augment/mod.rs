//! More examples of each intent, written by a chat model and sifted by the bot's own.

mod prompt;
mod sieve;

use std::collections::BTreeMap;
use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use futures_util::{Stream, StreamExt, stream};
use itertools::Itertools;
use serde_json::json;

pub use self::sieve::{Flaw, Sieve};
use crate::data::{Example, TrainingData, WRITER_KEY};
use crate::doc::{Doc, FALLBACK_INTENT};
use crate::engine::Model;
use crate::error::Result;
use crate::llm::{Answer, Chat, Failure};

/// The other intents that a request shows, so that the model keeps clear of them.
const NEIGHBOURS: usize = 4;
/// The examples of an intent that choose its neighbours.
const VOTERS: usize = 20;
const RETRIES: usize = 5;
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// The key of metadata that names the intent which near-misses are near to.
const NEAR_KEY: &str = "near";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wanted {
    Examples,
    /// Messages that look like the intent, and that the bot should not act on.
    NearMisses,
}

/// One request to the chat model.
#[derive(Clone, Copy)]
pub struct Order<'a> {
    pub intent: &'a str,
    pub wanted: Wanted,
    pub count: usize,
}

impl<'a> Order<'a> {
    /// What an example in an earlier run's file was written for.
    pub fn subject_of(example: &'a Example) -> Option<(&'a str, Wanted)> {
        match example.metadata.as_ref()?["intent"][NEAR_KEY].as_str() {
            Some(intent) => Some((intent, Wanted::NearMisses)),
            None => Some((example.intent.as_deref()?, Wanted::Examples)),
        }
    }

    /// Labels `example` as this order's, and as the work of `writer`.
    fn stamp(&self, example: Example, writer: &str) -> Example {
        let (intent, metadata) = match self.wanted {
            Wanted::Examples => (self.intent, json!({ WRITER_KEY: writer })),
            Wanted::NearMisses => (FALLBACK_INTENT, json!({ WRITER_KEY: writer, NEAR_KEY: self.intent })),
        };
        Example { intent: Some(intent.to_owned()), metadata: Some(json!({ "intent": metadata })), ..example }
    }
}

/// A bot: its author's examples by intent, and the model that they give.
pub struct Bot<'a> {
    examples: BTreeMap<&'a str, Vec<&'a Example>>,
    model: &'a Model,
}

impl<'a> Bot<'a> {
    pub fn new(data: &'a TrainingData, model: &'a Model) -> Self {
        let labelled = data.examples.iter().filter_map(|example| Some((example.intent.as_deref()?, example)));
        let own = labelled.filter(|(intent, _)| *intent != FALLBACK_INTENT);
        Self { examples: own.into_group_map().into_iter().collect(), model }
    }

    pub fn intents(&self) -> impl Iterator<Item = &'a str> {
        self.examples.keys().copied()
    }

    /// The chat model's answer to each order, with `parallel` requests under way at a time.
    pub fn commission(
        &self,
        chat: &Chat,
        orders: Vec<Order<'a>>,
        parallel: usize,
    ) -> Result<impl Stream<Item = (Order<'a>, Result<Answer, Failure>)>> {
        let requests: Vec<_> = orders
            .into_iter()
            .map(|order| self.neighbours(order.intent).map(|near| (order, prompt::write(self, order, &near))))
            .try_collect()?;
        let ask = move |(order, request): (Order<'a>, String)| async move {
            let answer = (|| chat.ask(prompt::ROLE, &request))
                .retry(ExponentialBuilder::new().with_max_times(RETRIES))
                .when(|failure| failure.is_transient)
                .adjust(|failure, wait| {
                    wait.map(|wait| failure.retry_after.unwrap_or(wait).min(LONGEST_WAIT))
                })
                .notify(|failure, wait| {
                    tracing::warn!("the language model is asked again in {wait:?}: {failure}")
                });
            (order, answer.await)
        };
        Ok(stream::iter(requests).map(ask).buffered(parallel))
    }

    /// Parses with no call to any server.
    fn read<'t>(&self, texts: impl Iterator<Item = &'t str>) -> Result<Vec<Doc>> {
        let mut docs = texts.map(|text| self.model.doc(text)).collect_vec();
        self.model.pipeline().rehearse(0..usize::MAX, &mut docs)?;
        Ok(docs)
    }

    /// The intents that rank highest for the examples of `intent`.
    fn neighbours(&self, intent: &str) -> Result<Vec<&'a str>> {
        let mut votes = BTreeMap::<&str, f32>::new();
        for doc in self.read(self.examples[intent].iter().take(VOTERS).map(|example| &*example.text))? {
            let keys =
                doc.selections.iter().map(|selection| &selection.ranking).filter(|_| intent.contains('/'));
            for (rival, place) in keys.chain([&doc.ranking]).flat_map(|ranking| ranking.iter().zip(1..)) {
                let name = doc.response_key(&rival.name).map_or(&rival.name, |key| &key.name);
                if let Some((&name, _)) =
                    self.examples.get_key_value(&**name).filter(|(name, _)| **name != intent)
                {
                    *votes.entry(name).or_default() += 1.0 / place as f32;
                }
            }
        }
        Ok(votes
            .into_iter()
            .k_largest_by(NEIGHBOURS, |a, b| a.1.total_cmp(&b.1))
            .map(|(name, _)| name)
            .collect())
    }
}
