use itertools::Itertools;
use maud::{Markup, html};

use crate::eval::labels::Confusions;

/// With more labels than this, those that are never confused are left out.
const SMALL: usize = 20;
const MOST: usize = 120;

/// The headings stay in view as the matrix scrolls, and a cell's title names its row and column.
pub fn draw(confusions: &Confusions) -> Markup {
    let (tallies, mistakes) = (confusions.tallies(), confusions.mistakes());
    let confused = mistakes.iter().flat_map(|&(gold, found, _)| [gold, found]);
    let others = tallies.keys().copied().filter(|_| tallies.len() <= SMALL);
    let labels = confused.chain(others).unique().take(MOST).sorted().collect_vec();

    let hidden = tallies.keys().filter(|label| !labels.contains(label)).count();
    let cell = |gold: &str, found: &str| {
        html! {
            @match confusions.0.get(&(Some(gold.to_owned()), Some(found.to_owned()))) {
                None => td.diagonal[gold == found] {},
                Some(count) => td class=(if gold == found { "right" } else { "wrong" })
                    title={ (gold) " → " (found) ": " (count) } { (count) },
            }
        }
    };
    html! {
        .scroll.tall {
            table.matrix {
                thead { tr { th {} @for label in &labels { th { span { (label) } } } } }
                tbody { @for gold in &labels { tr { th { (gold) } @for found in &labels { (cell(gold, found)) } } } }
            }
        }
        @if hidden > 0 { p { (hidden) " more, with few or no confusions, are only in the table below." } }
    }
}
