//! Days, weeks, months and years, by their names.

use jiff::civil::DateTime;

use super::choice::Choice;
use super::dates::Dates;
use super::week::{WEEK, in_week, is_working_day, named_weekday};
use super::{figures, holiday, nth, shift};
use crate::quantities::cursor::Cursor;
use crate::quantities::grain::Grain;
use crate::quantities::number::{self, RANGE_WORDS, unit_or_range};

const MOST_STEPS: usize = 5;
/// Two days in a row, by the first's distance from today.
const PAIRS: [(&str, i64); 3] =
    [("今明天|今明两天|今明两日", 0), ("明后天|明后两天|明后两日|明后日", 1), ("昨今两天|昨今两日", -1)];
const DAYS: [(&str, i64); 9] = [
    ("今天|今日|今儿|今儿个", 0),
    ("明天|明日|明儿|明儿个|听日", 1),
    ("后天|后日|后儿|后儿个", 2),
    ("大后天|大后日", 3),
    ("大大后天", 4),
    ("昨天|昨日|昨儿|琴日|寻日|噚日|㖊日", -1),
    ("前天|前日", -2),
    ("大前天|大前日", -3),
    ("大大前天", -4),
];
const YEARS: [(&str, i64); 7] = [
    ("今年|本年|本年度", 0),
    ("明年|来年|出年|下一年", 1),
    ("后年", 2),
    ("大后年", 3),
    ("去年|旧年|上一年", -1),
    ("前年", -2),
    ("大前年", -3),
];
const SHIFTS: [(&str, i64); 6] = [
    ("这|这个|这一|本|今|今个", 0),
    ("下|下个|下一|下一个", 1),
    ("下下|下下个", 2),
    ("下下下|下下下个", 3),
    ("上|上个|上一|上一个", -1),
    ("上上|上上个", -2),
];
const CYCLES: [(&str, Grain); 3] = [(WEEK, Grain::Week), ("月", Grain::Month), ("季度", Grain::Quarter)];
const PARTS_OF_MONTH: [(&str, (i64, Option<i64>)); 5] = [
    ("初|头|上旬", (0, Some(10))),
    ("中|中旬", (10, Some(20))),
    ("底|末|尾|下旬", (20, None)),
    ("上半月|上半个月|前半月|前半个月", (0, Some(15))),
    ("下半月|下半个月|后半月|后半个月", (15, None)),
];
const PARTS_OF_YEAR: [(&str, (i64, Option<i64>)); 4] = [
    ("年初", (0, Some(1))),
    ("年底|年末|年尾", (11, None)),
    ("上半年|前半年|h1", (0, Some(6))),
    ("下半年|后半年|h2", (6, None)),
];

pub fn dates(cursor: &mut Cursor, now: DateTime) -> Option<Dates> {
    let mut dates = cursor
        .attempt(figures::read)
        .or_else(|| cursor.attempt(|cursor| fixed(cursor, now)))
        .or_else(|| recurring(cursor))?;
    // Each step narrows the last, or moves from it: 明年|六月|的第三个周日|的前一天.
    for _ in 0..MOST_STEPS {
        let step = cursor.attempt(|cursor| match dates.choice.unit? {
            Grain::Day => shift::read(cursor),
            unit => within(cursor, unit),
        });
        let Some(step) = step else { break };
        dates.choice = dates.choice.then(step);
    }
    // 3月10日星期三 names one day twice.
    if dates.choice.unit == Some(Grain::Day) && dates.cycle > Grain::Week {
        cursor.attempt(named_weekday);
    }
    Some(dates)
}

/// 明天, 下周, 2027年: one whole turn of a cycle.
fn fixed(cursor: &mut Cursor, now: DateTime) -> Option<Dates> {
    if let Some(first) = cursor.pick(&PAIRS) {
        return Some(Dates::at(
            now,
            Grain::Day,
            Choice::stretch(Grain::Day, Grain::Day, (first, Some(first + 2))),
        ));
    }
    if let Some(days) = cursor.pick(&DAYS) {
        return Dates::shifted(now, Grain::Day, days);
    }
    if let Some(year) = cursor.attempt(|cursor| year(cursor, now)) {
        return Dates::in_year(year, Choice::whole(Grain::Year));
    }
    let (count, cycle) = match cursor.pick(&YEARS) {
        Some(years) => (years, Grain::Year),
        None => {
            let count = cursor.pick(&SHIFTS)?;
            if count != 0 && cursor.skip("工作日") {
                return Dates::shifted(shift::step(now, count, is_working_day)?, Grain::Day, 0);
            }
            (count, cursor.pick(&CYCLES)?)
        }
    };
    if cursor.skip("今天|今日|的今天|的今日|的这一天") {
        return Dates::shifted(cycle.add(now, count)?, Grain::Day, 0);
    }
    Dates::shifted(now, cycle, count)
}

fn recurring(cursor: &mut Cursor) -> Option<Dates> {
    if let Some(choice) = cursor.attempt(in_year) {
        return Some(Dates::every(Grain::Year, choice));
    }
    if let Some(choice) = cursor.attempt(named_weekday) {
        return Some(Dates::every(Grain::Week, choice));
    }
    let choice = cursor
        .attempt(|cursor| (cursor.skip("月") || cursor.sees("上半|下半")).then(|| part_of_month(cursor))?)
        .or_else(|| day_of_month(cursor, false))?;
    Some(Dates::every(Grain::Month, choice))
}

