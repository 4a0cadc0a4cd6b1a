//! One of the two steps: a proposer and a DMCNN, trained, stored and run together.

use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::dmcnn::{self, Dmcnn};
use super::scene::{LabelledScene, Scene};
use super::{DmcnnEventExtractor, proposer};
use crate::archive::Folder;
use crate::archive::raw;
use crate::doc::{Labelled, Mark};
use crate::error::Result;
use crate::features::units;
use crate::math;
use crate::network::{
    DISTANCES, InputSize, Lexicon, Pretrained, Rare, VECTOR_DROPOUT, export_mean, train_members, usual_epochs,
};
use crate::nn::{Batch, Chain, Ops, Schedule};
use crate::onnx::Session;
use crate::tagging::joint::{BodyKind, JointNetwork, TaggerSize};
use crate::tagging::neural::INTENT;
use crate::text::{TagScheme, TagSet};

/// Bounds the memory of a message with thousands of candidates.
const CANDIDATES_AT_ONCE: usize = 32;
const PROPOSERS: [BodyKind; 2] = [BodyKind::Bilstm, BodyKind::Dilated];

#[derive(Clone, Copy)]
pub struct FinderSettings<'a> {
    pub options: &'a DmcnnEventExtractor,
    pub pretrained: Option<&'a Pretrained>,
    /// The number of event types.
    pub kinds: usize,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    labels: Vec<Arc<str>>,
    kinds: usize,
    lexicon: Lexicon,
    #[serde(with = "raw")]
    transitions: Vec<f32>,
}

pub struct SpanFinder {
    stored: Stored,
    chain: Chain,
    proposer: Session,
    dmcnn: Session,
    threshold: f32,
    dmcnn_share: f32,
}

fn tag_set(labels: usize) -> TagSet {
    TagSet { scheme: TagScheme::Iobes, labels }
}

fn file_names(step: &str) -> [String; 3] {
    [".bin", "-proposer.onnx", "-dmcnn.onnx"].map(|ending| format!("{step}{ending}"))
}

impl SpanFinder {
    /// `scenes` is not empty, and either all have an anchor or none has.
    pub fn train(
        name: &str,
        scenes: &[LabelledScene],
        labels: &[&str],
        FinderSettings { options, pretrained, kinds }: FinderSettings,
    ) -> Result<Folder> {
        let (tags, is_anchored) = (tag_set(labels.len()), scenes[0].scene.anchor.is_some());
        let lexicon = Lexicon::fit(
            scenes.iter().map(|labelled| labelled.scene.units),
            std::iter::empty(),
            Rare::Kept,
            scenes[0].scene.doc,
            pretrained,
        );
        let size = |cues| InputSize {
            vector_dropout: VECTOR_DROPOUT,
            char_dim: options.char_dim.0,
            seg_dim: 0,
            pretrained,
            cues,
        };
        let schedule = |examples: usize, usual| {
            Schedule::new(
                examples,
                options.epochs.map_or_else(|| usual_epochs(examples, usual), |epochs| epochs.0),
                (examples / 32).clamp(8, 24),
            )
        };

        let shape = TaggerSize {
            input: size(if is_anchored { &[DISTANCES] } else { &[] }),
            lstm_dim: 80,
            dropout: 0.25,
        };
        let train_proposers = || {
            train_members(
                name,
                (PROPOSERS.len(), options.random_seed),
                schedule(scenes.len(), 12.0),
                |member, params| {
                    JointNetwork::new(params, &lexicon, PROPOSERS[member], shape, (kinds, tags.count()))
                },
                |network| proposer::Lesson { network, lexicon: &lexicon, scenes, tags, kinds },
            )
        };
        let cases = scenes.iter().flat_map(|labelled| {
            let false_ones = std::iter::repeat_n(None, labelled.chunks.len().max(1));
            (0..labelled.chunks.len()).map(Some).chain(false_ones).map(move |chunk| (labelled, chunk))
        });
        let (cases, cues) = (cases.collect_vec(), [DISTANCES, DISTANCES, kinds]);
        let size = size(&cues[..if is_anchored { 3 } else { 1 }]);
        let train_dmcnn = || {
            train_members(
                name,
                (1, options.random_seed),
                schedule(cases.len(), 14.0),
                |_, params| {
                    Dmcnn::new(
                        params,
                        &lexicon,
                        size,
                        options.feature_maps.0,
                        options.dynamic_pooling,
                        labels.len(),
                    )
                },
                |network| dmcnn::Lesson { network, lexicon: &lexicon, cases: &cases },
            )
        };
        let (proposers, dmcnn) = rayon::join(train_proposers, train_dmcnn);
        let (proposers, dmcnn) = (proposers?, dmcnn?);

        let [stored_file, proposer_file, dmcnn_file] = file_names(name);
        let labels = labels.iter().map(|&label| label.into()).collect();
        let mut folder = Folder::of(
            &stored_file,
            &Stored { labels, kinds, lexicon, transitions: JointNetwork::mean_transitions(&proposers) },
        );
        let proposer_graph = export_mean(&proposers, |network, export| {
            let (hidden, told) = (network.encode(export), export.sequences(INTENT));
            network.tag_scores(export, hidden, told)
        });
        folder.put_bytes(&proposer_file, proposer_graph);
        folder.put_bytes(&dmcnn_file, export_mean(&dmcnn, |network, export| network.scores(export)));
        Ok(folder)
    }

