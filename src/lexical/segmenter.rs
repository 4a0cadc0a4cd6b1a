//! jieba, with a user's dictionaries.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use jieba_rs::Jieba;
use regex::Regex;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Lookups;
use crate::archive::{Folder, Shared};
use crate::doc::Token;
use crate::error::Result;
use crate::source::Source;
use crate::text::{Folding, Key, Span, Text, is_han};

const FILE: &str = "dictionary.bin";

/// jieba's own dictionary, for asking what is an ordinary word. All models share it.
pub static COMMON_WORDS: LazyLock<Jieba> = LazyLock::new(Jieba::new);

/// Whether both ends of `span` lie inside other words, as those of 上海 do in 晚上海口.
pub fn straddles_words(text: &Text, span: Span) -> bool {
    let (chars, reach) = (text.chars(), 4);
    let is_inside_han = |edge: usize| {
        edge > 0 && chars.get(edge - 1..=edge).is_some_and(|pair| pair.iter().copied().all(is_han))
    };
    if span.len() < 2 || !is_inside_han(span.start) || !is_inside_han(span.end) {
        return false;
    }
    let around = Span::new(span.start.saturating_sub(reach), chars.len().min(span.end + reach));
    let words = COMMON_WORDS.tag(text.lower.slice(around), false);
    let holder = |edge: usize| {
        words.iter().position(|word| word.start < edge - around.start && edge - around.start < word.end)
    };
    holder(span.start).zip(holder(span.end)).is_some_and(|(first, last)| first != last)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Row", into = "Row")]
pub struct Word {
    text: String,
    /// Without one, the word gets just enough to be cut out whole.
    frequency: Option<usize>,
    tag: Option<String>,
}

/// A dictionary may have a million words, so they are stored without the names of their fields.
type Row = (String, Option<usize>, Option<String>);

impl From<Row> for Word {
    fn from((text, frequency, tag): Row) -> Self {
        Self { text, frequency, tag }
    }
}

impl From<Word> for Row {
    fn from(Word { text, frequency, tag }: Word) -> Self {
        (text, frequency, tag)
    }
}

impl Word {
    /// Python jieba's rule: a word, then perhaps a frequency, then perhaps a lower-case tag.
    fn parse(line: &str) -> Self {
        fn split_field(line: &str, belongs: fn(char) -> bool) -> (&str, Option<&str>) {
            match line.rsplit_once(char::is_whitespace) {
                Some((rest, field)) if field.chars().all(belongs) => (rest.trim_end(), Some(field)),
                _ => (line, None),
            }
        }
        // A spreadsheet saves the same fields between commas or semicolons. `1,000` is no such line.
        static EXPORTED: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"^"?([^,;"]*[^,;"\d][^,;"]*)"?[,;]\s*(\d*)[,;\s]*([a-z]*)[,;]*$"#)
                .expect("a valid pattern")
        });
        let line = EXPORTED.replace(line, "$1 $2 $3");
        let (rest, tag) = split_field(line.trim_end(), |c| c.is_ascii_lowercase());
        let (text, frequency) = split_field(rest, |c| c.is_ascii_digit());
        let frequency = frequency.map(|digits| digits.parse().unwrap_or(u32::MAX) as usize);
        Self { text: text.to_owned(), frequency, tag: tag.map(str::to_owned) }
    }

    fn add_to(&self, jieba: &mut Jieba) {
        jieba.add_word(&self.text, self.frequency, self.tag.as_deref());
    }

    pub fn read_all(files: &[PathBuf], folding: Folding) -> Result<Vec<Self>> {
        let mut words = Vec::new();
        for file in files {
            words.extend(Source::read(file)?.lines().map(|(_, line)| Self::parse(folding.text(line).trim())));
        }
        Ok(words)
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Dictionary {
    /// In place of jieba's own, unless empty.
    pub main: Vec<Word>,
    pub user: Vec<Word>,
}

impl Dictionary {
    pub fn store(&self, folder: &mut Folder) {
        folder.put(FILE, self);
    }
}

/// A user's words, beside jieba's own. To add them to it, jieba would copy its dictionary, at 30 MB a bot.
struct Overlay {
    words: Vec<Word>,
    places: Lookups,
    /// The sum of all frequencies, by which jieba divides each.
    total: usize,
}

impl Overlay {
    const COMMON_TOTAL: usize = 60_101_964;

    fn new(words: Vec<Word>) -> Self {
        let places = Lookups::new(words.iter().map(|word| word.text.as_str()).zip(0..));
        let total = Self::COMMON_TOTAL + words.iter().filter_map(|word| word.frequency).sum::<usize>();
        Self { words, places, total }
    }

    /// The entries of both dictionaries that bear on `text`. None if no word of the user's does.
    fn excerpt(&self, text: &str) -> Option<Jieba> {
        let places = self.places.find(text, |_| true).into_iter().map(|(_, place)| place as usize);
        let own = places.sorted_unstable().dedup().map(|place| &self.words[place]).collect_vec();
        let mut jieba = (!own.is_empty()).then(Jieba::empty)?;
        let mut rest = self.total - own.iter().filter_map(|word| word.frequency).sum::<usize>();
        let plain = COMMON_WORDS.tag(text, true);
        let singles = text.split_inclusive(|_| true);
        let common = COMMON_WORDS.cut_all(text).into_iter().map(|token| token.word).chain(singles);
        for word in common.filter(|word| COMMON_WORDS.has_word(word)).sorted_unstable().dedup() {
            // jieba tells a frequency, to within one, only of a word that it would cut out whole. Any
            // other loses to its own parts wherever it stands, though the HMM may join those again.
            let (frequency, tag) = match &COMMON_WORDS.tag(word, false)[..] {
                [whole] => (COMMON_WORDS.suggest_freq(word), Some(whole.tag)),
                _ => (1, plain.iter().find(|token| token.word == word).map(|token| token.tag)),
            };
            rest = rest.saturating_sub(jieba.add_word(word, Some(frequency), tag));
        }
        // No cut looks up a space, so it can stand for the words that were left out.
        jieba.add_word(" ", Some(rest), Some("x"));
        own.iter().for_each(|word| word.add_to(&mut jieba));
        Some(jieba)
    }
}

enum Words {
    Overlaid(Overlay),
    /// A dictionary in place of jieba's own, with the user's words in it.
    Replaced(Jieba),
}

pub struct Segmenter {
    words: Words,
    /// jieba-rs keeps its own tag for a word that it knows; Python's lets the user's win.
    tags: FxHashMap<Key, Key>,
}

impl Segmenter {
    pub fn load_if_stored(folder: &Folder, shared: &Shared) -> Result<Option<Arc<Self>>> {
        folder.has(FILE).then(|| Self::load(folder, shared)).transpose()
    }

    pub fn load(folder: &Folder, shared: &Shared) -> Result<Arc<Self>> {
        shared.get_or_load(folder.blob(FILE)?.digest(), || Ok(Self::new(folder.get(FILE)?)))
    }

    pub fn new(Dictionary { main, user }: Dictionary) -> Self {
        let tags = user.iter().filter_map(|word| Some((Key::of(&word.text), Key::of(word.tag.as_ref()?))));
        let tags = tags.collect();
        if main.is_empty() {
            // jieba takes a tenth of a second to index its words, and the later stages can load meanwhile.
            rayon::spawn(|| _ = LazyLock::force(&COMMON_WORDS));
            return Self { words: Words::Overlaid(Overlay::new(user)), tags };
        }
        let mut jieba = Jieba::empty();
        main.iter().chain(&user).for_each(|word| word.add_to(&mut jieba));
        Self { words: Words::Replaced(jieba), tags }
    }

    pub fn cut(&self, text: &Text) -> Vec<Token> {
        let text = text.folded.as_str();
        let jieba = match &self.words {
            Words::Overlaid(overlay) => {
                overlay.excerpt(text).map_or(Cow::Borrowed(&*COMMON_WORDS), Cow::Owned)
            }
            Words::Replaced(jieba) => Cow::Borrowed(jieba),
        };
        let tagged = jieba.tag(text, true).into_iter();
        let token = |word: jieba_rs::Tag| {
            let part_of_speech =
                self.tags.get(&Key::of(word.word)).copied().unwrap_or_else(|| Key::of(word.tag));
            Token { span: Span::new(word.start, word.end), part_of_speech }
        };
        tagged.map(token).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_read_by_python_jiebas_rules() {
        let word = |text: &str, frequency, tag: Option<&str>| Word {
            text: text.into(),
            frequency,
            tag: tag.map(Into::into),
        };
        assert_eq!(Word::parse("云计算"), word("云计算", None, None));
        assert_eq!(Word::parse("云计算 5"), word("云计算", Some(5), None));
        assert_eq!(Word::parse("云计算 nz"), word("云计算", None, Some("nz")));
        assert_eq!(Word::parse("云计算,5,nz"), word("云计算", Some(5), Some("nz")));
        assert_eq!(Word::parse("云计算;;nz"), word("云计算", None, Some("nz")));
        assert_eq!(Word::parse("云计算,,"), word("云计算", None, None));
        assert_eq!(Word::parse("1,000"), word("1,000", None, None));
        assert_eq!(Word::parse("Flat White\t3  n"), word("Flat White", Some(3), Some("n")));
    }

    #[test]
    fn user_words_are_cut_whole_and_keep_their_tags() {
        let user = ["生椰拿铁", "北京 city"].map(Word::parse).into();
        let text = Text::new("😀北京的生椰拿鐵", Folding::WidthAndTraditional);
        let tokens = Segmenter::new(Dictionary { main: Vec::new(), user }).cut(&text);
        let words: Vec<_> = tokens.iter().map(|token| text.original.slice(token.span)).collect();
        assert_eq!(words, ["😀", "北京", "的", "生椰拿鐵"]);
        assert_eq!(tokens[1].part_of_speech, Key::of("city"));
    }

    #[test]
    fn an_overlay_cuts_as_a_copy_of_the_whole_dictionary_does() {
        let texts = include_str!("../intent/background/requests-zh.txt").lines();
        let texts = texts.map(|text| Text::new(text, Folding::Width)).collect_vec();
        // From every fourth text, two or three characters, which are seldom a word.
        let endings = ["", " 3", " nz", " 2000 n", " 0"].into_iter().cycle();
        let user = texts.iter().step_by(4).zip(endings).zip([3, 4].into_iter().cycle());
        let user = user.map(|((text, ending), end)| {
            Word::parse(&format!("{}{ending}", Span::new(1, end).of(text.folded.as_str())))
        });
        let user = user.collect_vec();
        let mut copy = Jieba::new();
        user.iter().for_each(|word| word.add_to(&mut copy));
        let overlaid = Segmenter::new(Dictionary { main: Vec::new(), user });
        let copied = Segmenter { words: Words::Replaced(copy), tags: overlaid.tags.clone() };
        let cut = |segmenter: &Segmenter, text| {
            segmenter.cut(text).iter().map(|token| (token.span, token.part_of_speech)).collect_vec()
        };
        let differing = texts.iter().filter(|text| cut(&overlaid, text) != cut(&copied, text));
        let differing = differing.map(|text| text.folded.as_str()).collect_vec();
        // A near tie can go the other way.
        assert!(differing.len() <= 2, "{differing:?}");
    }
}
