//! Files from the Hugging Face hub, or from the mirror that `HF_ENDPOINT` names.

use std::path::PathBuf;

use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use hf_hub::{HFClientSync, HFError};
use indicatif::ProgressBar;

use crate::error::{Error, Result};
use crate::progress;

/// The path of a model's file in the hub's cache; none if the model has no such file.
pub fn fetch(model: &str, file: &str) -> Result<Option<PathBuf>> {
    let failure = |error: HFError| {
        let cure = "check the name and the network, set HF_ENDPOINT to a mirror, or give a local folder as `model_weights`";
        Error::download(format!("{file} of {model}"), format!("{error}; {cure}"))
    };
    let (owner, name) = hf_hub::split_id(model);
    let repository = HFClientSync::new().map_err(failure)?.model(owner, name);
    if let Ok(cached) = repository.download_file().filename(file).local_files_only(true).send() {
        return Ok(Some(cached));
    }
    tracing::info!("downloading {file} of {model}");
    match repository.download_file().filename(file).progress(Bar(progress::download(file, 0))).send() {
        Ok(path) => Ok(Some(path)),
        Err(HFError::EntryNotFound { .. }) => Ok(None),
        Err(error) => Err(failure(error)),
    }
}

struct Bar(ProgressBar);

impl ProgressHandler for Bar {
    fn on_progress(&self, event: &ProgressEvent) {
        let ProgressEvent::Download(event) = event else { return };
        match event {
            DownloadEvent::Start { total_bytes, .. } => self.0.set_length(*total_bytes),
            DownloadEvent::Progress { files } => {
                self.0.set_position(files.iter().map(|file| file.bytes_completed).sum())
            }
            DownloadEvent::AggregateProgress { bytes_completed, .. } => self.0.set_position(*bytes_completed),
            DownloadEvent::Complete => self.0.finish_and_clear(),
        }
    }
}
