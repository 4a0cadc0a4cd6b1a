//! The file that labels go to. It is the only one of the project's that a review writes.

use std::io::ErrorKind;
use std::path::PathBuf;

use crate::archive::write_atomically;
use crate::data::{Example, Format, Reader, TrainingData};
use crate::error::{AtPath, Origin, Result};
use crate::source::Source;

const HEADING: &str = "# Written by `mingbai review`. You may edit it, but comments are not kept.\n";

pub struct LabelFile {
    pub path: PathBuf,
    /// The file as it was last read or written, and what that holds.
    bytes: Vec<u8>,
    data: TrainingData,
}

impl LabelFile {
    pub fn open(path: PathBuf) -> Result<Self> {
        let mut file = Self { path, bytes: Vec::new(), data: TrainingData::default() };
        file.refresh().map(|()| file)
    }

    pub fn origin(&self) -> Origin {
        Origin::new(self.path.display())
    }

    pub fn examples(&self) -> &[Example] {
        &self.data.examples
    }

    /// Takes in what an editor or another review has done to the file.
    fn refresh(&mut self) -> Result<()> {
        let bytes = match std::fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            bytes => bytes.at(&self.path)?,
        };
        if bytes == self.bytes {
            return Ok(());
        }
        let (source, mut reader) =
            (Source::decode(self.origin(), &bytes, Default::default())?, Reader::default());
        if !source.text().starts_with(HEADING) && !source.text().trim().is_empty() {
            return Err(self.origin().error(
                "`mingbai review` did not write this file, and leaves it alone; name another with `--labels`",
            ));
        }
        let is_foreign = |line: &str| {
            line.starts_with(char::is_alphabetic)
                && !["version:", "nlu:", "responses:"].iter().any(|key| line.starts_with(key))
        };
        if let Some(line) = source.text().lines().position(is_foreign) {
            return Err(self
                .origin()
                .at(line + 1)
                .error("move this section to a file of your own, or it would be lost"));
        }
        reader.read(&source)?;
        // Brackets that are read as text are written back as they were.
        if let Some(note) = reader.notes.iter().find(|note| !note.message.contains("read as")) {
            return Err(note.origin.error(format!("mend this first, or it would be lost: {}", note.message)));
        }
        (self.bytes, self.data) = (bytes, reader.data);
        Ok(())
    }

    /// Once this returns the change is on the disk. If it fails, the file is as it was.
    pub fn change(&mut self, edit: impl FnOnce(&mut Vec<Example>)) -> Result<()> {
        let folder = self.path.with_file_name(".");
        std::fs::create_dir_all(&folder).at(&folder)?;
        // Two reviews of one project take turns, where folders can be locked.
        let _turn = std::fs::File::open(&folder).inspect(|folder| drop(folder.lock()));
        self.refresh()?;
        let mut data = self.data.clone();
        edit(&mut data.examples);
        data.examples.sort_by(|a, b| a.intent.cmp(&b.intent));
        let bytes = format!("{HEADING}{}", data.render(Format::Yaml)?).into_bytes();
        write_atomically(&self.path, |file| file.write_all(&bytes))?;
        (self.bytes, self.data) = (bytes, data);
        Ok(())
    }
}
