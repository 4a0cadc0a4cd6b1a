mod gate;
mod results;

use std::path::{Path, PathBuf};

use clap::Args;
use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::{Value, json};

use self::gate::Gate;
use self::results::Results;
use super::terminal::{self, Notes, count, safe};
use crate::archive::{self, EXTENSION};
use crate::data::{Extras, Reader, TrainingData};
use crate::engine::{Engine, Project, ProjectPaths};
use crate::error::{Origin, Result};
use crate::eval::{CHANGES_FILE, Change, Comparison, Evaluation, Summary};

const EXAMPLES: &str = "\
Examples:
  mingbai test
  mingbai test nlu -u test_data.yml --fail-under 90 entity_f1=85 --fail-over 5
  mingbai test nlu -u test_data.yml -m old.tar.gz new.tar.gz --fail-on-regression
  mingbai test nlu -c config.yml light.yml";

const PAGE: &str = "report.html";
/// Of the examples that broke, and of those that were fixed.
const MOST_PRINTED: usize = 20;

/// Score a model on test data, or a config by cross-validation, and write a report
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Test {
    /// A model, or a folder whose newest model is used; with two, the old and the new [default: models]
    #[arg(short, long, num_args = 1..=2, env = "MINGBAI_MODEL")]
    model: Vec<PathBuf>,
    /// Files or folders of labelled examples or test stories. With none, the project is cross-validated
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
    #[command(flatten)]
    gate: Gate,
}

/// What was tested, under a name that no other has.
type Tested = IndexMap<String, Evaluation>;

impl Test {
    /// Gives the summary, or each under its name if there are several; and the checks that failed.
    pub fn run(self, engine: &Engine) -> Result<(Value, Vec<String>)> {
        let cross_validates = self.cross_validation || self.config.len() > 1 || self.lacks_test_data();
        let compares = self.model.len() == 2 && !cross_validates;
        if !compares && (self.gate.fail_on_regression.is_some() || self.model.len() > 1) {
            return Err(Origin::new("-m").error("two models are compared on test data: `-u FILE -m OLD NEW`"));
        }
        let tested = if cross_validates { self.cross_validate(engine)? } else { self.test_models(engine)? };
        let comparison = compares.then(|| Comparison::of(&tested[0], &tested[1]));
        let summaries: IndexMap<_, _> =
            tested.iter().map(|(title, tested)| (&**title, tested.summary())).collect();
        self.write(&tested, &summaries, comparison.as_ref())?;

        print_table(&summaries);
        comparison.iter().for_each(print_changes);
        for (title, evaluation) in &tested {
            let prefix = if compares { format!("{title}: ") } else { String::new() };
            evaluation.notes().iter().for_each(|note| terminal::note(format!("{prefix}{note}")));
        }
        // The old model is only there to be compared with.
        let gated = summaries.iter().skip(usize::from(compares));
        let mut failures: Vec<_> =
            gated.map(|(title, summary)| self.gate.misses(title, summary)).flatten_ok().try_collect()?;
        failures.extend(comparison.and_then(|comparison| self.gate.regression(&comparison)));
        Ok((if summaries.len() == 1 { json!(summaries[0]) } else { json!(summaries) }, failures))
    }

    /// A model's score on its own training data says nothing, unless grammars set some examples aside.
    fn lacks_test_data(&self) -> bool {
        let mut reader = Reader::default();
        self.nlu.is_empty()
            && self.model.is_empty()
            && (reader.read_paths(&["data".into()]).is_err() || reader.held_out.is_empty())
    }

    fn test_models(&self, engine: &Engine) -> Result<Tested> {
        if !self.config.is_empty() {
            terminal::note("-c has no effect without --cross-validation; the model is tested");
        }
        let paths = if self.model.is_empty() { vec!["models".into()] } else { self.model.clone() };
        let files: Vec<_> = paths.iter().map(|path| archive::newest(path)).try_collect()?;
        let models: Vec<_> = files.iter().map(|file| engine.open(file)).try_collect()?;
        let data = self.read_test_data(models[models.len() - 1].extras())?;
        let names =
            files.iter().map(|file| file.file_name().unwrap_or_default().to_string_lossy().into_owned());
        let evaluations = models.iter().map(|model| Evaluation::of(model, data.clone()));
        distinct(names.collect())
            .into_iter()
            .zip(evaluations)
            .map(|(name, tested)| Ok((name, tested?)))
            .collect()
    }

