use serde_json::{Value, json};

use super::cursor::Cursor;

/// With no scheme and no `www`, only these endings make an address; `main.rs` is none.
const COMMON_ENDINGS: [&str; 16] =
    ["com", "cn", "net", "org", "edu", "gov", "io", "ai", "co", "hk", "tw", "me", "cc", "tv", "info", "dev"];

fn is_in_host(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '.' | '-')
}

/// A name with a dot in it, less a full stop that ends the sentence.
pub fn host<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    let name = { *cursor }.take_while(is_in_host).trim_end_matches(['.', '-']);
    (name.contains('.') && !name.split('.').any(str::is_empty)).then(|| {
        cursor.take(name.len());
        name
    })
}

pub fn read(cursor: &mut Cursor) -> Option<Value> {
    if cursor.previous().is_some_and(|c| is_in_host(c) || c == '@') {
        return None;
    }
    let mut trial = *cursor;
    let has_scheme = trial.skip("http://|https://|ftp://");
    let name = host(&mut trial).or_else(|| (has_scheme && trial.skip("localhost")).then_some("localhost"))?;
    if !has_scheme && !name.starts_with("www.") && !COMMON_ENDINGS.contains(&name.rsplit('.').next()?) {
        return None;
    }
    let path = Some({ trial }.take_while(|c| c.is_ascii_graphic() && !"\"'<>(),;".contains(c)))
        .filter(|path| path.starts_with(['/', '?', '#', ':']));
    let length =
        trial.since(*cursor).len() + path.unwrap_or_default().trim_end_matches(['.', '?', '!', ':']).len();
    Some(json!({ "value": cursor.take(length), "domain": name.trim_start_matches("www."), "type": "value" }))
}
