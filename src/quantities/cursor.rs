use crate::text::{Span, Text};

/// The characters on either side of a phrase that can bear on it.
const NEAR: usize = 24;
const CLAUSE_ENDS: [char; 6] = [',', '。', '!', '?', ';', '\n'];

/// A place in a message. Words are given as alternatives, `"号|日"`, of which the longest that fits
/// is taken. Spaces before a word are passed over, and a call that fails moves nothing.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a Text,
    byte: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a Text, byte: usize) -> Self {
        Self { text, byte }
    }

    pub fn rest(&self) -> &'a str {
        &self.text.lower.as_str()[self.byte..]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn previous(&self) -> Option<char> {
        self.text.lower.as_str()[..self.byte].chars().next_back()
    }

    /// Whether `c` is among the last few characters.
    pub fn has_passed(&self, c: char) -> bool {
        self.text.lower.as_str()[..self.byte].chars().rev().take(6).any(|earlier| earlier == c)
    }

    pub fn soon_after(&self) -> &'a str {
        let rest = self.rest();
        &rest[..rest.char_indices().nth(NEAR).map_or(rest.len(), |(at, _)| at)]
    }

    pub fn clause_after(&self) -> &'a str {
        self.soon_after().split(CLAUSE_ENDS).next().unwrap_or_default()
    }

    pub fn clause_before(&self) -> &'a str {
        let passed = &self.text.lower.as_str()[..self.byte];
        let near = &passed[passed.char_indices().nth_back(NEAR).map_or(0, |(at, _)| at)..];
        near.rsplit(CLAUSE_ENDS).next().unwrap_or_default()
    }

    pub fn span_from(&self, byte: usize) -> Span {
        self.text.lower.span(byte..self.byte)
    }

    /// What has been read since `earlier`.
    pub fn since(&self, earlier: Self) -> &'a str {
        &self.text.lower.as_str()[earlier.byte..self.byte]
    }

    /// Takes `bytes` bytes, and returns them in the case that they were typed in.
    pub fn take(&mut self, bytes: usize) -> &'a str {
        self.byte += bytes;
        self.text.folded.slice(self.span_from(self.byte - bytes))
    }

    pub fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !belongs(c)).unwrap_or(rest.len())];
        self.byte += taken.len();
        taken
    }

    /// The very next character, if `meaning` gives it one.
    pub fn char<T>(&mut self, meaning: impl FnOnce(char) -> Option<T>) -> Option<T> {
        let next = self.peek()?;
        meaning(next).inspect(|_| self.byte += next.len_utf8())
    }

    /// Runs `parser` after any spaces, and goes back if it fails.
    pub fn attempt<T>(&mut self, parser: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut trial = *self;
        trial.byte += self.rest().bytes().take(2).take_while(|&byte| byte == b' ').count();
        parser(&mut trial).inspect(|_| *self = trial)
    }

    /// The meaning of the longest word in `table` that comes next.
    pub fn pick<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        self.attempt(|cursor| {
            let (rest, next) = (cursor.rest(), cursor.peek()?);
            let rows = table.iter().filter(|(words, _)| words.contains(next));
            let fitting = rows.flat_map(|&(words, meaning)| {
                words.split('|').filter(|word| rest.starts_with(word)).map(move |word| (word, meaning))
            });
            // `m` is no unit in `5min`.
            let is_whole = |word: &str| {
                !(word.ends_with(|c: char| c.is_ascii_alphabetic())
                    && rest[word.len()..].starts_with(|c: char| c.is_ascii_alphabetic()))
            };
            let (word, meaning) =
                fitting.filter(|(word, _)| is_whole(word)).max_by_key(|(word, _)| word.len())?;
            cursor.byte += word.len();
            Some(meaning)
        })
    }

    pub fn word(&mut self, words: &str) -> Option<()> {
        self.pick(&[(words, ())])
    }

    pub fn skip(&mut self, words: &str) -> bool {
        self.word(words).is_some()
    }

    pub fn sees(&self, words: &str) -> bool {
        { *self }.skip(words)
    }

    /// Fails if one of `words` comes next.
    pub fn not(&self, words: &str) -> Option<()> {
        (!self.sees(words)).then_some(())
    }
}
