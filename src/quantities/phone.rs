use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::cursor::Cursor;
use super::number;

/// A mobile, a landline with its area code, a service line, or anything with a country code.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^((0086|86)?1[3-9][0-9]{9}|0[1-9][0-9]{8,10}|[48]00[0-9]{7}|\+[1-9][0-9]{7,14})$")
        .expect("a valid pattern")
});

const MOST_GROUPS: usize = 5;

/// Groups of digits, written or spoken, as far as they make a number.
pub fn read(cursor: &mut Cursor) -> Option<Value> {
    if cursor.previous().is_some_and(|c| c.is_ascii_alphabetic()) {
        return None;
    }
    let (mut trial, mut digits, mut best) = (*cursor, String::new(), None);
    trial.skip("(");
    digits.extend(trial.skip("+").then_some('+'));
    for _ in 0..MOST_GROUPS {
        let Some(group) =
            trial.attempt(|trial| Some(number::digit_string(trial)).filter(|group| !group.is_empty()))
        else {
            break;
        };
        digits += &group;
        if digits.len() > 8 && NUMBER.is_match(&digits) {
            best = Some((trial, digits.clone()));
        }
        trial.skip("-|)|)-");
    }
    let (end, digits) = best?;
    *cursor = end;
    Some(json!({ "value": digits, "type": "value" }))
}
