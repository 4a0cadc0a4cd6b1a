use jiff::civil::DateTime;

use super::choice::Choice;
use super::period::Period;
use crate::quantities::grain::Grain;

/// A cycle, perhaps one turn of it, and a choice within the turn.
pub struct Dates {
    pub cycle: Grain,
    /// The start of the one turn that is meant, if the text says which.
    fixed: Option<DateTime>,
    pub choice: Choice,
}

impl Dates {
    pub fn every(cycle: Grain, choice: Choice) -> Self {
        Self { cycle, fixed: None, choice }
    }

    /// A choice from the turn that `moment` is in.
    pub fn at(moment: DateTime, cycle: Grain, choice: Choice) -> Self {
        Self { cycle, fixed: Some(cycle.start_of(moment)), choice }
    }

    pub fn in_year(year: i16, choice: Choice) -> Option<Self> {
        Some(Self::at(DateTime::new(year, 1, 1, 0, 0, 0, 0).ok()?, Grain::Year, choice))
    }

    /// The day or the year that is `count` after the present one.
    pub fn shifted(now: DateTime, grain: Grain, count: i64) -> Option<Self> {
        Some(Self::at(grain.add(grain.start_of(now), count)?, grain, Choice::whole(grain)))
    }

    pub fn is_fixed(&self) -> bool {
        self.fixed.is_some()
    }

    pub fn is_weekday(&self) -> bool {
        self.cycle == Grain::Week && self.choice.unit == Some(Grain::Day)
    }

    /// The dates in the turn that is `count` after the one of `moment`. Fixed ones have turn 0 alone.
    pub fn turn(&self, moment: DateTime, count: i64) -> Option<Period> {
        (self.choice.pick)(match self.fixed {
            Some(start) => (count == 0).then_some(start)?,
            None => self.cycle.add(self.cycle.start_of(moment), count)?,
        })
    }
}
