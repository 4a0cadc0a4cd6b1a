//! From the readings of a message and of its parts to one answer.

use itertools::Itertools;

use super::knowledge::{Knowledge, Purpose};
use super::parts::{Part, Stance};
use super::reading::{CERTAIN, LIKELY, Reading, SURE};
use crate::discourse::signs;
use crate::doc::{Doc, Entity, FALLBACK_INTENT, Intent, Request, Selection, Verdict};
use crate::math;
use crate::text::Span;

pub struct Answer {
    /// The label to act on and its log odds.
    pub verdict: Option<(usize, f32)>,
    pub ranking: Vec<Intent>,
    pub selections: Vec<Selection>,
    pub requests: Vec<Request>,
    pub entities: Vec<Entity>,
    /// Whether all that it asks is refused, and the bot has no way to say so.
    is_refused: bool,
}

impl Answer {
    /// Makes `verdict` the answer, and the one request that is made.
    pub fn settle_on(&mut self, bot: &Knowledge, reading: &Reading, verdict: (usize, f32)) {
        (self.verdict, self.ranking, self.is_refused) = (Some(verdict), reading.ranking(bot, verdict), false);
        self.selections.clone_from(&reading.doc.selections);
        self.requests.retain(|request| request.negated);
        if self.requests.is_empty() {
            self.requests.push(request(bot, verdict, reading.span(), false));
        }
    }

    pub fn write(self, doc: &mut Doc) {
        if self.verdict.is_some() {
            (doc.ranking, doc.selections, doc.entities) = (self.ranking, self.selections, self.entities);
            doc.requests = Some(self.requests);
        }
        if self.is_refused {
            doc.verdict = Some(Verdict::Fallback(Intent {
                name: FALLBACK_INTENT.into(),
                confidence: math::sigmoid(LIKELY),
            }));
        }
    }
}

fn request(bot: &Knowledge, (label, log_odds): (usize, f32), span: Span, negated: bool) -> Request {
    Request {
        intent: Intent { name: bot.intent(label).into(), confidence: math::sigmoid(log_odds) },
        span,
        negated,
    }
}

/// A part that names a request of the bot's.
struct Mention<'a> {
    reading: &'a Reading,
    verdict: (usize, f32),
    span: Span,
    is_refused: bool,
}

pub fn choose(bot: &Knowledge, whole: &Reading, parts: &[Part]) -> Answer {
    let is_story = bot.is_unusually_long(&whole.doc.text)
        && parts.iter().filter(|part| !part.reading.is_request(bot)).count() >= 2;
    let (mut mentions, refused_spans) = mentions(bot, parts, is_story);
    let made = || mentions.iter().filter(|mention| !mention.is_refused);
    let appeal = |mention: &&Mention| {
        let (text, agrees) = (mention.reading.text(), whole.label() == Some(mention.verdict.0));
        let wording = 2.5 * f32::from(signs::asks(text)) - 1.5 * f32::from(signs::narrates(text));
        let lateness = mention.span.end as f32 / whole.span().end as f32;
        mention.verdict.1.min(4.0)
            + if is_story { wording + 2.0 * lateness } else { wording / 2.0 + 2.0 * f32::from(agrees) }
    };
    let main = made().max_by(|a, b| appeal(a).total_cmp(&appeal(b)));
    // A request may be spread over clauses, and a label such as `a+b` is meant for two.
    let is_joint = whole.is_likely() && whole.label().is_some_and(|label| bot.intent(label).contains('+'));
    let is_one_request = !is_story
        && made().map(|mention| mention.verdict.0).all_equal()
        && main.is_none_or(|main| {
            whole.log_odds() > main.verdict.1
                && whole.purpose(bot) == Some(Purpose::Request)
                && !main.reading.is_overruled(bot)
        });

    let mut answer = Answer {
        verdict: None,
        ranking: Vec::new(),
        selections: Vec::new(),
        requests: Vec::new(),
        entities: Vec::new(),
        is_refused: false,
    };
    let Some(as_whole) = whole.verdict else { return answer };
    let stands_whole = refused_spans.is_empty() && (is_one_request || is_joint);
    match main {
        _ if stands_whole => answer.settle_on(bot, whole, as_whole),
        Some(main) => answer.settle_on(bot, main.reading, main.verdict),
        None => settle_without_request(bot, whole, parts, &mentions, is_story, &mut answer),
    }
    let is_several = made().map(|mention| mention.verdict.0).dedup().count() > 1;
    answer.entities = entities(
        bot,
        whole,
        parts,
        !stands_whole && (is_story || is_several || !refused_spans.is_empty()),
        is_story,
        &refused_spans,
    );
    if !mentions.is_empty() && (!stands_whole || is_several) {
        let main_span = main.map(|main| main.span);
        // In a story, a passing mention is no second request.
        mentions.retain(|mention| {
            !is_story
                || Some(mention.span) == main_span
                || signs::asks(mention.reading.text()) && mention.verdict.1 >= SURE
        });
        mentions.dedup_by(|next, first| {
            let is_same = (next.verdict.0, next.is_refused) == (first.verdict.0, first.is_refused);
            if is_same {
                (first.span.end, first.verdict.1) = (next.span.end, first.verdict.1.max(next.verdict.1));
            }
            is_same
        });
        answer.requests = mentions
            .iter()
            .map(|mention| request(bot, mention.verdict, mention.span, mention.is_refused))
            .collect();
    }
    answer
}

