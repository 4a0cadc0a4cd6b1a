//! From a config and data to a model file, and from that to a model that parses.

mod depth;
mod model;
mod names;
mod plan;
mod project;
mod shortcut;
mod train;

use std::path::Path;

pub use model::Model;
pub use project::{Project, ProjectPaths};
pub use shortcut::Shortcut;

use crate::archive::{self, Archive, Folder, ShallowRecord, Shared, StageRecord};
use crate::components::BUILT_IN;
use crate::error::{Error, Result};
use crate::pipeline::{Configured, Flow, Kind, Loading, Pipeline};
use crate::text::Language;

/// Trains and loads models. Those loaded by one engine share equal encoders and dictionaries.
pub struct Engine {
    kinds: Vec<Kind>,
    shared: Shared,
}

impl Default for Engine {
    fn default() -> Self {
        Self { kinds: BUILT_IN.to_vec(), shared: Shared::default() }
    }
}

impl Engine {
    /// Lets configs and model files name a component of your own.
    pub fn register(&mut self, kind: Kind) {
        self.kinds.push(kind);
    }

    /// Loads a model file, or the newest one in a folder.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Model> {
        self.load(&Archive::open(&archive::newest(path.as_ref())?, archive::DEFAULT_SIZE_LIMIT)?)
    }

    pub fn load(&self, Archive { manifest, folders }: &Archive) -> Result<Model> {
        let (own, twins) = folders.split_at(manifest.stages.len().min(folders.len()));
        let (pipeline, flows) = self.load_stages(&manifest.stages, own, &manifest.language)?;
        let shallow = |twin: &ShallowRecord| {
            self.load_stages(&twin.stages, twins, &manifest.language)
                .map(|(pipeline, _)| (pipeline, twin.gate))
        };
        Model::new(manifest, pipeline, &flows, manifest.shallow.as_ref().map(shallow).transpose()?)
    }

    fn load_stages(
        &self,
        stages: &[StageRecord],
        folders: &[Folder],
        language: &Language,
    ) -> Result<(Pipeline, Vec<Flow>)> {
        let components = stages
            .iter()
            .map(|stage| self.configure(&stage.component, stage.options.clone()))
            .collect::<Result<Vec<_>>>()?;
        let flows: Vec<_> = components.iter().map(|configured| configured.component.flow()).collect();
        let mut pipeline = Pipeline::default();
        for (index, ((configured, stage), folder)) in components.iter().zip(stages).zip(folders).enumerate() {
            let loading = Loading { language, shared: &self.shared, later: &flows[index + 1..] };
            pipeline.push(&stage.name, configured.component.load(folder, &loading)?);
        }
        Ok((pipeline, flows))
    }

    fn configure(&self, component: &str, options: serde_json::Value) -> Result<Configured> {
        let unknown =
            || Error::model(format!("it needs the component {component}, which this program lacks"));
        self.kind(component).ok_or_else(unknown)?.configure(options).map_err(Error::model)
    }

    fn kind(&self, name: &str) -> Option<Kind> {
        self.kinds.iter().rfind(|kind| kind.name == name).copied()
    }
}
