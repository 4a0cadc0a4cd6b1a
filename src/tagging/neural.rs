//! Trains an ensemble of [`JointNetwork`]s, writes it as one graph, and serves that.

use std::sync::Arc;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::joint::JointNetwork;
pub use super::joint::{BodyKind, TaggerSize};
use super::{Annotator, Tagged, augment};
use crate::archive::Folder;
use crate::archive::raw;
use crate::doc::Doc;
use crate::error::Result;
use crate::features::units::Unit;
use crate::network::{Lexicon, Rare, train_members};
use crate::nn::{Batch, Chain, Export, Ops, Params, Random, Schedule, Tape, Task};
use crate::onnx::{Graph, Session};
use crate::pipeline::{Stage, Training};

const GRAPH_FILE: &str = "tagger.onnx";
const STORED_FILE: &str = "tagger.bin";
/// Logits or probabilities, as [`Intents`] says.
pub const INTENT: &str = "intent";

/// How often training takes a variant for an example.
const VARIED: f32 = 0.5;
const INTENT_SMOOTHING: f32 = 0.02;
/// The networks' share in the intent, beside the logits that they are given.
const NETWORK_SHARE: f32 = 0.5;

/// Where the intent that guides the tags comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Intents {
    Unknown,
    /// An earlier stage's probabilities are an input.
    Given,
    /// Another classifier's logits are an input; the networks add theirs, and give the sum.
    Refined,
}

impl Intents {
    /// What the earlier stages have left in these docs.
    pub fn of(docs: &[Doc]) -> Self {
        if docs.iter().any(|doc| !doc.ranking.is_empty()) { Self::Given } else { Self::Unknown }
    }
}

pub struct Recipe<'a> {
    pub annotator: Annotator,
    /// One for each member of the ensemble.
    pub bodies: Vec<BodyKind>,
    pub shape: TaggerSize<'a>,
    pub rare: Rare,
    pub intents: Intents,
    pub schedule: Schedule,
    pub seed: u64,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    annotator: Annotator,
    lexicon: Lexicon,
    /// Sorted. The input has at least one column, even with no intents.
    intents: Vec<Arc<str>>,
    #[serde(with = "raw")]
    transitions: Vec<f32>,
}

struct Sample<'a> {
    doc: &'a Doc,
    tagged: Tagged,
}

/// An example, followed by its variants.
struct Family<'a> {
    samples: Vec<Sample<'a>>,
    intent: Option<usize>,
}

#[derive(Clone, Copy)]
struct Lesson<'a> {
    network: JointNetwork,
    stored: &'a Stored,
    families: &'a [Family<'a>],
    learns_intents: bool,
}

impl Task for Lesson<'_> {
    type Targets = (Vec<Option<usize>>, Vec<usize>);

    fn examples(&self) -> usize {
        self.families.len()
    }

    fn batch(&self, examples: &[usize], random: &mut Random) -> (Batch, Self::Targets) {
        let (mut batch, mut intents, mut tags) = (Batch::default(), Vec::new(), Vec::new());
        for Family { samples, intent } in examples.iter().map(|&example| &self.families[example]) {
            let variant = samples[1..].choose(random).filter(|_| random.random::<f32>() < VARIED);
            let Sample { doc, tagged } = variant.unwrap_or(&samples[0]);
            self.stored.lexicon.write(&mut batch, doc, &tagged.units, Some(random));
            let told = batch.sequence(INTENT, self.stored.intents.len().max(1));
            // Serving always supplies an intent, so give an unlabelled example a random one.
            if !self.stored.intents.is_empty() {
                told[intent.unwrap_or_else(|| random.random_range(0..self.stored.intents.len()))] = 1.0;
            }
            intents.push(*intent);
            tags.extend_from_slice(&tagged.tags);
        }
        (batch, (intents, tags))
    }

    fn losses(&self, tape: &mut Tape, (intents, tags): &Self::Targets) {
        let hidden = self.network.encode(tape);
        if self.learns_intents {
            let scores = self.network.intent_scores(tape, hidden);
            tape.cross_entropy(scores, intents, INTENT_SMOOTHING);
        }
        let told = tape.sequences(INTENT);
        let scores = self.network.tag_scores(tape, hidden, told);
        tape.chain_loss(scores, self.stored.annotator.tags, self.network.transitions, tags);
    }
}

