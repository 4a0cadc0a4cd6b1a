use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::time::Duration;

use clap::Args;
use futures_util::StreamExt;
use itertools::Itertools;
use serde_json::{Map, json};

use super::project::ProjectFlags;
use super::terminal::{self, count, safe};
use crate::archive::write_atomically;
use crate::augment::{Bot, Flaw, Order, Sieve, Wanted};
use crate::data::{Example, Format, Reader, TrainingData};
use crate::engine::{Engine, Project, ProjectPaths};
use crate::error::{Error, Origin, Result};
use crate::llm::{self, Chat, Endpoint};
use crate::progress;
use crate::source::Source;

const EXAMPLES: &str = "\
Examples:
  MINGBAI_LLM_KEY=... mingbai data augment --url https://api.deepseek.com/v1 --model deepseek-chat
  mingbai data augment --url http://localhost:11434/v1 --model qwen3";

const HEADER: &str = "\
# Model-written and model-labelled, by `mingbai data augment`.
# Read it, delete what is wrong, and move it to the data folder. These examples are never scored on.
";
/// Enough for a long sentence with its marks.
const TOKENS_AN_EXAMPLE: usize = 100;

/// Have a chat model write more examples, into a file of their own. Your examples are sent to it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Augment {
    #[command(flatten)]
    project: ProjectFlags,
    /// An OpenAI-compatible API. Its key, if it needs one, is read from MINGBAI_LLM_KEY
    #[arg(long, env = llm::URL_VARIABLE, hide_env_values = true)]
    url: String,
    /// The chat model's name
    #[arg(long, value_name = "NAME", env = llm::MODEL_VARIABLE)]
    model: String,
    /// New examples for each intent
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u8).range(..=80))]
    examples: u8,
    /// For each intent, messages that resemble it and should fall back
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(..=80))]
    near_misses: u8,
    /// If an earlier run wrote it, only what it lacks is asked for
    #[arg(long, value_name = "FILE", default_value = "augmented.yml")]
    out: PathBuf,
    /// Requests under way at a time
    #[arg(long, value_name = "N", default_value = "4")]
    parallel: NonZeroUsize,
    /// Seconds to wait for one answer
    #[arg(long, value_name = "SECONDS", default_value_t = 300)]
    timeout: u32,
    /// Further fields of each request, as in '{"enable_thinking": false}'
    #[arg(long, value_name = "JSON", value_parser = |text: &str| serde_json::from_str::<Map<String, serde_json::Value>>(text))]
    parameters: Option<Map<String, serde_json::Value>>,
}

fn failure(problem: impl std::fmt::Display) -> Error {
    Error::backend("the language model", problem)
}

impl Augment {
    pub fn run(self, engine: &Engine) -> Result<()> {
        let (chat, mut written) = (self.chat()?, read_earlier(&self.out)?);
        let Project { config, mut data, notes } =
            ProjectPaths::from(self.project.clone()).read_for(engine)?;
        notes.iter().for_each(terminal::note);
        let model_written = data.examples.extract_if(.., |example| example.is_model_written()).collect_vec();

        let model = engine.load(&engine.train(&config, data.clone(), &drop)?)?;
        let bot = Bot::new(&data, &model);
        bot.intents().next().ok_or_else(|| config.origin.error("no example has an intent"))?;

        let done: BTreeSet<_> = written.examples.iter().filter_map(Order::subject_of).collect();
        let counts = [(Wanted::Examples, self.examples), (Wanted::NearMisses, self.near_misses)];
        let orders = itertools::iproduct!(bot.intents().collect_vec(), counts)
            .filter(|&(intent, (wanted, count))| count > 0 && !done.contains(&(intent, wanted)))
            .map(|(intent, (wanted, count))| Order { intent, wanted, count: count.into() })
            .collect_vec();
        let known = itertools::chain!(&data.examples, &model_written, &written.examples);
        let mut sieve = Sieve::new(&bot, &self.model, known.map(|example| &*example.text));
        let (bar, before) = (progress::bar("asking", orders.len()), written.examples.len());

        let answers = bot.commission(&chat, orders, self.parallel.get())?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failure)?;
        let outcome = runtime.block_on(async {
            let mut answers = pin!(answers);
            while let Some((order, answer)) = answers.next().await {
                let examples = sieve.sift(order, &answer.map_err(failure)?)?;
                if examples.is_empty() {
                    bar.suspend(|| {
                        terminal::note(format!("an answer for `{}` had nothing to keep", order.intent))
                    });
                } else {
                    self.add(&mut written, examples)?;
                }
                bar.inc(1);
            }
            Ok(())
        });
        bar.finish_and_clear();
        self.sum_up(written.examples.len() - before, &sieve);
        outcome.inspect_err(|_| terminal::note("the same command goes on from here"))
    }

    fn chat(&self) -> Result<Chat> {
        let endpoint = Endpoint::new(&self.url, llm::variable(llm::KEY_VARIABLE))
            .map_err(|problem| Origin::new("--url").error(problem))?;
        let most_tokens = TOKENS_AN_EXAMPLE * usize::from(self.examples.max(self.near_misses));
        let usual = [("model".to_owned(), json!(self.model)), ("max_tokens".to_owned(), json!(most_tokens))];
        let fields = usual.into_iter().chain(self.parameters.clone().unwrap_or_default()).collect();
        Chat::new(endpoint, fields, Duration::from_secs(self.timeout.into())).map_err(failure)
    }

    /// The file is whole after each answer, so an interruption loses nothing.
    fn add(&self, written: &mut TrainingData, examples: Vec<Example>) -> Result<()> {
        written.examples.extend(examples);
        let text = written.render(Format::Yaml)?;
        write_atomically(&self.out, |file| write!(file, "{HEADER}{text}"))
    }

    fn sum_up(&self, added: usize, sieve: &Sieve) {
        terminal::print(format!("Added {} to {}.", count(added, "example"), safe(self.out.display())));
        for (flaw, number) in &sieve.dropped {
            let why = match flaw {
                Flaw::Repeat => "that the data already has",
                Flaw::Broken => "with broken marks or no words",
                Flaw::UnknownLabel => "with an entity or role that no example has",
                Flaw::OtherIntent => "that the bot is sure mean something else",
            };
            terminal::print(format!("Left out {number} {why}."));
        }
    }
}

/// What an earlier run wrote. Any other file is the user's own, and is never overwritten.
fn read_earlier(path: &Path) -> Result<TrainingData> {
    let mut reader = Reader::default();
    if path.exists() {
        let source = Source::read(path)?;
        if source.text().lines().next() != HEADER.lines().next() {
            return Err(source
                .origin()
                .error("this file was not written by `data augment`; choose another `--out`"));
        }
        reader.read(&source)?;
        if let Some(note) = reader.notes.first() {
            return Err(note
                .origin
                .error(format!("{}; mend that, or adding to the file would lose it", note.message)));
        }
    }
    Ok(reader.data)
}
