use std::path::PathBuf;

use mingbai::doc::{Context, Doc};
use mingbai::error::suggestion;
use mingbai::wire::{self, Reply, RequestContext};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use pythonize::{Pythonizer, depythonize};

use crate::component::engine;
use crate::errors::InputError;
use crate::threads::detached;

/// The bytes of text that are parsed between two looks for Ctrl-C.
const ROUND: usize = 32_000;

/// A loaded model. Any number of threads may use it at once.
#[pyclass(frozen, module = "mingbai")]
pub struct Model(mingbai::Model);

/// Loads a model file, or the newest one in a folder.
///
/// `allow` names the Python classes or packages that it may import, beyond those of the working folder's config.
#[pyfunction]
#[pyo3(signature = (path = "models".into(), *, allow = Vec::new()))]
pub fn load(py: Python, path: PathBuf, allow: Vec<String>) -> PyResult<Model> {
    let mut engine = engine();
    allow.iter().for_each(|class| engine.allow_class(class));
    detached(py, || engine.open(path)).map(Model)
}

#[pymethods]
impl Model {
    /// What `POST /model/parse` answers. `context` has the keys that its body may have beside `text`.
    #[pyo3(signature = (text, **context))]
    fn parse<'py>(
        &self,
        py: Python<'py>,
        text: &str,
        context: Option<&Bound<PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let context = self.context(context)?;
        let reply = detached(py, || {
            let mut docs = [Doc { context, ..self.0.doc(text) }];
            self.0.process(&mut docs).map(|_| Reply::from(&docs[0]).to_json())
        })?;
        from_json(py, &reply)
    }

    /// Parses on all cores. A message that fails gets `text` and `error` in place of its reply.
    #[pyo3(signature = (texts, **context))]
    fn parse_many<'py>(
        &self,
        texts: &Bound<'py, PyAny>,
        context: Option<&Bound<PyDict>>,
    ) -> PyResult<Bound<'py, PyList>> {
        if texts.is_instance_of::<PyString>() {
            return Err(PyTypeError::new_err("parse_many takes a list of texts; for one, call parse"));
        }
        let (py, context, mut texts) = (texts.py(), self.context(context)?, texts.try_iter()?);
        let replies = PyList::empty(py);
        loop {
            let (mut round, mut size) = (Vec::<String>::new(), 0);
            while size < ROUND
                && let Some(text) = texts.next()
            {
                size += round.push_mut(text?.extract()?).len() + 1;
            }
            if round.is_empty() {
                return Ok(replies);
            }
            for Ok(reply) | Err(reply) in detached(py, || Ok(wire::answer_all(&self.0, &round, &context)))? {
                replies.append(from_json(py, &reply)?)?;
            }
        }
    }

    /// Equal for models that hold the same things.
    #[getter]
    fn id(&self) -> &str {
        self.0.id()
    }

    fn __repr__(&self) -> String {
        format!("<mingbai.Model {}>", self.0.id())
    }
}

impl Model {
    fn context(&self, keywords: Option<&Bound<PyDict>>) -> PyResult<Context> {
        let Some(keywords) = keywords else { return Ok(Context::default()) };
        for key in keywords.keys() {
            let key: String = key.extract()?;
            if !RequestContext::KEYS.contains(&&*key) {
                return Err(PyTypeError::new_err(format!(
                    "there is no keyword `{key}`{}",
                    suggestion(&key, RequestContext::KEYS)
                )));
            }
        }
        if let Some(time) = keywords.get_item("reference_time")?
            && time.hasattr("isoformat")?
        {
            keywords.set_item("reference_time", time.call_method0("isoformat")?)?;
        }
        let request: RequestContext =
            depythonize(keywords).map_err(|error| InputError::new_err(error.to_string()))?;
        let context = Context::try_from(request).map_err(InputError::new_err)?;
        self.0.check(&context.hints).map_err(crate::errors::raised)?;
        Ok(context)
    }
}

/// By way of its text, a confidence has the very digits that HTTP gives.
pub fn from_json<'py>(py: Python<'py>, json: &str) -> PyResult<Bound<'py, PyAny>> {
    Ok(serde_transcode::transcode(&mut serde_json::Deserializer::from_str(json), Pythonizer::new(py))?)
}