    pub fn is_stored_in(folder: &Folder, name: &str) -> bool {
        folder.has(&file_names(name)[0])
    }

    pub fn load(folder: &Folder, name: &str, options: &DmcnnEventExtractor) -> Result<Self> {
        let [stored_file, proposer_file, dmcnn_file] = file_names(name);
        let (stored, session) =
            (folder.get::<Stored>(&stored_file)?, |file: &str| Session::new(folder.blob(file)?.bytes()));
        let chain = Chain::new(tag_set(stored.labels.len()), &stored.transitions);
        Ok(Self {
            stored,
            chain,
            proposer: session(&proposer_file)?,
            dmcnn: session(&dmcnn_file)?,
            threshold: options.threshold.0 as f32,
            dmcnn_share: options.dmcnn_share.0 as f32,
        })
    }

    /// The spans of `scene` in order, each with the number of its label. None overlap.
    pub fn find(&self, scene: &Scene) -> Result<Vec<(usize, Mark)>> {
        let Stored { labels, kinds, lexicon, .. } = &self.stored;
        if scene.units.is_empty() {
            return Ok(Vec::new());
        }
        let mut batch = Batch::default();
        proposer::write(&mut batch, lexicon, scene, *kinds, None);
        let marginals = self.chain.posterior(batch.run(&self.proposer)?.positions(0, 0)?).marginals;
        let candidates = proposer::candidates(tag_set(labels.len()), &marginals);

        let mut verdicts = Vec::new();
        for some in candidates.chunks(CANDIDATES_AT_ONCE) {
            let mut batch = Batch::default();
            some.iter().for_each(|candidate| {
                dmcnn::write(&mut batch, lexicon, scene, candidate.positions.clone(), None)
            });
            let outputs = batch.run(&self.dmcnn)?;
            for index in 0..some.len() {
                verdicts.push(outputs.sequence(0, index)?.to_vec());
            }
        }
        let mut judged = Vec::new();
        for (candidate, mut classes) in candidates.iter().zip(verdicts) {
            math::softmax(&mut classes);
            let share = self.dmcnn_share;
            let blended = candidate
                .chances
                .iter()
                .zip(&classes[1..])
                .map(|(chance, class)| chance.powf(1.0 - share) * class.powf(share))
                .collect_vec();
            let best = math::argmax(&blended);
            let label = Labelled { name: Arc::clone(&labels[best]), confidence: blended[best] };
            judged
                .push((best, Mark { span: units::cover(&scene.units[candidate.positions.clone()]), label }));
        }
        judged.sort_by(|a, b| b.1.label.confidence.total_cmp(&a.1.label.confidence));
        let mut kept: Vec<(usize, Mark)> = Vec::new();
        for (best, mark) in judged.into_iter().take_while(|(_, mark)| mark.label.confidence >= self.threshold)
        {
            if kept.iter().all(|(_, surer)| !surer.span.overlaps(mark.span)) {
                kept.push((best, mark));
            }
        }
        kept.sort_by_key(|(_, mark)| mark.span);
        Ok(kept)
    }
}
