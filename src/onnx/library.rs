//! Finds ONNX Runtime's shared library, and fetches it on first use.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::archive::{Digest, write_atomically};
use crate::cache;
use crate::error::{AtPath, Error, Result};

/// The last release that sends no telemetry unless asked.
const VERSION: &str = "1.28.0";

/// The SHA-256 of Microsoft's wheel for each platform.
const WHEELS: [(&str, &str, &str); 5] = [
    ("linux", "x86_64", "0a83bdb70d143cede762b677789bf2a7acca54b3fb82565601d5c30695aa933c"),
    ("linux", "aarch64", "4e81a23df16e7acb9d51b06d30cc098e49315ef9180f97bc2221d167b4b04d9c"),
    ("macos", "aarch64", "26ff0fdd06efb6c155bae95387a09db1a2be89c7a03e4d0bffd5a171cc2826da"),
    ("windows", "x86_64", "c35064f9b3c43c81c5d5d282091401d0f1ff22796d93ccade4ea2ece5e137ab8"),
    ("windows", "aarch64", "e02feeb0165c5f13b4cc954738078d59b90128516ac12b671ee24a530242bf02"),
];

/// `ORT_DYLIB_PATH`, or the copy beside the executable, or the one in the cache.
pub fn locate() -> Result<PathBuf> {
    if let Some(path) = std::env::var_os("ORT_DYLIB_PATH").filter(|path| !path.is_empty()) {
        return Ok(path.into());
    }
    let name = format!("{DLL_PREFIX}onnxruntime{DLL_SUFFIX}");
    if let Some(bundled) =
        std::env::current_exe().ok().map(|exe| exe.with_file_name(&name)).filter(|path| path.exists())
    {
        return Ok(bundled);
    }
    let cached = cache::folder().join(format!("onnxruntime-{VERSION}")).join(name);
    if !cached.exists() {
        fetch(&cached)?;
    }
    Ok(cached)
}

fn failure(problem: impl std::fmt::Display) -> Error {
    let cure = "install python3 with pip, or set ORT_DYLIB_PATH to the library";
    Error::download(format!("ONNX Runtime {VERSION}"), format!("{problem}; {cure}"))
}

/// pip does the downloading because it knows the user's mirror.
fn fetch(target: &Path) -> Result<()> {
    let wheel = WHEELS.iter().find(|(os, arch, _)| (*os, *arch) == (OS, ARCH));
    let (_, _, expected) = wheel.ok_or_else(|| failure(format!("there is no build for {OS} on {ARCH}")))?;
    tracing::info!("downloading ONNX Runtime {VERSION} (19 MB, once)");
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
    let bytes = fs::read(&downloaded).at(&downloaded)?;
    if Digest::of(&bytes).to_string() != *expected {
        return Err(failure("the wheel's checksum is not the published one"));
    }
    let mut wheel = zip::ZipArchive::new(Cursor::new(bytes)).map_err(failure)?;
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
