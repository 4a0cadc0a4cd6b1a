//! Mass (Duckling's `quantity`), distance and volume. They differ only in their units.

use super::amount::Amount;
use super::cursor::Cursor;
use super::number;

/// A unit's words, what it is reported in, and how many of that it is.
type Unit = (&'static str, (&'static str, f64));

const MASS: [Unit; 7] = [
    ("克|公克|g", ("gram", 1.0)),
    ("毫克|mg", ("gram", 0.001)),
    ("千克|公斤|kg", ("gram", 1e3)),
    ("斤", ("gram", 500.0)),
    ("两", ("gram", 50.0)),
    ("吨", ("gram", 1e6)),
    ("磅", ("pound", 1.0)),
];
const DISTANCE: [Unit; 7] = [
    ("公里|千米|km", ("kilometre", 1.0)),
    ("里地|里路", ("kilometre", 0.5)),
    ("米|公尺|m", ("metre", 1.0)),
    ("厘米|公分|cm", ("centimetre", 1.0)),
    ("毫米|mm", ("millimetre", 1.0)),
    ("英里", ("mile", 1.0)),
    ("英寸", ("inch", 1.0)),
];
const VOLUME: [Unit; 3] =
    [("立方米|立方", ("litre", 1e3)), ("升|公升|l", ("litre", 1.0)), ("毫升|ml|cc", ("millilitre", 1.0))];

/// `5G` is a network or a data plan, and `100M` a bandwidth: lower-case letters alone are units.
fn measure(cursor: &mut Cursor, units: &[Unit], rest: fn(&mut Cursor) -> Option<f64>) -> Option<Amount> {
    let count = cursor.pick(&[("半", 0.5)]).or_else(|| number::count(cursor))?;
    cursor.skip("多");
    let mut before = *cursor;
    let (unit, size) = cursor.pick(units)?;
    let word = before.take(cursor.since(before).len()).trim();
    // 一两天 is a day or two.
    if matches!(word, "G" | "M") || (word == "两" && number::counts_something(*cursor)) {
        return None;
    }
    let more = cursor
        .pick(&[("半", 0.5)])
        .or_else(|| matches!(word, "斤" | "米").then(|| cursor.attempt(rest)).flatten());
    Some(Amount { value: (count + more.unwrap_or(0.0)) * size, unit, said: count })
}

pub fn mass(cursor: &mut Cursor) -> Option<Amount> {
    // 一斤二两
    measure(cursor, &MASS, |cursor| {
        cursor.char(number::digit).filter(|_| cursor.skip("两")).map(|liang| f64::from(liang) / 10.0)
    })
}

pub fn distance(cursor: &mut Cursor) -> Option<Amount> {
    // 一米八, 一米七五
    measure(cursor, &DISTANCE, |cursor| {
        let digits = number::digit_string(cursor);
        let fits = (1..=2).contains(&digits.len()) && !cursor.sees(number::MEASURE_WORDS);
        format!("0.{digits}").parse().ok().filter(|_| fits)
    })
}

pub fn volume(cursor: &mut Cursor) -> Option<Amount> {
    measure(cursor, &VOLUME, |_| None)
}
