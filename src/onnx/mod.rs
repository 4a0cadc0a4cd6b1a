//! Writing ONNX graphs and running them: the only user of `ort`.

mod graph;
mod kernels;
mod library;
mod proto;
mod session;

pub use graph::{Attribute, Graph, Wire};
pub use kernels::{PACKED_ATTENTION, QUANTIZE_ROWS, QUANTIZED_ZERO};
pub use library::use_onnx_runtime;
pub use session::{Input, Output, Session};
