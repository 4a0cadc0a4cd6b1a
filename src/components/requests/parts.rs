//! A message's clauses, each with what it asks for or refuses.

use itertools::Itertools;

use super::knowledge::{Knowledge, Purpose};
use super::reading::{LIKELY, Reader, Reading, SURE};
use crate::discourse::refusal::{self, Refusal};
use crate::discourse::{Edit, clauses, signs};
use crate::error::Result;
use crate::math;
use crate::text::{self, Span};

/// A clause of more units than this is not searched for a second request.
const LONGEST_RUN_ON: usize = 30;
/// The votes that each half of a clause needs for a request of its own, before it is worth parsing.
const LEAST_VOTES: f32 = 1.0;
/// The log odds that a label gains if its examples negate the same word.
const SAME_NEGATION: f32 = 2.0;

/// The log odds that a clause gains by standing where a request is expected.
const LIKELY_PLACE: f32 = 0.7;

pub enum Stance {
    Plain,
    /// With the label that is refused and its log odds, if that is clear.
    Refused(Option<(usize, f32)>),
    /// It takes back the request before it.
    Withdrawal,
}

pub struct Part {
    pub reading: Reading,
    pub stance: Stance,
}

/// None if the message is one clause that is to be taken as it stands.
pub fn of(reader: &Reader, whole: &Reading) -> Result<Vec<Part>> {
    if whole.is_example {
        return Ok(Vec::new());
    }
    let is_whole = settled(whole);
    let is_habit = |at: usize| reader.bot.has_spaced_words && whole.doc.text.chars()[at] == ' ';
    let clauses = clauses::split(&whole.doc.text, |at| is_whole[at] || is_habit(at));
    let readings = if clauses.len() > 1 {
        reader.read(clauses.iter().map(|&clause| whole.draft.part(clause)).collect(), whole)?
    } else if refusal_in(whole).is_some() {
        vec![reader.again(whole)]
    } else {
        return Ok(cut_run_on(reader, whole, 2)?
            .into_iter()
            .map(|reading| Part { reading, stance: Stance::Plain })
            .collect());
    };
    let mut parts = Vec::new();
    for reading in readings {
        match refusal_in(&reading) {
            _ if !parts.is_empty() && refusal::is_withdrawal(reading.text()) => {
                parts.push(Part { reading, stance: Stance::Withdrawal })
            }
            Some(refusal) if !reading.is_example => parts.push(weigh(reader, reading, &refusal)?),
            _ => {
                let halves = cut_run_on(reader, &reading, 1)?;
                let readings = if halves.is_empty() { vec![reading] } else { halves };
                parts.extend(readings.into_iter().map(|reading| Part { reading, stance: Stance::Plain }));
            }
        }
    }
    favour_likely_places(reader.bot, &mut parts);
    Ok(parts)
}

/// The 别 of 播放别让我一个人醉 is part of a title, and refuses nothing.
fn refusal_in(reading: &Reading) -> Option<Refusal> {
    refusal::find(reading.text()).filter(|refusal| {
        let cue = reading.doc.text.lower.span(refusal.cue.clone());
        let holds_cue = |span: Span| span.start > 1 && span.start <= cue.start && cue.end + 1 < span.end;
        !(reading.log_odds() >= SURE && reading.sure_entities().any(|entity| holds_cue(entity.span)))
    })
}

/// A request is likelier than usual after a refusal, beside another request, and where a story turns to asking.
fn favour_likely_places(bot: &Knowledge, parts: &mut [Part]) {
    let (mut follows_refusal, is_story) = (false, parts.len() > 3);
    let has_request =
        parts.iter().any(|part| matches!(part.stance, Stance::Plain) && part.reading.is_request(bot));
    for Part { reading, stance } in parts {
        let (asks, narrates) = (signs::asks(reading.text()), signs::narrates(reading.text()));
        let is_likelier = if is_story { asks } else { !narrates && (follows_refusal || has_request) };
        if let (Stance::Plain, Some((_, log_odds)), true) = (&stance, &mut reading.verdict, is_likelier) {
            *log_odds += LIKELY_PLACE;
        }
        follows_refusal = !matches!(stance, Stance::Plain);
    }
}

/// For each character, whether it lies in a listed value, a date or the like, before its last character.
fn settled(reading: &Reading) -> Vec<bool> {
    let mut is_inside = vec![false; reading.doc.text.len()];
    let by_rule =
        reading.doc.entities.iter().filter(|entity| entity.confidence.is_none()).map(|entity| entity.span);
    for span in by_rule
        .chain(reading.doc.features.patterns.iter().map(|found| found.span))
        .filter(|span| !span.is_empty())
    {
        is_inside[span.start..span.end - 1].fill(true);
    }
    is_inside
}

