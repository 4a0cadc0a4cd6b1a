//! Rewrites a Python regex for this engine.
//!
//! The result is matched against what the user typed, and each character of the pattern also takes
//! its full-width and traditional forms. Matching folded text would lose what `[\uff00-\uffef]` asks.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::text::Folding;

/// Python counts ideographs as word characters, so `\b\d+\b` would miss the number in `电话110`.
const BOUNDARY: &str = r"(?:\b|(?<=\p{Han})|(?=\p{Han}))";

/// Syntax that both engines spell alike, and whose letters and digits are no literals.
static SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:\{\d+(?:,\d*)?\}|\(\?P=\w+\)|\(\?P?<\w+>|\(\?(?:<?[=!]|>|\(\w+\))|\\[1-9]\d?|\\[Az])")
        .expect("a valid pattern")
});
static FLAGS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\(\?([aimsux]*)(?:-([imsx]+))?([:)])").expect("a valid pattern"));

#[derive(Clone, Copy, Default)]
struct Mode {
    ascii: bool,
    verbose: bool,
}

enum Member {
    Char(char),
    /// Such as `\d`, already in this engine's syntax.
    Set(String),
}

struct Translator<'a> {
    rest: &'a str,
    folding: Folding,
    /// The mode of each open group, after that of the whole pattern.
    modes: Vec<Mode>,
}

/// What is malformed is passed on as it is, for the engine to refuse.
pub fn translate(pattern: &str, folding: Folding) -> String {
    let mut translator = Translator { rest: pattern, folding, modes: vec![Mode::default()] };
    std::iter::from_fn(|| translator.piece()).collect()
}

fn spell(c: char) -> String {
    format!(r"\x{{{:x}}}", u32::from(c))
}

