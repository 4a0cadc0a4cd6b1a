//! Numerals: Arabic, Chinese, financial and mixed, as written and as spoken.

use serde_json::{Value, json};

use super::Reading;
use super::cursor::Cursor;
use crate::discourse::pattern;

/// Words that count things. After one, a numeral is surely a number.
pub const MEASURE_WORDS: &str = "个|位|名|人|张|只|条|件|本|份|杯|瓶|碗|盘|盒|包|袋|箱|罐|桶|壶|套|双|对|副|台|部|辆|架|艘|间|栋|座|家|\
    次|遍|趟|回|场|首|篇|封|支|根|颗|粒|片|块|朵|棵|束|把|串|笼|顿|节|集|期|章|页|层|楼|岁|倍|折|晚|夜|天|周|年|种|类|款|项|门|\
    道|句|段|笔|单|例|头|匹|枚|幅|盏|顶|桌|排|组|批|星|级|档|站|号|斤|两|克|米|元|毛|角|分|秒|度|升|吨|公|小时|扎|听|碟|盆|枝|室|厅|户";
pub const RANGE_WORDS: &str = "到|至|-|~|—|–";
const FINANCIAL: &str = "壹贰叁叄肆伍陆柒捌玖拾佰仟";
/// Past this, a float no longer holds every whole number.
const MOST_DIGITS: usize = 15;
const UNITS: [(&str, f64); 6] =
    [("十拾", 10.0), ("百佰", 100.0), ("千仟", 1e3), ("万", 1e4), ("亿", 1e8), ("兆", 1e12)];
/// Tens in one character.
const TENS: [(&str, f64); 3] = [("廿", 20.0), ("卅", 30.0), ("卌", 40.0)];
/// How many of the units lie below 万.
const SMALL_UNITS: usize = 3;

pub fn digit(c: char) -> Option<u32> {
    match c {
        '零' | '〇' | '○' => Some(0),
        '一' | '壹' | '幺' => Some(1),
        '二' | '贰' | '两' => Some(2),
        '三' | '叁' | '叄' => Some(3),
        '四' | '肆' => Some(4),
        '五' | '伍' => Some(5),
        '六' | '陆' => Some(6),
        '七' | '柒' => Some(7),
        '八' | '捌' => Some(8),
        '九' | '玖' => Some(9),
        _ => c.to_digit(10),
    }
}

pub fn is_numeral(c: char) -> bool {
    digit(c).is_some()
        || matches!(c, '十' | '拾' | '百' | '佰' | '千' | '仟' | '万' | '亿' | '廿' | '卅' | '卌')
}

/// Digits that are read out one by one, as ASCII.
pub fn digit_string(cursor: &mut Cursor) -> String {
    cursor
        .take_while(|c| c != '两' && digit(c).is_some())
        .chars()
        .filter_map(|c| char::from_digit(digit(c)?, 10))
        .collect()
}

/// `12`, `1,200` or, if `decimals`, `1.5`.
fn arabic(cursor: &mut Cursor, decimals: bool) -> Option<f64> {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut literal = cursor.take_while(is_digit).to_owned();
    let mut group = |mark: char, fits: fn(&str) -> bool, cursor: &mut Cursor| {
        let mut trial = *cursor;
        trial.char(|c| (c == mark && !literal.is_empty()).then_some(()))?;
        let digits = Some(trial.take_while(is_digit)).filter(|digits| fits(digits))?;
        literal += &format!("{}{digits}", if mark == '.' { "." } else { "" });
        *cursor = trial;
        Some(())
    };
    // After a space, only a group that can be no number of its own: 12 000.
    let is_padded = |digits: &str| digits.len() == 3 && digits.starts_with("00");
    while decimals
        && group(',', |digits| digits.len() == 3, cursor).or_else(|| group(' ', is_padded, cursor)).is_some()
    {
    }
    if decimals {
        group('.', |digits| !digits.is_empty(), cursor);
        let power = cursor.peek().filter(|c| matches!(c, 'e' | '×' | 'x' | '*'));
        let exponent = pattern!(r"^(?:e|[×x*]10\^)([+-]?\d{1,2})(?-u:\b)");
        if let Some(exponent) =
            power.and_then(|_| exponent.captures(cursor.rest())).filter(|_| !literal.is_empty())
        {
            literal += &format!("e{}", &exponent[1]);
            cursor.take(exponent[0].len());
        }
    }
    literal.parse().ok().filter(|_| literal.find('.').unwrap_or(literal.len()) <= MOST_DIGITS)
}

