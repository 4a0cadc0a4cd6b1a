//! The threads that parse. A batch is whatever is waiting, so a lone message runs at once.
//!
//! A message cannot be interrupted, so short, middling and long work each has a lane with threads of
//! its own. The system's scheduler then shares the cores among the lanes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};
use futures_util::{StreamExt, TryStreamExt, stream};
use itertools::Itertools;
use tokio::sync::oneshot;

use super::{Metrics, Served};
use crate::doc::Doc;
use crate::error::{Error, Result};

/// A batch stops growing at this many characters: more would add waiting and no throughput.
const BATCH_CHARS: usize = 192;
/// A task with more characters than this takes the last lane.
const LONG_CHARS: usize = 1000;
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
    /// Set by whichever comes first: a worker, or the deadline.
    is_claimed: Arc<AtomicBool>,
    reply: oneshot::Sender<Parsed>,
}

struct Lane {
    queue: Sender<ParseTask>,
    /// Whether the last task to be claimed had met its deadline first.
    is_behind: Arc<AtomicBool>,
}

pub struct Workers {
    lanes: [Lane; 3],
    count: usize,
    max_wait: Duration,
}

struct Worker {
    queue: Receiver<ParseTask>,
    is_behind: Arc<AtomicBool>,
    count: usize,
    metrics: Arc<Metrics>,
}

fn size(doc: &Doc) -> usize {
    doc.text.len() + 1
}

impl Lane {
    fn start(count: usize, metrics: &Arc<Metrics>) -> Result<Self> {
        // A bounded channel would take the memory for all its places at once.
        let ((queue, tasks), is_behind) = (crossbeam_channel::unbounded(), Arc::default());
        for _ in 0..count {
            let worker = Worker {
                queue: tasks.clone(),
                is_behind: Arc::clone(&is_behind),
                count,
                metrics: Arc::clone(metrics),
            };
            let thread = std::thread::Builder::new().name("parse".to_owned());
            thread.spawn(move || worker.run()).map_err(|error| Error::backend("threads", error))?;
        }
        Ok(Self { queue, is_behind })
    }

    /// Unless a worker takes the docs within `max_wait`, they are refused at that moment.
    async fn compute(
        &self,
        served: &Arc<Served>,
        docs: Vec<Doc>,
        max_wait: Option<Duration>,
    ) -> Result<Parsed, Overloaded> {
        // While those ahead are timing out, a newcomer is told at once.
        let is_behind = max_wait.is_some() && self.is_behind.load(Ordering::Relaxed);
        if self.queue.len() >= if is_behind { 1 } else { MOST_WAITING } {
            return Err(Overloaded);
        }
        let ((reply, mut answer), is_claimed) = (oneshot::channel(), Arc::default());
        let task = ParseTask {
            served: Arc::clone(served),
            docs,
            queued: Instant::now(),
            is_claimed: Arc::clone(&is_claimed),
            reply,
        };
        self.queue.send(task).map_err(|_| Overloaded)?;
        if let Some(max_wait) = max_wait {
            if let Ok(answer) = tokio::time::timeout(max_wait, &mut answer).await {
                return answer.map_err(|_| Overloaded);
            }
            if !is_claimed.swap(true, Ordering::Relaxed) {
                self.is_behind.store(true, Ordering::Relaxed);
                return Err(Overloaded);
            }
        }
        answer.await.map_err(|_| Overloaded)
    }

