//! The files that users write: finding them, decoding them, and YAML with its line numbers.

mod locator;
pub mod trail;
pub mod yaml;

use std::fs;
use std::path::{Path, PathBuf};

pub use locator::{Locator, files_under};

use crate::error::{AtPath, Origin, Result};

pub const NOT_TEXT: &str = "this is not UTF-8 text; save the file as UTF-8, or convert it with `iconv -f GB18030 -t UTF-8` (for Big5, `-f BIG5`)";

/// A decoded text file with `\n` line ends.
#[derive(Clone, Debug)]
pub struct Source {
    origin: Origin,
    text: String,
    locator: Locator,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        trail::consult(path);
        let bytes = fs::read(path).at(path)?;
        Self::decode(Origin::new(path.display()), &bytes, Locator::beside(path))
    }

    /// Text that is no file. Paths in it are tried from the working folder.
    pub fn inline(name: &str, text: &str) -> Self {
        Self::new(Origin::new(name), text, Locator::default())
    }

    /// Decodes UTF-8, or the UTF-16 that a byte-order mark announces.
    pub fn decode(origin: Origin, bytes: &[u8], locator: Locator) -> Result<Self> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        if malformed {
            let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
            return Err(origin.at(before.split('\n').count()).error(NOT_TEXT));
        }
        Ok(Self::new(origin, &text, locator))
    }

    fn new(origin: Origin, text: &str, locator: Locator) -> Self {
        Self { origin, text: text.replace("\r\n", "\n").replace('\r', "\n"), locator }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn origin(&self) -> Origin {
        self.origin.clone()
    }

    pub fn locator(&self) -> &Locator {
        &self.locator
    }

    /// The lines that are not blank, trimmed, each with its place.
    pub fn lines(&self) -> impl Iterator<Item = (Origin, &str)> {
        let numbered = self.text.lines().map(str::trim).zip(1..);
        numbered.filter(|(line, _)| !line.is_empty()).map(|(line, number)| (self.origin.at(number), line))
    }

    /// Reads a file that is named relative to this one.
    pub fn neighbour(&self, relative: &str) -> Result<Self> {
        Self::read(&self.locator.sibling(Path::new(relative), &self.origin)?)
    }

    /// The same for every way of naming this file.
    pub fn identity(&self) -> PathBuf {
        fs::canonicalize(&*self.origin.file).unwrap_or_else(|_| PathBuf::from(&*self.origin.file))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(bytes: &[u8]) -> Result<String> {
        Source::decode(Origin::new("nlu.yml"), bytes, Locator::default()).map(|source| source.text)
    }

    #[test]
    fn byte_order_marks_and_line_ends_make_no_difference() {
        assert_eq!(decode("\u{FEFF}你\r\n好".as_bytes()).unwrap(), "你\n好");
        let utf16: Vec<u8> = "\u{FEFF}你\r\n好".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(decode(&utf16).unwrap(), "你\n好");
    }

    #[test]
    fn gbk_is_refused_with_its_line_and_the_cure() {
        let message = decode(b"nlu:\n- \xC4\xE3\xBA\xC3").unwrap_err().to_string();
        assert!(message.starts_with("nlu.yml:2:") && message.contains("iconv"), "{message}");
    }
}
