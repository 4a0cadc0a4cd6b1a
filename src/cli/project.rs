use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;

use super::terminal::count;
use crate::data::TrainingData;
use crate::engine::ProjectPaths;

/// The flags that say where a bot's files are.
#[derive(Args, Clone)]
pub struct ProjectFlags {
    /// The pipeline's config [default: config.yml, or the one file with a pipeline]
    #[arg(short, long, value_name = "FILE", env = "MINGBAI_CONFIG")]
    pub config: Option<PathBuf>,
    /// The domain's file or folder [default: domain.yml, if it is this bot's]
    #[arg(short, long, value_name = "PATH", env = "MINGBAI_DOMAIN")]
    pub domain: Option<PathBuf>,
    /// Files or folders of training data [default: data]
    #[arg(short = 'u', long, visible_alias = "nlu", value_name = "PATH", num_args = 1.., env = "MINGBAI_DATA")]
    pub data: Vec<PathBuf>,
}

impl From<ProjectFlags> for ProjectPaths {
    fn from(ProjectFlags { config, domain, data }: ProjectFlags) -> Self {
        Self { config, domain, data }
    }
}

/// Such as "380 examples (2 repeated), 13 intents, 11 entity types".
pub fn summary(data: &TrainingData) -> String {
    let repeated = data
        .examples
        .iter()
        .map(|example| example.identity())
        .sorted()
        .tuple_windows()
        .filter(|(a, b)| a == b)
        .count();
    let examples = count(data.examples.len(), "example")
        + &if repeated > 0 { format!(" ({repeated} repeated)") } else { String::new() };
    let others = [
        (data.intents().len(), "intent"),
        (data.entity_types().len(), "entity type"),
        (data.relations.len(), "relation example"),
        (data.events.len(), "event sentence"),
    ];
    let others =
        others.into_iter().filter(|&(number, _)| number > 0).map(|(number, noun)| count(number, noun));
    let has_only_extras = data.examples.is_empty() && data.texts().next().is_some();
    (!has_only_extras).then_some(examples).into_iter().chain(others).join(", ")
}
