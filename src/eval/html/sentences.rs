//! The examples themselves, each beside its answer.

use std::collections::BTreeSet;

use itertools::Itertools;
use maud::{Markup, html};

use super::markup::{Words, cases, marked, place, section};
use super::words::{ANSWERED, LABELLED, WHERE};
use super::{ERRORS_FILE, MOST_ROWS, matrix};
use crate::data::Annotation;
use crate::eval::trial::Trial;
use crate::eval::{Evaluation, Outcome};

/// Of one pair of labels, and of the right answers to one label.
const MOST_CONFUSED: usize = 50;
const MOST_RIGHT: usize = 10;

fn row(trial: &Trial) -> [Markup; 3] {
    let (gold, found) = (trial.marked(), &trial.found);
    let sentence = |own: &BTreeSet<Annotation>, other: &BTreeSet<Annotation>| {
        let marks = own.iter().map(|mark| {
            let name =
                [Some(&mark.entity), mark.role.as_ref(), mark.group.as_ref()].into_iter().flatten().join(".");
            (
                mark.span,
                [Some(&name), mark.value.as_ref()].into_iter().flatten().join("="),
                other.contains(mark),
            )
        });
        marked(&trial.gold.text, marks)
    };
    let is_other = trial.label().is_some_and(|label| label != trial.answer());
    let labelled = html! { (sentence(&gold, found)) small { (trial.label().unwrap_or_default()) } };
    let answered = html! {
        @if *found != gold { (sentence(found, &gold)) }
        small.wrong[is_other && !trial.fell_back()].fell_back[is_other && trial.fell_back()] {
            "→ " (trial.answer())
            @if let Some(guess) = trial.guess().filter(|_| trial.fell_back()) { " · " (guess) }
            " " (format!("{:.2}", trial.confidence()))
        }
    };
    let origin =
        html! { (place(&trial.gold.origin)) @if trial.is_learned { small { (Words("learned", "已学过")) } } };
    [labelled, answered, origin]
}

fn list(trials: Vec<&Trial>, most: usize, rest_in: Option<&str>) -> Markup {
    cases([LABELLED, ANSWERED, WHERE], trials.into_iter().map(row), most, rest_in)
}

fn surest_first<'a>(trials: impl Iterator<Item = &'a Trial>) -> Vec<&'a Trial> {
    trials.sorted_by(|a, b| b.confidence().total_cmp(&a.confidence())).collect()
}

impl Evaluation {
    pub(super) fn suspect_section(&self) -> Option<Markup> {
        let suspects = Some(self.suspects()).filter(|suspects| !suspects.is_empty())?;
        let lead = Words(
            "The rest of the data says, surest first, that these have another intent.",
            "按其余数据判断，这些例句属于别的意图；越靠前越有把握。",
        );
        Some(section(
            "mislabelled",
            Words("Likely mislabelled", "可能标错的例句"),
            lead,
            list(suspects, MOST_ROWS, None),
        ))
    }

    pub(super) fn sentence_section(&self) -> Option<Markup> {
        self.with_intents().next()?;
        let lists = matrix::lists(
            surest_first(self.with_intents()).into_iter(),
            |trial| [trial.label().unwrap_or_default(), trial.answer()],
            |[a, b], trials| match a == b {
                true => list(trials, MOST_RIGHT, None),
                false => list(trials, MOST_CONFUSED, Some(ERRORS_FILE)),
            },
        );
        let lead = Words(
            "By pair of intents: confusions, then fallbacks, then right intents.",
            "按意图成对列出：先是混淆的，再是兜底的，最后是意图正确的。",
        );
        Some(section("sentences", Words("Sentences", "句子"), lead, lists))
    }

    pub(super) fn entity_section(&self) -> Option<Markup> {
        let tallies = Some(self.entity_tallies()).filter(|tallies| !tallies.is_empty())?;
        let wrong =
            self.examples.iter().filter(|trial| trial.outcome() == Outcome::Wrong && trial.has_right_guess());
        let lead = Words(
            "The worst type first; then the sentences whose intent is right and whose entities are not.",
            "最差的类型在前；其后是意图正确、实体有误的句子。",
        );
        let inner = html! {
            (matrix::scores(Words("Type", "类型"), tallies))
            (list(surest_first(wrong), MOST_ROWS, Some(ERRORS_FILE)))
        };
        Some(section("entities", Words("Entities", "实体"), lead, inner))
    }
}
