//! What the earlier stages make of a message, or of a draft of it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;

use super::knowledge::{Knowledge, Purpose};
use crate::cores;
use crate::discourse::{Draft, signs};
use crate::doc::{CharVectors, Doc, Entity, Features, Intent};
use crate::error::Result;
use crate::intent::scope::Assessment;
use crate::math;
use crate::pipeline::Earlier;
use crate::text::{Span, Text};

/// The log of the odds at which a reading counts: a confidence of 0.25, the default fallback threshold.
pub const LIKELY: f32 = -1.1;
/// The same for a confidence of 0.7, and for one of 0.999.
pub const SURE: f32 = 0.85;
pub const CERTAIN: f32 = 7.0;
/// What a clause that is worded as a request gains, in the choice of those to encode again.
const ASKING: f32 = 1.5;
/// The drafts that one thread takes at once.
const BATCH: usize = 12;

pub struct Reading {
    pub draft: Draft,
    pub doc: Doc,
    pub assessment: Assessment,
    /// The label, as one of the scope's, and the log of the odds that it is asked for.
    pub verdict: Option<(usize, f32)>,
    pub is_example: bool,
    /// Entities that the caller's lookups gave, at their places in the message.
    pub looked_up: Vec<Entity>,
}

pub struct Reader<'a> {
    pub bot: &'a Knowledge,
    pub earlier: Earlier<'a>,
    pub rejudges: bool,
    /// The message's own, for its drafts to take once `allowance` is spent.
    pub vectors: Option<&'a CharVectors>,
    /// The characters that may still be encoded.
    pub allowance: AtomicUsize,
}

impl Reader<'_> {
    /// `doc` has been through the earlier stages.
    pub fn as_typed(&self, doc: &Doc) -> Reading {
        self.judge(Draft::of(&doc.text), doc.clone())
    }

    /// Parses drafts of the message that `like` is a reading of. If they are too long to encode again,
    /// all are read with the message's vectors, and the likeliest then with their own.
    pub fn read(&self, drafts: Vec<Draft>, like: &Reading) -> Result<Vec<Reading>> {
        if self.vectors.is_none() || self.spend(drafts.iter().map(Draft::len).sum()) {
            return self.parse(drafts, like, None);
        }
        let mut readings = self.parse(drafts, like, self.vectors)?;
        let promise =
            |at: usize| readings[at].log_odds() + if signs::asks(readings[at].text()) { ASKING } else { 0.0 };
        let ranked = (0..readings.len()).sorted_by(|&a, &b| promise(b).total_cmp(&promise(a)));
        let chosen = ranked.filter(|&at| self.spend(readings[at].draft.len())).collect_vec();
        let again = self.parse(chosen.iter().map(|&at| readings[at].draft.clone()).collect(), like, None)?;
        chosen.into_iter().zip(again).for_each(|(at, reading)| readings[at] = reading);
        Ok(readings)
    }

    fn spend(&self, chars: usize) -> bool {
        self.allowance.try_update(Relaxed, Relaxed, |left| left.checked_sub(chars)).is_ok()
    }

    fn parse(
        &self,
        drafts: Vec<Draft>,
        like: &Reading,
        lender: Option<&CharVectors>,
    ) -> Result<Vec<Reading>> {
        let doc = |draft: &Draft| Doc {
            context: like.doc.context.clone(),
            features: Features {
                lent_vectors: lender.map(|vectors| vectors.part(draft.sources())),
                ..Features::default()
            },
            ..Doc::new(Text::new(draft.text(), like.doc.text.folding()))
        };
        let read = |drafts: &&[Draft]| -> Result<Vec<Reading>> {
            let mut docs: Vec<_> = drafts.iter().map(doc).collect();
            (self.earlier)(&mut docs)?;
            Ok(drafts.iter().zip(docs).map(|(draft, doc)| self.judge(draft.clone(), doc)).collect())
        };
        if drafts.len() <= BATCH {
            return read(&&drafts[..]);
        }
        let batches = drafts.chunks(BATCH).collect_vec();
        cores::with_idle(|| cores::map(&batches, read)).into_iter().flatten_ok().collect()
    }

    /// A copy that can be given another verdict.
    pub fn again(&self, reading: &Reading) -> Reading {
        self.judge(reading.draft.clone(), reading.doc.clone())
    }

    pub fn read_one(&self, draft: Draft, like: &Reading) -> Result<Reading> {
        Ok(self.read(vec![draft], like)?.remove(0))
    }

    fn judge(&self, draft: Draft, doc: Doc) -> Reading {
        let (scope, is_example) = (&self.bot.scope, self.bot.is_example(&doc.text));
        let assessment = scope.assess(&doc);
        let verdict = doc.ranking.first().and_then(|best| {
            let name = doc.response_key(&best.name).map_or(&best.name, |key| &key.name);
            let of_intent = (0..scope.labels.len()).filter(|&label| self.bot.intent(label) == &*best.name);
            let label = scope.labels.binary_search(name).ok().or_else(|| assessment.best(of_intent))?;
            let log_odds = match () {
                () if is_example => CERTAIN + 3.0,
                () if !doc.text.chars().iter().any(|c| c.is_alphanumeric()) => -CERTAIN,
                () => {
                    let own = (best.confidence / (1.0 - best.confidence).max(1e-7))
                        .ln()
                        .clamp(-3.0 * CERTAIN, 3.0 * CERTAIN);
                    let trust = if self.rejudges { scope.trust() } else { 0.0 };
                    if trust > 0.0 {
                        trust * scope.log_odds(&doc, &assessment, label, |_| true)
                            + (1.0 - trust) * own.clamp(-CERTAIN, CERTAIN)
                    } else {
                        own
                    }
                }
            };
            Some((label, log_odds))
        });
        Reading { draft, doc, assessment, verdict, is_example, looked_up: Vec::new() }
    }
}

