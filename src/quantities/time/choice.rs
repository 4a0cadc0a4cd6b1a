use jiff::civil::DateTime;

use super::period::Period;
use crate::quantities::grain::Grain;

/// Picks something out of the week, month or year that starts at its argument.
pub struct Choice {
    pub pick: Box<dyn Fn(DateTime) -> Option<Period>>,
    pub is_day: bool,
}

impl Choice {
    pub fn day(pick: impl Fn(DateTime) -> Option<DateTime> + 'static) -> Self {
        Self { pick: Box::new(move |start| Period::point(pick(start)?, Grain::Day)), is_day: true }
    }

    pub fn whole(grain: Grain) -> Self {
        Self { pick: Box::new(move |start| Period::point(start, grain)), is_day: grain == Grain::Day }
    }

    /// From the `from`th `grain` to the `to`th, or to the end of the `cycle`.
    pub fn stretch(cycle: Grain, grain: Grain, (from, to): (i64, Option<i64>)) -> Self {
        let end = move |start| to.map_or_else(|| cycle.add(start, 1), |to| grain.add(start, to));
        Self {
            pick: Box::new(move |start| Some(Period::interval(grain.add(start, from)?, end(start)?, grain))),
            is_day: false,
        }
    }

    /// The same choice in the `index`th `grain` of something longer.
    pub fn inside(self, grain: Grain, index: i64) -> Self {
        Self { pick: Box::new(move |start| (self.pick)(grain.add(start, index)?)), ..self }
    }
}
