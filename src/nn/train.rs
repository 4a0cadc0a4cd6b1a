//! The one training loop. It runs on one thread, so its result depends on its seed alone.

use indicatif::ProgressBar;
use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::optimizer::Descent;
use super::params::Gradients;
use super::{Batch, Optimizer, Params, Random, Tape};
use crate::error::{Error, Result};

/// What a network is to learn.
pub trait Task {
    type Targets;

    fn examples(&self) -> usize;
    /// The inputs for some examples, with whatever noise the task adds, and the right answers.
    fn batch(&self, examples: &[usize], random: &mut Random) -> (Batch, Self::Targets);
    /// Runs the network and adds its losses.
    fn losses(&self, tape: &mut Tape, targets: &Self::Targets);
}

#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub steps: usize,
    pub batch_size: usize,
    pub optimizer: Optimizer,
    /// The peak: the rate climbs to it quickly, then falls to zero.
    pub rate: f32,
    /// The longest gradient that is followed.
    pub clip: f32,
}

impl Schedule {
    pub fn new(examples: usize, epochs: usize, batch_size: usize) -> Self {
        let optimizer = Optimizer::Adam;
        Self {
            steps: epochs * examples.div_ceil(batch_size),
            batch_size,
            optimizer,
            rate: optimizer.usual_rate(),
            clip: 5.0,
        }
    }
}

pub fn train(
    task: &impl Task,
    params: &mut Params,
    schedule: Schedule,
    seed: u64,
    progress: &ProgressBar,
) -> Result<()> {
    let mut random = Random::seed_from_u64(seed);
    let mut gradients = Gradients::for_params(params);
    let mut descent = Descent::new(schedule.optimizer, params, schedule.steps);
    let mut waiting = Vec::new();
    for step in 0..schedule.steps {
        if waiting.is_empty() {
            waiting.extend(0..task.examples());
            waiting.shuffle(&mut random);
        }
        // Even batches, so that an epoch does not end on a noisy one.
        let size = waiting.len().div_ceil(waiting.len().div_ceil(schedule.batch_size));
        let (batch, targets) = task.batch(&waiting.split_off(waiting.len() - size), &mut random);
        let mut tape = Tape::new(params, &mut gradients, &batch, Some(&mut random));
        task.losses(&mut tape, &targets);
        if !tape.backward().is_finite() {
            return Err(Error::backend(
                "training",
                "the loss is no longer a number; lower the learning rate",
            ));
        }
        let done = (step as f32 + 0.5) / schedule.steps as f32;
        descent.step(params, &mut gradients, schedule.rate * (done * 20.0).min(1.0 - done), schedule.clip);
        progress.inc(1);
    }
    Ok(())
}
