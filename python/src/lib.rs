//! `mingbai._core`: the library and the command line for Python, and users' Python classes as stages.

mod component;
mod errors;
mod fields;
mod model;
mod threads;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _core {
    use std::ffi::OsString;
    use std::path::PathBuf;
    use std::process::ExitCode;

    use pyo3::prelude::*;

    use crate::component::engine;
    #[pymodule_export]
    use crate::errors::{InputError, MingbaiError, ModelError};
    #[pymodule_export]
    use crate::model::{Model, load};
    #[pymodule_export]
    use crate::threads::after_fork;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn use_onnx_runtime(library: PathBuf) {
        mingbai::use_onnx_runtime(library);
    }

    /// Runs the command line, and says whether it succeeded.
    #[pyfunction]
    fn main(py: Python, program: Vec<OsString>, arguments: Vec<OsString>) -> bool {
        py.detach(|| mingbai::cli::main_under(program, engine(), arguments) == ExitCode::SUCCESS)
    }

    /// Runs `train` or `test`, once in a process, and gives its result as JSON.
    #[pyfunction]
    fn call(py: Python, arguments: Vec<OsString>) -> PyResult<String> {
        Ok(py.detach(|| mingbai::cli::call(&engine(), arguments)).map_err(crate::errors::raised)?.to_string())
    }
}
