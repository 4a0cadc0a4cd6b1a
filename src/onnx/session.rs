use std::ffi::CString;
use std::ptr::{self, NonNull};
use std::sync::{Mutex, PoisonError};

use ort::AsPointer;
use ort::environment::Environment;
use ort::logging::LogLevel;
use ort::value::{DynValue, Tensor, TensorRef};

use super::{kernels, library};
use crate::error::{Error, Result};

/// A tensor on its way into a graph: its shape and its numbers.
pub enum Input {
    Floats(Vec<usize>, Vec<f32>),
    Integers(Vec<usize>, Vec<i64>),
}

/// A tensor that a graph gave.
pub struct Output(DynValue);

impl Output {
    pub fn floats(&self) -> Result<&[f32]> {
        Ok(self.0.try_extract_tensor().map_err(failure)?.1)
    }

    pub(super) fn integers(&self) -> Result<&[i32]> {
        Ok(self.0.try_extract_tensor().map_err(failure)?.1)
    }
}

/// A loaded graph. Threads share one, and each run stays on its caller's thread.
pub struct Session {
    session: ort::session::Session,
    inputs: Vec<CString>,
    outputs: Vec<CString>,
}

impl Session {
    /// For a graph that may have weights of eight bits.
    pub fn new(graph: &[u8]) -> Result<Self> {
        Self::open(graph, int8_products_saturate())
    }

    /// For one whose integer weights have seven bits at most.
    pub(super) fn with_narrow_weights(graph: &[u8]) -> Result<Self> {
        Self::open(graph, false)
    }

    fn open(graph: &[u8], needs_wide_sums: bool) -> Result<Self> {
        // The lock is held to the end: two sessions must not register our operators at once.
        static ENVIRONMENT: Mutex<Option<Environment>> = Mutex::new(None);
        let mut slot = ENVIRONMENT.lock().unwrap_or_else(PoisonError::into_inner);
        let environment = match &mut *slot {
            Some(environment) => environment,
            none => none.insert(start_runtime()?),
        };
        let build = || -> ort::Result<_> {
            ort::session::Session::builder(environment)?
                .with_intra_threads(1)?
                // Shapes change with every batch, so remembered layouts would only pile up.
                .with_memory_pattern(false)?
                // An arena never gives back what one long message took.
                .with_execution_providers([ort::ep::CPU::default().with_arena_allocator(false).build()])?
                .with_config_entry("session.x64quantprecision", if needs_wide_sums { "1" } else { "0" })?
                .with_operators(kernels::domain()?)?
                .commit_from_memory(graph)
        };
        let session = build().map_err(failure)?;
        let names = |outlets: &[ort::value::Outlet]| {
            outlets.iter().map(|outlet| CString::new(outlet.name()).map_err(failure)).collect::<Result<_>>()
        };
        Ok(Self { inputs: names(session.inputs())?, outputs: names(session.outputs())?, session })
    }

    pub fn input_names(&self) -> impl Iterator<Item = &str> {
        self.session.inputs().iter().map(ort::value::Outlet::name)
    }

    /// Asks `input` for each input by name, and returns the outputs in the graph's order.
    pub fn run(&self, mut input: impl FnMut(&str) -> Option<Input>) -> Result<Vec<Output>> {
        let mut tensors = Vec::with_capacity(self.inputs.len());
        for name in self.input_names() {
            let tensor = match input(name)
                .ok_or_else(|| failure(format!("the graph has an unknown input `{name}`")))?
            {
                Input::Floats(shape, values) => Tensor::from_array((shape, values)).map(Tensor::into_dyn),
                Input::Integers(shape, values) => Tensor::from_array((shape, values)).map(Tensor::into_dyn),
            };
            tensors.push(tensor.map_err(failure)?);
        }
        self.run_shared(&tensors.iter().collect::<Vec<_>>()).map_err(failure)
    }

    /// Runs a graph of one input and one output.
    pub(super) fn run_on_bytes(&self, shape: [usize; 2], bytes: &[u8]) -> Result<Output> {
        let tensor = TensorRef::from_array_view((shape, bytes)).map_err(failure)?.into_dyn();
        self.run_shared(&[&tensor])
            .map_err(failure)?
            .pop()
            .ok_or_else(|| failure("the graph gives no output"))
    }

    /// `ort` wants `&mut` for a run, which would mean a copy of the weights for each thread.
    #[expect(unsafe_code)]
    fn run_shared(&self, tensors: &[&DynValue]) -> ort::Result<Vec<Output>> {
        if tensors.len() != self.inputs.len() {
            return Err(ort::Error::new("the graph has other inputs than it was given"));
        }
        let pointers = |names: &[CString]| names.iter().map(|name| name.as_ptr()).collect::<Vec<_>>();
        let (input_names, output_names) = (pointers(&self.inputs), pointers(&self.outputs));
        let inputs: Vec<_> = tensors.iter().map(|tensor| tensor.ptr()).collect();
        let mut outputs = vec![ptr::null_mut(); output_names.len()];
        // SAFETY: ONNX Runtime's CPU provider, the only one in use, allows concurrent runs of one
        // session. Each array outlives the call and has the length given with it. Each output is a
        // new value that we own, and `from_ptr` takes it once.
        unsafe {
            ort::Error::result_from_status((ort::api().Run)(
                self.session.ptr().cast_mut(),
                ptr::null(),
                input_names.as_ptr(),
                inputs.as_ptr(),
                inputs.len(),
                output_names.as_ptr(),
                outputs.len(),
                outputs.as_mut_ptr(),
            ))?;
            let own = |value| Output(DynValue::from_ptr(value, Some(self.session.allocator())));
            Ok(outputs.into_iter().filter_map(NonNull::new).map(own).collect())
        }
    }
}

/// Without VNNI, x86's unsigned-by-signed products overflow, and ONNX Runtime must be told to use
/// its slower exact ones.
fn int8_products_saturate() -> bool {
    cfg_select! {
        target_arch = "x86_64" => !(is_x86_feature_detected!("avx512vnni") || is_x86_feature_detected!("avxvnni")),
        _ => false,
    }
}

fn failure(problem: impl std::fmt::Display) -> Error {
    Error::backend("ONNX Runtime", problem)
}

/// ONNX Runtime reports usage unless this variable is set as it starts; its API call comes too late
/// for the first event. Setting it here also covers programs that use this crate as a library.
#[ctor::ctor(unsafe)]
fn turn_telemetry_off() {
    const SWITCH: &str = "ORT_DISABLE_TELEMETRY";
    if std::env::var_os(SWITCH).is_none_or(|value| value != "1") {
        #[allow(unsafe_code)]
        // SAFETY: this runs before `main`, so no other thread reads the environment. The Python module
        // is loaded later than that, and sets the variable itself beforehand.
        unsafe {
            std::env::set_var(SWITCH, "1")
        }
    }
}

/// Loads the library when the first graph needs it.
fn start_runtime() -> Result<Environment> {
    let builder = ort::init_from(library::locate()?).map_err(failure)?;
    let environment = builder.with_telemetry(false).build().map_err(failure)?;
    environment.set_log_level(LogLevel::Error);
    Ok(environment)
}
