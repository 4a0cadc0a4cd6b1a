use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Subcommand, ValueEnum};

use super::project::{ProjectFlags, summary};
use super::terminal::{self, count, safe};
use crate::archive::write_atomically;
use crate::data::{Format, Reader, SheetFormat, TrainingData};
use crate::engine::{Engine, Project, ProjectPaths};
use crate::error::{Origin, Result};

/// Check, split, convert, generate and augment training data
#[derive(Subcommand)]
pub enum Data {
    /// List everything that is doubtful in a project, without training
    #[command(after_help = "Example:\n  mingbai data validate --fail-on-warnings")]
    Validate {
        #[command(flatten)]
        project: ProjectFlags,
        /// Exit with 1 if the data has anything to note
        #[arg(long)]
        fail_on_warnings: bool,
    },
    /// Split data into a training and a test part, keeping each intent's share
    #[command(after_help = "Example:\n  mingbai data split nlu --training-fraction 0.9")]
    Split {
        #[command(flatten)]
        input: Input,
        #[arg(long, default_value_t = 0.8, value_parser = fraction)]
        training_fraction: f64,
        #[arg(long, default_value_t = 0)]
        random_seed: u64,
        #[arg(long, value_name = "DIR", default_value = "train_test_split")]
        out: PathBuf,
    },
    /// Merge data into one file of another format; refuses if anything would be lost
    #[command(after_help = "Example:\n  mingbai data convert nlu --data data/nlu.md --out nlu.yml")]
    Convert {
        #[command(flatten)]
        input: Input,
        /// A file, or a folder
        #[arg(long, value_name = "PATH", default_value = "converted_data")]
        out: PathBuf,
        /// [default: by the name of --out, or else yaml]
        #[arg(short, long)]
        format: Option<FormatName>,
    },
    /// Write out the examples of Chatito grammars
    #[command(after_help = "Example:\n  mingbai data generate grammars/ --out generated --seed 7")]
    Generate {
        /// Grammars, or folders of them
        #[arg(default_value = "data")]
        paths: Vec<PathBuf>,
        #[arg(long, value_name = "DIR", default_value = "generated")]
        out: PathBuf,
        #[arg(long, visible_alias = "random-seed", default_value_t = 0)]
        seed: u64,
        #[arg(short, long, default_value = "yaml")]
        format: FormatName,
    },
    #[cfg(feature = "remote")]
    Augment(super::augment::Augment),
}

#[derive(Args)]
pub struct Input {
    /// Files or folders of training data
    #[arg(short = 'u', long, visible_alias = "nlu", value_name = "PATH", num_args = 1.., default_value = "data")]
    data: Vec<PathBuf>,
}

impl Input {
    fn read(&self) -> Result<Reader> {
        let mut reader = read(&self.data, 0)?;
        reader.keep_held_out();
        Ok(reader)
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FormatName {
    #[value(alias = "yml")]
    Yaml,
    Json,
    Md,
    Csv,
    Tsv,
    Xlsx,
}

#[derive(Clone, Copy)]
enum Target {
    Text(Format),
    Sheet(SheetFormat),
}

impl From<FormatName> for Target {
    fn from(name: FormatName) -> Self {
        match name {
            FormatName::Yaml => Self::Text(Format::Yaml),
            FormatName::Json => Self::Text(Format::Json),
            FormatName::Md => Self::Text(Format::Markdown),
            FormatName::Csv => Self::Sheet(SheetFormat::Csv),
            FormatName::Tsv => Self::Sheet(SheetFormat::Tsv),
            FormatName::Xlsx => Self::Sheet(SheetFormat::Xlsx),
        }
    }
}

impl Target {
    fn extension(self) -> &'static str {
        match self {
            Self::Text(format) => format.extension(),
            Self::Sheet(format) => format.extension(),
        }
    }
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&share| 0.0 < share && share < 1.0).ok_or("expected a number between 0 and 1")
}

