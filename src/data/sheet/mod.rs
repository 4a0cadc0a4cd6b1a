//! Spreadsheets: examples with their intents, or an FAQ.

mod delimited;
mod grid;
mod header;
mod layout;
mod workbook;

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use itertools::Itertools;

use self::header::Header;
use super::reader::extension;
use super::{Example, Reader, TrainingData};
use crate::error::{AtPath, Error, Origin, Result};
use crate::source::trail;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SheetFormat {
    Csv,
    Tsv,
    Xlsx,
}

impl SheetFormat {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Tsv => "tsv",
            Self::Xlsx => "xlsx",
        }
    }
}

pub(super) fn is_named_as_one(file: &Path) -> bool {
    matches!(&*extension(file), "csv" | "tsv" | "xlsx" | "xlsm")
}

pub(super) fn no_header() -> String {
    format!("it lacks {}", header::EXPECTED)
}

impl Reader {
    /// False if the file has no header that is known.
    pub(super) fn read_sheet_file(&mut self, file: &Path) -> Result<bool> {
        trail::consult(file);
        let origin = Origin::new(file.display());
        if extension(file).starts_with("xls") {
            (file.metadata().at(file)?.len() <= workbook::MOST_BYTES)
                .ok_or_else(|| workbook::too_large(&origin))?;
            return self.read_workbook(&origin, &fs::read(file).at(file)?);
        }
        self.read_sheet(origin, &fs::read(file).at(file)?)
    }

    /// Reads a workbook, CSV or TSV. False if it is none of them, or has no header that is known.
    pub fn read_sheet(&mut self, origin: Origin, bytes: &[u8]) -> Result<bool> {
        if bytes.starts_with(workbook::SIGNATURE) {
            return self.read_workbook(&origin, bytes);
        }
        let (text, encoding) = delimited::decode(bytes);
        let Some(delimiter) = delimited::delimiter(&text) else { return Ok(false) };
        if encoding.output_encoding() != encoding_rs::UTF_8 && encoding != encoding_rs::GBK {
            self.notes.push(
                origin.note(format!("read as {}; if it is not, save it as CSV UTF-8", encoding.name())),
            );
        }
        self.read_grid(&delimited::read(origin, &text, delimiter)?)
    }

    fn read_workbook(&mut self, origin: &Origin, bytes: &[u8]) -> Result<bool> {
        let grids = workbook::read(origin, bytes, &mut self.notes)?;
        let has_data = grids.iter().any(|grid| Header::find(grid).is_some());
        for grid in grids.iter().filter(|grid| has_data && !grid.rows.is_empty()) {
            if !self.read_grid(grid)? {
                self.notes.push(grid.origin.note(format!("not read: it lacks {}", header::EXPECTED)));
            }
        }
        Ok(has_data)
    }

    fn read_grid(&mut self, grid: &grid::Grid) -> Result<bool> {
        let Some((header, rows)) = Header::find(grid) else { return Ok(false) };
        header.check(grid)?;
        layout::read(grid, &header, rows, self).map(|()| true)
    }
}

impl TrainingData {
    /// What a sheet can hold, which is examples and plain answers; and the rest.
    pub fn part_for_sheet(mut self) -> (Self, Self) {
        let fits = |example: &mut Example| {
            example.metadata.is_none() && example.intent.is_some() && !example.text.contains(['\n', '\r'])
        };
        let mut examples = self.examples.extract_if(.., fits).collect_vec();
        // A sheet is read an intent at a time, and a repeat once.
        let order: indexmap::IndexSet<_> = examples.iter().map(|example| example.intent.clone()).collect();
        examples.sort_by_cached_key(|example| order.get_index_of(&example.intent));
        let mut seen = HashSet::new();
        examples.retain(|example| seen.insert((example.intent.clone(), super::inline::render(example))));
        let answered = order.iter().flatten().filter(|intent| layout::plain_answer(&self, intent).is_some());
        let answered: HashSet<_> = answered.map(|intent| format!("utter_{intent}")).collect();
        let responses = self.responses.extract_if(.., |name, _| answered.contains(name)).collect();
        (Self { examples, responses, ..Self::default() }, self)
    }

    /// One sheet that holds all this; or an error that names the first thing that it cannot hold.
    pub fn render_sheet(&self, format: SheetFormat) -> Result<Vec<u8>> {
        let rows = layout::write(self);
        let bytes = match format {
            SheetFormat::Csv => delimited::write(&rows, b','),
            SheetFormat::Tsv => delimited::write(&rows, b'\t'),
            SheetFormat::Xlsx => workbook::write(&rows).map_err(|error| Error::backend("XLSX", error))?,
        };
        let (origin, mut reader) =
            (Origin::new(format!("converted.{}", format.extension())), Reader::default());
        reader.read_sheet(origin.clone(), &bytes)?;
        match self.first_difference(&reader.data) {
            Some((place, what)) => {
                Err(place.unwrap_or(&origin).error(format!("a sheet cannot hold {what}; convert to JSON")))
            }
            None => Ok(bytes),
        }
    }
}

#[cfg(test)]
mod tests;
