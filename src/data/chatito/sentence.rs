//! Reads one sentence: a probability, if any, then text and references.

use itertools::Itertools;

use super::syntax::{DefinitionKind, Name, Probability, Sentence, Token};
use crate::error::{Origin, Result};

/// Keeps a weight times a count of combinations finite.
const MAX_WEIGHT: f64 = 1e9;

/// Parses a line that is already trimmed.
pub fn parse(line: &str, origin: Origin) -> Result<Sentence> {
    let (probability, mut rest) = match leading_probability(line) {
        Some((probability, rest)) => (Some(in_range(probability, &origin)?), rest.trim_start()),
        None => (None, line),
    };
    if rest.is_empty() {
        return Err(origin.error("this probability has no sentence; write one after it"));
    }

    let mut tokens = Vec::new();
    while let Some((text, kind, after)) = next_reference(rest) {
        tokens.extend(text_token(text));
        let (inside, after) = until_bracket(kind, after, &origin)?;
        let optional_name = inside.trim_end().strip_suffix('?');
        tokens.push(Token::Reference {
            name: Name::parse(kind, optional_name.unwrap_or(inside), &origin)?,
            optional: optional_name.is_some(),
        });
        rest = after;
    }
    tokens.extend(text_token(rest));
    Ok(Sentence { probability, tokens, origin })
}

/// Splits what follows an opener around the bracket that closes it.
pub fn until_bracket<'a>(kind: DefinitionKind, text: &'a str, origin: &Origin) -> Result<(&'a str, &'a str)> {
    text.split_once(']').ok_or_else(|| origin.error(format!("`{}` is never closed; add `]`", kind.opener())))
}

/// Turns each run of white space into one space.
pub fn collapse_spaces(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_whitespace() { ' ' } else { c })
        .dedup_by(|&left, &right| left == ' ' && right == ' ')
        .collect()
}

fn text_token(text: &str) -> Option<Token> {
    (!text.is_empty()).then(|| Token::Text(collapse_spaces(text)))
}

/// Splits `text` around the first `@[` or `~[`.
fn next_reference(text: &str) -> Option<(&str, DefinitionKind, &str)> {
    text.match_indices(['@', '~']).find_map(|(at, sigil)| {
        let kind = if sigil == "@" { DefinitionKind::Slot } else { DefinitionKind::Alias };
        let (before, reference) = text.split_at(at);
        Some((before, kind, reference.strip_prefix(kind.opener())?))
    })
}

/// `*[...]` around anything but a number is ordinary text.
fn leading_probability(line: &str) -> Option<(Probability, &str)> {
    let (inside, rest) = line.strip_prefix("*[")?.split_once(']')?;
    let probability = match inside.trim().strip_suffix('%') {
        Some(percent) => Probability::Percent(decimal(percent)?),
        None => Probability::Weight(decimal(inside)?),
    };
    Some((probability, rest))
}

fn decimal(text: &str) -> Option<f64> {
    // `f64` would also accept words such as `inf` and `nan`.
    if text.contains(char::is_alphabetic) {
        return None;
    }
    text.trim().parse().ok()
}

fn in_range(probability: Probability, origin: &Origin) -> Result<Probability> {
    let (what, value, limit) = match probability {
        Probability::Weight(value) => ("weight", value, MAX_WEIGHT),
        Probability::Percent(value) => ("percentage", value, 100.0),
    };
    if value <= 0.0 || value > limit {
        return Err(origin
            .error(format!("the {what} {value} is out of range; use a number above 0 and at most {limit}")));
    }
    Ok(probability)
}
