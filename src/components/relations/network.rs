use std::ops::Range;

use super::pair::{FACTS, Inputs, Pair};
use crate::network::{InputLayer, InputSize};
use crate::nn::{Batch, Cell, Embedding, Linear, Ops, Params, Random, Recurrent, Tape, Task};

const DROPOUT: f32 = 0.3;
const SMOOTHING: f32 = 0.05;

#[derive(Clone, Copy)]
pub struct RelationNetwork {
    input: InputLayer,
    gru: Recurrent,
    /// Without it, all characters count alike.
    attention: Option<Linear>,
    output: Linear,
    facts: Embedding,
}

impl RelationNetwork {
    pub fn new(
        params: &mut Params,
        inputs: &Inputs,
        size: InputSize,
        gru_dim: usize,
        attends: bool,
        classes: usize,
    ) -> Self {
        let input = InputLayer::new(params, &inputs.lexicon, size);
        let facts = params.embedding(inputs.fact_rows(), classes);
        // Dozens of these rows are summed, so random initial values would swamp the logits.
        params[facts.0].fill(0.0);
        Self {
            input,
            gru: params.recurrent(Cell::Gru, input.width, gru_dim),
            attention: attends.then(|| params.linear(2 * gru_dim, 1)),
            output: params.linear(2 * gru_dim, classes),
            facts,
        }
    }

    /// A logit for each relation.
    pub fn scores<O: Ops>(&self, ops: &mut O) -> O::Value {
        let x = self.input.apply(ops);
        let x = ops.dropout(x, DROPOUT);
        let states = ops.recurrent(x, self.gru);
        let sentence = match self.attention {
            Some(attention) => {
                let squashed = ops.tanh(states);
                let scores = ops.linear(squashed, attention);
                let weights = ops.softmax_along(scores);
                let weighted = ops.weigh(states, weights);
                ops.sum_pool(weighted)
            }
            None => ops.mean_pool(states),
        };
        let sentence = ops.dropout(sentence, DROPOUT);
        let (read, votes) = (ops.linear(sentence, self.output), ops.embed(self.facts, FACTS));
        let votes = ops.sum_pool(votes);
        ops.add(read, votes)
    }
}

/// Sentences about one pair. Not every one need show the relation.
pub struct Bag<'a> {
    pub pairs: Vec<&'a Pair<'a>>,
    pub class: usize,
}

pub struct Lesson<'a> {
    pub network: RelationNetwork,
    pub inputs: &'a Inputs,
    pub bags: &'a [Bag<'a>],
    pub sentence_attention: bool,
}

impl Task for Lesson<'_> {
    type Targets = Vec<(Range<usize>, usize)>;

    fn examples(&self) -> usize {
        self.bags.len()
    }

    fn batch(&self, examples: &[usize], random: &mut Random) -> (Batch, Self::Targets) {
        let (mut batch, mut bags, mut rows) = (Batch::default(), Vec::new(), 0);
        for Bag { pairs, class } in examples.iter().map(|&example| &self.bags[example]) {
            pairs.iter().for_each(|pair| self.inputs.write(&mut batch, pair, Some(random)));
            bags.push((rows..rows + pairs.len(), *class));
            rows += pairs.len();
        }
        (batch, bags)
    }

    /// A parse judges a sentence alone, so each is taught alone as well as in its bag.
    fn losses(&self, tape: &mut Tape, bags: &Self::Targets) {
        let scores = self.network.scores(tape);
        let labels: Vec<_> =
            bags.iter().flat_map(|(rows, class)| rows.clone().map(|_| Some(*class))).collect();
        tape.cross_entropy(scores, &labels, SMOOTHING);
        if self.sentence_attention {
            tape.bag_loss(scores, bags, SMOOTHING);
        }
    }
}
