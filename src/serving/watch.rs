//! Retrains when a project's files change.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use serde::Serialize;
use tokio::sync::watch::Sender;
use walkdir::WalkDir;

use super::Models;
use super::child::Order;
use super::jobs::Jobs;
use crate::engine::ProjectPaths;

/// Asking the disk works on mounted and shared folders too, where change events do not.
const INTERVAL: Duration = Duration::from_millis(300);
const WATCHED: [&str; 8] = ["yml", "yaml", "json", "jsonl", "md", "txt", "tsv", "chatito"];
/// Folders that tools write into.
const NOT_WATCHED: [&str; 6] = ["models", "results", "target", "node_modules", "venv", "train_test_split"];

#[derive(Clone, Default, Serialize, utoipa::ToSchema)]
pub struct WatchState {
    pub training: bool,
    /// Why the last edit gave no model.
    pub error: Option<String>,
}

/// Trains now, and again after every change. A broken edit leaves the last good model serving.
pub async fn watch(project: ProjectPaths, models: Arc<Models>, jobs: Arc<Jobs>, state: Sender<WatchState>) {
    let named = itertools::chain!(&project.config, &project.domain, &project.data);
    let roots: Arc<[PathBuf]> = named.cloned().chain([".".into()]).collect();

    let (mut trained, mut last_seen) = (None, None);
    loop {
        let roots = Arc::clone(&roots);
        let seen = tokio::task::spawn_blocking(move || snapshot(&roots)).await.ok();
        // An editor may save in several steps, so the files must first hold still.
        let is_due = seen != trained && (seen == last_seen || trained.is_none());
        if let Some(ticket) = is_due.then(|| jobs.ticket()).flatten() {
            tracing::info!("training");
            state.send_modify(|state| state.training = true);
            let outcome = match ticket.run(Order::TrainProject(project.clone())).await {
                Ok(archive) => {
                    models.load_bytes("watched".to_owned(), archive).await.map_err(|error| error.to_string())
                }
                Err(error) => Err(error.to_string()),
            };
            let error =
                outcome.inspect_err(|error| tracing::error!("the model stays as it was: {error}")).err();
            state.send_replace(WatchState { training: false, error });
            trained.clone_from(&seen);
        }
        last_seen = seen;
        tokio::time::sleep(INTERVAL).await;
    }
}

fn snapshot(roots: &[PathBuf]) -> Vec<(PathBuf, u64, Option<SystemTime>)> {
    let is_own = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || NOT_WATCHED.contains(&&*name))
    };
    let entries = roots.iter().flat_map(|root| {
        WalkDir::new(root)
            .max_depth(6)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_own)
            .flatten()
    });
    let files = entries.filter(|entry| {
        entry.path().extension().is_some_and(|extension| WATCHED.iter().any(|watched| extension == *watched))
    });
    files
        .filter_map(|entry| {
            entry.metadata().ok().map(|file| (entry.into_path(), file.len(), file.modified().ok()))
        })
        .collect()
}
