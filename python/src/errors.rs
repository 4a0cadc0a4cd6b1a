use mingbai::Error;
use pyo3::create_exception;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

create_exception!(mingbai, MingbaiError, PyException, "The base of mingbai's exceptions.");
create_exception!(mingbai, InputError, MingbaiError, "A file or an argument must be corrected.");
create_exception!(mingbai, ModelError, MingbaiError, "A model is missing, damaged, or not allowed here.");

pub fn raised(error: Error) -> PyErr {
    match error {
        Error::Input { .. } => InputError::new_err(error.to_string()),
        Error::Model { .. } => ModelError::new_err(error.to_string()),
        _ => MingbaiError::new_err(error.to_string()),
    }
}
