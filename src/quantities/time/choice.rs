use jiff::civil::DateTime;

use super::period::Period;
use crate::quantities::grain::Grain;

/// Picks something out of the week, month or year that starts at its argument.
pub struct Choice {
    pub pick: Box<dyn Fn(DateTime) -> Option<Period>>,
    /// The grain, if it picks one whole day, week or month.
    pub unit: Option<Grain>,
    /// The same choice in an RFC 5545 rule, if a rule can say it.
    pub rule: Option<String>,
}

impl Choice {
    pub fn new(unit: Option<Grain>, pick: impl Fn(DateTime) -> Option<Period> + 'static) -> Self {
        Self { pick: Box::new(pick), unit, rule: None }
    }

    /// The `grain` that `pick` points into.
    pub fn one(grain: Grain, pick: impl Fn(DateTime) -> Option<DateTime> + 'static) -> Self {
        Self::new(Some(grain), move |start| Period::point(pick(start)?, grain))
    }

    pub fn day(pick: impl Fn(DateTime) -> Option<DateTime> + 'static) -> Self {
        Self::one(Grain::Day, pick)
    }

    pub fn whole(grain: Grain) -> Self {
        Self::one(grain, Some)
    }

    /// Nothing, if there is no such month.
    pub fn month(month: i64) -> Self {
        Self::one(Grain::Month, move |start| start.with().month(month.try_into().ok()?).build().ok())
            .with_rule(format!("BYMONTH={month}"))
    }

    /// From the `from`th `grain` to the `to`th, or to the end of the `cycle`.
    pub fn stretch(cycle: Grain, grain: Grain, (from, to): (i64, Option<i64>)) -> Self {
        let end = move |start| to.map_or_else(|| cycle.add(start, 1), |to| grain.add(start, to));
        Self::new(None, move |start| Some(Period::interval(grain.add(start, from)?, end(start)?, grain)))
    }

    pub fn with_rule(self, rule: String) -> Self {
        Self { rule: Some(rule), ..self }
    }

    /// What `inner` picks out of what this picks.
    pub fn then(self, inner: Self) -> Self {
        let rule = self.rule.zip(inner.rule).map(|(outer, inner)| format!("{outer};{inner}"));
        Self { rule, ..Self::new(inner.unit, move |start| (inner.pick)((self.pick)(start)?.start)) }
    }
}
