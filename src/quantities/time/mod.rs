//! Points in time and intervals. An ambiguous one is the next such moment.

mod choice;
mod clock;
mod date;
mod holiday;
mod period;
mod relative;

use jiff::ZonedDateTime;
use jiff::civil::DateTime;

use self::clock::TimeOfDay;
use self::date::Dates;
use self::period::Period;
use super::Reading;
use super::amount::RANGE_WORDS;
use super::cursor::Cursor;
use super::grain::Grain;

/// Some days, a time of day, or both.
struct When {
    dates: Option<Dates>,
    time: Option<TimeOfDay>,
}

/// Words that name a day and a part of it at once, with the day's distance from today.
const DAY_AND_PART: [(&str, (i64, clock::Part)); 6] = [
    ("今晚|今夜", (0, clock::EVENING)),
    ("明晚|听晚", (1, clock::EVENING)),
    ("昨晚|昨夜|琴晚|寻晚|噚晚|㖊晚", (-1, clock::EVENING)),
    ("前晚", (-2, clock::EVENING)),
    ("今早|今晨|今朝|今朝早", (0, clock::MORNING)),
    ("明早|明晨|听朝|听朝早", (1, clock::MORNING)),
];

fn when(cursor: &mut Cursor, now: &ZonedDateTime, continues_range: bool) -> Option<When> {
    if let Some((days, part)) = cursor.pick(&DAY_AND_PART) {
        return Some(When {
            dates: Dates::shifted(now.datetime(), Grain::Day, days),
            time: Some(clock::within(cursor, part)),
        });
    }
    // Of a daily time, the next is meant.
    if let Some(time) =
        cursor.attempt(|cursor| cursor.word("每天|每日").and_then(|()| clock::time_of_day(cursor, true)))
    {
        return Some(When { dates: None, time: Some(time) });
    }
    let dates = cursor
        .attempt(|cursor| relative::dates(cursor, now))
        .or_else(|| cursor.attempt(|cursor| date::dates(cursor, now.datetime())));
    let time = cursor.attempt(|cursor| {
        dates.as_ref().is_none_or(|dates| dates.are_days).then_some(())?;
        if dates.is_some() {
            cursor.attempt(date::weekday_in_brackets);
            cursor.skip("的|,");
        }
        clock::time_of_day(cursor, continues_range || dates.is_some())
    });
    (dates.is_some() || time.is_some()).then_some(When { dates, time })
}

impl When {
    /// The latest of these days that has begun by `now`.
    fn last_begun(&self, now: DateTime) -> Option<Period> {
        let dates = self.dates.as_ref().filter(|dates| self.time.is_none() && !dates.is_weekday)?;
        dates.around(now).take_while(|period| period.start <= now).last()
    }

    /// The first such time that is not over at `from`; or, if it names a past day, that day's.
    fn resolve(&self, from: DateTime) -> Option<Period> {
        let every_day = Dates::every(Grain::Day);
        let dates = self.dates.as_ref().unwrap_or(&every_day);
        let Some(time) = &self.time else {
            // As in Duckling, 周三 said on a Wednesday is a week away.
            let is_today = |period: &Period| dates.is_weekday && period.start <= from;
            return dates
                .around(from)
                .find(|period| dates.is_fixed() || (period.end > from && !is_today(period)));
        };
        let times = || dates.around(from).flat_map(|day| time.on(day.start));
        let is_ahead = |period: &Period| {
            if time.is_exact() { period.start >= Grain::Minute.start_of(from) } else { period.end > from }
        };
        let past =
            || if dates.around(from).any(|day| day.end > from) { times().last() } else { times().next() };
        times().find(is_ahead).or_else(|| dates.is_fixed().then(past).flatten())
    }
}

pub fn read(cursor: &mut Cursor, now: &ZonedDateTime) -> Option<Reading> {
    let reading = |period: Option<Period>| {
        period.and_then(|period| period.to_json(now.time_zone())).map_or(Reading::Impossible, Reading::Value)
    };
    let says_from = cursor.skip("从|由");
    let (start, begun) = match cursor.attempt(|cursor| relative::period(cursor, now)) {
        Some(period) => (period, None),
        None => {
            let when = when(cursor, now, false)?;
            let Some(period) = when.resolve(now.datetime()) else { return Some(Reading::Impossible) };
            (period, when.last_begun(now.datetime()))
        }
    };
    let range = cursor.attempt(|cursor| {
        cursor.word(RANGE_WORDS)?;
        let end = when(cursor, now, true)?;
        cursor.skip("之间|为止");
        // Said on the 10th, 8号到12号 is the range that is under way.
        let under_way = begun.and_then(|begun| Some(begun.through(end.resolve(begun.start)?)));
        let under_way = under_way.filter(|range| now.datetime() < range.end && range.end <= start.start);
        let end = end.resolve(start.start);
        under_way.map(Some).or_else(|| {
            end.is_none_or(|end| end.end > start.start).then(|| end.map(|end| start.through(end)))
        })
    });
    if let Some(range) = range {
        return Some(reading(range));
    }
    // After a day, a lone 后 is more likely the start of the next word.
    let after = if start.grain <= Grain::Hour { "之后|以后|后" } else { "之后|以后" };
    let open = cursor.attempt(|cursor| {
        cursor.not("前天|前往|前台|前面|前去|前来|前排|前夕|前后|前门|前三|前十|前端|前任|后天|后台|后面")?;
        cursor.pick(&[("之前|以前|前", start.before()), (after, start.onward())])
    });

    (!says_from).then(|| reading(Some(open.unwrap_or(start))))
}
