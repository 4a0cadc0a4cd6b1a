//! Relations between pairs of entities, from a BiGRU with character and sentence attention.

mod joined;
mod network;
mod pair;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use self::network::{Bag, Lesson, RelationNetwork};
use self::pair::{Inputs, Pair};
use crate::data::NO_RELATION;
use crate::doc::{Judgement, RelationSet, closest_mentions};
use crate::features::units::Unit;
use crate::network::{
    DISTANCES, InputSize, Pretrained, VECTOR_DROPOUT, export_mean, train_members, usual_epochs,
};
use crate::nn::{Batch, Schedule};
use crate::onnx::Session;
use crate::pipeline::prelude::*;
use crate::text::Span;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct BiGruRelationExtractor {
    /// The entity types that are paired. Without any: those of the data's pairs, or else all.
    entity_types: Names,
    /// The most pairs of found entities in one message; the closest are judged.
    max_pairs: Count<1, 1000>,
    threshold: Fraction,
    character_attention: bool,
    sentence_attention: bool,
    char_dim: Count<1, 2048>,
    gru_dim: Count<1, 2048>,
    epochs: Option<Count<1, 10_000>>,
    #[serde(serialize_with = "unstored")]
    pretrained_embeddings: Option<PathBuf>,
    ensemble: Count<1, 16>,
    random_seed: u64,
}

impl Default for BiGruRelationExtractor {
    fn default() -> Self {
        Self {
            entity_types: Names::default(),
            max_pairs: Count(20),
            threshold: Fraction(0.3),
            character_attention: true,
            sentence_attention: true,
            char_dim: Count(104),
            gru_dim: Count(96),
            epochs: None,
            pretrained_embeddings: None,
            ensemble: Count(2),
            random_seed: 1,
        }
    }
}

const GRAPH_FILE: &str = "relations.onnx";
const STORED_FILE: &str = "relations.bin";
/// A pair's sentences are dealt into bags of at most this many, so that each one still matters.
const BAG_SIZE: usize = 4;

/// A set of this size is seldom labelled in full, so the pairs that it leaves out are no sure negatives.
/// It is learned as it is, and without clauses, whose words it would only learn by heart.
const AMPLE: usize = 2000;

#[derive(Serialize, Deserialize)]
struct Stored {
    inputs: Inputs,
    set: Arc<RelationSet>,
    entity_types: BTreeSet<String>,
}

impl Component for BiGruRelationExtractor {
    fn flow(&self) -> Flow {
        Flow {
            uses: &[Datum::Tokens, Datum::Patterns, Datum::CharVectors, Datum::Entities],
            ..Flow::default()
        }
    }

    fn learns_from(&self) -> &'static [Material] {
        &[Material::Relations]
    }

    fn train(&self, training: &Training) -> Result<Trained> {
        let examples = &training.data.relations;
        if examples.is_empty() {
            return Ok(Trained::Skipped("the data has no relations"));
        }
        let relations = examples.iter().map(|example| &*example.relation);
        if !relations.clone().contains(NO_RELATION) {
            training.note(
                "",
                "no example is `unknown`, so nearly any two names in one clause will be given a relation",
            );
        }
        let names = [NO_RELATION].into_iter().chain(relations.sorted()).unique().collect_vec();
        let unlabelled = examples.chunk_by(|a, b| a.text == b.text).flat_map(joined::unlabelled_pairs);
        let made = unlabelled
            .chain(joined::examples(examples, training.language.is_chinese(), self.random_seed))
            .take_while(|_| examples.len() < AMPLE)
            .collect_vec();
        let all = || {
            examples.iter().map(|example| (example, false)).chain(made.iter().map(|example| (example, true)))
        };
        let texts = all().map(|(example, _)| &*example.text).sorted().dedup().collect_vec();
        let docs = training.analyse(texts.iter().copied())?;
        let units = docs.iter().map(Unit::all).collect_vec();
        let pairs = all().filter_map(|(example, is_made)| {
            let at = texts.binary_search(&&*example.text).ok()?;
            let class = names.iter().position(|&name| name == example.relation)?;
            let mut pair = Pair::new(&docs[at], &units[at], example.ends[0].0, example.ends[1].0)?;
            (pair.own_class, pair.hides_names) = ((!is_made).then_some(class), is_made);
            if examples.len() >= AMPLE {
                pair.clauses.clear();
            }
            Some(((example.names(), class, is_made), pair))
        });
        let pairs = pairs.sorted_by_key(|(key, _)| *key).collect_vec();
        let bags = pairs
            .chunk_by(|a, b| a.0 == b.0)
            .flat_map(|same| same.chunks(if same[0].1.hides_names { 1 } else { BAG_SIZE }));
        let bags = bags
            .map(|bag| Bag { pairs: bag.iter().map(|(_, pair)| pair).collect(), class: bag[0].0.1 })
            .collect_vec();
        if bags.is_empty() {
            return Ok(Trained::Skipped("no relation has a head and a tail that can be read"));
        }

        let pretrained = Pretrained::for_option(self.pretrained_embeddings.as_deref(), &docs, training)?;
        let inputs =
            Inputs::fit(&pairs.iter().map(|(_, pair)| pair).collect_vec(), &docs[0], pretrained.as_ref());
        let size = InputSize {
            vector_dropout: VECTOR_DROPOUT,
            char_dim: self.char_dim.0,
            seg_dim: 0,
            pretrained: pretrained.as_ref(),
            cues: &[DISTANCES; 2],
        };
        let epochs = self.epochs.map_or_else(|| usual_epochs(examples.len(), 20.0), |epochs| epochs.0);
        let members = train_members(
            training.name(),
            (self.ensemble.0, self.random_seed),
            Schedule::new(bags.len(), epochs, (bags.len() / 16).clamp(4, 24)),
            |_, params| {
                RelationNetwork::new(
                    params,
                    &inputs,
                    size,
                    self.gru_dim.0,
                    self.character_attention,
                    names.len(),
                )
            },
            |network| Lesson {
                network,
                inputs: &inputs,
                bags: &bags,
                sentence_attention: self.sentence_attention,
            },
        )?;

        let typed =
            examples.iter().flat_map(|example| example.entities()).map(|annotation| annotation.entity);
        let entity_types = if self.entity_types.0.is_empty() {
            typed.collect()
        } else {
            self.entity_types.0.iter().cloned().collect()
        };
        let names = names.into_iter().map(Arc::from).collect();
        let set = Arc::new(RelationSet {
            names,
            threshold: self.threshold.0 as f32,
            sentence_attention: self.sentence_attention,
        });
        let mut folder = Folder::of(STORED_FILE, &Stored { inputs, set, entity_types });
        folder.put_bytes(GRAPH_FILE, export_mean(&members, |network, export| network.scores(export)));
        Ok(folder.into())
    }

    fn load(&self, folder: &Folder, _: &Loading) -> Result<Box<dyn Stage>> {
        let session = Session::new(folder.blob(GRAPH_FILE)?.bytes())?;
        Ok(Box::new(Judge { stored: folder.get(STORED_FILE)?, session, max_pairs: self.max_pairs.0 }))
    }
}

