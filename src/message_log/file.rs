//! The log on the disk: the file that grows, and the one that it was before.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::entry::OPENING;

pub fn older_half(path: &Path) -> PathBuf {
    path.with_added_extension("1")
}

pub struct LogFile {
    pub path: PathBuf,
    /// Of both halves together.
    pub most_bytes: u64,
}

impl LogFile {
    /// Creates the file. Another kind of file is refused, since rotation would destroy it.
    pub fn prepare(&self) -> io::Result<()> {
        self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
        for path in [&self.path, &older_half(&self.path)].into_iter().filter(|path| path.is_file()) {
            let mut start = Vec::new();
            File::open(path)?.take(OPENING.len() as u64).read_to_end(&mut start)?;
            if !OPENING.as_bytes().starts_with(&start) {
                return Err(io::Error::other(format!(
                    "{} is no message log; name another file",
                    path.display()
                )));
            }
            #[cfg(unix)]
            fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
        }
        self.open().map(drop)
    }

    /// It is opened anew for each write, so it may be moved or deleted, and shared with other servers.
    fn open(&self) -> io::Result<File> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.create(true).read(true).append(true).open(&self.path)
    }

    /// Appends whole lines, and takes from `lines` those that are written.
    pub fn append(&self, lines: &mut &[u8]) -> io::Result<()> {
        while !lines.is_empty() {
            let mut file = self.open()?;
            file.lock()?;
            let length = file.metadata()?.len();
            if !fs::metadata(&self.path).is_ok_and(|now| now.len() == length) {
                // Another server rotated it while this one waited.
                continue;
            }
            let room = (self.most_bytes / 2).saturating_sub(length + 1) as usize;
            match lines[..room.min(lines.len())].iter().rposition(|&byte| byte == b'\n') {
                Some(last) => {
                    // Cutting a failed write off keeps the count of lost entries true.
                    write_on_new_line(&mut file, length, &lines[..=last])
                        .inspect_err(|_| drop(file.set_len(length)))?;
                    *lines = &lines[last + 1..];
                }
                None if length == 0 => return Err(io::Error::other("an entry is larger than the log")),
                None => fs::rename(&self.path, older_half(&self.path))?,
            }
        }
        Ok(())
    }
}

/// A server that was killed may have left half a line.
fn write_on_new_line(file: &mut File, length: u64, lines: &[u8]) -> io::Result<()> {
    let mut last = *b"\n";
    if length > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    if last != *b"\n" {
        file.write_all(b"\n")?;
    }
    file.write_all(lines)
}