impl Data {
    pub fn run(self, engine: &Engine) -> Result<ExitCode> {
        match self {
            Self::Validate { project, fail_on_warnings } => {
                return validate(engine, project, fail_on_warnings);
            }
            Self::Split { input, training_fraction, random_seed, out } => {
                let (training, test) = input.read()?.data.split(training_fraction, random_seed);
                // YAML cannot spell every text, such as one that looks like an annotation.
                let format = if [&training, &test].iter().all(|part| part.render(Format::Yaml).is_ok()) {
                    Format::Yaml
                } else {
                    Format::Json
                };
                write_parts([training, test], &out, Target::Text(format))?;
            }
            Self::Convert { input, out, format } => {
                let by_name = || FormatName::from_str(out.extension()?.to_str()?, true).ok();
                let format = Target::from(format.or_else(by_name).unwrap_or(FormatName::Yaml));
                let out = if out.is_dir() || out.extension().is_none() {
                    out.join("nlu_converted").with_extension(format.extension())
                } else {
                    out
                };
                let reader = input.read()?;
                if reader.has_read(&out)
                    || matches!(format, Target::Sheet(_)) && reader.has_read(&rest_file(&out))
                {
                    return Err(Origin::new(out.display())
                        .error("this is one of the files being read; choose another `--out`"));
                }
                write(reader.data, &out, format)?;
            }
            #[cfg(feature = "remote")]
            Self::Augment(augment) => augment.run(engine)?,
            Self::Generate { paths, out, seed, format } => {
                let Reader { data, held_out, .. } = read(&grammars(&paths)?, seed)?;
                let test = data.with_examples(held_out.iter().collect());
                write_parts([data, test], &out, format.into())?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn validate(engine: &Engine, project: ProjectFlags, fail_on_warnings: bool) -> Result<ExitCode> {
    let project = ProjectPaths::from(project).read_for(engine)?;
    let has_examples = project.check_not_all_left_out();
    let Project { config, mut data, notes } = project;
    let (summary, notes) = (summary(&data), RefCell::new(notes));
    let outcome = engine.validate(&config, &mut data, &|note| notes.borrow_mut().push(note));
    let mut notes = notes.into_inner();
    notes.sort();
    notes.iter().for_each(|note| terminal::print(safe(note)));
    has_examples.and(outcome)?;
    let on_data = notes
        .iter()
        .filter(|note| note.origin.file != config.origin.file && &*note.origin.file != "config.yml")
        .count();
    terminal::print(format!("Read {summary}; {} on the data.", count(on_data, "note")));
    Ok(ExitCode::from(u8::from(fail_on_warnings && on_data > 0)))
}

fn grammars(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files =
        paths.iter().map(|path| crate::source::files_under(path)).collect::<Result<Vec<_>>>()?.concat();
    files.retain(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("chatito")));
    if files.is_empty() {
        Err(Origin::new(paths[0].display()).error("there is no .chatito file here"))
    } else {
        Ok(files)
    }
}

fn read(paths: &[PathBuf], seed: u64) -> Result<Reader> {
    let mut reader = Reader::with_seed(seed);
    reader.read_paths(paths)?;
    reader.notes.iter().for_each(terminal::note);
    Ok(reader)
}

fn write_parts(parts: [TrainingData; 2], folder: &Path, target: Target) -> Result<()> {
    ["training_data", "test_data"].into_iter().zip(parts).try_for_each(|(name, part)| {
        write(part, &folder.join(name).with_extension(target.extension()), target)
    })
}

/// Where that goes which a sheet cannot hold.
fn rest_file(sheet: &Path) -> PathBuf {
    sheet.with_extension("rest.yml")
}

fn write(mut data: TrainingData, path: &Path, target: Target) -> Result<()> {
    if let Target::Text(Format::Yaml | Format::Markdown) = target {
        data.group_by_intent();
    }
    let files = match target {
        Target::Text(format) => vec![(summary(&data), path.to_owned(), data.render(format)?.into_bytes())],
        Target::Sheet(format) => {
            let (sheet, rest) = data.part_for_sheet();
            let mut files = vec![(summary(&sheet), path.to_owned(), sheet.render_sheet(format)?)];
            let rest = rest.render(Format::Yaml)?;
            if rest != TrainingData::default().render(Format::Yaml)? {
                files.push(("what a sheet cannot hold".to_owned(), rest_file(path), rest.into_bytes()));
            }
            files
        }
    };
    for (what, path, bytes) in files {
        write_atomically(&path, |file| file.write_all(&bytes))?;
        terminal::print(format!("Wrote {what} to {}.", safe(path.display())));
    }
    Ok(())
}
