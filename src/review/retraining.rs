//! Trains on the labels, and sets the new model beside the old on what neither has learned.

use std::collections::HashSet;
use std::path::PathBuf;

use itertools::Itertools;
use serde::Serialize;
use tokio::task::block_in_place;

use super::reading::Reading;
use crate::archive::{Archive, DEFAULT_SIZE_LIMIT};
use crate::data::{Example, Reader, TrainingData};
use crate::engine::{Engine, Model, ProjectPaths};
use crate::error::{Note, Result};
use crate::eval::{Comparison, Evaluation};
use crate::serving::child::{JobError, Order};
use crate::serving::jobs::Jobs;

/// One in this many of the new labels is held out of a trial model.
const HELD_OUT: usize = 3;
const MOST_NOTES: usize = 50;

pub struct Trainer {
    pub engine: Engine,
    pub project: ProjectPaths,
    pub tests: Vec<PathBuf>,
    pub jobs: Jobs,
}

pub struct Candidate {
    pub file: Vec<u8>,
    pub model: Model,
    pub verdict: Verdict,
}

#[derive(Clone, Serialize)]
pub struct Verdict {
    /// The test examples, which the new model itself answered.
    pub tested: usize,
    /// The new labels that a model trained on all the others answered.
    pub held_out: usize,
    /// How many of both the old and the new model got right.
    pub right: [usize; 2],
    #[serde(flatten)]
    pub comparison: Comparison,
    /// How many unlabelled messages were tried, and those whose sure answer is now another.
    pub unlabelled: usize,
    pub drifted: Vec<Drift>,
    pub notes: Vec<String>,
}

#[derive(Clone, Serialize)]
pub struct Drift {
    pub text: String,
    pub old: String,
    pub new: String,
}

impl Trainer {
    /// The file of labels may be among the data's paths before it is written.
    fn paths(&self) -> ProjectPaths {
        let data = self.project.data.iter().filter(|path| path.exists()).cloned().collect();
        ProjectPaths { data, ..self.project.clone() }
    }

    async fn train(&self, order: Order) -> Result<(Vec<u8>, Model, Vec<Note>), JobError> {
        let ticket =
            self.jobs.ticket().ok_or_else(|| JobError::Failed("another training is under way".to_owned()))?;
        let report = ticket.run(order).await?;
        let file = report.outcome?.into_vec();
        let model = block_in_place(|| self.engine.load(&Archive::read(&file[..], DEFAULT_SIZE_LIMIT)?))?;
        Ok((file, model, report.notes))
    }

    /// `unlabelled` are messages on which to look for answers that have changed.
    pub async fn retrain(
        &self,
        old: &Model,
        labels: Vec<Example>,
        unlabelled: Vec<String>,
    ) -> Result<Candidate, JobError> {
        let is_new_to = |model: &Model, example: &Example| {
            model.has_learned(&model.doc(&example.text).text) != Some(true)
        };
        let mut tests = Reader::default();
        tests.reads_stories = true;
        tests.read_paths(&self.tests)?;
        let (file, model, notes) = self.train(Order::TrainProject(self.paths())).await?;
        let mut tests = tests.data.examples;
        tests.retain(|example| {
            is_new_to(old, example) && is_new_to(&model, example) && !example.is_model_written()
        });

        // The labels are in the order of their intents, so each intent keeps most of its own.
        let held_out =
            labels.into_iter().filter(|label| is_new_to(old, label)).skip(1).step_by(HELD_OUT).collect_vec();
        let texts: HashSet<_> = held_out.iter().map(|label| label.text.clone()).collect();
        let trial = match texts.is_empty() {
            true => None,
            false => Some(self.train(Order::TrainProjectWithout(self.paths(), texts)).await?.1),
        };
        let verdict = block_in_place(|| {
            let data = |examples: &[Example]| TrainingData {
                examples: examples.to_vec(),
                ..TrainingData::default()
            };
            let mut evaluations = [Evaluation::default(), Evaluation::default()];
            for (new, examples) in [(&model, &tests), (trial.as_ref().unwrap_or(&model), &held_out)] {
                evaluations[0].test(old, data(examples))?;
                evaluations[1].test(new, data(examples))?;
            }
            Ok::<_, JobError>(Verdict {
                tested: tests.len(),
                held_out: held_out.len(),
                right: evaluations.each_ref().map(Evaluation::right_count),
                comparison: Comparison::of(&evaluations[0], &evaluations[1]),
                drifted: drifted(old, &model, &unlabelled),
                unlabelled: unlabelled.len(),
                notes: notes.iter().take(MOST_NOTES).map(Note::to_string).collect(),
            })
        })?;
        Ok(Candidate { file, model, verdict })
    }
}

fn drifted(old: &Model, new: &Model, texts: &[String]) -> Vec<Drift> {
    let [old, new] = [old, new].map(|model| {
        let mut docs = texts.iter().map(|text| model.doc(text)).collect_vec();
        model.parse_all(&mut docs);
        docs.iter().map(Reading::of).collect_vec()
    });
    let changed = itertools::izip!(texts, old, new)
        .filter(|(_, old, new)| old.doubt < 0.5 && old.answer() != new.answer());
    changed
        .map(|(text, old, new)| Drift {
            text: text.clone(),
            old: old.answer().to_owned(),
            new: new.answer().to_owned(),
        })
        .collect()
}