/// Decides whether a clause with a refusing word is a refusal. The bot's own examples come first.
fn weigh(reader: &Reader, mut reading: Reading, refusal: &Refusal) -> Result<Part> {
    let bot = reader.bot;
    let cue = Edit { span: reading.doc.text.lower.span(refusal.cue.clone()), replacement: String::new() };
    let core = reader.read_one(reading.draft.edited(&[cue]), &reading)?;
    let refused = core.verdict.filter(|_| core.is_request(bot));
    let is_request = |label: usize| bot.labels[label].purpose == Purpose::Request;

    // 不要放花生, where examples have 别放香菜; or 不要取消订单, where an intent has 别取消了.
    let owners = (0..bot.labels.len())
        .filter(|&label| is_request(label) && bot.labels[label].negated.contains(&refusal.head));
    if let Some(owner) = reading.assessment.best(owners) {
        let is_other = core.label().is_some_and(|label| label != owner && is_request(label))
            && (refused.is_some() || bot.labels[owner].affirmed.is_some())
            && refusal.head != text::Key::default();
        let log_odds = bot.scope.log_odds(&reading.doc, &reading.assessment, owner, |label| {
            Some(label) != core.label() || !is_other
        });
        let is_its_way = bot.labels[owner].affirmed.is_some() && refusal.head != text::Key::default();
        let log_odds = log_odds + if is_other || is_its_way { SAME_NEGATION } else { 0.0 };
        if log_odds >= LIKELY {
            reading.verdict = Some((owner, log_odds));
            return Ok(Part { reading, stance: Stance::Plain });
        }
    }
    let is_kept = reading.label().filter(|_| reading.is_request(bot)).is_some_and(|label| {
        let facts = &bot.labels[label];
        let is_about_not_wanting =
            facts.affirmed.as_ref().is_some_and(|affirmed| !affirmed.contains(&refusal.head));
        // If the negative changes the reading, the classifier has taken it into account.
        let is_changed = refused.is_none_or(|(refused, _)| refused != label);
        let says_stop =
            !facts.negated.is_empty() && reading.text().ends_with('了') && core.label() != Some(label);
        is_about_not_wanting && (is_changed || refused.is_some())
            || is_changed && (!refusal.is_firm || says_stop)
    });
    let refused = refused.or(reading.verdict.filter(|_| reading.is_request(bot)));
    let is_bare = refused.is_none()
        && reading.is_likely()
        && reading.doc.entities.is_empty()
        && reading.purpose(bot) == Some(Purpose::No);
    Ok(Part { reading, stance: if is_kept || is_bare { Stance::Plain } else { Stance::Refused(refused) } })
}

/// The requests of a clause that runs two together with no mark, as 查余额查流水 does; none if it has one.
fn cut_run_on(reader: &Reader, reading: &Reading, depth: usize) -> Result<Vec<Reading>> {
    let Some(cut) = likeliest_cut(reader.bot, reading).filter(|_| depth > 0 && !reading.is_example) else {
        return Ok(Vec::new());
    };
    let halves = [Span::new(0, cut), Span::new(cut, reading.doc.text.len())];
    let halves = reader.read(halves.map(|half| reading.draft.part(half)).into(), reading)?;
    let mut requests = Vec::new();
    for half in halves {
        let more = cut_run_on(reader, &half, depth - 1)?;
        requests.extend(if more.is_empty() { vec![half] } else { more });
    }
    let weakest = requests.iter().map(Reading::log_odds).fold(f32::INFINITY, f32::min);
    let are_distinct = requests.iter().map(Reading::label).tuple_windows().all(|(a, b)| a != b);
    // A classifier with many examples is sure of any fragment, so there the halves must beat the whole.
    let allowance = 2.0 - 3.0 * (1.0 - reader.bot.scope.trust());
    let is_better = weakest > LIKELY + 0.5 && weakest > reading.log_odds() - allowance;
    if !(is_better
        && are_distinct
        && requests.iter().all(|request| request.is_request(reader.bot) && !request.is_fragment()))
    {
        requests.clear();
    }
    Ok(requests)
}

/// Where the words to the left vote for one request, and those to the right for another.
fn likeliest_cut(bot: &Knowledge, reading: &Reading) -> Option<usize> {
    let (doc, units) = (&reading.doc, text::units(reading.doc.text.chars()));
    (4..=LONGEST_RUN_ON).contains(&units.len()).then_some(())?;
    let votes = bot.scope.votes(doc);
    let (mut left, mut right) = (vec![0.0; bot.labels.len()], vec![0.0; bot.labels.len()]);
    votes.iter().for_each(|vote| math::add_scaled(&mut right, 1.0, vote));
    let mut best = None;
    for (vote, next) in votes.iter().zip(&units[1..]) {
        math::add_scaled(&mut left, 1.0, vote);
        math::add_scaled(&mut right, -1.0, vote);
        let is_inside = |span: Span| span.start < next.start && next.start < span.end;
        let is_edge = !doc.tokens.iter().any(|token| is_inside(token.span))
            && !doc.entities.iter().any(|entity| is_inside(entity.span));
        let (first, second) = (math::argmax(&left), math::argmax(&right));
        let strength = left[first].min(right[second]);
        let are_two = first != second
            && [first, second].iter().all(|&label| bot.labels[label].purpose == Purpose::Request);
        let total = left[first] + right[second];
        if is_edge
            && are_two
            && strength >= LEAST_VOTES
            && best.is_none_or(|(most, _)| total > most)
            && (2..=doc.text.len() - 2).contains(&next.start)
        {
            best = Some((total, next.start));
        }
    }
    best.map(|(_, cut)| cut)
}
