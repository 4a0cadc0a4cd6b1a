//! The dynamic multi-pooling CNN: says what a candidate is, or that it is nothing.

use std::ops::Range;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::scene::{LabelledScene, Scene};
use crate::features::units::WordPosition;
use crate::network::{InputLayer, InputSize, Lexicon, distance, write_cue};
use crate::nn::{Batch, Linear, Ops, Params, Random, Tape, Task};

/// The parts that the candidate, and the trigger if there is one, cut the sentence into.
const PARTS: [&str; 3] = ["part_0", "part_1", "part_2"];
/// Weights that pick out the candidate and its two neighbours, then the trigger and its two.
const LEXICAL: [&str; 6] = ["before", "candidate", "after", "before_trigger", "trigger", "after_trigger"];
/// The units that are read on either side.
const MARGIN: usize = 12;
const DROPOUT: f32 = 0.3;

#[derive(Clone, Copy)]
pub struct Dmcnn {
    input: InputLayer,
    convolution: Linear,
    /// None pools the whole sentence at once.
    parts: Option<usize>,
    lexical: usize,
    hidden: Linear,
    output: Linear,
}

impl Dmcnn {
    pub fn new(
        params: &mut Params,
        lexicon: &Lexicon,
        size: InputSize,
        maps: usize,
        dynamic: bool,
        labels: usize,
    ) -> Self {
        let (input, is_anchored) = (InputLayer::new(params, lexicon, size), size.cues.len() > 1);
        let (parts, lexical) = if is_anchored { (3, 6) } else { (2, 3) };
        let parts = dynamic.then_some(parts);
        Self {
            input,
            convolution: params.linear(3 * input.width, maps),
            parts,
            lexical,
            hidden: params.linear(parts.unwrap_or(1) * maps + lexical * input.width, maps),
            output: params.linear(maps, 1 + labels),
        }
    }

    /// A logit for "nothing", then one for each label.
    pub fn scores<O: Ops>(&self, ops: &mut O) -> O::Value {
        let x = self.input.apply(ops);
        let maps = ops.convolve(x, self.convolution, 1);
        let maps = ops.relu(maps);
        let picked = |ops: &mut O, value, name| {
            let weights = ops.positions(name);
            ops.weigh(value, weights)
        };
        // No map is negative, so zeroing the other parts leaves a part's own maximum.
        let parts = self
            .parts
            .map_or(vec![maps], |parts| PARTS[..parts].iter().map(|name| picked(ops, maps, name)).collect());
        let mut features = parts.into_iter().map(|part| ops.max_pool(part)).collect_vec();
        for name in &LEXICAL[..self.lexical] {
            let words = picked(ops, x, name);
            features.push(ops.sum_pool(words));
        }
        let features = ops.concat(&features);
        let features = ops.dropout(features, DROPOUT);
        let hidden = ops.linear(features, self.hidden);
        let hidden = ops.relu(hidden);
        ops.linear(hidden, self.output)
    }
}

pub fn write(
    batch: &mut Batch,
    lexicon: &Lexicon,
    scene: &Scene,
    candidate: Range<usize>,
    noise: Option<&mut Random>,
) {
    let (scene, candidate) = scene.crop(candidate, MARGIN);
    let length = scene.units.len();
    lexicon.write(batch, scene.doc, scene.units, noise);
    write_cue(batch, 0, |at| distance(at, &candidate));
    if let Some(anchor) = &scene.anchor {
        write_cue(batch, 1, |at| distance(at, &anchor.positions));
        write_cue(batch, 2, |_| anchor.kind);
    }
    let spans = std::iter::once(candidate).chain(scene.anchor.map(|anchor| anchor.positions)).collect_vec();
    let cuts = itertools::chain!([0], spans.iter().map(|span| span.end).sorted(), [length]);
    for (name, (start, end)) in PARTS.into_iter().zip(cuts.tuple_windows()) {
        batch.positions(name, 1)[start..end].fill(1.0);
    }
    let words = spans.iter().flat_map(|span| {
        [span.start.saturating_sub(1)..span.start, span.clone(), span.end..length.min(span.end + 1)]
    });
    for (name, word) in LEXICAL.into_iter().zip(words) {
        batch.positions(name, 1)[word.clone()].fill(1.0 / word.len() as f32);
    }
}

/// Teaches each true span, and as many false ones, drawn anew each time.
pub struct Lesson<'a> {
    pub network: Dmcnn,
    pub lexicon: &'a Lexicon,
    /// A scene, with one of its chunks or with none.
    pub cases: &'a [(&'a LabelledScene<'a>, Option<usize>)],
}

/// A span that is easily taken for a true one: a near miss, another event's argument, or a word.
fn lookalike(LabelledScene { scene, chunks, decoys }: &LabelledScene, random: &mut Random) -> Range<usize> {
    let length = scene.units.len();
    let word_edge = |near: usize, random: &mut Random| {
        let at = (near + random.random_range(0..=8)).saturating_sub(4).min(length);
        (at..length)
            .take(4)
            .find(|&at| matches!(scene.units[at].place, WordPosition::First | WordPosition::Whole))
            .unwrap_or(at)
    };
    let span = match (random.random_range(0..3), chunks.choose(random), decoys.choose(random)) {
        (0, Some(chunk), _) if random.random() => {
            word_edge(chunk.positions.start, random)..chunk.positions.end
        }
        (0, Some(chunk), _) => chunk.positions.start..word_edge(chunk.positions.end, random),
        (1, _, Some(decoy)) => decoy.clone(),
        _ => 0..0,
    };
    if !span.is_empty() {
        return span;
    }
    let start = word_edge(random.random_range(0..length), random).min(length - 1);
    let rest = scene.units[start..]
        .iter()
        .take(8)
        .position(|unit| matches!(unit.place, WordPosition::Last | WordPosition::Whole));
    start..start + 1 + rest.unwrap_or(0)
}

impl Task for Lesson<'_> {
    type Targets = Vec<Option<usize>>;

    fn examples(&self) -> usize {
        self.cases.len()
    }

    fn batch(&self, examples: &[usize], random: &mut Random) -> (Batch, Self::Targets) {
        let (mut batch, mut classes) = (Batch::default(), Vec::new());
        for &(labelled, chunk) in examples.iter().map(|&example| &self.cases[example]) {
            let span = chunk.map_or_else(
                || lookalike(labelled, random),
                |chunk| labelled.chunks[chunk].positions.clone(),
            );
            classes.push(Some(
                labelled
                    .chunks
                    .iter()
                    .find(|chunk| chunk.positions == span)
                    .map_or(0, |chunk| 1 + chunk.label),
            ));
            write(&mut batch, self.lexicon, &labelled.scene, span, Some(random));
        }
        (batch, classes)
    }

    fn losses(&self, tape: &mut Tape, classes: &Self::Targets) {
        let scores = self.network.scores(tape);
        tape.cross_entropy(scores, classes, 0.02);
    }
}