/// The requests that the parts name, and the spans of all that is refused, in order.
fn mentions<'a>(bot: &Knowledge, parts: &'a [Part], is_story: bool) -> (Vec<Mention<'a>>, Vec<Span>) {
    let (mut mentions, mut refused) = (Vec::<Mention>::new(), Vec::new());
    let last_to_ask = parts.iter().rposition(|part| signs::asks(part.reading.text()));
    for (at, Part { reading, stance }) in parts.iter().enumerate() {
        let mention = |verdict, is_refused| Mention { reading, verdict, span: reading.span(), is_refused };
        let is_told = || {
            !signs::asks(reading.text())
                && (reading.log_odds() < SURE
                    || signs::narrates(reading.text())
                    || last_to_ask > Some(at + 1))
        };
        // The 在杭州 of 订个酒店，在杭州 is a detail, whichever request has the most cities.
        let is_detail = || {
            let is_nearly_all = |entity: &Entity| entity.span.len() + 1 >= reading.doc.text.len();
            reading.log_odds() < SURE
                && !signs::asks(reading.text())
                && reading.doc.entities.iter().any(is_nearly_all)
        };
        match stance {
            Stance::Plain if !reading.is_request(bot) || is_detail() || is_story && is_told() => {}
            Stance::Plain => mentions.extend(reading.verdict.map(|verdict| mention(verdict, false))),
            Stance::Refused(verdict) => {
                refused.push(reading.span());
                // 本来想退款，还是不退了 takes back what it began with.
                let earlier = mentions.last_mut().filter(|last| {
                    !last.is_refused && verdict.is_some_and(|(label, _)| label == last.verdict.0)
                });
                if let Some(earlier) = earlier.filter(|_| {
                    reading.doc.entities.iter().all(|entity| entity.resolution.is_some())
                        && reading.text().ends_with(['了', '吧'])
                }) {
                    earlier.is_refused = true;
                    refused.push(earlier.span);
                }
                mentions.extend(verdict.map(|verdict| mention(verdict, true)));
            }
            Stance::Withdrawal => {
                if let Some(last) = mentions.last_mut().filter(|last| !last.is_refused) {
                    last.is_refused = true;
                    refused.push(last.span);
                }
            }
        }
    }
    refused.sort();
    (mentions, refused)
}

/// The answer to a message in which no part surely makes a request.
fn settle_without_request(
    bot: &Knowledge,
    whole: &Reading,
    parts: &[Part],
    mentions: &[Mention],
    is_story: bool,
    answer: &mut Answer,
) {
    let plain = || parts.iter().filter(|part| matches!(part.stance, Stance::Plain)).map(|part| &part.reading);
    let value = plain().find(|reading| {
        reading.is_likely()
            && reading.purpose(bot) == Some(Purpose::Inform)
            && !reading.doc.entities.is_empty()
    });
    let refusal = mentions.iter().map(|mention| mention.verdict.1).max_by(f32::total_cmp);
    let no = whole.assessment.best(bot.with_purpose(Purpose::No));
    // Something else that is asked, and not understood, must not be taken for a mere no.
    let may_ask = |reading: &Reading| {
        reading.purpose(bot) == Some(Purpose::Request)
            && (signs::asks(reading.text()) || reading.log_odds() > LIKELY - 1.0)
    };
    let asks_more = is_story || plain().any(may_ask);
    let Some((label, log_odds)) = whole.verdict else { return };
    match (value.filter(|_| !is_story), no.zip(refusal).filter(|_| !asks_more)) {
        (Some(value), _) => answer.settle_on(bot, value, value.verdict.unwrap_or((label, log_odds))),
        (None, Some((no, log_odds))) => answer.settle_on(bot, whole, (no, log_odds.max(SURE))),
        (None, None) => {
            let is_no = bot.labels[label].purpose == Purpose::No && !is_story;
            answer.settle_on(
                bot,
                whole,
                (
                    label,
                    if is_no {
                        log_odds
                    } else {
                        log_odds.min(if mentions.is_empty() { LIKELY - 1.0 } else { -CERTAIN })
                    },
                ),
            );
            answer.is_refused = !mentions.is_empty() && !(is_no && log_odds >= LIKELY);
        }
    }
}

/// What rules find, such as dates and amounts, always comes from the whole message.
fn entities(
    bot: &Knowledge,
    whole: &Reading,
    parts: &[Part],
    by_part: bool,
    is_story: bool,
    refused: &[Span],
) -> Vec<Entity> {
    let mut entities = whole
        .entities()
        .filter(|entity| !by_part || entity.confidence.is_none() || entity.resolution.is_some())
        .collect_vec();
    let settled = entities
        .iter()
        .filter(|entity| entity.resolution.is_none())
        .map(|entity| entity.span)
        .sorted()
        .collect_vec();
    for Part { reading, .. } in parts.iter().filter(|_| by_part) {
        // A tagger has never seen talk that asks nothing, and finds entities in it that are not there.
        let is_idle = !reading.is_likely() || is_story && !signs::asks(reading.text());
        let is_listed = |entity: &Entity| {
            reading.doc.features.patterns.iter().any(|found| reading.draft.source(found.span) == entity.span)
        };
        entities.extend(reading.entities().filter(|entity| {
            entity.resolution.is_none()
                && !overlaps_any(&settled, entity.span)
                && (!is_idle || is_listed(entity))
        }));
    }
    entities.retain(|entity| whole.looked_up.iter().all(|given| !given.span.overlaps(entity.span)));
    entities.extend(whole.looked_up.iter().cloned());
    entities.retain(|entity| {
        !overlaps_any(refused, entity.span)
            || bot.entity_types.get(&*entity.kind).is_some_and(|facts| facts.is_kept_when_refused)
    });
    entities
}

fn overlaps_any(in_order: &[Span], span: Span) -> bool {
    in_order
        .get(in_order.partition_point(|other| other.end <= span.start))
        .is_some_and(|other| other.overlaps(span))
}
