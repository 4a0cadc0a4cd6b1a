//! Rewrites a Python regex for this engine, and for folded text.

use crate::text::Folding;

/// Python counts ideographs as word characters, so `\b\d+\b` would miss the number in `电话110`.
const BOUNDARY: &str = r"(?:\b|(?<=\p{Han})|(?=\p{Han}))";

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Plain(char),
    /// After a backslash.
    Escaped(char),
    /// Given by its number, as in `\uff01`.
    Numbered(char),
}

fn pieces(pattern: &str) -> Vec<Piece> {
    let (mut pieces, mut chars) = (Vec::new(), pattern.chars());
    while let Some(c) = chars.next() {
        let Some(escaped) = (c == '\\').then(|| chars.next()).flatten() else {
            pieces.push(Piece::Plain(c));
            continue;
        };
        let digits = chars.as_str().get(..4).filter(|_| escaped == 'u');
        match digits.and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?)) {
            Some(numbered) => {
                chars.nth(3);
                pieces.push(Piece::Numbered(numbered));
            }
            None => pieces.push(Piece::Escaped(escaped)),
        }
    }
    pieces
}

pub fn translate(pattern: &str, folding: Folding) -> String {
    let pieces = pieces(pattern);
    let mut translated = String::new();
    // Where the members of the open character class begin.
    let mut class: Option<usize> = None;
    for (at, &piece) in pieces.iter().enumerate() {
        let is_dash = |at: usize| pieces.get(at) == Some(&Piece::Plain('-'));
        // Simplifying an end of `[一-龥]` would change the range.
        let folding =
            if class.is_some() && (is_dash(at + 1) || is_dash(at - 1)) { Folding::Width } else { folding };
        let literal = |c: char| regex::escape(folding.char(c).encode_utf8(&mut [0; 4]));
        translated += &match piece {
            Piece::Plain('[') if class.is_none() => {
                class = Some(at + 1 + usize::from(pieces.get(at + 1) == Some(&Piece::Plain('^'))));
                "[".to_owned()
            }
            Piece::Plain(']') if class.is_some_and(|first| first < at) => {
                class = None;
                "]".to_owned()
            }
            // Rust's classes nest and intersect; in Python's these are just characters.
            Piece::Plain(c @ ('[' | ']' | '&' | '~')) => literal(c),
            Piece::Plain(c) if c.is_ascii() => c.to_string(),
            Piece::Escaped('b') if class.is_none() => BOUNDARY.to_owned(),
            Piece::Escaped('Z') => r"\z".to_owned(),
            Piece::Escaped(c) if c.is_ascii_alphanumeric() => format!("\\{c}"),
            Piece::Plain(c) | Piece::Escaped(c) | Piece::Numbered(c) => literal(c),
        };
    }
    translated
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_what_their_authors_meant() {
        let cases = [
            (r"\b\d{3}\b", "电话110吧", "110"),
            (r"（\d+）號", "(12)号", "(12)号"),
            (r"[\uff10-\uff19]+", "a12", "12"),
            (r"[\u4e00-\u9fa5]+", "a汉字", "汉字"),
            (r"[一-龥]+", "a龙龟", "龙龟"),
            (r"[][&]+", "a[&]", "[&]"),
            (r"\<(?P<tag>\w)\>(?P=tag)\Z", "<b>b", "<b>b"),
            (r"(?<=第)[，－]", "第-", "-"),
        ];
        for (pattern, text, expected) in cases {
            let regex = fancy_regex::Regex::new(&translate(pattern, Folding::WidthAndTraditional)).unwrap();
            assert_eq!(regex.find(text).unwrap().map(|found| found.as_str()), Some(expected), "{pattern}");
        }
    }
}
