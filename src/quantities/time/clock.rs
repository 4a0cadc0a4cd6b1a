//! Parts of the day, and clock times.

use jiff::civil::DateTime;

use super::period::Period;
use crate::discourse::pattern;
use crate::quantities::cursor::Cursor;
use crate::quantities::grain::Grain;
use crate::quantities::number::{self, unit_or_range};

/// The hours that a part of the day covers, and the first of the twelve in which its clock times lie.
#[derive(Clone, Copy)]
pub struct Part {
    hours: (i64, i64),
    dial_starts: i64,
}

const fn part(from: i64, to: i64, dial_starts: i64) -> Part {
    Part { hours: (from, to), dial_starts }
}

pub const MORNING: Part = part(4, 12, 1);
const AFTERNOON: Part = part(12, 19, 12);
pub const EVENING: Part = part(18, 24, 17);
const PARTS: [(&str, Part); 7] = [
    ("凌晨|黎明", part(0, 6, 0)),
    ("早上|早晨|上午|清晨|清早|一早|一大早|早间|朝早|上昼", MORNING),
    ("中午|正午|晌午", part(12, 13, 10)),
    ("下午|午后|后晌|晏昼|下昼", AFTERNOON),
    ("傍晚|黄昏", part(17, 19, 12)),
    ("晚上|晚间|晚些时候|夜里|夜晚|夜间|晚黑", EVENING),
    ("半夜|午夜|深夜", part(24, 25, 18)),
];

const AM_PM: [(&str, Part); 2] = [("am|a.m.|a.m", part(0, 12, 0)), ("pm|p.m.|p.m", AFTERNOON)];

#[derive(Clone, Copy)]
struct Clock {
    hour: i64,
    /// From the hour; negative for "five to".
    seconds: i64,
    grain: Grain,
    /// Whether it can only be on a 24-hour dial, as `03:00` is.
    is_24_hour: bool,
    /// Whether it is after noon, if the rest of the clause tells.
    is_late: Option<bool>,
}

/// Which of its two meanings an hour has, where nothing tells.
#[derive(Clone, Copy, PartialEq)]
pub enum Dial {
    /// The one that lies from seven in the morning to six in the evening.
    Usual,
    /// Any from seven in the morning on.
    Waking,
    Either,
}

impl Clock {
    fn hours(self, dial: Dial) -> Vec<i64> {
        let (early, late) = (self.hour, self.hour + 12);
        match (self.hour, self.is_late, dial) {
            (13.., ..) => vec![early],
            _ if self.is_24_hour => vec![early],
            (_, _, Dial::Either) => vec![early, late],
            (4..=11, Some(false), _) => vec![early],
            (_, Some(true), _) | (..=6, ..) => vec![late],
            (_, _, Dial::Waking) => vec![early, late],
            (_, _, Dial::Usual) => vec![early],
        }
    }
}

/// What is done at the hour tells which it is: 起床 is early, and 晚饭 late.
fn is_late(cursor: &Cursor, hour: i64) -> Option<bool> {
    if hour <= 7 && matches!(cursor.clause_after(), "叫我" | "喊我") {
        return Some(false);
    }
    let signs = pattern!(
        "(起床|起来|叫醒|闹钟|日出|晨|早[饭餐班操市读自])|晚[饭餐班会宴自]|夜[宵班跑市]|宵夜|下班|睡觉|聚餐|演唱会|跨年"
    );
    let found = signs.captures(cursor.clause_after()).or_else(|| signs.captures(cursor.clause_before()))?;
    Some(found.get(1).is_none())
}

pub struct TimeOfDay {
    part: Option<Part>,
    clock: Option<Clock>,
}

impl TimeOfDay {
    pub fn is_exact(&self) -> bool {
        self.clock.is_some()
    }

    pub fn is_past_midnight(&self) -> bool {
        let midnight = DateTime::default();
        self.on(midnight, Dial::Usual).iter().any(|time| time.start.date() != midnight.date())
    }

    /// What this can mean on the day that starts at `midnight`, earliest first.
    pub fn on(&self, midnight: DateTime, dial: Dial) -> Vec<Period> {
        let at = |seconds| Grain::Second.add(midnight, seconds);
        let Some(clock) = self.clock else {
            let whole = self.part.and_then(|Part { hours: (from, to), .. }| match to - from {
                1 => Period::point(at(from * 3600)?, Grain::Hour),
                _ => Some(Period::interval(at(from * 3600)?, at(to * 3600)?, Grain::Hour)),
            });
            return whole.into_iter().collect();
        };
        let hours = match self.part {
            Some(Part { dial_starts, .. }) if clock.hour <= 12 => {
                vec![dial_starts + (clock.hour - dial_starts).rem_euclid(12)]
            }
            _ => clock.hours(dial),
        };
        hours
            .into_iter()
            .filter_map(|hour| Period::point(at(hour * 3600 + clock.seconds)?, clock.grain))
            .collect()
    }
}

pub fn after_date(cursor: &mut Cursor) -> Option<TimeOfDay> {
    cursor.skip("的|,|t|那天|当天|那天的|当天的");
    let is_night = cursor.clause_before().ends_with("前一");
    if is_night && !cursor.sees("晚上") && cursor.skip("晚") || cursor.skip("当晚|那晚") {
        return Some(within(cursor, EVENING));
    }
    time_of_day(cursor, true)
}

