//! A user's Python class as a stage. `mingbai._stage` does the calling.

use std::fs;
use std::path::{Component as PathPart, Path};
use std::sync::Arc;

use mingbai::error::AtPath;
use mingbai::pipeline::Kind;
use mingbai::pipeline::prelude::*;
use mingbai::{Engine, Error};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pythonize::pythonize;
use serde_json::{Value, json};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::fields::{self, Fields};

const GLUE: &str = "mingbai._stage";

pub fn engine() -> Engine {
    let mut engine = Engine::default();
    engine.register(Kind::of::<PythonComponent>(Kind::PYTHON));
    engine
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct PythonComponent {
    python_class: String,
    #[serde(flatten)]
    config: Fields,
}

/// Logs the traceback, and gives the exception in a line.
fn reported(py: Python, class: &str, error: &PyErr) -> String {
    let lines = py.import("traceback").and_then(|module| {
        module
            .call_method1("format_exception", (error.get_type(py), error.value(py), error.traceback(py)))?
            .extract::<Vec<String>>()
    });
    let traceback = lines.map_or_else(|_| error.to_string(), |lines| lines.concat());
    if tracing::dispatcher::has_been_set() {
        tracing::error!(traceback, "{class} raised an exception");
    } else {
        // The program that imported the module has the log.
        let log = py.import("logging").and_then(|logging| logging.call_method1("getLogger", ("mingbai",)));
        let _ =
            log.and_then(|log| log.call_method1("error", ("%s raised an exception\n%s", class, traceback)));
    }
    error.to_string()
}

fn new_folder() -> Result<TempDir> {
    tempfile::tempdir().at(std::env::temp_dir())
}

impl Component for PythonComponent {
    fn flow(&self) -> Flow {
        Flow { gives: &[Datum::Anything], ..Flow::default() }
    }

    fn train(&self, training: &Training) -> Result<Trained> {
        let (docs, written, data) = (training.docs()?, new_folder()?, training.data);
        let examples: Value = data
            .examples
            .iter()
            .zip(docs.iter())
            .map(|(example, doc)| fields::of_example(example, doc))
            .collect();
        let data = json!({
            "examples": examples,
            "entity_synonyms": Value::from_iter(data.all_synonyms().into_iter().map(|synonym| (synonym.variant, synonym.value))),
            "regex_features": Value::from_iter(data.regexes.iter().map(|regex| json!({ "name": regex.name, "pattern": regex.pattern }))),
            "lookup_tables": Value::from_iter(data.lookups.iter().map(|(name, elements)| json!({ "name": name, "elements": elements }))),
            "responses": data.responses,
        });
        Python::attach(|py| {
            let train = || {
                let arguments =
                    (&self.python_class, pythonize(py, &self.config)?, pythonize(py, &data)?, written.path());
                py.import(GLUE)?.call_method1("train", arguments).map(drop)
            };
            train().map_err(|error| training.error("", reported(py, &self.python_class, &error)))
        })?;
        let mut folder = Folder::default();
        for entry in WalkDir::new(written.path()).follow_links(true) {
            let file = entry.map_err(std::io::Error::other).at(written.path())?.into_path();
            if file.is_dir() {
                continue;
            }
            let name =
                file.strip_prefix(written.path()).unwrap_or(&file).to_string_lossy().replace('\\', "/");
            folder.put_bytes(&name, fs::read(&file).at(&file)?);
        }
        Ok(folder.into())
    }

    fn load(&self, folder: &Folder, _: &Loading) -> Result<Box<dyn Stage>> {
        let (class, files) = (self.python_class.clone(), new_folder()?);
        for (name, blob) in folder.files() {
            let stays_inside = Path::new(name).components().all(|part| matches!(part, PathPart::Normal(_)));
            let path = stays_inside
                .then(|| files.path().join(name))
                .ok_or_else(|| Error::model(format!("{name} lies outside its stage")))?;
            fs::create_dir_all(path.with_file_name(""))
                .and_then(|()| fs::write(&path, blob.bytes()))
                .at(&path)?;
        }
        let instance = Python::attach(|py| {
            let load = || {
                py.import(GLUE)?.call_method1("Stage", (&class, pythonize(py, &self.config)?, files.path()))
            };
            load()
                .map(Bound::unbind)
                .map_err(|error| Error::model(format!("{class}: {}", reported(py, &class, &error))))
        })?;
        Ok(Box::new(PythonStage { class, instance, files: Some(files), process: std::process::id() }))
    }
}

struct PythonStage {
    class: String,
    instance: Py<PyAny>,
    /// The class may read its files at any time.
    files: Option<TempDir>,
    process: u32,
}

impl Drop for PythonStage {
    fn drop(&mut self) {
        // A forked process leaves them to its parent.
        std::mem::forget(self.files.take_if(|_| self.process != std::process::id()));
    }
}

impl PythonStage {
    /// Gives each doc's fields as JSON, and those that are only for later Python stages.
    fn call(&self, py: Python, docs: &[Doc], fields: &[Fields]) -> PyResult<Vec<(String, Py<PyDict>)>> {
        let private: Vec<Option<&Py<PyDict>>> =
            docs.iter().map(|doc| doc.attachment.as_ref()?.downcast_ref()).collect();
        self.instance.bind(py).call_method1("process", (pythonize(py, fields)?, private))?.extract()
    }

    fn try_process(&self, docs: &mut [Doc]) -> Result<(), String> {
        let before: Vec<_> = docs.iter().map(fields::of_doc).collect();
        let after = Python::attach(|py| {
            // A batch that fails is tried again a message at a time.
            let is_news = matches!(docs, [doc] if !doc.is_rehearsal());
            self.call(py, docs, &before).map_err(|error| {
                if error.is_instance_of::<PyKeyboardInterrupt>(py) {
                    // It is raised again once the call has come back through Rust.
                    let _ = py.import("_thread").and_then(|threads| threads.call_method0("interrupt_main"));
                } else if is_news {
                    return reported(py, &self.class, &error);
                }
                error.to_string()
            })
        })?;
        for ((doc, before), (fields, private)) in docs.iter_mut().zip(&before).zip(after) {
            fields::apply(doc, before, serde_json::from_str(&fields).map_err(|error| error.to_string())?)?;
            doc.attachment = Some(Arc::new(private));
        }
        Ok(())
    }
}

impl Stage for PythonStage {
    fn process(&self, docs: &mut [Doc]) -> Result<()> {
        if docs.iter().all(Doc::is_rehearsal) {
            // These texts are mingbai's own choice, so one that the class cannot take passes unchanged.
            docs.chunks_mut(1).for_each(|doc| drop(self.try_process(doc)));
            return Ok(());
        }
        self.try_process(docs)
            .map_err(|problem| Error::backend("Python", format!("{}: {problem}", self.class)))
    }
}
