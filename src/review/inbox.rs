//! Messages from logs and from plain files, with repeats folded into one.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use indexmap::IndexMap;
use itertools::Itertools;
use rayon::prelude::*;
use regex::Regex;
use rustc_hash::FxBuildHasher;
use serde::Deserialize;

use crate::doc::FALLBACK_INTENT;
use crate::error::{AtPath, Note, Origin, Result};
use crate::message_log::{Entry, OPENING, VERSION, older_half, stand_in};
use crate::source::{Source, files_under};
use crate::text::{Folding, Key};

/// Nobody would make an example of a longer text.
const LONGEST: usize = 500;
/// The doubt of a message that came with no answer.
const UNKNOWN: f32 = 0.5;

pub struct Message {
    /// As it was first typed.
    pub text: String,
    pub count: usize,
    /// How unsure the logged answer was, from 0 to 1.
    pub logged_doubt: f32,
}

/// The same for texts that differ in case, width, script, spaces or closing marks.
pub fn identity(text: &str, folding: Folding) -> Key {
    let lower = String::from_iter(folding.lower(&stand_in(text)).split_whitespace());
    let bare = lower.trim_end_matches(['.', '。', ',', '、', '!', '?', '…', '~']);
    Key::of(if bare.is_empty() { &lower } else { bare })
}

/// In training data `[捂脸]（急）` would be an annotation, so it gets a space.
fn without_false_marks(text: &str) -> String {
    static FALSE_MARK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([\]】］])([(（{]|\[\s*\{)").expect("a valid pattern"));
    FALSE_MARK.replace_all(text, "$1 $2").into_owned()
}

pub struct Inbox {
    pub messages: IndexMap<Key, Message, FxBuildHasher>,
    pub notes: Vec<Note>,
    folding: Folding,
}

impl Inbox {
    /// Reads files and folders; a log, with its older half. Of a log that several models wrote to,
    /// `model` picks one's messages.
    pub fn read(paths: &[PathBuf], model: Option<&str>, folding: Folding) -> Result<Self> {
        let files: Vec<_> = paths.iter().map(|path| files_under(path)).flatten_ok().try_collect()?;
        let halves =
            files.into_iter().flat_map(|file| [older_half(&file), file]).filter(|file| file.exists());
        let mut inbox = Self { messages: IndexMap::default(), notes: Vec::new(), folding };
        for file in halves.unique_by(|file| file.canonicalize().unwrap_or_else(|_| file.clone())) {
            inbox.read_file(&file, model)?;
        }
        Ok(inbox)
    }

    fn read_file(&mut self, file: &Path, model: Option<&str>) -> Result<()> {
        let (origin, bytes) = (Origin::new(file.display()), std::fs::read(file).at(file)?);
        let messages = if bytes.starts_with(OPENING.as_bytes()) {
            self.logged(&origin, &bytes, model)?
        } else {
            let source = Source::decode(origin.clone(), &bytes, Default::default())?;
            source
                .lines()
                .map(|(_, line)| Message { text: line.to_owned(), count: 1, logged_doubt: UNKNOWN })
                .collect()
        };
        let (long, messages): (Vec<_>, Vec<_>) =
            messages.into_iter().partition(|message| message.text.chars().nth(LONGEST).is_some());
        if !long.is_empty() {
            self.notes.push(
                origin.note(format!("{} left out for having more than {LONGEST} characters", long.len())),
            );
        }
        // What starts with a slash is a button's payload.
        for message in
            messages.into_iter().filter(|message| !message.text.is_empty() && !message.text.starts_with('/'))
        {
            let Message { count, logged_doubt, .. } = message;
            let known = self.messages.entry(identity(&message.text, self.folding)).or_insert_with(|| {
                Message { text: without_false_marks(&message.text), count: 0, logged_doubt }
            });
            (known.count, known.logged_doubt) = (known.count + count, logged_doubt);
        }
        Ok(())
    }

    fn logged(&mut self, origin: &Origin, bytes: &[u8], model: Option<&str>) -> Result<Vec<Message>> {
        #[derive(Deserialize)]
        struct Versioned {
            mingbai_log: u32,
        }
        let lines = bytes
            .split(|&byte| byte == b'\n')
            .zip(1..)
            .filter(|(line, _)| !line.trim_ascii().is_empty())
            .collect_vec();
        let entries: Vec<_> =
            lines.par_iter().map(|(line, _)| serde_json::from_slice::<Entry>(line).ok()).collect();
        let mut damaged = Vec::new();
        for (&(line, number), _) in lines
            .iter()
            .zip(&entries)
            .filter(|(_, entry)| entry.as_ref().is_none_or(|entry| entry.version > VERSION))
        {
            if let Ok(Versioned { mingbai_log: version }) = serde_json::from_slice(line)
                && version > VERSION
            {
                return Err(origin.at(number).error(format!("this log is of version {version}, and this release reads up to {VERSION}; upgrade mingbai")));
            }
            damaged.push(number);
        }
        if let Some(&first) = damaged.first() {
            self.notes.push(
                origin.at(first).note(format!(
                    "a line that is cut off or damaged is left out ({} in all)",
                    damaged.len()
                )),
            );
        }
        let names = entries.iter().flatten().map(|entry| &*entry.model).unique().sorted().collect_vec();
        if model.map_or(names.len() > 1, |model| !names.contains(&model)) {
            let names = names.iter().take(20).join(", ");
            self.notes
                .push(origin.note(format!("its messages went to {names}; `--served-as NAME` picks one's")));
        }
        let wanted =
            entries.into_iter().flatten().filter(|entry| model.is_none_or(|model| entry.model == model));
        let message = |entry: Entry| {
            let fell_back = entry.intent.is_none_or(|intent| intent.name == FALLBACK_INTENT);
            let confidence = |rank: usize| entry.ranking.get(rank).map_or(0.0, |guess| guess.confidence);
            Message {
                logged_doubt: if fell_back { 1.0 } else { 1.0 - confidence(0) + confidence(1) },
                text: entry.text.into_owned(),
                count: 1,
            }
        };
        Ok(wanted.map(message).collect())
    }
}
