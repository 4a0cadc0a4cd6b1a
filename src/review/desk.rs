//! What has been decided about each message, and how to take it back.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::inbox::Message;
use super::labels::LabelFile;
use super::reading::{Mark, Reading};
use super::survey::Survey;
use crate::data::{Annotation, Example};
use crate::doc::FALLBACK_INTENT;
use crate::error::{Origin, Result};
use crate::text::Span;

const MOST_GROUPS: usize = 20;
const MOST_IN_GROUP: usize = 300;
const LONGEST_NAME: usize = 200;

/// What the user decides about a message.
#[derive(Deserialize)]
pub struct Decision {
    pub id: usize,
    /// None skips it.
    pub intent: Option<String>,
    #[serde(default)]
    pub entities: Vec<Mark>,
}

#[derive(Clone, Serialize)]
pub struct Row {
    pub id: usize,
    pub text: String,
    pub count: usize,
    #[serde(flatten)]
    pub reading: Reading,
}

pub struct Desk {
    pub messages: Arc<[Message]>,
    survey: Survey,
    pub file: LabelFile,
    /// Those of the project's own files, with their FAQ keys.
    intents: BTreeSet<String>,
    entity_types: BTreeSet<String>,
    /// The messages that are labelled or skipped.
    closed: HashSet<usize>,
    /// This review's, oldest first.
    pub labels: Vec<(usize, String)>,
    /// The messages of each step, for undoing it.
    history: Vec<Vec<usize>>,
    /// The message that the last undo brought back.
    restored: Option<usize>,
}

impl Desk {
    pub fn new(messages: Arc<[Message]>, file: LabelFile, examples: &[Example]) -> Self {
        Self {
            messages,
            survey: Survey::default(),
            file,
            intents: intents(examples).map(str::to_owned).collect(),
            entity_types: entity_types(examples).map(str::to_owned).collect(),
            closed: HashSet::new(),
            labels: Vec::new(),
            history: Vec::new(),
            restored: None,
        }
    }

    pub fn intents(&self) -> BTreeSet<String> {
        self.intents.iter().cloned().chain(intents(self.file.examples()).map(str::to_owned)).collect()
    }

    pub fn entity_types(&self) -> BTreeSet<String> {
        self.entity_types
            .iter()
            .cloned()
            .chain(entity_types(self.file.examples()).map(str::to_owned))
            .collect()
    }