/// A part of the week, month, quarter or year that has just been named.
pub fn within(cursor: &mut Cursor, cycle: Grain) -> Option<Choice> {
    let is_apart = cursor.skip("的");
    // Here the name does double duty, as in 下周三 and 今年底, unless it is said again.
    let is_named = cursor.attempt(|cursor| cursor.pick(&CYCLES).filter(|&again| again == cycle)).is_some();
    let edge = |cursor: &mut Cursor| {
        let months = if cycle == Grain::Year { 12 } else { 3 };
        let edge = cursor.pick(&[("初", (0, Some(1))), ("底|末", (months - 1, None))])?;
        Some(Choice::stretch(cycle, Grain::Month, edge))
    };
    nth::read(cursor, cycle).or_else(|| match cycle {
        Grain::Week => in_week(cursor).filter(|_| is_named || !is_apart),
        Grain::Month => {
            cursor.attempt(part_of_month).or_else(|| day_of_month(cursor, !is_apart && !is_named))
        }
        Grain::Year => cursor.attempt(in_year).or_else(|| edge(cursor)),
        _ => edge(cursor),
    })
}

/// 2027年, 二零二七年, the first of 2020到2023年; or 九八年 and, before a month, 27年.
fn year(cursor: &mut Cursor, now: DateTime) -> Option<i16> {
    let in_figures = cursor.peek()?.is_ascii();
    let digits = number::digit_string(cursor);
    // 三四年 is three or four years.
    let may_count = in_figures
        || matches!(digits.as_bytes(), [low, high] if *high == low + 1 || (*low, *high) == (b'3', b'5'));
    let year: i16 = digits.parse().ok()?;
    let mut ahead = *cursor;
    let starts_range =
        ahead.skip(RANGE_WORDS) && number::digit_string(&mut ahead).len() == 4 && ahead.sees("年");
    (cursor.skip("年|年度") || starts_range || digits.len() == 4 && cursor.sees("q1|q2|q3|q4|h1|h2"))
        .then_some(())?;
    match digits.len() {
        4 if (1000..=2999).contains(&year) => Some(year),
        2 if !may_count || year >= 60 && cursor.sees("出生|生|毕业|入|参加|的") || { *cursor }
            .attempt(in_year)
            .is_some() =>
        {
            Some(if 2000 + year <= now.year() + 20 { 2000 + year } else { 1900 + year })
        }
        _ => None,
    }
}

fn part_of_month(cursor: &mut Cursor) -> Option<Choice> {
    let days = cursor.pick(&PARTS_OF_MONTH).filter(|_| !cursor.sees("午|秋|国|心|奖|疼|痛|晕|等|款|班"))?;
    Some(Choice::stretch(Grain::Month, Grain::Day, days))
}

/// `may_be_bare` allows 3月5 for 3月5日.
fn day_of_month(cursor: &mut Cursor, may_be_bare: bool) -> Option<Choice> {
    cursor.not("两")?;
    // 中山路5号 is an address, and 第3号 a rank.
    (!cursor.previous().is_some_and(|c| "路街巷弄第".contains(c))).then_some(())?;
    let day = i8::try_from(number::small(cursor)?).ok()?;
    let is_marked = unit_or_range(cursor, "号|日").is_some();
    cursor.not(
        "线|楼|门|口|桌|床|房|窗|馆|院|厅|车厢|站台|柜|位|机|电池|选手|球|包厢|包间|航站楼|登机口|出口|座|游|套餐|店",
    )?;
    let is_bare_day =
        may_be_bare && !number::counts_something(*cursor) && !cursor.sees("点|起|定|下|直|共|百|千|万|.|%");
    // Alone, 45号 is a size or an address; after a month it is a date that cannot be.
    ((is_marked && may_be_bare) || ((is_marked || is_bare_day) && (1..=31).contains(&day))).then_some(())?;
    Some(Choice::day(move |start| start.with().day(day).build().ok()).with_rule(format!("BYMONTHDAY={day}")))
}

fn in_year(cursor: &mut Cursor) -> Option<Choice> {
    let quarter = |cursor: &mut Cursor| {
        let is_lettered = cursor.skip("q");
        cursor.skip("第");
        let quarter = i64::from(number::small(cursor)?);
        ((1..=4).contains(&quarter) && (cursor.skip("季度") || is_lettered))
            .then(|| Choice::one(Grain::Quarter, move |start| Grain::Quarter.add(start, quarter - 1)))
    };
    let by_month = |cursor: &mut Cursor| {
        cursor.not("两")?;
        let number = cursor.pick(&[("元月", 1)]).or_else(|| {
            let number = number::small(cursor).filter(|&month| month < 100)?;
            let is_dotted = cursor.attempt(|cursor| {
                cursor
                    .word(".")
                    .filter(|()| { *cursor }.attempt(|cursor| day_of_month(cursor, false)).is_some())
            });
            is_dotted.or_else(|| unit_or_range(cursor, "月|月份")).map(|()| number)
        })?;
        Some(match cursor.attempt(|cursor| within(cursor, Grain::Month)) {
            Some(part) => Choice::month(number.into()).then(part),
            None => Choice::month(number.into()),
        })
    };
    let part =
        |cursor: &mut Cursor| Some(Choice::stretch(Grain::Year, Grain::Month, cursor.pick(&PARTS_OF_YEAR)?));
    [holiday::named, holiday::lunar_date, part, quarter, by_month]
        .into_iter()
        .find_map(|form| cursor.attempt(form))
}
