//! The report page: one file, with no script and no outside request.

mod charts;
mod markup;
mod matrix;

use std::collections::BTreeMap;

use itertools::Itertools;
use maud::{Markup, html};

use self::charts::Series;
use self::markup::{marked, section, table, text};
use super::labels::{Confusions, Tally, ratio};
use super::{Case, Evaluation};
use crate::data::Example;

/// The most rows in a list of mistakes; the JSON files have them all.
const MOST_ROWS: usize = 500;
const MOST_SUSPECTS: usize = 50;

fn percent(share: f64) -> Markup {
    text(format!("{:.1}", 100.0 * share))
}

fn scores(what: &str, tallies: BTreeMap<&str, Tally>) -> Markup {
    let worst_first = tallies.into_iter().sorted_by(|a, b| a.1.f1().total_cmp(&b.1.f1()));
    let rows = worst_first.map(|(label, tally)| {
        [
            text(label),
            text(tally.gold),
            percent(tally.precision()),
            percent(tally.recall()),
            percent(tally.f1()),
        ]
    });
    table("numbers", [what, "Examples", "Precision", "Recall", "F1"], rows)
}

fn confusions(what: &str, confusions: &Confusions) -> Markup {
    let commonest = confusions
        .mistakes()
        .into_iter()
        .take(15)
        .map(|(gold, found, count)| [text(gold), text(found), text(count)]);
    html! {
        (matrix::draw(confusions))
        .pair { (scores(what, confusions.tallies())) (table("", ["Is", "Taken for", "Times"], commonest)) }
    }
}

impl Evaluation {
    pub fn to_html(&self, title: &str) -> String {
        let summary = self.summary();
        let method = if self.is_cross_validation {
            "training examples, each judged by a model that had not seen it"
        } else {
            "test examples"
        };
        let body = html! {
            h1 { (title) }
            p { (summary.examples) " " (method) ". Figures are percentages, and a span counts only if it is exact." }
            .figures {
                @for (name, figure) in &summary.figures {
                    div class=(name) { b { (format!("{figure:.1}")) } (name.replace('_', " ").replace("f1", "F1")) }
                }
            }
            (self.intent_sections())
            (self.entity_section())
            (self.mistake_sections())
            (self.relation_section())
            (self.event_section())
        };
        markup::page(title, body)
    }

    fn intent_sections(&self) -> Markup {
        let (right, wrong): (Vec<_>, Vec<_>) = self.with_intents().partition(|case| case.has_right_intent());
        if right.is_empty() && wrong.is_empty() {
            return Markup::default();
        }
        let [right, wrong] =
            [right, wrong].map(|cases| cases.into_iter().map(Case::confidence).collect_vec());
        let under = |confidences: &[f32], threshold: f64| {
            ratio(
                confidences.iter().filter(|&&confidence| f64::from(confidence) < threshold).count(),
                confidences.len(),
            )
        };
        let curve = |confidences: &[f32]| {
            (0..100)
                .map(|step| f64::from(step) / 100.0)
                .map(|threshold| (threshold, under(confidences, threshold)))
                .collect()
        };
        let series = [
            Series { name: "mistakes caught", class: "wrong", points: curve(&wrong) },
            Series { name: "right answers lost", class: "right", points: curve(&right) },
        ];
        let steps = [0.1, 0.25, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9].map(|threshold| {
            [text(threshold), percent(under(&wrong, threshold)), percent(under(&right, threshold))]
        });
        let thresholds = html! {
            .pair {
                (charts::lines("fallback threshold", &series))
                (table("numbers", ["Threshold", "Mistakes caught", "Right answers lost"], steps.into_iter()))
            }
        };
        let sections = [
            section(
                "Intents",
                "Rows are true intents, and columns are predicted ones.",
                confusions("Intent", &self.intent_confusions()),
            ),
            section(
                "Confidence",
                "How sure the model was when it was right, and when it was wrong.",
                charts::histogram(&right, &wrong),
            ),
            section(
                "Fallback",
                "What each FallbackClassifier threshold would catch and cost on these examples.",
                thresholds,
            ),
        ];
        html! { @for section in sections { (section) } }
    }

