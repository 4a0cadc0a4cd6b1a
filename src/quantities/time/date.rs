//! Days, weeks, months and years: a cycle, perhaps one turn of it, and a choice within the turn.

use jiff::civil::DateTime;

use super::choice::Choice;
use super::holiday;
use super::period::Period;
use crate::quantities::amount::RANGE_WORDS;
use crate::quantities::cursor::Cursor;
use crate::quantities::grain::Grain;
use crate::quantities::number;

pub struct Dates {
    cycle: Grain,
    /// The start of the one turn that is meant, if the text says which.
    turn: Option<DateTime>,
    pick: Box<dyn Fn(DateTime) -> Option<Period>>,
    pub are_days: bool,
    pub is_weekday: bool,
}

impl Dates {
    fn new(cycle: Grain, turn: Option<DateTime>, Choice { pick, is_day }: Choice) -> Self {
        Self { cycle, turn, pick, are_days: is_day, is_weekday: is_day && cycle == Grain::Week }
    }

    pub fn every(grain: Grain) -> Self {
        Self::new(grain, None, Choice::whole(grain))
    }

    /// The day or the year that is `count` after the present one.
    pub fn shifted(now: DateTime, grain: Grain, count: i64) -> Option<Self> {
        Some(Self::new(grain, Some(grain.add(grain.start_of(now), count)?), Choice::whole(grain)))
    }

    pub fn is_fixed(&self) -> bool {
        self.turn.is_some()
    }

    /// The one that is meant, or those from just before `moment` on. Leap days take years to come.
    pub fn around(&self, moment: DateTime) -> impl Iterator<Item = Period> {
        let (first, turns) = self.turn.map_or((self.cycle.start_of(moment), -1..20), |turn| (turn, 0..1));
        turns.filter_map(move |turn| (self.pick)(self.cycle.add(first, turn)?))
    }
}

const DAYS: [(&str, i64); 9] = [
    ("今天|今日|今儿|今儿个", 0),
    ("明天|明日|明儿|明儿个|听日", 1),
    ("后天|后日", 2),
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
const CYCLES: [(&str, Grain); 3] =
    [("周|星期|礼拜", Grain::Week), ("月", Grain::Month), ("季度", Grain::Quarter)];
const THIRDS: [(&str, (i64, Option<i64>)); 3] =
    [("初|上旬", (0, Some(10))), ("中|中旬", (10, Some(20))), ("底|末|尾|下旬", (20, None))];
const PARTS_OF_YEAR: [(&str, (i64, Option<i64>)); 4] =
    [("年初", (0, Some(1))), ("年底|年末|年尾", (11, None)), ("上半年", (0, Some(6))), ("下半年", (6, None))];

pub fn dates(cursor: &mut Cursor, now: DateTime) -> Option<Dates> {
    if let Some(days) = cursor.pick(&DAYS) {
        return Dates::shifted(now, Grain::Day, days);
    }
    let turn = |grain: Grain, count| grain.add(grain.start_of(now), count);
    let (cycle, turn) = if let Some(written) = cursor.attempt(in_figures) {
        return Some(written);
    } else if let Some(years) = cursor.pick(&YEARS) {
        (Grain::Year, turn(Grain::Year, years)?)
    } else if let Some(year) = cursor.attempt(|cursor| year(cursor, now)) {
        (Grain::Year, year)
    } else if let Some((count, cycle)) =
        cursor.attempt(|cursor| cursor.pick(&SHIFTS).zip(cursor.pick(&CYCLES)))
    {
        (cycle, turn(cycle, count)?)
    } else {
        return recurring(cursor);
    };
    let choice = cursor.attempt(|cursor| {
        let is_repeated = cursor.skip("的")
            | cursor.attempt(|cursor| cursor.pick(&CYCLES).filter(|&again| again == cycle)).is_some();
        match cycle {
            Grain::Week => in_week(cursor),
            Grain::Month => in_month(cursor, !is_repeated),
            // The 年 of 今年底 does double duty.
            Grain::Year => in_year(cursor).or_else(|| {
                part_of_year(cursor, &[("初", PARTS_OF_YEAR[0].1), ("底|末", PARTS_OF_YEAR[1].1)])
            }),
            _ => None,
        }
    });
    let dates = Dates::new(cycle, Some(turn), choice.unwrap_or_else(|| Choice::whole(cycle)));
    // 3月10日星期三 names one day twice.
    if dates.are_days && cycle != Grain::Week {
        cursor.attempt(named_weekday);
    }
    Some(dates)
}

fn recurring(cursor: &mut Cursor) -> Option<Dates> {
    if let Some(choice) = cursor.attempt(in_year) {
        choice.is_day.then(|| cursor.attempt(named_weekday));
        return Some(Dates::new(Grain::Year, None, choice));
    }
    if let Some(choice) = cursor.attempt(named_weekday) {
        return Some(Dates::new(Grain::Week, None, choice));
    }
    let choice = cursor
        .attempt(|cursor| cursor.word("月").and_then(|()| third(cursor)))
        .or_else(|| day_of_month(cursor, false))?;
    Some(Dates::new(Grain::Month, None, choice))
}

/// A unit, or the rest of a range that ends in it, as after the 3 of 3到5号.
pub fn unit_or_range(cursor: &mut Cursor, units: &str) -> Option<()> {
    let mut ahead = *cursor;
    cursor.word(units).or_else(|| {
        ahead.word(RANGE_WORDS).and_then(|()| number::small(&mut ahead)).and_then(|_| ahead.word(units))
    })
}

fn first_day_of(year: i16) -> Option<DateTime> {
    DateTime::new(year, 1, 1, 0, 0, 0, 0).ok()
}

/// 2027年, 二零二七年; or, before a month, 27年.
fn year(cursor: &mut Cursor, now: DateTime) -> Option<DateTime> {
    let digits = number::digit_string(cursor);
    let year: i16 = digits.parse().ok().filter(|_| cursor.skip("年"))?;
    match digits.len() {
        4 if (1000..=2999).contains(&year) => first_day_of(year),
        2 if { *cursor }.attempt(in_year).is_some() => {
            first_day_of(if 2000 + year <= now.year() + 20 { 2000 + year } else { 1900 + year })
        }
        _ => None,
    }
}

/// 2027-03-10, 2027/3/10 or 2027.3.10.
fn in_figures(cursor: &mut Cursor) -> Option<Dates> {
    let field = |cursor: &mut Cursor, lengths: std::ops::RangeInclusive<usize>| {
        Some(cursor.take_while(|c| c.is_ascii_digit()))
            .filter(|digits| lengths.contains(&digits.len()))?
            .parse::<i16>()
            .ok()
    };
    let year = field(cursor, 4..=4).filter(|year| (1000..=2999).contains(year))?;
    let mut next = || cursor.word("-|/|.").and_then(|()| field(cursor, 1..=2));
    let (month, day) = (next()? as i8, next()? as i8);
    cursor.skip("日|号");
    Some(Dates::new(
        Grain::Year,
        first_day_of(year),
        Choice::day(move |start| start.with().month(month).day(day).build().ok()),
    ))
}

/// The (周四) of 明天(周四).
pub fn weekday_in_brackets(cursor: &mut Cursor) -> Option<()> {
    cursor.word("(").and_then(|()| named_weekday(cursor)).and_then(|_| cursor.word(")"))
}

fn named_weekday(cursor: &mut Cursor) -> Option<Choice> {
    cursor.word(CYCLES[0].0).and_then(|()| in_week(cursor))
}

/// What follows 周: 三, 日, 末.
fn in_week(cursor: &mut Cursor) -> Option<Choice> {
    if cursor.skip("末") {
        return Some(Choice::stretch(Grain::Week, Grain::Day, (5, None)));
    }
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
        Some('一') => cursor.sees("起|定|直") && !cursor.sees("起飞|直飞|直达") && !cursor.has_passed('从'),
        _ => false,
    };
    (!is_word && !cursor.sees("次")).then_some(())?;
    Some(Choice::day(move |monday| Grain::Day.add(monday, i64::from(day) - 1)))
}

