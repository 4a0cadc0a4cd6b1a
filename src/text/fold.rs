//! Ordinary forms of characters, one code point for one, so that offsets never move.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use ferrous_opencc::OpenCC;
use ferrous_opencc::config::BuiltinConfig;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folding {
    Width,
    WidthAndTraditional,
}

impl Folding {
    /// Folding looks at no context, so a dictionary entry folds as it does inside any message.
    pub fn char(self, c: char) -> char {
        match c {
            '！'..='～' => char::from_u32(c as u32 - 0xFEE0).unwrap_or(c),
            '￥' => '¥',
            '\u{3000}' | '\u{A0}' | '\u{200B}' | '\u{FEFF}' => ' ',
            _ if c.is_control() && !c.is_whitespace() => ' ',
            _ if self == Self::WidthAndTraditional && IDEOGRAPHS.contains(&c) => {
                SIMPLIFIED[c as usize - *IDEOGRAPHS.start() as usize]
            }
            _ => c,
        }
    }

    /// The other forms of the characters in `ordinary`.
    pub fn unfold(self, ordinary: RangeInclusive<char>) -> impl Iterator<Item = char> {
        static FORMS: LazyLock<Vec<(char, char)>> = LazyLock::new(|| {
            let pairs = ('\0'..='\u{FFFF}').map(|c| (Folding::WidthAndTraditional.char(c), c));
            itertools::sorted(pairs.filter(|(folded, c)| folded != c)).collect()
        });
        let from = FORMS[FORMS.partition_point(|(folded, _)| folded < ordinary.start())..].iter();
        from.take_while(move |(folded, _)| folded <= ordinary.end())
            .filter(move |&&(folded, c)| self.char(c) == folded)
            .map(|&(_, c)| c)
    }

    pub fn text(self, text: &str) -> String {
        text.chars().map(|c| self.char(c)).collect()
    }

    /// The form in which texts are compared: folded, and in lower case.
    pub fn lower(self, text: &str) -> String {
        text.chars().map(|c| lower(self.char(c))).collect()
    }
}

pub(super) fn lower(c: char) -> char {
    if IDEOGRAPHS.contains(&c) { c } else { c.to_lowercase().next().unwrap_or(c) }
}

const IDEOGRAPHS: RangeInclusive<char> = '\u{3400}'..='\u{9FFF}';

/// Everyday Taiwanese forms that OpenCC's character table leaves alone.
const REGIONAL: [(char, char); 3] = [('著', '着'), ('妳', '你'), ('牠', '它')];

static SIMPLIFIED: LazyLock<Vec<char>> = LazyLock::new(|| {
    let opencc = OpenCC::from_config(BuiltinConfig::T2s).expect("the table is compiled in");
    // Spaces keep OpenCC's phrase rules from joining neighbours.
    let spaced: String = IDEOGRAPHS.flat_map(|c| [c, ' ']).collect();
    // A few simplified forms are traditional forms too; the second pass settles them.
    let converted = opencc.convert(&opencc.convert(&spaced));
    IDEOGRAPHS
        .zip(converted.split(' '))
        .map(|(c, simplified)| match REGIONAL.iter().find(|(regional, _)| *regional == c) {
            Some(&(_, plain)) => plain,
            None => simplified.chars().next().unwrap_or(c),
        })
        .collect()
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn width_and_traditional_forms_fold() {
        let typed = "臺灣後天的天氣怎麼樣？ｉＰｈｏｎｅ　１５";
        assert_eq!(Folding::WidthAndTraditional.lower(typed), "台湾后天的天气怎么样?iphone 15");
        assert_eq!(Folding::Width.lower("天氣Ａ"), "天氣a");
    }

    #[test]
    fn folding_twice_changes_nothing() {
        let fold = |c| Folding::WidthAndTraditional.char(c);
        assert!(('\0'..='\u{FFFF}').all(|c| fold(fold(c)) == fold(c)));
    }
}
