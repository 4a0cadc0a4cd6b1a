//! A component is two types: its options, which train and load, and the stage that serves.

use futures_util::future::BoxFuture;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Flow, Loading, Material, Training};
use crate::archive::Folder;
use crate::doc::Doc;
use crate::error::Result;
use crate::text::Language;

/// Implemented by a component's options. With `Default`, `Serialize` and `Deserialize`, their
/// fields are what a config may set.
pub trait Component: Send + Sync {
    /// What the stage reads from a [`Doc`], and what it adds.
    fn flow(&self) -> Flow;

    /// Raise this when older code would misread the stage's files, or its features change.
    /// [`Loading::version`] then tells what a model holds.
    fn version(&self) -> u32 {
        1
    }

    /// Whether the stage still works without an option that named an environment variable.
    fn can_do_without(&self, _option: &str, _language: &Language) -> bool {
        false
    }

    /// The parts of the data, beyond intents and entities, that it learns from.
    fn learns_from(&self) -> &'static [Material] {
        &[]
    }

    /// Learns from the data, and returns everything that [`Self::load`] will need.
    fn train(&self, _training: &Training) -> Result<Trained> {
        Ok(Folder::default().into())
    }

    fn load(&self, folder: &Folder, loading: &Loading) -> Result<Box<dyn Stage>>;
}

pub type Earlier<'a> = &'a (dyn Fn(&mut [Doc]) -> Result<()> + Sync);

/// A trained, read-only step. A doc's result must not depend on the other docs.
pub trait Stage: Send + Sync {
    fn process(&self, docs: &mut [Doc]) -> Result<()>;

    /// What the pipeline calls. A stage overrides it to have `earlier`, the stages before it, read
    /// further docs, such as a message's clauses. Those ask no other server.
    fn process_with(&self, docs: &mut [Doc], _earlier: Earlier) -> Result<()> {
        self.process(docs)
    }

    /// Work that waits for another server, if this doc needs any. It is awaited after
    /// [`Self::process`] and before the next stage, on no worker's thread, and its failure costs only
    /// what it would have added. A future may be dropped unpolled, so it must do nothing until then.
    fn call_out<'a>(&'a self, _doc: &'a mut Doc) -> Option<BoxFuture<'a, Result<()>>> {
        None
    }
}

/// A stage that takes its docs one at a time, and cannot fail, is just a function.
impl<F: Fn(&mut Doc) + Send + Sync> Stage for F {
    fn process(&self, docs: &mut [Doc]) -> Result<()> {
        docs.iter_mut().for_each(self);
        Ok(())
    }
}

pub enum Trained {
    Files(Folder),
    /// There was nothing to learn, for this reason. The model goes without the stage.
    Skipped(&'static str),
}

impl From<Folder> for Trained {
    fn from(folder: Folder) -> Self {
        Self::Files(folder)
    }
}

/// A type of component, under its name.
#[derive(Clone, Copy)]
pub struct Kind {
    pub name: &'static str,
    build: fn(Value) -> serde_json::Result<Configured>,
}

/// A component, and all its options with the defaults filled in.
pub struct Configured {
    pub component: Box<dyn Component>,
    pub options: Value,
}

impl Kind {
    /// A kind of this name gets every class path that no other has, with all the options that the config sets.
    pub const PYTHON: &str = "PythonComponent";
    /// The option in which it gets the path.
    pub const CLASS_OPTION: &str = "python_class";

    /// `C` must deserialize from an empty map: give it `#[serde(default)]`.
    pub const fn of<C: Component + Serialize + DeserializeOwned + 'static>(name: &'static str) -> Self {
        Self {
            name,
            build: |options| {
                let component: C = serde_json::from_value(options)?;
                Ok(Configured { options: serde_json::to_value(&component)?, component: Box::new(component) })
            },
        }
    }

    pub fn configure(&self, options: Value) -> serde_json::Result<Configured> {
        (self.build)(options)
    }
}
