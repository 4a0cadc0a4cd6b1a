//! Training runs in a child process of low priority, so it cannot stall or crash the server.

use std::process::Stdio;
use std::sync::Arc;

use tokio::io::AsyncWriteExt;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::child::{JobError, Order, Report};

/// One job runs, and the rest of these wait.
const MOST_JOBS: usize = 4;

pub struct Jobs {
    places: Arc<Semaphore>,
    running: Arc<Semaphore>,
}

/// A place in the line of jobs.
pub struct Ticket {
    _place: OwnedSemaphorePermit,
    running: Arc<Semaphore>,
}

impl Default for Jobs {
    fn default() -> Self {
        Self { places: Arc::new(Semaphore::new(MOST_JOBS)), running: Arc::new(Semaphore::new(1)) }
    }
}

impl Jobs {
    pub fn active(&self) -> usize {
        MOST_JOBS - self.places.available_permits()
    }

    /// None if the line is full.
    pub fn ticket(&self) -> Option<Ticket> {
        Some(Ticket {
            _place: Arc::clone(&self.places).try_acquire_owned().ok()?,
            running: Arc::clone(&self.running),
        })
    }
}

impl Ticket {
    /// Dropping the future kills the child.
    pub async fn run(self, order: Order) -> Result<Vec<u8>, JobError> {
        let failed = |error: std::io::Error| JobError::Failed(format!("the job could not run: {error}"));
        let _turn = self.running.acquire().await;
        let mut command = tokio::process::Command::new(std::env::current_exe().map_err(failed)?);
        command.arg("job").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.kill_on_drop(true).spawn().map_err(failed)?;
        if let Some(mut stdin) = child.stdin.take() {
            let order = rmp_serde::to_vec(&order).map_err(std::io::Error::other).map_err(failed)?;
            stdin.write_all(&order).await.map_err(failed)?;
        }
        let output = child.wait_with_output().await.map_err(failed)?;
        let Report { noted_places, outcome } = rmp_serde::from_slice(&output.stdout)
            .map_err(|_| JobError::Failed(format!("the job ended with {}", output.status)))?;
        if !noted_places.is_empty() {
            let (count, places) = (noted_places.len(), &noted_places[..noted_places.len().min(20)]);
            tracing::warn!(count, ?places, "training has notes; `mingbai data validate` lists them");
        }
        outcome.map(|bytes| bytes.into_vec())
    }
}
