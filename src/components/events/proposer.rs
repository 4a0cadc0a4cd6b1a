//! Candidates: every span that a tagger gives some chance, whatever jieba's words are.

use std::ops::Range;

use itertools::Itertools;

use super::scene::{LabelledScene, Scene};
use crate::network::{Lexicon, distance, write_cue};
use crate::nn::{Batch, Ops, Random, Tape, Task};
use crate::tagging::joint::JointNetwork;
use crate::tagging::neural::INTENT;
use crate::text::{Chunk, TagSet};

/// A span needs this probability to be a candidate.
const LEAST: f32 = 0.05;

/// The type of the event stands where a message's intent would; there are `kinds` of them.
pub fn write(batch: &mut Batch, lexicon: &Lexicon, scene: &Scene, kinds: usize, noise: Option<&mut Random>) {
    lexicon.write(batch, scene.doc, scene.units, noise);
    let told = batch.sequence(INTENT, kinds);
    if let Some(anchor) = &scene.anchor {
        told[anchor.kind] = 1.0;
        write_cue(batch, 0, |at| distance(at, &anchor.positions));
    }
}

pub struct Lesson<'a> {
    pub network: JointNetwork,
    pub lexicon: &'a Lexicon,
    pub scenes: &'a [LabelledScene<'a>],
    pub tags: TagSet,
    pub kinds: usize,
}

impl Task for Lesson<'_> {
    type Targets = Vec<usize>;

    fn examples(&self) -> usize {
        self.scenes.len()
    }

    fn batch(&self, examples: &[usize], random: &mut Random) -> (Batch, Vec<usize>) {
        let (mut batch, mut tags) = (Batch::default(), Vec::new());
        for LabelledScene { scene, chunks, .. } in examples.iter().map(|&example| &self.scenes[example]) {
            write(&mut batch, self.lexicon, scene, self.kinds, Some(random));
            tags.extend(self.tags.encode(chunks, scene.units.len()));
        }
        (batch, tags)
    }

    fn losses(&self, tape: &mut Tape, tags: &Vec<usize>) {
        let (hidden, told) = (self.network.encode(tape), tape.sequences(INTENT));
        let scores = self.network.tag_scores(tape, hidden, told);
        tape.chain_loss(scores, self.tags, self.network.transitions, tags);
    }
}

/// The most units in a candidate. The cost of a marked run grows with the square of this.
const LONGEST: usize = 60;

pub struct Candidate {
    pub positions: Range<usize>,
    /// For each label, the least marginal of the tags that spell this span with it.
    pub chances: Vec<f32>,
}

/// `tags` must mark where chunks end.
pub fn candidates(tags: TagSet, marginals: &[f32]) -> Vec<Candidate> {
    let rows = marginals.chunks(tags.count()).collect_vec();
    let chances = |positions: &Range<usize>| {
        let chance = |label| {
            let chunk = Chunk { positions: positions.clone(), label };
            rows[positions.clone()]
                .iter()
                .zip(tags.spell(&chunk))
                .map(|(row, tag)| row[tag])
                .fold(1.0, f32::min)
        };
        (0..tags.labels).map(chance).collect_vec()
    };
    let runs = (0..rows.len()).flat_map(|start| {
        let marked =
            rows[start..].iter().take(LONGEST).take_while(|row| 1.0 - row[TagSet::OUTSIDE] >= LEAST).count();
        (start + 1..=start + marked).map(move |end| start..end)
    });
    let all = runs.map(|positions| Candidate { chances: chances(&positions), positions });
    all.filter(|candidate| candidate.chances.iter().sum::<f32>() >= LEAST).collect()
}