    fn read_test_data(&self, extras: Extras) -> Result<TrainingData> {
        let mut reader = Reader::default();
        (reader.extras, reader.reads_stories) = (extras, true);
        let paths = if self.nlu.is_empty() { vec!["data".into()] } else { self.nlu.clone() };
        reader.read_paths(&paths)?;
        let Reader { mut data, notes, held_out, .. } = reader;
        notes.iter().for_each(terminal::note);
        if !held_out.is_empty() {
            terminal::note("only the examples that the grammars set aside for testing are used");
            data.examples = held_out;
        }
        if let model_written @ 1.. =
            data.examples.extract_if(.., |example| example.is_model_written()).count()
        {
            terminal::note(format!("{} left out", count(model_written, "model-written example")));
        }
        data.texts()
            .next()
            .ok_or_else(|| Origin::new(paths[0].display()).error("there are no examples to test on"))?;
        Ok(data)
    }

    fn cross_validate(&self, engine: &Engine) -> Result<Tested> {
        if !self.cross_validation && self.config.len() < 2 {
            terminal::note("no test data is named with -u, so the training data is cross-validated");
        }
        let evaluate = |config: Option<&PathBuf>| {
            let paths =
                ProjectPaths { config: config.cloned(), domain: self.domain.clone(), data: self.nlu.clone() };
            let Project { config, data, notes: on_reading } = paths.read_for(engine)?;
            let notes = Notes::new(&config.origin.file);
            on_reading.into_iter().for_each(|note| notes.add(note));
            let evaluation =
                Evaluation::cross_validate(engine, &config, &data, self.folds, &|note| notes.add(note))?;
            notes.finish();
            Ok((config.origin.file.to_string(), evaluation))
        };
        self.config.iter().map(Some).pad_using(1, |_| None).map(evaluate).collect()
    }

    /// Of several, each gets a folder.
    fn write(
        &self,
        tested: &Tested,
        summaries: &IndexMap<&str, Summary>,
        comparison: Option<&Comparison>,
    ) -> Result<()> {
        let stem = |title: &String| {
            Path::new(title.trim_suffix(EXTENSION))
                .with_extension("")
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        let folders =
            if tested.len() > 1 { distinct(tested.keys().map(stem).collect()) } else { vec![String::new()] };
        let (mut results, mut pages) = (Results::default(), Vec::new());
        for ((title, evaluation), folder) in tested.iter().zip(folders.iter().map(Path::new)) {
            let files = evaluation.files(self.successes).into_iter();
            for (name, content) in
                files.filter(|(name, _)| !(self.no_errors && name.ends_with("_errors.json")))
            {
                results.add_json(folder.join(name), &content);
            }
            results.add(pages.push_mut(folder.join(PAGE)).clone(), evaluation.to_html(title));
        }
        if tested.len() > 1 {
            results.add_json("comparison.json", summaries);
        }
        if let Some(comparison) = comparison {
            results.add_json(CHANGES_FILE, comparison);
            results.add(PAGE, tested[1].to_html_with(&tested.keys().join(" → "), comparison));
            pages = vec![PAGE.into()];
        }
        results.write(&self.out)?;
        for page in pages {
            terminal::print(format!(
                "Wrote {} and the JSON files beside it.",
                safe(self.out.join(page).display())
            ));
        }
        Ok(())
    }
}

/// The names, numbered if any two are the same.
fn distinct(names: Vec<String>) -> Vec<String> {
    if names.iter().all_unique() {
        return names;
    }
    names.iter().zip(1..).map(|(name, number)| format!("{number}-{name}")).collect()
}

fn print_table(summaries: &IndexMap<&str, Summary>) {
    let row = |name: &str, cell: &dyn Fn(&str, &Summary) -> String| {
        let mut cells = summaries
            .iter()
            .map(|(title, summary)| format!("{:>1$}", cell(title, summary), title.chars().count().max(6)));
        terminal::print(format!("{name:<18} {}", cells.join("  ")));
    };
    row("", &|title, _| safe(title));
    row("examples", &|_, summary| summary.examples.to_string());
    for name in summaries.values().flat_map(|summary| summary.figures.keys()).unique() {
        row(name, &|_, summary| summary.figures.get(name).map_or_default(|figure| format!("{figure:.1}")));
    }
}

fn print_changes(Comparison { fixed, broke, p_value, could_be_chance }: &Comparison) {
    for (title, changes) in [("Fixed", fixed), ("Broke", broke)] {
        terminal::print(format!("\n{title} {}", count(changes.len(), "example")));
        for Change { text, place, old, new, .. } in changes.iter().take(MOST_PRINTED) {
            terminal::print(safe(format!("  {place}: {text}: {} -> {}", old.answer, new.answer)));
        }
        if changes.len() > MOST_PRINTED {
            terminal::print(format!("  The rest are in {CHANGES_FILE}."));
        }
    }
    let verdict = match (could_be_chance, fixed.len() > broke.len()) {
        (true, _) => "The difference could be chance",
        (false, true) => "The new model is better, by more than chance",
        (false, false) => "The new model is worse, by more than chance",
    };
    terminal::print(format!("\n{verdict} (p = {p_value:.3})."));
}
