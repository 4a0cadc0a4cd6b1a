//! Dates in figures: 2027-03-10, 20270310, 2027/3, 3/15.

use std::ops::RangeInclusive;

use super::choice::Choice;
use super::clock;
use super::dates::Dates;
use crate::discourse::pattern;
use crate::quantities::cursor::Cursor;
use crate::quantities::grain::Grain;
use crate::quantities::number;

pub fn read(cursor: &mut Cursor) -> Option<Dates> {
    cursor.peek().filter(char::is_ascii_digit)?;
    [with_year, run_together, without_year].into_iter().find_map(|form| cursor.attempt(form))
}

fn field(cursor: &mut Cursor, lengths: RangeInclusive<usize>) -> Option<i16> {
    Some(cursor.take_while(|c| c.is_ascii_digit()))
        .filter(|digits| lengths.contains(&digits.len()))?
        .parse()
        .ok()
}

fn day(month: i16, day: i16) -> Choice {
    Choice::day(move |start| start.with().month(month as i8).day(day as i8).build().ok())
}

fn with_year(cursor: &mut Cursor) -> Option<Dates> {
    let year = field(cursor, 4..=4).filter(|year| (1000..=2999).contains(year))?;
    let is_decimal = cursor.sees(".");
    let mut next = || cursor.attempt(|cursor| cursor.word("-|/|.").and_then(|()| field(cursor, 1..=2)));
    let choice = match (next()?, next()) {
        (month, Some(of_month)) => day(month, of_month),
        (month @ 1..=12, None) if !is_decimal && year >= 1900 => Choice::month(month.into()),
        _ => return None,
    };
    cursor.skip("日|号");
    Dates::in_year(year, choice)
}

fn run_together(cursor: &mut Cursor) -> Option<Dates> {
    let is_code = pattern!("(?:号|码|话|id|qq)[是为: ]*$|[a-z]$").is_match(cursor.clause_before());
    let digits =
        Some(cursor.take_while(|c| c.is_ascii_digit())).filter(|digits| digits.len() == 8 && !is_code)?;
    let date = jiff::civil::Date::strptime("%Y%m%d", digits)
        .ok()
        .filter(|date| (1900..2100).contains(&date.year()))?;
    (!number::counts_something(*cursor))
        .then(|| Dates::in_year(date.year(), day(date.month().into(), date.day().into())))?
}

/// The same figures may be a fraction, a range or a decimal, so something must speak for a date.
fn without_year(cursor: &mut Cursor) -> Option<Dates> {
    let start = *cursor;
    let month = field(cursor, 1..=2).filter(|month| (1..=12).contains(month))?;
    let mark = cursor.char(|c| "/-.".contains(c).then_some(c))?;
    let is_padded = start.rest().starts_with('0') || mark != '.' && cursor.rest().starts_with('0');
    let of_month = field(cursor, 1..=2).filter(|day| (1..=31).contains(day))?;
    let is_marked = cursor.skip("号|日");
    let has_time = { *cursor }.attempt(|cursor| clock::time_of_day(cursor, false)).is_some();
    let is_date = match mark {
        _ if !is_marked && !has_time && (number::counts_something(*cursor) || cursor.sees("/|%")) => false,
        '/' => {
            let is_dated = cursor.sees("那天|当天|前|之前|以前|之后|以后|到|至|-|~|出发|入住|开始|起");
            is_marked || has_time || is_padded || is_dated || month >= of_month || of_month > 10
        }
        // 3-15号 is a range of days.
        '-' => is_padded || has_time && !is_marked,
        _ => is_marked || has_time || cursor.sees("那天|当天"),
    };
    is_date.then(|| Dates::every(Grain::Year, day(month, of_month)))
}
