//! Every layer's gradient against finite differences, and its graph against the tape.

use itertools::Itertools;
use rand::{RngExt, SeedableRng};

use super::params::Gradients;
use super::*;
use crate::onnx::{Graph, Session};
use crate::text::{Chunk, TagScheme, TagSet};

const WIDTH: usize = 5;
const LENGTHS: [usize; 3] = [4, 1, 6];

#[derive(Clone, Copy, Debug)]
enum Layer {
    Convolution(usize),
    Recurrent(Cell),
    Relu,
    Tanh,
    Dropout,
    AddToEach,
    Attention,
    MeanPool,
    MaxPool,
}

const LAYERS: [Layer; 11] = [
    Layer::Convolution(1),
    Layer::Convolution(4),
    Layer::Recurrent(Cell::Lstm),
    Layer::Recurrent(Cell::Gru),
    Layer::Relu,
    Layer::Tanh,
    Layer::Dropout,
    Layer::AddToEach,
    Layer::Attention,
    Layer::MeanPool,
    Layer::MaxPool,
];

/// An embedding plus a projection, and then the layer under test.
struct Probe {
    table: Embedding,
    project: Linear,
    convolution: Linear,
    attend: Linear,
    lstm: Recurrent,
    gru: Recurrent,
    transitions: ParamId,
}

impl Probe {
    fn new() -> (Self, Params) {
        let mut params = Params::new(1);
        let probe = Self {
            table: params.embedding(4, WIDTH),
            project: params.linear(3, WIDTH),
            convolution: params.linear(3 * WIDTH, WIDTH),
            attend: params.linear(WIDTH, 1),
            lstm: params.recurrent(Cell::Lstm, WIDTH, 3),
            gru: params.recurrent(Cell::Gru, WIDTH, 3),
            transitions: params.linear(WIDTH, WIDTH).weight,
        };
        (probe, params)
    }

    fn run<O: Ops>(&self, ops: &mut O, layer: Layer) -> O::Value {
        let (embedded, floats) = (ops.embed(self.table, "ids"), ops.positions("floats"));
        let projected = ops.linear(floats, self.project);
        let x = ops.add(embedded, projected);
        match layer {
            Layer::Convolution(dilation) => ops.convolve(x, self.convolution, dilation),
            Layer::Recurrent(cell) => ops.recurrent(x, if cell == Cell::Lstm { self.lstm } else { self.gru }),
            Layer::Relu => ops.relu(x),
            Layer::Tanh => ops.tanh(x),
            Layer::Dropout => ops.dropout(x, 0.5),
            Layer::AddToEach => {
                let whole = ops.sequences("whole");
                let whole = ops.linear(whole, self.project);
                ops.add_to_each(x, whole)
            }
            Layer::Attention => {
                let scores = ops.linear(x, self.attend);
                let weights = ops.softmax_along(scores);
                let weighted = ops.weigh(x, weights);
                ops.sum_pool(weighted)
            }
            Layer::MeanPool => ops.mean_pool(x),
            Layer::MaxPool => ops.max_pool(x),
        }
    }
}

/// A sequence's contents follow from its length.
fn batch(lengths: &[usize]) -> Batch {
    let mut batch = Batch::default();
    for &length in lengths {
        let mut random = Random::seed_from_u64(length as u64);
        batch.begin(length);
        batch.ids("ids", 2).fill_with(|| random.random_range(0..4));
        batch.positions("floats", 3).fill_with(|| random.random_range(-2.0..2.0));
        batch.sequence("whole", 3).fill_with(|| random.random_range(-2.0..2.0));
    }
    batch
}

fn assert_gradient_is_right(name: &str, losses: impl Fn(&Probe, &mut Tape)) {
    const STEP: f32 = 2e-3;
    let ((probe, params), batch) = (Probe::new(), batch(&LENGTHS));
    let evaluate = |params: &Params| {
        let (mut gradients, mut random) = (Gradients::for_params(params), Random::seed_from_u64(0));
        let mut tape = Tape::new(params, &mut gradients, &batch, Some(&mut random));
        losses(&probe, &mut tape);
        (tape.backward(), gradients)
    };
    let gradients = evaluate(&params).1.tensors;
    assert!(gradients[probe.table.0.0].iter().any(|slope| slope.abs() > 1e-3), "{name} passes no gradient");
    for (tensor, gradient) in gradients.iter().enumerate() {
        for (at, &slope) in gradient.indexed_iter() {
            let loss_at = |shift: f32| {
                let mut moved = params.clone();
                moved.tensors[tensor][at] += shift;
                evaluate(&moved).0
            };
            let measured = (loss_at(STEP) - loss_at(-STEP)) / (2.0 * STEP);
            assert!(
                (slope - measured).abs() < 1e-3,
                "{name}, tensor {tensor} at {at:?}: {slope} but {measured}"
            );
        }
    }
}

