//! Parts of a week, month, quarter or year that are told by their order: 第三个周日, 最后一周, 前三个月.

use jiff::civil::DateTime;

use super::choice::Choice;
use super::period::Period;
use super::week::{self, WEEK, WEEKDAY_CODES, is_working_day};
use crate::quantities::cursor::Cursor;
use crate::quantities::grain::Grain;
use crate::quantities::number;

const UNITS: [(&str, Grain); 4] =
    [("天|日", Grain::Day), (WEEK, Grain::Week), ("月", Grain::Month), ("季度|季", Grain::Quarter)];

pub fn read(cursor: &mut Cursor, cycle: Grain) -> Option<Choice> {
    cursor.attempt(|cursor| one(cursor, cycle)).or_else(|| cursor.attempt(|cursor| few(cursor, cycle)))
}

/// The `nth` of the days that `fit`, from 1; or from the end of the cycle, if it is negative.
fn nth_day(cycle: Grain, start: DateTime, nth: i64, fits: impl Fn(DateTime) -> bool) -> Option<DateTime> {
    let end = cycle.add(start, 1)?;
    let first = if nth > 0 { start } else { Grain::Day.add(end, -1)? };
    std::iter::successors(Some(first), |&day| Grain::Day.add(day, nth.signum()))
        .take_while(|day| (start..end).contains(day))
        .filter(|&day| fits(day))
        .nth(nth.unsigned_abs().checked_sub(1)? as usize)
}

/// 第二个, 最后一个, 倒数第二个. From the end, it is negative.
pub fn rank(cursor: &mut Cursor) -> Option<i64> {
    let counted = |cursor: &mut Cursor| {
        let sign = cursor.pick(&[("第", 1), ("倒数第", -1)])?;
        Some(sign * i64::from(number::small(cursor)?))
    };
    let rank =
        cursor.pick(&[("最后一|最后1|最末一", -1), ("首|头一", 1)]).or_else(|| cursor.attempt(counted))?;
    cursor.skip("个");
    Some(rank)
}

fn one(cursor: &mut Cursor, cycle: Grain) -> Option<Choice> {
    let nth = rank(cursor)?;
    let falls_on = move |weekday: usize| {
        move |start| {
            nth_day(cycle, start, nth, |day| day.weekday().to_monday_zero_offset() as usize == weekday)
        }
    };
    if cursor.skip("工作日") {
        let rule = format!("BYDAY=MO,TU,WE,TH,FR;BYSETPOS={nth}");
        return Some(Choice::day(move |start| nth_day(cycle, start, nth, is_working_day)).with_rule(rule));
    }
    if cursor.skip("周末") {
        return Some(Choice::one(Grain::Week, falls_on(5)).then(week::weekend()));
    }
    if let Some(day) = cursor.attempt(|cursor| cursor.word(WEEK).and_then(|()| week::day_of_week(cursor))) {
        return Some(Choice::day(falls_on(day)).with_rule(format!("BYDAY={nth}{}", WEEKDAY_CODES[day])));
    }
    let unit = cursor.pick(&UNITS).filter(|&unit| unit < cycle)?;
    // As in Duckling, the first week and the last lie wholly inside.
    let marks_one = move |day: DateTime| match unit {
        Grain::Week if nth < 0 => day.weekday().to_monday_zero_offset() == 6,
        _ => unit.start_of(day) == day,
    };
    let choice = Choice::one(unit, move |start| nth_day(cycle, start, nth, marks_one));
    Some(match (cycle, unit) {
        (Grain::Month, Grain::Day) => choice.with_rule(format!("BYMONTHDAY={nth}")),
        _ => choice,
    })
}

fn few(cursor: &mut Cursor, cycle: Grain) -> Option<Choice> {
    let is_first = cursor.pick(&[("前|头|最初", true), ("后|最后|末", false)])?;
    let count = i64::from(number::small(cursor)?);
    cursor.skip("个");
    let (unit, count) = match cursor.pick(&UNITS).filter(|&unit| unit < cycle)? {
        Grain::Week => (Grain::Day, 7 * count),
        unit => (unit, count),
    };
    Some(Choice::new(None, move |start| {
        let end = cycle.add(start, 1)?;
        let (from, to) =
            if is_first { (start, unit.add(start, count)?) } else { (unit.add(end, -count)?, end) };
        (start <= from && from < to && to <= end).then(|| Period::interval(from, to, unit))
    }))
}