    /// Calls to other servers are awaited here, so that they hold up no worker.
    async fn parse(
        &self,
        served: &Arc<Served>,
        docs: Vec<Doc>,
        max_wait: Option<Duration>,
    ) -> Result<Parsed, Overloaded> {
        let mut parsed = self.compute(served, docs, max_wait).await?;
        while parsed.docs.iter().flatten().any(Doc::is_waiting) {
            let calls = served.model.call_out(parsed.docs.iter_mut().flatten()).await;
            calls.iter().for_each(|call| served.metrics.record_call(call));
            let (mut docs, mut failures) = (Vec::new(), Vec::new());
            for (at, doc) in parsed.docs.into_iter().enumerate() {
                doc.map(|doc| docs.push(doc)).unwrap_or_else(|error| failures.push((at, error)));
            }
            let earlier_times = parsed.stage_times;
            parsed = self.compute(served, docs, None).await?;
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
}

impl Workers {
    pub fn start(count: usize, max_wait: Duration, metrics: &Arc<Metrics>) -> Result<Self> {
        let lane = || Lane::start(count, metrics);
        Ok(Self { lanes: [lane()?, lane()?, lane()?], count, max_wait })
    }

    /// `whole` is the size of the request that the docs are part of.
    fn lane(&self, docs: &[Doc], whole: usize) -> &Lane {
        &self.lanes[usize::from(whole > BATCH_CHARS)
            + usize::from(docs.iter().map(size).sum::<usize>() > LONG_CHARS)]
    }

    pub async fn parse(&self, served: &Arc<Served>, doc: Doc) -> Result<Parsed, Overloaded> {
        let (whole, docs) = (size(&doc), vec![doc]);
        self.lane(&docs, whole).parse(served, docs, Some(self.max_wait)).await
    }

    /// A few small tasks at a time, so that other requests get in between. Only the first has a
    /// deadline: a request that has begun is finished.
    pub async fn parse_many(
        &self,
        served: &Arc<Served>,
        docs: Vec<Doc>,
    ) -> Result<Vec<Result<Doc>>, Overloaded> {
        let whole = docs.iter().map(size).sum();
        let tasks = docs.into_iter().batching(|docs| {
            let mut chars = 0;
            let has_room = |doc: &Doc| {
                chars += size(doc);
                chars < BATCH_CHARS
            };
            Some(docs.take_while_inclusive(has_room).collect_vec()).filter(|task| !task.is_empty())
        });
        let parsed = stream::iter(tasks.enumerate().collect_vec())
            .map(|(index, docs)| {
                self.lane(&docs, whole).parse(served, docs, (index == 0).then_some(self.max_wait))
            })
            .buffered(2 * self.count);
        parsed.map_ok(|parsed| parsed.docs).try_concat().await
    }
}

impl Worker {
    fn next_task(&self) -> Option<ParseTask> {
        self.queue.recv_timeout(IDLE).ok().or_else(|| {
            super::memory::release_freed();
            self.queue.recv().ok()
        })
    }

    fn run(self) {
        while let Some(first) = self.next_task() {
            // The other workers are left their share.
            let mut waiting =
                std::iter::once(first).chain(self.queue.try_iter().take(self.queue.len() / self.count));
            let (mut tasks, mut chars) = (Vec::new(), 0);
            while let Some(task) = (chars < BATCH_CHARS).then(|| waiting.next()).flatten() {
                self.metrics.queue_wait.observe(task.queued.elapsed().as_secs_f64());
                if !task.is_claimed.swap(true, Ordering::Relaxed) && !task.reply.is_closed() {
                    self.is_behind.store(false, Ordering::Relaxed);
                    chars += task.docs.iter().map(size).sum::<usize>();
                    tasks.push(task);
                }
            }
            while let Some(served) = tasks.first().map(|task| Arc::clone(&task.served)) {
                answer(&served, tasks.extract_if(.., |task| Arc::ptr_eq(&task.served, &served)).collect());
            }
        }
    }
}

fn answer(served: &Served, mut tasks: Vec<ParseTask>) {
    let sizes: Vec<_> = tasks.iter().map(|task| task.docs.len()).collect();
    let mut docs: Vec<_> = tasks.iter_mut().flat_map(|task| task.docs.drain(..)).collect();
    let mut times = served.model.no_times();
    let outcomes = served.model.advance(&mut docs, &mut times);
    served.metrics.record_stages(&times, docs.iter().filter(|doc| !doc.is_shortcut()).count());
    let stage_times = Arc::from(times);
    let mut results = outcomes.into_iter().zip(docs).map(|(outcome, doc)| outcome.map(|()| doc));
    for (task, count) in tasks.into_iter().zip(sizes) {
        // The caller may have hung up.
        let _ = task.reply.send(Parsed {
            docs: results.by_ref().take(count).collect(),
            stage_times: Arc::clone(&stage_times),
        });
    }
}
