use crate::text::{Span, Text};

/// Part of a message, perhaps with words replaced, that remembers where each character came from.
#[derive(Clone)]
pub struct Draft(Vec<(char, Span)>);

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub span: Span,
    pub replacement: String,
}

impl Draft {
    pub fn of(text: &Text) -> Self {
        Self(text.original.as_str().chars().zip(0..).map(|(c, at)| (c, Span::new(at, at + 1))).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|&(c, _)| c).collect()
    }

    pub fn part(&self, span: Span) -> Self {
        Self(self.0[span.range()].to_vec())
    }

    /// `edits` are in order, and neither overlap nor are empty.
    pub fn edited(&self, edits: &[Edit]) -> Self {
        let (mut chars, mut done) = (Vec::new(), 0);
        for Edit { span, replacement } in edits {
            chars.extend(&self.0[done..span.start]);
            // Character for character where that can be, so that an entity may end inside the edit.
            let is_aligned = replacement.chars().count() == span.len();
            let source = |at: usize| if is_aligned { self.0[at].1 } else { self.source(*span) };
            chars.extend(replacement.chars().zip(span.start..).map(|(c, at)| (c, source(at))));
            done = span.end;
        }
        chars.extend(&self.0[done..]);
        Self(chars)
    }

    /// The part of the message that `span` of this draft stands for.
    pub fn source(&self, span: Span) -> Span {
        let chars = &self.0[span.range()];
        chars.first().zip(chars.last()).map_or_default(|(first, last)| Span::new(first.1.start, last.1.end))
    }

    /// For each character, where in the message its source starts.
    pub fn sources(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|(_, source)| source.start)
    }

    pub fn whole_source(&self) -> Span {
        self.source(Span::new(0, self.0.len()))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::text::Folding;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn every_piece_leads_back_to_what_was_typed(parts in prop::array::uniform4("[a😀北 ]{1,4}"), replacement in "[京b]{1,5}") {
            let [dropped, before, replaced, after] = parts.each_ref().map(|part| part.chars().count());
            let typed = parts.concat();
            let part = Draft::of(&Text::new(&*typed, Folding::Width)).part(Span::new(dropped, typed.chars().count()));
            let end = before + replacement.chars().count();
            let draft = part.edited(&[Edit { span: Span::new(before, before + replaced), replacement: replacement.clone() }]);
            prop_assert_eq!(draft.text(), format!("{}{replacement}{}", parts[1], parts[3]));
            let pieces = [Span::new(0, before), Span::new(before, end), Span::new(end, end + after)];
            prop_assert_eq!(&pieces.map(|span| draft.source(span).of(&typed)), &parts[1..]);
        }
    }
}
