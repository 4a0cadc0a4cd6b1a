//! Points in time, intervals and repeats.

mod choice;
mod clock;
mod date;
mod dates;
mod figures;
mod holiday;
mod neighbours;
mod nth;
mod period;
mod relative;
mod repeat;
mod shift;
mod tense;
mod week;
mod when;

use jiff::civil::DateTime;

use self::dates::Dates;
pub use self::period::Period;
use self::when::When;
use super::cursor::Cursor;
use super::duration::duration;
use super::grain::Grain;
use super::number::RANGE_WORDS;
use super::{Reading, Viewpoint};
use crate::doc::Prefer;

/// The time that was read last, and the place just after it.
pub type Earlier<'a> = Option<(Period, Cursor<'a>)>;

pub fn read(cursor: &mut Cursor, view: &Viewpoint, earlier: Earlier) -> Option<Reading> {
    let says_from = cursor.skip("从|由");
    let start = *cursor;
    let (mut readings, rule) = match cursor.attempt(|cursor| relative::period(cursor, &view.now)) {
        Some(period) => (vec![period], None),
        None => named(cursor, view, earlier)?,
    };
    // 从 is part of a range, and of nothing else.
    if says_from && !readings.first().is_some_and(Period::is_range) {
        return None;
    }
    if let Some(open) = open_end(cursor, readings.first()) {
        readings = readings.into_iter().filter_map(open).collect();
    }
    if neighbours::change_meaning(start, cursor) {
        return Some(Reading::Impossible);
    }
    let Some((mut value, &chosen)) = period::to_json(&readings, view.now.time_zone()).zip(readings.first())
    else {
        return Some(Reading::Impossible);
    };
    if let Some(rule) = rule {
        value["rrule"] = rule.into();
    }
    Some(Reading::Time(value, chosen))
}

/// What a date, a time of day or a range of them can mean, the likeliest first; and its rule, if it repeats.
fn named(cursor: &mut Cursor, view: &Viewpoint, earlier: Earlier) -> Option<(Vec<Period>, Option<String>)> {
    let (start, now) = (*cursor, view.now.datetime());
    let mut when = When::read(cursor, &view.now, false)?;
    let before_range = *cursor;
    let end = cursor.attempt(|cursor| {
        cursor.word(RANGE_WORDS)?;
        let end = When::read(cursor, &view.now, true)?;
        cursor.skip("之间|为止");
        Some(end)
    });
    let mut from = now;
    let mut prefer =
        if when.repeats() { Prefer::Future } else { tense::of(start, *cursor).unwrap_or(view.prefer) };
    if let Some((earlier, after)) = earlier {
        let gap = start.since(after).trim();
        if matches!(gap, "和" | "跟" | "与" | "及" | "或" | "或者" | "还是" | "、") {
            // The 周四 of 下周二或周四 is in that week too.
            (from, prefer) = (earlier.start, Prefer::Future);
        } else if earlier.is_day() && earlier.start > now && start.clause_before().len() > gap.len() {
            // The 三点 of 明天的会改到三点 is tomorrow's.
            when.dates = when.dates.or_else(|| Dates::shifted(earlier.start, Grain::Day, 0));
        }
    }
    let readings = when.readings(from, prefer);
    let Some(&first) = readings.first() else { return Some((readings, None)) };
    let rule = when.rule(first);
    match end.map(|end| range(&when, first, &end, from)) {
        Some(Some(range)) if range.end <= range.start => *cursor = before_range,
        Some(range) => return Some((range.into_iter().collect(), rule)),
        None => {}
    }
    Some((readings, rule))
}

fn range(start: &When, first: Period, end: &When, now: DateTime) -> Option<Period> {
    let through = |first: Period| Some(first.through(end.next(first.start)?));
    let begun = start.last(now);
    // Said on the 10th, 8号到12号 is the range that is under way, and 周一到今天 ends today.
    let under_way = begun.filter(|_| start.is_plain_date()).and_then(through);
    let under_way = under_way.filter(|range| now < range.end && range.end <= first.start);
    under_way.or_else(|| {
        let range = through(first)?;
        Some(begun.filter(|_| range.end <= range.start).and_then(through).unwrap_or(range))
    })
}

/// 之前 or 以后; or, after a clock time, 前十分钟.
fn open_end(cursor: &mut Cursor, period: Option<&Period>) -> Option<Box<dyn Fn(Period) -> Option<Period>>> {
    let is_clock = period?.grain <= Grain::Hour;
    let moved = cursor.attempt(|cursor| {
        cursor.skip("的");
        let sign = cursor.pick(&[("前|之前", -1.0), ("后|之后", 1.0)])?;
        let by = duration(cursor).filter(|by| is_clock && by.grain <= Grain::Hour && !cursor.sees("内"))?;
        Some((by.grain, (sign * by.count) as i64))
    });
    if let Some((grain, count)) = moved {
        return Some(Box::new(move |time| {
            Period::point(grain.add(time.start, count)?, grain.min(time.grain))
        }));
    }
    cursor.not("前天|前往|前台|前面|前去|前排|前夕|前后|前门|前三|前十|前端|前任|后天|后台|后面")?;
    // After a day, a lone 后 may well be the start of the next word.
    let is_after =
        is_clock || !cursor.sees("后悔|后续|后来|后勤|后门|后排|后备|后端|后果|后期|后海|后厨|后半");
    (is_clock || !cursor.sees("前来")).then_some(())?;
    let after = if is_after { "之后|以后|以来|后|过后" } else { "之后|以后" };
    let open: fn(Period) -> Period =
        cursor.pick(&[("之前|以前|前", Period::before as _), (after, Period::onward as _)])?;
    Some(Box::new(move |period| Some(open(period))))
}
