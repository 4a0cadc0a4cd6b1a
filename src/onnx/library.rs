//! Finds ONNX Runtime's shared library, and fetches it on first use.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::archive::Digest;
use crate::cache;
use crate::error::{Error, Result};

const VERSION: &str = "1.32.0";

/// The SHA-256 of the library in Microsoft's wheel for each platform.
const CHECKSUMS: [(&str, &str, &str); 5] = [
    ("linux", "x86_64", "6c1585d1bbf45b0712ea4a21b705c5fcb4ba04ff2e30f1fbf81a49faf658638f"),
    ("linux", "aarch64", "49852228a93995158b2a813d4df487d47a1b76b0eaa894507ef49e91b6d7954a"),
    ("macos", "aarch64", "fa585fabbea65b823b9a8f7e27d46aee3989d1be7e36b528203d3a1fd613aae7"),
    ("windows", "x86_64", "443c0065fcdba17618ddef05050308f4b471893c5c7da0337d6957c9073ad8a7"),
    ("windows", "aarch64", "a5c1951a7d495fa0c22a0865fe36981fe67f9d5dc7ba3893c20fa7266dd1e994"),
];

static INSTALLED: OnceLock<PathBuf> = OnceLock::new();

/// Names a copy of ONNX Runtime's library that came with this program. The first call counts.
pub fn use_onnx_runtime(library: PathBuf) {
    INSTALLED.get_or_init(|| library);
}

/// `ORT_DYLIB_PATH`, or the installed copy, or that beside the executable, or the one in the cache.
pub fn locate() -> Result<PathBuf> {
    if let Some(path) = std::env::var_os("ORT_DYLIB_PATH").filter(|path| !path.is_empty()) {
        return Ok(path.into());
    }
    let name = format!("{DLL_PREFIX}onnxruntime{DLL_SUFFIX}");
    if let Some(bundled) = INSTALLED
        .get()
        .cloned()
        .or_else(|| Some(std::env::current_exe().ok()?.with_file_name(&name)))
        .filter(|path| path.exists())
    {
        return Ok(bundled);
    }
    let cached = cache::folder().join(format!("onnxruntime-{VERSION}")).join(name);
    let checksum = CHECKSUMS.iter().find(|(os, arch, _)| (*os, *arch) == (OS, ARCH));
    let (_, _, checksum) =
        checksum.ok_or_else(|| failure(format!("there is no build for {OS} on {ARCH}")))?;
    if !is_intact(&cached, checksum) {
        fetch(&cached)?;
        is_intact(&cached, checksum).ok_or_else(|| failure("its checksum is not the published one"))?;
    }
    Ok(cached)
}

/// A damaged library would crash the process. Hashing it at every start would be slow, so a stamp
/// beside it remembers the size and time at which it last had its checksum.
fn is_intact(library: &Path, checksum: &str) -> bool {
    let Ok(file) = library.metadata() else { return false };
    let (stamp, stamp_file) =
        (format!("{} {:?}", file.len(), file.modified().ok()), library.with_file_name(".verified"));
    if fs::read_to_string(&stamp_file).is_ok_and(|known| known == stamp) {
        return true;
    }
    let is_intact = fs::read(library).is_ok_and(|bytes| Digest::of(&bytes).to_string() == checksum);
    if is_intact {
        // In a read-only cache, the library is hashed again next time.
        let _ = fs::write(stamp_file, stamp);
    }
    is_intact
}

fn failure(problem: impl std::fmt::Display) -> Error {
    let cure = "install python3 with pip, or set ORT_DYLIB_PATH to the library";
    Error::download(format!("ONNX Runtime {VERSION}"), format!("{problem}; {cure}"))
}

#[cfg(not(feature = "download"))]
fn fetch(_: &Path) -> Result<()> {
    Err(failure("this program was built without the `download` feature"))
}

/// pip does the downloading because it knows the user's mirror.
#[cfg(feature = "download")]
fn fetch(target: &Path) -> Result<()> {
    use std::io;
    use std::process::Command;

    use crate::archive::write_atomically;
    use crate::error::AtPath;

    tracing::info!("downloading ONNX Runtime {VERSION} (28 MB, once)");
    let folder = tempfile::tempdir().at(std::env::temp_dir())?;
    let status = Command::new(if cfg!(windows) { "python" } else { "python3" })
        .args([
            "-m",
            "pip",
            "download",
            "--no-deps",
            "--only-binary=:all:",
            "--python-version",
            "3.12",
            "--dest",
        ])
        .arg(folder.path())
        .arg(format!("onnxruntime=={VERSION}"))
        .stdout(io::stderr())
        .status()
        .map_err(failure)?;
    let downloaded = crate::source::files_under(folder.path())?.pop().filter(|_| status.success());
    let downloaded = downloaded.ok_or_else(|| failure("pip failed"))?;
    let mut wheel = zip::ZipArchive::new(fs::File::open(&downloaded).at(&downloaded)?).map_err(failure)?;
    let library = match OS {
        "linux" => format!("capi/libonnxruntime.so.{VERSION}"),
        "macos" => format!("capi/libonnxruntime.{VERSION}.dylib"),
        _ => "capi/onnxruntime.dll".to_owned(),
    };
    for (entry, target) in [("LICENSE", &*target.with_file_name("LICENSE.onnxruntime")), (&library, target)] {
        let mut entry = wheel.by_name(&format!("onnxruntime/{entry}")).map_err(failure)?;
        write_atomically(target, |file| io::copy(&mut entry, file).map(drop))?;
    }
    Ok(())
}
