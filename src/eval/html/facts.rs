//! The sections on relations and events.

use itertools::Itertools;
use maud::{Markup, html};

use super::charts::{self, Series};
use super::markup::{Words, cases, marked, place, section, text};
use super::words::{ANSWERED, LABELLED, SENTENCE, WHERE};
use super::{ERRORS_FILE, MOST_ROWS, matrix};
use crate::data::RelationExample;
use crate::eval::{Case, Evaluation};

/// Of one pair of relations.
const MOST_OF_A_PAIR: usize = 20;

impl Evaluation {
    pub(super) fn relation_section(&self) -> Option<Markup> {
        self.relations.first()?;
        let points =
            self.relation_curve().into_iter().map(|(_, tally)| (tally.recall(), tally.precision())).collect();
        let answers = self.relations.iter().map(Case::predicted_name).collect_vec();
        let row = |(case, answer): (&Case<RelationExample>, &String)| {
            let ends = case
                .gold
                .ends
                .iter()
                .zip(["head", "tail"])
                .map(|((span, _), end)| (*span, end.to_owned(), true));
            [marked(&case.gold.text, ends), text(&case.gold.relation), text(answer), place(&case.gold.origin)]
        };
        let lists = matrix::lists(
            self.relations.iter().zip(&answers),
            |&(case, answer)| [&case.gold.relation, answer],
            |[a, b], items| {
                let (headings, rows) = ([SENTENCE, LABELLED, ANSWERED, WHERE], items.into_iter().map(row));
                cases(headings, rows, MOST_OF_A_PAIR, (a != b).then_some(ERRORS_FILE))
            },
        );
        let curve = Series { name: Words("precision", "精确率"), class: "right", points };
        let inner = html! {
            (matrix::draw(Words("Relation", "关系"), &self.relation_confusions()))
            (charts::lines(Words("recall", "召回率"), &[curve]))
            (lists)
        };
        let lead = Words("The curve takes the surest relations first.", "曲线从最有把握的关系算起。");
        Some(section("relations", Words("Relations", "关系"), lead, inner))
    }

    pub(super) fn event_section(&self) -> Option<Markup> {
        self.events.first()?;
        let wrong =
            self.events.iter().map(|case| (case, case.marks())).filter(|(_, [gold, found])| gold != found);
        let rows = wrong.collect_vec().into_iter().map(|(case, [gold, found])| {
            let [labelled, answered] = [(&gold, &found), (&found, &gold)].map(|(own, other)| {
                let marks = own
                    .iter()
                    .map(|mark| (mark.0, mark.2.unwrap_or(mark.1).to_owned(), other.contains(mark)));
                marked(&case.gold.text, marks)
            });
            [labelled, answered, place(&case.gold.origin)]
        });
        let (lead, headings) =
            (Words("Sentences with a mistake.", "有错误的句子。"), [LABELLED, ANSWERED, WHERE]);
        Some(section(
            "events",
            Words("Events", "事件"),
            lead,
            cases(headings, rows, MOST_ROWS, Some(ERRORS_FILE)),
        ))
    }
}
