use serde_json::{Value, json};

use super::cursor::Cursor;

pub fn read(cursor: &mut Cursor) -> Option<Value> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "._%+-".contains(c);
    let mut trial = *cursor;
    if cursor.previous().is_some_and(is_in_name) || trial.take_while(is_in_name).is_empty() {
        return None;
    }
    trial.char(|c| (c == '@').then_some(()))?;
    super::url::host(&mut trial)?;
    Some(json!({ "value": cursor.take(trial.since(*cursor).len()), "type": "value" }))
}
