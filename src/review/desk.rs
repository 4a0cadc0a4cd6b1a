//! What has been decided about each message, and how to take it back.

use std::collections::{BTreeSet, HashMap, HashSet};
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
use crate::message_log::stand_in;
use crate::text::{Key, Span};

const MOST_GROUPS: usize = 20;
const MOST_IN_GROUP: usize = 300;
const LONGEST_NAME: usize = 200;

/// A message's name on the page. It follows from the text, so a page that outlives its server labels no other.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Id(u64);

impl Id {
    fn of(text: &str) -> Self {
        // JavaScript's numbers hold 53 bits.
        Self(Key::of(text).0 >> 11)
    }
}

/// What the user decides about a message.
#[derive(Deserialize)]
pub struct Decision {
    pub id: Id,
    /// None skips it.
    pub intent: Option<String>,
    #[serde(default)]
    pub entities: Vec<Mark>,
}

#[derive(Clone, Serialize)]
pub struct Row {
    pub id: Id,
    pub text: String,
    pub count: usize,
    #[serde(flatten)]
    pub reading: Reading,
}

pub struct Desk {
    pub messages: Arc<[Message]>,
    places: HashMap<Id, usize>,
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
            places: messages.iter().map(|message| Id::of(&message.text)).zip(0..).collect(),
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
        let (place, reading) = self.survey.ranked[rank].clone();
        let Message { text, count, .. } = &self.messages[place];
        Row { id: Id::of(text), text: text.clone(), count: *count, reading }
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
        let place =
            |decision: &Decision| self.places.get(&decision.id).copied().filter(|&place| self.is_open(place));
        let places = decisions.iter().map(place).collect::<Option<Vec<_>>>();
        let places =
            places.filter(|places| !places.is_empty() && places.iter().all_unique()).ok_or_else(|| {
                Origin::new("the label")
                    .error("there is no such open message; it may have been labelled in another tab")
            })?;
        let examples = places
            .iter()
            .zip(&decisions)
            .filter_map(|(&place, decision)| self.example(place, decision).transpose());
        let examples: Vec<_> = examples.try_collect()?;
        if !examples.is_empty() {
            self.file.change(|all| {
                all.retain(|old| examples.iter().all(|new| new.text != old.text));
                all.extend(examples);
            })?;
        }
        self.closed.extend(&places);
        let label = |(&place, decision): (&usize, &Decision)| {
            Some((place, decision.intent.as_deref()?.trim().to_owned()))
        };
        self.labels.extend(places.iter().zip(&decisions).filter_map(label));
        self.survey.heed(&self.labels);
        self.history.push(places);
        self.restored = None;
        Ok(())
    }

    /// Says whether the survey has the message that comes back.
    pub fn undo(&mut self) -> Result<bool> {
        let Some(step) = self.history.last() else { return Ok(true) };
        let labelled = self.labels.iter().filter(|(id, _)| step.contains(id));
        let texts: BTreeSet<_> = labelled.map(|(id, _)| stand_in(&self.messages[*id].text)).collect();
        if !texts.is_empty() {
            self.file.change(|all| all.retain(|example| !texts.contains(&example.text)))?;
        }
        self.closed.retain(|id| !step.contains(id));
        self.labels.retain(|(id, _)| !step.contains(id));
        self.survey.heed(&self.labels);
        self.restored = self.history.pop().and_then(|step| step.first().copied());
        Ok(self.survey.ranked.iter().any(|(id, _)| Some(*id) == self.restored))
    }

    fn example(&self, place: usize, Decision { intent, entities, .. }: &Decision) -> Result<Option<Example>> {
        let Some(intent) = intent.as_deref().map(str::trim) else { return Ok(None) };
        let (text, origin) = (stand_in(&self.messages[place].text), Origin::new("the label"));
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
            text,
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
