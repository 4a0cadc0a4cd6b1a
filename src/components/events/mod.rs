//! Events in two steps: triggers, then each trigger's arguments. In both, a tagger proposes spans
//! from the text alone, and a dynamic multi-pooling CNN classifies them.

mod dmcnn;
mod finder;
mod proposer;
mod scene;

use std::path::PathBuf;

use itertools::Itertools;

use self::finder::{FinderSettings, SpanFinder};
use self::scene::{Anchor, Scene};
use crate::data::Annotation;
use crate::doc::{Event, Mark};
use crate::features::units::{self, Unit};
use crate::network::Pretrained;
use crate::pipeline::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct DmcnnEventExtractor {
    /// Off, each map is pooled over the whole sentence at once.
    dynamic_pooling: bool,
    /// The confidence that a trigger or an argument needs.
    threshold: Fraction,
    /// The DMCNN's share in a confidence; the rest is the proposer's.
    dmcnn_share: Fraction,
    char_dim: Count<1, 2048>,
    feature_maps: Count<1, 2048>,
    epochs: Option<Count<1, 10_000>>,
    #[serde(serialize_with = "unstored")]
    pretrained_embeddings: Option<PathBuf>,
    random_seed: u64,
}

impl Default for DmcnnEventExtractor {
    fn default() -> Self {
        Self {
            dynamic_pooling: true,
            threshold: Fraction(0.45),
            dmcnn_share: Fraction(0.5),
            char_dim: Count(104),
            feature_maps: Count(128),
            epochs: None,
            pretrained_embeddings: None,
            random_seed: 1,
        }
    }
}

const TRIGGERS: &str = "triggers";
const ARGUMENTS: &str = "arguments";

impl Component for DmcnnEventExtractor {
    fn flow(&self) -> Flow {
        Flow { uses: &[Datum::Tokens, Datum::Patterns, Datum::CharVectors], ..Flow::default() }
    }

    fn learns_from(&self) -> &'static [Material] {
        &[Material::Events]
    }

    fn train(&self, training: &Training) -> Result<Trained> {
        let examples = &training.data.events;
        let events = || examples.iter().flat_map(|example| &example.events);
        fn labels<'a>(marks: impl Iterator<Item = &'a Annotation>) -> Vec<&'a str> {
            marks.map(|mark| &*mark.entity).sorted().dedup().collect()
        }
        let (types, roles) = (
            labels(events().map(|event| &event.trigger)),
            labels(events().flat_map(|event| &event.arguments)),
        );
        if types.is_empty() {
            return Ok(Trained::Skipped("the data has no events"));
        }
        let docs = training.analyse(examples.iter().map(|example| &*example.text))?;
        let all_units = docs.iter().map(Unit::all).collect_vec();
        let (mut sentences, mut surroundings) = (Vec::new(), Vec::new());
        for ((example, doc), units) in
            examples.iter().zip(&docs).zip(&all_units).filter(|(_, units)| !units.is_empty())
        {
            let sentence = Scene { doc, units, anchor: None };
            let triggers = example.events.iter().map(|event| &event.trigger);
            sentences.push(sentence.labelled(triggers, std::iter::empty(), &types));
            for event in &example.events {
                let kind = types.partition_point(|known| **known < *event.trigger.entity);
                let anchor = Anchor { positions: units::under(units, event.trigger.span), kind };
                let others = example.events.iter().flat_map(|other| &other.arguments);
                surroundings.extend(
                    sentence
                        .around(anchor)
                        .map(|scene| scene.labelled(event.arguments.iter(), others, &roles)),
                );
            }
        }

        let pretrained = Pretrained::for_option(self.pretrained_embeddings.as_deref(), &docs, training)?;
        let settings = FinderSettings { options: self, pretrained: pretrained.as_ref(), kinds: types.len() };
        let (triggers, arguments) = rayon::join(
            || SpanFinder::train(TRIGGERS, &sentences, &types, settings),
            || {
                (!roles.is_empty() && !surroundings.is_empty())
                    .then(|| SpanFinder::train(ARGUMENTS, &surroundings, &roles, settings))
                    .transpose()
            },
        );
        let mut folder = triggers?;
        folder.absorb(arguments?.unwrap_or_default());
        Ok(folder.into())
    }

    fn load(&self, folder: &Folder, _: &Loading) -> Result<Box<dyn Stage>> {
        let arguments = SpanFinder::is_stored_in(folder, ARGUMENTS)
            .then(|| SpanFinder::load(folder, ARGUMENTS, self))
            .transpose()?;
        Ok(Box::new(Extract { triggers: SpanFinder::load(folder, TRIGGERS, self)?, arguments }))
    }
}

struct Extract {
    triggers: SpanFinder,
    arguments: Option<SpanFinder>,
}

impl Extract {
    fn events(&self, doc: &Doc) -> Result<Vec<Event>> {
        let units = Unit::all(doc);
        let sentence = Scene { doc, units: &units, anchor: None };
        let event = |(kind, trigger): (usize, Mark)| {
            let scene = sentence.around(Anchor { positions: units::under(&units, trigger.span), kind });
            let arguments = self
                .arguments
                .as_ref()
                .zip(scene)
                .map_or(Ok(Vec::new()), |(step, scene)| step.find(&scene))?;
            Ok(Event { trigger, arguments: arguments.into_iter().map(|(_, argument)| argument).collect() })
        };
        self.triggers.find(&sentence)?.into_iter().map(event).collect()
    }
}

impl Stage for Extract {
    fn process(&self, docs: &mut [Doc]) -> Result<()> {
        docs.iter_mut().try_for_each(|doc| self.events(doc).map(|events| doc.events = Some(events)))
    }
}