    fn entity_section(&self) -> Markup {
        let tallies = self.entity_tallies();
        if tallies.is_empty() {
            Markup::default()
        } else {
            section("Entities", "The whole pipeline, worst type first.", scores("Type", tallies))
        }
    }

    fn mistake_sections(&self) -> Markup {
        let row = |case: &Case<Example>| {
            let (gold, found) = (case.gold_spans(), case.found_spans());
            let line = |intent: Option<&str>, own: &_, other: &std::collections::BTreeSet<_>| {
                let marks = std::collections::BTreeSet::iter(own)
                    .map(|mark: &(_, &str)| (mark.0, mark.1.to_owned(), other.contains(mark)));
                html! {
                    (marked(&case.gold.text, marks))
                    small.wrong[!case.has_right_intent()] { (intent.unwrap_or_default()) }
                }
            };
            let confidence = text(format!("{:.2}", case.confidence()));
            [
                line(case.gold.base_intent(), &gold, &found),
                line(case.predicted_name(), &found, &gold),
                confidence,
                html! { code { (case.gold.origin) } },
            ]
        };
        let list = |cases: &[&Case<Example>], most| {
            table(
                "cases",
                ["Labelled", "Predicted", "Confidence", "Where"],
                cases.iter().take(most).map(|case| row(case)),
            )
        };
        let mut wrong = self.examples.iter().filter(|case| !case.is_wholly_right()).collect_vec();
        wrong.sort_by(|a, b| {
            a.has_right_intent().cmp(&b.has_right_intent()).then(b.confidence().total_cmp(&a.confidence()))
        });
        let suspects = wrong.iter().copied().filter(|case| !case.has_right_intent()).collect_vec();

        let suspicion = "The rest of the data says, surest first, that these have another intent.";
        let count = format!("{} in all, wrong intents first. Spans that differ are red.", wrong.len());
        html! {
            @if self.is_cross_validation && !suspects.is_empty() {
                (section("Likely mislabelled", suspicion, list(&suspects, MOST_SUSPECTS)))
            }
            @if !wrong.is_empty() { (section("Mistakes", &count, list(&wrong, MOST_ROWS))) }
        }
    }

    fn relation_section(&self) -> Markup {
        if self.relations.is_empty() {
            return Markup::default();
        }
        let points =
            self.relation_curve().into_iter().map(|(_, tally)| (tally.recall(), tally.precision())).collect();
        let wrong = self
            .relations
            .iter()
            .filter(|case| case.predicted_name() != case.gold.relation)
            .take(MOST_ROWS)
            .map(|case| {
                let ends = case
                    .gold
                    .ends
                    .iter()
                    .zip(["head", "tail"])
                    .map(|((span, _), end)| (*span, end.to_owned(), true));
                [
                    marked(&case.gold.text, ends),
                    text(&case.gold.relation),
                    text(case.predicted_name()),
                    html! { code { (case.gold.origin) } },
                ]
            });
        let parts = [
            confusions("Relation", &self.relation_confusions()),
            charts::lines("recall", &[Series { name: "precision", class: "right", points }]),
            table("cases", ["Sentence", "Labelled", "Predicted", "Where"], wrong),
        ];
        section(
            "Relations",
            "The curve takes the surest relations first.",
            html! { @for part in parts { (part) } },
        )
    }

    fn event_section(&self) -> Markup {
        let wrong = self
            .events
            .iter()
            .map(|case| (case, case.marks()))
            .filter(|(_, [gold, found])| gold != found)
            .take(MOST_ROWS);
        let rows = wrong.map(|(case, [gold, found])| {
            let [labelled, predicted] = [(&gold, &found), (&found, &gold)].map(|(own, other)| {
                marked(
                    &case.gold.text,
                    own.iter()
                        .map(|mark| (mark.0, mark.2.unwrap_or(mark.1).to_owned(), other.contains(mark))),
                )
            });
            [labelled, predicted, html! { code { (case.gold.origin) } }]
        });
        if self.events.is_empty() {
            Markup::default()
        } else {
            section(
                "Events",
                "Sentences with a mistake.",
                table("cases", ["Labelled", "Predicted", "Where"], rows),
            )
        }
    }
}
