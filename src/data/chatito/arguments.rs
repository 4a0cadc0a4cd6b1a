//! The `('key': 'value', ...)` list that may follow the name of a definition.

use std::str::Chars;

use indexmap::IndexMap;

#[derive(Default)]
pub struct Arguments(IndexMap<String, String>);

impl Arguments {
    /// Reads the rest of a header line, or gives `None` if it is malformed.
    pub fn parse(text: &str) -> Option<Self> {
        let mut arguments = Self::default();
        let text = text.trim();
        if text.is_empty() {
            return Some(arguments);
        }
        let mut rest = text.strip_prefix('(')?.strip_suffix(')')?.trim_start();
        while !rest.is_empty() {
            let (key, after_key) = quoted(rest)?;
            let (value, after_value) = quoted(after_key.strip_prefix(':')?.trim_start())?;
            arguments.0.insert(key, value);
            rest = after_value.strip_prefix(',').unwrap_or(after_value).trim_start();
        }
        Some(arguments)
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

/// Reads a leading quoted string, and gives it with whatever follows the spaces after it.
fn quoted(text: &str) -> Option<(String, &str)> {
    let mut chars = text.chars();
    let quote = chars.next().filter(|&c| c == '\'' || c == '"')?;
    // `\u` escapes are UTF-16, so two of them may make one character.
    let mut units: Vec<u16> = Vec::new();
    loop {
        match chars.next()? {
            '\\' => units.push(escape(&mut chars)?),
            c if c == quote => break,
            c => units.extend_from_slice(c.encode_utf16(&mut [0; 2])),
        }
    }
    Some((String::from_utf16(&units).ok()?, chars.as_str().trim_start()))
}

fn escape(chars: &mut Chars<'_>) -> Option<u16> {
    let code = match chars.next()? {
        c @ ('\'' | '"' | '\\') => u32::from(c),
        'b' => 0x08,
        't' => 0x09,
        'n' => 0x0A,
        'v' => 0x0B,
        'f' => 0x0C,
        'r' => 0x0D,
        'u' => (0..4).try_fold(0_u32, |code, _| Some(code * 16 + chars.next()?.to_digit(16)?))?,
        _ => return None,
    };
    u16::try_from(code).ok()
}
