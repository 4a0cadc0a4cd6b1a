//! The message log: each message with its answer, as JSON Lines.
//!
//! A parse only adds its line to a buffer. A thread of the log's own writes that out, so no disk can
//! slow or fail a parse.

mod entry;
mod file;
mod mask;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use prometheus_client::metrics::counter::Counter;

pub use self::entry::{Entry, OPENING, VERSION};
use self::file::LogFile;
pub use self::file::older_half;
pub use self::mask::stand_in;
use crate::doc::Doc;
use crate::error::{AtPath, Result};

const INTERVAL: Duration = Duration::from_millis(200);
/// What may wait for a slow disk.
const MOST_BUFFERED: usize = 16 << 20;
/// How long a server that is stopping waits for the last write.
const LAST_WRITE: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[command(next_help_heading = "Message log")]
pub struct LogSettings {
    /// Keep each message and its answer in this file, for `mingbai review`
    #[arg(long, value_name = "PATH", env = "MINGBAI_MESSAGE_LOG")]
    message_log: Option<PathBuf>,
    /// The size of the log and of PATH.1, its older half, together
    #[arg(long, value_name = "BYTES", default_value_t = 200_000_000, value_parser = clap::value_parser!(u64).range(10_000..), env = "MINGBAI_MAX_MESSAGE_LOG_BYTES")]
    max_message_log_bytes: u64,
    /// Keep phone, identity-card and bank-card numbers and mail addresses as they were typed
    #[arg(long, env = "MINGBAI_MESSAGE_LOG_UNMASKED", value_parser = clap::builder::BoolishValueParser::new())]
    message_log_unmasked: bool,
}

pub struct MessageLog {
    buffer: Arc<Buffer>,
    is_masked: bool,
    /// Asks for a write now, and says where to tell that it is done.
    flush: Sender<Sender<()>>,
}

struct Buffer {
    lines: Mutex<Vec<u8>>,
    dropped: Counter,
}

impl LogSettings {
    /// `dropped` counts the entries that could not be kept.
    pub fn start(self, dropped: Counter) -> Result<Option<MessageLog>> {
        let Some(path) = self.message_log else { return Ok(None) };
        let file = LogFile { path: path.clone(), most_bytes: self.max_message_log_bytes };
        file.prepare().at(&path)?;
        let (buffer, (flush, flushes)) =
            (Arc::new(Buffer { lines: Mutex::default(), dropped }), crossbeam_channel::unbounded());
        let (own, thread) = (Arc::clone(&buffer), std::thread::Builder::new().name("message log".to_owned()));
        thread.spawn(move || own.keep_writing(&file, &flushes)).at(&path)?;
        Ok(Some(MessageLog { buffer, is_masked: !self.message_log_unmasked, flush }))
    }
}

impl MessageLog {
    pub fn record(&self, doc: &Doc, model: &str, model_id: &str) {
        let entry = Entry::new(doc, model, model_id, self.is_masked);
        let mut lines = self.buffer.lines.lock().unwrap_or_else(PoisonError::into_inner);
        if lines.len() < MOST_BUFFERED {
            serde_json::to_writer(&mut *lines, &entry).expect("an entry has only string keys");
            lines.push(b'\n');
        } else {
            self.buffer.dropped.inc();
        }
    }

    /// Waits a moment for what is buffered to be written.
    pub fn flush(&self) {
        let (done, wait) = crossbeam_channel::bounded(1);
        let _ = self.flush.send(done).map(|()| wait.recv_timeout(LAST_WRITE));
    }
}

impl Buffer {
    fn keep_writing(&self, file: &LogFile, flushes: &Receiver<Sender<()>>) {
        let (mut lines, mut is_failing) = (Vec::new(), false);
        loop {
            let flush = flushes.recv_timeout(INTERVAL);
            lines.clear();
            std::mem::swap(&mut lines, &mut self.lines.lock().unwrap_or_else(PoisonError::into_inner));
            let mut unwritten = &lines[..];
            match file.append(&mut unwritten) {
                Ok(()) => is_failing &= lines.is_empty(),
                Err(error) if !std::mem::replace(&mut is_failing, true) => {
                    tracing::warn!(%error, "the message log cannot be written, and drops entries until it can");
                }
                Err(_) => {}
            }
            self.dropped.inc_by(unwritten.iter().filter(|&&byte| byte == b'\n').count() as u64);
            if flush.map(|done| done.send(())) == Err(RecvTimeoutError::Disconnected) {
                return;
            }
        }
    }
}
