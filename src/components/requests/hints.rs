//! What the caller expects. It tips a doubtful reading, and gives way to a message that plainly asks something else.

use itertools::Itertools;

use super::choice::Answer;
use super::knowledge::{Knowledge, Purpose};
use super::reading::{LIKELY, Reader, Reading, SURE};
use crate::discourse::{Edit, clauses, signs};
use crate::doc::Entity;
use crate::error::Result;
use crate::lexical::segmenter::straddles_words;
use crate::lexical::sounds::Sounds;
use crate::math;
use crate::text::{Span, Text, keep_longest, splits_word};

/// The log odds that an intent gains by being allowed.
const EXPECTED: f32 = 2.5;
/// The score, from -1 to 1, at which a short answer is a yes or a no.
const LEAST_ASSENT: f32 = -0.55;
/// The most values that are also looked for by their sound, and the most matches that are tried.
const MOST_BY_SOUND: usize = 1000;
const MOST_MATCHES: usize = 16;

/// Finds the values of the request's lookups. Each is tried as a value that the bot knows: if the
/// tagger would take that one there, the listed one is an entity too.
pub fn with_lookups(reader: &Reader, mut whole: Reading, typed: &Text) -> Result<Reading> {
    let (hints, text) = (&whole.doc.context.hints, &whole.doc.text);
    if hints.lookups.is_empty() {
        return Ok(whole);
    }
    let listed =
        hints.lookups.iter().flat_map(|(kind, values)| values.iter().map(move |value| (kind, value.trim())));
    let listed = listed
        .map(|(kind, value)| (kind, value, text.folding().lower(value)))
        .filter(|(.., lower)| !lower.is_empty())
        .collect_vec();
    let exact = listed.iter().enumerate().flat_map(|(place, (.., lower))| {
        text.lower
            .as_str()
            .match_indices(lower)
            .take(MOST_MATCHES)
            .map(move |(byte, _)| (text.lower.span(byte..byte + lower.len()), place))
    });
    let mut alike = Sounds::of(listed.iter().take(MOST_BY_SOUND).map(|(.., lower)| &**lower)).find(text);
    alike.retain(|&(span, place)| {
        span.len() > 1
            && span.len() >= listed[place].2.chars().count()
            && !reader.bot.has_spelling(text.lower.slice(span))
    });
    let is_sound = |&(span, _): &(Span, usize)| {
        ![span.start, span.end].iter().any(|&edge| splits_word(text.chars(), edge))
            && !straddles_words(text, span)
    };
    let matches = keep_longest(exact.chain(alike).filter(is_sound).collect(), |&(span, _)| span);
    let matches = matches.into_iter().dedup_by(|a, b| a.0 == b.0).take(MOST_MATCHES).collect_vec();
    if matches.is_empty() {
        return Ok(whole);
    }
    let sample =
        |place: usize| reader.bot.entity_types.get(listed[place].0).and_then(|facts| facts.sample.clone());
    let edits = matches
        .iter()
        .filter_map(|&(span, place)| Some(Edit { span, replacement: sample(place)? }))
        .collect_vec();
    let mut trial = reader.read_one(whole.draft.edited(&edits), &whole)?;
    let answer = bare_answer(&whole);
    let entity = |&(span, place): &(Span, usize)| {
        let ((kind, value, _), source) = (&listed[place], whole.draft.source(span));
        let tagged = trial.entities().find(|entity| entity.span.overlaps(source) && *entity.kind == ***kind);
        let is_expected = hints.expected_entities.contains(kind) && !signs::asks(whole.text());
        let is_taken = tagged.is_some() && trial.is_likely()
            || answer == Some(span)
            || is_expected
            || sample(place).is_none();
        let (role, group) = tagged.map_or_default(|tagged| (tagged.role, tagged.group));
        is_taken.then(|| Entity {
            value: (*value).into(),
            role,
            group,
            ..Entity::new(kind.as_str().into(), source, typed)
        })
    };
    let looked_up = matches.iter().filter_map(entity).collect_vec();
    if looked_up.len() == matches.len() {
        trial.looked_up = looked_up;
        return Ok(trial);
    }
    whole.looked_up = looked_up;
    Ok(whole)
}

/// The span of what the message offers as its answer, less the words around it.
fn bare_answer(reading: &Reading) -> Option<Span> {
    let text = &reading.doc.text;
    clauses::split(text, |_| false).into_iter().find_map(|clause| {
        let (words, content) = (text.lower.slice(clause), signs::answer_in(text.lower.slice(clause))?);
        let start = clause.start + words[..content.start].chars().count();
        Some(Span::new(start, start + words[content].chars().count()))
    })
}

