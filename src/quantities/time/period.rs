use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde_json::{Map, Value, json};

use crate::quantities::grain::Grain;

/// A stretch of local time. The end is exclusive.
#[derive(Clone, Copy)]
pub struct Period {
    pub start: DateTime,
    pub end: DateTime,
    pub grain: Grain,
    shape: PeriodForm,
}

#[derive(Clone, Copy, PartialEq)]
enum PeriodForm {
    /// One of its grain: a day, a minute.
    Point,
    Interval,
    /// An interval of which both ends were said.
    Range,
    Before,
    Onward,
}

impl Period {
    pub fn point(moment: DateTime, grain: Grain) -> Option<Self> {
        let start = grain.start_of(moment);
        Some(Self { start, end: grain.add(start, 1)?, grain, shape: PeriodForm::Point })
    }

    pub fn interval(start: DateTime, end: DateTime, grain: Grain) -> Self {
        Self { start, end, grain, shape: PeriodForm::Interval }
    }

    /// As in Duckling, a range holds all of its last day or hour.
    pub fn through(self, last: Self) -> Self {
        let grain = self.grain.min(last.grain);
        let end = (last.shape == PeriodForm::Point && last.grain <= Grain::Hour)
            .then(|| grain.add(last.start, 1))
            .flatten();
        Self { start: self.start, end: end.unwrap_or(last.end), grain, shape: PeriodForm::Range }
    }

    pub fn before(self) -> Self {
        Self { shape: PeriodForm::Before, ..self }
    }

    pub fn onward(self) -> Self {
        Self { shape: PeriodForm::Onward, ..self }
    }

    pub fn is_day(&self) -> bool {
        self.shape == PeriodForm::Point && self.grain == Grain::Day
    }

    pub fn two_days(&self) -> Option<[Self; 2]> {
        let (first, second) = Self::point(self.start, Grain::Day)
            .and_then(|first| Some((first, Self::point(first.end, Grain::Day)?)))?;
        (second.end == self.end).then_some([first, second])
    }

    pub fn is_range(&self) -> bool {
        self.shape == PeriodForm::Range
    }

    fn to_json(self, zone: &TimeZone) -> Option<Value> {
        let edge = |moment: DateTime| {
            let zoned = moment.to_zoned_datetime(zone.clone()).ok().filter(|zoned| zoned.year() > 0)?;
            let written = format!("{:.3}", zoned.timestamp().display_with_offset(zoned.offset()));
            Some(json!({ "value": written, "grain": self.grain.name() }))
        };
        let mut value = match self.shape {
            PeriodForm::Point => edge(self.start)?,
            PeriodForm::Interval | PeriodForm::Range => {
                json!({ "to": edge(self.end)?, "from": edge(self.start)? })
            }
            PeriodForm::Before => json!({ "to": edge(self.start)? }),
            PeriodForm::Onward => json!({ "from": edge(self.start)? }),
        };
        value["type"] = if self.shape == PeriodForm::Point { "value" } else { "interval" }.into();
        Some(value)
    }
}

/// Duckling's resolution: the first reading, and all of them in `values`.
pub fn to_json(readings: &[Period], zone: &TimeZone) -> Option<Value> {
    let mut chosen = readings.first()?.to_json(zone)?;
    let others = readings[1..].iter().filter_map(|period| period.to_json(zone));
    let mut all =
        Map::from_iter([("values".to_owned(), std::iter::once(chosen.clone()).chain(others).collect())]);
    all.append(chosen.as_object_mut()?);
    Some(all.into())
}
