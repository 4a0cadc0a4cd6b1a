//! The report page: one file, with no script and no outside request.

mod charts;
mod facts;
mod markup;
mod matrix;
mod sentences;
mod threshold;
mod words;

use maud::{Markup, html};

use self::markup::{Words, cases, place, section};
use self::words::{LABELLED, WHERE};
use super::comparison::{Answer, CHANGES_FILE};
use super::rasa::ERRORS_FILE;
use super::{Change, Comparison, Evaluation};

/// The most rows in one list of sentences.
const MOST_ROWS: usize = 500;
/// The figures that add up to 100.
const HEADLINE: [&str; 3] = ["right", "fell_back", "wrong"];

impl Evaluation {
    pub fn to_html(&self, title: &str) -> String {
        self.page(title, None)
    }

    /// The page of the new model, led by how it differs from the old.
    pub fn to_html_with(&self, title: &str, comparison: &Comparison) -> String {
        self.page(title, Some(comparison))
    }

    fn page(&self, title: &str, comparison: Option<&Comparison>) -> String {
        let sections = [
            comparison.map(changes),
            self.suspect_section(),
            self.intent_section(),
            self.threshold_section(),
            self.confidence_section(),
            self.entity_section(),
            self.sentence_section(),
            self.relation_section(),
            self.event_section(),
        ];
        let body = html! { (self.headline()) @for section in sections.into_iter().flatten() { (section) } };
        markup::page(title, self.is_chinese, body)
    }

    fn headline(&self) -> Markup {
        let summary = self.summary();
        let (count, learned) = (summary.examples, summary.learned_examples);
        let method = if self.is_cross_validation {
            Words(
                format!("{count} training examples, each judged by a model that had not seen it."),
                format!("{count} 条训练例句，每条都由没见过它的模型作答。"),
            )
        } else {
            Words(format!("{count} test examples."), format!("{count} 条测试例句。"))
        };
        let rule = Words(
            " Figures are percentages. An answer is right only if its intent and all its entities are.",
            "数字均为百分比。意图和全部实体都对，才算答对。",
        );
        let tiles = |is_headline: bool| {
            html! {
                @for (&name, figure) in summary.figures.iter().filter(|(name, _)| HEADLINE.contains(name) == is_headline) {
                    div class=(name) { b { (format!("{figure:.1}")) } (words::figure(name)) }
                }
            }
        };
        html! {
            p { (method) (rule) }
            @if learned > 0 {
                p.notice {
                    (Words(
                        format!("The model was trained on {learned} of these examples, so the figures flatter it."),
                        format!("其中 {learned} 条例句模型已经学过，所以这些数字偏高。"),
                    ))
                }
            }
            @for doubt in &self.doubts { p.notice { (place(&doubt.origin)) " " (doubt.message) } }
            .figures.headline { (tiles(true)) }
            .figures { (tiles(false)) }
        }
    }

    fn intent_section(&self) -> Option<Markup> {
        self.with_intents().next()?;
        let lead = Words(
            "What the bot acts on. In the matrix, rows are labels, columns are answers, and a cell leads to its sentences.",
            "机器人实际执行的意图。矩阵的行是标注，列是回答；点击单元格可查看句子。",
        );
        let matrix = matrix::draw(Words("Intent", "意图"), &self.confusions(|trial| Some(trial.answer())));
        Some(section("intents", Words("Intents", "意图"), lead, matrix))
    }
}

fn changes(Comparison { fixed, broke, p_value, could_be_chance }: &Comparison) -> Markup {
    let (mended, broken) = (fixed.len(), broke.len());
    let chance = match could_be_chance {
        true => ("could be chance", "可能出于偶然"),
        false => ("is unlikely to be chance", "不太可能出于偶然"),
    };
    let lead = Words(
        format!("{mended} fixed, and {broken} broke. The difference {} (p = {p_value:.3}).", chance.0),
        format!("修好 {mended} 条，弄坏 {broken} 条。这一差别{}（p = {p_value:.3}）。", chance.1),
    );
    let answer = |age: Words, Answer { answer, outcome }: &Answer| {
        let (name, class) = words::outcome(*outcome);
        html! { bdi { (answer) } small class=(class) { (age) (name) } }
    };
    let row = |change: &Change| {
        let labelled = html! { bdi { (change.text) } small { (change.label) } };
        let (old, new) = (Words("before: ", "之前："), Words("now: ", "现在："));
        [labelled, answer(old, &change.old), answer(new, &change.new), place(&change.place)]
    };
    let headings = [LABELLED, Words("Old model", "旧模型"), Words("New model", "新模型"), WHERE];
    let inner = html! {
        @for (title, changes) in [(Words("Broke", "弄坏的"), broke), (Words("Fixed", "修好的"), fixed)] {
            @if !changes.is_empty() {
                h3 { (title) }
                (cases(headings, changes.iter().map(row), MOST_ROWS, Some(CHANGES_FILE)))
            }
        }
    };
    section("changes", Words("Against the old model", "与旧模型相比"), lead, inner)
}
