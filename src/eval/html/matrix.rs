use itertools::Itertools;

use super::markup::{Html, element, tag, text};
use crate::eval::labels::Confusions;

/// With more labels than this, those that are never confused are left out.
const SMALL: usize = 20;
const MOST: usize = 120;

/// The headings stay in view as the matrix scrolls, and a cell's title names its row and column.
pub fn draw(confusions: &Confusions) -> Html {
    let (tallies, mistakes) = (confusions.tallies(), confusions.mistakes());
    let confused = mistakes.iter().flat_map(|&(gold, found, _)| [gold, found]);
    let others = tallies.keys().copied().filter(|_| tallies.len() <= SMALL);
    let labels = confused.chain(others).unique().take(MOST).sorted().collect_vec();

    let cell =
        |gold: &str, found: &str| match confusions.0.get(&(Some(gold.to_owned()), Some(found.to_owned()))) {
            None => element("td", if gold == found { "diagonal" } else { "" }, Html::default()),
            Some(count) => {
                let class = if gold == found { "right" } else { "wrong" };
                tag("td", &[("class", &class), ("title", &format!("{gold} → {found}: {count}"))], text(count))
            }
        };
    let head = labels.iter().map(|label| element("th", "", element("span", "", text(label)))).sum();
    let rows = labels.iter().map(|gold| {
        element("tr", "", element("th", "", text(gold)) + labels.iter().map(|found| cell(gold, found)).sum())
    });
    let table = element("thead", "", element("tr", "", element("th", "", Html::default()) + head))
        + element("tbody", "", rows.sum());
    let hidden = tallies.keys().filter(|label| !labels.contains(label)).count();
    let remark = (hidden > 0).then(|| {
        element(
            "p",
            "",
            text(format!("{hidden} more, with few or no confusions, are only in the table below.")),
        )
    });
    element("div", "scroll tall", element("table", "matrix", table)) + remark.unwrap_or_default()
}
