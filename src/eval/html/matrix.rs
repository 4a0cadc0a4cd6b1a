//! Which labels are taken for which: a matrix, scores, and the commonest pairs, each leading to its sentences.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use maud::{Markup, html};

use super::markup::{Words, percent, table, text};
use crate::doc::FALLBACK_INTENT;
use crate::eval::labels::{Confusions, Tally};
use crate::text::Key;

/// With more labels than this, those that are never confused are left out.
const SMALL: usize = 20;
const MOST: usize = 120;
const MOST_PAIRS: usize = 15;

/// The two labels of a cell, the same in both directions, with a fallback last.
pub fn pair<'a>(a: &'a str, b: &'a str) -> [&'a str; 2] {
    let mut pair = [a, b];
    pair.sort_by_key(|&label| (label == FALLBACK_INTENT, label));
    pair
}

/// The id of the list that has a pair's sentences.
pub fn anchor([a, b]: [&str; 2]) -> String {
    format!("pair-{:x}", Key::of(a).and(Key::of(b)).0)
}

pub fn scores(what: Words, tallies: BTreeMap<&str, Tally>) -> Markup {
    let worst_first = tallies.into_iter().sorted_by(|a, b| a.1.f1().total_cmp(&b.1.f1()));
    let rows = worst_first.map(|(label, tally)| {
        [
            text(label),
            text(tally.gold),
            percent(tally.precision()),
            percent(tally.recall()),
            percent(tally.f1()),
        ]
    });
    let headings = [
        what,
        Words("Count", "数量"),
        Words("Precision", "精确率"),
        Words("Recall", "召回率"),
        Words("F1", "F1"),
    ];
    table("numbers", headings, rows)
}

pub fn draw(what: Words, confusions: &Confusions) -> Markup {
    let mistakes = confusions.mistakes().into_iter();
    let between_labels = mistakes.filter(|&(gold, found, _)| ![gold, found].contains(&FALLBACK_INTENT));
    let totals =
        between_labels.map(|(gold, found, count)| (pair(gold, found), count)).into_grouping_map().sum();
    let commonest = totals.into_iter().k_smallest_by_key(MOST_PAIRS, |&(pair, count)| (Reverse(count), pair));
    let rows = commonest.map(|(pair, count)| {
        [html! { a href={ "#" (anchor(pair)) } { (pair[0]) " ⇄ " (pair[1]) } }, text(count)]
    });
    html! {
        .pair {
            (scores(what, confusions.tallies()))
            (table("numbers pairs", [Words("Taken for each other", "互相混淆"), Words("Times", "次数")], rows))
        }
        (grid(confusions))
    }
}

/// The headings stay in view as the matrix scrolls, and a cell's title names its row and column.
fn grid(confusions: &Confusions) -> Markup {
    let (tallies, mistakes) = (confusions.tallies(), confusions.mistakes());
    let confused = mistakes.iter().flat_map(|&(gold, found, _)| [gold, found]);
    let others = tallies.keys().copied().filter(|_| tallies.len() <= SMALL);
    let labels = confused.chain(others).unique().take(MOST);
    let labels = labels.sorted_by_key(|&label| (label == FALLBACK_INTENT, label)).collect_vec();

    let hidden = tallies.keys().filter(|label| !labels.contains(label)).count();
    let worst = mistakes.first().map_or(1, |&(.., count)| count);
    let cell = |gold: &str, found: &str| {
        let Some(&count) = confusions.0.get(&(Some(gold.to_owned()), Some(found.to_owned()))) else {
            return html! { td.diagonal[gold == found] {} };
        };
        let class = match found {
            _ if gold == found => "right",
            FALLBACK_INTENT => "fell_back",
            _ => "wrong",
        };
        let heat = (gold != found).then(|| format!("--heat:{}%", 12 + 48 * count / worst));
        html! {
            td class=(class) style=[heat] title={ (gold) " → " (found) ": " (count) } {
                a href={ "#" (anchor(pair(gold, found))) } { (count) }
            }
        }
    };
    html! {
        .scroll.tall {
            table.matrix {
                thead { tr { th {} @for label in &labels { th title=(label) { span { (label) } } } } }
                tbody {
                    @for gold in labels.iter().filter(|label| tallies.contains_key(*label)) {
                        tr { th title=(gold) { span { (gold) } } @for found in &labels { (cell(gold, found)) } }
                    }
                }
            }
        }
        @if hidden > 0 {
            p.more {
                (Words(
                    format!("{hidden} more, with few or no confusions, are only in the table above."),
                    format!("另有 {hidden} 个很少或没有混淆，只列在上表中。"),
                ))
            }
        }
    }
}

/// A folded list for each pair of labels, the largest first. `labels` gives an item's true and given label.
pub fn lists<'a, T>(
    items: impl Iterator<Item = T>,
    labels: impl Fn(&T) -> [&'a str; 2],
    list: impl Fn([&str; 2], Vec<T>) -> Markup,
) -> Markup {
    let groups = items.into_group_map_by(|item| {
        let [gold, found] = labels(item);
        pair(gold, found)
    });
    let ordered = groups
        .into_iter()
        .sorted_by_key(|(pair @ [a, b], items)| (a == b, *b == FALLBACK_INTENT, Reverse(items.len()), *pair));
    html! {
        @for (pair @ [a, b], items) in ordered {
            details open[a != b && b != FALLBACK_INTENT] {
                summary { (a) @if a == b { " ✓" } @else { " ⇄ " (b) } b { (items.len()) } }
                // A link to what is inside a folded list unfolds it.
                .sentences id=(anchor(pair)) { (list(pair, items)) }
            }
        }
    }
}
