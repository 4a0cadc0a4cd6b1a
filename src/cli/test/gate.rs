//! The flags that make a test fail a build.

use clap::{Args, ValueEnum};
use itertools::Itertools;

use crate::error::{Origin, Result, suggestion};
use crate::eval::{Comparison, Summary};

#[derive(Args)]
pub struct Gate {
    /// Exit with 1 under this percentage: of right answers, or of a named figure
    #[arg(long, value_name = "[FIGURE=]PERCENT", num_args = 1.., value_parser = floor)]
    fail_under: Vec<Limit>,
    /// Exit with 1 over this percentage: of wrong answers, or of a named figure
    #[arg(long, value_name = "[FIGURE=]PERCENT", num_args = 1.., value_parser = ceiling)]
    fail_over: Vec<Limit>,
    /// With two models, exit with 1 if the second is worse
    #[arg(long, value_name = "WHEN", num_args = 0..=1, require_equals = true, default_missing_value = "significant")]
    pub fail_on_regression: Option<Regression>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Regression {
    /// By more than chance would explain
    Significant,
    /// On any example
    Any,
}

#[derive(Clone)]
struct Limit {
    /// None is the first figure.
    figure: Option<String>,
    percent: f64,
}

/// Up to 1, a number is a share.
fn limit(text: &str) -> Result<Limit, String> {
    let (figure, number) = text.rsplit_once('=').map_or((None, text), |(name, number)| (Some(name), number));
    let number = number.trim_end_matches('%').parse().ok().filter(|number| (0.0..=100.0).contains(number));
    let number: f64 = number.ok_or("expected a percentage")?;
    let percent = if number <= 1.0 && !text.ends_with('%') { (1e5 * number).round() / 1e3 } else { number };
    Ok(Limit { figure: figure.map(str::to_owned), percent })
}

fn floor(text: &str) -> Result<Limit, String> {
    let floor = limit(text)?;
    match floor.figure.as_deref().filter(|name| Summary::COSTS.contains(name)) {
        Some(name) => Err(format!("less `{name}` is better; give it a ceiling with --fail-over")),
        None => Ok(floor),
    }
}

fn ceiling(text: &str) -> Result<Limit, String> {
    // As a share it would be a ceiling that nothing can pass.
    if text.rsplit('=').next().is_some_and(|number| number.parse() == Ok(1.0)) {
        return Err("write `1%` for one percent".to_owned());
    }
    let Limit { figure, percent } = limit(text)?;
    let figure = figure.unwrap_or_else(|| "wrong".to_owned());
    match Summary::COSTS.contains(&&*figure) {
        true => Ok(Limit { figure: Some(figure), percent }),
        false => Err(format!("a ceiling is for {}; use --fail-under", Summary::COSTS.join(", "))),
    }
}

impl Gate {
    /// Each limit that `summary` misses, in words.
    pub fn misses(&self, title: &str, Summary { figures, .. }: &Summary) -> Result<Vec<String>> {
        let floors = self.fail_under.iter().map(|limit| (limit, "under", f64::lt as fn(&f64, &f64) -> bool));
        let ceilings = self.fail_over.iter().map(|limit| (limit, "over", f64::gt as _));
        let outcomes = floors.chain(ceilings).map(|(Limit { figure, percent }, side, is_beyond)| {
            let found = figure.as_deref().map_or(figures.first(), |name| figures.get_key_value(name));
            let hint = || suggestion(figure.as_deref().unwrap_or_default(), figures.keys().copied());
            let (name, figure) = found.ok_or_else(|| {
                Origin::new(format!("--fail-{side}"))
                    .error(format!("this data gives no such figure{}", hint()))
            })?;
            Ok(is_beyond(figure, percent).then(|| format!("{title}: {name} is {figure}, {side} {percent}")))
        });
        outcomes.flatten_ok().collect()
    }

    pub fn regression(&self, comparison: &Comparison) -> Option<String> {
        let is_worse = match self.fail_on_regression? {
            Regression::Significant => comparison.is_regression(),
            Regression::Any => !comparison.broke.is_empty(),
        };
        is_worse.then(|| {
            format!("the new model broke {}, and fixed {}", comparison.broke.len(), comparison.fixed.len())
        })
    }
}
