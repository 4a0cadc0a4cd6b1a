//! CSV and TSV.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use csv::{QuoteStyle, ReaderBuilder, WriterBuilder};
use encoding_rs::Encoding;

use super::grid::{FORMULA_SIGNS, Grid, Row};
use super::header::{Header, MOST_ROWS_ABOVE};
use crate::error::{Origin, Result};

const DELIMITERS: &[u8] = b",\t;|";

/// The text, and the encoding that it was taken to be in. Excel and WPS save CSV in the system's own.
pub fn decode(bytes: &[u8]) -> (String, &'static Encoding) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, _) = detector.guess(Some(b"cn"), Utf8Detection::Allow).decode(bytes);
    (text.replace("\r\n", "\n").replace('\r', "\n"), encoding)
}

/// The delimiter is the one under which the text has a header.
pub fn delimiter(text: &str) -> Option<u8> {
    DELIMITERS.iter().copied().find(|&delimiter| {
        let rows = rows(text, delimiter).take(MOST_ROWS_ABOVE).collect();
        Header::find(&Grid { origin: Origin::default(), rows }).is_some()
    })
}

pub fn read(origin: Origin, text: &str, delimiter: u8) -> Result<Grid> {
    if let Some(damaged) = text.split('\n').position(|line| line.contains(char::REPLACEMENT_CHARACTER)) {
        return Err(origin
            .at(damaged + 1)
            .error("a character here is damaged; mend it, and save as CSV UTF-8"));
    }
    // A quote that is never closed swallows all that follows, and so this last line too.
    const END: &str = "\u{FFFF}";
    let mut rows: Vec<Row> = rows(&format!("{text}\n{END}"), delimiter).collect();
    match rows.pop() {
        Some(last) if !last.cells.values().eq([END]) || text.lines().count() >= last.number => {
            Err(origin.at(last.number).error("a quote is never closed; inside a cell, write it twice: \"\""))
        }
        _ => Ok(Grid { origin, rows }),
    }
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader = ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let rows = reader.into_records().flatten().map(|record| {
        // A record's position is that of the empty lines before it.
        let line = |start: &csv::Position| {
            start.line() as usize
                + text[start.byte() as usize..].bytes().take_while(|&byte| byte == b'\n').count()
        };
        let mut row =
            Row { number: record.position().map_or(0, line), fields: Some(record.len()), ..Row::default() };
        record.iter().enumerate().for_each(|(column, field)| row.put(column, unguarded(field)));
        row
    });
    rows.filter(|row| !row.cells.is_empty())
}

fn needs_guard(cell: &str) -> bool {
    cell.trim_start_matches('\'').starts_with(FORMULA_SIGNS)
}

/// `'=1+1` and `="007"` are how a text is kept from becoming a formula or a number.
fn unguarded(field: &str) -> &str {
    let plain = field.strip_prefix('\'').filter(|rest| needs_guard(rest));
    plain.or(field.strip_circumfix("=\"", '"')).unwrap_or(field)
}

pub fn write(rows: &[Vec<String>], delimiter: u8) -> Vec<u8> {
    // Without the mark, Excel reads the system's encoding. Without quotes, it may split at semicolons.
    let mut writer = WriterBuilder::new()
        .delimiter(delimiter)
        .quote_style(QuoteStyle::Always)
        .from_writer(Vec::from("\u{FEFF}"));
    for row in rows {
        let guarded =
            row.iter().map(|cell| if needs_guard(cell) { format!("'{cell}") } else { cell.clone() });
        writer.write_record(guarded).expect("the rows are of one length");
    }
    writer.into_inner().expect("writing to memory cannot fail")
}
