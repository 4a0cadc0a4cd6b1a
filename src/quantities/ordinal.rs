use serde_json::{Value, json};

use super::cursor::Cursor;
use super::number;

pub fn read(cursor: &mut Cursor) -> Option<Value> {
    cursor.word("第")?;
    let place = number::count(cursor).filter(|place| place.fract() == 0.0)?;
    Some(json!({ "value": number::to_json(place), "type": "value" }))
}
