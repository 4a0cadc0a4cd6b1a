//! Retrains when a file that the project reads changes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use serde::Serialize;
use tokio::sync::watch::Sender;
use tokio::task::block_in_place;

use super::Models;
use super::child::{JobError, Order};
use super::jobs::{Jobs, Ticket};
use super::stamp::Stamp;
use crate::archive::{EXTENSION, write_atomically};
use crate::engine::ProjectPaths;
use crate::error::Note;
use crate::source::files_under;

const INTERVAL: Duration = Duration::from_millis(300);
/// Each training replaces this model in the model folder, so the next `run` serves the last good one.
const SAVED_AS: &str = "watched";
/// The playground asks for the state every second, and a large corpus can have thousands of notes.
const MOST_NOTES: usize = 50;

/// While it trains, the rest is empty: what was wrong with the earlier files may be mended by now.
#[derive(Clone, Default, Serialize, utoipa::ToSchema)]
pub struct WatchState {
    pub training: bool,
    /// Why the last edit gave no model.
    pub error: Option<String>,
    /// What was left out or is doubtful, each with its file and line. Those of the last edit come first.
    pub notes: Vec<String>,
    /// How many notes did not fit in that list.
    pub unlisted_notes: usize,
}

pub struct Watcher {
    pub project: ProjectPaths,
    pub model_folder: PathBuf,
    pub models: Arc<Models>,
    pub jobs: Arc<Jobs>,
    pub state: Sender<WatchState>,
}

/// The model that an earlier `--watch` saved in `folder`, unless `other_model` is newer.
pub fn saved_model(folder: &Path, other_model: Option<&Path>) -> Option<PathBuf> {
    let saved = Stamp::of(&folder.join(format!("{SAVED_AS}{EXTENSION}")))?;
    let is_newest = other_model.and_then(Stamp::of).is_none_or(|other| other.modified <= saved.modified);
    is_newest.then_some(saved.path)
}

/// The files that were read, and the names in the folders that were listed. A log that grows
/// among the data changes neither.
#[derive(Clone, PartialEq)]
struct Snapshot {
    files: Vec<Stamp>,
    names: Vec<PathBuf>,
}

impl Snapshot {
    fn of(consulted: &[PathBuf]) -> Self {
        let (folders, files): (Vec<&Path>, Vec<_>) =
            consulted.iter().map(PathBuf::as_path).partition(|path| path.is_dir());
        let names = folders.into_iter().flat_map(|folder| files_under(folder).unwrap_or_default());
        Self {
            files: files.into_iter().filter_map(Stamp::of).collect(),
            names: names.filter(|name| !name.to_string_lossy().ends_with(EXTENSION)).collect(),
        }
    }
}

impl Watcher {
    /// Trains now, and again after every change. A broken edit leaves the last good model serving.
    pub async fn run(self) {
        let ProjectPaths { config, domain, data } = &self.project;
        let mut consulted: Vec<PathBuf> = itertools::chain!(config, domain, data)
            .cloned()
            .chain(["config.yml", "data"].map(Into::into))
            .collect();
        let (mut trained, mut last_seen, mut notes) = (None, None, Vec::new());
        loop {
            let seen = Some(block_in_place(|| Snapshot::of(&consulted)));
            // An editor may save in several steps, so the files must first hold still.
            let is_due = seen != trained && (seen == last_seen || last_seen.is_none());
            if let Some(ticket) = is_due.then(|| self.jobs.ticket()).flatten() {
                let (started, known) = (SystemTime::now(), consulted.clone());
                self.train(ticket, &mut consulted, &mut notes).await;
                // An edit during the training shows in the paths that were known before it, or by its time.
                let (before, now) = block_in_place(|| (Snapshot::of(&known), Snapshot::of(&consulted)));
                let meanwhile = started..=SystemTime::now();
                let was_edited =
                    Some(before) != seen || now.files.iter().any(|file| meanwhile.contains(&file.modified));
                trained = (!was_edited).then_some(now);
            }
            last_seen = seen;
            tokio::time::sleep(INTERVAL).await;
        }
    }

    async fn train(&self, ticket: Ticket, consulted: &mut Vec<PathBuf>, notes: &mut Vec<Note>) {
        tracing::info!("training");
        self.state.send_replace(WatchState { training: true, ..WatchState::default() });
        let earlier_notes = std::mem::take(notes);
        let outcome = async {
            let report = ticket.run(Order::TrainProject(self.project.clone())).await?;
            *consulted = report.consulted;
            *notes = new_first(report.notes, &earlier_notes);
            let (model, name) = (report.outcome?.into_vec(), format!("{SAVED_AS}{EXTENSION}"));
            let saving = block_in_place(|| {
                write_atomically(&self.model_folder.join(&name), |file| file.write_all(&model))
            });
            saving.unwrap_or_else(|error| tracing::warn!("the model is served, but not saved: {error}"));
            Ok::<_, JobError>(self.models.load_bytes(name, model).await?)
        };
        let error =
            outcome.await.inspect_err(|error| tracing::error!("the model stays as it was: {error}")).err();
        self.state.send_replace(WatchState {
            training: false,
            error: error.map(|error| error.to_string()),
            notes: notes.iter().take(MOST_NOTES).map(Note::to_string).collect(),
            unlisted_notes: notes.len().saturating_sub(MOST_NOTES),
        });
    }
}

/// Lines are not compared, since an edit moves all those below it.
fn new_first(mut notes: Vec<Note>, earlier: &[Note]) -> Vec<Note> {
    let identity = |note: &Note| (Arc::clone(&note.origin.file), note.message.clone());
    let known: HashSet<_> = earlier.iter().map(identity).collect();
    notes.sort_by_cached_key(|note| known.contains(&identity(note)));
    notes
}