struct Judge {
    stored: Stored,
    session: Session,
    max_pairs: usize,
}

impl Judge {
    /// One pair a run: the padding of a longer batch-mate would change the attention's last bits.
    fn judge(&self, doc: &Doc, units: &[Unit], (head, tail): (Span, Span)) -> Result<Option<Judgement>> {
        let Some(pair) = Pair::new(doc, units, head, tail) else { return Ok(None) };
        let mut batch = Batch::default();
        self.stored.inputs.write(&mut batch, &pair, None);
        let logits = batch.run(&self.session)?.sequence(0, 0)?.to_vec();
        Ok(Some(Judgement { head, tail, set: Arc::clone(&self.stored.set), logits }))
    }

    fn nearest_entities(&self, doc: &Doc) -> Vec<(Span, Span)> {
        let types = &self.stored.entity_types;
        let wanted = doc.entities.iter().filter(|entity| {
            if types.is_empty() { entity.resolution.is_none() } else { types.contains(&*entity.kind) }
        });
        let spans = wanted.map(|entity| entity.span).sorted().dedup().collect_vec();
        let pairs = spans
            .iter()
            .enumerate()
            .flat_map(|(at, &a)| spans[at + 1..].iter().take(self.max_pairs).map(move |&b| (a, b)));
        let distinct =
            pairs.filter(|&(a, b)| !a.overlaps(b) && doc.text.lower.slice(a) != doc.text.lower.slice(b));
        let names = |&(a, b): &(Span, Span)| {
            [a, b].map(|span| doc.text.lower.slice(span)).into_iter().sorted().collect_vec()
        };
        distinct.sorted_by_key(|(a, b)| a.gap(*b)).unique_by(names).take(self.max_pairs).sorted().collect()
    }
}

impl Stage for Judge {
    fn process(&self, docs: &mut [Doc]) -> Result<()> {
        for doc in docs {
            let (units, mut judgements) = (Unit::all(doc), Vec::new());
            for (head, tail) in doc.context.pairs.iter().flatten() {
                let [head, tail] = [head, tail].map(|name| doc.text.folding().lower(name.trim()));
                judgements.extend(
                    closest_mentions(&doc.text.lower, &head, &tail)
                        .map_or(Ok(None), |ends| self.judge(doc, &units, ends))?,
                );
            }
            for (a, b) in
                doc.context.pairs.as_ref().map_or_else(|| self.nearest_entities(doc), |_| Vec::new())
            {
                // Nobody has said which is the head, so the reading with the surer relation stands.
                let sureness = |judgement: &Judgement| {
                    judgement.probabilities()[1..].iter().copied().fold(0.0, f32::max)
                };
                let readings = [self.judge(doc, &units, (b, a))?, self.judge(doc, &units, (a, b))?];
                judgements.extend(
                    readings.into_iter().flatten().max_by(|x, y| sureness(x).total_cmp(&sureness(y))),
                );
            }
            doc.relations = Some(judgements);
        }
        Ok(())
    }
}
