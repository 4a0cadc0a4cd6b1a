use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::engine::Model;
use crate::pipeline::Call;

type Labels<const N: usize> = [(&'static str, String); N];
type Timings<const N: usize> = Family<Labels<N>, Histogram, fn() -> Histogram>;

/// From 10 microseconds to 10 seconds.
fn timing() -> Histogram {
    Histogram::new(exponential_buckets(1e-5, 2.0, 21))
}

pub struct Metrics {
    registry: Registry,
    requests: Timings<2>,
    stages: Timings<2>,
    messages: Family<Labels<1>, Counter>,
    fallbacks: Family<Labels<1>, Counter>,
    calls: Family<Labels<3>, Counter>,
    failed_calls: Family<Labels<1>, Counter>,
    pub queue_wait: Histogram,
    pub unlogged: Counter,
}

/// One model's own, looked up once.
pub struct ModelMetrics {
    stages: Vec<Histogram>,
    pub messages: Counter,
    pub fallbacks: Counter,
    name: String,
    calls: Family<Labels<3>, Counter>,
    failed_calls: Counter,
}

impl Default for Metrics {
    fn default() -> Self {
        let mut metrics = Self {
            registry: Registry::with_prefix("mingbai"),
            requests: Family::new_with_constructor(timing),
            stages: Family::new_with_constructor(timing),
            messages: Family::default(),
            fallbacks: Family::default(),
            calls: Family::default(),
            failed_calls: Family::default(),
            queue_wait: timing(),
            unlogged: Counter::default(),
        };
        let Self {
            registry,
            requests,
            stages,
            messages,
            fallbacks,
            calls,
            failed_calls,
            queue_wait,
            unlogged,
        } = &mut metrics;
        registry.register("request_seconds", "Time to answer, by route and status", requests.clone());
        registry.register(
            "stage_seconds",
            "A stage's time for one message: a batch's time over its size",
            stages.clone(),
        );
        registry.register("queue_wait_seconds", "Time spent waiting for a worker", queue_wait.clone());
        registry.register("messages", "Messages parsed", messages.clone());
        registry.register("fallbacks", "Messages answered with nlu_fallback", fallbacks.clone());
        registry.register("calls", "Calls to a Duckling server or a language model", calls.clone());
        registry.register("failed_calls", "Calls to another server that gave nothing", failed_calls.clone());
        registry.register(
            "message_log_dropped",
            "Messages that the message log could not keep",
            unlogged.clone(),
        );
        metrics
    }
}

impl Metrics {
    pub fn record_request(&self, route: &str, status: &str, took: Duration) {
        self.requests
            .get_or_create(&[("route", route.to_owned()), ("status", status.to_owned())])
            .observe(took.as_secs_f64());
    }

    pub(super) fn for_model(&self, name: &str, model: &Model) -> ModelMetrics {
        let own = [("model", name.to_owned())];
        let stage =
            |stage: &str| self.stages.get_or_create_owned(&[own[0].clone(), ("stage", stage.to_owned())]);
        ModelMetrics {
            stages: model.pipeline().stages().map(|(name, _)| stage(name)).collect(),
            messages: self.messages.get_or_create_owned(&own),
            fallbacks: self.fallbacks.get_or_create_owned(&own),
            name: name.to_owned(),
            calls: self.calls.clone(),
            failed_calls: self.failed_calls.get_or_create_owned(&own),
        }
    }

    /// In the OpenMetrics text format.
    pub fn encode(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("writing to a string cannot fail");
        text
    }
}

impl ModelMetrics {
    pub(super) fn record_call(&self, Call { stage, has_failed }: &Call) {
        let outcome = if *has_failed { "failed" } else { "answered" };
        let labels = [("model", &*self.name), ("stage", stage), ("outcome", outcome)];
        self.calls.get_or_create(&labels.map(|(name, value)| (name, value.to_owned()))).inc();
        self.failed_calls.inc_by(u64::from(*has_failed));
    }

    pub(super) fn record_stages(&self, times: &[Duration], messages: usize) {
        self.stages
            .iter()
            .zip(times)
            .filter(|(_, time)| !time.is_zero() && messages > 0)
            .for_each(|(stage, time)| stage.observe(time.as_secs_f64() / messages as f64));
    }
}
