//! The days of the week.

use jiff::civil::DateTime;

use super::choice::Choice;
use crate::quantities::cursor::Cursor;
use crate::quantities::grain::Grain;
use crate::quantities::number;

pub const WEEK: &str = "周|星期|礼拜";
/// From Monday, which is day 0.
pub const WEEKDAY_CODES: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];

pub fn is_working_day(day: DateTime) -> bool {
    day.weekday().to_monday_zero_offset() < 5
}

/// The (周四) of 明天(周四).
pub fn weekday_in_brackets(cursor: &mut Cursor) -> Option<()> {
    cursor.word("(").and_then(|()| named_weekday(cursor)).and_then(|_| cursor.word(")"))
}

pub fn named_weekday(cursor: &mut Cursor) -> Option<Choice> {
    cursor.word(WEEK).and_then(|()| in_week(cursor))
}

/// From Monday, which is day 0.
pub fn weekday(day: usize) -> Choice {
    Choice::day(move |monday| Grain::Day.add(monday, day as i64))
}

pub fn weekend() -> Choice {
    Choice::stretch(Grain::Week, Grain::Day, (5, None))
}

/// What follows 周: 三, 日, 末.
pub fn in_week(cursor: &mut Cursor) -> Option<Choice> {
    cursor.word("末|六日|六周日").map(|()| weekend()).or_else(|| cursor.attempt(day_of_week).map(weekday))
}

pub fn day_of_week(cursor: &mut Cursor) -> Option<usize> {
    let day = cursor.char(|c| {
        if matches!(c, '日' | '天') {
            Some(7)
        } else {
            number::digit(c).filter(|day| (1..=7).contains(day) && c != '两')
        }
    })?;
    // 下周天气 is next week's weather, and 下周一起 is "together next week", unless 从 began it.
    let is_word = match cursor.previous() {
        Some('天') => cursor.sees("气"),
        Some('一') => {
            cursor.sees("起|定|直|共") && !cursor.sees("起飞|起床|直飞|直达") && !cursor.has_passed('从')
        }
        _ => false,
    };
    (!is_word && !cursor.sees("次")).then_some(day as usize - 1)
}
