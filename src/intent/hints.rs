//! What a project says about a label besides its examples.

use itertools::Itertools;

use crate::data::TrainingData;
use crate::text::{Language, is_han};

/// The label's name as words, if those are in the bot's language, and the answer of a retrieval intent's key.
pub fn of(label: &str, data: &TrainingData, language: &Language) -> impl Iterator<Item = String> {
    let name = Some(words(label.rsplit('/').next().unwrap_or_default()));
    let is_readable =
        |name: &String| name.contains(if language.is_chinese() { is_han } else { char::is_alphabetic });
    let responses = data.responses.get(&format!("utter_{label}")).filter(|_| label.contains('/'));
    let answer = responses.and_then(|responses| responses.first()?["text"].as_str());
    name.filter(is_readable).into_iter().chain(answer.map(str::to_owned))
}

/// `card_arrival`, `CARD-ARRIVAL` and `cardArrival` are "card arrival".
fn words(name: &str) -> String {
    let humps = std::iter::once(' ').chain(name.chars()).tuple_windows().flat_map(|(before, c)| {
        (before.is_lowercase() && c.is_uppercase()).then_some(' ').into_iter().chain([c])
    });
    let spaced = humps.collect::<String>().to_lowercase();
    spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_a_hint_only_in_the_bots_language() {
        let hints = |label, code| of(label, &TrainingData::default(), &Language::new(code)).collect_vec();
        for name in ["card_arrival", "CARD-ARRIVAL", "cardArrival", "faq/card_arrival"] {
            assert_eq!(hints(name, "en"), ["card arrival"]);
            assert!(hints(name, "zh").is_empty());
        }
        assert_eq!(hints("查物流", "zh"), ["查物流"]);
        assert!(hints("0042", "en").is_empty());
    }
}
