//! Times that are told by their distance from now.

use jiff::ZonedDateTime;
use jiff::civil::DateTime;

use super::date;
use super::dates::Dates;
use super::period::Period;
use super::shift::{offset, step};
use super::week::is_working_day;
use crate::quantities::cursor::Cursor;
use crate::quantities::duration::{Duration, duration};
use crate::quantities::grain::Grain;

/// By the clock in hours and less, and by the calendar otherwise, so that summer time comes out right.
fn shift(now: &ZonedDateTime, Duration { count, grain, counts_working_days }: Duration) -> Option<DateTime> {
    if counts_working_days {
        return step(now.datetime(), count as i64, is_working_day);
    }
    Some(now.checked_add(grain.times(count as i64)?).ok()?.datetime())
}

/// A day that is some days, weeks, months or years away.
pub fn dates(cursor: &mut Cursor, now: &ZonedDateTime) -> Option<Dates> {
    let offset = offset(cursor).filter(|offset| offset.grain >= Grain::Day)?;
    // 两周后的周五
    let inner = cursor.attempt(|cursor| {
        (offset.grain > Grain::Day && cursor.sees("的")).then(|| date::within(cursor, offset.grain))?
    });
    if let Some(choice) = inner {
        return Some(Dates::at(shift(now, offset)?, offset.grain, choice));
    }
    cursor.skip("的今天");
    Dates::shifted(shift(now, offset)?, Grain::Day, 0)
}

pub fn period(cursor: &mut Cursor, now: &ZonedDateTime) -> Option<Period> {
    let moment = |cursor: &mut Cursor| {
        let offset = offset(cursor).filter(|offset| offset.grain < Grain::Day)?;
        // Half an hour is 30 minutes, and is as rough as an hour.
        let is_rough = offset.grain == Grain::Hour;
        Period::point(shift(now, offset)?, if is_rough { Grain::Minute } else { Grain::Second })
    };
    // 最近三天 are the three before today, as in Duckling.
    let cycles = |cursor: &mut Cursor| {
        let is_ahead = cursor
            .pick(&[("未来|接下来|今后|接下来的|未来的", true), ("最近|近|过去|过去的|最近的", false)])?;
        let Duration { count, grain, .. } = duration(cursor)?;
        let (grain, count) = if grain == Grain::Week {
            (Grain::Day, 7 * count as i32 as i64)
        } else {
            (grain, count as i32 as i64)
        };
        let edge = |count| grain.add(grain.start_of(now.datetime()), count);
        let (from, to) = if is_ahead { (1, count + 1) } else { (-count, 0) };
        Some(Period::interval(edge(from)?, edge(to)?, grain))
    };
    let within = |cursor: &mut Cursor| {
        let length = duration(cursor).filter(|_| cursor.skip("内|之内|以内"))?;
        Some(Period::interval(
            Grain::Second.start_of(now.datetime()),
            Grain::Second.start_of(shift(now, length)?),
            Grain::Second,
        ))
    };
    let same_time = |cursor: &mut Cursor| {
        let days = cursor.pick(&[("明天", 1), ("后天", 2), ("昨天", -1), ("前天", -2)])?;
        cursor.skip("的");
        cursor.word("这个时候|这个时间|这时候|这个点|此时")?;
        Period::point(Grain::Day.add(now.datetime(), days)?, Grain::Minute)
    };
    let present =
        cursor.word("现在|此刻|此时|而家|依家").and_then(|()| Period::point(now.datetime(), Grain::Second));
    present
        .or_else(|| cursor.attempt(moment))
        .or_else(|| cursor.attempt(cycles))
        .or_else(|| cursor.attempt(within))
        .or_else(|| cursor.attempt(same_time))
}