impl Reading {
    pub fn text(&self) -> &str {
        self.doc.text.lower.as_str()
    }

    pub fn span(&self) -> Span {
        self.draft.whole_source()
    }

    pub fn label(&self) -> Option<usize> {
        self.verdict.map(|(label, _)| label)
    }

    pub fn log_odds(&self) -> f32 {
        self.verdict.map_or(-CERTAIN, |(_, log_odds)| log_odds)
    }

    pub fn is_likely(&self) -> bool {
        self.log_odds() >= LIKELY
    }

    pub fn purpose(&self, bot: &Knowledge) -> Option<Purpose> {
        self.label().map(|label| bot.labels[label].purpose)
    }

    pub fn is_request(&self, bot: &Knowledge) -> bool {
        self.is_likely() && self.purpose(bot) == Some(Purpose::Request)
    }

    /// Whether its verdict is not the classifier's, as when a negative has been weighed.
    pub fn is_overruled(&self, bot: &Knowledge) -> bool {
        self.label()
            .zip(self.doc.ranking.first())
            .is_some_and(|(label, best)| bot.intent(label) != &*best.name)
    }

    /// Whether it is one character, or a value and no more.
    pub fn is_fragment(&self) -> bool {
        let length = self.doc.text.len();
        length < 2 || self.doc.entities.iter().any(|entity| entity.span.len() == length)
    }

    /// At their places in the draft.
    pub fn sure_entities(&self) -> impl Iterator<Item = &Entity> {
        self.doc.entities.iter().filter(|entity| entity.confidence.is_some_and(|confidence| confidence > 0.8))
    }

    /// Its entities, at their places in the message.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.doc
            .entities
            .iter()
            .map(|entity| Entity { span: self.draft.source(entity.span), ..entity.clone() })
    }

    /// The classifier's ranking, led by `label` with the given odds. The others share what it would
    /// have left them, and none comes near it unless the classifier had it so.
    pub fn ranking(&self, bot: &Knowledge, (label, log_odds): (usize, f32)) -> Vec<Intent> {
        let (name, confidence) = (bot.intent(label), math::sigmoid(log_odds));
        let best = self.doc.ranking.first().map_or(1.0, |best| best.confidence.max(f32::MIN_POSITIVE));
        let total: f32 = self.doc.ranking.iter().map(|intent| intent.confidence / best).sum();
        let is_promoted = self.doc.ranking.first().is_none_or(|best| *best.name != *name);
        let room = ((1.0 - confidence) / (total - f32::from(!is_promoted)).max(1e-9))
            .min(confidence * if is_promoted { 0.5 } else { 1.0 });
        let others = self.doc.ranking.iter().filter(|intent| *intent.name != *name);
        let others = others.map(|intent| Intent {
            name: intent.name.clone(),
            confidence: room * (intent.confidence / best),
        });
        std::iter::once(Intent { name: name.into(), confidence })
            .chain(others)
            .take(self.doc.ranking.len().max(1))
            .collect()
    }
}
