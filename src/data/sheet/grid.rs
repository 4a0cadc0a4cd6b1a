//! A sheet as text in rows and columns, whatever file it came from.

use std::collections::BTreeMap;

use crate::error::Origin;

/// A spreadsheet program takes a cell that starts with one of these for a formula.
pub const FORMULA_SIGNS: [char; 10] = ['=', '+', '-', '@', '＝', '＋', '－', '＠', '\t', '\r'];

pub struct Grid {
    pub origin: Origin,
    pub rows: Vec<Row>,
}

#[derive(Default)]
pub struct Row {
    /// Its row in a workbook, or its line in a text file.
    pub number: usize,
    /// Trimmed, by column. Empty ones are left out.
    pub cells: BTreeMap<usize, String>,
    /// In a text file, the number of its fields.
    pub fields: Option<usize>,
}

impl Row {
    pub fn put(&mut self, column: usize, text: &str) {
        let text = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}'));
        if !text.is_empty() {
            self.cells.insert(column, text.replace("\r\n", "\n").replace('\r', "\n"));
        }
    }
}

/// A to Z, AA and so on.
pub fn column_name(column: usize) -> String {
    rust_xlsxwriter::utility::column_number_to_name(column.min(16_383) as u16)
}
