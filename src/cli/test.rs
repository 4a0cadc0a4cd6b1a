use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use itertools::Itertools;

use super::terminal::{self, Notes, safe};
use crate::archive::{self, write_atomically};
use crate::data::Reader;
use crate::engine::{Engine, Project, ProjectPaths};
use crate::error::{Origin, Result, suggestion};
use crate::eval::{Evaluation, Summary};

const EXAMPLES: &str = "\
Examples:
  mingbai test nlu -u test_data.yml --fail-under 90 entity_f1=85
  mingbai test nlu --cross-validation -f 5
  mingbai test nlu -c config.yml light.yml";

/// Score a model on test data, or configs by cross-validation, and write a report
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Test {
    /// A model, or a folder whose newest model is used
    #[arg(short, long, default_value = "models", env = "MINGBAI_MODEL")]
    model: PathBuf,
    /// Files or folders of labelled examples [default: data]
    #[arg(short = 'u', long, visible_alias = "data", value_name = "PATH", num_args = 1..)]
    nlu: Vec<PathBuf>,
    /// The folder for the report and the JSON files
    #[arg(long, value_name = "DIR", default_value = "results")]
    out: PathBuf,
    /// Train on folds of the data, in place of testing a model
    #[arg(long)]
    cross_validation: bool,
    #[arg(short, long, value_name = "N", default_value_t = 5)]
    folds: usize,
    /// The config to cross-validate; with several, they are compared on the same folds
    #[arg(short, long, value_name = "FILE", num_args = 1..)]
    config: Vec<PathBuf>,
    #[arg(short, long, value_name = "PATH")]
    domain: Option<PathBuf>,
    /// Also write the examples that were right
    #[arg(long)]
    successes: bool,
    /// Do not write the examples that were wrong
    #[arg(long)]
    no_errors: bool,
    /// Exit with 1 under this percentage, of the first figure or of a named one
    #[arg(long, value_name = "[FIGURE=]PERCENT", num_args = 1.., value_parser = floor)]
    fail_under: Vec<(Option<String>, f64)>,
}

/// Up to 1, a number is a share.
fn floor(text: &str) -> Result<(Option<String>, f64), &'static str> {
    let (name, number) =
        text.rsplit_once('=').map_or((None, text), |(name, number)| (Some(name.to_owned()), number));
    let number: f64 = number
        .trim_end_matches('%')
        .parse()
        .ok()
        .filter(|number| (0.0..=100.0).contains(number))
        .ok_or("expected a percentage")?;
    Ok((name, if number <= 1.0 && !text.ends_with('%') { 100.0 * number } else { number }))
}

impl Test {
    pub fn run(self, engine: &Engine) -> Result<ExitCode> {
        let mut results = Vec::new();
        if !self.cross_validation && self.config.len() < 2 {
            if !self.config.is_empty() {
                terminal::note("-c has no effect without --cross-validation; the model is tested");
            }
            results.push(self.report(
                &self.test_model(engine)?,
                &archive::newest(&self.model)?.file_name().unwrap_or_default().to_string_lossy(),
                &self.out,
            )?);
        } else if self.config.len() < 2 {
            results.push(self.cross_validate(engine, self.config.first(), &self.out)?);
        } else {
            let stems = self
                .config
                .iter()
                .map(|config| config.file_stem().unwrap_or_default().to_string_lossy())
                .collect_vec();
            for (index, config) in self.config.iter().enumerate() {
                let folder = if stems.iter().all_unique() {
                    stems[index].to_string()
                } else {
                    format!("{}-{}", index + 1, stems[index])
                };
                results.push(self.cross_validate(engine, Some(config), &self.out.join(folder))?);
            }
            let comparison: indexmap::IndexMap<_, _> =
                results.iter().map(|(title, summary)| (title, summary)).collect();
            write_atomically(&self.out.join("comparison.json"), |file| {
                Ok(serde_json::to_writer_pretty(file, &comparison)?)
            })?;
        }
        print_table(&results);
        let shortfalls: Vec<_> = results
            .iter()
            .map(|(title, summary)| self.shortfalls(title, summary))
            .flatten_ok()
            .try_collect()?;
        shortfalls.iter().for_each(terminal::error);
        Ok(ExitCode::from(u8::from(!shortfalls.is_empty())))
    }