    /// The label for what the bot is not meant for.
    pub fn out_of_scope(&self) -> &'static str {
        if self.intents.contains("out_of_scope") { "out_of_scope" } else { FALLBACK_INTENT }
    }

    pub fn is_open(&self, id: usize) -> bool {
        !self.closed.contains(&id)
    }

    pub fn open_count(&self) -> usize {
        self.messages.len() - self.closed.len()
    }

    pub fn adopt(&mut self, survey: Survey) {
        self.survey = survey;
        self.survey.heed(&self.labels);
    }

    pub fn can_undo(&self) -> bool {
        !self.history.is_empty()
    }

    fn row(&self, rank: usize) -> Row {
        let (id, reading) = self.survey.ranked[rank].clone();
        Row { id, text: self.messages[id].text.clone(), count: self.messages[id].count, reading }
    }

    pub fn queue(&self) -> impl Iterator<Item = Row> {
        let restored = self.survey.ranked.iter().position(|(id, _)| Some(*id) == self.restored);
        let order = self.survey.order(&self.messages, |id| self.is_open(id));
        restored.into_iter().chain(order).unique().map(|rank| self.row(rank))
    }

    /// The largest first.
    pub fn groups(&self) -> Vec<Vec<Row>> {
        let id = |rank: usize| self.survey.ranked[rank].0;
        let open = self
            .survey
            .groups
            .iter()
            .map(|group| group.iter().copied().filter(|&rank| self.is_open(id(rank))).collect_vec());
        let size =
            |group: &Vec<usize>| group.iter().map(|&rank| self.messages[id(rank)].count).sum::<usize>();
        let largest =
            open.filter(|group| group.len() > 1).sorted_by_key(|group| std::cmp::Reverse(size(group)));
        largest
            .take(MOST_GROUPS)
            .map(|group| group.into_iter().take(MOST_IN_GROUP).map(|rank| self.row(rank)).collect())
            .collect()
    }

    /// One step: all of it is saved, or none.
    pub fn decide(&mut self, decisions: Vec<Decision>) -> Result<()> {
        let is_new = |decision: &Decision| decision.id < self.messages.len() && self.is_open(decision.id);
        if decisions.is_empty()
            || !decisions.iter().all(is_new)
            || !decisions.iter().map(|decision| decision.id).all_unique()
        {
            return Err(Origin::new("the label")
                .error("there is no such open message; it may have been labelled in another tab"));
        }
        let examples: Vec<_> =
            decisions.iter().filter_map(|decision| self.example(decision).transpose()).try_collect()?;
        if !examples.is_empty() {
            self.file.change(|all| {
                all.retain(|old| examples.iter().all(|new| new.text != old.text));
                all.extend(examples);
            })?;
        }
        self.closed.extend(decisions.iter().map(|decision| decision.id));
        self.labels.extend(
            decisions
                .iter()
                .filter_map(|decision| Some((decision.id, decision.intent.as_deref()?.trim().to_owned()))),
        );
        self.survey.heed(&self.labels);
        self.history.push(decisions.iter().map(|decision| decision.id).collect());
        self.restored = None;
        Ok(())
    }

    pub fn undo(&mut self) -> Result<()> {
        let Some(step) = self.history.last() else { return Ok(()) };
        let labelled = self.labels.iter().filter(|(id, _)| step.contains(id));
        let texts: BTreeSet<&str> = labelled.map(|(id, _)| &*self.messages[*id].text).collect();
        if !texts.is_empty() {
            self.file.change(|all| all.retain(|example| !texts.contains(&*example.text)))?;
        }
        self.closed.retain(|id| !step.contains(id));
        self.labels.retain(|(id, _)| !step.contains(id));
        self.survey.heed(&self.labels);
        self.restored = self.history.pop().and_then(|step| step.first().copied());
        Ok(())
    }

    fn example(&self, Decision { id, intent, entities }: &Decision) -> Result<Option<Example>> {
        let Some(intent) = intent.as_deref().map(str::trim) else { return Ok(None) };
        let (text, origin) = (&self.messages[*id].text, Origin::new("the label"));
        let is_name = |name: &str| {
            (1..=LONGEST_NAME).contains(&name.chars().count())
                && name == name.trim()
                && !name.contains(char::is_control)
        };
        if !self.intents.contains(intent)
            && (intent.split('/').count() > 2 || !intent.split('/').all(is_name))
        {
            return Err(
                origin.error("an intent needs a name of one line, such as `ask_price` or `faq/refund`")
            );
        }
        let annotation = |Mark { start, end, entity, role, group }: &Mark| {
            (start < end && *end <= text.chars().count() && is_name(entity))
                .ok_or_else(|| origin.error("an entity needs a name, and a place in the text"))
                .map(|()| Annotation {
                    role: role.clone(),
                    group: group.clone(),
                    ..Annotation::new(Span::new(*start, *end), entity)
                })
        };
        let entities = entities.iter().map(annotation).try_collect()?;
        let mut example = Example {
            text: text.clone(),
            intent: Some(intent.to_owned()),
            entities,
            metadata: None,
            origin: self.file.origin(),
        };
        example.trim();
        Ok(Some(example))
    }
}

fn intents(examples: &[Example]) -> impl Iterator<Item = &str> {
    examples.iter().filter_map(|example| example.intent.as_deref()).dedup()
}

fn entity_types(examples: &[Example]) -> impl Iterator<Item = &str> {
    examples.iter().flat_map(|example| &example.entities).map(|annotation| &*annotation.entity).unique()
}
