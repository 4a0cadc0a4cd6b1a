//! Finds known words by how they sound, as a pinyin input method confuses them.

use itertools::Itertools;
use pinyin::{ToPinyin, ToPinyinMulti};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::text::{self, Key, Span, Text, is_han};

const LONGEST: usize = 8;
/// Of a character's readings, and of a word's.
const MOST_READINGS: (usize, usize) = (2, 4);

/// The places of words in their list, by each of their sounds.
#[derive(Default, Serialize, Deserialize)]
pub struct Sounds(FxHashMap<Key, Vec<u32>>);

/// Pinyin, hashed as it is read, less the differences that many speakers do not make: zh and z,
/// ch and c, sh and s, ng and n, l and n.
#[derive(Clone, Copy, Default)]
struct Sound {
    key: Key,
    last: char,
}

impl Sound {
    fn then(self, letters: &str) -> Self {
        letters.chars().fold(self, |sound, letter| match (sound.last, letter) {
            ('z' | 'c' | 's', 'h') | ('n', 'g') => sound,
            (_, 'l') => Self { key: sound.key.with('n'.into()), last: 'n' },
            _ => Self { key: sound.key.with(if letter == 'ü' { 'v' } else { letter }.into()), last: letter },
        })
    }
}

impl Sounds {
    /// Only words of up to eight ideographs have a sound here.
    pub fn of<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let mut sounds = Self::default();
        for (word, place) in words.zip(0..).filter(|(word, _)| (1..=LONGEST).contains(&word.chars().count()))
        {
            let readings = word.to_pinyin_multi().map(|all| {
                all.into_iter()
                    .flatten()
                    .map(|reading| reading.plain())
                    .unique()
                    .take(MOST_READINGS.0)
                    .collect_vec()
            });
            let spellings = readings.multi_cartesian_product().take(MOST_READINGS.1);
            for key in spellings
                .map(|syllables| syllables.into_iter().fold(Sound::default(), Sound::then).key)
                .unique()
            {
                sounds.0.entry(key).or_default().push(place);
            }
        }
        sounds
    }

    /// The fewest words whose sounds spell `letters`, as places in the list; of equals, the earliest.
    pub fn spell_out(&self, letters: &str) -> Option<Vec<usize>> {
        (letters.is_ascii() && letters.len() <= 6 * LONGEST).then_some(())?;
        let mut best: Vec<Option<Vec<usize>>> = vec![Some(Vec::new())];
        for end in 1..=letters.len() {
            let ending_here = (0..end - 1).filter_map(|start| {
                let place = *self.0.get(&Sound::default().then(&letters[start..end]).key)?.first()?;
                Some([best[start].as_ref()?, &[place as usize][..]].concat())
            });
            best.push(ending_here.min_by_key(Vec::len));
        }
        best.pop()?
    }

    /// Each stretch of ideographs and letters that sounds like a word, with that word's place.
    pub fn find(&self, text: &Text) -> Vec<(Span, usize)> {
        let (units, mut found) = (text::units(text.chars()), Vec::new());
        let spell = |&unit: &Span| match text.chars()[unit.start] {
            c if is_han(c) => c.to_pinyin().map(|reading| reading.plain()),
            c => c.is_ascii_lowercase().then(|| text.lower.slice(unit)),
        };
        let spelled = units.iter().map(spell).collect_vec();
        for start in 0..units.len() {
            let mut sound = Sound::default();
            for (unit, letters) in units[start..].iter().zip(&spelled[start..]).take(LONGEST) {
                let Some(letters) = letters else { break };
                sound = sound.then(letters);
                let places = self.0.get(&sound.key).into_iter().flatten();
                found.extend(places.map(|&place| (Span::new(units[start].start, unit.end), place as usize)));
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Folding;

    #[test]
    fn homophones_near_ones_and_pinyin_find_their_word() {
        let words = ["空调", "转账", "北京", "牛肉面"];
        let sounds = Sounds::of(words.into_iter());
        let found = |typed| {
            let found = sounds.find(&Text::new(typed, Folding::Width)).into_iter();
            found.map(|(span, place)| format!("{}={}", span.of(typed), words[place])).join(" ")
        };
        assert_eq!(
            found("开空条，钻脏，去Bei jing吃liu肉面"),
            "空条=空调 钻脏=转账 Bei jing=北京 liu肉面=牛肉面"
        );
        assert_eq!(
            (sounds.spell_out("beijingniuroumian"), sounds.spell_out("beijingren")),
            (Some(vec![2, 3]), None)
        );
        assert_eq!(found("空气，南京"), "");
    }
}