impl Recipe<'_> {
    /// `docs` are those of the training examples; `prepare` does to others what was done to them.
    pub fn train(
        self,
        docs: &[Doc],
        training: &Training,
        prepare: impl Fn(&mut [Doc]),
        folder: &mut Folder,
    ) -> Result<()> {
        let Self { annotator, bodies, shape, rare, intents: source, schedule, seed } = self;
        let data = training.data;
        let intents = data.intents().into_iter().filter(|_| source != Intents::Unknown).collect_vec();
        let variants = if annotator.tags.labels == 0 {
            Vec::new()
        } else {
            augment::variants(data, training.language.folding(), seed)
        };
        let mut variant_docs = training.analyse(variants.iter().map(|variant| &*variant.text))?;
        prepare(&mut variant_docs);

        let sample = |doc, annotations| Sample { doc, tagged: annotator.tagged(doc, annotations) };
        let families = data.examples.iter().zip(docs).map(|(example, doc)| Family {
            samples: vec![sample(doc, &example.entities)],
            intent: example.base_intent().and_then(|intent| intents.binary_search(&intent).ok()),
        });
        let mut families = families.collect_vec();
        for (variant, doc) in variants.iter().zip(&variant_docs).filter(|(_, doc)| !doc.text.is_blank()) {
            families[variant.of].samples.push(sample(doc, &variant.entities));
        }
        families.retain(|family| !family.samples[0].tagged.units.is_empty());

        let originals = families.iter().map(|family| &family.samples[0].tagged.units[..]);
        let marked =
            families.iter().flat_map(|family| &family.samples[1..]).map(|sample| &sample.tagged.units[..]);
        let lexicon = Lexicon::fit(originals, marked, rare, &docs[0], shape.input.pretrained);
        let mut stored = Stored {
            annotator,
            lexicon,
            intents: intents.into_iter().map(Arc::from).collect(),
            transitions: Vec::new(),
        };
        let sizes = (stored.intents.len().max(1), stored.annotator.tags.count());
        let members = train_members(
            training.name(),
            (bodies.len(), seed),
            schedule,
            |member, params| JointNetwork::new(params, &stored.lexicon, bodies[member], shape, sizes),
            |network| Lesson {
                network,
                stored: &stored,
                families: &families,
                learns_intents: source == Intents::Refined,
            },
        )?;

        stored.transitions = JointNetwork::mean_transitions(&members);
        folder.put(STORED_FILE, &stored);
        folder.put_bytes(GRAPH_FILE, export(&members, source));
        Ok(())
    }
}

/// One graph for all members. Its outputs are the intent and the mean of their tag scores.
pub fn export(members: &[(JointNetwork, Params)], source: Intents) -> Vec<u8> {
    let (mut graph, share) = (Graph::default(), 1.0 / members.len() as f32);
    let hidden = members
        .iter()
        .map(|(network, params)| network.encode(&mut Export { graph: &mut graph, params }))
        .collect_vec();
    let encoded = || members.iter().zip(hidden.iter().copied());
    let mut intent = graph.input::<f32>(INTENT);
    let mut told = intent;
    if source == Intents::Refined {
        let own = encoded()
            .map(|((network, params), hidden)| {
                network.intent_scores(&mut Export { graph: &mut graph, params }, hidden)
            })
            .collect_vec();
        let parts =
            [graph.scaled_sum(&own, NETWORK_SHARE * share), graph.scaled_sum(&[intent], 1.0 - NETWORK_SHARE)];
        intent = graph.op("Add", &parts);
        told = graph.op("Softmax", &[intent]);
    }
    let tags = encoded()
        .map(|((network, params), hidden)| {
            network.tag_scores(&mut Export { graph: &mut graph, params }, hidden, told)
        })
        .collect_vec();
    let tags = graph.scaled_sum(&tags, share);
    graph.output("final_intent", intent);
    graph.output("tags", tags);
    graph.into_bytes()
}

pub struct NeuralTagger {
    stored: Stored,
    session: Session,
    chain: Chain,
}

impl NeuralTagger {
    pub fn is_stored_in(folder: &Folder) -> bool {
        folder.has(GRAPH_FILE)
    }

    pub fn load(folder: &Folder) -> Result<Self> {
        let stored: Stored = folder.get(STORED_FILE)?;
        let chain = Chain::new(stored.annotator.tags, &stored.transitions);
        Ok(Self { session: Session::new(folder.blob(GRAPH_FILE)?.bytes())?, chain, stored })
    }

    /// `tell` fills in a doc's intent input. `hear` gets what `tell` returned and the intent
    /// output, before the doc's entities are added. Blank docs are passed over.
    pub fn run<T>(
        &self,
        docs: &mut [Doc],
        tell: impl Fn(&Doc, &mut [f32]) -> T,
        hear: impl Fn(&mut Doc, T, &[f32]),
    ) -> Result<()> {
        let Stored { annotator, lexicon, intents, .. } = &self.stored;
        let mut waiting: Vec<(Vec<Unit>, &mut Doc)> = docs
            .iter_mut()
            .map(|doc| (annotator.units(doc), doc))
            .filter(|(units, _)| !units.is_empty())
            .collect();
        waiting.sort_by_key(|(units, _)| units.len());
        // Lengths in a run differ by less than double, so that padding never costs much.
        for run in waiting.chunk_by_mut(|a, b| a.0.len().ilog2() == b.0.len().ilog2()) {
            let mut batch = Batch::default();
            let mut write = |(units, doc): &(Vec<Unit>, &mut Doc)| {
                lexicon.write(&mut batch, doc, units, None);
                tell(doc, batch.sequence(INTENT, intents.len().max(1)))
            };
            let told = run.iter().map(&mut write).collect_vec();
            let outputs = batch.run(&self.session)?;
            for (index, ((units, doc), told)) in run.iter_mut().zip(told).enumerate() {
                hear(doc, told, outputs.sequence(0, index)?);
                annotator.extract(doc, units, outputs.positions(1, index)?.to_vec(), &self.chain);
            }
        }
        Ok(())
    }
}

impl Stage for NeuralTagger {
    /// Tags docs in the light of the intents that an earlier stage gave them, if any did.
    fn process(&self, docs: &mut [Doc]) -> Result<()> {
        let tell = |doc: &Doc, row: &mut [f32]| {
            let total =
                doc.ranking.iter().map(|intent| intent.confidence).sum::<f32>().max(f32::MIN_POSITIVE);
            for intent in &doc.ranking {
                if let Ok(column) = self.stored.intents.binary_search(&intent.name) {
                    row[column] = intent.confidence / total;
                }
            }
        };
        self.run(docs, tell, |_, (), _| ())
    }
}
