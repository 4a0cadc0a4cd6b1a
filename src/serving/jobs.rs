//! Training runs in a child process of low priority, so it cannot stall or crash the server.

use std::ffi::OsString;
use std::process::Stdio;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::child::{JobError, Order, Report};

/// How to start this program again, if an interpreter runs it.
pub static PROGRAM: OnceLock<Vec<OsString>> = OnceLock::new();

/// One job runs, and the rest of these wait.
const MOST_JOBS: usize = 4;

const MEMORY_CHECK_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, clap::Args)]
pub struct JobLimits {
    /// How long one training may take
    #[arg(long, value_name = "SECONDS", default_value = "3600", value_parser = super::seconds, env = "MINGBAI_MAX_TRAINING_TIME")]
    max_training_time: Duration,
    /// The memory that one training may take
    #[arg(long, value_name = "BYTES", default_value_t = 4 << 30, env = "MINGBAI_MAX_TRAINING_BYTES")]
    max_training_bytes: u64,
}

impl JobLimits {
    /// Completes once the process is past a limit, and says which.
    async fn passed_by(self, process: Option<u32>) -> JobError {
        let memory = async {
            while process.and_then(resident_bytes).is_none_or(|bytes| bytes <= self.max_training_bytes) {
                tokio::time::sleep(MEMORY_CHECK_INTERVAL).await;
            }
        };
        JobError::BadInput(match tokio::time::timeout(self.max_training_time, memory).await {
            Ok(()) => format!(
                "training passed the limit of {} bytes, which --max-training-bytes sets",
                self.max_training_bytes
            ),
            Err(_) => format!(
                "training passed the limit of {:?}, which --max-training-time sets",
                self.max_training_time
            ),
        })
    }
}

/// Only Linux tells. A limit on address space would count all that the allocator merely reserves.
fn resident_bytes(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes = status.lines().find_map(|line| line.strip_circumfix("VmRSS:", "kB"))?;
    Some(kilobytes.trim().parse::<u64>().ok()? * 1024)
}

pub struct Jobs {
    places: Arc<Semaphore>,
    running: Arc<Semaphore>,
    limits: JobLimits,
}

/// A place in the line of jobs.
pub struct Ticket {
    _place: OwnedSemaphorePermit,
    running: Arc<Semaphore>,
    limits: JobLimits,
}

impl Jobs {
    pub fn new(limits: JobLimits) -> Self {
        Self { places: Arc::new(Semaphore::new(MOST_JOBS)), running: Arc::new(Semaphore::new(1)), limits }
    }

    pub fn active(&self) -> usize {
        MOST_JOBS - self.places.available_permits()
    }

    /// None if the line is full.
    pub fn ticket(&self) -> Option<Ticket> {
        Some(Ticket {
            _place: Arc::clone(&self.places).try_acquire_owned().ok()?,
            running: Arc::clone(&self.running),
            limits: self.limits,
        })
    }
}

impl Ticket {
    /// Dropping the future kills the child.
    pub async fn run(self, order: Order) -> Result<Report, JobError> {
        let failed = |error: std::io::Error| JobError::Failed(format!("the job could not run: {error}"));
        let _turn = self.running.acquire().await;
        let mut command = match PROGRAM.get().map(Vec::as_slice) {
            Some([interpreter, arguments @ ..]) => {
                let mut command = Command::new(interpreter);
                command.args(arguments);
                command
            }
            _ => Command::new(std::env::current_exe().map_err(failed)?),
        };
        command.arg("job").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.kill_on_drop(true).spawn().map_err(failed)?;
        if let Some(mut stdin) = child.stdin.take() {
            let order = rmp_serde::to_vec(&order).map_err(std::io::Error::other).map_err(failed)?;
            stdin.write_all(&order).await.map_err(failed)?;
        }
        let process = child.id();
        let output = tokio::select! {
            output = child.wait_with_output() => output.map_err(failed)?,
            refusal = self.limits.passed_by(process) => return Err(refusal),
        };
        let report: Report = rmp_serde::from_slice(&output.stdout)
            .map_err(|_| JobError::Failed(format!("the job ended with {}", output.status)))?;
        if !report.notes.is_empty() {
            // Notes quote users' examples, so the log gets only their files and lines.
            let places = Vec::from_iter(report.notes.iter().take(20).map(|note| note.origin.to_string()));
            let count = report.notes.len();
            tracing::warn!(count, ?places, "training has notes; `mingbai data validate` lists them");
        }
        Ok(report)
    }
}
