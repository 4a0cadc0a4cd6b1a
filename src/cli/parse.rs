use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use encoding_rs_io::DecodeReaderBytesBuilder;
use itertools::Itertools;

use super::terminal;
use crate::doc::Context;
use crate::engine::Engine;
use crate::error::{AtPath, Origin, Result};
use crate::progress;
use crate::source::NOT_TEXT;
use crate::wire;

const EXAMPLES: &str = "\
Examples:
  mingbai parse messages.txt > parsed.jsonl
  echo 明天上海天气怎么样 | mingbai parse";

/// The most lines in memory at once.
const ROUND: usize = 1024;

/// Parse a message a line, and write an answer a line as JSON
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Parse {
    /// The messages [default: standard input]
    file: Option<PathBuf>,
    /// A model, or a folder whose newest model is used
    #[arg(short, long, default_value = "models", env = "MINGBAI_MODEL")]
    model: PathBuf,
}

impl Parse {
    pub fn run(self, engine: &Engine) -> Result<ExitCode> {
        let (origin, input): (_, Box<dyn Read + Send>) = match self.file.filter(|file| file != "-") {
            Some(file) => (Origin::new(file.display()), Box::new(File::open(&file).at(&file)?)),
            None => (Origin::new("standard input"), Box::new(io::stdin())),
        };
        let model = engine.open(&self.model)?;
        let (sender, lines) = crossbeam_channel::bounded(ROUND);
        std::thread::spawn(move || {
            let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
            BufReader::new(decoded).lines().try_for_each(|line| sender.send(line))
        });

        let (mut out, counter, mut failures) =
            (BufWriter::new(io::stdout().lock()), progress::counter("messages"), 0);
        // A round is whatever has arrived, so a slow writer gets each answer at once.
        while let Ok(first) = lines.recv() {
            let mut unreadable = None;
            let arrived = std::iter::once(first).chain(lines.try_iter().take(ROUND));
            let round =
                arrived.map_while(|line| line.map_err(|error| unreadable = Some(error)).ok()).collect_vec();
            let answers = wire::answer_all(&model, &round, &Context::default());
            failures += answers.iter().filter(|answer| answer.is_err()).count();
            answers
                .into_iter()
                .try_for_each(|(Ok(line) | Err(line))| writeln!(out, "{line}"))
                .and_then(|()| out.flush())
                .at("standard output")?;
            counter.inc(round.len() as u64);
            if let Some(error) = unreadable {
                let problem = if error.kind() == io::ErrorKind::InvalidData {
                    NOT_TEXT.to_owned()
                } else {
                    error.to_string()
                };
                return Err(origin.at(counter.position() as usize + 1).error(problem));
            }
        }
        if failures > 0 {
            terminal::error(format!(
                "{} failed; their lines hold an `error`",
                terminal::count(failures, "message")
            ));
        }
        Ok(ExitCode::from(u8::from(failures > 0)))
    }
}