pub fn follow(bot: &Knowledge, whole: &Reading, answer: &mut Answer, typed: &Text) {
    let hints = &whole.doc.context.hints;
    let Some((label, log_odds)) = answer.verdict else { return };
    let is_allowed = |label: usize| {
        hints
            .allowed_intents
            .iter()
            .any(|name| name == bot.intent(label) || **name == *bot.scope.labels[label])
    };
    let purpose = bot.labels[label].purpose;
    let is_expected = |entity: &Entity| hints.expected_entities.iter().any(|kind| **kind == *entity.kind);
    let is_only_the_value = || {
        let bare = bare_answer(whole).map(|span| whole.draft.source(span));
        !signs::asks(whole.text())
            && answer.entities.iter().any(|entity| is_expected(entity) && Some(entity.span) == bare)
    };
    let stands = match purpose {
        Purpose::Request
            if !hints.expected_entities.is_empty() && answer.requests.len() < 2 && is_only_the_value() =>
        {
            false
        }
        Purpose::Request => {
            log_odds >= SURE || log_odds >= LIKELY && (signs::asks(whole.text()) || is_allowed(label))
        }
        Purpose::Inform => false,
        _ => whole.is_example,
    };
    if stands
        || answer.requests.iter().any(|request| request.negated)
        || hints.allowed_intents.is_empty() && hints.expected_entities.is_empty()
    {
        return;
    }
    let scores = bot.yes_no.scores(&whole.assessment.point);
    let (assent, strength) = ([Purpose::Yes, Purpose::No][math::argmax(&scores)], math::max(&scores));
    let is_short_answer = strength > 0.0
        || matches!(purpose, Purpose::Yes | Purpose::No | Purpose::Courtesy) && log_odds >= SURE;

    if let Some(entity) = guessed_entity(bot, whole, answer, typed).filter(|_| !is_short_answer) {
        answer.entities.retain(|other| !other.span.overlaps(entity.span));
        answer.entities.push(entity);
    }
    let informs = bot
        .with_purpose(Purpose::Inform)
        .filter(|&label| is_allowed(label) || hints.allowed_intents.is_empty());
    let gives_value = answer.entities.iter().any(is_expected) || !whole.looked_up.is_empty();
    let allowed = || (0..bot.labels.len()).filter(|&label| is_allowed(label));
    let verdict = if let Some(inform) = whole.assessment.best(informs).filter(|_| gives_value) {
        Some((inform, log_odds.max(SURE)))
    } else if let Some(label) = whole
        .assessment
        .best(allowed().filter(|&label| bot.labels[label].purpose == assent))
        .filter(|_| strength >= LEAST_ASSENT)
    {
        Some((label, SURE + 3.0 * strength.max(0.0)))
    } else {
        let best = whole.assessment.best(
            allowed().filter(|&label| !matches!(bot.labels[label].purpose, Purpose::Yes | Purpose::No)),
        );
        let expected = |label| {
            bot.scope.log_odds(&whole.doc, &whole.assessment, label, is_allowed)
                + EXPECTED * (1.0 + f32::from(gives_value))
        };
        best.map(|label| (label, expected(label))).filter(|&(_, odds)| odds >= LIKELY.max(log_odds))
    };
    if let Some(verdict) = verdict {
        answer.settle_on(bot, whole, verdict);
    }
}

/// The bare answer as a value of an expected type, if it could be one and none has been found for sure.
fn guessed_entity(bot: &Knowledge, whole: &Reading, answer: &Answer, typed: &Text) -> Option<Entity> {
    let expected = &whole.doc.context.hints.expected_entities;
    let span = bare_answer(whole)?;
    let (words, source) = (whole.doc.text.lower.slice(span), whole.draft.source(span));
    let is_listed = |entity: &Entity| {
        whole.doc.features.patterns.iter().any(|found| whole.draft.source(found.span) == entity.span)
    };
    let is_settled = |entity: &Entity| {
        let is_expected = expected.iter().any(|kind| **kind == *entity.kind);
        let is_by_rule = entity.confidence.is_none() || is_listed(entity);
        is_expected
            && (entity.span == source
                || !entity.span.overlaps(source)
                || entity.resolution.is_some()
                || is_by_rule)
            || is_by_rule && entity.span == source && entity.resolution.is_none()
    };
    if signs::asks(words)
        || signs::is_sentence(words)
        || !whole.looked_up.is_empty()
        || answer.entities.iter().any(is_settled)
    {
        return None;
    }
    let fits = |kind: &&String| {
        bot.entity_types.get(*kind).is_some_and(|facts| {
            !facts.has_regex
                && span.len() <= facts.longest + facts.longest / 2 + 1
                && facts.has_words == words.contains(char::is_alphabetic)
        })
    };
    expected.iter().find(fits).map(|kind| Entity::new(kind.as_str().into(), source, typed))
}
