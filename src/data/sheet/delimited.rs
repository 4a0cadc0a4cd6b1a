//! CSV and TSV.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use csv::{QuoteStyle, ReaderBuilder, StringRecord, WriterBuilder};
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
    (text.replace("\r\n", "\n").replace('\r', "\n") + "\n", encoding)
}

/// The delimiter is the one under which the text has a header.
pub fn delimiter(text: &str) -> Option<u8> {
    DELIMITERS.iter().copied().find(|&delimiter| {
        let rows = rows(text, delimiter).take(MOST_ROWS_ABOVE).flatten().collect();
        Header::find(&Grid { origin: Origin::default(), rows }).is_some()
    })
}

pub fn read(origin: Origin, text: &str, delimiter: u8) -> Result<Grid> {
    if let Some(damaged) = text.split('\n').position(|line| line.contains(char::REPLACEMENT_CHARACTER)) {
        return Err(origin
            .at(damaged + 1)
            .error("a character here is damaged; mend it, and save as CSV UTF-8"));
    }
    let rows = rows(text, delimiter).collect::<Result<_, _>>();
    let rows = rows.map_err(|line| {
        origin.at(line).error("a quote is never closed; inside a cell, write it twice: \"\"")
    })?;
    Ok(Grid { origin, rows })
}

/// An error is the line of a stray quote, which has swallowed the lines after it.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Row, usize>> {
    let mut reader = ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let (mut record, mut line) = (StringRecord::new(), 1);
    let rows = std::iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        reader.read_record(&mut record).ok().filter(|&has_more| has_more)?;
        // It starts with any empty lines.
        let written = &text[start..reader.position().byte() as usize];
        let number = line + written.bytes().take_while(|&byte| byte == b'\n').count();
        line += written.matches('\n').count();
        let is_sound = |field: &str| {
            !field.contains('\n') || written.contains(&format!("\"{}\"", field.replace('"', "\"\"")))
        };
        let mut row = Row { number, fields: Some(record.len()), ..Row::default() };
        record.iter().enumerate().for_each(|(column, field)| row.put(column, unguarded(field)));
        Some(if record.iter().all(is_sound) { Ok(row) } else { Err(number) })
    });
    rows.filter(|row| !row.as_ref().is_ok_and(|row| row.cells.is_empty()))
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
