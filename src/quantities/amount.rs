//! A number with a unit, or a range of them: what money, temperatures and measures share.

use serde_json::{Value, json};

use super::Reading;
use super::cursor::Cursor;
use super::number::{self, RANGE_WORDS};

pub struct Amount {
    pub value: f64,
    pub unit: &'static str,
    /// The number that was said, before any change of unit.
    pub said: f64,
}

impl Amount {
    pub fn new(value: f64, unit: &'static str) -> Self {
        Self { value, unit, said: value }
    }

    fn json(&self) -> Value {
        json!({ "value": number::to_json(self.value), "unit": self.unit })
    }
}

/// The 两 of 两三百, or the 三 of 三五十.
fn neighbouring_digit(cursor: &mut Cursor) -> Option<f64> {
    let digit = |c: char| number::digit(c).filter(|_| !c.is_ascii());
    let (low, high) = (cursor.char(digit)?, digit(cursor.peek()?)?);
    (low > 0 && (high == low + 1 || (low, high) == (3, 5))).then_some(low.into())
}

pub fn read(cursor: &mut Cursor, amount: fn(&mut Cursor) -> Option<Amount>) -> Option<Reading> {
    let (from, to) = match cursor.attempt(amount) {
        Some(from) => {
            // In ¥80-120 the sign is said once.
            let ends_in_figures = cursor.previous().is_some_and(|c| c.is_ascii_digit());
            let bare = |cursor: &mut Cursor| {
                Some(Amount::new(number::count(cursor).filter(|_| ends_in_figures)?, from.unit))
            };
            let upper = |cursor: &mut Cursor| {
                cursor.word(RANGE_WORDS).and_then(|()| cursor.attempt(amount).or_else(|| bare(cursor)))
            };
            let to = cursor
                .attempt(|cursor| upper(cursor).filter(|to| to.unit == from.unit && to.value > from.value));
            (from, to)
        }
        // The unit is often said once: 100到200块, 两三百块.
        None => {
            let neighbours = cursor.attempt(neighbouring_digit);
            let low = neighbours.or_else(|| Some(number::sign(cursor) * number::count(cursor)?))?;
            neighbours.map(drop).or_else(|| cursor.word(RANGE_WORDS))?;
            let (mut number, start) = (*cursor, *cursor);
            let to = cursor.attempt(amount)?;
            number::count(&mut number);
            let low = match neighbours {
                Some(_) => to.said * low / f64::from(number::digit(start.peek()?)?),
                None => number::range_start(low, to.said, number.since(start)),
            };
            (low < to.said).then_some(())?;
            (Amount::new(if to.said == 0.0 { low } else { low * to.value / to.said }, to.unit), Some(to))
        }
    };
    Some(Reading::Value(match to {
        Some(to) => json!({ "to": to.json(), "from": from.json(), "type": "interval" }),
        None => json!({ "value": number::to_json(from.value), "type": "value", "unit": from.unit }),
    }))
}