    fn test_model(&self, engine: &Engine) -> Result<Evaluation> {
        let (model, mut reader) = (engine.open(&self.model)?, Reader::default());
        reader.extras = model.extras();
        let paths = if self.nlu.is_empty() { vec!["data".into()] } else { self.nlu.clone() };
        reader.read_paths(&paths)?;
        reader.notes.iter().for_each(terminal::note);
        if !reader.held_out.is_empty() {
            terminal::note("only the examples that the grammars set aside for testing are used");
            reader.data.examples = std::mem::take(&mut reader.held_out);
        }
        reader
            .data
            .texts()
            .next()
            .ok_or_else(|| Origin::new(paths[0].display()).error("there are no examples to test on"))?;
        Evaluation::of(&model, reader.data)
    }

    fn cross_validate(
        &self,
        engine: &Engine,
        config: Option<&PathBuf>,
        out: &Path,
    ) -> Result<(String, Summary)> {
        let Project { config, data, notes: on_reading } =
            ProjectPaths { config: config.cloned(), domain: self.domain.clone(), data: self.nlu.clone() }
                .read_for(engine)?;
        let notes = Notes::new(&config.origin.file);
        on_reading.into_iter().for_each(|note| notes.add(note));
        let evaluation =
            Evaluation::cross_validate(engine, &config, &data, self.folds, &|note| notes.add(note))?;
        notes.finish();
        self.report(&evaluation, &config.origin.file, out)
    }

    fn report(&self, evaluation: &Evaluation, title: &str, out: &Path) -> Result<(String, Summary)> {
        let files = evaluation
            .files(self.successes)
            .into_iter()
            .filter(|(name, _)| !(self.no_errors && name.ends_with("_errors.json")))
            .collect_vec();
        for (name, content) in &files {
            write_atomically(&out.join(name), |file| writeln!(file, "{content:#}"))?;
            // The errors of an earlier run must not pass for this one's.
            let stale = name.strip_suffix("_report.json").map(|part| format!("{part}_errors.json"));
            stale
                .filter(|stale| files.iter().all(|(name, _)| name != stale))
                .map(|stale| std::fs::remove_file(out.join(stale)));
        }
        let page = out.join("report.html");
        write_atomically(&page, |file| file.write_all(evaluation.to_html(title).as_bytes()))?;
        terminal::print(format!("Wrote {} and the JSON files beside it.", safe(page.display())));
        Ok((title.to_owned(), evaluation.summary()))
    }

    fn shortfalls(&self, title: &str, Summary { figures, .. }: &Summary) -> Result<Vec<String>> {
        let check = |(name, floor): &(Option<String>, f64)| {
            let found = name.as_deref().map_or(figures.first(), |name| figures.get_key_value(name));
            let hint = || suggestion(name.as_deref().unwrap_or_default(), figures.keys().copied());
            let (name, figure) = found.ok_or_else(|| {
                Origin::new("--fail-under").error(format!("this data gives no such figure{}", hint()))
            })?;
            Ok((figure < floor).then(|| format!("{title}: {name} is {figure}, under {floor}")))
        };
        self.fail_under.iter().map(check).flatten_ok().collect()
    }
}

fn print_table(results: &[(String, Summary)]) {
    let row = |name: &str, cell: &dyn Fn(&(String, Summary)) -> String| {
        let cells =
            results.iter().map(|result| format!("{:>1$}", cell(result), result.0.chars().count().max(6)));
        terminal::print(format!("{name:<18} {}", cells.collect_vec().join("  ")));
    };
    row("", &|(title, _)| safe(title));
    row("examples", &|(_, summary)| summary.examples.to_string());
    for name in results.iter().flat_map(|(_, summary)| summary.figures.keys()).unique() {
        row(name, &|(_, summary)| {
            summary.figures.get(name).map(|figure| format!("{figure:.1}")).unwrap_or_default()
        });
    }
}