/// `has_context` says that a date or a range has shown a time to be meant.
pub fn time_of_day(cursor: &mut Cursor, has_context: bool) -> Option<TimeOfDay> {
    if let Some(part) = cursor.pick(&PARTS) {
        let time = within(cursor, part);
        // 早上好 is a greeting.
        return (has_context || time.is_exact() || !cursor.sees("好")).then_some(time);
    }
    let short_part = cursor.pick(&[("早", MORNING), ("晚", EVENING)]);
    let named_first = short_part.or_else(|| cursor.pick(&AM_PM));
    let clock = cursor.attempt(|cursor| clock(cursor, has_context && short_part.is_none()))?;
    let part = named_first.or_else(|| cursor.pick(&AM_PM));
    Some(TimeOfDay { part, clock: Some(clock) })
}

/// A part of the day, and the clock time that may follow.
pub fn within(cursor: &mut Cursor, part: Part) -> TimeOfDay {
    let narrowed = cursor.attempt(|cursor| {
        cursor.skip("的");
        let part = cursor.pick(&PARTS).filter(|inner| inner.dial_starts > 0).unwrap_or(part);
        clock(cursor, true).map(|clock| TimeOfDay { part: Some(part), clock: Some(clock) })
    });
    narrowed.unwrap_or(TimeOfDay { part: Some(part), clock: None })
}

fn clock(cursor: &mut Cursor, has_context: bool) -> Option<Clock> {
    let clock = face(cursor, has_context)?;
    Some(Clock { is_late: is_late(cursor, clock.hour), ..clock })
}

fn face(cursor: &mut Cursor, has_context: bool) -> Option<Clock> {
    let short_of = cursor.attempt(|cursor| cursor.word("差").and_then(|()| minutes(cursor)));
    cursor.take_while(|c| c == ' ');
    let (start, is_padded) = (*cursor, cursor.rest().starts_with('0'));
    let hour = i64::from(number::small(cursor).filter(|&hour| hour <= 24)?);
    let at =
        |seconds, grain| Clock { hour, seconds, grain, is_24_hour: is_padded || hour == 0, is_late: None };
    if let Some(minutes) = cursor.attempt(after_colon) {
        return Some(
            cursor
                .attempt(after_colon)
                .map_or(at(minutes * 60, Grain::Minute), |seconds| at(minutes * 60 + seconds, Grain::Second)),
        );
    }
    if { *cursor }.pick(&AM_PM).is_some() {
        return Some(at(0, Grain::Hour));
    }
    unit_or_range(cursor, "点|时")?;
    let hour_alone = *cursor;
    let past = cursor.attempt(|cursor| {
        let sign = cursor.pick(&[("差", -1), ("过", 1)]).unwrap_or(1);
        Some(sign * minutes(cursor)?)
    });
    // 零点零五 is a decimal.
    (has_context || !cursor.since(start).starts_with("零点零") || cursor.previous() == Some('分'))
        .then_some(())?;
    if let Some(minutes) = short_of.map(|minutes| -minutes).or(past) {
        let seconds = cursor
            .attempt(|cursor| number::small(cursor).filter(|&seconds| seconds < 60 && cursor.skip("秒")));
        cursor.skip("钟");
        return Some(seconds.map_or(at(minutes * 60, Grain::Minute), |seconds| {
            at(minutes * 60 + i64::from(seconds), Grain::Second)
        }));
    }
    let is_plainly_time =
        cursor.skip("钟|整|钟整") || has_context || cursor.sees("到|至|前|后|之前|之后|以前|以后|左右|多");
    // 一点 is "a little", 三时 is literary, and 三点建议 are three suggestions.
    let said = hour_alone.since(start);
    let is_doubtful =
        said == "一点" || (said.ends_with('时') && !said.starts_with(|c: char| c.is_ascii_digit()));
    let mut decimals = *cursor;
    let is_decimal = !number::digit_string(&mut decimals).is_empty()
        && (decimals.sees("公斤|公里|米|斤|升|吨|克|度|倍|折|万|亿|元|块|小时|个小时|秒|寸|英寸")
            || !(number::counts_something(decimals) || decimals.sees("起|下|共|直|定|样|点|十|百|千|楼|号")));
    let is_count = is_decimal
        || cursor.sees("点|儿")
        || (!has_context && cursor.sees("建议|意见|要求|原因|理由|看法|想法|内容|问题|水|式|积分"));
    (!is_count && (is_plainly_time || !is_doubtful)).then(|| at(0, Grain::Hour))
}

fn after_colon(cursor: &mut Cursor) -> Option<i64> {
    cursor.word(":")?;
    let digits = cursor.take_while(|c| c.is_ascii_digit());
    digits.parse().ok().filter(|&value| digits.len() == 2 && value < 60)
}

fn minutes(cursor: &mut Cursor) -> Option<i64> {
    if let Some(minutes) = cursor.pick(&[("半", 30), ("一刻|1刻", 15), ("三刻|3刻", 45)]) {
        return Some(minutes);
    }
    let is_padded = cursor.skip("零") || cursor.sees("0");
    let count = i64::from(number::small(cursor).filter(|&count| count < 60)?);
    // In Cantonese a 字 is one numeral of the dial.
    if count < 12 && cursor.skip("个字") {
        return Some(5 * count);
    }
    // With no 分, a lone digit is a decimal: 三点五.
    (cursor.skip("分") || ((is_padded || count >= 10) && !number::counts_something(*cursor))).then_some(count)
}
