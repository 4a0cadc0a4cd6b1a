use serde_json::json;

use super::amount::{self, Amount};
use super::cursor::Cursor;
use super::grain::Grain;
use super::{Reading, number};

/// A unit's words, its grain, and how many of the grain it is.
const UNITS: [(&str, (Grain, f64)); 10] = [
    ("毫秒", (Grain::Second, 0.001)),
    ("秒|秒钟", (Grain::Second, 1.0)),
    ("分钟|min", (Grain::Minute, 1.0)),
    ("刻钟", (Grain::Minute, 15.0)),
    ("小时|钟头|h", (Grain::Hour, 1.0)),
    ("天", (Grain::Day, 1.0)),
    ("周|星期|礼拜", (Grain::Week, 1.0)),
    ("季度", (Grain::Quarter, 1.0)),
    ("年", (Grain::Year, 1.0)),
    ("世纪", (Grain::Year, 100.0)),
];
/// These are units only after 个: 三个月 is a length, and 三月 is March.
const COUNTED_UNITS: [(&str, (Grain, f64)); 3] =
    [("月", (Grain::Month, 1.0)), ("钟", (Grain::Hour, 1.0)), ("工作日", (Grain::Day, 1.0))];
/// And these only where nothing else can be meant.
const SHORT_UNITS: [(&str, (Grain, f64)); 2] = [("分", (Grain::Minute, 1.0)), ("日", (Grain::Day, 1.0))];

#[derive(Clone, Copy)]
pub struct Duration {
    pub count: f64,
    pub grain: Grain,
    pub counts_working_days: bool,
}

impl Duration {
    fn refined(self) -> Option<Self> {
        self.grain.finer().map(|(grain, factor)| Self { count: self.count * factor, grain, ..self })
    }

    /// In the largest grain that makes it whole: an hour and a half is 90 minutes.
    fn whole(self) -> Self {
        if (self.count - self.count.round()).abs() < 1e-6 {
            Self { count: self.count.round(), ..self }
        } else {
            self.refined().map_or(self, Self::whole)
        }
    }

    fn plus(self, smaller: Self) -> Option<Self> {
        let same = std::iter::successors(Some(self), |duration| duration.refined())
            .find(|duration| duration.grain == smaller.grain)?;
        Some(Self { count: same.count + smaller.count, ..same })
    }
}

/// One number and its unit: 三天, 半个月, 一个半小时, 两年半.
fn part(cursor: &mut Cursor, is_later_part: bool) -> Option<Duration> {
    // In Cantonese, 個半鐘 is an hour and a half.
    if !cursor.previous().is_some_and(number::is_numeral) && cursor.skip("个半钟") {
        return Some(Duration { count: 1.5, grain: Grain::Hour, counts_working_days: false });
    }
    let mut count = cursor.pick(&[("半", 0.5)]).or_else(|| number::count(cursor))?;
    cursor.skip("多|来");
    let is_counted = cursor.skip("个");
    count += cursor.pick(&[("半", 0.5), ("多", 0.0)]).unwrap_or(0.0);
    let short = |cursor: &mut Cursor| {
        let unit = cursor.pick(&SHORT_UNITS)?;
        let has_seconds =
            { *cursor }.attempt(|cursor| number::count(cursor).and_then(|_| cursor.word("秒"))).is_some();
        (is_later_part
            || has_seconds
            || cursor.sees("半")
            || (unit.0 == Grain::Day && cursor.sees("后|前|内|之内|以内")))
        .then_some(unit)
    };
    let counted = |cursor: &mut Cursor| cursor.pick(&COUNTED_UNITS).filter(|_| is_counted);
    let (grain, size) =
        cursor.pick(&UNITS).or_else(|| cursor.attempt(counted)).or_else(|| cursor.attempt(short))?;
    let counts_working_days = cursor.clause_before().ends_with("工作日");
    cursor.not("级|岁|代")?;
    (grain != Grain::Week || !cursor.sees("年")).then_some(())?;
    count += cursor
        .attempt(|cursor| cursor.word("半|半钟").and(cursor.not("夜|个|天|小时|价")).map(|()| 0.5))
        .unwrap_or(0.0);
    Some(Duration { count: count * size, grain, counts_working_days })
}

/// Parts from large to small: 一小时二十分, 一年零三个月.
pub fn duration(cursor: &mut Cursor) -> Option<Duration> {
    let mut total = cursor.attempt(|cursor| part(cursor, false))?;
    while let Some(sum) = cursor.attempt(|cursor| {
        cursor.skip("零|又");
        total.plus(part(cursor, true).filter(|next| next.grain < total.grain)?)
    }) {
        total = sum;
    }
    Some(total.whole())
}

/// One end of a range.
fn amount(cursor: &mut Cursor) -> Option<Amount> {
    let Duration { count, grain, .. } = part(cursor, false)?;
    Some(Amount::new(count, grain.name()))
}

pub fn read(cursor: &mut Cursor) -> Option<Reading> {
    // 2027年 is a date, whether or not dates are asked for.
    let mut ahead = *cursor;
    number::small(&mut ahead)
        .is_none_or(|year| !(1900..2100).contains(&year) || !ahead.sees("年|到|至|-|~"))
        .then_some(())?;
    let range = cursor.attempt(|cursor| {
        amount::read(cursor, amount)
            .filter(|reading| matches!(reading, Reading::Value(value) if value["type"] == "interval"))
    });
    range.or_else(|| {
        let Duration { count, grain, .. } = duration(cursor)?;
        let (value, seconds) = (number::to_json(count), number::to_json(count * grain.seconds()));
        let normalized = json!({ "value": seconds, "unit": "second" });
        Some(Reading::Value(json!({ "value": value, grain.name(): value, "type": "value", "unit": grain.name(), "normalized": normalized })))
    })
}
