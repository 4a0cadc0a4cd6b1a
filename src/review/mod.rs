//! From real traffic to a better bot: a queue of messages to label, retraining, and publishing.

mod desk;
mod groups;
mod inbox;
mod labels;
mod learner;
mod queue;
mod reading;
mod retraining;
mod survey;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use itertools::Itertools;
use serde::Serialize;

use self::desk::Desk;
pub use self::desk::{Decision, Row};
pub use self::inbox::Inbox;
use self::labels::LabelFile;
pub use self::retraining::Trainer;
use self::retraining::{Candidate, Verdict};
use self::survey::Surveyor;
use crate::archive::{ModelName, write_atomically};
use crate::data::Example;
use crate::engine::Model;
use crate::error::{AtPath, Origin, Result};

/// The messages that are parsed at once.
const CHUNK: usize = 128;
/// How long messages are read before the first ranking, and between later ones.
const FIRST_READING: Duration = Duration::from_secs(4);
const LATER_READING: Duration = Duration::from_secs(15);
const MOST_TRIED: usize = 1000;

pub struct Review {
    trainer: Trainer,
    /// Those of the project's own files.
    examples: Vec<Example>,
    state: Mutex<State>,
}

struct State {
    desk: Desk,
    model: Arc<Model>,
    model_file: PathBuf,
    /// How many open messages the model has yet to read.
    unread: usize,
    /// Counts the readings, so that one which a later has overtaken stops.
    reading: usize,
    training: Training,
    candidate: Option<Candidate>,
}

#[derive(Clone, Serialize)]
#[serde(tag = "state", rename_all = "snake_case")]
enum Training {
    Idle,
    Running,
    Failed { error: String },
    Ready(Verdict),
    Published { file: String },
}

/// All that the page shows, but for the groups.
#[derive(Serialize)]
pub struct Overview {
    model: String,
    labels_file: String,
    open: usize,
    unread: usize,
    labelled: usize,
    can_undo: bool,
    intents: BTreeSet<String>,
    entity_types: BTreeSet<String>,
    out_of_scope: &'static str,
    queue: Vec<Row>,
    training: Training,
}