impl Translator<'_> {
    fn take(&mut self, bytes: usize) -> &str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        taken
    }

    fn skip(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn skip_past(&mut self, end: char) -> String {
        self.rest = self.rest.split_once(end).map_or("", |(_, rest)| rest);
        String::new()
    }

    fn mode(&self) -> Mode {
        self.modes.last().copied().unwrap_or_default()
    }

    fn piece(&mut self) -> Option<String> {
        let (next, mode) = (self.rest.chars().next()?, self.mode());
        if let Some(flags) = FLAGS.captures(self.rest) {
            let (on, off, end) = (&flags[1], flags.get(2).map_or("", |off| off.as_str()), &flags[3]);
            self.take(flags[0].len());
            if end == ")" {
                self.modes.pop();
            }
            let ascii = on.contains('a') || mode.ascii && !on.contains('u');
            self.modes.push(Mode { ascii, verbose: on.contains('x') || mode.verbose && !off.contains('x') });
            let [on, off] = [on, off].map(|letters| letters.replace(['a', 'u', 'x'], ""));
            let letters = if off.is_empty() { on } else { format!("{on}-{off}") };
            return Some(if letters.is_empty() && end == ")" {
                letters
            } else {
                format!("(?{letters}{end}")
            });
        }
        if let Some(syntax) = SYNTAX.find(self.rest).map(|syntax| syntax.as_str()) {
            self.modes.extend((next == '(' && !syntax.starts_with("(?P=")).then_some(mode));
            return Some(self.take(syntax.len()).to_owned());
        }
        if let Some((most, rest)) = self
            .rest
            .strip_prefix("{,")
            .and_then(|rest| rest.split_once('}'))
            .filter(|(most, _)| most.bytes().all(|byte| byte.is_ascii_digit()))
        {
            self.rest = rest;
            return Some(format!("{{0,{most}}}"));
        }
        Some(match next {
            '(' if self.skip("(?#") => self.skip_past(')'),
            '#' if mode.verbose => self.skip_past('\n'),
            _ if mode.verbose && next.is_ascii_whitespace() => self.skip_past(next),
            '(' | ')' | '|' | '*' | '+' | '?' | '.' | '^' | '$' => {
                self.modes.extend((next == '(').then_some(mode));
                self.modes.truncate((self.modes.len() - usize::from(next == ')')).max(1));
                self.take(1).to_owned()
            }
            '[' => self.class(),
            '\\' if self.skip(r"\Z") => r"\z".to_owned(),
            '\\' if mode.ascii && self.skip(r"\b") => {
                r"(?:(?<=[[:word:]])(?![[:word:]])|(?<![[:word:]])(?=[[:word:]]))".to_owned()
            }
            '\\' if mode.ascii && self.skip(r"\B") => {
                r"(?:(?<=[[:word:]])(?=[[:word:]])|(?<![[:word:]])(?![[:word:]]))".to_owned()
            }
            '\\' if self.skip(r"\b") => BOUNDARY.to_owned(),
            '\\' if self.skip(r"\B") => r"\B".to_owned(),
            _ => match self.member()? {
                Member::Char(c) => format!("[{}]", self.forms(c..=c)),
                Member::Set(set) => set,
            },
        })
    }

    fn class(&mut self) -> String {
        self.skip("[");
        let (opening, mut members) = (if self.skip("^") { "[^" } else { "[" }, String::new());
        // A `]` that comes first is a member.
        while members.is_empty() || !self.skip("]") {
            members += &match self.member() {
                None => return format!("{opening}{members}"),
                Some(Member::Set(set)) => set,
                Some(Member::Char(low)) if self.rest.starts_with("-]") || !self.skip("-") => {
                    self.forms(low..=low)
                }
                Some(Member::Char(low)) => match self.member() {
                    Some(Member::Char(high)) => self.forms(low..=high),
                    Some(Member::Set(set)) => self.forms(low..=low) + &self.forms('-'..='-') + &set,
                    None => spell(low),
                },
            };
        }
        format!("{opening}{members}]")
    }

    fn member(&mut self) -> Option<Member> {
        let mut next = || self.rest.chars().next().inspect(|c| self.rest = &self.rest[c.len_utf8()..]);
        let first = next()?;
        let Some(escaped) = (first == '\\').then(next).flatten() else { return Some(Member::Char(first)) };
        let octal = self.rest.bytes().take(2).take_while(|byte| (b'0'..b'8').contains(byte)).count();
        let mut numbered = |digits: usize, radix| {
            let number = self
                .rest
                .get(..digits)
                .and_then(|digits| u32::from_str_radix(&format!("0{digits}"), radix).ok());
            number.and_then(char::from_u32).inspect(|_| self.rest = &self.rest[digits..])
        };
        let literal = match escaped {
            'x' => numbered(2, 16),
            'u' => numbered(4, 16),
            'U' => numbered(8, 16),
            '0' => numbered(octal, 8),
            _ if escaped.is_ascii_alphanumeric() => {
                "abtnvfr".find(escaped).map(|at| char::from(7 + at as u8))
            }
            _ => Some(escaped),
        };
        Some(literal.map_or_else(|| Member::Set(self.set(escaped)), Member::Char))
    }

    fn set(&mut self, escaped: char) -> String {
        let ranges =
            |ranges: &[RangeInclusive<char>]| ranges.iter().map(|range| self.forms(range.clone())).join("");
        let members = match (escaped.to_ascii_lowercase(), self.mode().ascii) {
            ('d', true) => self.forms('0'..='9'),
            ('w', true) => ranges(&['0'..='9', 'A'..='Z', '_'..='_', 'a'..='z']),
            ('s', true) => ranges(&['\t'..='\r', ' '..=' ']),
            ('w', false) => r"\p{L}\p{N}_＿".to_owned(),
            // `\p{Han}` and `\x{4e00}` are not Python's, but people write them.
            ('p' | 'x', _) if self.rest.starts_with('{') => {
                return format!(r"\{escaped}{}", self.take(self.rest.find('}').map_or(0, |end| end + 1)));
            }
            _ => return format!(r"\{escaped}"),
        };
        format!("[{}{members}]", if escaped.is_ascii_uppercase() { "^" } else { "" })
    }

    /// The members of a class for `range`, and for every other form of what is in it.
    fn forms(&self, range: RangeInclusive<char>) -> String {
        let (low, high) = (*range.start(), *range.end());
        let folded = self.folding.char(low)..=self.folding.char(high);
        // `（` and `[０-９]` stand for their ordinary forms. A block such as `[\uff00-\uffef]` does not.
        let is_ordinary_too = low == high
            || [low, high].iter().all(|end| matches!(end, '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ'));
        let ranges = BTreeSet::from_iter(
            [range.clone(), if is_ordinary_too { folded } else { range }].map(RangeInclusive::into_inner),
        );
        let others = ranges.iter().flat_map(|&(low, high)| self.folding.unfold(low..=high));
        let others = others.filter(|c| !(low..=high).contains(c)).map(spell);
        ranges.iter().map(|&(low, high)| format!("{}-{}", spell(low), spell(high))).chain(others).collect()
    }
}

#[cfg(test)]
mod tests;
