//! Words between spaces. The smallest component, and the one to copy when writing another.

use crate::doc::Token;
use crate::pipeline::prelude::*;
use crate::text::{CharClass, Key, Span};

#[derive(Serialize, Deserialize)]
pub struct WhitespaceTokenizer {}

impl Component for WhitespaceTokenizer {
    fn flow(&self) -> Flow {
        Flow { gives: &[Datum::Tokens], ..Flow::default() }
    }

    fn load(&self, _: &Folder, _: &Loading) -> Result<Box<dyn Stage>> {
        Ok(Box::new(|doc: &mut Doc| doc.tokens = words(doc.text.chars())))
    }
}

/// Punctuation comes off both ends of a word, unless it is all there is.
fn words(chars: &[char]) -> Vec<Token> {
    let is_kept = |&c: &char| CharClass::of(c) != CharClass::Symbol || "#@&_".contains(c);
    let (mut tokens, mut start) = (Vec::new(), 0);
    for word in chars.split(|c| c.is_whitespace()) {
        if let Some((first, last)) = word.iter().position(is_kept).zip(word.iter().rposition(is_kept)) {
            tokens.push(Span::new(start + first, start + last + 1));
        }
        start += word.len() + 1;
    }
    if tokens.is_empty() && !chars.is_empty() {
        tokens.push(Span::new(0, chars.len()));
    }
    tokens.into_iter().map(|span| Token { span, part_of_speech: Key::default() }).collect()
}