impl Review {
    /// Returns once there is a queue. Any messages that are unread by then are read in the background.
    /// `examples` are the project's.
    pub fn open(
        trainer: Trainer,
        (model, model_file): (Model, PathBuf),
        inbox: Inbox,
        mut examples: Vec<Example>,
        labels: PathBuf,
    ) -> Result<Arc<Self>> {
        let (file, folding) = (LabelFile::open(labels)?, model.language().folding());
        let known: HashSet<_> = examples
            .iter()
            .chain(file.examples())
            .map(|example| inbox::identity(&example.text, folding))
            .collect();
        let messages = inbox
            .messages
            .into_iter()
            .filter(|(identity, _)| !known.contains(identity))
            .map(|(_, message)| message);
        let promise = |message: &inbox::Message| survey::promise(message.logged_doubt, message.count);
        let messages = messages.sorted_by(|a, b| promise(b).total_cmp(&promise(a))).collect();
        let labelled: HashSet<_> = file.examples().iter().map(|example| &example.text).collect();
        examples.retain(|example| !labelled.contains(&example.text));
        let state = State {
            desk: Desk::new(messages, file, &examples),
            model: Arc::new(model),
            model_file,
            unread: 0,
            reading: 0,
            training: Training::Idle,
            candidate: None,
        };
        let review = Arc::new(Self { trainer, examples, state: state.into() });
        review.read_messages();
        Ok(review)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Has the model read the open messages, the likeliest to be worth a label first.
    fn read_messages(self: &Arc<Self>) {
        let mut state = self.state();
        state.reading += 1;
        let (reading, model, messages) =
            (state.reading, Arc::clone(&state.model), Arc::clone(&state.desk.messages));
        let open = (0..messages.len()).filter(|&id| state.desk.is_open(id)).collect_vec();
        let labels = state.desk.file.examples().to_vec();
        drop(state);
        let (review, mut done) = (Arc::downgrade(self), 0);
        let mut surveyor = Surveyor::new(&model, self.examples.iter().chain(&labels));
        let mut read_for = move |time: Duration| {
            let started = Instant::now();
            for chunk in open[done..].chunks(CHUNK).take_while(|_| started.elapsed() < time) {
                surveyor.read(&model, &messages, chunk);
                done += chunk.len();
            }
            let (mut survey, review) = (surveyor.survey(), review.upgrade()?);
            // Learning all the labels takes too long to keep a key press waiting for.
            let labels = review.state().desk.labels.clone();
            survey.heed(&labels);
            let mut state = Some(review.state()).filter(|state| state.reading == reading)?;
            state.desk.adopt(survey);
            state.unread = open.len() - done;
            (done < open.len()).then_some(())
        };
        if read_for(FIRST_READING).is_some() {
            std::thread::spawn(move || while read_for(LATER_READING).is_some() {});
        }
    }

    pub fn overview(&self, rows: usize) -> Overview {
        let state = self.state();
        let State { desk, model_file, unread, training, .. } = &*state;
        Overview {
            model: model_file.display().to_string(),
            labels_file: desk.file.path.display().to_string(),
            open: desk.open_count(),
            unread: *unread,
            labelled: desk.labels.len(),
            can_undo: desk.can_undo(),
            intents: desk.intents(),
            entity_types: desk.entity_types(),
            out_of_scope: desk.out_of_scope(),
            queue: desk.queue().take(rows).collect(),
            training: training.clone(),
        }
    }

    pub fn groups(&self) -> Vec<Vec<Row>> {
        self.state().desk.groups()
    }

    pub fn decide(self: &Arc<Self>, decisions: Vec<Decision>) -> Result<()> {
        let mut state = self.state();
        state.desk.decide(decisions)?;
        // Only so many messages are ranked at a time.
        let is_used_up = state.desk.queue().next().is_none() && state.desk.open_count() > 0;
        drop(state);
        if is_used_up {
            self.read_messages();
        }
        Ok(())
    }

    pub fn undo(self: &Arc<Self>) -> Result<()> {
        let is_ranked = self.state().desk.undo()?;
        if !is_ranked {
            self.read_messages();
        }
        Ok(())
    }

    /// Starts a training, unless one is under way.
    pub fn retrain(self: &Arc<Self>) {
        let mut state = self.state();
        if matches!(std::mem::replace(&mut state.training, Training::Running), Training::Running) {
            return;
        }
        state.candidate = None;
        let (review, old, desk) = (Arc::clone(self), Arc::clone(&state.model), &state.desk);
        let open =
            desk.messages.iter().enumerate().filter(|&(id, _)| desk.is_open(id)).map(|(_, message)| message);
        let likely_sure = open.k_largest_by(MOST_TRIED, |a, b| {
            a.count.cmp(&b.count).then(b.logged_doubt.total_cmp(&a.logged_doubt))
        });
        let (labels, unlabelled) =
            (desk.file.examples().to_vec(), likely_sure.map(|message| message.text.clone()).collect());
        tokio::spawn(async move {
            let outcome = review.trainer.retrain(&old, labels, unlabelled).await;
            let mut state = review.state();
            state.training = match outcome {
                Ok(candidate) => Training::Ready(state.candidate.insert(candidate).verdict.clone()),
                Err(error) => Training::Failed { error: error.to_string() },
            };
        });
    }

    /// Saves the retrained model to the model folder, and reviews with it from now on.
    pub fn publish(self: &Arc<Self>) -> Result<()> {
        let mut state = self.state();
        let candidate = state
            .candidate
            .take()
            .ok_or_else(|| Origin::new("publishing").error("there is no new model; retrain first"))?;
        let path = match save(&candidate, &state.model_file) {
            Ok(path) => path,
            Err(error) => {
                state.candidate = Some(candidate);
                return Err(error);
            }
        };
        (state.model, state.model_file) = (Arc::new(candidate.model), path.clone());
        state.training = Training::Published { file: path.display().to_string() };
        drop(state);
        self.read_messages();
        Ok(())
    }
}

/// A server follows a dated model to a newer one, and a model with a name of its own under that name.
fn save(candidate: &Candidate, old: &Path) -> Result<PathBuf> {
    let path = if ModelName::Trained.is_of(old) {
        old.with_file_name(ModelName::Trained.for_now(candidate.model.id()))
    } else {
        std::fs::copy(old, old.with_added_extension("previous")).at(old)?;
        old.to_owned()
    };
    write_atomically(&path, |file| file.write_all(&candidate.file)).map(|()| path)
}
