//! The threads that parse. A batch is whatever is waiting, so a lone message runs at once.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};
use tokio::sync::oneshot;

use super::{Metrics, Served};
use crate::doc::Doc;
use crate::error::{Error, Result};

/// A batch stops growing at this many characters: more would add waiting and no throughput.
pub const BATCH_CHARS: usize = 192;
/// A worker that has waited this long gives back the buffers of its last batches.
const IDLE: Duration = Duration::from_secs(1);
const MOST_WAITING: usize = 50_000;

/// The wait for a worker is past its limit.
pub struct Overloaded;

pub struct Parsed {
    pub docs: Vec<Result<Doc>>,
    /// Each stage's time for the batch that these docs were in.
    pub stage_times: Arc<[Duration]>,
}

struct ParseTask {
    served: Arc<Served>,
    docs: Vec<Doc>,
    queued: Instant,
    reply: oneshot::Sender<Parsed>,
}

pub struct Workers {
    queue: Sender<ParseTask>,
    is_behind: Arc<AtomicBool>,
    pub count: usize,
}

struct Worker {
    queue: Receiver<ParseTask>,
    is_behind: Arc<AtomicBool>,
    count: usize,
    max_wait: Duration,
    metrics: Arc<Metrics>,
}

impl Workers {
    pub fn start(count: usize, max_wait: Duration, metrics: &Arc<Metrics>) -> Result<Self> {
        let ((queue, jobs), is_behind) =
            (crossbeam_channel::bounded(MOST_WAITING), Arc::<AtomicBool>::default());
        for _ in 0..count {
            let worker = Worker {
                queue: jobs.clone(),
                is_behind: Arc::clone(&is_behind),
                count,
                max_wait,
                metrics: Arc::clone(metrics),
            };
            std::thread::Builder::new()
                .name("parse".to_owned())
                .spawn(move || worker.run())
                .map_err(|error| Error::backend("threads", error))?;
        }
        Ok(Self { queue, is_behind, count })
    }

    /// Calls to other servers are awaited here, so that they hold up no worker.
    pub async fn parse(&self, served: &Arc<Served>, docs: Vec<Doc>) -> Result<Parsed, Overloaded> {
        let mut parsed = self.compute(served, docs).await?;
        while parsed.docs.iter().flatten().any(Doc::is_waiting) {
            let failed = served.model.call_out(parsed.docs.iter_mut().flatten()).await;
            served.metrics.failed_calls.inc_by(failed as u64);
            let (mut docs, mut failures) = (Vec::new(), Vec::new());
            for (at, doc) in parsed.docs.into_iter().enumerate() {
                doc.map(|doc| docs.push(doc)).unwrap_or_else(|error| failures.push((at, error)));
            }
            let earlier_times = parsed.stage_times;
            parsed = self.compute(served, docs).await?;
            failures.into_iter().for_each(|(at, error)| parsed.docs.insert(at, Err(error)));
            parsed.stage_times = parsed
                .stage_times
                .iter()
                .zip(&*earlier_times)
                .map(|(later, earlier)| *later + *earlier)
                .collect();
        }
        for doc in parsed.docs.iter().flatten().filter(|doc| !doc.is_shortcut()) {
            served.metrics.messages.inc();
            served.metrics.fallbacks.inc_by(doc.fell_back().into());
        }
        Ok(parsed)
    }

    async fn compute(&self, served: &Arc<Served>, docs: Vec<Doc>) -> Result<Parsed, Overloaded> {
        // While those ahead are timing out, a newcomer is told at once.
        if self.is_behind.load(Ordering::Relaxed) && !self.queue.is_empty() {
            return Err(Overloaded);
        }
        let (reply, answer) = oneshot::channel();
        self.queue
            .try_send(ParseTask { served: Arc::clone(served), docs, queued: Instant::now(), reply })
            .map_err(|_| Overloaded)?;
        answer.await.map_err(|_| Overloaded)
    }
}

impl Worker {
    fn next_job(&self) -> Option<ParseTask> {
        self.queue.recv_timeout(IDLE).ok().or_else(|| {
            super::memory::release_freed();
            self.queue.recv().ok()
        })
    }

    fn run(self) {
        while let Some(first) = self.next_job() {
            // The other workers are left their share.
            let mut waiting =
                std::iter::once(first).chain(self.queue.try_iter().take(self.queue.len() / self.count));
            let (mut jobs, mut chars) = (Vec::new(), 0);
            while let Some(job) = (chars < BATCH_CHARS).then(|| waiting.next()).flatten() {
                let waited = job.queued.elapsed();
                self.metrics.queue_wait.observe(waited.as_secs_f64());
                self.is_behind.store(waited > self.max_wait, Ordering::Relaxed);
                // Dropping a job tells its caller that it was shed.
                if waited <= self.max_wait && !job.reply.is_closed() {
                    chars += job.docs.iter().map(|doc| doc.text.len() + 1).sum::<usize>();
                    jobs.push(job);
                }
            }
            while let Some(served) = jobs.first().map(|job| Arc::clone(&job.served)) {
                answer(&served, jobs.extract_if(.., |job| Arc::ptr_eq(&job.served, &served)).collect());
            }
        }
    }
}

fn answer(served: &Served, mut jobs: Vec<ParseTask>) {
    let sizes: Vec<_> = jobs.iter().map(|job| job.docs.len()).collect();
    let mut docs: Vec<_> = jobs.iter_mut().flat_map(|job| job.docs.drain(..)).collect();
    let mut times = served.model.no_times();
    let outcomes = served.model.advance(&mut docs, &mut times);
    served.metrics.record_stages(&times, docs.iter().filter(|doc| !doc.is_shortcut()).count());
    let stage_times = Arc::from(times);
    let mut results = outcomes.into_iter().zip(docs).map(|(outcome, doc)| outcome.map(|()| doc));
    for (job, size) in jobs.into_iter().zip(sizes) {
        // The caller may have hung up.
        let _ = job.reply.send(Parsed {
            docs: results.by_ref().take(size).collect(),
            stage_times: Arc::clone(&stage_times),
        });
    }
}