/// A number made with the first `units` of [`UNITS`].
fn scaled(cursor: &mut Cursor, units: usize, decimals: bool) -> Option<f64> {
    let Some(&(names, size)) = units.checked_sub(1).map(|unit| &UNITS[unit]) else {
        return match cursor.peek()? {
            '0'..='9' => arabic(cursor, decimals),
            // The traditional financial 參 folds to the 参 of 参加.
            '参' if cursor.sees("参拾|参佰|参仟|参万|参元")
                || cursor.previous().is_some_and(|c| "拾佰仟".contains(c)) =>
            {
                cursor.char(|_| Some(3.0))
            }
            _ => cursor.char(digit).map(f64::from),
        };
    };
    let head = match cursor.peek()? {
        '十' | '拾' if units == 1 => 1.0,

        // Cantonese drops the one of 一百五 and 一千二.
        unit @ ('百' | '千' | '万') if names.contains(unit) && is_clipped(*cursor) => 1.0,
        '廿' | '卅' | '卌' if units == 1 => {
            let tens = cursor.pick(&TENS)?;
            return Some(tens + f64::from(cursor.char(digit).unwrap_or(0)));
        }
        _ if units == SMALL_UNITS + 1 && decimals => with_decimals(cursor)?,
        _ => scaled(cursor, units - 1, decimals)?,
    };
    if head == 0.0 || (units <= SMALL_UNITS && head >= 10.0) {
        return Some(head);
    }
    // In 千克 and 千米, 千 belongs to the unit.
    let mut after = *cursor;
    after.char(|c| (units > SMALL_UNITS && matches!(c, '多' | '余')).then_some(()));
    // And 兆 is as often megabytes.
    let is_unit = after.sees("千克|千米|千瓦|千卡") || after.sees("兆") && is_about_data(after)
        // After a space, it may begin a word or another number.
        || after.peek() == Some(' ') && (after.sees("万一|万达|万科|百分|百度|千万") || size == 10.0 && cursor.previous().is_some_and(|c| c.is_ascii()));
    if is_unit || after.attempt(|after| after.char(|c| names.contains(c).then_some(()))).is_none() {
        return Some(head);
    }
    *cursor = after;
    Some(head * size + tail(cursor, units - 1, size).unwrap_or(0.0))
}

fn is_clipped(mut cursor: Cursor) -> bool {
    let is_first = !cursor.previous().is_some_and(is_numeral);
    cursor.char(Some);
    is_first
        && cursor.char(|c| digit(c).filter(|&digit| digit > 1 && !c.is_ascii())).is_some()
        && cursor.sees("蚊|块|元")
}

fn is_about_data(cursor: Cursor) -> bool {
    let signs = pattern!("流量|宽带|带宽|内存|光纤|网|文件|套餐");
    signs.is_match(cursor.clause_before()) || signs.is_match(cursor.clause_after())
}

/// What follows a unit of `size`. A lone digit counts in the next unit down: 两百五, 一万八.
fn tail(cursor: &mut Cursor, units: usize, size: f64) -> Option<f64> {
    let mut trial = *cursor;
    // Speech recognisers put spaces inside a number: 三万 两千.
    let is_apart = trial.char(|c| (c == ' ').then_some(())).is_some();
    let has_gap = !trial.take_while(|c| matches!(c, '零' | '〇')).is_empty();
    trial.char(|c| (c == ' ' && has_gap).then_some(()));
    let start = trial;
    let value = scaled(&mut trial, units, units > SMALL_UNITS)
        .filter(|&value| value < size && trial.since(start) != "两")
        .filter(|_| {
            !is_apart || !(trial.since(start).is_ascii() || trial.since(start) == "一" && size > 10.0)
        })?;

    *cursor = trial;
    let is_lone = trial.since(start).chars().count() == 1 && value < 10.0;
    Some(if is_lone && !has_gap { value * size / 10.0 } else { value })
}