fn third(cursor: &mut Cursor) -> Option<Choice> {
    let third = cursor.pick(&THIRDS).filter(|_| !cursor.sees("午|秋|国|心|奖"))?;
    Some(Choice::stretch(Grain::Month, Grain::Day, third))
}

/// `may_be_bare` allows 3月5 for 3月5日.
fn in_month(cursor: &mut Cursor, may_be_bare: bool) -> Option<Choice> {
    let last = cursor.word("最后一天").map(|()| Choice::day(|start| Some(start.last_of_month())));
    last.or_else(|| cursor.attempt(third))
        .or_else(|| cursor.attempt(|cursor| day_of_month(cursor, may_be_bare)))
}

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
    Some(Choice::day(move |start| start.with().day(day).build().ok()))
}

fn part_of_year(cursor: &mut Cursor, table: &[(&str, (i64, Option<i64>))]) -> Option<Choice> {
    cursor.pick(table).map(|months| Choice::stretch(Grain::Year, Grain::Month, months))
}

fn in_year(cursor: &mut Cursor) -> Option<Choice> {
    let quarter = |cursor: &mut Cursor| {
        cursor.skip("第");
        let quarter =
            number::small(cursor).filter(|quarter| (1..=4).contains(quarter) && cursor.skip("季度"))?;
        Some(Choice::whole(Grain::Quarter).inside(Grain::Quarter, i64::from(quarter) - 1))
    };
    let month = |cursor: &mut Cursor| {
        cursor.not("两")?;
        let month = i64::from(number::small(cursor).filter(|&month| month < 100)?);
        let is_dotted = cursor.attempt(|cursor| {
            cursor.word(".").filter(|()| { *cursor }.attempt(|cursor| day_of_month(cursor, false)).is_some())
        });
        is_dotted.or_else(|| unit_or_range(cursor, "月|月份"))?;
        let day = cursor.attempt(|cursor| {
            let is_apart = cursor.skip("的|月");
            in_month(cursor, !is_apart)
        });
        let choice = day.unwrap_or_else(|| Choice::whole(Grain::Month));
        Some(if (1..=12).contains(&month) {
            choice.inside(Grain::Month, month - 1)
        } else {
            Choice::day(|_| None)
        })
    };
    let named = cursor.attempt(holiday::named).or_else(|| cursor.attempt(holiday::lunar_date));
    named
        .or_else(|| part_of_year(cursor, &PARTS_OF_YEAR))
        .or_else(|| cursor.attempt(quarter))
        .or_else(|| cursor.attempt(month))
}
