//! XLSX.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{Data, DataRef, Dimensions, Reader, SheetType, SheetVisible, Style, Xlsx, XlsxError};
use rust_xlsxwriter::{Format, Workbook};
use ssfmt::{DateSystem, FormatOptions};

use super::grid::{Grid, Row, column_name};
use crate::error::{Error, Note, Origin, Result};

pub const SIGNATURE: &[u8] = b"PK\x03\x04";
/// Of a workbook once it is unpacked, and of the text in its cells.
pub const MOST_BYTES: u64 = 100_000_000;

pub fn too_large(origin: &Origin) -> Error {
    origin.error(format!(
        "this workbook holds more than the limit of {} MB, unpacked; split it, or save it as CSV",
        MOST_BYTES / 1_000_000
    ))
}

fn unreadable(origin: &Origin, cause: impl Display) -> Error {
    origin
        .error(format!("this is no workbook that can be read ({cause}); save it as .xlsx, with no password"))
}

pub fn read(origin: &Origin, bytes: &[u8], notes: &mut Vec<Note>) -> Result<Vec<Grid>> {
    if !is_within_limit(bytes).map_err(|error| unreadable(origin, error))? {
        return Err(too_large(origin));
    }
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(|error| unreadable(origin, error))?;
    let (mut grids, mut room) = (Vec::new(), MOST_BYTES);
    for sheet in book.sheets_metadata().to_vec().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        let origin = Origin::new(format!("{}[{}]", origin.file, sheet.name));
        if sheet.visible != SheetVisible::Visible {
            notes.push(origin.note("not read, as it is hidden"));
            continue;
        }
        let mut grid = Grid { origin, rows: Vec::new() };
        read_cells(&mut book, &sheet.name, &mut grid, &mut room, notes)?;
        let merged =
            book.merge_cells_by_sheet_name(&sheet.name).map_err(|error| unreadable(&grid.origin, error))?;
        merged.iter().try_for_each(|block| fill_down(&mut grid, block, &mut room))?;
        grids.push(grid);
    }
    Ok(grids)
}

/// The sizes that an archive states may be untrue, so it is unpacked and counted.
fn is_within_limit(bytes: &[u8]) -> io::Result<bool> {
    let (mut archive, mut total) = (zip::ZipArchive::new(Cursor::new(bytes))?, 0);
    for index in 0..archive.len() {
        total += io::copy(&mut archive.by_index(index)?.take(MOST_BYTES + 1 - total), &mut io::sink())?;
        if total > MOST_BYTES {
            return Ok(false);
        }
    }
    Ok(true)
}

/// One shared or merged text can stand in any number of cells.
fn spend(room: &mut u64, text: &str, origin: &Origin) -> Result<()> {
    *room = room.checked_sub(text.len() as u64 + 8).ok_or_else(|| too_large(origin))?;
    Ok(())
}

fn read_cells(
    book: &mut Xlsx<Cursor<&[u8]>>,
    sheet: &str,
    Grid { origin, rows }: &mut Grid,
    room: &mut u64,
    notes: &mut Vec<Note>,
) -> Result<()> {
    let date_system = if book.has_1904_epoch() { DateSystem::Date1904 } else { DateSystem::Date1900 };
    let options = FormatOptions { date_system, ..FormatOptions::default() };
    let failed = |error: XlsxError| unreadable(origin, error);
    let mut cells = book.worksheet_cells_reader(sheet).map_err(failed)?;
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(failed)? {
        let (number, column) = (cell.get_position().0 as usize + 1, cell.get_position().1 as usize);
        let text = match cell.get_value() {
            DataRef::Empty => continue,
            DataRef::Error(error) => {
                let column = column_name(column);
                notes.push(
                    origin.at(number).note(format!("column {column} shows {error}, and is read as empty")),
                );
                continue;
            }
            value => as_shown(value, cells.styles().get(style), &options),
        };
        spend(room, &text, origin)?;
        match rows.last_mut().filter(|row| row.number == number) {
            Some(row) => row.put(column, &text),
            None => rows.push_mut(Row { number, ..Row::default() }).put(column, &text),
        }
    }
    rows.retain(|row| !row.cells.is_empty());
    Ok(())
}

fn as_shown(value: &DataRef, style: Option<&Style>, options: &FormatOptions) -> String {
    let number = match value {
        DataRef::Float(number) => *number,
        DataRef::DateTime(moment) => moment.as_f64(),
        DataRef::Bool(truth) => return truth.to_string().to_uppercase(),
        other => return Data::from(other.clone()).to_string(),
    };
    let code = style.and_then(|style| style.number_format.as_ref()).map(|format| match format.format_id {
        // These built-in formats follow the reader's locale, and the file does not spell them out.
        Some(14) => "yyyy/m/d",
        Some(22) => "yyyy/m/d h:mm",
        Some(31) => r#"yyyy"年"m"月"d"日""#,
        Some(57) => r#"yyyy"年"m"月""#,
        Some(58) => r#"m"月"d"日""#,
        _ => &format.format_code,
    });
    // `General` would turn a long number into 1.2E+11.
    let code = code.filter(|code| !["General", "@", ""].contains(code));
    code.and_then(|code| ssfmt::format(number, code, options).ok()).unwrap_or_else(|| number.to_string())
}

/// A merged block's text is that of each of its rows. Across columns it stands once.
fn fill_down(
    Grid { origin, rows }: &mut Grid,
    Dimensions { start, end }: &Dimensions,
    room: &mut u64,
) -> Result<()> {
    let column = start.1 as usize;
    let Ok(first) = rows.binary_search_by_key(&(start.0 as usize + 1), |row| row.number) else {
        return Ok(());
    };
    let Some(text) = rows[first].cells.get(&column).cloned() else { return Ok(()) };
    for row in rows[first + 1..].iter_mut().take_while(|row| row.number <= end.0 as usize + 1) {
        spend(room, &text, origin)?;
        row.put(column, &text);
    }
    Ok(())
}

pub fn write(rows: &[Vec<String>]) -> Result<Vec<u8>, rust_xlsxwriter::XlsxError> {
    let (mut book, text) = (Workbook::new(), Format::new().set_num_format("@"));
    let (sheet, heading) = (book.add_worksheet().set_name("nlu")?, text.clone().set_bold());
    sheet.set_freeze_panes(1, 0)?.set_column_range_width(0, 2, 40)?.set_column_range_format(0, 2, &text)?;
    for (row, number) in rows.iter().zip(0..) {
        for (cell, column) in row.iter().zip(0..) {
            sheet.write_string_with_format(
                number,
                column,
                cell,
                if number == 0 { &heading } else { &text },
            )?;
        }
    }
    book.save_to_buffer()
}