/// A number under ten thousand, then perhaps 点 and its decimals.
fn with_decimals(cursor: &mut Cursor) -> Option<f64> {
    let whole = scaled(cursor, SMALL_UNITS, true)?;
    let decimals = cursor.attempt(|cursor| {
        cursor.char(|c| (c == '点').then_some(()))?;
        let digits = digit_string(cursor);
        cursor.not("十|刻|个字")?;
        format!("0.{digits}").parse::<f64>().ok().filter(|_| !digits.is_empty())
    });
    Some(whole + decimals.unwrap_or(0.0))
}

/// A whole number under ten thousand, as dates and clock times use.
pub fn small(cursor: &mut Cursor) -> Option<i32> {
    cursor.attempt(|cursor| {
        scaled(cursor, SMALL_UNITS, false).filter(|&value| value < 1e4).map(|value| value as i32)
    })
}

/// A unit, or the rest of a range that ends in it, as after the 3 of 3到5号.
pub fn unit_or_range(cursor: &mut Cursor, units: &str) -> Option<()> {
    let mut ahead = *cursor;
    cursor
        .word(units)
        .or_else(|| ahead.word(RANGE_WORDS).and_then(|()| small(&mut ahead)).and_then(|_| ahead.word(units)))
}

/// The k and w of 5k and 2w. Only talk of money or of a following tells them from a screen's 4K and a lamp's 5W.
fn shorthand(cursor: &mut Cursor) -> Option<f64> {
    let mut after = *cursor;
    let size = after.pick(&[("k", 1e3), ("w", 1e4)])?;
    let is_money = after.sees("块|元") || "薪资算价款费金量粉".chars().any(|sign| cursor.has_passed(sign));
    is_money.then(|| {
        *cursor = after;
        size
    })
}

/// Any number with no sign, as it stands before a unit.
pub fn count(cursor: &mut Cursor) -> Option<f64> {
    cursor.attempt(|cursor| {
        let value = cursor.pick(&[("俩", 2.0), ("仨", 3.0)]).or_else(|| scaled(cursor, UNITS.len(), true))?;
        Some(value * shorthand(cursor).unwrap_or(1.0))
    })
}

/// Whether a measure word comes next, and not just a word that begins like one.
pub fn counts_something(cursor: Cursor) -> bool {
    cursor.sees(MEASURE_WORDS)
        && !cursor.sees("包邮|晚上|夜里|米饭|听歌|回家|回来|回去|公司|家里|单程|头等|周末")
}

/// Whether 一斤 or 一晚 comes next: what a price is for.
pub fn sees_rate(mut cursor: Cursor) -> bool {
    cursor.skip("一") && counts_something(cursor)
}

/// The digit that ends 三块五 or 一米八, unless it counts something else, as in 三块一斤.
pub fn trailing_digit(cursor: &mut Cursor) -> Option<f64> {
    let mut trial = *cursor;
    let value = trial.char(|c| digit(c).filter(|_| c != '两'))?;
    ((sees_rate(trial) || !trial.peek().is_some_and(is_numeral))
        && !counts_something(trial)
        && !trial.sees("起|下|共|直|定|样|点"))
    .then(|| {
        *cursor = trial;
        value.into()
    })
}

pub fn sign(cursor: &mut Cursor) -> f64 {
    let is_hyphen = cursor.previous().is_some_and(|c| c.is_ascii_alphanumeric());
    if cursor.skip("负") || (!is_hyphen && cursor.skip("-")) { -1.0 } else { 1.0 }
}

fn fraction(cursor: &mut Cursor) -> Option<f64> {
    let parts = cursor.pick(&[("百", 100.0), ("千", 1e3), ("万", 1e4)]).or_else(|| count(cursor))?;
    cursor.word("分之")?;
    let taken = sign(cursor) * cursor.pick(&[("百", 100.0)]).or_else(|| count(cursor))?;
    (parts != 0.0).then(|| taken / parts)
}

fn half(cursor: &mut Cursor) -> Option<f64> {
    let alone = cursor.pick(&[("一半", 0.5), ("半打", 6.0)]);
    alone.or_else(|| cursor.word("半").filter(|()| cursor.sees(MEASURE_WORDS)).map(|()| 0.5))
}

/// 幺三八, read digit by digit.
fn spelled(cursor: &mut Cursor) -> Option<f64> {
    let start = *cursor;
    let digits = digit_string(cursor);
    let is_spelled = !cursor.since(start).is_ascii()
        && (digits.len() > 2 || (digits.len() == 2 && cursor.since(start).contains('幺')));
    digits
        .parse()
        .ok()
        .filter(|_| is_spelled && digits.len() <= MOST_DIGITS && !cursor.peek().is_some_and(is_numeral))
}