#[test]
fn every_layer_has_the_right_gradient() {
    for layer in LAYERS {
        assert_gradient_is_right(&format!("{layer:?}"), |probe, tape| {
            let scores = probe.run(tape, layer);
            let labels =
                (0..tape.values[scores.0].nrows()).map(|row| (row != 1).then_some(row % WIDTH)).collect_vec();
            tape.cross_entropy(scores, &labels, 0.1);
        });
    }
}

#[test]
fn the_chain_loss_has_the_right_gradient() {
    for set in [TagSet { scheme: TagScheme::Iob, labels: 2 }, TagSet { scheme: TagScheme::Iobes, labels: 1 }]
    {
        let chunks = [1..4, 4..5, 6..8].map(|positions| Chunk { positions, label: set.labels - 1 });
        assert_gradient_is_right("the CRF", |probe, tape| {
            let scores = probe.run(tape, Layer::Tanh);
            tape.chain_loss(scores, set, probe.transitions, &set.encode(&chunks, 11));
        });
    }
}

#[test]
fn the_bag_loss_has_the_right_gradient() {
    assert_gradient_is_right("the bag loss", |probe, tape| {
        let scores = probe.run(tape, Layer::MaxPool);
        tape.bag_loss(scores, &[(0..2, 3), (2..3, 1)], 0.0);
    });
}

#[test]
fn every_graph_equals_its_network_alone_and_in_a_padded_batch() {
    let ((probe, params), together) = (Probe::new(), batch(&LENGTHS));
    for layer in LAYERS {
        let mut graph = Graph::default();
        let output = probe.run(&mut Export { graph: &mut graph, params: &params }, layer);
        graph.output("output", output);
        let session = Session::new(&graph.into_bytes()).unwrap();
        let trained = evaluate(&params, &together, |tape| probe.run(tape, layer));
        let run = |batch: &Batch, sequence| {
            let outputs = batch.run(&session).unwrap();
            let pooled = trained.nrows() == LENGTHS.len();
            if pooled { outputs.sequence(0, sequence) } else { outputs.positions(0, sequence) }
                .unwrap()
                .to_vec()
        };
        let padded = (0..LENGTHS.len()).flat_map(|sequence| run(&together, sequence)).collect_vec();
        let alone = LENGTHS.iter().flat_map(|&length| run(&batch(&[length]), 0)).collect_vec();
        for exported in [padded, alone] {
            // The embedding table is exported in a byte a number.
            assert!(exported.iter().zip_eq(&trained).all(|(a, b)| (a - b).abs() < 1e-3), "{layer:?}");
        }
    }
}

#[test]
fn the_chain_agrees_with_trying_every_path() {
    let (set, length) = (TagSet { scheme: TagScheme::Iobes, labels: 1 }, 4);
    let mut random = Random::seed_from_u64(3);
    let mut draw = |count| (0..count).map(|_| random.random_range(-3.0..3.0)).collect::<Vec<f32>>();
    let (chain, scores) = (Chain::new(set, &draw(25)), draw(5 * length));
    let is_allowed =
        |path: &Vec<usize>| [&[0], &path[..], &[0]].concat().array_windows().all(|&[a, b]| set.allows(a, b));
    let paths = itertools::repeat_n(0..5, length).multi_cartesian_product().filter(is_allowed).collect_vec();
    let weight = |path: &Vec<usize>| chain.path_score(&scores, path).exp();

    assert_eq!(Some(&chain.best_path(&scores)), paths.iter().max_by(|a, b| weight(a).total_cmp(&weight(b))));
    let total: f32 = paths.iter().map(weight).sum();
    for (at, marginal) in chain.posterior(&scores).marginals.iter().enumerate() {
        let through: f32 = paths.iter().filter(|path| path[at / 5] == at % 5).map(weight).sum();
        assert!((marginal - through / total).abs() < 1e-5);
    }
}

#[test]
fn a_huge_score_that_cannot_be_reached_changes_no_marginal() {
    let chain = Chain::new(TagSet { scheme: TagScheme::Iob, labels: 1 }, &[0.0; 9]);
    // No sequence starts inside a chunk.
    let marginals = |inside: f32| chain.posterior(&[1.0, 3.0, inside, 0.0, 0.0, 2.0]).marginals;
    assert_eq!(marginals(500.0), marginals(0.0));
}
