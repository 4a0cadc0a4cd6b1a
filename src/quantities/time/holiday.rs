//! Holidays, and dates of the lunar calendar.

use jiff::civil::{DateTime, Weekday};
use tyme4rs::tyme::lunar::{LunarDay, LunarMonth};
use tyme4rs::tyme::solar::{SolarDay, SolarTerm};

use super::choice::Choice;
use super::nth;
use super::period::Period;
use crate::quantities::cursor::Cursor;
use crate::quantities::grain::Grain;
use crate::quantities::number;

/// The years for which the lunar calendar is asked.
const YEARS: std::ops::RangeInclusive<i16> = 1900..=2200;

#[derive(Clone, Copy)]
enum Rule {
    Solar(i8, i8),
    Lunar(isize, usize),
    NewYearsEve,
    SolarTerm(&'static str),
    /// A month, and which of that weekday in it.
    Nth(i8, i8, Weekday),
}

const HOLIDAYS: [(&str, Rule); 29] = [
    ("元旦|元旦节", Rule::Solar(1, 1)),
    ("情人节", Rule::Solar(2, 14)),
    ("妇女节|三八节|三八妇女节", Rule::Solar(3, 8)),
    ("植树节", Rule::Solar(3, 12)),
    ("愚人节", Rule::Solar(4, 1)),
    ("劳动节|五一|五一节|五一劳动节", Rule::Solar(5, 1)),
    ("青年节|五四青年节", Rule::Solar(5, 4)),
    ("儿童节|六一|六一节|六一儿童节", Rule::Solar(6, 1)),
    ("建党节", Rule::Solar(7, 1)),
    ("建军节|八一建军节", Rule::Solar(8, 1)),
    ("教师节", Rule::Solar(9, 10)),
    ("国庆|国庆节|十一国庆|十一国庆节", Rule::Solar(10, 1)),
    ("万圣节", Rule::Solar(10, 31)),
    ("双十一|双11|光棍节", Rule::Solar(11, 11)),
    ("双十二|双12", Rule::Solar(12, 12)),
    ("平安夜", Rule::Solar(12, 24)),
    ("圣诞|圣诞节", Rule::Solar(12, 25)),
    ("春节|过年|农历新年", Rule::Lunar(1, 1)),
    ("元宵节|上元节", Rule::Lunar(1, 15)),
    ("端午|端午节", Rule::Lunar(5, 5)),
    ("七夕|七夕节", Rule::Lunar(7, 7)),
    ("中元节", Rule::Lunar(7, 15)),
    ("中秋|中秋节", Rule::Lunar(8, 15)),
    ("重阳|重阳节", Rule::Lunar(9, 9)),
    ("腊八|腊八节", Rule::Lunar(12, 8)),
    ("小年", Rule::Lunar(12, 23)),
    ("除夕|除夕夜|大年三十|年三十", Rule::NewYearsEve),
    ("清明|清明节", Rule::SolarTerm("清明")),
    ("龙抬头", Rule::Lunar(2, 2)),
];
const TERMS: &str =
    "立春|惊蛰|春分|谷雨|立夏|芒种|夏至|小暑|大暑|立秋|处暑|秋分|寒露|霜降|立冬|冬至|小寒|大寒";
/// These are also weather, or names.
const DOUBTFUL_TERMS: &str = "雨水|小满|白露|小雪|大雪";
const BY_WEEKDAY: [(&str, Rule); 3] = [
    ("母亲节", Rule::Nth(5, 2, Weekday::Sunday)),
    ("父亲节", Rule::Nth(6, 3, Weekday::Sunday)),
    ("感恩节", Rule::Nth(11, 4, Weekday::Thursday)),
];

fn midnight(day: SolarDay) -> Option<DateTime> {
    DateTime::new(day.get_year() as i16, day.get_month() as i8, day.get_day() as i8, 0, 0, 0, 0).ok()
}

/// A negative month is the leap month of that number.
fn lunar(year: i16, month: isize, day: usize) -> Option<DateTime> {
    // The crate panics on a day of a month that does not exist, so the month is checked first.
    (YEARS.contains(&year) && LunarMonth::new(year.into(), month).is_ok()).then_some(())?;
    midnight(LunarDay::new(year.into(), month, day).ok()?.get_solar_day())
}

impl Rule {
    /// The day in the solar year that begins at `start`.
    fn day(self, start: DateTime) -> Option<DateTime> {
        let year = start.year();
        match self {
            Self::Solar(month, day) => start.with().month(month).day(day).build().ok(),
            Self::Lunar(12, day) => lunar(year - 1, 12, day),
            Self::Lunar(month, day) => lunar(year, month, day),
            Self::NewYearsEve => Grain::Day.add(lunar(year, 1, 1)?, -1),
            // The crate counts the winter solstice as the first term of the next year.
            Self::SolarTerm(name) => {
                let terms = [year, year + 1].into_iter().filter(|year| YEARS.contains(year));
                terms
                    .filter_map(|year| midnight(SolarTerm::new(year.into(), name).ok()?.get_solar_day()))
                    .find(|day| day.year() == year)
            }
            Self::Nth(month, nth, weekday) => {
                start.with().month(month).build().ok()?.nth_weekday_of_month(nth, weekday).ok()
            }
        }
    }
}

fn solar_term(cursor: &mut Cursor) -> Option<Rule> {
    let (start, follows_year) = (*cursor, cursor.clause_before().trim_end_matches('的').ends_with('年'));
    let is_doubtful = cursor.pick(&[(TERMS, false), (DOUBTFUL_TERMS, true)])?;
    let name = TERMS.split('|').chain(DOUBTFUL_TERMS.split('|')).find(|&name| name == cursor.since(start))?;
    let is_marked =
        cursor.skip("节气|节") || cursor.sees("那天|当天") || follows_year && cursor.sees("是|在");
    (is_marked || !is_doubtful).then_some(Rule::SolarTerm(name))
}

/// A bare 十一 is more often a number.
fn first_of_october(cursor: &mut Cursor) -> Option<Rule> {
    cursor
        .word("十一")
        .filter(|()| cursor.sees("假期|长假|期间|黄金周|放假|当天|那天|出游|回家|去"))
        .map(|()| Rule::Solar(10, 1))
}

pub fn named(cursor: &mut Cursor) -> Option<Choice> {
    let listed = cursor.pick(&HOLIDAYS).or_else(|| cursor.pick(&BY_WEEKDAY));
    let rule = listed.or_else(|| cursor.attempt(solar_term)).or_else(|| first_of_october(cursor))?;
    // The 五一 of 五一八 and the 过年 of 过年三十 are parts of something else.
    let runs_on = cursor.previous().is_some_and(|c| c == '年' || number::is_numeral(c));
    (!runs_on || cursor.peek().and_then(number::digit).is_none()).then_some(())?;
    // The 五一 of 三块五一斤.
    (cursor.previous() != Some('一') || !cursor.sees("斤|个|件|份|瓶|张|杯|包|盒")).then_some(())?;
    let day = Choice::day(move |start| rule.day(start));
    if cursor.skip("假期|长假|小长假|期间|黄金周") {
        // The days off are set anew each year. These are the usual ones.
        let (first, end) = match rule {
            Rule::Solar(10, 1) => (0, 7),
            Rule::Solar(5, 1) => (0, 5),
            Rule::Lunar(1, 1) => (-1, 7),
            _ => return Some(day),
        };
        let nth = cursor.attempt(|cursor| {
            cursor.skip("的");
            let nth = nth::rank(cursor).filter(|nth| nth.abs() <= end - first && cursor.skip("天"))?;
            Some(if nth > 0 { first + nth - 1 } else { end + nth })
        });
        return Some(day.then(match nth {
            Some(nth) => Choice::day(move |day| Grain::Day.add(day, nth)),
            None => Choice::stretch(Grain::Day, Grain::Day, (first, Some(end))),
        }));
    }
    cursor.skip("那天|当天");
    Some(match rule {
        Rule::Solar(month, of_month) => day.with_rule(format!("BYMONTH={month};BYMONTHDAY={of_month}")),
        _ => day,
    })
}

/// 农历八月十五, 正月初三, 腊月廿三, 大年初二, 闰六月初一; or a whole month, as 腊月 is.
pub fn lunar_date(cursor: &mut Cursor) -> Option<Choice> {
    let is_announced = cursor.skip("农历|阴历|旧历|农历的");
    let year = cursor.attempt(|cursor| {
        let digits = number::digit_string(cursor);
        digits.parse::<i16>().ok().filter(|_| is_announced && digits.len() == 4 && cursor.skip("年"))
    });
    let is_leap = cursor.skip("闰");
    let named = cursor.pick(&[("正月|大年|年", 1), ("冬月", 11), ("腊月", 12)]);
    let is_new_year = cursor.previous() == Some('年');
    let month = named.or_else(|| number::small(cursor).filter(|_| cursor.skip("月|月份")))? as isize;
    let month = if is_leap { -month } else { month };
    let is_lunar = is_announced || is_leap || (named.is_some() && !is_new_year);
    let year = move |start: DateTime| year.unwrap_or(start.year());
    let day = cursor.attempt(|cursor| {
        let says_chu = cursor.skip("初");
        let day = number::small(cursor).filter(|_| says_chu || is_lunar)?;
        cursor.skip("日|号");
        Some(day)
    });
    let Some(day) = day else {
        return (is_lunar && !is_new_year && !cursor.sees("初|底|中|末")).then(|| {
            Choice::new(None, move |start| {
                let first = lunar(year(start), month, 1)?;
                let length = LunarMonth::new(year(start).into(), month).ok()?.get_day_count();
                Some(Period::interval(first, Grain::Day.add(first, length as i64)?, Grain::Day))
            })
        });
    };
    Some(Choice::day(move |start| lunar(year(start), month, day as usize)))
}
