use itertools::Itertools;

use super::Engine;
use crate::archive::{Archive, Encoding, FORMAT_VERSION, Folder, Learned, Manifest, StageRecord};
use crate::config::Config;
use crate::data::TrainingData;
use crate::error::{Note, Result};
use crate::lexical::patterns::PatternOptions;
use crate::pipeline::{Corpus, Loading, Pipeline, Purpose, Trained, Training};
use crate::rasa::{PlannedStage, unused_data};
use crate::source::Locator;
use crate::text::Language;

/// The stages that were not skipped, as they are stored.
#[derive(Default)]
struct Stages {
    records: Vec<StageRecord>,
    folders: Vec<Folder>,
}

impl Engine {
    /// Trains a model. `report` hears what was replaced, skipped or found doubtful.
    ///
    /// The result depends on the config and the content of the data alone: not on the order of
    /// the examples, nor on the number of threads.
    pub fn train(&self, config: &Config, mut data: TrainingData, report: &dyn Fn(Note)) -> Result<Archive> {
        let (language, steps) = self.prepare(config, &mut data, report)?;
        let Stages { records: stages, folders } =
            self.train_stages(&steps, &data, &language, &config.locator, report)?;
        let mingbai_version = env!("CARGO_PKG_VERSION").to_owned();
        let manifest = Manifest {
            format_version: FORMAT_VERSION,
            mingbai_version,
            learned: Some(Learned::of(data.texts().map(|text| language.folding().lower(text)))),
            language,
            names: Some(data.names()),
            domain: data.domain,
            whole_domain: data.whole_domain,
            stages,
        };
        Ok(Archive { manifest, folders })
    }

    fn train_stages(
        &self,
        steps: &[PlannedStage],
        data: &TrainingData,
        language: &Language,
        locator: &Locator,
        report: &dyn Fn(Note),
    ) -> Result<Stages> {
        let flows = steps.iter().map(|step| step.component.flow()).collect_vec();
        let (mut done, mut corpus, mut pipeline) =
            (Stages::default(), Corpus::default(), Pipeline::default());
        for (index, stage @ PlannedStage { entry, kind, component, .. }) in steps.iter().enumerate() {
            let training =
                Training { language, data, entry, locator, earlier: &pipeline, corpus: &corpus, report };
            let is_fed = flows[index].is_fed_by(&corpus.flows);
            let folder = match if is_fed {
                component.train(&training)?
            } else {
                Trained::Skipped("the stage that feeds it was skipped")
            } {
                Trained::Files(folder) => folder,
                Trained::Skipped(reason) => {
                    training.note("", format!("skipped: {reason}"));
                    continue;
                }
            };
            // Later stages learn from this one as it loads from its files, which is how it will serve.
            let loading = Loading {
                version: component.version(),
                language,
                shared: &self.shared,
                later: &flows[index + 1..],
                purpose: if locator.is_confined() { Purpose::PostedTraining } else { Purpose::Training },
            };
            pipeline.push(entry.short_name(), component.load(&folder, &loading)?);
            let (options, references) = stage.stored_options();
            done.records.push(StageRecord {
                name: entry.short_name().to_owned(),
                component: kind.name.to_owned(),
                version: component.version(),
                encoding: Encoding::default(),
                options,
                references,
                files: folder.checksums(),
            });
            corpus.flows.push(flows[index]);
            done.folders.push(folder);
        }
        Ok(done)
    }

    /// Finds every fault that can be found without training.
    pub fn validate(&self, config: &Config, data: &mut TrainingData, report: &dyn Fn(Note)) -> Result<()> {
        let (language, _) = self.prepare(config, data, report)?;
        data.regexes
            .iter()
            .try_for_each(|regex| PatternOptions::default().translate(regex, language.folding()).map(drop))
    }

    fn prepare(
        &self,
        config: &Config,
        data: &mut TrainingData,
        report: &dyn Fn(Note),
    ) -> Result<(Language, Vec<PlannedStage>)> {
        let apparent = Language::of_texts(data.texts());
        let language = config.language.clone().unwrap_or_else(|| apparent.clone());
        let steps = self.planner().plan(config, &language, report)?;
        self.trust(config);
        steps.iter().try_for_each(|step| {
            self.check_class(step.kind, &step.options).map_err(|why| step.entry.origin.error(why))
        })?;
        if data.texts().next().is_none() {
            return Err(config
                .origin
                .error("there are no training examples; give `--data` the file or folder that holds them"));
        }
        if apparent.is_chinese() && !matches!(language.code(), "zh" | "ja" | "yue") {
            report(config.origin.note(format!(
                "the language is `{language}`, but most examples are Chinese; `language: zh` will do better"
            )));
        }
        data.settle(language.folding()).into_iter().for_each(report);
        let components = steps.iter().map(|step| &*step.component).collect_vec();
        unused_data(data, &components).for_each(|(what, cure)| {
            report(config.origin.note(format!("the data has {what}, which no stage uses; add {cure}")))
        });
        Ok((language, steps))
    }
}
