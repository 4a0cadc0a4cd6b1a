//! A number with a unit, or a range of them: what money, temperatures and measures share.

use serde_json::{Value, json};

use super::cursor::Cursor;
use super::{Reading, number};

pub const RANGE_WORDS: &str = "到|至|-|~|—|–";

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

pub fn read(cursor: &mut Cursor, amount: fn(&mut Cursor) -> Option<Amount>) -> Option<Reading> {
    let upper = |cursor: &mut Cursor| cursor.word(RANGE_WORDS).and_then(|()| cursor.attempt(amount));
    let (from, to) = match cursor.attempt(amount) {
        Some(from) => {
            let to = cursor
                .attempt(|cursor| upper(cursor).filter(|to| to.unit == from.unit && to.value > from.value));
            (from, to)
        }
        // The unit is often said once: 100到200块.
        None => {
            let (low, to) = (number::sign(cursor) * number::count(cursor)?, upper(cursor)?);
            let scale = [1e4, 1e3, 100.0]
                .into_iter()
                .find(|scale| low < 10.0 && low > 0.0 && to.said % scale == 0.0 && low * scale < to.said);
            let low = low * scale.unwrap_or(1.0);
            (low < to.said).then_some(())?;
            (Amount::new(if to.said == 0.0 { low } else { low * to.value / to.said }, to.unit), Some(to))
        }
    };
    Some(Reading::Value(match to {
        Some(to) => json!({ "to": to.json(), "from": from.json(), "type": "interval" }),
        None => json!({ "value": number::to_json(from.value), "type": "value", "unit": from.unit }),
    }))
}
