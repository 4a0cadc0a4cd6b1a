//! Days that are told by their distance from another: 国庆节前一天, 中秋后的第一个周一.

use jiff::civil::DateTime;

use super::choice::Choice;
use super::nth;
use super::week::{self, WEEK, is_working_day};
use crate::quantities::cursor::Cursor;
use crate::quantities::duration::{Duration, duration};
use crate::quantities::grain::Grain;

/// The day that is `count` of those that `fit` away from `day`.
pub fn step(day: DateTime, count: i64, fits: impl Fn(DateTime) -> bool) -> Option<DateTime> {
    let skipped = count.unsigned_abs().checked_sub(1).filter(|&skipped| skipped < 1000)?;
    let days = std::iter::successors(Some(day), |&day| Grain::Day.add(day, count.signum()));
    days.skip(1).filter(|&day| fits(day)).nth(skipped as usize)
}

/// 三天后, 过三天, 三天前; the count is negative for the past.
pub fn offset(cursor: &mut Cursor) -> Option<Duration> {
    let says_after = cursor.skip("过|再过");
    let start = *cursor;
    let length @ Duration { count, grain, .. } = duration(cursor)?;
    // 2020年前 is before that year, and 3日前 before the third.
    let is_date = (grain == Grain::Year && count >= 1000.0)
        || (cursor.since(start).ends_with('日') && !length.counts_working_days && cursor.sees("前"));
    let sign = cursor
        .pick(&[("后|以后|之后|过后", 1.0), ("前|以前|之前", -1.0)])
        .or(says_after.then_some(1.0))
        .filter(|_| !is_date)?;
    Some(Duration { count: sign * count, ..length })
}

/// What follows a day, as a choice from that day.
pub fn read(cursor: &mut Cursor) -> Option<Choice> {
    cursor.skip("的");
    if let Some(days) = cursor.pick(&[("前夕|头一天|头天", -1), ("第二天|次日|翌日|隔天", 1)])
    {
        return Some(Choice::day(move |day| Grain::Day.add(day, days)));
    }
    let around = |cursor: &mut Cursor| {
        cursor
            .word("那|那个|那一|所在的")
            .and_then(|()| cursor.pick(&[(WEEK, Grain::Week), ("月", Grain::Month)]))
    };
    if let Some(grain) = cursor.attempt(around) {
        return Some(Choice::whole(grain));
    }
    let is_of = cursor.previous() == Some('的');
    if let Some(by) = cursor.attempt(|cursor| offset(cursor).filter(|by| is_of && by.grain >= Grain::Day)) {
        return Some(moved(by));
    }
    let sign = cursor.pick(&[("前|之前|以前|往前|往前推", -1), ("后|之后|以后|过后|往后|往后推", 1)])?;
    cursor.skip("的");
    cursor.attempt(|cursor| ranked(cursor, sign)).or_else(|| {
        // The 晚 of 前一晚 is left to be read as the part of the day.
        if cursor.sees("一晚") {
            cursor.skip("一");
            return Some(Choice::day(move |day| Grain::Day.add(day, sign)));
        }
        let by = duration(cursor).filter(|by| by.grain >= Grain::Day && !cursor.sees("内|之内|以内"))?;
        Some(moved(Duration { count: sign as f64 * by.count, ..by }))
    })
}

fn moved(by: Duration) -> Choice {
    let count = by.count as i64;
    Choice::day(move |day| {
        if by.counts_working_days { step(day, count, is_working_day) } else { by.grain.add(day, count) }
    })
}

fn ranked(cursor: &mut Cursor, sign: i64) -> Option<Choice> {
    let rank = cursor.pick(&[("那个|一个", 1)]).or_else(|| nth::rank(cursor))?;
    let count = sign * rank.abs();
    let falls_on = move |weekday: usize| {
        move |day| step(day, count, |day| day.weekday().to_monday_zero_offset() as usize == weekday)
    };
    if let Some(is_working) = cursor.pick(&[("天", false), ("工作日", true)]) {
        return Some(Choice::day(move |day| step(day, count, |day| !is_working || is_working_day(day))));
    }
    cursor.word(WEEK)?;
    if cursor.skip("末") {
        return Some(Choice::one(Grain::Week, falls_on(5)).then(week::weekend()));
    }
    week::day_of_week(cursor).map(|day| Choice::day(falls_on(day)))
}
