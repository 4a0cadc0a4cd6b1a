//! The model file: a `.tar.gz` of a manifest and one folder for each stage.
//!
//! An archive is read into memory and never unpacked, so its entries cannot reach the disk.

mod folder;
mod learned;
mod manifest;
mod migrate;
mod names;
pub mod raw;
mod shared;

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;

pub use folder::{Blob, Digest, Encoding, Folder};
pub use learned::Learned;
pub use manifest::{FORMAT_VERSION, Manifest, StageRecord};
pub use names::{EXTENSION, ModelName, all_in, newest};
pub use shared::Shared;

use crate::error::{AtPath, Error, Result};

const MANIFEST: &str = "manifest.json";
pub const DEFAULT_SIZE_LIMIT: u64 = 4 << 30;

/// A trained model, as it is stored. There is a folder for each stage.
#[derive(Debug)]
pub struct Archive {
    pub manifest: Manifest,
    pub folders: Vec<Folder>,
}

impl Archive {
    /// The file appears whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        write_atomically(path, |file| self.write(file))
    }

    pub fn write(&self, target: impl Write) -> io::Result<()> {
        // Weights barely shrink, and inflating them would take most of the start-up time.
        let mut tar = tar::Builder::new(GzEncoder::new(target, Compression::none()));
        let mut append = |name: &str, bytes: &[u8]| {
            let mut header = tar::Header::new_gnu();
            header.set_size(bytes.len() as u64);
            header.set_mode(0o644);
            tar.append_data(&mut header, name, bytes)
        };
        append(MANIFEST, &serde_json::to_vec_pretty(&self.manifest)?)?;
        // Equal files are written once; the manifest's checksums tell where else they belong.
        let mut written = HashSet::new();
        for (index, folder) in self.folders.iter().enumerate() {
            for (name, blob) in folder.files().filter(|(_, blob)| written.insert(blob.digest())) {
                append(&format!("{index}/{name}"), blob.bytes())?;
            }
        }
        tar.into_inner()?.finish()?.flush()
    }

    /// Reads and verifies a file that unpacks to at most `size_limit` bytes.
    pub fn open(path: &Path, size_limit: u64) -> Result<Self> {
        Self::read(File::open(path).at(path)?, size_limit).map_err(|error| match error {
            Error::Model { problem } => Error::model(format!("{}: {problem}", path.display())),
            other => other,
        })
    }

    pub fn read(source: impl Read, size_limit: u64) -> Result<Self> {
        let unzipped = GzDecoder::new(BufReader::with_capacity(1 << 18, source)).take(size_limit);
        let mut tar = tar::Archive::new(unzipped);
        let (mut manifest, mut blobs) = (None, HashMap::new());
        let mut room = size_limit;
        for entry in tar.entries().map_err(damaged)? {
            let mut entry = entry.map_err(damaged)?;
            let name = entry.path().map_err(damaged)?.to_string_lossy().into_owned();
            room = room.checked_sub(entry.size()).ok_or_else(|| {
                Error::model(format!("it unpacks to more than the limit of {size_limit} bytes"))
            })?;
            if manifest.is_none() && name != MANIFEST {
                return Err(Error::model(
                    "mingbai did not write it. Rasa's trained models cannot be loaded: \
                     retrain from the same config and data with `mingbai train`",
                ));
            }
            let mut bytes = Vec::new();
            bytes.try_reserve_exact(entry.size() as usize).map_err(damaged)?;
            entry.read_to_end(&mut bytes).map_err(damaged)?;
            if manifest.is_none() {
                manifest = Some(Manifest::open(&bytes)?);
            } else {
                let blob = Blob::new(bytes);
                blobs.insert(blob.digest().to_string(), blob);
            }
        }
        // gzip's own checksum, which also covers the manifest, comes last.
        io::copy(&mut tar.into_inner(), &mut io::sink()).map_err(damaged)?;
        let (json, format) = manifest.ok_or_else(|| damaged("it is empty"))?;
        let mut manifest = migrate::manifest(json, format)?;
        let folder = |stage: &mut StageRecord| {
            let files =
                stage.files.iter().map(|(name, checksum)| Some((name.clone(), blobs.get(checksum)?.clone())));
            let mut folder = files.collect::<Option<Folder>>().ok_or_else(|| {
                damaged(format!("the files of {} do not match their checksums", stage.name))
            })?;
            folder.encoding = stage.encoding;
            migrate::stage(stage, folder)
        };
        Ok(Self { folders: manifest.stages.iter_mut().map(folder).collect::<Result<_>>()?, manifest })
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::model(format!("the file is damaged ({cause}); copy it again, or retrain"))
}

/// Writes beside `path` under a hidden name, flushes to the disk, and renames.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder).at(folder)?;
    // `File::create` honours the umask, where a temporary file would be private to this user.
    let partial = tempfile::Builder::new().prefix(".partial-").make_in(folder, |name| File::create_new(name));
    let partial = partial.at(folder)?;
    let mut buffered = BufWriter::new(partial.as_file());
    write(&mut buffered)
        .and_then(|()| buffered.flush())
        .and_then(|()| partial.as_file().sync_all())
        .at(path)?;
    drop(buffered);
    partial.persist(path).map(drop).map_err(|failure| failure.error).at(path)
}
