//! Training runs in a child process of low priority, so it cannot stall or crash the server.
//!
//! The child is this program's hidden `job` command. It reads standard input, and writes its result
//! to standard output, so that a killed job leaves nothing on the disk.

use std::ffi::OsString;
use std::process::Stdio;
use std::sync::Arc;

use tokio::io::AsyncWriteExt;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// The child's exit code for a fault in the user's files.
pub const BAD_INPUT: u8 = 3;
/// One job runs, and the rest of these wait.
const MOST_JOBS: usize = 4;

#[derive(Debug, thiserror::Error)]
pub enum JobError {
    #[error("{0}")]
    BadInput(String),
    #[error("{0}")]
    Failed(String),
}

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
    /// Runs `mingbai job ARGUMENTS`. Dropping the future kills the child.
    pub async fn run(self, arguments: Vec<OsString>, input: &[u8]) -> Result<Vec<u8>, JobError> {
        let failed = |error: std::io::Error| JobError::Failed(format!("the job could not run: {error}"));
        let _turn = self.running.acquire().await;
        let mut command = tokio::process::Command::new(std::env::current_exe().map_err(failed)?);
        command
            .arg("job")
            .args(arguments)
            .env("NO_COLOR", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.kill_on_drop(true).spawn().map_err(failed)?;
        if let Some(mut stdin) = child.stdin.take() {
            stdin.write_all(input).await.map_err(failed)?;
        }
        let output = child.wait_with_output().await.map_err(failed)?;
        let said = String::from_utf8_lossy(&output.stderr);
        let notes: Vec<_> = said.lines().filter_map(|line| line.strip_prefix("note: ")).collect();
        if !notes.is_empty() {
            // Notes quote users' examples, so only their places reach the log.
            let places: Vec<_> = notes.iter().take(20).filter_map(|note| note.split(": ").next()).collect();
            tracing::warn!(
                count = notes.len(),
                ?places,
                "training has notes; `mingbai data validate` lists them"
            );
        }
        let problem = said.lines().rev().find_map(|line| line.strip_prefix("error: ")).map(str::to_owned);
        match (output.status.code(), problem) {
            (Some(0), _) => Ok(output.stdout),
            (Some(code), Some(problem)) if code == i32::from(BAD_INPUT) => Err(JobError::BadInput(problem)),
            (_, problem) => Err(JobError::Failed(
                problem.unwrap_or_else(|| format!("the job ended with {}", output.status)),
            )),
        }
    }
}
