//! The `mingbai` command.

#[cfg(feature = "remote")]
mod augment;
mod data;
#[cfg(feature = "server")]
mod health;
mod init;
mod parse;
mod project;
mod rasa_flags;
#[cfg(feature = "server")]
mod review;
#[cfg(feature = "server")]
mod run;
mod shell;
mod terminal;
mod test;
mod train;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::builder::BoolishValueParser;
use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::engine::Engine;
use crate::error::{Origin, Result};
#[cfg(feature = "server")]
use crate::serving::child;

const EXAMPLES: &str = "\
Examples:
  mingbai init my-bot && cd my-bot    start from the demo bot
  mingbai train                       train the bot in this folder
  mingbai run                         serve the newest model on port 5005";

/// Understands chatbot messages, Chinese first. It reads Rasa's projects and answers in Rasa's JSON.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    logging: Logging,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Init),
    Train(train::Train),
    #[cfg(feature = "server")]
    Run(Box<run::Run>),
    Shell(shell::Shell),
    Parse(parse::Parse),
    Test(test::Test),
    #[cfg(feature = "server")]
    Review(review::Review),
    #[command(subcommand)]
    Data(data::Data),
    #[cfg(feature = "server")]
    Health(health::Health),
    #[cfg(feature = "server")]
    #[command(hide = true)]
    Job,
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  mingbai completions bash > ~/.local/share/bash-completion/completions/mingbai"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
#[command(next_help_heading = "Logging")]
struct Logging {
    /// Log more; twice for everything
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
    /// The same as -vv
    #[arg(long, global = true, env = "MINGBAI_DEBUG", value_parser = BoolishValueParser::new())]
    debug: bool,
    /// Log only warnings and errors
    #[arg(long, global = true, env = "MINGBAI_QUIET", value_parser = BoolishValueParser::new())]
    quiet: bool,
}

impl Logging {
    fn level(&self) -> tracing::Level {
        match (self.quiet, self.debug || self.verbose > 1, self.verbose) {
            (true, ..) => tracing::Level::WARN,
            (_, true, _) => tracing::Level::TRACE,
            (_, _, 1) => tracing::Level::DEBUG,
            _ => tracing::Level::INFO,
        }
    }
}

/// Runs the command line, with whatever components `engine` has registered.
pub fn main(engine: Engine) -> ExitCode {
    exit_code(run(engine, std::env::args_os().collect()))
}

/// The same under an interpreter. `program` is the command that starts it, and `arguments` follow that.
#[cfg(feature = "server")]
pub fn main_under(program: Vec<OsString>, engine: Engine, arguments: Vec<OsString>) -> ExitCode {
    crate::serving::jobs::PROGRAM.get_or_init(|| program);
    exit_code(run(engine, named(arguments)))
}

/// Runs `train` or `test` for another program, and gives the model's path or the summary.
pub fn call(engine: &Engine, arguments: Vec<OsString>) -> Result<serde_json::Value> {
    let misuse = |problem: &str| Origin::new("the arguments").error(problem);
    let Cli { command, logging } =
        Cli::try_parse_from(rasa_flags::strip(named(arguments))?).map_err(|error| {
            misuse(
                error.to_string().trim_prefix("error: ").split("\n\nUsage").next().unwrap_or_default().trim(),
            )
        })?;
    terminal::log_plainly(logging.level());
    match command {
        Command::Train(train) => Ok(train.run(engine)?.to_string_lossy().into()),
        Command::Test(test) => match test.run(engine)? {
            (summary, failures) if failures.is_empty() => Ok(summary),
            (_, failures) => Err(crate::Error::Limit { problem: failures.join("; ") }),
        },
        _ => Err(misuse("only `train` and `test` can be called")),
    }
}

fn named(arguments: Vec<OsString>) -> Vec<OsString> {
    [vec!["mingbai".into()], arguments].concat()
}

fn exit_code(outcome: Result<ExitCode>) -> ExitCode {
    match outcome {
        Ok(code) => code,
        // The reader of a pipe, such as `head`, has all that it wants.
        Err(crate::Error::Io { source, .. }) if source.kind() == std::io::ErrorKind::BrokenPipe => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            terminal::error(error);
            ExitCode::FAILURE
        }
    }
}

fn run(engine: Engine, arguments: Vec<OsString>) -> Result<ExitCode> {
    let Cli { command, logging } = Cli::parse_from(rasa_flags::strip(arguments)?);
    match &command {
        #[cfg(feature = "server")]
        Command::Run(run) => run.start_log(logging.level())?,
        _ => {
            terminal::log_plainly(logging.level());
            obey_signals_as_first_process();
        }
    }
    match command {
        Command::Init(init) => init.run()?,
        Command::Train(train) => drop(train.run(&engine)?),
        #[cfg(feature = "server")]
        Command::Run(run) => run.run(engine)?,
        #[cfg(feature = "server")]
        Command::Review(review) => review.run(engine)?,
        Command::Shell(shell) => shell.run(&engine)?,
        #[cfg(feature = "server")]
        Command::Health(health) => health.run()?,
        Command::Test(test) => {
            let (_, failures) = test.run(&engine)?;
            failures.iter().for_each(terminal::error);
            return Ok(ExitCode::from(u8::from(!failures.is_empty())));
        }
        #[cfg(feature = "server")]
        Command::Job => child::work(&engine)?,
        Command::Parse(parse) => return parse.run(&engine),
        Command::Data(data) => return data.run(&engine),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "mingbai", &mut script);
            terminal::print(String::from_utf8_lossy(&script));
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// A container's first process ignores any signal for which it has no handler. The server has its own.
fn obey_signals_as_first_process() {
    #[cfg(unix)]
    if std::process::id() == 1 {
        for signal in [signal_hook::consts::SIGTERM, signal_hook::consts::SIGINT] {
            // These two signals can always be caught.
            let _ = signal_hook::flag::register_conditional_shutdown(
                signal,
                128 + signal,
                std::sync::Arc::new(true.into()),
            );
        }
    }
}
