//! How sure the model was, and what each fallback threshold would do.

use itertools::Itertools;
use maud::{Markup, Render, html};

use super::charts::{self, Series};
use super::markup::{Words, percent, section, table};
use super::words::{self, FELL_BACK, RIGHT, WRONG};
use crate::eval::summary::thousandths;
use crate::eval::{Evaluation, Outcome};

const OFFERED: [f32; 9] = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];

impl Evaluation {
    fn shares_at(&self, threshold: f32) -> [f64; 3] {
        thousandths(self.examples.iter().map(|trial| trial.outcome_at(threshold)))
            .map(|share| share as f64 / 1000.0)
    }

    pub(super) fn threshold_section(&self) -> Option<Markup> {
        self.with_intents().next()?;
        let title = Words("Fallback threshold", "兜底阈值");
        let Some(rule) = self.examples.iter().find_map(|trial| trial.doc.fallback_rule) else {
            let lead = Words(
                "This pipeline acts on every guess. Add FallbackClassifier to see what each threshold would do.",
                "这条流水线对每个猜测都会执行。加入 FallbackClassifier，即可看到各个阈值的效果。",
            );
            return Some(section("threshold", title, lead, Markup::default()));
        };
        let steps =
            (0..=90).map(|step| (f64::from(step) / 100.0, self.shares_at(step as f32 / 100.0))).collect_vec();
        let series = [Outcome::Right, Outcome::FellBack, Outcome::Wrong].into_iter().enumerate().map(
            |(at, outcome)| {
                let (name, class) = words::outcome(outcome);
                Series {
                    name,
                    class,
                    points: steps.iter().map(|(threshold, shares)| (*threshold, shares[at])).collect(),
                }
            },
        );
        let rows =
            OFFERED.into_iter().chain([rule.threshold]).sorted_by(f32::total_cmp).dedup().map(|threshold| {
                let [right, fell_back, wrong] = self.shares_at(threshold).map(percent);
                let now = (threshold == rule.threshold).then(|| Words("now", "当前").render());
                [
                    html! { (threshold) @if let Some(now) = now { " " b.now { (now) } } },
                    right,
                    fell_back,
                    wrong,
                ]
            });
        let lead = Words(
            format!(
                "The headline at each threshold, with ambiguity_threshold at its present {}.",
                rule.least_lead
            ),
            format!("各个阈值下的主要指标；ambiguity_threshold 保持当前的 {}。", rule.least_lead),
        );
        let inner = html! {
            .pair {
                (charts::lines(Words("threshold", "阈值"), &series.collect_vec()))
                (table("numbers", [Words("Threshold", "阈值"), RIGHT, FELL_BACK, WRONG], rows))
            }
        };
        Some(section("threshold", title, lead, inner))
    }

    pub(super) fn confidence_section(&self) -> Option<Markup> {
        self.with_intents().next()?;
        let [right, wrong] = [true, false].map(|is_right| {
            let trials = self.with_intents().filter(|trial| trial.has_right_guess() == is_right);
            trials.map(|trial| trial.confidence()).collect_vec()
        });
        let lead = Words(
            "How sure the best guess was when it was right, and when it was wrong. Heights go by the square root.",
            "首选意图正确和错误时各有多大把握。高度按数量的平方根绘制。",
        );
        Some(section("confidence", Words("Confidence", "置信度"), lead, charts::histogram(&right, &wrong)))
    }
}
