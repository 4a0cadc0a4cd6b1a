use std::path::PathBuf;

use clap::Args;

use super::terminal::{self, safe};
use crate::archive::write_atomically;
use crate::config::DEFAULT_CONFIG;
use crate::error::{Origin, Result};

const DEMO_BOT: [(&str, &str); 5] = [
    ("config.yml", DEFAULT_CONFIG),
    ("domain.yml", include_str!("../../domain.yml")),
    ("data/nlu.yml", include_str!("../../data/nlu.yml")),
    ("data/responses.yml", include_str!("../../data/responses.yml")),
    ("dict/user.txt", include_str!("../../dict/user.txt")),
];

/// Write the demo bot into a folder
#[derive(Args)]
#[command(after_help = "Example:\n  mingbai init my-bot")]
pub struct Init {
    /// The folder [default: this one]
    dir: Option<PathBuf>,
    /// Rasa's name for the same
    #[arg(long, value_name = "DIR", conflicts_with = "dir")]
    init_dir: Option<PathBuf>,
}

impl Init {
    pub fn run(self) -> Result<()> {
        let folder = self.dir.or(self.init_dir).unwrap_or_else(|| ".".into());
        if let Some(taken) = DEMO_BOT.iter().map(|(name, _)| folder.join(name)).find(|path| path.exists()) {
            return Err(Origin::new(taken.display())
                .error("this file exists, and nothing was written; choose an empty folder"));
        }
        DEMO_BOT.iter().try_for_each(|(name, text)| {
            write_atomically(&folder.join(name), |file| file.write_all(text.as_bytes()))
        })?;
        terminal::print(format!(
            "Wrote the demo bot to `{}`. There, run `mingbai train` and then `mingbai run`.",
            safe(folder.display())
        ));
        Ok(())
    }
}
