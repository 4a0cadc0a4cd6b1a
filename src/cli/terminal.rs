//! Everything that a person reads. Users' text is printed as text, never as control codes.

use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use console::style;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::error::Note;

/// `text` with control characters and direction overrides spelled out.
pub fn safe(text: impl Display) -> String {
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    text.to_string()
        .chars()
        .map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// A line of results. A closed pipe is no reason to stop the work.
pub fn print(line: impl Display) {
    let _ = writeln!(io::stdout(), "{line}");
}

pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{} {}", style("note:").yellow().for_stderr(), safe(message));
}

pub fn error(message: impl Display) {
    let _ = writeln!(io::stderr(), "{} {}", style("error:").red().bold().for_stderr(), safe(message));
}

/// "1 intent", "2 intents".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Prints notes, but only the first few on the data, so that they do not bury the rest.
pub struct Notes<'a> {
    config: &'a str,
    on_data: Cell<usize>,
}

impl<'a> Notes<'a> {
    const MOST: usize = 30;

    pub fn new(config: &'a str) -> Self {
        Self { config, on_data: Cell::new(0) }
    }

    pub fn add(&self, said: Note) {
        let is_on_data = *said.origin.file != *self.config;
        self.on_data.set(self.on_data.get() + usize::from(is_on_data));
        if !is_on_data || self.on_data.get() <= Self::MOST {
            note(said);
        }
    }

    pub fn finish(&self) {
        if let Some(more) = self.on_data.get().checked_sub(Self::MOST).filter(|&more| more > 0) {
            note(format!("{} on the data; `mingbai data validate` lists them all", count(more, "more note")));
        }
    }
}

/// Our own events at `level`; libraries' only when something is wrong, or everything is wanted.
fn log_filter(level: Level) -> Targets {
    Targets::new().with_target("mingbai", level).with_default(if level == Level::TRACE {
        Level::INFO
    } else {
        Level::ERROR
    })
}

pub fn log_plainly(level: Level) {
    let layer =
        tracing_subscriber::fmt::layer().with_writer(io::stderr).with_ansi(io::stderr().is_terminal());
    tracing_subscriber::registry()
        .with(layer.without_time().with_target(false))
        .with(log_filter(level))
        .init();
}

/// With times, and as JSON unless a person is reading or `format` says otherwise.
#[cfg(feature = "server")]
pub fn log_for_server(
    level: Level,
    format: Option<&str>,
    file: Option<&std::path::Path>,
) -> crate::Result<()> {
    use std::fs::File;

    use tracing_subscriber::fmt::writer::BoxMakeWriter;

    use crate::error::AtPath;

    let is_watched = file.is_none() && io::stderr().is_terminal();
    let writer = match file {
        Some(path) => BoxMakeWriter::new(File::options().create(true).append(true).open(path).at(path)?),
        None => BoxMakeWriter::new(io::stderr),
    };
    let layer = tracing_subscriber::fmt::layer().with_writer(writer).with_ansi(is_watched).with_target(false);
    let layer = if format.map_or(!is_watched, |format| format == "json") {
        layer.json().flatten_event(true).boxed()
    } else {
        layer.boxed()
    };
    tracing_subscriber::registry().with(layer).with(log_filter(level)).init();
    Ok(())
}
