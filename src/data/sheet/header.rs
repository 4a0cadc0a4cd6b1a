//! Which column holds what, by the names in a header row.

use itertools::Itertools;

use super::grid::{Grid, Row, column_name};
use crate::error::Result;
use crate::text::Folding;

pub const EXPECTED: &str = "a header of `text` and `intent` (文本, 意图), or of `question`, `similar` and `answer` (标准问, 相似问, 答案)";
/// A title and remarks may stand above the header.
pub const MOST_ROWS_ABOVE: usize = 50;

/// The names of each column. Where a sheet has several of them, the earliest counts.
const TEXT: &str = "text 文本 example 例句 utterance sentence 句子 语料 用户说法 说法 query message";
const INTENT: &str = "intent 意图 intentname 意图名称 意图名 label 标签";
const QUESTION: &str = "标准问 标准问题 标准问法 standardquestion question 问题 q";
const SIMILAR: &str = "similar similarquestion 相似问 相似问题 相似问法 扩展问 扩展问法";
const ANSWER: &str = "answer 答案 标准答案 回答 回复 response a";

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Examples,
    Faq,
}

pub struct Header<'a> {
    pub row: &'a Row,
    pub layout: Layout,
    /// The intent's column, or the standard question's.
    pub label: usize,
    /// Those of the examples, or of the similar questions.
    pub texts: Vec<usize>,
    /// Whether a bar parts the texts in a cell.
    pub has_lists: bool,
    pub answers: Vec<usize>,
    /// The columns whose name is that of `label`.
    namesakes: Vec<usize>,
}

/// `*Similar Questions 2 (optional):` is `similarquestion`.
fn plain_name(cell: &str) -> String {
    let name = Folding::WidthAndTraditional.lower(&String::from_iter(cell.chars().take(40)));
    let name = name.split(['(', '【', '\n']).next().unwrap_or_default();
    String::from_iter(name.chars().filter(|c| c.is_alphabetic())).trim_suffix('s').to_owned()
}

impl<'a> Header<'a> {
    /// The first header in `grid`, and the rows under it.
    pub fn find(grid: &'a Grid) -> Option<(Self, &'a [Row])> {
        let mut top = grid.rows.iter().enumerate().take(MOST_ROWS_ABOVE);
        top.find_map(|(at, row)| Some((Self::of(row)?, &grid.rows[at + 1..])))
    }

    fn of(row: &'a Row) -> Option<Self> {
        let names = row.cells.iter().map(|(&column, cell)| (column, plain_name(cell))).collect_vec();
        let named = |wanted: &str| {
            names.iter().filter(|(_, name)| name == wanted).map(|&(column, _)| column).collect_vec()
        };
        let best = |list: &str| list.split(' ').map(named).find(|columns| !columns.is_empty());
        let similar = SIMILAR.split(' ').flat_map(named).sorted().collect_vec();
        let answers = best(ANSWER).unwrap_or_default();
        let has_lists = !similar.is_empty();
        let (layout, namesakes, texts) = match (best(TEXT), best(INTENT), best(QUESTION)) {
            (Some(texts), Some(intents), _) => (Layout::Examples, intents, [texts, similar].concat()),
            (None, Some(intents), Some(texts)) if answers.is_empty() => {
                (Layout::Examples, intents, [texts, similar].concat())
            }
            (_, _, Some(questions)) | (Some(questions), None, None) if has_lists || !answers.is_empty() => {
                (Layout::Faq, questions, similar)
            }

            _ => return None,
        };
        Some(Self { row, layout, label: namesakes[0], texts, has_lists, answers, namesakes })
    }

    pub fn check(&self, grid: &Grid) -> Result<()> {
        let [first, second, ..] = self.namesakes[..] else { return Ok(()) };
        Err(grid.origin.at(self.row.number).error(format!(
            "columns {} and {} are both `{}`; rename the one that is not to be read",
            column_name(first),
            column_name(second),
            self.row.cells[&first]
        )))
    }

    /// Similar questions may run on into columns that have no name.
    pub fn has_texts_in(&self, column: usize) -> bool {
        let named = self.row.cells.range(..=column).next_back().map(|(&named, _)| named);
        named.is_some_and(|named| {
            self.texts.contains(&named) && (named == column || self.layout == Layout::Faq)
        })
    }
}