fn plain(cursor: &mut Cursor) -> Option<f64> {
    let start = *cursor;
    let value = count(cursor)?;
    let read = cursor.since(start);
    // 三四个 and 十几个 name no one number, and a lone 陆 or 伍 is a surname.
    let is_price = value >= 100.0 && sees_rate(*cursor);
    let is_vague =
        cursor.sees("几") || (!read.is_ascii() && !is_price && cursor.peek().is_some_and(is_numeral));
    if is_vague || (read.chars().count() == 1 && FINANCIAL.contains(read) && !cursor.sees(MEASURE_WORDS)) {
        return None;
    }
    let dozen = |cursor: &mut Cursor| {
        cursor.word("打").and(cursor.not("开|电|听|扫|印|算|针|折|车|招|架|球|工")).map(|()| value * 12.0)
    };
    let over = |cursor: &mut Cursor| {
        cursor.word("/").and_then(|()| count(cursor)).filter(|&parts| parts != 0.0).map(|parts| value / parts)
    };
    let mixed =
        |cursor: &mut Cursor| cursor.word("又").and_then(|()| fraction(cursor)).map(|part| value + part);
    let and_a_half = |cursor: &mut Cursor| {
        cursor.word("个半").and(cursor.not("小时|钟|月|星期|礼拜|天")).map(|()| value + 0.5)
    };
    let tenths = |cursor: &mut Cursor| {
        cursor
            .word("成")
            .and(cursor.not("都|人|年|功|本|员|品|绩|交|团|套|熟|新"))
            .filter(|()| value <= 10.0)
            .map(|()| value / 10.0)
    };
    let starts_range = |cursor: &mut Cursor| {
        let mut end = *cursor;
        end.word(RANGE_WORDS)?;
        let upper = end;
        let high = count(&mut end)?;
        Some(range_start(value, high, end.since(upper)))
    };
    let share = cursor.pick(&[("%", value / 100.0), ("‰", value / 1e3)]);
    share
        .or_else(|| cursor.attempt(dozen))
        .or_else(|| cursor.attempt(over))
        .or_else(|| cursor.attempt(mixed))
        .or_else(|| cursor.attempt(and_a_half))
        .or_else(|| cursor.attempt(tenths))
        .or_else(|| starts_range(cursor))
        .or(Some(value))
}

/// What `low` means before a `high` that is `written` so. In 1到2万 the 万 is said once for both.
pub fn range_start(low: f64, high: f64, written: &str) -> f64 {
    let sizes = [("亿", 1e8), ("万w", 1e4), ("千仟k", 1e3), ("百佰", 100.0)];
    let size = sizes
        .into_iter()
        .find(|(names, _)| written.contains(|c| names.contains(c)))
        .map_or(1.0, |(_, size)| size);
    if low > 0.0 && low * size < high { low * size } else { low }
}

pub fn read(cursor: &mut Cursor) -> Option<Reading> {
    let start = *cursor;
    let sign = sign(cursor);
    let value = [fraction, half, spelled, plain].into_iter().find_map(|form| cursor.attempt(form))?;
    // Part of a code or a version: `G102`, `4K`, `1.2.3`.
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let is_arabic = cursor.since(start).is_ascii();
    if is_arabic
        && cursor.attempt(|cursor| cursor.word(".").and_then(|()| cursor.char(|c| c.to_digit(10)))).is_some()
    {
        cursor.take_while(|c| c.is_ascii_digit() || c == '.');
        return Some(Reading::Impossible);
    }
    let is_code = is_arabic
        && (start.previous().is_some_and(is_letter)
            || (cursor.peek().is_some_and(is_letter) && !cursor.sees("ml|l|kg|mg|km|cm|mm")));
    (!is_code).then(|| Reading::Value(json!({ "value": to_json(sign * value), "type": "value" })))
}

/// Without the last digits' noise, and whole if it can be.
pub fn to_json(value: f64) -> Value {
    let rounded: f64 = format!("{value:.14e}").parse().unwrap_or(value);
    if rounded.fract() == 0.0 && rounded.abs() < 9e15 { (rounded as i64).into() } else { rounded.into() }
}
