//! Keeps the lines of a chat model's answer that are sound, new examples.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::{Bot, Order, Wanted};
use crate::data::{Annotation, Example, inline};
use crate::doc::{Doc, FALLBACK_INTENT};
use crate::error::{Origin, Result};
use crate::llm::Answer;
use crate::text::Folding;

/// The bot's confidence in another intent at which a sentence plainly belongs there.
const PLAIN: f32 = 0.9;
/// In characters.
const LONGEST: usize = 300;

/// An item of a bulleted or numbered list. Other lines are the model's remarks.
static ITEM: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\s*(?:[-－•]|\*\s|\d+(?:\.\s|[)、）]))\s*(.*\S)").expect("a valid pattern")
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    Repeat,
    Broken,
    UnknownLabel,
    OtherIntent,
}

pub struct Sieve<'a> {
    bot: &'a Bot<'a>,
    writer: &'a str,
    labels: BTreeSet<Label<'a>>,
    seen: HashSet<String>,
    pub dropped: BTreeMap<Flaw, usize>,
}

/// An entity's type, role and group.
type Label<'a> = (&'a str, Option<&'a str>, Option<&'a str>);

fn label(annotation: &Annotation) -> Label<'_> {
    (&annotation.entity, annotation.role.as_deref(), annotation.group.as_deref())
}

/// The same for texts that differ only in case, script, spaces and marks.
fn identity(text: &str) -> String {
    Folding::WidthAndTraditional.lower(text).chars().filter(|c| c.is_alphanumeric()).collect()
}

impl<'a> Sieve<'a> {
    /// `writer` is the chat model's name, and `known` has every text that is already an example.
    pub fn new<'t>(bot: &'a Bot<'a>, writer: &'a str, known: impl Iterator<Item = &'t str>) -> Self {
        let labels = bot.examples.values().flatten().flat_map(|example| &example.entities).map(label);
        Self {
            bot,
            writer,
            labels: labels.collect(),
            seen: known.map(identity).collect(),
            dropped: BTreeMap::new(),
        }
    }

    pub fn sift(&mut self, order: Order, answer: &Answer) -> Result<Vec<Example>> {
        let lines = answer.text.lines().dropping_back(usize::from(answer.is_cut));
        let items = lines.filter_map(|line| Some(ITEM.captures(line)?.get(1)?.as_str()));
        let (sound, mut flaws): (Vec<_>, Vec<_>) =
            items.map(|item| self.read(order, item)).partition_result();
        let docs = self.bot.read(sound.iter().map(|example| &*example.text))?;
        let mut kept = Vec::new();
        for (example, doc) in sound.into_iter().zip(&docs) {
            match () {
                () if kept.len() == order.count => break,
                () if belongs_elsewhere(&example, doc) => flaws.push(Flaw::OtherIntent),
                () if !self.seen.insert(identity(&example.text)) => flaws.push(Flaw::Repeat),
                () => kept.push(example),
            }
        }
        flaws.into_iter().for_each(|flaw| *self.dropped.entry(flaw).or_default() += 1);
        Ok(kept)
    }

    fn read(&self, order: Order, item: &str) -> Result<Example, Flaw> {
        let item = item.strip_circumfix('"', '"').or(item.strip_circumfix('“', '”')).unwrap_or(item).trim();
        let (origin, mut doubts) = (Origin::new(self.writer), Vec::new());
        let (text, mut entities) = inline::parse(item, &origin, &mut doubts).map_err(|_| Flaw::Broken)?;
        let is_tidy = |covered: &str| !covered.is_empty() && covered.trim() == covered;
        let is_sound = doubts.is_empty()
            && !text.contains(|c: char| c.is_control() || "[]{}`".contains(c))
            && (1..=LONGEST).contains(&identity(&text).chars().count())
            && entities.iter().all(|entity| is_tidy(entity.span.of(&text)));
        is_sound.ok_or(Flaw::Broken)?;
        entities.retain(|_| order.wanted == Wanted::Examples);
        entities.iter().all(|entity| self.labels.contains(&label(entity))).ok_or(Flaw::UnknownLabel)?;
        // A stated value would become a synonym for the whole bot.
        entities.iter_mut().for_each(|entity| entity.value = None);
        entities.sort();
        entities.dedup();
        Ok(order.stamp(Example { text, intent: None, entities, metadata: None, origin }, self.writer))
    }
}

fn belongs_elsewhere(example: &Example, doc: &Doc) -> bool {
    doc.intent().filter(|intent| &*intent.name != FALLBACK_INTENT).is_some_and(|intent| {
        let key = doc.response_key(&intent.name);
        let is_own_family = example.base_intent() == Some(&intent.name);
        let confidence = if is_own_family { key.map_or(0.0, |key| key.confidence) } else { 1.0 };
        example.intent.as_deref() != Some(&key.unwrap_or(intent).name)
            && confidence * intent.confidence >= PLAIN
    })
}
