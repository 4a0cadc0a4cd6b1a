//! Imports run one way: down the table in ARCHITECTURE.md, and in no circle within a folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::common::REPOSITORY;

/// Each source file, from `src` down and less its extension, with its code less tests and comments.
fn sources() -> Vec<(PathBuf, String)> {
    let root = Path::new(REPOSITORY).join("src");
    let files = mingbai::source::files_under(&root).unwrap().into_iter();
    let files = files.filter(|file| {
        file.extension().unwrap() == "rs"
            && !file.strip_prefix(&root).unwrap().to_string_lossy().contains("tests")
    });
    let read = |file: PathBuf| {
        let text = std::fs::read_to_string(&file).unwrap();
        let lines = text.split("#[cfg(test)]\nmod tests").next().unwrap().lines();
        let code = itertools::join(lines.filter(|line| !line.trim().starts_with("//")), "\n");
        (file.strip_prefix(&root).unwrap().with_extension(""), code)
    };
    files.map(read).collect()
}

fn captures<'a>(pattern: &str, text: &'a str) -> Vec<&'a str> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found.get(1).unwrap().as_str()).collect()
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    let rows = captures(r"(?m)^\| (`.*?) \|", include_str!("../../ARCHITECTURE.md"));
    let order: Vec<&str> = rows.into_iter().flat_map(|row| captures(r"`(\w+)`", row)).collect();
    let rank = |module: &str| {
        order
            .iter()
            .position(|listed| *listed == module)
            .unwrap_or_else(|| panic!("`{module}` is not in the table"))
    };
    for (file, code) in sources().iter().filter(|(file, _)| file != "lib" && file != "main") {
        let own = file.iter().next().unwrap().to_str().unwrap();
        for used in captures(r"\bcrate::([a-z_]+)\b", code) {
            assert!(rank(used) <= rank(own), "{} imports `{used}`", file.display());
        }
    }
}

#[test]
fn the_files_of_a_folder_import_in_no_circle() {
    let sources = sources();
    let siblings = |(file, code): &(PathBuf, String)| {
        let lists = captures(r"\bsuper::(\w+|\{[^}]*\})", code);
        let used = lists.into_iter().flat_map(|list| captures(r"\b([a-z_]+)\b", list));
        (file.clone(), used.map(|name| file.with_file_name(name)).collect())
    };
    let mut left: BTreeMap<PathBuf, BTreeSet<PathBuf>> = sources.iter().map(siblings).collect();
    while let Some(leaf) =
        left.keys().find(|file| left[*file].iter().all(|used| !left.contains_key(used))).cloned()
    {
        left.remove(&leaf);
    }
    assert!(left.is_empty(), "these lead into a circle: {:?}", left.keys());
}
