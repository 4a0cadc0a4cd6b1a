//! Some days, a time of day, or both; and the moments that they can mean.

use itertools::Itertools;
use jiff::ZonedDateTime;
use jiff::civil::DateTime;

use super::clock::{self, Dial, TimeOfDay};
use super::dates::Dates;
use super::period::Period;
use super::{date, relative, repeat, week};
use crate::doc::Prefer;
use crate::quantities::cursor::Cursor;
use crate::quantities::grain::Grain;

/// Duckling gives as many.
const READINGS_AHEAD: usize = 3;
/// The turns of a cycle that are searched. Leap days and leap months take years to come.
const TURNS: i64 = 20;

/// Words that name a day and a part of it at once, with the day's distance from today.
const DAY_AND_PART: [(&str, (i64, clock::Part)); 7] = [
    ("今晚|今夜", (0, clock::EVENING)),
    ("明晚|听晚", (1, clock::EVENING)),
    ("昨晚|昨夜|琴晚|寻晚|噚晚|㖊晚", (-1, clock::EVENING)),
    ("前晚", (-2, clock::EVENING)),
    ("今早|今晨|今朝|今朝早", (0, clock::MORNING)),
    ("明早|明晨|听朝|听朝早", (1, clock::MORNING)),
    ("昨早|昨晨", (-1, clock::MORNING)),
];

pub struct When {
    pub dates: Option<Dates>,
    time: Option<TimeOfDay>,
    /// The days' part of an RFC 5545 rule.
    rule: Option<String>,
    ends_range: bool,
}

impl When {
    pub fn read(cursor: &mut Cursor, now: &ZonedDateTime, ends_range: bool) -> Option<Self> {
        let when = |dates, time, rule| Self { dates, time, rule, ends_range };
        if let Some((days, part)) = cursor.pick(&DAY_AND_PART) {
            let time = clock::within(cursor, part);
            return Some(when(Dates::shifted(now.datetime(), Grain::Day, days), Some(time), None));
        }
        if ends_range && cursor.attempt(until_now).is_some() {
            return Some(when(Dates::shifted(now.datetime(), Grain::Day, 0), None, None));
        }
        if let Some((dates, time, rule)) = cursor.attempt(repeat::read) {
            return Some(when(Some(dates), time, rule));
        }
        let dates = cursor
            .attempt(|cursor| relative::dates(cursor, now))
            .or_else(|| cursor.attempt(|cursor| date::dates(cursor, now.datetime())));
        let time = match &dates {
            Some(_) => cursor.attempt(|cursor| {
                cursor.attempt(week::weekday_in_brackets);
                clock::after_date(cursor)
            }),
            None => Some(cursor.attempt(|cursor| clock::time_of_day(cursor, ends_range))?),
        };
        Some(when(dates, time, None))
    }

    pub fn repeats(&self) -> bool {
        self.rule.is_some()
    }

    pub fn is_plain_date(&self) -> bool {
        self.time.is_none() && self.dates.as_ref().is_some_and(|dates| !dates.is_weekday())
    }

    /// The whole rule, given one time that follows it.
    pub fn rule(&self, time: Period) -> Option<String> {
        let days = self.rule.clone()?;
        let Some(clock) = self.time.as_ref().filter(|clock| clock.is_exact()) else { return Some(days) };
        // Friday night at twelve falls on a day that the rule does not name.
        (days == repeat::DAILY || !clock.is_past_midnight()).then(|| {
            format!("{days};BYHOUR={};BYMINUTE={};BYSECOND=0", time.start.hour(), time.start.minute())
        })
    }

    /// The times in each of `turns`, counted from the one that `from` is in.
    fn times(&self, from: DateTime, turns: impl Iterator<Item = i64>) -> impl Iterator<Item = Vec<Period>> {
        let may_be_today = !self.repeats() && self.dates.as_ref().is_none_or(Dates::is_fixed);
        let day = move |turn| match &self.dates {
            Some(dates) => dates.turn(from, turn),
            None => Period::point(Grain::Day.add(from, turn)?, Grain::Day),
        };
        // A time of day may be on either day of a weekend.
        let days = turns
            .filter_map(day)
            .flat_map(|period| self.time.as_ref().and(period.two_days()).map_or(vec![period], Vec::from));
        days.map(move |day| match &self.time {
            None => vec![day],
            // 下周的下午 is no one time.
            Some(_) if !day.is_day() => Vec::new(),
            Some(time) if self.ends_range && day.start <= from => time.on(day.start, Dial::Either),
            Some(time) if may_be_today && day.start.date() == from.date() => time.on(day.start, Dial::Waking),
            Some(time) => time.on(day.start, Dial::Usual),
        })
    }

    /// As in Duckling, 周三 said on a Wednesday is a week away.
    fn is_today(&self, period: &Period, from: DateTime) -> bool {
        let is_weekday = self.dates.as_ref().is_some_and(|dates| dates.is_weekday() && !dates.is_fixed());
        is_weekday && self.time.is_none() && period.start.date() == from.date()
    }

    fn ahead(&self, from: DateTime) -> impl Iterator<Item = Period> {
        let is_exact = self.time.as_ref().is_some_and(TimeOfDay::is_exact);
        self.times(from, -1..TURNS).flatten().filter(move |period| {
            let is_ahead =
                if is_exact { period.start >= Grain::Minute.start_of(from) } else { period.end > from };
            is_ahead && !self.is_today(period, from)
        })
    }

    /// The latest such time that has begun by `from`.
    pub fn last(&self, from: DateTime) -> Option<Period> {
        let mut times = (-TURNS..=1)
            .rev()
            .flat_map(|turn| self.times(from, turn..turn + 1).flatten().collect_vec().into_iter().rev());
        times.find(|period| period.start <= from && !self.is_today(period, from))
    }

    /// The first such time that is not over at `from`; or, if it names a past day, that day's.
    pub fn next(&self, from: DateTime) -> Option<Period> {
        self.ahead(from).next().or_else(|| self.last(from))
    }

    /// The reading that is preferred, and then the others.
    pub fn readings(&self, from: DateTime, prefer: Prefer) -> Vec<Period> {
        let (ahead, last) = (self.ahead(from).take(READINGS_AHEAD).collect_vec(), self.last(from));
        let looks_back = match (prefer, last, ahead.first()) {
            (Prefer::Nearest, Some(last), Some(next)) => {
                from.duration_since(last.end) < next.start.duration_since(from)
            }
            _ => prefer == Prefer::Past,
        };
        let day = self.dates.as_ref().filter(|dates| dates.is_fixed()).and_then(|dates| dates.turn(from, 0));
        let other_hours = day.filter(Period::is_day).zip(self.time.as_ref());
        let other_hours = other_hours.map_or_default(|(day, time)| time.on(day.start, Dial::Either));
        let first = last.filter(|_| looks_back);
        let all = first.into_iter().chain(ahead).chain(last.filter(|_| !self.repeats())).chain(other_hours);
        all.unique_by(|period| period.start).collect()
    }
}

/// The end of 周一到现在 or 去年至今.
fn until_now(cursor: &mut Cursor) -> Option<()> {
    cursor.word("现在|如今|今").and(cursor.not("天|日|儿|年|个"))
}
