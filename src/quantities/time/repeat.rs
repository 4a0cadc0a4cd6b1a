//! Times that come round again, and their RFC 5545 rules.

use itertools::Itertools;

use super::choice::Choice;
use super::clock::{self, TimeOfDay};
use super::date;
use super::dates::Dates;
use super::period::Period;
use super::week::{self, WEEK, WEEKDAY_CODES};
use crate::quantities::cursor::Cursor;
use crate::quantities::grain::Grain;
use crate::quantities::number::RANGE_WORDS;

pub const DAILY: &str = "FREQ=DAILY";

/// The days, their time, and the days' part of the rule if a rule can say it.
pub fn read(cursor: &mut Cursor) -> Option<(Dates, Option<TimeOfDay>, Option<String>)> {
    let daily =
        |time| Some((Dates::every(Grain::Day, Choice::whole(Grain::Day)), Some(time), Some(DAILY.into())));
    if let Some(part) = cursor.pick(&[("每晚|每夜", clock::EVENING), ("每早", clock::MORNING)]) {
        return daily(clock::within(cursor, part))
            .filter(|(_, time, _)| time.as_ref().is_some_and(TimeOfDay::is_exact));
    }
    if cursor.skip("每天|每日|每一天|天天") {
        return daily(clock::after_date(cursor)?);
    }
    let says_every = cursor.skip("每|每个|每逢|逢");
    if let Some(days) = cursor.attempt(weekdays) {
        let is_named = matches!(cursor.previous(), Some('日')) && days == [0, 1, 2, 3, 4];
        let is_weekend = cursor.previous() == Some('末');
        let time = cursor.attempt(|cursor| {
            cursor.skip("每天");
            clock::after_date(cursor)
        });
        // With no time, 周一到周五 is a range.
        (says_every || is_named || days.len() > 1 && time.is_some()).then_some(())?;
        let rule = format!("FREQ=WEEKLY;BYDAY={}", days.iter().map(|&day| WEEKDAY_CODES[day]).join(","));
        let dates = match *days {
            _ if is_weekend && time.is_none() => Dates::every(Grain::Week, week::weekend()),
            [day] => Dates::every(Grain::Week, week::weekday(day)),
            _ => Dates::every(Grain::Day, on(days)),
        };
        return Some((dates, time, (says_every || !is_weekend).then_some(rule)));
    }
    let (cycle, frequency) = says_every
        .then(|| cursor.pick(&[("月", (Grain::Month, "MONTHLY")), ("年", (Grain::Year, "YEARLY"))]))??;
    let choice = date::within(cursor, cycle)?;
    let rule = choice.rule.as_ref().map(|days| format!("FREQ={frequency};{days}"));
    Some((Dates::every(cycle, choice), cursor.attempt(clock::after_date), rule))
}

fn on(days: Vec<usize>) -> Choice {
    let is_one = move |day: &Period| days.contains(&(day.start.weekday().to_monday_zero_offset() as usize));
    Choice::new(Some(Grain::Day), move |start| Period::point(start, Grain::Day).filter(&is_one))
}

/// 工作日, 周末, 周一到周五, 周一三五, 周二和周四.
fn weekdays(cursor: &mut Cursor) -> Option<Vec<usize>> {
    if cursor.skip("工作日") {
        return Some((0..5).collect());
    }
    cursor.word(WEEK)?;
    if cursor.skip("末|周末") {
        return Some(vec![5, 6]);
    }
    cursor.skip("的");
    cursor.skip(WEEK);
    let mut days = vec![week::day_of_week(cursor)?];
    let another = |cursor: &mut Cursor| {
        let is_range = cursor.skip(RANGE_WORDS);
        cursor.skip("、|和|跟|及");
        cursor.skip(WEEK);
        // The 三 of 周一三点 is an hour.
        week::day_of_week(cursor).filter(|_| !cursor.sees("点|时|:|十|0|1|2|个")).map(|day| (is_range, day))
    };
    while let Some((is_range, day)) = cursor.attempt(another) {
        let last = *days.last()?;
        let first = if is_range { last + 1 } else { day + 7 * usize::from(day <= last) };
        days.extend((first..=day + 7 * usize::from(day <= last)).map(|day| day % 7));
    }
    Some(days.into_iter().unique().collect())
}
