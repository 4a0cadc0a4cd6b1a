use jiff::civil::DateTime;
use jiff::{Span, ToSpan};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grain {
    Second,
    Minute,
    Hour,
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

impl Grain {
    pub fn name(self) -> &'static str {
        ["second", "minute", "hour", "day", "week", "month", "quarter", "year"][self as usize]
    }

    /// Months and years are taken at 30 and 365 days, as Duckling takes them.
    pub fn seconds(self) -> f64 {
        [1.0, 60.0, 3600.0, 86_400.0, 604_800.0, 2_592_000.0, 7_776_000.0, 31_536_000.0][self as usize]
    }

    /// The grain that a part of this one is told in, and how many of it this one is.
    pub fn finer(self) -> Option<(Self, f64)> {
        match self {
            Self::Second => None,
            Self::Minute => Some((Self::Second, 60.0)),
            Self::Hour => Some((Self::Minute, 60.0)),
            Self::Day => Some((Self::Hour, 24.0)),
            Self::Week => Some((Self::Day, 7.0)),
            Self::Month => Some((Self::Day, 30.0)),
            Self::Quarter => Some((Self::Month, 3.0)),
            Self::Year => Some((Self::Month, 12.0)),
        }
    }

    /// None if that is more than a calendar holds.
    pub fn times(self, count: i64) -> Option<Span> {
        let span = Span::new();
        match self {
            Self::Second => span.try_seconds(count),
            Self::Minute => span.try_minutes(count),
            Self::Hour => span.try_hours(count),
            Self::Day => span.try_days(count),
            Self::Week => span.try_weeks(count),
            Self::Month => span.try_months(count),
            Self::Quarter => span.try_months(count.checked_mul(3)?),
            Self::Year => span.try_years(count),
        }
        .ok()
    }

    pub fn add(self, moment: DateTime, count: i64) -> Option<DateTime> {
        moment.checked_add(self.times(count)?).ok()
    }

    /// The start of the second, the week or the year that `moment` is in. Weeks start on Monday.
    pub fn start_of(self, moment: DateTime) -> DateTime {
        let day = moment.date();
        let first = match self {
            Self::Second => return day.at(moment.hour(), moment.minute(), moment.second(), 0),
            Self::Minute => return day.at(moment.hour(), moment.minute(), 0, 0),
            Self::Hour => return day.at(moment.hour(), 0, 0, 0),
            Self::Day => day,
            Self::Week => day.saturating_sub(day.weekday().to_monday_zero_offset().days()),
            Self::Month => day.first_of_month(),
            Self::Quarter => day.first_of_month().saturating_sub(((day.month() - 1) % 3).months()),
            Self::Year => day.first_of_year(),
        };
        first.into()
    }
}
