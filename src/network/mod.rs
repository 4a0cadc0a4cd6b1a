//! What the neural stages share: their first layer, and training several networks as one.

mod input;
mod pretrained;

use rayon::prelude::*;

pub use self::input::{DISTANCES, InputLayer, InputSize, Lexicon, Rare, VECTOR_DROPOUT, distance, write_cue};
pub use self::pretrained::Pretrained;
use crate::error::Result;
use crate::nn::{self, Export, Params, Schedule, Task};
use crate::onnx::{Graph, Wire};
use crate::progress;

/// Trains `members` networks side by side, each from its own seed, and returns each with its
/// weights. `make` builds a member's layers, and `task` says what they are to learn.
pub fn train_members<N: Clone + Send, T: Task>(
    label: &str,
    (members, seed): (usize, u64),
    schedule: Schedule,
    make: impl Fn(usize, &mut Params) -> N + Sync,
    task: impl Fn(N) -> T + Sync,
) -> Result<Vec<(N, Params)>> {
    let bar = progress::bar(label, members * schedule.steps);
    let train = |member: usize| {
        let seed = seed.wrapping_mul(1000).wrapping_add(member as u64);
        let mut params = Params::new(seed);
        let network = make(member, &mut params);
        nn::train(&task(network.clone()), &mut params, schedule, !seed, &bar)?;
        Ok((network, params))
    };
    (0..members).into_par_iter().with_max_len(1).map(train).collect()
}

/// How many times to go over `examples`: small sets need more passes, and large ones fewer.
pub fn usual_epochs(examples: usize, at_two_thousand: f32) -> usize {
    (at_two_thousand * (2000.0 / examples as f32).powf(0.35)).clamp(3.0, 100.0) as usize
}

/// One graph whose one output is the mean of what each member's `forward` gives.
pub fn export_mean<N>(members: &[(N, Params)], forward: impl Fn(&N, &mut Export) -> Wire) -> Vec<u8> {
    let mut graph = Graph::default();
    let outputs: Vec<_> = members
        .iter()
        .map(|(network, params)| forward(network, &mut Export { graph: &mut graph, params }))
        .collect();
    let mean = graph.scaled_sum(&outputs, 1.0 / members.len() as f32);
    graph.output("scores", mean);
    graph.into_bytes()
}
