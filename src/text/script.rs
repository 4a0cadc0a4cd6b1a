//! Where text may be cut: anywhere in scripts without spaces, and between words in the others.

use super::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CharClass {
    Space,
    Digit,
    /// A letter of a script that puts spaces between words.
    Letter,
    /// An ideograph, or a letter of another script that does not.
    Unspaced,
    Symbol,
}

impl CharClass {
    pub fn of(c: char) -> Self {
        match c {
            _ if is_han(c) => Self::Unspaced,
            // Thai and Lao, kana, Hangul.
            '\u{0E00}'..='\u{0EFF}' | '\u{3040}'..='\u{30FF}' | '\u{AC00}'..='\u{D7AF}' => Self::Unspaced,
            // Combining accents.
            '\u{0300}'..='\u{036F}' => Self::Letter,
            _ if c.is_whitespace() => Self::Space,
            _ if c.is_alphabetic() => Self::Letter,
            _ if c.is_numeric() => Self::Digit,
            _ => Self::Symbol,
        }
    }

    /// Whether neighbours of this class make up one word.
    pub fn forms_words(self) -> bool {
        matches!(self, Self::Digit | Self::Letter)
    }
}

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9FFF}' | '〇' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}')
}

/// Whether offset `at` lies inside a run of letters or a run of digits.
pub fn splits_word(chars: &[char], at: usize) -> bool {
    at > 0 && at < chars.len() && {
        let class = CharClass::of(chars[at]);
        class.forms_words() && class == CharClass::of(chars[at - 1])
    }
}

/// The smallest things that get a tag: ideographs, symbols, and runs of letters or of digits.
pub fn units(chars: &[char]) -> Vec<Span> {
    let mut units: Vec<Span> = Vec::with_capacity(chars.len());
    for (at, c) in chars.iter().enumerate() {
        match units.last_mut() {
            Some(last) if splits_word(chars, at) => last.end += 1,
            _ if c.is_whitespace() => {}
            _ => units.push(Span::new(at, at + 1)),
        }
    }
    units
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_of_spaced_scripts_stay_whole() {
        let text = "买iPhone15 café！";
        let cut: Vec<_> = units(&text.chars().collect::<Vec<_>>()).iter().map(|s| s.of(text)).collect();
        assert_eq!(cut, ["买", "iPhone", "15", "café", "！"]);
    }
}
