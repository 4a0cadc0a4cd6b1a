//! Parts of the day, and clock times.

use jiff::civil::DateTime;

use super::date::unit_or_range;
use super::period::Period;
use crate::quantities::cursor::Cursor;
use crate::quantities::grain::Grain;
use crate::quantities::number;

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
    ("早上|早晨|上午|清晨|清早|朝早|上昼", MORNING),
    ("中午|正午", part(12, 13, 10)),
    ("下午|午后|晏昼|下昼", AFTERNOON),
    ("傍晚|黄昏", part(17, 19, 12)),
    ("晚上|晚间|夜里|夜晚|夜间|晚黑", EVENING),
    ("半夜|午夜|深夜", part(24, 25, 18)),
];

#[derive(Clone, Copy)]
struct Clock {
    hour: i64,
    /// From the hour; negative for "five to".
    seconds: i64,
    grain: Grain,
    /// Whether it can only be on a 24-hour dial, as `03:00` is.
    is_24_hour: bool,
}

pub struct TimeOfDay {
    part: Option<Part>,
    clock: Option<Clock>,
}

impl TimeOfDay {
    pub fn is_exact(&self) -> bool {
        self.clock.is_some()
    }

    /// What this can mean on the day that starts at `midnight`, earliest first.
    pub fn on(&self, midnight: DateTime) -> impl Iterator<Item = Period> + use<> {
        let at = |seconds| Grain::Second.add(midnight, seconds);
        let meanings = match (self.part, self.clock) {
            (part, Some(Clock { hour, seconds, grain, is_24_hour })) => {
                let hours = match part {
                    Some(Part { dial_starts, .. }) if hour <= 12 => {
                        [Some(dial_starts + (hour - dial_starts).rem_euclid(12)), None]
                    }
                    None if !is_24_hour && hour <= 12 => [Some(hour), Some(hour + 12)],
                    _ => [Some(hour), None],
                };
                hours.map(|hour| Period::point(at(hour? * 3600 + seconds)?, grain))
            }
            (Some(Part { hours: (from, to), .. }), None) => {
                let ends = at(from * 3600).zip(at(to * 3600));
                [
                    ends.and_then(|(start, end)| {
                        if to - from == 1 {
                            Period::point(start, Grain::Hour)
                        } else {
                            Some(Period::interval(start, end, Grain::Hour))
                        }
                    }),
                    None,
                ]
            }
            (None, None) => [None; 2],
        };
        meanings.into_iter().flatten()
    }
}

/// `has_context` says that a date or a range has shown a time to be meant.
pub fn time_of_day(cursor: &mut Cursor, has_context: bool) -> Option<TimeOfDay> {
    if let Some(part) = cursor.pick(&PARTS) {
        let time = within(cursor, part);
        // 早上好 is a greeting.
        return (has_context || time.is_exact() || !cursor.sees("好")).then_some(time);
    }
    let short_part = cursor.pick(&[("早", MORNING), ("晚", EVENING)]);
    let clock = cursor.attempt(|cursor| clock(cursor, has_context && short_part.is_none()))?;
    let part = short_part.or_else(|| cursor.pick(&[("am", part(0, 12, 0)), ("pm", AFTERNOON)]));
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
    let short_of = cursor.attempt(|cursor| cursor.word("差").and_then(|()| minutes(cursor)));
    cursor.take_while(|c| c == ' ');
    let (start, is_padded) = (*cursor, cursor.rest().starts_with('0'));
    let hour = i64::from(number::small(cursor).filter(|&hour| hour <= 24)?);
    let at = |seconds, grain| Clock { hour, seconds, grain, is_24_hour: is_padded || hour == 0 };
    if let Some(minutes) = cursor.attempt(after_colon) {
        return Some(
            cursor
                .attempt(after_colon)
                .map_or(at(minutes * 60, Grain::Minute), |seconds| at(minutes * 60 + seconds, Grain::Second)),
        );
    }
    if cursor.sees("am|pm") {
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
    let is_decimal =
        decimals.char(number::digit).is_some() && decimals.sees("公斤|公里|米|斤|升|吨|克|度|倍|折|万|亿|元");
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
